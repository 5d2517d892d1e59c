"""A message, as plain values. discord_ui turns it into what Discord takes."""

from collections.abc import Callable, Iterable
from enum import Enum, auto
from typing import NamedTuple, TypeAlias

from bot.core.portraits import Portraits
from bot.core.wording import LazyText, Wording

CONTENT_LIMIT = 2000
FIELD_LIMIT = 1024
EMBED_LIMIT = 6000
NO_NAME = "\u200b"  # a field must have a name


class Colour:
    """The colours of an embed's edge."""

    BLUE = 0x3B82F6
    ORANGE = 0xF59E0B
    WAR = 0xFF3B4E
    SPLIT = 0x9333EA
    GREY = 0x80848E
    FELT = 0x15803D
    GOLD = 0xEAB308


class Style(Enum):
    """The look of a button."""

    MAIN = auto()
    GO = auto()
    QUIET = auto()
    DANGER = auto()


class Button(NamedTuple):
    """A button, whose `action` and `args` make its custom id.

    Posted buttons live for ever, so neither may change meaning.
    """

    label: str
    action: str
    args: tuple[int | str, ...] = ()
    style: Style = Style.QUIET
    disabled: bool = False
    row: int | None = None  # None is the first with room
    emoji: str | None = None


class Picture(NamedTuple):
    """An image in an embed, which is not drawn until it is needed."""

    name: str
    # These two are called only if the picture is to be sent.
    draw: Callable[[Portraits], bytes]
    describe: Callable[[], str]  # gives its alt text


class Download(NamedTuple):
    """A file that is attached to a message."""

    name: str
    content: bytes


class Field(NamedTuple):
    name: str
    value: str


class Embed(NamedTuple):
    title: str
    description: str
    colour: int
    fields: tuple[Field, ...] = ()
    footer: str = ""
    picture: Picture | None = None


class Post(NamedTuple):
    """A whole message. It always has a line of `content`, since people who hide link previews see no embed."""

    content: str = ""
    embeds: tuple[Embed, ...] = ()
    buttons: tuple[Button, ...] = ()
    pings: tuple[int, ...] = ()  # nobody else is ever pinged
    download: Download | None = None
    pinged_role: int | None = None
    is_for_everybody: bool = False  # it invites the whole channel

    @property
    def is_silent(self) -> bool:
        """Return whether the message is posted without a notification, even to those who chose All Messages."""
        return not (self.pings or self.pinged_role or self.is_for_everybody)


def length(text: str) -> int:
    """Return the greatest length that Discord may count for a text. That is in UTF-16, where an emoji is two."""
    return len(text.encode("utf-16-le")) // 2


def join_lines(*parts: str | None) -> str:
    """Join the parts with line breaks, leaving out any that is empty or None."""
    return "\n".join(filter(None, parts))


def join_paragraphs(*parts: str | None) -> str:
    """Join the parts with blank lines, leaving out any that is empty or None."""
    return "\n\n".join(filter(None, parts))


def join_sentences(*parts: str | None) -> str:
    """Join the parts with spaces, leaving out any that is empty or None."""
    return " ".join(filter(None, parts))


def bold(text: str) -> str:
    return f"**{text}**"


def quote(text: str) -> str:
    """Return text as a block quote, which sets it apart without the height of a blank line."""
    return "> " + text.replace("\n", "\n> ")


def fields_of(name: str, rows: Iterable[str]) -> list[Field]:
    """Pack rows, one to a line, into as many embed fields as they need. Only the first field shows the name."""
    fields: list[Field] = []
    for row in rows:
        if not fields:
            fields.append(Field(name, row))
        elif length(fields[-1].value) + 1 + length(row) <= FIELD_LIMIT:
            fields[-1] = fields[-1]._replace(value=f"{fields[-1].value}\n{row}")
        else:
            fields.append(Field(NO_NAME, row))
    return fields


# A message that is yet to be worded. If Discord refuses it, it is worded again: without names, or without pictures.
Render: TypeAlias = Callable[[Wording], Post]


def only_text(text: LazyText) -> Render:
    """Return a function that renders a message of this text and nothing else."""
    return lambda words: Post(text(words))

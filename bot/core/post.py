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
    BLUE = 0x3B82F6
    ORANGE = 0xF59E0B
    WAR = 0xFF3B4E
    SPLIT = 0x9333EA
    GREY = 0x80848E
    FELT = 0x15803D
    GOLD = 0xEAB308


class Style(Enum):
    MAIN = auto()
    GO = auto()
    QUIET = auto()
    DANGER = auto()


class Button(NamedTuple):
    """`action` and `args` are its custom id. Posted buttons live for ever, so neither may change meaning."""

    label: str
    action: str
    args: tuple[int | str, ...] = ()
    style: Style = Style.QUIET
    disabled: bool = False
    row: int | None = None  # None is the first with room
    emoji: str | None = None


class Picture(NamedTuple):
    name: str
    # These two are called only if the picture is to be sent.
    draw: Callable[[Portraits], bytes]
    describe: Callable[[], str]  # gives its alt text


class Download(NamedTuple):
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
    """It always has a line of `content`, since people who hide link previews see no embed."""

    content: str = ""
    embeds: tuple[Embed, ...] = ()
    buttons: tuple[Button, ...] = ()
    pings: tuple[int, ...] = ()  # nobody else is ever pinged
    download: Download | None = None
    pinged_role: int | None = None
    is_for_everybody: bool = False  # it invites the whole channel

    @property
    def is_silent(self) -> bool:
        """Return whether it is posted without a notification, even to those who chose All Messages."""
        return not (self.pings or self.pinged_role or self.is_for_everybody)


def length(text: str) -> int:
    """The most that Discord can count: an emoji is two in UTF-16."""
    return len(text.encode("utf-16-le")) // 2


def join_lines(*parts: str | None) -> str:
    return "\n".join(filter(None, parts))


def join_paragraphs(*parts: str | None) -> str:
    return "\n\n".join(filter(None, parts))


def join_sentences(*parts: str | None) -> str:
    return " ".join(filter(None, parts))


def bold(text: str) -> str:
    return f"**{text}**"


def quote(text: str) -> str:
    """Sets lines apart without the height of a blank one."""
    return "> " + text.replace("\n", "\n> ")


def fields_of(name: str, rows: Iterable[str]) -> list[Field]:
    """As many fields as the rows need; only the first is named."""
    fields: list[Field] = []
    for row in rows:
        if fields and length(fields[-1].value) + 1 + length(row) <= FIELD_LIMIT:
            fields[-1] = fields[-1]._replace(value=f"{fields[-1].value}\n{row}")
        else:
            fields.append(Field(NO_NAME if fields else name, row))
    return fields


# Words come last, because a message that Discord refuses is worded again: without names, or without pictures.
Render: TypeAlias = Callable[[Wording], Post]


def only_text(text: LazyText) -> Render:
    """Return what renders a message of that text and nothing else."""
    return lambda words: Post(text(words))

"""How a message is worded: its language, and names that stay plain text."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from gettext import NullTranslations
from typing import NamedTuple, TypeAlias

from bot.core.languages import catalogues, nearest, translatable
from bot.core.names import fitted_name, one_line, shortened
from bot.core.people import Person
from engine.cards import PACK, SUITS, Card, Seat, rank_name

MARKS = ("🔵", "🔶")  # as in the pictures
LONGEST_NAME = 32
AS_TEXT = "\ufe0e"  # follows each suit: as emoji, spades and clubs vanish on the dark theme
_FACES = {card: rank_name(card.rank) + "♣♦♥♠"[SUITS.index(card.suit)] + AS_TEXT for card in PACK}
_MARKUP = re.compile(r"[\\*_~`|<>#\-\[\]():@./]")  # the dot and the slash would make a link or an invite
_DOT_IN_AN_ADDRESS = re.compile(r"(?<=\S)\.(?=\w)")
_RIGHT_TO_LEFT = {"R", "AL", "AN", ""}  # the last is a character newer than Python's tables
_RANKS = {
    2: translatable("2s"),
    3: translatable("3s"),
    4: translatable("4s"),
    5: translatable("5s"),
    6: translatable("6s"),
    7: translatable("7s"),
    8: translatable("8s"),
    9: translatable("9s"),
    10: translatable("10s"),
    11: translatable("jacks"),
    12: translatable("queens"),
    13: translatable("kings"),
    14: translatable("aces"),
}
_SHORT_WAIT_SECONDS = 60 * 60


class Wording(NamedTuple):
    """How to word one message: in which language, and whether with names and pictures."""

    locale: str
    anonymous: bool = False  # for a server whose AutoMod blocks somebody's name
    pictures: bool = True

    def say(self, text: str, **blanks: object) -> str:
        """Translate an English text and fill in its blanks."""
        return _texts(self.locale).gettext(text).format_map(blanks)

    def plural(self, one: str, many: str, n: int, **blanks: object) -> str:
        """Translate the singular or the plural text, whichever suits `n`, and fill in `n` and the other blanks."""
        return _texts(self.locale).ngettext(one, many, n).format(n=n, **blanks)

    def one_or_several(self, one: str, several: str, count: int, **blanks: object) -> str:
        """Translate a plural text that shows no number. In Russian, 21 would otherwise take the singular."""
        return self.plural(one, several, min(count, 2), **blanks)

    def plain_name(self, person: Person, longest: int = LONGEST_NAME) -> str:
        """Return a person's name for a place where Discord reads no markup, and so would show an escaping backslash."""
        return _as_plain_text(self.short_name(person, longest))

    def name(self, person: Person, longest: int = LONGEST_NAME) -> str:
        """Return a person's name, shortened and escaped for the text of a message."""
        return as_text(self.short_name(person, longest))

    def seat(self, players: tuple[Person, Person], seat: Seat) -> str:
        """Return the name of the player in this seat, after the seat's coloured mark."""
        return f"{MARKS[seat]} {self.name(players[seat])}"

    def versus(self, players: tuple[Person, Person]) -> str:
        return self.say("{first} against {second}", first=self.seat(players, 0), second=self.seat(players, 1))

    def listing(self, names: Iterable[str], unnamed: int) -> str:
        """Join names with commas, and add "and 3 others" if some people go unnamed."""
        listed = ", ".join(names)
        if not unnamed:
            return listed
        return self.plural("{names} and {n} other", "{names} and {n} others", unnamed, names=listed)

    def percent(self, share: float, decimals: int = 0) -> str:
        """Write a share as a percentage. Only a certainty reads as 0 or 100."""
        step = 10**-decimals
        rounded = round(share * 100, decimals)
        number = self.decimal(rounded, decimals)
        if rounded == 0 and share > 0:
            number = "<" + self.decimal(step, decimals)
        elif rounded == 100 and share < 1:
            number = ">" + self.decimal(100 - step, decimals)
        return self.say("{number}%", number=number)

    def decimal(self, number: float, decimals: int) -> str:
        """Write a number to so many decimal places, with the language's own decimal mark."""
        whole, _, fraction = f"{number:.{decimals}f}".partition(".")
        if not fraction:
            return whole
        return self.say("{whole}.{fraction}", whole=whole, fraction=fraction)

    def ranks(self, rank: int) -> str:
        """Name the cards of a rank, as in "kings" or "8s"."""
        return self.say(_RANKS[rank])

    def deadline(self, at: float, seconds: float | None) -> str:
        """Write when a wait of so many seconds ends.

        A short wait also shows its length, as phones do not count down.
        """
        if seconds is None or seconds >= _SHORT_WAIT_SECONDS:
            return moment(at)
        if seconds > 60 and seconds % 60 == 0:
            return self.say("{when} ({minutes} min limit)", when=moment(at), minutes=round(seconds / 60))
        return self.say("{when} ({seconds} s limit)", when=moment(at), seconds=round(seconds))

    def short_name(self, person: Person, longest: int) -> str:
        """Return what to call a person, unescaped: their name cut to `longest`, or a stand-in if it cannot be shown."""
        if person.erased:
            return self.say("Erased player")
        if person.plays_as:
            return self.say(person.plays_as)
        if not self.anonymous:
            name = fitted_name(person, longest)
            if name:
                return name
        return shortened(self.say("Player {number}", number=person.id % 1000), longest)


@cache
def _texts(locale: str) -> NullTranslations:
    """Return the catalogue that comes nearest to a locale."""
    return catalogues()[nearest(locale)]


@lru_cache(maxsize=1024)
def as_text(text: str) -> str:
    """Escape text so that Discord shows it as typed, on one line.

    It can then make no markup, link or mention, and cannot turn the rest of the line around.
    """
    escaped = _MARKUP.sub(r"\\\g<0>", one_line(text))
    return _isolated(escaped)


@lru_cache(maxsize=1024)
def _as_plain_text(text: str) -> str:
    """Return text that makes no link and cannot turn its line around, without using backslashes."""
    return _isolated(_without_links(text))


def _isolated(text: str) -> str:
    """Wrap text in Unicode's isolating marks if any of it runs from right to left.

    Such script would otherwise carry the numbers and punctuation beside it along.
    """
    if any(unicodedata.bidirectional(character) in _RIGHT_TO_LEFT for character in text):
        return f"\N{FIRST STRONG ISOLATE}{text}\N{POP DIRECTIONAL ISOLATE}"
    return text


def _without_links(text: str) -> str:
    """Replace the dots and slashes that would make a link with look-alikes, which keeps the length the same."""
    text = _DOT_IN_AN_ADDRESS.sub("\N{ONE DOT LEADER}", text)
    return text.replace(":/", ":\N{DIVISION SLASH}")


def faces(cards: Iterable[Card]) -> str:
    """Write cards as their ranks and suits, with spaces between them."""
    return " ".join([_FACES[card] for card in cards])


def label(card: Card) -> str:
    """Write a card for a button's label, where Discord leaves the suit as it is and `AS_TEXT` is not needed."""
    return _FACES[card].removesuffix(AS_TEXT)


def hand(cards: Iterable[Card]) -> str:
    """Write cards in a code span. Outside one, Discord would swap the suits for its own emoji."""
    return f"`{faces(cards)}`"


def moment(at: float, style: str = "R") -> str:
    """Return Discord's markup for a time, which each reader sees in their own zone. Style R reads "in 2 minutes"."""
    return f"<t:{int(at)}:{style}>"


def mention(person: Person) -> str:
    return f"<@{person.id}>"


def mentions(people: Iterable[Person]) -> str:
    return " ".join(map(mention, people))


# A part of a message, to be worded later.
LazyText: TypeAlias = Callable[[Wording], str]

"""Names as people really have them: invisible, long, or with characters that are made of several."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import zip_longest

import regex

from bot.core.people import Person, Players

_CONTROLS = regex.compile(r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u206f]")  # of direction, too
_CHARACTER = regex.compile(r"\X")
# The last two are a Braille cell with no dots and a musical note with no head, which Unicode counts as symbols.
_VISIBLE = regex.compile(r"[^\p{Z}\p{M}\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}\u2800\U0001d159]")


def one_line(text: str) -> str:
    """Return the text without line breaks, and without the controls that could turn the rest of a line around."""
    return _CONTROLS.sub("", " ".join(text.splitlines())).strip()


def is_visible(text: str) -> bool:
    return _VISIBLE.search(text) is not None


def visible_name(person: Person) -> str:
    """Return their name, or their username if nothing of it can be seen. It is empty if neither is known."""
    return _trimmed(person.name) or _trimmed(person.username)


@lru_cache(maxsize=1024)
def fitted_name(person: Person, longest: int) -> str:
    """Return the name shortened, or else the username. It is empty if nothing of either would be seen."""
    for each in visible_name(person), one_line(person.username):
        short = shortened(each, longest)
        if short.strip("…") and is_visible(short):  # the very first character may be too long to keep
            return short
    return ""


def shortened(name: str, longest: int) -> str:
    """Cut a name to so many code points, its ellipsis included, and never inside a character."""
    if len(name) <= longest:
        return name
    return _start(_CHARACTER.findall(name), longest - 1) + "…"


def told_apart(players: Players, longest: int) -> Players:
    """Return the players, with the middles of their names cut out if cutting the ends would leave them alike."""
    names = [visible_name(player) for player in players]
    if names[0] == names[1] or shortened(names[0], longest) != shortened(names[1], longest):
        return players
    spellings = [_CHARACTER.findall(name) for name in names]
    first_difference = next(at for at, (one, another) in enumerate(zip_longest(*spellings)) if one != another)
    head = longest // 3
    tail = longest - head - 1
    tail_starts = min(first_difference, max(*map(len, spellings), tail) - tail)
    first, second = (
        player._replace(name=f"{_start(spelling, head)}…{_start(spelling[tail_starts:], tail)}")
        for player, spelling in zip(players, spellings, strict=True)
    )
    return first, second


@lru_cache(maxsize=1024)
def _trimmed(name: str) -> str:
    """Return a name on one line, from its first visible character to its last."""
    characters = _CHARACTER.findall(one_line(name))
    visible = [at for at, character in enumerate(characters) if is_visible(character)]
    return "".join(characters[visible[0] : visible[-1] + 1]) if visible else ""


def _start(characters: Sequence[str], longest: int) -> str:
    """Join as many whole characters as fit in so many code points."""
    start = ""
    for character in characters:
        if len(start) + len(character) > longest:
            break
        start += character
    return start

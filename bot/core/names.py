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
    """Return whether any character of the text would show."""
    return _VISIBLE.search(text) is not None


def visible_name(person: Person) -> str:
    """Return a person's name, or their username if nothing of the name can be seen, or else an empty string."""
    return _trimmed(person.name) or _trimmed(person.username)


@lru_cache(maxsize=1024)
def fitted_name(person: Person, longest: int) -> str:
    """Return a person's name cut to `longest`, or else their username, or "" if nothing of either would be seen."""
    for name in visible_name(person), one_line(person.username):
        short = shortened(name, longest)
        if short.strip("…") and is_visible(short):  # the very first character may be too long to keep
            return short
    return ""


def shortened(name: str, longest: int) -> str:
    """Cut a name to `longest` code points, its ellipsis included, and never inside a character."""
    if len(name) <= longest:
        return name
    return _leading(_CHARACTER.findall(name), longest - 1) + "…"


def told_apart(players: Players, longest: int) -> Players:
    """Return the players, with the middles of their names cut out if cutting the ends would leave them alike."""
    names = [visible_name(player) for player in players]
    if names[0] == names[1] or shortened(names[0], longest) != shortened(names[1], longest):
        return players
    first = _CHARACTER.findall(names[0])
    second = _CHARACTER.findall(names[1])
    head_length = longest // 3
    tail_length = longest - head_length - 1  # one is for the ellipsis
    # The tail begins where the names differ, or sooner if it would otherwise have room to spare.
    last_full_tail = max(len(first), len(second), tail_length) - tail_length
    tail_starts = min(_first_difference(first, second), last_full_tail)

    def without_middle(characters: list[str]) -> str:
        head = _leading(characters, head_length)
        tail = _leading(characters[tail_starts:], tail_length)
        return f"{head}…{tail}"

    return players[0]._replace(name=without_middle(first)), players[1]._replace(name=without_middle(second))


def _first_difference(first: Sequence[str], second: Sequence[str]) -> int:
    """Return the index of the first character at which two unequal names differ."""
    pairs = zip_longest(first, second)
    return next(index for index, (one, another) in enumerate(pairs) if one != another)


@lru_cache(maxsize=1024)
def _trimmed(name: str) -> str:
    """Return a name on one line, from its first visible character to its last."""
    characters = _CHARACTER.findall(one_line(name))
    visible_at = [index for index, character in enumerate(characters) if is_visible(character)]
    if not visible_at:
        return ""
    return "".join(characters[visible_at[0] : visible_at[-1] + 1])


def _leading(characters: Sequence[str], longest: int) -> str:
    """Join as many whole characters, from the first on, as fit in `longest` code points."""
    start = ""
    for character in characters:
        if len(start) + len(character) > longest:
            break
        start += character
    return start

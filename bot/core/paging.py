"""Long lists, a page at a time, and the places in a ranking."""

from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

from bot.core.people import Person
from bot.core.post import Button
from bot.core.wording import Wording

PAGE_SIZE = 10
MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
T = TypeVar("T")


class Page(NamedTuple, Generic[T]):
    """One page of a long list."""

    rows: list[T]
    number: int  # from 0
    last: int  # the number of the list's last page


def page_within(wanted: int, rows: int) -> tuple[int, int]:
    """Return the existing page number nearest to `wanted`, and the last page number, for a list of so many rows."""
    last = max(rows - 1, 0) // PAGE_SIZE
    nearest = min(max(wanted, 0), last)
    return nearest, last


def page_of(rows: Sequence[T], wanted: int) -> Page[T]:
    """Return the wanted page of these rows, or the nearest page that exists."""
    number, last = page_within(wanted, len(rows))
    start = number * PAGE_SIZE
    return Page(list(rows[start : start + PAGE_SIZE]), number, last)


def shared_places(scores: Sequence[object], *, skipped: int = 0, first_place: int = 1) -> list[int]:
    """Return the place of each score, given the best first. Equal scores share a place, as in 1, 2, 2, 4.

    For a later page, `skipped` is the number of rows before it. `first_place` is the place of its first row, which may
    be shared with those.
    """
    places: list[int] = []
    for index, score in enumerate(scores):
        if not places:
            places.append(first_place)
        elif score == scores[index - 1]:
            places.append(places[-1])
        else:
            places.append(skipped + index + 1)
    return places


def pager(action: str, subject: int | str, number: int, last: int) -> tuple[Button, ...]:
    """Return the buttons to the previous and the next page, or none if there is only one page.

    Each button's arguments are `subject`, which says what is listed, and the page to go to.
    """
    if not last:
        return ()
    return (
        Button("◀", action, (subject, number - 1), disabled=number == 0),
        Button("▶", action, (subject, number + 1), disabled=number == last),
    )


def page_footer(words: Wording, number: int, last: int) -> str:
    """Return "Page 2 of 5" for numbers that count from 0, or an empty string if there is only one page."""
    if not last:
        return ""
    return words.say("Page {number} of {last}", number=number + 1, last=last + 1)


def place_heading(words: Wording, place: int, player: Person, *, with_medal: bool = True) -> str:
    """Return a player's place and name in bold, by default with a medal for the first three places."""
    heading = f"**#{place} {words.name(player)}**"
    if with_medal and place in MEDALS:
        return f"{heading} {MEDALS[place]}"
    return heading

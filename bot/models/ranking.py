"""Which games are ranked, and the leaderboards that they make."""

from collections.abc import Sequence
from datetime import UTC, datetime
from enum import StrEnum
from typing import Generic, NamedTuple, TypeVar

from bot.models.career import Score
from bot.models.daily import DailyResult, Day, Deal
from bot.models.match import Match
from bot.models.people import Person
from bot.models.rating import Rated
from bot.models.terms import Unranked

RANKED_FROM_ROUNDS = 40
RANKED_GAMES_A_DAY = 10  # for each pair of players
PAGE_SIZE = 10

T = TypeVar("T")


def why_unranked(match: Match, games_today: int) -> Unranked | None:
    if match.practice:
        return Unranked.PRACTICE
    if match.outside_servers:
        return Unranked.NO_SERVER
    if match.round_limit and match.round_limit < RANKED_FROM_ROUNDS:
        return Unranked.SHORT
    return Unranked.DAILY_LIMIT if games_today >= RANKED_GAMES_A_DAY else None


class Period(StrEnum):
    ALL = "all"
    MONTH = "month"
    WEEK = "week"

    def key(self, at: float) -> int:
        """What standings are stored under: 0, a month like 202612, or an ISO week like -202652."""
        date = datetime.fromtimestamp(at, UTC)
        year, week, _ = date.isocalendar()
        keys = {Period.ALL: 0, Period.MONTH: date.year * 100 + date.month, Period.WEEK: -(year * 100 + week)}
        return keys[self]


class Page(NamedTuple, Generic[T]):
    rows: list[T]
    number: int  # from 0
    last: int


def page_within(wanted: int, rows: int) -> tuple[int, int]:
    """The nearest page that exists, and the last one."""
    last = max(rows - 1, 0) // PAGE_SIZE
    return min(max(wanted, 0), last), last


def shared_places(scores: Sequence[object], *, skipped: int = 0, first_place: int = 1) -> list[int]:
    """For scores in order, best first. Equal ones share a place, as in 1, 2, 2, 4.

    A later page says how many lines come before it, and the place of its first, which may be shared with those.
    """
    places: list[int] = []
    for index, score in enumerate(scores):
        if not places:
            places.append(first_place)
        else:
            places.append(places[-1] if score == scores[index - 1] else skipped + index + 1)
    return places


class Standing(NamedTuple):
    place: int  # equal wins and losses share one
    player: Person
    score: Score
    beaten: int  # different opponents


class Season(NamedTuple):
    month: int  # like 202612
    champions: list[Standing]  # the first few, if many are level
    more_champions: int = 0


class Leaderboard(NamedTuple):
    period: Period
    page: Page[Standing]
    caller: Person
    own: Standing | None
    seasons: list[Season]  # past ones, latest first


class RatingBoard(NamedTuple):
    page: Page[Rated]
    caller: Person
    own: Rated | None


class DailyBoard(NamedTuple):
    day: Day
    page: Page[DailyResult]
    own: DailyResult | None
    revealed: Deal | None  # the latest deal that has closed, if anybody took it

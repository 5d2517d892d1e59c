"""The daily deal: one deal for everybody on each date, and one attempt at it for each person."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import count
from typing import NamedTuple

from bot.core.paging import Page
from bot.core.people import Person
from bot.core.periods import Period
from bot.core.timezones import UTC
from bot.games.model.day import Day
from bot.games.model.modes import TACTICS
from bot.games.model.terms import Terms
from bot.storage.keys import keyed_hash
from engine import Level
from engine.daily import DAILY_ROUNDS, DailyScore, pick_deal

DAILY_TERMS = Terms(TACTICS, DAILY_ROUNDS, Level.CAPTAIN)
DAYS_FORGIVEN = 1  # in a row, without ending a streak


class Streaks(NamedTuple):
    """Of days on which a person finished the deal."""

    current: int = 0
    best: int = 0


class Deal(NamedTuple):
    day: Day
    secret: str
    par: DailyScore
    every_zone: bool = True  # False for one of an earlier release, which showed its secret once it had closed in UTC

    def may_have_been_shown(self, now: float) -> bool:
        return not self.every_zone and self.day.closes_at(UTC) <= now

    def stars_for(self, score: DailyScore, stored: int) -> int:
        """Return a finished attempt's stars. One that has none stored keeps the points that it had: three for par."""
        if stored:
            return stored
        return 3 if score >= self.par else 1


class DailyResult(NamedTuple):
    place: int  # equal scores share one
    player: Person
    score: DailyScore
    stars: int


class Placing(NamedTuple):
    """Where a finished attempt stands on one server."""

    place: int
    players: int


class News(NamedTuple):
    """What a server's post for one date tells."""

    day: Day
    is_first: bool
    results: list[DailyResult]
    # Of the date before:
    results_before: list[DailyResult]
    par_before: DailyScore | None
    streak: int


class Tally(NamedTuple):
    """A person's week or month."""

    place: int  # equal stars share one
    player: Person
    stars: int
    days: int


class DailyBoard(NamedTuple):
    day: Day
    next_deal_at: float  # on this server
    par: DailyScore | None  # None until it is dealt
    page: Page[DailyResult]
    own: DailyResult | None
    revealed: Deal | None  # the latest deal that has closed in every zone


class TallyBoard(NamedTuple):
    period: Period
    ends_at: float
    page: Page[Tally]
    own: Tally | None
    stars_to_move_up: int | None


@lru_cache(maxsize=8)
def picked(key: str, day: Day) -> Deal:
    """Pick a date's deal from candidates that follow from the key, so that every process agrees. It is slow."""
    secret, par = pick_deal((keyed_hash(key, f"{day.salt}:{number}") for number in count()), day.salt)
    return Deal(day, secret, DailyScore(par))


def streak_to(days: Iterable[int], last: Day) -> int:
    """Of these days, latest first: how many are in the streak that is alive once `last` is over."""
    streak, after = 0, last.since_epoch + 1
    for day in days:
        if after - day > DAYS_FORGIVEN + 1:
            break
        streak, after = streak + 1, day
    return streak

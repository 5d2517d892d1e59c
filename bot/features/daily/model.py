"""The daily deal's values and rules: one deal for everybody on each date, and one attempt at it for each person."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import count
from typing import NamedTuple

from bot.core.paging import Page
from bot.core.people import Person
from bot.core.periods import Period
from bot.core.times import UTC
from bot.games.model.day import Day
from bot.games.model.modes import TACTICS
from bot.games.model.terms import Terms
from bot.storage.keys import keyed_hash
from engine import Level
from engine.daily import DAILY_ROUNDS, DailyScore, pick_deal

DAILY_TERMS = Terms(TACTICS, DAILY_ROUNDS, Level.CAPTAIN)
DAYS_FORGIVEN = 1  # how many dates in a row can be missed without ending a streak


class Streaks(NamedTuple):
    """A person's streaks of dates on which they finished the deal."""

    current: int = 0
    best: int = 0


class Deal(NamedTuple):
    """One date's deal. Its cards follow from the secret, and par is the score of the choices that Review rates best."""

    day: Day
    secret: str
    par: DailyScore
    every_zone: bool = True  # False for one of an earlier release, which showed its secret once it had closed in UTC

    def may_have_been_shown(self, now: float) -> bool:
        """Return whether an earlier release may have shown this deal's secret, so that nobody can fairly begin it."""
        return not self.every_zone and self.day.closes_at(UTC) <= now

    def stars_for(self, score: DailyScore, stored_stars: int) -> int:
        """Return a finished attempt's stars. One from before stars were stored gets three for par, and else one."""
        if stored_stars:
            return stored_stars
        return 3 if score >= self.par else 1


class DailyResult(NamedTuple):
    """A finished attempt, as a row of one date's table on a server."""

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
    is_first: bool  # the server has had no post before
    results: list[DailyResult]
    # The rest are about the date before.
    results_before: list[DailyResult]
    par_before: DailyScore | None
    streak: int  # of dates on which anybody on the server finished


class Tally(NamedTuple):
    """A person's total of stars for a week or a month."""

    place: int  # equal stars share one
    player: Person
    stars: int
    days: int  # how many deals they finished


class DailyBoard(NamedTuple):
    """All that the leaderboard shows of one date's deal on a server."""

    day: Day
    next_deal_at: float  # on this server
    par: DailyScore | None  # None until it is dealt
    page: Page[DailyResult]
    own: DailyResult | None  # the caller's
    revealed: Deal | None  # the latest deal that has closed in every zone


class TallyBoard(NamedTuple):
    """All that the leaderboard shows of a week's or a month's stars on a server."""

    period: Period
    ends_at: float
    page: Page[Tally]
    own: Tally | None  # the caller's
    stars_to_move_up: int | None


@lru_cache(maxsize=8)
def derive_deal(key: str, day: Day) -> Deal:
    """Pick a date's deal from candidates that follow from the key, so that every process agrees. This is slow."""
    candidate_secrets = (keyed_hash(key, f"{day.salt}:{number}") for number in count())
    secret, par = pick_deal(candidate_secrets, day.salt)
    return Deal(day, secret, DailyScore(par))


def streak_length(days_played: Iterable[int], last: Day) -> int:
    """Count the days in the streak that is still alive once `last` is over.

    `days_played` are days since 1970, the latest first. A gap of up to `DAYS_FORGIVEN` does not end a streak.
    """
    streak = 0
    later_day = last.since_epoch + 1
    for day in days_played:
        days_missed = later_day - day - 1
        if days_missed > DAYS_FORGIVEN:
            break
        streak += 1
        later_day = day
    return streak

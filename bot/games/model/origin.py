"""What a game is for, and whether it is ranked."""

from dataclasses import dataclass, field
from enum import StrEnum
from math import inf
from typing import ClassVar

from bot.core.places import Place
from bot.games.model.day import Day
from bot.games.model.terms import Terms

RANKED_FROM_ROUNDS = 40
RANKED_GAMES_A_DAY = 10  # for each pair of players


class Unranked(StrEnum):
    """Why a game does not count for the leaderboard."""

    PRACTICE = "practice"
    SHORT = "short"
    DAILY_LIMIT = "daily_limit"
    WALKOVER = "walkover"
    NO_SERVER = "no_server"
    PLAYED_BY_CLOCK = "played_by_clock"  # in a tournament, the clock chose for both players
    UNSTATED = "unstated"  # a feature keeps this pair's games unranked, for a reason that is private


@dataclass(frozen=True)
class Origin:
    """How a game came about. Each subclass is one way, and overrides the defaults that differ for it."""

    unranked: Unranked | None = field(default=Unranked.PRACTICE, init=False)
    day: Day | None = field(default=None, init=False)
    closes_at: float = field(default=inf, init=False)

    is_against_bot: ClassVar[bool] = False
    is_in_tournament: ClassVar[bool] = False  # where others are waiting for the result
    allows_rematch: ClassVar[bool] = False


@dataclass(frozen=True)
class Friendly(Origin):
    """A game that began when one person challenged another."""

    unranked: Unranked | None = None
    pings: bool = True  # whether the challenge may ping the opponent

    allows_rematch = True


@dataclass(frozen=True)
class Practice(Origin):
    """An unranked game against the bot."""

    is_against_bot = True
    allows_rematch = True


@dataclass(frozen=True)
class DailyDeal(Origin):
    """One person's attempt at the daily deal.

    It has no turn clock, no Auto and no resigning, and is secret until its date is revealed.
    """

    day: Day = field()
    closes_at: float = field()  # fixed when it begins, so that no change of place or zone moves it

    is_against_bot = True


@dataclass(frozen=True, kw_only=True)
class Fixture(Origin):
    """A game's place in a tournament."""

    tournament_id: int
    pairing: int
    attempt: int
    unranked: Unranked | None = None

    is_in_tournament = True


def why_unranked(place: Place, terms: Terms) -> Unranked | None:
    """Return why no game in this place and on these terms is ranked, whoever plays it, or None if one can be."""
    if place.is_outside_servers:
        return Unranked.NO_SERVER
    if terms.round_limit and terms.round_limit < RANKED_FROM_ROUNDS:
        return Unranked.SHORT
    return None

"""Wins and losses, for all time and by the month and the week."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.core.paging import Page
from bot.core.people import Person
from bot.core.periods import Period
from bot.features.rankings.ratings import Rated
from bot.games.model.modes import Mode
from bot.games.model.result import Score


class Standing(NamedTuple):
    place: int  # those who are level share one
    player: Person
    score: Score
    beaten: int  # different opponents


class Table(NamedTuple):
    """One server's standings, for one mode and one period."""

    guild_id: int
    period: int  # its key
    mode: str
    by_people: bool = True  # different people beaten come before wins, except in months that ended before that rule

    @classmethod
    def current(cls, guild_id: int, period: Period, mode: Mode, now: float) -> "Table":
        return cls(guild_id, period.key(now), mode.key)

    def rank(self, standing: Standing) -> tuple[int, int, int]:
        """The higher the better."""
        return standing.beaten if self.by_people else 0, standing.score.wins, -standing.score.losses

    def wins_to_reach(self, own: Standing, ahead: Standing) -> int:
        """Each over somebody whom they have not yet beaten."""
        wins = 0
        while self.rank(own) < self.rank(ahead):
            own, wins = own._replace(score=own.score.plus(Score(wins=1)), beaten=own.beaten + 1), wins + 1
        return wins


class Season(NamedTuple):
    table: Table  # of a month that has ended
    champions: list[Standing]  # the first few, if many are level
    more_champions: int = 0


class Leaderboard(NamedTuple):
    mode: Mode
    period: Period
    ends_at: float
    page: Page[Standing]
    caller: Person
    own: Standing | None = None
    wins_to_move_up: int | None = None
    seasons: Sequence[Season] = ()  # past ones, latest first
    caller_is_banned: bool = False


class RatingBoard(NamedTuple):
    mode: Mode
    page: Page[Rated]
    caller: Person
    own: Rated | None = None
    points_to_move_up: int | None = None

"""What the leaderboards hold: wins and losses for all time, a month or a week, and past months' champions."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.core.paging import Page
from bot.core.people import Person
from bot.core.periods import Period
from bot.features.rankings.ratings import Rated
from bot.games.model.modes import Mode
from bot.games.model.result import Score


class Standing(NamedTuple):
    """One player's row of a table of wins."""

    place: int  # those who are level share one
    player: Person
    score: Score
    beaten: int  # different opponents


class Table(NamedTuple):
    """The name of one table of wins, by its server, period and mode, and the rule that it is ranked by."""

    guild_id: int
    period: int  # from `Period.key`
    mode: str  # its key
    by_people: bool = True  # different people beaten come before wins, except in months that ended before that rule

    @classmethod
    def current(cls, guild_id: int, period: Period, mode: Mode, now: float) -> "Table":
        """Return a server's table for this mode and for the present week, the present month or all time."""
        return cls(guild_id, period.key(now), mode.key)

    def rank(self, standing: Standing) -> tuple[int, int, int]:
        """Return the key that orders this table's standings. The higher is the better, and equals share a place."""
        beaten = standing.beaten if self.by_people else 0
        return beaten, standing.score.wins, -standing.score.losses

    def wins_to_reach(self, own: Standing, ahead: Standing) -> int:
        """Return how many wins, each over a new opponent, would bring `own` level with `ahead` or past it."""
        wins = 0
        while self.rank(own) < self.rank(ahead):
            own = own._replace(score=own.score.plus(Score(wins=1)), beaten=own.beaten + 1)
            wins += 1
        return wins


class Season(NamedTuple):
    """A month that has ended, and who led its table."""

    table: Table
    champions: list[Standing]  # the first few, if many are level
    more_champions: int = 0


class Leaderboard(NamedTuple):
    """All that `/leaderboard` shows of a table of wins."""

    mode: Mode
    period: Period
    ends_at: float
    page: Page[Standing]
    caller: Person
    own: Standing | None = None  # the caller's
    wins_to_move_up: int | None = None
    seasons: Sequence[Season] = ()  # the latest first
    caller_is_banned: bool = False


class RatingBoard(NamedTuple):
    """All that `/leaderboard` shows of a server's ratings."""

    mode: Mode
    page: Page[Rated]
    caller: Person
    own: Rated | None = None  # the caller's
    points_to_move_up: int | None = None

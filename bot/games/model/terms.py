"""What a game is played on: its terms, and its clock."""

from enum import StrEnum
from typing import NamedTuple

from bot.core.clock import DAY
from bot.core.languages import translatable
from bot.games.model.modes import MODES, Mode
from engine.cards import Seat
from engine.opponents import Level

SLOW_TURN_SECONDS = DAY


class Pace(StrEnum):
    LIVE = "live"
    SLOW = "slow"


PACES = {Pace.LIVE: translatable("Live"), Pace.SLOW: translatable("Slow")}
LEVELS = {
    Level.RECRUIT: translatable("Recruit"),
    Level.CAPTAIN: translatable("Captain"),
    Level.GENERAL: translatable("General"),
}
HABITS = {
    Level.RECRUIT: translatable("The Recruit chooses at random."),
    Level.CAPTAIN: translatable("The Captain always keeps its highest card."),
    Level.GENERAL: translatable("The General weighs both hands, and is hard to predict."),
}


class Terms(NamedTuple):
    """What a challenger asks for."""

    mode: Mode
    round_limit: int | None = None
    level: Level | None = None  # the bot's
    pace: Pace = Pace.LIVE

    @property
    def is_slow(self) -> bool:
        return self.pace is Pace.SLOW


def one_step_up(terms: Terms) -> Terms | None:
    """Return the terms to suggest next: the bot's next level, or with no level, the mode that this one leads to.

    Return None if there is no such step.
    """
    if terms.level:
        levels = list(Level)
        harder = levels[levels.index(terms.level) + 1 :]
        return terms._replace(level=harder[0]) if harder else None
    if terms.mode.leads_to:
        return Terms(MODES[terms.mode.leads_to], pace=terms.pace)
    return None


class GameClock(NamedTuple):
    """The stored facts about a game's present wait, from which its deadline is worked out."""

    turn_seconds: int
    since: float  # when the wait began, or once the game is over, when it ended
    not_before: float | None = None  # the present wait lasts at least until then
    reminded: bool = False
    last_to_act: Seat | None = None  # None if it was the clock

    def restarted(self, at: float) -> "GameClock":
        """Return the clock with a new wait that begins at this time."""
        return self._replace(since=at, reminded=False, not_before=None)

    def wait_ends(self, length: float) -> float:
        """Return when a wait of so many seconds ends, allowing for any extension."""
        return max(self.since + length, self.not_before or 0)

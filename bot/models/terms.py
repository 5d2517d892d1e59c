"""What a game is played on: its terms, and whether it is ranked."""

from enum import StrEnum
from typing import NamedTuple

from bot.models.daily import DAILY_ROUNDS
from bot.models.modes import Mode
from bot.models.pace import Pace
from engine import Level


class Unranked(StrEnum):
    """Why a game does not count for the leaderboard."""

    PRACTICE = "practice"
    SHORT = "short"
    DAILY_LIMIT = "daily_limit"
    WALKOVER = "walkover"
    NO_SERVER = "no_server"


class Terms(NamedTuple):
    """What a challenger asks for."""

    round_limit: int | None = None
    mode: Mode = Mode.CLASSIC
    level: Level | None = None  # the bot's, in Tactics
    pace: Pace = Pace.LIVE


DAILY_TERMS = Terms(DAILY_ROUNDS, Mode.TACTICS, Level.CAPTAIN)

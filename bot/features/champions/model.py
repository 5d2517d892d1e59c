"""The values behind each month's champions: what a server is still owed, and who holds its role."""

from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from enum import StrEnum, auto
from typing import NamedTuple

from bot.core.people import Person
from bot.core.settings import Settings
from bot.features.rankings import Season

# A game that ends just before midnight may take a few seconds to be committed.
SETTLE_SECONDS = 10
_SHORTEST_RETRY_SECONDS = 10 * 60
_LONGEST_RETRY_SECONDS = 24 * 60 * 60


class Obstacle(StrEnum):
    """What keeps the announcement or the role from working, until somebody sees to it."""

    # These are foreseen when the setting is made.
    NO_MANAGE_ROLES = auto()
    ROLE_TOO_HIGH = auto()
    ROLE_UNCHECKED = auto()
    # These are met in trying, and stored.
    POST_REFUSED = auto()
    ROLE_REFUSED = auto()
    ROLE_DELETED = auto()
    CHAMPION_AWAY = auto()
    NEEDS_2FA = auto()


class Stuck(NamedTuple):
    """What got in the way at a server's last try, and when the next one is."""

    obstacles: list[Obstacle]
    next_try_at: float


class ChampionState(NamedTuple):
    """How far a server that has asked for announcements or a role has got. It is a row of the table `crownings`."""

    guild_id: int
    locale: str
    month: int  # the first that is still to be announced, like 202612
    obstacles: str = ""  # those met at the last try, with spaces between
    stuck_since: float | None = None

    def after_try(self, obstacles: Collection[Obstacle], now: float) -> "ChampionState":
        """Return the state after a try that met these obstacles. A try that met none ends the time of being stuck."""
        if not obstacles:
            return self._replace(obstacles="", stuck_since=None)
        return self._replace(obstacles=" ".join(sorted(obstacles)), stuck_since=self.stuck_since or now)

    def retry_at(self, now: float) -> float | None:
        """Return when to try again what Discord refused, or None if nothing is stuck.

        The wait is as long as it has been stuck, within limits, since Discord bans an address for too many refusals.
        """
        if self.stuck_since is None:
            return None
        stuck_for = now - self.stuck_since
        return now + min(max(stuck_for, _SHORTEST_RETRY_SECONDS), _LONGEST_RETRY_SECONDS)


class Champions(NamedTuple):
    """One month's winners on a server, without any who have erased their data."""

    month: int
    season: Season | None  # None if the month's table has no champion
    people: Sequence[Person]
    daily_winners: Sequence[Person] = ()


class Holder(NamedTuple):
    """A member who has the champions' role from the bot, or is about to get it."""

    role_id: int
    user_id: int


class ChampionTasks(NamedTuple):
    """What the job has to do for a server just now."""

    state: ChampionState
    settings: Settings
    present_month: int
    is_month_final: bool  # the state's month has ended, and its last daily deal has closed
    to_announce: Champions | None
    to_give: list[Holder]  # also those who were given the role before, since leaving the server takes it away
    to_take: list[Holder]

    @property
    def announces_last_month(self) -> bool:
        """Return whether the month to announce is the latest to have ended. Only then is a refused post tried again."""
        return month_after(self.state.month) == self.present_month


def month_after(month: int) -> int:
    """Return the next month, where months are written like 202612."""
    year, month_of_year = divmod(month, 100)
    if month_of_year == 12:
        return (year + 1) * 100 + 1
    return month + 1


def settled_at(month: int) -> float:
    """Return when a month's standings are certain, which is just after it ends in UTC."""
    year, month_of_year = divmod(month_after(month), 100)
    return datetime(year, month_of_year, 1, tzinfo=UTC).timestamp() + SETTLE_SECONDS

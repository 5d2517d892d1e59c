"""Crowning each month's champions: what a server is still owed, and who holds its role."""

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
    """What keeps a setting from working, until somebody sees to it."""

    # Foreseen when the setting is made.
    NO_MANAGE_ROLES = auto()
    ROLE_TOO_HIGH = auto()
    ROLE_UNCHECKED = auto()
    # Met in trying, and stored.
    POST_REFUSED = auto()
    ROLE_REFUSED = auto()
    ROLE_DELETED = auto()
    CHAMPION_AWAY = auto()
    NEEDS_2FA = auto()


class Stuck(NamedTuple):
    obstacles: list[Obstacle]
    next_try_at: float


class Crowning(NamedTuple):
    """One for each server that has asked for announcements or a role."""

    guild_id: int
    locale: str
    month: int  # the first that is still to be announced, like 202612
    obstacles: str = ""  # those met at the last try, with spaces between
    stuck_since: float | None = None

    def after_try(self, obstacles: Collection[Obstacle], now: float) -> "Crowning":
        stuck_since = (self.stuck_since or now) if obstacles else None
        return self._replace(obstacles=" ".join(sorted(obstacles)), stuck_since=stuck_since)

    def retry_at(self, now: float) -> float | None:
        """It waits as long again as it has been stuck, since each refusal counts towards a ban of the address."""
        if self.stuck_since is None:
            return None
        return now + min(max(now - self.stuck_since, _SHORTEST_RETRY_SECONDS), _LONGEST_RETRY_SECONDS)


class Champions(NamedTuple):
    """Of one month, without the erased."""

    month: int
    season: Season | None
    people: Sequence[Person]
    daily_winners: Sequence[Person] = ()


class Holder(NamedTuple):
    role_id: int
    user_id: int


class ChampionTasks(NamedTuple):
    """What the scheduler has to do for a server just now."""

    crowning: Crowning
    settings: Settings
    present_month: int
    is_month_final: bool  # the crowning's month has ended, and its last daily deal has closed
    to_announce: Champions | None
    to_give: list[Holder]  # also those who were given it before, since leaving the server takes it away
    to_take: list[Holder]

    @property
    def announces_last_month(self) -> bool:
        """A refused announcement is tried again until another month has ended."""
        return month_after(self.crowning.month) == self.present_month


def month_after(month: int) -> int:
    year, number = divmod(month, 100)
    return (year + 1) * 100 + 1 if number == 12 else month + 1


def settled_at(month: int) -> float:
    """When its champions are certain. Months are UTC's, as in the standings."""
    year, number = divmod(month_after(month), 100)
    return datetime(year, number, 1, tzinfo=UTC).timestamp() + SETTLE_SECONDS

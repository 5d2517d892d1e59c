"""Crowning each month's champions: what a server is still owed, and who holds its role."""

from datetime import UTC, datetime
from enum import Enum, auto
from typing import NamedTuple

from bot.models.people import Person
from bot.models.settings import Settings

# A game that ends just before midnight may take a few seconds to be committed.
SETTLE_SECONDS = 10


class Crowning(NamedTuple):
    """One for each server that has asked for announcements or a role."""

    guild_id: int
    guild_locale: str
    month: int  # the first that is still to be announced, like 202612
    due_at: float | None = None
    version: int = 0


class Champions(NamedTuple):
    month: int
    wins: int
    people: tuple[Person, ...]  # without the erased


class Holder(NamedTuple):
    role_id: int
    user_id: int


class Ceremony(NamedTuple):
    """What the scheduler has to do for a server just now."""

    crowning: Crowning
    settings: Settings
    present_month: int
    to_announce: Champions | None
    to_give: list[Holder]
    to_take: list[Holder]


class Obstacle(Enum):
    """What will keep a setting from working, until an admin sees to it."""

    CANNOT_SEND = auto()
    NO_MANAGE_ROLES = auto()
    ROLE_TOO_HIGH = auto()
    ROLE_UNCHECKED = auto()


def month_after(month: int) -> int:
    year, number = divmod(month, 100)
    return (year + 1) * 100 + 1 if number == 12 else month + 1


def settled_at(month: int) -> float:
    """When its champions are certain. Months are UTC's, as in the standings."""
    year, number = divmod(month_after(month), 100)
    return datetime(year, number, 1, tzinfo=UTC).timestamp() + SETTLE_SECONDS

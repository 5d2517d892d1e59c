"""A server's settings, with the values that each may take."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from enum import Enum, StrEnum, auto
from typing import Any, NamedTuple, TypeAlias, TypeVar

from bot.languages import language_names, translatable
from bot.models.people import LARGEST_ID
from bot.models.timezones import UTC, is_zone

T = TypeVar("T")
AUTOMATIC = "auto"
SHORTEST_TURN = 5
LONGEST_TURN = 86_400
LANGUAGES = {AUTOMATIC: translatable("Same as the server"), **language_names()}


class Threads(StrEnum):
    BUSY = "busy"
    ALWAYS = "always"
    NEVER = "never"


THREADS = {
    Threads.BUSY.value: translatable("When the channel is busy"),
    Threads.ALWAYS.value: translatable("Always"),
    Threads.NEVER.value: translatable("Never"),
}


class Pick(Enum):
    """Values that are too many to list. A channel or a role is its id, or None."""

    TIMEZONE = auto()
    CHANNEL = auto()
    ROLE = auto()


# Whole numbers, named choices, one of many, or None for on and off.
Allowed: TypeAlias = range | Mapping[str, str] | Pick | None


class Option(NamedTuple):
    description: str
    allowed: Allowed

    def accepts(self, value: object) -> bool:
        if self.allowed is None:
            return isinstance(value, bool)
        if self.allowed is Pick.TIMEZONE:
            return isinstance(value, str) and is_zone(value)
        if isinstance(self.allowed, Pick):
            return value is None or (type(value) is int and 0 < value <= LARGEST_ID)
        kind = int if isinstance(self.allowed, range) else str
        return type(value) is kind and value in self.allowed


def setting(default: T, description: str, allowed: Allowed = None) -> T:
    return field(default=default, metadata={"option": Option(description, allowed)})


@dataclass(frozen=True)
class Settings:
    turn_seconds: int = setting(
        60,
        translatable("Seconds a player has before I flip for them, in new games"),
        range(SHORTEST_TURN, LONGEST_TURN + 1),
    )
    pictures: bool = setting(True, translatable("Draw the table on each board"))
    language: str = setting(AUTOMATIC, translatable("The language of my public messages"), LANGUAGES)
    threads: str = setting(Threads.BUSY.value, translatable("When a game gets a thread of its own"), THREADS)
    timezone: str = setting(UTC, translatable("The time zone in which tournaments are scheduled"), Pick.TIMEZONE)
    announcements: int | None = setting(None, translatable("Where I announce each month's champions"), Pick.CHANNEL)
    champion_role: int | None = setting(
        None, translatable("A role for the latest month's champions (Administrators only)"), Pick.ROLE
    )

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Settings":
        """A value that this version does not offer, such as a language taken out, gives the default."""
        return cls(**{name: value for name, value in data.items() if name in OPTIONS and OPTIONS[name].accepts(value)})

    def locale(self, guild_locale: str) -> str:
        return guild_locale if self.language == AUTOMATIC else self.language


OPTIONS: dict[str, Option] = {entry.name: entry.metadata["option"] for entry in fields(Settings)}
ID_OPTIONS = [name for name, option in OPTIONS.items() if option.allowed in (Pick.CHANNEL, Pick.ROLE)]

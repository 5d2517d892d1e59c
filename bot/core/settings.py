"""A server's settings, with the values that each may take."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from enum import Enum, StrEnum, auto
from typing import Any, NamedTuple, TypeAlias, TypeVar

from bot.core.languages import language_names, translatable
from bot.core.people import LARGEST_ID
from bot.core.times import UTC, is_zone

T = TypeVar("T")
AUTOMATIC = "auto"
SHORTEST_TURN = 5
LONGEST_TURN = 86_400
LANGUAGES = {AUTOMATIC: translatable("Same as the server"), **language_names()}


class Threads(StrEnum):
    """The choices of when a game gets a thread of its own."""

    BUSY = "busy"
    ALWAYS = "always"
    NEVER = "never"


THREADS = {
    Threads.BUSY.value: translatable("When the channel is busy"),
    Threads.ALWAYS.value: translatable("Always"),
    Threads.NEVER.value: translatable("Never"),
}


class Pick(Enum):
    """A kind of setting whose values are too many to list here. A channel or a role is stored as its id, or None."""

    MODE = auto()
    TIME = auto()
    TIMEZONE = auto()
    CHANNEL = auto()
    ROLE = auto()


# What a setting may hold: a range of whole numbers, choices with their labels, a `Pick`, or None for on and off.
Allowed: TypeAlias = range | Mapping[str, str] | Pick | None


class Option(NamedTuple):
    """A setting's description, and the values that it may take."""

    description: str
    allowed: Allowed

    def accepts(self, value: object) -> bool:
        """Return whether the setting may take this value."""
        if self.allowed is None:
            return isinstance(value, bool)
        if self.allowed is Pick.TIMEZONE:
            return isinstance(value, str) and is_zone(value)
        if self.allowed is Pick.MODE:
            return isinstance(value, str) and re.fullmatch("[a-z_]{1,20}", value) is not None
        if self.allowed is Pick.TIME:
            return isinstance(value, str) and re.fullmatch("([01][0-9]|2[0-3]):[0-5][0-9]", value) is not None
        if isinstance(self.allowed, Pick):  # a channel or a role
            return value is None or (type(value) is int and 0 < value <= LARGEST_ID)
        kind = int if isinstance(self.allowed, range) else str
        return type(value) is kind and value in self.allowed


def setting(default: T, description: str, allowed: Allowed = None) -> T:
    """Declare a field of `Settings`, with the `Option` that describes it as its metadata."""
    return field(default=default, metadata={"option": Option(description, allowed)})


@dataclass(frozen=True)
class Settings:
    """What a server has chosen with /settings."""

    turn_seconds: int = setting(
        60,
        translatable("Seconds a player has before I flip for them, in new games"),
        range(SHORTEST_TURN, LONGEST_TURN + 1),
    )
    pictures: bool = setting(True, translatable("Show the cards as pictures"))
    language: str = setting(AUTOMATIC, translatable("The language of my public messages"), LANGUAGES)
    threads: str = setting(Threads.BUSY.value, translatable("When a game gets a thread of its own"), THREADS)
    timezone: str = setting(UTC, translatable("The time zone of tournaments and the daily deal"), Pick.TIMEZONE)
    announcements: int | None = setting(None, translatable("Where I announce each month's champions"), Pick.CHANNEL)
    champion_role: int | None = setting(
        None, translatable("A role for the latest month's champions (only an Administrator can set it)"), Pick.ROLE
    )
    mode: str = setting("classic", translatable("This server's mode, unless a player picks another"), Pick.MODE)
    ping_role: int | None = setting(
        None, translatable("A role that I ping when somebody wants a game, and before a tournament"), Pick.ROLE
    )
    daily_channel: int | None = setting(None, translatable("Where I post about the daily deal each day"), Pick.CHANNEL)
    daily_time: str = setting("09:00", translatable("The time of the daily post, in the server's time zone"), Pick.TIME)

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Settings":
        """Build the settings from stored values.

        A value that this release does not offer, such as a language that was taken out, gives way to the default.
        """
        accepted = {}
        for name, value in data.items():
            if name in OPTIONS and OPTIONS[name].accepts(value):
                accepted[name] = value
        return cls(**accepted)

    def locale(self, guild_locale: str) -> str:
        """Return the locale of public messages: the chosen language, or else the server's own at Discord."""
        return guild_locale if self.language == AUTOMATIC else self.language


OPTIONS: dict[str, Option] = {entry.name: entry.metadata["option"] for entry in fields(Settings)}
ID_OPTIONS = [name for name, option in OPTIONS.items() if option.allowed in (Pick.CHANNEL, Pick.ROLE)]

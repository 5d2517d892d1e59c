"""A server's settings. One line here gives `/settings` its option, its text and its storage."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple, TypeVar

from bot.languages import language_names, translatable

T = TypeVar("T")
AUTOMATIC = "auto"


class Option(NamedTuple):
    description: str
    allowed: range | Mapping[str, str] | None  # whole numbers, named choices, or None for on and off

    def accepts(self, value: object) -> bool:
        kind = bool if self.allowed is None else int if isinstance(self.allowed, range) else str
        return type(value) is kind and (self.allowed is None or value in self.allowed)


def setting(default: T, description: str, allowed: range | Mapping[str, str] | None = None) -> T:
    return field(default=default, metadata={"option": Option(description, allowed)})


@dataclass(frozen=True)
class Settings:
    turn_seconds: int = setting(
        60, translatable("Seconds a player has before I flip for them, in new games"), range(5, 86_401)
    )
    pictures: bool = setting(True, translatable("Draw the table on each board"))
    language: str = setting(
        AUTOMATIC,
        translatable("The language of my public messages"),
        {AUTOMATIC: translatable("Same as the server"), **language_names()},
    )

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Settings":
        """A value that this version does not offer, such as a language taken out, gives the default."""
        return cls(**{name: data[name] for name, option in OPTIONS.items() if option.accepts(data.get(name))})

    def locale(self, guild_locale: str) -> str:
        return guild_locale if self.language == AUTOMATIC else self.language


OPTIONS: dict[str, Option] = {entry.name: entry.metadata["option"] for entry in fields(Settings)}

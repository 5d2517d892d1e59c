"""The keys of one line of an export, each checked as it is read."""

from collections.abc import Mapping
from datetime import date
from enum import StrEnum
from typing import Any, TypeVar

from bot.models.daily import Day
from bot.models.people import LARGEST_ID, NO_SERVER, storable
from engine import RecordError
from engine.record import whole_number

E = TypeVar("E", bound=StrEnum)

_YEAR_9000 = 221_845_392_000


class Fields:
    """A line being read. Every complaint names the key and what it must hold."""

    def __init__(self, line: Mapping[str, Any]) -> None:
        self.line = line

    def has(self, key: str) -> bool:
        return self.line.get(key) is not None

    def number(self, key: str, lowest: int = 1, highest: int = LARGEST_ID, default: int | None = None) -> int:
        return whole_number(self.line[key] if self.has(key) else default, key, lowest, highest)

    def server(self) -> int:
        """Only an outright null means outside servers. A missing key is a mistake."""
        return NO_SERVER if self.line.get("guild_id", "") is None else self.number("guild_id")

    def user_id(self, key: str) -> int:
        return self.number(key, -LARGEST_ID)

    def ids(self, key: str, most: int) -> list[int]:
        values = self.line.get(key)
        if not isinstance(values, list) or len(values) > most:
            raise RecordError(f'"{key}" must be a list of at most {most} ids')
        ids = [whole_number(each, key, -LARGEST_ID, LARGEST_ID) for each in values if each is not None]
        if len(set(ids)) < len(ids) or 0 in ids:
            raise RecordError(f'"{key}" must hold different ids, none of them 0')
        return ids

    def id_pairs(self, key: str) -> tuple[tuple[int, int], ...]:
        pairs = self.line.get(key) or {}
        if not isinstance(pairs, dict):
            raise RecordError(f'"{key}" must be an object of ids')
        return tuple((whole_number(each, key, 1, LARGEST_ID), Fields(pairs).number(each)) for each in pairs)

    def time(self, key: str, default: float) -> float:
        value = self.line[key] if self.has(key) else default
        if type(value) not in (int, float) or not 0 <= value < _YEAR_9000:
            raise RecordError(f'"{key}" must be a time in Unix seconds')
        return float(value)

    def day(self, key: str) -> Day:
        try:
            return Day.of(date.fromisoformat(self.text(key)))
        except ValueError:
            raise RecordError(f'"{key}" must be a date, like 2026-12-25') from None

    def text(self, key: str, default: str | None = None) -> str:
        value = self.line[key] if self.has(key) else default
        if not isinstance(value, str) or len(value) > 200 or value != storable(value):
            raise RecordError(f'"{key}" must be text of at most 200 characters')
        return value

    def flag(self, key: str, default: bool = False) -> bool:
        value = self.line[key] if self.has(key) else default
        if not isinstance(value, bool):
            raise RecordError(f'"{key}" must be true or false')
        return value

    def flags(self, key: str) -> tuple[bool, bool]:
        """One for each seat."""
        values = self.line.get(key) or [False, False]
        if values not in ([False, False], [False, True], [True, False], [True, True]):
            raise RecordError(f'"{key}" must be two values, each true or false')
        return bool(values[0]), bool(values[1])

    def choice(self, key: str, kind: type[E], default: E | None = None) -> E:
        try:
            return kind(self.text(key, default))
        except ValueError:
            raise RecordError(f'"{key}" must be one of {", ".join(kind)}') from None

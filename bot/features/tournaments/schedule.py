"""A tournament's place on the calendar."""

from datetime import datetime, timedelta
from enum import StrEnum
from typing import NamedTuple
from zoneinfo import ZoneInfo

import msgspec

from bot.core.refusals import Refusal
from bot.core.times import read_time
from bot.core.timezones import zone_label
from bot.features.tournaments.refusals import NEEDS_TIME, TIME_IS_PAST
from bot.storage.export import Count, Text, Time

MOST_EMPTY_WEEKS = 3
_WEEK = timedelta(days=7)


class NamedDay(StrEnum):
    TODAY = "today"
    TOMORROW = "tomorrow"
    MONDAY = "monday"
    TUESDAY = "tuesday"
    WEDNESDAY = "wednesday"
    THURSDAY = "thursday"
    FRIDAY = "friday"
    SATURDAY = "saturday"
    SUNDAY = "sunday"


_WEEKDAYS = [day for day in NamedDay if day not in (NamedDay.TODAY, NamedDay.TOMORROW)]


class Schedule(msgspec.Struct, frozen=True):
    """It is stored as JSON, and exported, under these names."""

    starts_at: Time
    local: datetime  # as asked for, with no zone, so that the next week's is the same whatever the clocks do
    timezone: Text
    weekly: bool = False
    empty_weeks: Count = 0  # in a row, just before this one

    def following(self, now: float, *, was_empty: bool) -> "Schedule | None":
        """The next week's, or None if there is to be none."""
        empty_weeks = self.empty_weeks + 1 if was_empty else 0
        if not self.weekly or empty_weeks >= MOST_EMPTY_WEEKS:
            return None
        local = self.local + _WEEK
        while (starts_at := _moment_after(now, local, self.timezone)) is None:
            local += _WEEK
        return msgspec.structs.replace(self, starts_at=starts_at, local=local, empty_weeks=empty_weeks)


class When(NamedTuple):
    """What `/tournament` was told."""

    day: NamedDay | None
    time: str | None
    weekly: bool

    def schedule(self, timezone: str, now: float) -> Schedule:
        if self.time is None:
            raise Refusal(NEEDS_TIME)
        today = datetime.fromtimestamp(now, ZoneInfo(timezone))
        midnight = today.replace(hour=0, minute=0, second=0, microsecond=0, tzinfo=None)
        local = midnight + timedelta(days=self._days_after(today)) + read_time(self.time)
        if self.day in _WEEKDAYS and _moment_after(now, local, timezone) is None:
            local += _WEEK
        if (starts_at := _moment_after(now, local, timezone)) is None:
            raise Refusal(TIME_IS_PAST, now=f"{today:%H:%M}", zone=zone_label(timezone))
        return Schedule(starts_at, local, timezone, self.weekly)

    def _days_after(self, today: datetime) -> int:
        if self.day in _WEEKDAYS:
            return (_WEEKDAYS.index(self.day) - today.weekday()) % 7
        return 1 if self.day is NamedDay.TOMORROW else 0


def _moment_after(now: float, local: datetime, timezone: str) -> float | None:
    """A time that the clocks show twice is the first still to come. One that they skip is later by what they skip."""
    for fold in (0, 1):
        moment = local.replace(tzinfo=ZoneInfo(timezone), fold=fold).timestamp()
        if moment > now:
            return moment
    return None

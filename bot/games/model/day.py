"""The dates of the daily deal. Each has one deal, which every place plays from its own midnight."""

from datetime import date, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from bot.core.timezones import local_time

# Where each date comes first, 14 hours ahead of UTC, and last, 12 behind. These names count westwards.
FIRST_ZONE = "Etc/GMT-14"
LAST_ZONE = "Etc/GMT+12"
_EXTRA_SECONDS = 60 * 60  # for an attempt begun before midnight
_EPOCH = date(1970, 1, 1)
_FIRST_DEAL = date(2026, 1, 1)


class Day(NamedTuple):
    since_epoch: int

    @classmethod
    def at(cls, moment: float, timezone: str) -> "Day":
        return cls.of(local_time(timezone, moment).date())

    @classmethod
    def last_closed(cls, moment: float, timezone: str) -> "Day":
        return cls.at(moment - _EXTRA_SECONDS, timezone).before

    @classmethod
    def last_revealed(cls, moment: float) -> "Day":
        """Return the latest date that has closed in every zone."""
        return cls.last_closed(moment, LAST_ZONE)

    @classmethod
    def of(cls, when: date) -> "Day":
        return cls((when - _EPOCH).days)

    @property
    def as_date(self) -> date:
        return _EPOCH + timedelta(days=self.since_epoch)

    @property
    def salt(self) -> str:
        """Its date, like 2026-12-25."""
        return self.as_date.isoformat()

    @property
    def number(self) -> int:
        return self.since_epoch - Day.of(_FIRST_DEAL).since_epoch + 1

    @property
    def revealed_at(self) -> float:
        """When it has closed in every zone, so that its deal need be no secret."""
        return self.closes_at(LAST_ZONE)

    @property
    def before(self) -> "Day":
        return Day(self.since_epoch - 1)

    @property
    def after(self) -> "Day":
        return Day(self.since_epoch + 1)

    def moment(self, on_the_clock: time, timezone: str) -> float:
        """Return when that zone's clocks show this time: the first of two, and if they skip it, later by the skip."""
        return datetime.combine(self.as_date, on_the_clock, ZoneInfo(timezone)).timestamp()

    def ends_at(self, timezone: str) -> float:
        return self.after.moment(time(), timezone)

    def closes_at(self, timezone: str) -> float:
        """Return the deadline of an attempt that is begun in that zone."""
        return self.ends_at(timezone) + _EXTRA_SECONDS

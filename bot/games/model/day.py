"""The dates of the daily deal. Each has one deal, which every place plays from its own midnight."""

from datetime import date, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from bot.core.times import local_time

# Where each date comes first, 14 hours ahead of UTC, and last, 12 behind. These names count westwards.
FIRST_ZONE = "Etc/GMT-14"
LAST_ZONE = "Etc/GMT+12"
_EXTRA_SECONDS = 60 * 60  # for an attempt begun before midnight
_EPOCH = date(1970, 1, 1)
_FIRST_DEAL = date(2026, 1, 1)


class Day(NamedTuple):
    """A date of the daily deal, counted in days since 1 January 1970."""

    since_epoch: int

    @classmethod
    def at(cls, moment: float, timezone: str) -> "Day":
        """Return the date in this time zone at this moment."""
        return cls.of(local_time(timezone, moment).date())

    @classmethod
    def last_closed(cls, moment: float, timezone: str) -> "Day":
        """Return the latest date whose deal can no longer be played in this time zone."""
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
        """Return the salt of this date's deal, which is the date written like 2026-12-25."""
        return self.as_date.isoformat()

    @property
    def number(self) -> int:
        """Return the number by which players know this date's deal. The first deal is 1."""
        return self.since_epoch - Day.of(_FIRST_DEAL).since_epoch + 1

    @property
    def revealed_at(self) -> float:
        """Return when this date has closed in every zone, so that its deal need be no secret."""
        return self.closes_at(LAST_ZONE)

    @property
    def before(self) -> "Day":
        """Return the previous day."""
        return Day(self.since_epoch - 1)

    @property
    def after(self) -> "Day":
        """Return the next day."""
        return Day(self.since_epoch + 1)

    def moment(self, on_the_clock: time, timezone: str) -> float:
        """Return when this zone's clocks show this time on this date.

        If they show it twice, that is the first time. If they skip it, it is later by the length of the skip.
        """
        return datetime.combine(self.as_date, on_the_clock, ZoneInfo(timezone)).timestamp()

    def ends_at(self, timezone: str) -> float:
        """Return the midnight at which this date ends in this time zone."""
        return self.after.moment(time(), timezone)

    def closes_at(self, timezone: str) -> float:
        """Return the deadline for an attempt at this date's deal that is begun in this time zone."""
        return self.ends_at(timezone) + _EXTRA_SECONDS

"""The stretches of time that a leaderboard covers. Months and weeks go by UTC."""

from datetime import UTC, datetime, timedelta
from enum import StrEnum
from math import inf


class Period(StrEnum):
    ALL = "all"
    MONTH = "month"
    WEEK = "week"

    def key(self, at: float) -> int:
        """Return the key under which standings are stored for the period that holds this time.

        It is 0 for all time, a month like 202612, or an ISO week like -202652.
        """
        date = datetime.fromtimestamp(at, UTC)
        year, week, _ = date.isocalendar()
        keys = {Period.ALL: 0, Period.MONTH: date.year * 100 + date.month, Period.WEEK: -(year * 100 + week)}
        return keys[self]

    def span(self, at: float) -> tuple[float, float]:
        """Return when the period that holds this time begins and ends."""
        day = datetime.fromtimestamp(at, UTC).replace(hour=0, minute=0, second=0, microsecond=0)
        if self is Period.WEEK:
            monday = day - timedelta(days=day.weekday())
            return monday.timestamp(), (monday + timedelta(days=7)).timestamp()
        if self is Period.MONTH:
            first = day.replace(day=1)
            return first.timestamp(), (first + timedelta(days=31)).replace(day=1).timestamp()
        return 0, inf

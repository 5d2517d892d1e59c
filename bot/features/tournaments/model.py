"""A tournament of either format: its place on the calendar, its terms and its entrants."""

from collections.abc import Collection
from datetime import datetime, timedelta
from enum import StrEnum
from typing import NamedTuple
from zoneinfo import ZoneInfo

import msgspec

from bot.core.clock import LEASE_SECONDS
from bot.core.people import Person
from bot.core.places import Place
from bot.core.refusals import Refusal
from bot.core.times import read_time
from bot.core.timezones import zone_label
from bot.features.tournaments import refusals
from bot.games.model.modes import CLASSIC, Mode
from bot.storage.export import Count, Text, Time
from engine.bracket import seeding

MOST_ENTRANTS = 64
MOST_WITHOUT_THREADS = 8
SIGN_UP_SECONDS = 60 * 60
TURN_SECONDS = 60
REMINDER_SECONDS = 10 * 60
LATEST_START_SECONDS = 60 * 60  # after its time, if the bot could not start it then
LONGEST_TOURNAMENT_NAME = 50
FEWEST_MINUTES, USUAL_MINUTES, MOST_MINUTES = 10, 30, 180  # of an arena
# Of the rules for an arena's table. In the first a forfeit gave no points, and points alone decided the order.
FIRST_EDITION = 1
EDITION = 2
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
            raise Refusal(refusals.NEEDS_TIME)
        today = datetime.fromtimestamp(now, ZoneInfo(timezone))
        midnight = today.replace(hour=0, minute=0, second=0, microsecond=0, tzinfo=None)
        local = midnight + timedelta(days=self._days_after(today)) + read_time(self.time)
        if self.day in _WEEKDAYS and _moment_after(now, local, timezone) is None:
            local += _WEEK
        if (starts_at := _moment_after(now, local, timezone)) is None:
            raise Refusal(refusals.TIME_IS_PAST, now=f"{today:%H:%M}", zone=zone_label(timezone))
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


class Format(StrEnum):
    KNOCKOUT = "knockout"
    ARENA = "arena"


class Phase(StrEnum):
    OPEN = "open"
    RUNNING = "running"
    FINISHED = "finished"
    LAPSED = "lapsed"
    VOID = "void"


class Entrant(NamedTuple):
    person: Person
    can_use_threads: bool = True  # or else they play in the channel
    joined_at: float = 0  # the last time
    regular: bool = False  # they stay entered for every week
    withdrawn: bool = False  # since the start. To an arena they may come back
    has_title: bool = False

    @property
    def id(self) -> int:
        return self.person.id


class Tournament(NamedTuple):
    id: int
    place: Place
    opener_id: int
    secret: str
    opened_at: float
    entrants: tuple[Entrant, ...]  # as they joined; in a knockout that has started, by seed
    threads: bool  # whether its games can have threads
    phase: Phase = Phase.OPEN
    salt: str | None = None
    started_at: float | None = None
    announced: bool = False  # how it ended
    announcement_id: int | None = None  # the post that said so
    starters: tuple[tuple[int, int], ...] = ()  # pairings, each with its line, until that gives the result
    archived: frozenset[int] = frozenset()  # threads that are done with
    not_before: float | None = None  # the sign-up stays open at least until then
    name: str = ""
    mode: Mode = CLASSIC
    minutes: int | None = None  # only an arena has them
    schedule: Schedule | None = None  # None for a quick one, which is started by hand
    reminded: bool = False
    edition: int = EDITION
    version: int = 0  # moves on with each change that its message must show

    @property
    def is_arena(self) -> bool:
        return self.minutes is not None

    @property
    def is_over(self) -> bool:
        return self.phase not in (Phase.OPEN, Phase.RUNNING)

    @property
    def closes_at(self) -> float:
        """When the sign-up ends: a quick one lapses, and a scheduled one starts."""
        planned = self.schedule.starts_at if self.schedule else self.opened_at + SIGN_UP_SECONDS
        return max(planned, self.not_before or 0)

    @property
    def ends_at(self) -> float | None:
        """When an arena that has started deals no more games."""
        return self.started_at + 60 * self.minutes if self.started_at is not None and self.minutes else None

    @property
    def next_step_at(self) -> float:
        """Of a sign-up."""
        if self.schedule and not self.reminded:
            is_posted_at = self.opened_at + LEASE_SECONDS  # the reminder links to it
            return min(max(self.schedule.starts_at - REMINDER_SECONDS, is_posted_at), self.closes_at)
        return self.closes_at

    @property
    def has_too_few(self) -> bool:
        """To start. An arena can, since people join it late."""
        return len(self.entrants) < 2 and not self.is_arena

    @property
    def capacity(self) -> int:
        return MOST_ENTRANTS if self.threads else MOST_WITHOUT_THREADS

    @property
    def champion_id(self) -> int | None:
        """The first, if an arena has several."""
        return next((each.id for each in self.entrants if each.has_title), None)

    def takes_entrants(self, now: float) -> bool:
        if self.phase is Phase.OPEN:
            return now < self.closes_at or (self.is_arena and self.schedule is not None)
        return self.phase is Phase.RUNNING and self.ends_at is not None and now < self.ends_at

    def time_is_up(self, now: float) -> bool:
        return self.ends_at is not None and self.ends_at <= now

    def is_overdue(self, now: float) -> bool:
        """Return whether it is a sign-up that should have closed by then, or an arena that should have stopped."""
        if self.phase is Phase.OPEN:
            return self.closes_at <= now
        return self.phase is Phase.RUNNING and self.time_is_up(now)

    def owes_reminder(self, now: float) -> bool:
        return self.phase is Phase.OPEN and not self.reminded and self.next_step_at <= now < self.closes_at

    def owes_start(self, now: float) -> bool:
        return self.phase is Phase.OPEN and self.schedule is not None and self.closes_at <= now

    def next_schedule(self, now: float) -> Schedule | None:
        """Of the one that follows it, now that it has ended by itself."""
        return self.schedule.following(now, was_empty=len(self.entrants) < 2) if self.schedule else None

    def entrant(self, user_id: int) -> Entrant:
        return next(each for each in self.entrants if each.id == user_id)

    def has_entrant(self, user_id: int) -> bool:
        return any(each.id == user_id for each in self.entrants)

    def joined_by(self, entrant: Entrant) -> "Tournament":
        """Whoever is in already keeps their place, in the queue too, and stays a regular."""
        present = [each.id for each in self.entrants if not each.withdrawn]
        if entrant.id not in present and len(present) >= self.capacity:
            raise Refusal(refusals.TOURNAMENT_FULL if self.threads else refusals.NEEDS_THREADS, most=self.capacity)
        if not self.has_entrant(entrant.id):
            return self._replace(entrants=(*self.entrants, entrant))
        before = self.entrant(entrant.id)
        joined_at = entrant.joined_at if before.withdrawn else before.joined_at
        again = entrant._replace(joined_at=joined_at, regular=entrant.regular or before.regular)
        return self._replace(entrants=tuple(again if each is before else each for each in self.entrants))

    def left_by(self, user_id: int) -> "Tournament":
        """Once it has started they stay on the list, which the bracket and the table rest on."""
        if self.phase is Phase.OPEN:
            return self._replace(entrants=tuple(each for each in self.entrants if each.id != user_id))
        return self.with_withdrawn([user_id])

    def with_withdrawn(self, user_ids: Collection[int]) -> "Tournament":
        return self._replace(
            entrants=tuple(each._replace(withdrawn=True) if each.id in user_ids else each for each in self.entrants)
        )

    def without_starter(self, pairing: int) -> "Tournament":
        return self._replace(starters=tuple(each for each in self.starters if each[0] != pairing))

    def with_champions(self, user_ids: Collection[int]) -> "Tournament":
        """Return it finished, with the title held by these entrants and no others."""
        entrants = tuple(each._replace(has_title=each.id in user_ids) for each in self.entrants)
        return self._replace(phase=Phase.FINISHED, entrants=entrants)

    def started(self, salt: int, at: float) -> "Tournament":
        if self.has_too_few:
            raise Refusal(refusals.TOO_FEW_ENTRANTS)
        if len(self.entrants) > self.capacity:
            raise Refusal(refusals.NEEDS_THREADS, most=self.capacity)
        started = self._replace(phase=Phase.RUNNING, salt=str(salt), started_at=at)
        if self.is_arena:
            return started
        seeds = seeding(self.secret, str(salt), (each.id for each in self.entrants))
        return started._replace(entrants=tuple(map(self.entrant, seeds)))

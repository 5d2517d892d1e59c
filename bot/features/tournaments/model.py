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
from bot.core.times import read_time, zone_label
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
MOST_EMPTY_WEEKS = 3  # in a row, after which a weekly tournament stops

# How long an arena runs.
FEWEST_MINUTES = 10
USUAL_MINUTES = 30
MOST_MINUTES = 180

# The editions of the rules for an arena's table. In the first a forfeit gave no points, and points alone decided the
# order. An arena that has ended keeps its edition.
FIRST_EDITION = 1
EDITION = 2

_WEEK = timedelta(days=7)


class NamedDay(StrEnum):
    """A choice for the `day` option of `/tournament`."""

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
    """A tournament's place on the calendar. It is stored as JSON, and exported, under these names."""

    starts_at: Time
    local: datetime  # as asked for, with no zone, so that the next week's is the same whatever the clocks do
    timezone: Text
    weekly: bool = False
    empty_weeks: Count = 0  # in a row, just before this one

    def following(self, now: float, *, was_empty: bool) -> "Schedule | None":
        """Return the schedule of the next week that is still to come, or None if the tournament does not repeat.

        A weekly one stops after too many empty weeks in a row. `was_empty` says whether this week was one.
        """
        empty_weeks = self.empty_weeks + 1 if was_empty else 0
        if not self.weekly or empty_weeks >= MOST_EMPTY_WEEKS:
            return None
        local = self.local + _WEEK
        while (starts_at := _future_timestamp(now, local, self.timezone)) is None:
            local += _WEEK
        return msgspec.structs.replace(self, starts_at=starts_at, local=local, empty_weeks=empty_weeks)


class ScheduleRequest(NamedTuple):
    """The `day`, `time` and `weekly` options of `/tournament`."""

    day: NamedDay | None
    time: str | None
    weekly: bool

    def schedule(self, timezone: str, now: float) -> Schedule:
        """Return the schedule that these options mean in a time zone. Refuse a time that is missing or past.

        A weekday whose time has passed today means the same day next week.
        """
        if self.time is None:
            raise Refusal(refusals.NEEDS_TIME)
        today = datetime.fromtimestamp(now, ZoneInfo(timezone))
        midnight = today.replace(hour=0, minute=0, second=0, microsecond=0, tzinfo=None)
        local = midnight + timedelta(days=self._days_after(today)) + read_time(self.time)
        if self.day in _WEEKDAYS and _future_timestamp(now, local, timezone) is None:
            local += _WEEK
        starts_at = _future_timestamp(now, local, timezone)
        if starts_at is None:
            raise Refusal(refusals.TIME_IS_PAST, now=f"{today:%H:%M}", zone=zone_label(timezone))
        return Schedule(starts_at, local, timezone, self.weekly)

    def _days_after(self, today: datetime) -> int:
        """Return how many days after today the requested day is, from 0 to 6."""
        if self.day in _WEEKDAYS:
            return (_WEEKDAYS.index(self.day) - today.weekday()) % 7
        return 1 if self.day is NamedDay.TOMORROW else 0


def _future_timestamp(now: float, local: datetime, timezone: str) -> float | None:
    """Return the Unix time at which the zone's clocks show `local`, or None if that has passed.

    A time that the clocks show twice is the first still to come. One that they skip is later by what they skip.
    """
    for fold in (0, 1):
        moment = local.replace(tzinfo=ZoneInfo(timezone), fold=fold).timestamp()
        if moment > now:
            return moment
    return None


class Format(StrEnum):
    KNOCKOUT = "knockout"
    ARENA = "arena"


class Phase(StrEnum):
    OPEN = "open"  # people are signing up
    RUNNING = "running"
    FINISHED = "finished"
    LAPSED = "lapsed"  # it never started
    VOID = "void"  # it was called off


class Entrant(NamedTuple):
    """Somebody who has joined a tournament."""

    person: Person
    can_use_threads: bool = True  # or else they play in the channel
    joined_at: float = 0  # the last time that they joined
    regular: bool = False  # they stay entered for every week
    withdrawn: bool = False  # they left after the start. To an arena they may come back
    has_title: bool = False  # they won the tournament

    @property
    def id(self) -> int:
        return self.person.id


class Tournament(NamedTuple):
    """A knockout or an arena as it is stored, without its games."""

    id: int
    place: Place
    opener_id: int
    secret: str  # with the salt, it fixes a knockout's seeds and every deal
    opened_at: float
    entrants: tuple[Entrant, ...]  # as they joined; in a knockout that has started, by seed
    threads: bool  # whether its games can have threads
    phase: Phase = Phase.OPEN
    salt: str | None = None  # an id from Discord, which nobody can pick. None until the start
    started_at: float | None = None
    announced: bool = False  # whether its end has been announced
    announcement_id: int | None = None  # the message that did so
    # Pairs of a pairing's number and the id of its thread's starter message, until that is edited to give the result.
    thread_starters: tuple[tuple[int, int], ...] = ()
    archived: frozenset[int] = frozenset()  # threads that are done with
    not_before: float | None = None  # the sign-up stays open at least until then
    name: str = ""
    mode: Mode = CLASSIC
    minutes: int | None = None  # how long an arena runs. None for a knockout
    schedule: Schedule | None = None  # None for a quick tournament, which is started by hand
    reminded: bool = False
    edition: int = EDITION
    version: int = 0  # goes up with each change that its message must show

    @property
    def is_arena(self) -> bool:
        return self.minutes is not None

    @property
    def is_over(self) -> bool:
        return self.phase not in (Phase.OPEN, Phase.RUNNING)

    @property
    def closes_at(self) -> float:
        """Return when the sign-up ends: a quick tournament then lapses, and a scheduled one starts."""
        planned = self.schedule.starts_at if self.schedule else self.opened_at + SIGN_UP_SECONDS
        return max(planned, self.not_before or 0)

    @property
    def ends_at(self) -> float | None:
        """Return when an arena stops dealing games. It is None for a knockout, and before the start."""
        if self.started_at is None or not self.minutes:
            return None
        return self.started_at + 60 * self.minutes

    @property
    def next_step_at(self) -> float:
        """Return when the sign-up next needs the scheduler: for its reminder, or else for its close."""
        if not self.schedule or self.reminded:
            return self.closes_at
        posted_by = self.opened_at + LEASE_SECONDS  # the reminder links to the sign-up's message, so it waits for that
        remind_at = max(self.schedule.starts_at - REMINDER_SECONDS, posted_by)
        return min(remind_at, self.closes_at)

    @property
    def has_too_few(self) -> bool:
        """Return whether it has too few entrants to start. An arena never has, since people can join it late."""
        return len(self.entrants) < 2 and not self.is_arena

    @property
    def ends_weekly_schedule(self) -> bool:
        """Return whether it is a weekly tournament that has been empty for too many weeks to come back."""
        if not self.schedule or not self.schedule.weekly:
            return False
        return self.next_schedule(self.schedule.starts_at) is None

    @property
    def capacity(self) -> int:
        """Return how many can take part at once. Without threads it is fewer, as the games share one channel."""
        return MOST_ENTRANTS if self.threads else MOST_WITHOUT_THREADS

    @property
    def champion_id(self) -> int | None:
        """Return the id of the winner, if there is one, or of the first if an arena has several."""
        return next((entrant.id for entrant in self.entrants if entrant.has_title), None)

    def takes_entrants(self, now: float) -> bool:
        """Return whether people can join: during the sign-up, and in an arena until its time is up."""
        if self.phase is Phase.OPEN:
            # A scheduled arena can also be joined between the close of its sign-up and its start.
            is_scheduled_arena = self.is_arena and self.schedule is not None
            return now < self.closes_at or is_scheduled_arena
        return self.phase is Phase.RUNNING and self.ends_at is not None and now < self.ends_at

    def time_is_up(self, now: float) -> bool:
        """Return whether it is an arena whose minutes have run out."""
        return self.ends_at is not None and self.ends_at <= now

    def is_overdue(self, now: float) -> bool:
        """Return whether it is a sign-up that should have closed by then, or an arena that should have stopped."""
        if self.phase is Phase.OPEN:
            return self.closes_at <= now
        return self.phase is Phase.RUNNING and self.time_is_up(now)

    def is_reminder_due(self, now: float) -> bool:
        """Return whether it is time to remind the entrants that the tournament starts soon."""
        return self.phase is Phase.OPEN and not self.reminded and self.next_step_at <= now < self.closes_at

    def is_start_due(self, now: float) -> bool:
        """Return whether it is a scheduled tournament whose time has come, and which has not started."""
        return self.phase is Phase.OPEN and self.schedule is not None and self.closes_at <= now

    def next_schedule(self, now: float) -> Schedule | None:
        """Return the schedule of the weekly tournament to open after this one has ended, or None if none follows."""
        if not self.schedule:
            return None
        return self.schedule.following(now, was_empty=len(self.entrants) < 2)

    def entrant(self, user_id: int) -> Entrant:
        """Return the entrant with this id, who must be in the tournament."""
        return next(entrant for entrant in self.entrants if entrant.id == user_id)

    def has_entrant(self, user_id: int) -> bool:
        return any(entrant.id == user_id for entrant in self.entrants)

    def joined_by(self, joiner: Entrant) -> "Tournament":
        """Return the tournament with this entrant in it. Refuse if it is full.

        Somebody who has joined before keeps their place in the list, and stays a regular if they were one. Unless
        they had withdrawn, they also keep their time of joining, which is their place in an arena's queue.
        """
        present_ids = [entrant.id for entrant in self.entrants if not entrant.withdrawn]
        if joiner.id not in present_ids and len(present_ids) >= self.capacity:
            reason = refusals.TOURNAMENT_FULL if self.threads else refusals.NEEDS_THREADS
            raise Refusal(reason, most=self.capacity)
        if not self.has_entrant(joiner.id):
            return self._replace(entrants=(*self.entrants, joiner))

        before = self.entrant(joiner.id)
        joined_at = joiner.joined_at if before.withdrawn else before.joined_at
        entrants = list(self.entrants)
        entrants[entrants.index(before)] = joiner._replace(
            joined_at=joined_at, regular=joiner.regular or before.regular
        )
        return self._replace(entrants=tuple(entrants))

    def left_by(self, user_id: int) -> "Tournament":
        """Return the tournament after this person leaves it.

        Once it has started they are only marked as withdrawn, because the bracket and the table rest on the list.
        """
        if self.phase is Phase.OPEN:
            return self._replace(entrants=tuple(entrant for entrant in self.entrants if entrant.id != user_id))
        return self.with_withdrawn([user_id])

    def with_withdrawn(self, user_ids: Collection[int]) -> "Tournament":
        """Return the tournament with these entrants marked as withdrawn."""
        entrants = list(self.entrants)
        for index, entrant in enumerate(self.entrants):
            if entrant.id in user_ids:
                entrants[index] = entrant._replace(withdrawn=True)
        return self._replace(entrants=tuple(entrants))

    def with_thread_starter(self, pairing_number: int, message_id: int) -> "Tournament":
        """Return the tournament with a record of the message that starts this pairing's thread."""
        return self._replace(thread_starters=(*self.thread_starters, (pairing_number, message_id)))

    def without_thread_starter(self, pairing_number: int) -> "Tournament":
        """Return the tournament without its record of the message that starts this pairing's thread."""
        kept = [(number, message_id) for number, message_id in self.thread_starters if number != pairing_number]
        return self._replace(thread_starters=tuple(kept))

    def with_champions(self, user_ids: Collection[int]) -> "Tournament":
        """Return the tournament finished, with the title held by these entrants and no others."""
        entrants = tuple(entrant._replace(has_title=entrant.id in user_ids) for entrant in self.entrants)
        return self._replace(phase=Phase.FINISHED, entrants=entrants)

    def started(self, salt: int, at: float) -> "Tournament":
        """Return the tournament running, with a knockout's entrants in order of seed. Refuse too few or too many."""
        if self.has_too_few:
            raise Refusal(refusals.TOO_FEW_ENTRANTS)
        if len(self.entrants) > self.capacity:
            raise Refusal(refusals.NEEDS_THREADS, most=self.capacity)
        started = self._replace(phase=Phase.RUNNING, salt=str(salt), started_at=at)
        if self.is_arena:
            return started
        seeded_ids = seeding(self.secret, str(salt), (entrant.id for entrant in self.entrants))
        return started._replace(entrants=tuple(self.entrant(user_id) for user_id in seeded_ids))

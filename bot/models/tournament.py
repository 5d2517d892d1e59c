"""A knockout tournament: its terms and its entrants."""

from enum import StrEnum
from typing import NamedTuple

from bot.models.modes import Mode
from bot.models.people import Person
from bot.models.refusal import Reason, Refusal
from bot.models.schedule import Schedule
from bot.models.settings import Settings
from engine.bracket import seeding

MOST_ENTRANTS = 64
MOST_WITHOUT_THREADS = 8
SIGN_UP_SECONDS = 60 * 60
TURN_SECONDS = 60
REMINDER_SECONDS = 10 * 60
LATEST_START_SECONDS = 60 * 60  # after its time, if the bot was down then
LONGEST_TOURNAMENT_NAME = 50


class Phase(StrEnum):
    OPEN = "open"
    RUNNING = "running"
    FINISHED = "finished"
    LAPSED = "lapsed"
    VOID = "void"


class Tournament(NamedTuple):
    id: int
    guild_id: int
    channel_id: int
    opener_id: int
    secret: str
    guild_locale: str
    settings: Settings
    opened_at: float
    entrants: tuple[Person, ...]  # as they joined; once started, by seed
    threads: bool  # whether its pairings can have threads
    phase: Phase = Phase.OPEN
    salt: str | None = None
    champion_id: int | None = None
    announced: bool = False  # the champion, or that it lapsed
    starters: tuple[tuple[int, int], ...] = ()  # pairings, each with the message that its thread hangs on
    archived: frozenset[int] = frozenset()  # threads
    not_before: float | None = None  # the sign-up stays open at least until then
    due_at: float | None = None  # when the scheduler next looks at it
    name: str = ""
    mode: Mode = Mode.CLASSIC
    schedule: Schedule | None = None  # None for a quick one, which is started by hand
    reminded: bool = False
    withdrawn: frozenset[int] = frozenset()  # places in `entrants`
    version: int = 0

    @property
    def is_over(self) -> bool:
        return self.phase not in (Phase.OPEN, Phase.RUNNING)

    @property
    def closes_at(self) -> float:
        """When the sign-up ends: a quick one lapses, and a scheduled one starts."""
        planned = self.schedule.starts_at if self.schedule else self.opened_at + SIGN_UP_SECONDS
        return max(planned, self.not_before or 0)

    @property
    def next_step_at(self) -> float:
        """Of a sign-up."""
        if self.schedule and not self.reminded:
            return self.schedule.starts_at - REMINDER_SECONDS
        return self.closes_at

    @property
    def has_too_few(self) -> bool:
        return len(self.entrants) < 2

    @property
    def withdrawn_ids(self) -> frozenset[int]:
        return frozenset(self.entrants[place].id for place in self.withdrawn)

    def owes_reminder(self, now: float) -> bool:
        return self.phase is Phase.OPEN and not self.reminded and self.next_step_at <= now < self.closes_at

    def owes_start(self, now: float) -> bool:
        return self.phase is Phase.OPEN and self.schedule is not None and self.closes_at <= now

    def next_schedule(self, now: float) -> Schedule | None:
        """Of the one that follows it, now that it has ended by itself."""
        return self.schedule.following(now, was_empty=self.has_too_few) if self.schedule else None

    @property
    def capacity(self) -> int:
        return MOST_ENTRANTS if self.threads else MOST_WITHOUT_THREADS

    def entrant(self, user_id: int) -> Person:
        return next(each for each in self.entrants if each.id == user_id)

    def without(self, user_id: int) -> "Tournament":
        return self._replace(entrants=tuple(each for each in self.entrants if each.id != user_id))

    def toggled(self, person: Person) -> "Tournament":
        """Join lets a person in, or out again."""
        if any(each.id == person.id for each in self.entrants):
            return self.without(person.id)
        if len(self.entrants) >= self.capacity:
            raise Refusal(Reason.TOURNAMENT_FULL if self.threads else Reason.NEEDS_THREADS, most=self.capacity)
        return self._replace(entrants=(*self.entrants, person))

    def started(self, salt: int) -> "Tournament":
        if self.has_too_few:
            raise Refusal(Reason.TOO_FEW_ENTRANTS)
        if len(self.entrants) > self.capacity:
            raise Refusal(Reason.NEEDS_THREADS, most=self.capacity)
        seeds = seeding(self.secret, str(salt), (each.id for each in self.entrants))
        return self._replace(phase=Phase.RUNNING, salt=str(salt), entrants=tuple(map(self.entrant, seeds)))

"""A knockout on a server: its sign-up, and how far its games have got."""

from enum import Enum, StrEnum, auto
from typing import NamedTuple

from bot.models.deadlines import LONGEST_RESTART_SECONDS
from bot.models.modes import Mode
from bot.models.people import Person
from bot.models.refusal import Reason, Refusal
from bot.models.schedule import Schedule
from bot.models.settings import Settings
from engine.bracket import Bracket, Pairing, seeding
from engine.cards import Seat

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


class Forfeit(Enum):
    """How a game was lost, if not by the cards."""

    RESIGNED = auto()
    WALKOVER = auto()


class Stage(NamedTuple):
    """Where a game stands in its tournament."""

    field: int  # 2 in the final, 4 in the semi-finals
    bracket_link: str

    @classmethod
    def of(cls, pairing: int, entrants: int, bracket_link: str) -> "Stage":
        """Each pairing puts one player out, and they are numbered stage by stage."""
        left_afterwards = entrants - pairing
        return cls(2 ** left_afterwards.bit_length(), bracket_link)


class Attempt(NamedTuple):
    """One game of a pairing, as far as the bracket cares."""

    match_id: int
    pairing: int
    number: int
    channel_id: int
    playing: bool
    winner: Seat | None
    shown: bool  # its board is up to date
    forfeit: Forfeit | None = None


class Waiting(NamedTuple):
    number: int
    field: int
    attempt: int
    players: tuple[Person, Person]
    channel_id: int | None  # where its last game was played
    absent: Seat | None = None  # erased, banned or withdrawn

    @property
    def walkover(self) -> bool:
        return self.absent is not None


class Progress(NamedTuple):
    """The bracket is never stored: it follows from the seeds and the games."""

    tournament: Tournament
    latest: dict[int, Attempt]  # by pairing
    banned: frozenset[int] = frozenset()  # entrants

    @property
    def bracket(self) -> Bracket:
        results = ((number, each.winner) for number, each in self.latest.items() if each.winner is not None)
        return Bracket(tuple(each.id for each in self.tournament.entrants), frozenset(results))

    def brought_up_to(self, now: float, hearing_since: float) -> Tournament:
        """The tournament as time and its results have left it."""
        tournament = self.tournament
        if tournament.phase is Phase.RUNNING and (champion := self.bracket.champion):
            return tournament._replace(phase=Phase.FINISHED, champion_id=champion)
        if tournament.phase is not Phase.OPEN:
            return tournament
        if not tournament.schedule and tournament.closes_at > now + SIGN_UP_SECONDS:  # the system clock has gone back
            return tournament._replace(opened_at=now, not_before=None)
        if tournament.closes_at > now:
            return tournament
        if tournament.closes_at <= hearing_since:
            if tournament.schedule and now > tournament.schedule.starts_at + LATEST_START_SECONDS:
                return tournament._replace(phase=Phase.LAPSED)  # its players have long gone
            return tournament._replace(not_before=now + LONGEST_RESTART_SECONDS)
        if tournament.schedule and not tournament.has_too_few:
            return tournament  # it starts once Discord has given it a salt
        return tournament._replace(phase=Phase.LAPSED)

    def next_pairing_of(self, user_id: int) -> Pairing | None:
        """None unless the tournament is running, and they are still in it."""
        if self.tournament.phase is not Phase.RUNNING or user_id in self.tournament.withdrawn_ids:
            return None
        undecided = (each for each in self.bracket.pairings() if each.winner is None)
        return next((each for each in undecided if user_id in each.players), None)

    def waiting(self) -> list[Waiting]:
        """The pairings that need a game: a first one, or another after a draw."""
        if self.tournament.phase is not Phase.RUNNING:
            return []
        waiting = []
        for pairing in self.bracket.pairings():
            last = self.latest.get(pairing.number)
            if pairing.ready and not (last and last.playing):
                first, second = (self.tournament.entrant(each) for each in pairing.players if each is not None)
                attempt, channel_id = (last.number + 1, last.channel_id) if last else (1, None)
                absent = self._absent((first, second))
                waiting.append(Waiting(pairing.number, pairing.field, attempt, (first, second), channel_id, absent))
        return waiting

    def _absent(self, players: tuple[Person, Person]) -> Seat | None:
        for seat, player in enumerate(players):
            if player.erased or player.id in self.banned | self.tournament.withdrawn_ids:
                return seat
        return None

    def spent_threads(self) -> list[Attempt]:
        """The last game of each thread that has no more use and is still open."""
        tournament = self.tournament
        return [
            each
            for each in self.latest.values()
            if each.channel_id != tournament.channel_id
            and each.channel_id not in tournament.archived
            and (each.winner is not None or tournament.phase is not Phase.RUNNING)
        ]

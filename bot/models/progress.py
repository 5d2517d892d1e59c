"""How far a tournament has got, and which of its games are due."""

from enum import Enum, auto
from typing import NamedTuple

from bot.models.deadlines import LONGEST_RESTART_SECONDS
from bot.models.people import Person
from bot.models.tournament import LATEST_START_SECONDS, SIGN_UP_SECONDS, Phase, Tournament
from engine.bracket import Bracket, Pairing
from engine.cards import Seat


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

"""How far a tournament has got, in what the formats have in common. It is never stored: it follows from the games."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from bot.core.people import Person
from bot.features.tournaments.model import LATEST_START_SECONDS, SIGN_UP_SECONDS, Entrant, Phase, Tournament
from bot.games.model.challenge import LONGEST_RESTART_SECONDS
from bot.games.model.result import Cause, Credit, Score
from engine.cards import SEATS, Seat, other
from engine.game import Ending, Outcome

# For what it can only wait for: a busy channel, a better opponent, or its own last word.
LOOK_AGAIN_SECONDS = 2.0


class Forfeit(Enum):
    """How a game was lost, if not by the cards."""

    RESIGNED = auto()
    WALKOVER = auto()
    NO_SHOW = auto()
    BAN = auto()


def seats_that_forfeit(
    outcome: Outcome | None, credit: Credit, cause: Cause | None, moved: Sequence[bool]
) -> tuple[Seat, ...]:
    """Return who forfeited by an arena's rule: by making no first move, or by resigning too early to give a win."""
    if credit is Credit.VOIDED:
        return ()
    if cause is Cause.NO_SHOW:
        return tuple(seat for seat in SEATS if not moved[seat])
    if outcome and outcome.ending is Ending.RESIGNED and credit in (Credit.UNPLAYED, Credit.LOSS_ONLY):
        assert outcome.winner is not None
        return (other(outcome.winner),)
    return ()


class Attempt(NamedTuple):
    """One game of a pairing, as far as its tournament cares."""

    match_id: int
    pairing: int
    number: int
    channel_id: int
    player_ids: tuple[int, int]
    ended_at: float | None = None
    winner: Seat | None = None
    forfeit: Forfeit | None = None  # with no winner, it is both players'
    moved: tuple[bool, bool] = (True, True)
    forfeited: tuple[Seat, ...] = ()  # by an arena's rule
    scores: tuple[Score, Score] = (Score(), Score())  # what it adds to a record
    unseen: bool = False  # it was called off because the bot could not show it
    left_behind: bool = False  # or because nobody took it up after a restore

    @property
    def playing(self) -> bool:
        return self.ended_at is None

    @property
    def stayed_away(self) -> list[int]:
        is_no_show = self.forfeit is Forfeit.NO_SHOW
        return [self.player_ids[seat] for seat in SEATS if is_no_show and not self.moved[seat]]

    @property
    def is_decided(self) -> bool:
        return self.winner is not None or self.forfeit is not None


class DueGame(NamedTuple):
    """A game that is due."""

    number: int
    attempt: int
    players: tuple[Person, Person]
    channel_id: int | None  # where it is to be played, unless it needs a new thread
    absent: tuple[Seat, ...] = ()  # erased, banned or withdrawn
    unseen_in: int | None = None  # the channel in which the bot could not show its last game


@dataclass(frozen=True)
class Progress(ABC):
    tournament: Tournament
    games: Sequence[Attempt] = ()  # by pairing, and then by attempt
    banned: frozenset[int] = frozenset()  # entrants

    @abstractmethod
    def champions(self, now: float) -> Collection[int] | None:
        """Return who has earned the title, which may be nobody, or None while games are still to come."""

    @abstractmethod
    def is_still_in(self, user_id: int) -> bool:
        """It is running, and they are playing or will be."""

    @abstractmethod
    def due_games(self, now: float) -> list[DueGame]: ...

    @abstractmethod
    def may_deal(self, pairing: DueGame, now: float) -> bool:
        """Whether one that was waiting a moment ago still is."""

    @abstractmethod
    def next_look_at(self, now: float) -> float | None:
        """Of one that is running. The end of a game wakes it anyway."""

    @abstractmethod
    def is_done_with_thread_of(self, game: Attempt) -> bool:
        """While it is running."""

    def is_waiting(self, user_id: int) -> bool:
        """Return whether they are between games, with another to come."""
        return self.is_still_in(user_id) and not self.game_of(user_id)

    @property
    def is_idle(self) -> bool:
        """Return whether it holds its channel though no game is in play or due."""
        return self.tournament.phase is Phase.OPEN

    def game_of(self, user_id: int) -> Attempt | None:
        return next((each for each in self.games if each.playing and user_id in each.player_ids), None)

    def has_left(self, entrant: Entrant) -> bool:
        return entrant.withdrawn or self.is_barred(entrant)

    def is_barred(self, entrant: Entrant) -> bool:
        """Return whether they are erased or banned. Neither takes away a title that they have won already."""
        return not entrant.has_title and (entrant.person.erased or entrant.id in self.banned)

    def spent_threads(self) -> list[Attempt]:
        """The last game of each thread that has no more use and is still open."""
        tournament = self.tournament
        return [
            game
            for channel_id, game in {each.channel_id: each for each in self.games}.items()
            if channel_id != tournament.place.channel_id
            and channel_id not in tournament.archived
            and (tournament.is_over or self.is_done_with_thread_of(game))
        ]

    def regulars(self) -> list[Entrant]:
        """Who is entered for the next week. To miss one is to stay away from a game, and to play no other."""
        came = {game.player_ids[seat] for game in self.games for seat in SEATS if game.moved[seat]}
        missed = {user_id for game in self.games for user_id in game.stayed_away} - came
        return [
            Entrant(each.person, each.can_use_threads, regular=True)
            for each in self.tournament.entrants
            if each.regular and each.id not in missed and not self.is_barred(each)
        ]

    def without_what_was_due(self, restored_at: float) -> Tournament:
        """Return the tournament past any step that fell due before a restore, as if that had been announced."""
        tournament = self.tournament
        if tournament.owes_reminder(restored_at):
            return tournament._replace(reminded=True)
        if (
            tournament.phase is Phase.RUNNING
            and not tournament.version
            and any(each.left_behind for each in self.games)
        ):
            # Nothing has happened in it since, and its lines may show results that the backup lacks.
            return tournament._replace(phase=Phase.VOID, announced=True, starters=())
        has_gone_on = any(game.ended_at is None or game.ended_at > restored_at for game in self.games)
        if has_gone_on or not tournament.is_overdue(restored_at):
            return tournament
        if tournament.phase is Phase.OPEN:
            return tournament._replace(phase=Phase.LAPSED, announced=True)
        return tournament.with_champions(self.champions(restored_at) or ())._replace(announced=True)

    def brought_up_to(self, now: float, connected_since: float) -> Tournament:
        """The tournament as time and its results have left it."""
        tournament = self.tournament
        if tournament.phase is Phase.RUNNING and (champions := self.champions(now)) is not None:
            return tournament.with_champions(champions)
        if tournament.phase is not Phase.OPEN:
            return tournament
        if not tournament.schedule and tournament.closes_at > now + SIGN_UP_SECONDS:  # the system clock has gone back
            return tournament._replace(opened_at=now, not_before=None)
        if tournament.closes_at > now:
            return tournament
        was_away = tournament.closes_at <= connected_since
        if tournament.schedule:
            grace = LONGEST_RESTART_SECONDS if tournament.not_before and not was_away else 0
            if now > tournament.schedule.starts_at + LATEST_START_SECONDS + grace:
                return tournament._replace(phase=Phase.LAPSED)  # its players have long gone
        if was_away:
            return tournament._replace(not_before=now + LONGEST_RESTART_SECONDS)
        if tournament.schedule and not tournament.has_too_few:
            return tournament  # it starts once Discord has given it a salt
        return tournament._replace(phase=Phase.LAPSED)

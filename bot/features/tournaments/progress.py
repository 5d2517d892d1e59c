"""How far a tournament has got, in what both formats share. It is never stored: it follows from the games."""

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

# The pause before another try at what can only be waited for: a busy channel, a better opponent or an announcement.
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
    """One game of a pairing, as far as its tournament cares. A knockout plays a pairing again after a draw."""

    match_id: int
    pairing: int  # the pairing's number
    number: int  # which of the pairing's games this is, from 1
    channel_id: int
    player_ids: tuple[int, int]
    ended_at: float | None = None
    winner: Seat | None = None
    forfeit: Forfeit | None = None  # with no winner, it is both players'
    moved: tuple[bool, bool] = (True, True)  # whether each seat made a first move
    forfeited: tuple[Seat, ...] = ()  # by an arena's rule
    scores: tuple[Score, Score] = (Score(), Score())  # what it adds to each seat's record
    unseen: bool = False  # it was called off because the bot could not show it
    left_behind: bool = False  # it was called off because nobody took it up after a restore

    @property
    def playing(self) -> bool:
        return self.ended_at is None

    @property
    def no_show_ids(self) -> list[int]:
        """Return the ids of the players who forfeited this game by making no first move."""
        if self.forfeit is not Forfeit.NO_SHOW:
            return []
        return [self.player_ids[seat] for seat in SEATS if not self.moved[seat]]

    @property
    def is_decided(self) -> bool:
        """Return whether this game settles its pairing: one player has won, or both have forfeited."""
        return self.winner is not None or self.forfeit is not None


class DueGame(NamedTuple):
    """A game that is ready to be dealt."""

    number: int  # the pairing's
    attempt: int  # which of the pairing's games this is, from 1
    players: tuple[Person, Person]
    channel_id: int | None  # where it is to be played, unless it needs a new thread
    absent: tuple[Seat, ...] = ()  # erased, banned or withdrawn
    unseen_in: int | None = None  # the channel in which the bot could not show the pairing's last game


@dataclass(frozen=True)
class Progress(ABC):
    """A tournament together with its games. `Knockout` and `Arena` each work out from them what happens next."""

    tournament: Tournament
    games: Sequence[Attempt] = ()  # by pairing, and then by attempt
    banned: frozenset[int] = frozenset()  # the ids of the entrants who are banned

    @abstractmethod
    def champions(self, now: float) -> Collection[int] | None:
        """Return who has earned the title, which may be nobody, or None while games are still to come."""

    @abstractmethod
    def is_still_in(self, user_id: int) -> bool:
        """Return whether the tournament is running, and this person is playing in it or will be."""

    @abstractmethod
    def due_games(self, now: float) -> list[DueGame]:
        """Return the games that should be dealt now."""

    @abstractmethod
    def is_still_due(self, due: DueGame, now: float) -> bool:
        """Return whether a game that was due a moment ago can still be dealt."""

    @abstractmethod
    def next_look_at(self, now: float) -> float | None:
        """Return when the job of a running tournament should run again, if ever. The end of a game runs it anyway."""

    @abstractmethod
    def is_done_with_thread_of(self, game: Attempt) -> bool:
        """Return whether this game's thread can be archived while the tournament is still running."""

    def is_waiting(self, user_id: int) -> bool:
        """Return whether this person is between games, with another to come."""
        return self.is_still_in(user_id) and not self.game_of(user_id)

    @property
    def is_idle(self) -> bool:
        """Return whether the tournament holds its channel though no game is in play or due."""
        return self.tournament.phase is Phase.OPEN

    def game_of(self, user_id: int) -> Attempt | None:
        """Return the game that this person is playing now, if any."""
        return next((game for game in self.games if game.playing and user_id in game.player_ids), None)

    def has_left(self, entrant: Entrant) -> bool:
        """Return whether the entrant has withdrawn, or has been erased or banned."""
        return entrant.withdrawn or self.is_barred(entrant)

    def is_barred(self, entrant: Entrant) -> bool:
        """Return whether the entrant is erased or banned. Neither takes away a title that they have won already."""
        return not entrant.has_title and (entrant.person.erased or entrant.id in self.banned)

    def threads_to_archive(self) -> list[Attempt]:
        """Return the last game of each thread that the tournament has no more use for, and has not yet archived."""
        tournament = self.tournament
        last_game_by_channel = {game.channel_id: game for game in self.games}
        last_games = []
        for channel_id, game in last_game_by_channel.items():
            if channel_id == tournament.place.channel_id or channel_id in tournament.archived:
                continue
            if tournament.is_over or self.is_done_with_thread_of(game):
                last_games.append(game)
        return last_games

    def next_weeks_entrants(self) -> list[Entrant]:
        """Return the regulars who are entered for the next week: those who are not barred, and did not miss this one.

        To miss a week is to stay away from a game, and to play no other.
        """
        moved_ids = {game.player_ids[seat] for game in self.games for seat in SEATS if game.moved[seat]}
        no_show_ids = {user_id for game in self.games for user_id in game.no_show_ids}
        missed_ids = no_show_ids - moved_ids
        return [
            Entrant(entrant.person, entrant.can_use_threads, regular=True)
            for entrant in self.tournament.entrants
            if entrant.regular and entrant.id not in missed_ids and not self.is_barred(entrant)
        ]

    def skipped_to_restore(self, restored_at: float) -> Tournament:
        """Return the tournament past any step that fell due before a backup was restored, as if that was announced.

        The database that was lost has probably taken the step already, so the bot must not post about it again.
        """
        tournament = self.tournament
        if tournament.is_reminder_due(restored_at):
            return tournament._replace(reminded=True)

        is_running_as_restored = tournament.phase is Phase.RUNNING and not tournament.version
        if is_running_as_restored and any(game.left_behind for game in self.games):
            # Nothing has happened in it since, and its thread starters may show results that the backup lacks.
            return tournament._replace(phase=Phase.VOID, announced=True, thread_starters=())

        has_gone_on = any(game.ended_at is None or game.ended_at > restored_at for game in self.games)
        if has_gone_on or not tournament.is_overdue(restored_at):
            return tournament
        if tournament.phase is Phase.OPEN:
            return tournament._replace(phase=Phase.LAPSED, announced=True)
        return tournament.with_champions(self.champions(restored_at) or ())._replace(announced=True)

    def brought_up_to(self, now: float, connected_since: float) -> Tournament:
        """Return the tournament as time and its results have left it: finished, lapsed, extended or unchanged.

        `connected_since` is when the bot last connected. A sign-up that closed before then is extended a little.
        """
        tournament = self.tournament
        if tournament.phase is Phase.OPEN:
            return _sign_up_brought_up_to(tournament, now, connected_since)
        if tournament.phase is Phase.RUNNING:
            champion_ids = self.champions(now)
            if champion_ids is not None:
                return tournament.with_champions(champion_ids)
        return tournament


def _sign_up_brought_up_to(tournament: Tournament, now: float, connected_since: float) -> Tournament:
    """Return a tournament that is signing up as the time leaves it: lapsed, extended or unchanged."""
    if not tournament.schedule and tournament.closes_at > now + SIGN_UP_SECONDS:  # the system clock has gone back
        return tournament._replace(opened_at=now, not_before=None)
    if tournament.closes_at > now:
        return tournament

    closed_while_offline = tournament.closes_at <= connected_since
    if tournament.schedule:
        latest_start = tournament.schedule.starts_at + LATEST_START_SECONDS
        if tournament.not_before and not closed_while_offline:  # an extension must not be what makes it too late
            latest_start += LONGEST_RESTART_SECONDS
        if now > latest_start:
            return tournament._replace(phase=Phase.LAPSED)  # its players have long gone
    if closed_while_offline:
        return tournament._replace(not_before=now + LONGEST_RESTART_SECONDS)
    if tournament.schedule and not tournament.has_too_few:
        return tournament  # it starts once Discord has given it a salt
    return tournament._replace(phase=Phase.LAPSED)

"""A game, from the deal to the result. Each step returns the next match."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, NamedTuple, TypeAlias

from bot.core.people import Person
from bot.core.places import Place
from bot.core.refusals import Refusal
from bot.core.wording import hand
from bot.games.model import refusals
from bot.games.model.challenge import Challenge
from bot.games.model.modes import GameRecord
from bot.games.model.origin import Fixture, Origin, Unranked
from bot.games.model.play import Move, Play
from bot.games.model.result import ROUNDS_FOR_A_WIN, Cause, CountsFor, Credit, GameResult, Score, counts_for
from bot.games.model.terms import GameClock, Terms
from engine.cards import SEATS, Deck, Seat, commitment, deal, other, with_seat
from engine.daily import DailyScore
from engine.game import Ending, Game, Outcome
from engine.record import Record
from engine.tactics import Reserve


class Status(StrEnum):
    PLAYING = "playing"
    FINISHED = "finished"
    VOID = "void"


class Player(NamedTuple):
    """A person in their seat."""

    person: Person
    moved: bool = False  # they have flipped, chosen or pressed Auto
    auto: bool = False
    timed_out: bool = False  # on Auto by the clock, not by choice
    # Only a slow game keeps these:
    acted_at: float = 0.0
    pinged_in: int = 0  # the last round in which they were told that it is their move
    missed: bool = False  # the clock played their last turn


@dataclass(frozen=True)
class Match:
    id: int
    place: Place
    terms: Terms
    origin: Origin
    seats: tuple[Player, Player]  # the challenger's first
    play: Play
    clock: GameClock
    result: GameResult | None = None  # once it is over
    version: int = 0  # moves on with each change that its board must show
    interlude_seconds: float = 0  # for how long the move just made is answered with its war. It is not stored

    def __post_init__(self) -> None:
        assert self.result or not self.game.outcome, "a game that the cards have ended needs a result"

    @classmethod
    def dealt(cls, challenge: Challenge, salt: int | str, at: float) -> "Match":
        assert challenge.opponent, "nobody has accepted"
        decks = deal(challenge.secret, str(salt))
        return cls(
            id=challenge.id,
            place=challenge.place,
            terms=challenge.terms,
            origin=challenge.origin,
            seats=(Player(challenge.challenger), Player(challenge.opponent, auto=challenge.origin.is_against_bot)),
            play=Play(challenge.secret, str(salt), decks, Game.start(decks, challenge.terms.round_limit), None, at),
            clock=challenge.clock.restarted(at),
            version=challenge.version,
        )

    # How it stands.

    @property
    def game(self) -> Game:
        return self.play.game

    @property
    def players(self) -> tuple[Person, Person]:
        return self.seats[0].person, self.seats[1].person

    @property
    def is_open(self) -> bool:
        return self.result is None

    @property
    def status(self) -> Status:
        if self.is_open:
            return Status.PLAYING
        return Status.FINISHED if self.game.outcome else Status.VOID

    @property
    def next_round(self) -> int:
        return self.game.rounds_played + 1

    @property
    def flipped(self) -> Seat | None:
        """Who waits for the other in this round."""
        return self.play.waiting.seat if self.play.waiting else None

    @property
    def to_move(self) -> tuple[Seat, ...]:
        return tuple(seat for seat in SEATS if not self.seats[seat].auto and self.flipped != seat)

    @property
    def awaited(self) -> Seat | None:
        """The seat whose move would settle the round, if only one is missing."""
        to_move = self.to_move
        return to_move[0] if len(to_move) == 1 else None

    @property
    def anybody_moved(self) -> bool:
        return any(player.moved for player in self.seats)

    @property
    def absent(self) -> tuple[Seat, ...]:
        """Whose first move it still needs."""
        if self.next_round > 1 or self.origin.is_against_bot:
            return ()
        return tuple(seat for seat in SEATS if not self.seats[seat].moved)

    @property
    def is_deserted(self) -> bool:
        """Whether it waits for either player to come back, since the clock may not play it and others do not wait."""
        return self._needs_a_player and not self.origin.is_in_tournament

    @property
    def waits_for_somebody_to_come(self) -> bool:
        """Whether it ends unplayed if nobody answers its last ping."""
        return bool(self.absent) or self.is_deserted

    @property
    def _needs_a_player(self) -> bool:
        """Whether it is ranked, and the clock would have to make the choices of both seats."""
        if self.origin.unranked or not self.terms.mode.has_choices or not self.is_open or self.absent:
            return False
        pressed_auto = any(player.auto and not player.timed_out for player in self.seats)
        return self.flipped is None and not pressed_auto

    @property
    def on_turn_clock(self) -> bool:
        """Somebody is kept waiting. If nobody is, the game has the longer clock of an idle one."""
        if self.is_deserted:
            return False
        if self.origin.is_in_tournament or self.terms.is_slow:
            return True
        return self.awaited is not None and not self.origin.is_against_bot

    @property
    def can_stand_still(self) -> bool:
        """Its clock waits while the bot cannot show it. Where it has only tokens, the clock would hardly run."""
        return self.is_open and not self.place.has_only_tokens

    def find_seat(self, user_id: int) -> Seat | None:
        return next((seat for seat in SEATS if self.players[seat].id == user_id), None)

    def must_choose(self, seat: Seat) -> bool:
        return self.terms.mode.must_choose(self.game, seat)

    def dealt_by(self, interaction_id: int) -> bool:
        """The salt is the id of the interaction that started the game."""
        return self.play.salt == str(interaction_id)

    # What it comes to.

    @property
    def counts_for(self) -> CountsFor:
        credit = self.result.credit if self.result else Credit.UNPLAYED
        return counts_for(self.game.outcome, credit, self.origin.unranked)

    @property
    def can_be_voided(self) -> bool:
        """Return whether it is on somebody's record, or is a tournament's forfeit, which in an arena gives points."""
        if self.counts_for is not CountsFor.NOBODY:
            return not self.origin.day
        is_unplayed = self.result is not None and self.result.credit is Credit.UNPLAYED
        return is_unplayed and self.origin.is_in_tournament and self.origin.unranked is not Unranked.WALKOVER

    def score_for(self, seat: Seat) -> Score:
        """What this finished game adds to that player's record, which may be nothing."""
        assert self.game.outcome
        return self.counts_for.score(self.game.outcome.winner, seat)

    @property
    def daily_score(self) -> DailyScore | None:
        return DailyScore.of(self.game) if self.origin.day else None

    @property
    def flipped_cards(self) -> Deck:
        """The cards that everybody sees of a seat that has moved, while the other has not."""
        return () if self.flipped is None else self.terms.mode.flipped_cards(self.game, self.flipped)

    @property
    def record(self) -> GameRecord:
        """It gives away every card. Players get it through `match_view`, once the game is over."""
        winner, ending = self.game.outcome or (None, None)
        common = Record(
            decks=self.play.dealt,
            round_limit=self.terms.round_limit,
            secret=self.play.secret,
            salt=self.play.salt,
            commitment=commitment(self.play.secret) if self.play.secret else None,
            status=self.status.value,
            rounds_played=self.game.rounds_played,
            winner=winner,
            ending=ending,
        )
        return self.terms.mode.record(common, self.play.choices)

    # What players do.

    def flipped_by(self, seat: Seat, at: float, reserve: Reserve = None) -> "Match":
        """A player's own move, which also takes them off Auto."""
        if (earlier := self.play.waiting) and earlier.seat == seat:
            if earlier.reserve is None:
                raise Refusal(refusals.ALREADY_FLIPPED)
            raise Refusal(refusals.ALREADY_CHOSEN, card=hand([self.game.decks[seat][earlier.reserve]]))
        match = self.with_auto(seat, False, at) if self.seats[seat].auto else self._moved(seat, at)
        if match.play.waiting or match.seats[other(seat)].auto:
            return match.settled(at, Move(seat, reserve))
        match = replace(match, play=match.play._replace(waiting=Move(seat, reserve)))
        # In a tournament both were pinged with the board, so a first move gives the other player no more time.
        return match if match.origin.is_in_tournament and match.absent else match.waiting_from(at)

    def with_auto(self, seat: Seat, on: bool, at: float) -> "Match":
        match = self._moved(seat, at).with_player(seat, auto=on, timed_out=False)
        if on and self.place.is_private:
            return match._settled_to_the_end(at)
        if on and self.flipped == other(seat):
            return match.settled(at)
        if self.is_deserted or match.is_deserted:  # whoever pressed it is present
            return match.waiting_from(at)
        if match.on_turn_clock == self.on_turn_clock:
            return match
        # The other player gets a whole turn from now. `since` stays, so toying with Auto puts off no idle game's end.
        return match.with_clock(not_before=at + self.clock.turn_seconds if match.on_turn_clock else None)

    def resigned_by(self, seat: Seat, at: float) -> "Match":
        """Return the match as it stands after this seat resigns."""
        if self.game.rounds_played >= ROUNDS_FOR_A_WIN:
            credit = Credit.FULL
        elif other(seat) in self.absent and not self.terms.mode.shows_hands:
            credit = Credit.UNPLAYED
        else:
            credit = Credit.LOSS_ONLY
        return self.acted(seat, at).forfeited_by(seat, None, credit, at)

    def acted(self, seat: Seat, at: float) -> "Match":
        """A slow game pings nobody who is probably still looking."""
        if not self.terms.is_slow:
            return self
        return self.with_player(seat, acted_at=at, missed=False).with_clock(last_to_act=seat)

    # What follows, or is done to them.

    def settled(self, at: float, last_move: Move | None = None) -> "Match":
        """With the round played."""
        by_hand = dict(move for move in (self.play.waiting, last_move) if move)
        play = self.play.after_round(self.terms.mode.choices(self.play, by_hand, self.terms.level))
        credit = Credit.FULL if self.anybody_moved else Credit.UNPLAYED
        result = GameResult(credit) if play.game.outcome else None
        return replace(self, play=play, result=result, clock=self.clock.restarted(at))

    def timed_out_for(self, seats: tuple[Seat, ...], at: float) -> "Match":
        """The clock moves for these seats, and puts them on Auto: in a slow game, only the second time running."""
        match, is_slow = self.with_clock(last_to_act=None), self.terms.is_slow
        for seat in seats:
            if not is_slow or self.seats[seat].missed:
                match = match.with_player(seat, auto=True, timed_out=True)
            match = match.with_player(seat, missed=is_slow)
        match = match.settled(at)
        # The clock's move is no sign of either player, so their time away runs on.
        return match.with_clock(since=self.clock.since) if match.is_deserted else match

    def handed_to_the_clock(self) -> "Match":
        """Return the match ready for the clock's move: unranked for good, if that is a tournament's choice for both."""
        if isinstance(self.origin, Fixture) and self._needs_a_player:
            return replace(self, origin=replace(self.origin, unranked=Unranked.PLAYED_BY_CLOCK))
        return self

    def played_out(self, at: float) -> "Match":
        """Nobody is playing it, so the bot does."""
        return self._settled_to_the_end(at).with_result(abandoned=True)

    def forfeited_by(self, seat: Seat, cause: Cause | None, credit: Credit, at: float) -> "Match":
        """A record knows only resignations, so `cause` says if it was anything else."""
        game = self.game._replace(outcome=Outcome(other(seat), Ending.RESIGNED))
        return self._ended(game, GameResult(credit, cause), at)

    def called_off(self, cause: Cause | None, at: float) -> "Match":
        return self._ended(self.game, GameResult(cause=cause), at)

    def waiting_from(self, at: float) -> "Match":
        return replace(self, clock=self.clock.restarted(at))

    def with_player(self, seat: Seat, **changes: Any) -> "Match":
        return replace(self, seats=with_seat(self.seats, seat, self.seats[seat]._replace(**changes)))

    def with_clock(self, **changes: Any) -> "Match":
        return replace(self, clock=self.clock._replace(**changes))

    def with_result(self, **changes: Any) -> "Match":
        assert self.result, "the game is not over"
        return replace(self, result=self.result._replace(**changes))

    def _moved(self, seat: Seat, at: float) -> "Match":
        match = self.acted(seat, at).with_player(seat, moved=True)
        return match.waiting_from(at) if self.absent == (seat,) else match

    def _settled_to_the_end(self, at: float) -> "Match":
        match = self
        while match.is_open:
            match = match.settled(at)
        return match

    def _ended(self, game: Game, result: GameResult, at: float) -> "Match":
        play = self.play._replace(game=game, waiting=None)
        return replace(self, play=play, result=result, clock=self.clock._replace(since=at, not_before=None))


AnyGame: TypeAlias = Challenge | Match  # they share their id, their row and their message


def scope_of(game: AnyGame) -> int:
    """Return what a transaction holds to change the game: its place, or its player if it follows them about."""
    if game.origin.day or (game.place.is_private and game.place.is_outside_servers):
        return game.challenger.id if isinstance(game, Challenge) else game.players[0].id
    return game.place.scope


def seat_of(game: AnyGame, person: Person, otherwise: str = refusals.NOT_A_PLAYER) -> Seat:
    seat = game.find_seat(person.id)
    if seat is None:
        raise Refusal(otherwise)
    return seat


def given_up_by(game: AnyGame, seat: Seat, at: float) -> AnyGame:
    """Return the game after this seat leaves it: a match is resigned, and a challenge is withdrawn or declined."""
    if isinstance(game, Challenge):
        return game.closed_by(seat, at)
    return game.resigned_by(seat, at)

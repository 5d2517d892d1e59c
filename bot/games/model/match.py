"""A game, from the deal to the result. A match never changes: each step returns the next one."""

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
    """A person in their seat, and what the game remembers of how they have played."""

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
    """A game that has been dealt: its players, its cards, its clock and, once it is over, its result.

    In the methods that return the next match, `at` is the time of the step.
    """

    id: int
    place: Place
    terms: Terms
    origin: Origin
    seats: tuple[Player, Player]  # the challenger's first
    play: Play
    clock: GameClock
    result: GameResult | None = None  # once it is over
    version: int = 0  # moves on with each change that its board must show
    interlude_seconds: float = 0  # how long the war just fought is shown in place of the board. It is not stored

    def __post_init__(self) -> None:
        assert self.result or not self.game.outcome, "a game that the cards have ended needs a result"

    @classmethod
    def dealt(cls, challenge: Challenge, salt: int | str, at: float) -> "Match":
        """Return the match that an accepted challenge becomes, with decks shuffled by its secret and this salt."""
        assert challenge.opponent, "nobody has accepted"
        decks = deal(challenge.secret, str(salt))
        game = Game.start(decks, challenge.terms.round_limit)
        return cls(
            id=challenge.id,
            place=challenge.place,
            terms=challenge.terms,
            origin=challenge.origin,
            seats=(Player(challenge.challenger), Player(challenge.opponent, auto=challenge.origin.is_against_bot)),
            play=Play(challenge.secret, str(salt), decks, game, before=None, started_at=at),
            clock=challenge.clock.restarted(at),
            version=challenge.version,
        )

    # How the match stands.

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
        """Return whether the match is in play, finished, or void: called off with no outcome."""
        if self.is_open:
            return Status.PLAYING
        return Status.FINISHED if self.game.outcome else Status.VOID

    @property
    def next_round(self) -> int:
        return self.game.rounds_played + 1

    @property
    def flipped(self) -> Seat | None:
        """Return the seat that has moved in this round and waits for the other, if there is one."""
        return self.play.waiting.seat if self.play.waiting else None

    @property
    def to_move(self) -> tuple[Seat, ...]:
        """Return the seats that have yet to move in this round, leaving out any on Auto."""
        return tuple(seat for seat in SEATS if not self.seats[seat].auto and self.flipped != seat)

    @property
    def only_seat_to_move(self) -> Seat | None:
        """Return the seat whose move would settle the round, or None unless exactly one move is missing."""
        to_move = self.to_move
        return to_move[0] if len(to_move) == 1 else None

    @property
    def anybody_moved(self) -> bool:
        return any(player.moved for player in self.seats)

    @property
    def absent(self) -> tuple[Seat, ...]:
        """Return the seats that have yet to make their first move. Against the bot, nobody counts as absent."""
        if self.next_round > 1 or self.origin.is_against_bot:
            return ()
        return tuple(seat for seat in SEATS if not self.seats[seat].moved)

    @property
    def is_deserted(self) -> bool:
        """Return whether the match waits for either player to come back, because the clock may not play for both.

        A tournament's game is never deserted, since other people are waiting for its result.
        """
        return self._needs_a_player and not self.origin.is_in_tournament

    @property
    def waits_for_somebody_to_come(self) -> bool:
        """Return whether the match ends unplayed if nobody answers its last ping."""
        return bool(self.absent) or self.is_deserted

    @property
    def _needs_a_player(self) -> bool:
        """Return whether this is a ranked game in which the clock would have to choose the cards of both seats."""
        if self.origin.unranked or not self.terms.mode.has_choices:
            return False
        if not self.is_open or self.absent:
            return False
        somebody_pressed_auto = any(player.auto and not player.timed_out for player in self.seats)
        return self.flipped is None and not somebody_pressed_auto

    @property
    def on_turn_clock(self) -> bool:
        """Return whether the time for one turn applies, because somebody is kept waiting.

        If nobody is, the match has the longer wait of an idle game.
        """
        if self.is_deserted:
            return False
        if self.origin.is_in_tournament or self.terms.is_slow:
            return True
        return self.only_seat_to_move is not None and not self.origin.is_against_bot

    @property
    def can_stand_still(self) -> bool:
        """Return whether the clock waits while the bot cannot show the board.

        It does not where only interaction tokens reach the board, since there it would hardly ever run.
        """
        return self.is_open and not self.place.has_only_tokens

    def find_seat(self, user_id: int) -> Seat | None:
        for seat in SEATS:
            if self.players[seat].id == user_id:
                return seat
        return None

    def must_choose(self, seat: Seat) -> bool:
        """Return whether this seat's move is a card to keep back, and not a plain flip."""
        return self.terms.mode.must_choose(self.game, seat)

    def dealt_by(self, interaction_id: int) -> bool:
        """Return whether this interaction started the game. The id of the one that did is the deal's salt."""
        return self.play.salt == str(interaction_id)

    # What the match counts for, and what it shows.

    @property
    def counts_for(self) -> CountsFor:
        """Return whose record the match is on. While it is in play, that is nobody's."""
        credit = self.result.credit if self.result else Credit.UNPLAYED
        return counts_for(self.game.outcome, credit, self.origin.unranked)

    @property
    def can_be_voided(self) -> bool:
        """Return whether an admin can void the match.

        It must be on somebody's record and not a daily deal, or be a tournament's forfeit, which scores in an arena.
        """
        if self.counts_for is not CountsFor.NOBODY:
            return not self.origin.day
        is_unplayed = self.result is not None and self.result.credit is Credit.UNPLAYED
        return is_unplayed and self.origin.is_in_tournament and self.origin.unranked is not Unranked.WALKOVER

    def score_for(self, seat: Seat) -> Score:
        """Return what this finished game adds to that seat's record, which may be nothing."""
        assert self.game.outcome
        return self.counts_for.score(self.game.outcome.winner, seat)

    @property
    def daily_score(self) -> DailyScore | None:
        """Return the score of an attempt at the daily deal that was played to its end, and otherwise None."""
        return DailyScore.of(self.game) if self.origin.day else None

    @property
    def flipped_cards(self) -> Deck:
        """Return the cards that everybody sees of the seat that has moved, while the other has not."""
        if self.flipped is None:
            return ()
        return self.terms.mode.flipped_cards(self.game, self.flipped)

    @property
    def record(self) -> GameRecord:
        """Return the record from which the game can be replayed and its deal checked.

        It gives away every card, so players get it only through `match_view`, once the game is over.
        """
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
        """Return the match after a player's own move, which also takes them off Auto.

        `reserve` is the place in their hand of the card that they keep back, in a mode that has choices.
        Raise Refusal if they have already moved in this round.
        """
        earlier = self.play.waiting
        if earlier and earlier.seat == seat:
            if earlier.reserve is None:
                raise Refusal(refusals.ALREADY_FLIPPED)
            kept = self.game.decks[seat][earlier.reserve]
            raise Refusal(refusals.ALREADY_CHOSEN, card=hand([kept]))

        is_on_auto = self.seats[seat].auto
        match = self.with_auto(seat, on=False, at=at) if is_on_auto else self._moved(seat, at)

        move = Move(seat, reserve)
        if match.play.waiting or match.seats[other(seat)].auto:
            return match.settled(at, move)
        match = replace(match, play=match.play._replace(waiting=move))
        if match.origin.is_in_tournament and match.absent:
            # Both were pinged with the board, so a first move gives the other player no more time.
            return match
        return match.waiting_from(at)

    def with_auto(self, seat: Seat, on: bool, at: float) -> "Match":
        """Return the match after a player turns Auto on or off. On Auto, the bot makes their moves.

        Turning it on plays a private game to its end, and in any other settles a round that waited only for them.
        """
        match = self._moved(seat, at).with_player(seat, auto=on, timed_out=False)
        if on and self.place.is_private:
            return match._settled_to_the_end(at)
        if on and self.flipped == other(seat):
            return match.settled(at)
        if self.is_deserted or match.is_deserted:  # whoever pressed Auto is present
            return match.waiting_from(at)
        if match.on_turn_clock == self.on_turn_clock:
            return match
        # The clock's `since` stays as it is, so that toying with Auto cannot put off the end of an idle game.
        if match.on_turn_clock:
            return match.with_clock(not_before=at + self.clock.turn_seconds)  # a whole turn for whoever is awaited
        return match.with_clock(not_before=None)

    def resigned_by(self, seat: Seat, at: float) -> "Match":
        """Return the match as it stands after this seat resigns.

        An early resignation gives the other player no win. It is no loss either if the other player never came,
        unless the mode shows the hands, where leaving could dodge a bad one.
        """
        if self.game.rounds_played >= ROUNDS_FOR_A_WIN:
            credit = Credit.FULL
        elif other(seat) in self.absent and not self.terms.mode.shows_hands:
            credit = Credit.UNPLAYED
        else:
            credit = Credit.LOSS_ONLY
        return self.acted(seat, at).forfeited_by(seat, cause=None, credit=credit, at=at)

    def acted(self, seat: Seat, at: float) -> "Match":
        """Return the match with a note that this seat has just acted, if it is a slow game.

        A slow game uses the note to ping nobody who is probably still looking.
        """
        if not self.terms.is_slow:
            return self
        return self.with_player(seat, acted_at=at, missed=False).with_clock(last_to_act=seat)

    # What follows from a move, and what the clock or a moderator does.

    def settled(self, at: float, last_move: Move | None = None) -> "Match":
        """Return the match with its next round played, and with a result if that round ends it.

        The round takes the move that was waiting and `last_move`. The bot makes any move that is missing.
        """
        by_hand = {move.seat: move.reserve for move in (self.play.waiting, last_move) if move}
        choices = self.terms.mode.choices(self.play, by_hand, self.terms.level)
        play = self.play.after_round(choices)
        result = None
        if play.game.outcome:
            credit = Credit.FULL if self.anybody_moved else Credit.UNPLAYED
            result = GameResult(credit)
        return replace(self, play=play, result=result, clock=self.clock.restarted(at))

    def timed_out_for(self, seats: tuple[Seat, ...], at: float) -> "Match":
        """Return the match after the clock moves for these seats and puts them on Auto.

        In a slow game, a player goes on Auto only when they miss a second turn in a row.
        """
        is_slow = self.terms.is_slow
        match = self.with_clock(last_to_act=None)
        for seat in seats:
            if not is_slow or self.seats[seat].missed:
                match = match.with_player(seat, auto=True, timed_out=True)
            match = match.with_player(seat, missed=is_slow)
        match = match.settled(at)
        if match.is_deserted:
            # The clock's move is no sign of either player, so their time away runs on.
            return match.with_clock(since=self.clock.since)
        return match

    def handed_to_the_clock(self) -> "Match":
        """Return the match ready for the clock to move in it.

        A tournament's game becomes unranked for good if the clock is about to choose for both players.
        """
        if isinstance(self.origin, Fixture) and self._needs_a_player:
            return replace(self, origin=replace(self.origin, unranked=Unranked.PLAYED_BY_CLOCK))
        return self

    def played_out(self, at: float) -> "Match":
        """Return the match played to its end by the bot, and marked as abandoned by its players."""
        return self._settled_to_the_end(at).with_result(abandoned=True)

    def forfeited_by(self, seat: Seat, cause: Cause | None, credit: Credit, at: float) -> "Match":
        """Return the match as lost by this seat.

        The engine records every forfeit as a resignation, so `cause` says if it was anything else.
        """
        game = self.game._replace(outcome=Outcome(other(seat), Ending.RESIGNED))
        return self._ended(game, GameResult(credit, cause), at)

    def called_off(self, cause: Cause | None, at: float) -> "Match":
        """Return the match ended with no outcome, so that it counts for nobody."""
        return self._ended(self.game, GameResult(cause=cause), at)

    def waiting_from(self, at: float) -> "Match":
        """Return the match with its clock restarted at this time."""
        return replace(self, clock=self.clock.restarted(at))

    def with_player(self, seat: Seat, **changes: Any) -> "Match":
        return replace(self, seats=with_seat(self.seats, seat, self.seats[seat]._replace(**changes)))

    def with_clock(self, **changes: Any) -> "Match":
        return replace(self, clock=self.clock._replace(**changes))

    def with_result(self, **changes: Any) -> "Match":
        assert self.result, "the game is not over"
        return replace(self, result=self.result._replace(**changes))

    def _moved(self, seat: Seat, at: float) -> "Match":
        """Return the match with this seat marked as having moved. The clock restarts if only they were absent."""
        match = self.acted(seat, at).with_player(seat, moved=True)
        if self.absent == (seat,):
            return match.waiting_from(at)
        return match

    def _settled_to_the_end(self, at: float) -> "Match":
        """Return the match after all its remaining rounds, with the bot making any choices."""
        match = self
        while match.is_open:
            match = match.settled(at)
        return match

    def _ended(self, game: Game, result: GameResult, at: float) -> "Match":
        """Return the match ended between rounds with this result. A move that was waiting is dropped."""
        play = self.play._replace(game=game, waiting=None)
        return replace(self, play=play, result=result, clock=self.clock._replace(since=at, not_before=None))


AnyGame: TypeAlias = Challenge | Match  # a challenge and its match share an id, a row and a message


def scope_of(game: AnyGame) -> int:
    """Return the id that a transaction must lock in order to change this game.

    That is the scope of its place, or its player's id if the game follows them from one place to another.
    """
    follows_its_player = game.origin.day or (game.place.is_private and game.place.is_outside_servers)
    if not follows_its_player:
        return game.place.scope
    if isinstance(game, Challenge):
        return game.challenger.id
    return game.players[0].id


def seat_of(game: AnyGame, person: Person, otherwise: str = refusals.NOT_A_PLAYER) -> Seat:
    """Return this person's seat, or raise a Refusal with the text `otherwise` if they have none."""
    seat = game.find_seat(person.id)
    if seat is None:
        raise Refusal(otherwise)
    return seat


def given_up_by(game: AnyGame, seat: Seat, at: float) -> AnyGame:
    """Return the game after this seat leaves it: a match is resigned, and a challenge is withdrawn or declined."""
    if isinstance(game, Challenge):
        return game.closed_by(seat, at)
    return game.resigned_by(seat, at)

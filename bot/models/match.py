"""A game between two people, from the offer to the result. Each step returns the next match."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from bot.models.career import Score
from bot.models.credit import Credit
from bot.models.daily import DailyScore, Day
from bot.models.links import link
from bot.models.modes import Mode
from bot.models.pace import Pace, SlowTurns
from bot.models.people import NO_SERVER, Action, Person
from bot.models.play import Play, reserves_of
from bot.models.rating import Change
from bot.models.refusal import Reason, Refusal
from bot.models.settings import Settings
from bot.models.terms import Terms, Unranked
from engine import Ending, Game, Level, Outcome, Record, TacticsRecord, commitment, deal
from engine.cards import SEATS, Seat, other, with_seat
from engine.tactics import Reserve

FIRST_ROUND_THAT_RAISES = 3  # in Tactics, a resignation before it gives the other player nothing


class Status(StrEnum):
    OFFERED = "offered"
    DECLINED = "declined"
    WITHDRAWN = "withdrawn"
    SUPERSEDED = "superseded"  # by a moderator's /end or ban, or by its player's next practice game
    LAPSED = "lapsed"
    HIDDEN = "hidden"  # Discord showed it to nobody but its challenger
    PLAYING = "playing"
    FINISHED = "finished"
    VOID = "void"


class Fixture(NamedTuple):
    """A game's place in a tournament."""

    tournament_id: int
    pairing: int
    attempt: int


class Turn(NamedTuple):
    """The game and the round that a Flip button belongs to."""

    match_id: int
    round: int


class Match(NamedTuple):
    id: int
    guild_id: int
    channel_id: int
    challenger: Person
    opponent: Person | None  # None while an offer is open to all
    round_limit: int | None
    unranked: Unranked | None
    secret: str | None  # only an imported game may lack one
    guild_locale: str
    settings: Settings
    turn_seconds: int
    since: float  # the last step that restarted the clock; once closed, the end
    mode: Mode = Mode.CLASSIC
    level: Level | None = None  # the bot's, in Tactics
    day: Day | None = None  # if it is an attempt at the daily deal
    slow: SlowTurns | None = None
    host_id: int | None = None  # the server that it is on, if that lacks the bot
    status: Status = Status.OFFERED
    fixture: Fixture | None = None
    private: bool = False  # a game against the bot: its player's alone, and in no channel's way
    parent_id: int | None = None  # if it is in a thread that the bot made for it, that thread's channel
    pings: bool = True  # whether its offer may ping the opponent
    # Once it is dealt:
    play_if_dealt: Play | None = None
    took_part: bool = False  # a player has flipped or pressed Auto
    flipped: Seat | None = None  # who waits for the other in this round
    reserve: Reserve = None  # what they chose. It is secret until the round is settled
    auto: tuple[bool, bool] = (False, False)
    timed_out: tuple[bool, bool] = (False, False)  # on Auto by the clock, not by choice
    reminded: bool = False
    not_before: float | None = None  # the present wait lasts at least until then
    # Once it is over:
    abandoned: bool = False  # the bot played it out
    earned: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())  # achievements first earned here
    booked_at: float | None = None  # puts a result after its players' earlier ones, whatever the clock did
    daily_streak: int = 0  # days in a row, once this attempt is played to its end
    rating_changes: tuple[Change, Change] | None = None
    credit: Credit = Credit.FULL  # settled when it finishes
    era: int = 0  # of a ranked game: how often its server's rankings had been reset when it finished
    # For storage:
    version: int = 0

    @property
    def is_dealt(self) -> bool:
        return self.play_if_dealt is not None

    @property
    def is_open(self) -> bool:
        return self.status in (Status.OFFERED, Status.PLAYING)

    @property
    def play(self) -> Play:
        assert self.play_if_dealt, "the match has not been dealt"
        return self.play_if_dealt

    @property
    def game(self) -> Game:
        return self.play.game

    @property
    def players(self) -> tuple[Person, Person]:
        assert self.opponent, "nobody has accepted"
        return self.challenger, self.opponent

    @property
    def practice(self) -> bool:
        return self.unranked is Unranked.PRACTICE

    @property
    def outside_servers(self) -> bool:
        return self.guild_id == NO_SERVER

    @property
    def terms(self) -> Terms:
        return Terms(self.round_limit, self.mode, self.level, Pace.SLOW if self.slow else Pace.LIVE)

    @property
    def is_rated(self) -> bool:
        """A ranked game counts for one thing only: the standings in Classic, and the ratings in Tactics."""
        return self.mode.has_choices and not self.unranked

    @property
    def daily_score(self) -> DailyScore | None:
        return DailyScore.of(self.game) if self.day else None

    @property
    def counts(self) -> bool:
        """Whether this finished game is on anybody's record."""
        return self.unranked is not Unranked.WALKOVER and self.credit not in (Credit.UNPLAYED, Credit.VOIDED)

    @property
    def counts_for_both(self) -> bool:
        return self.counts and self.credit is not Credit.LOSS_ONLY

    @property
    def next_round(self) -> int:
        return self.game.rounds_played + 1 if self.is_dealt else 1

    @property
    def awaited(self) -> Seat | None:
        """The seat whose flip would settle the round, if only one is missing."""
        to_move = self.to_move
        return to_move[0] if len(to_move) == 1 else None

    @property
    def round_to_announce(self) -> int:
        """What a slow game's ping is about. The result counts as a round of its own."""
        return self.next_round + 1 if self.status is Status.FINISHED else self.next_round

    @property
    def to_move(self) -> tuple[Seat, ...]:
        return tuple(seat for seat in SEATS if not self.auto[seat] and self.flipped != seat)

    @property
    def on_turn_clock(self) -> bool:
        """Somebody is kept waiting. If nobody is, the game has the longer clock of an idle one."""
        if self.fixture or self.slow:
            return True
        return self.awaited is not None and not self.practice

    @property
    def record(self) -> Record | TacticsRecord:
        """It gives away every card. Players get it through `match_view`, once the game is over."""
        winner, ending = self.game.outcome or (None, None)
        record = Record(
            decks=self.play.dealt,
            round_limit=self.round_limit,
            secret=self.secret,
            salt=self.play.salt,
            commitment=commitment(self.secret) if self.secret else None,
            status=self.status.value,
            rounds_played=self.game.rounds_played,
            winner=winner,
            ending=ending,
        )
        if not self.mode.has_choices:
            return record
        return TacticsRecord(**record._asdict(), reserves=tuple(map(reserves_of, self.play.choices)))

    def score_for(self, seat: Seat) -> Score:
        """What this finished game adds to that player's record, which may be nothing."""
        assert self.game.outcome
        score = Score.of_game(self.game.outcome.winner, seat)
        if not self.counts or (score.wins and self.credit is Credit.LOSS_ONLY):
            return Score()
        return score

    def is_found_by(self, action: Action) -> bool:
        """A game belongs to its server, and without one to its players. The daily deal goes from server to server."""
        if self.day or (self.channel_id == action.channel_id and not self.private):
            return True
        is_player = self.find_seat(action.person.id) is not None
        return self.guild_id == action.guild_id and (is_player or not self.outside_servers)

    def link_to(self, message_id: int | None = None) -> str:
        return link(self.host_id or self.guild_id, self.channel_id, message_id)

    def dealt_by(self, interaction_id: int) -> bool:
        """The salt is the id of the interaction that started the game."""
        return self.is_dealt and self.play.salt == str(interaction_id)

    def find_seat(self, user_id: int) -> Seat | None:
        if self.challenger.id == user_id:
            return 0
        return 1 if self.opponent and self.opponent.id == user_id else None

    def seat_of(self, person: Person, otherwise: Reason = Reason.NOT_A_PLAYER) -> Seat:
        seat = self.find_seat(person.id)
        if seat is None:
            raise Refusal(otherwise)
        return seat

    def seating(self, person: Person, seat: Seat) -> "Match":
        return self._replace(challenger=person) if seat == 0 else self._replace(opponent=person)

    def dealt(self, salt: int | str, at: float) -> "Match":
        assert self.secret
        decks = deal(self.secret, str(salt))
        play = Play(str(salt), decks, Game.start(decks, self.round_limit), None, at)
        return self._replace(status=Status.PLAYING, play_if_dealt=play, auto=(False, self.practice)).waiting_from(at)

    def must_choose(self, seat: Seat) -> bool:
        """Whether this seat's move is a card to keep, and not a plain flip."""
        return self.mode.asks_for_choice(self.game, seat)

    def flipped_by(self, seat: Seat, at: float, reserve: Reserve = None) -> "Match":
        """A player's own move, which also takes them off Auto."""
        if self.flipped == seat and self.reserve is not None:
            raise Refusal(Reason.ALREADY_CHOSEN, card=self.game.decks[seat][self.reserve])
        if self.flipped == seat:
            raise Refusal(Reason.ALREADY_FLIPPED)
        match = self.with_auto(seat, False, at) if self.auto[seat] else self.acted_by(seat, at)
        if match.flipped is not None or match.auto[other(seat)]:
            return match.settled(at, {seat: reserve})
        return match._replace(flipped=seat, reserve=reserve).waiting_from(at)

    def acted_by(self, seat: Seat, at: float) -> "Match":
        return self._replace(took_part=True, slow=self.slow.acted(seat, at) if self.slow else None)

    def with_auto(self, seat: Seat, on: bool, at: float) -> "Match":
        match = self.acted_by(seat, at).auto_set(seat, on, by_the_clock=False)
        if on and self.private:
            return match.settled_to_the_end(at)
        if on and self.flipped == other(seat):
            return match.settled(at)
        if match.on_turn_clock == self.on_turn_clock:
            return match
        # The other player gets a whole turn from now. `since` stays, so toying with Auto puts off no idle game's end.
        return match._replace(not_before=at + self.turn_seconds if match.on_turn_clock else None)

    def auto_set(self, seat: Seat, on: bool, *, by_the_clock: bool) -> "Match":
        auto, timed_out = with_seat(self.auto, seat, on), with_seat(self.timed_out, seat, by_the_clock)
        return self._replace(auto=auto, timed_out=timed_out)

    def timed_out_for(self, seats: tuple[Seat, ...], at: float) -> "Match":
        """The clock moves for these seats, and puts them on Auto: in a slow game, only the second time running."""
        match = self
        for seat in seats:
            if not match.slow or match.slow.seats[seat].missed:
                match = match.auto_set(seat, True, by_the_clock=True)
            if match.slow:
                match = match._replace(slow=match.slow.missed(seat))
        match = match.settled(at)
        nobody_came = match.slow and not match.took_part and (all(match.auto) or not match.is_open)
        return match.played_out(at) if nobody_came else match

    def settled(self, at: float, just_chosen: Mapping[Seat, Reserve] | None = None) -> "Match":
        choices = None
        if self.mode.has_choices:
            by_hand = dict(just_chosen or {})
            if self.flipped is not None:
                by_hand[self.flipped] = self.reserve
            choices = self.play.complete(by_hand, self.level, self.secret)
        play = self.play.after_round(choices)
        status = Status.FINISHED if play.game.outcome else Status.PLAYING
        return self._replace(play_if_dealt=play, status=status, flipped=None, reserve=None).waiting_from(at)

    def played_out(self, at: float) -> "Match":
        """Nobody is playing it, so the bot does."""
        return self._replace(abandoned=True).settled_to_the_end(at).credited(Credit.FULL)

    def settled_to_the_end(self, at: float) -> "Match":
        match = self
        while match.status is Status.PLAYING:
            match = match.settled(at)
        return match

    def left_by(self, seat: Seat, at: float) -> "Match":
        """Leaving is resigning a game, declining an offer, or withdrawing one's own."""
        if not self.is_dealt:
            return self.closed(Status.WITHDRAWN if seat == 0 else Status.DECLINED, at)
        game = self.game._replace(outcome=Outcome(other(seat), Ending.RESIGNED))
        resigned = self._replace(play_if_dealt=self.play._replace(game=game)).closed(Status.FINISHED, at)
        if self.slow:
            resigned = resigned._replace(slow=self.slow.acted(seat, at))
        if self.mode.has_choices:  # even with no move made, since the hands are open and may be the reason
            is_a_win = self.next_round >= FIRST_ROUND_THAT_RAISES
            return resigned._replace(credit=Credit.PLAIN_WIN if is_a_win else Credit.LOSS_ONLY)
        would_have_lost = self.winner_by_the_cards() == other(seat)
        return resigned.credited(Credit.PLAIN_WIN if would_have_lost else Credit.LOSS_ONLY)

    def winner_by_the_cards(self) -> Seat | None:
        """Who wins if this game of Classic is played on. It is as secret as the decks."""
        game = self.game
        while not game.outcome:
            game, _ = game.play()
        return game.outcome.winner

    def closed(self, status: Status, at: float) -> "Match":
        return self._replace(status=status, flipped=None, reserve=None, since=at, not_before=None)

    def waiting_from(self, at: float) -> "Match":
        return self._replace(since=at, reminded=False, not_before=None)

    def credited(self, credit: Credit) -> "Match":
        """For the two endings that need no flip."""
        was_played = self.took_part or self.fixture is not None
        return self._replace(credit=credit if was_played else Credit.UNPLAYED)


class Offer(NamedTuple):
    match: Match
    score: Score | None  # for a rematch: the challenger's so far against this opponent


class TooLate(Exception):
    """A flip or a click for a round or a game that is over. It changes nothing."""

    def __init__(self, match: Match) -> None:
        super().__init__(match.id)
        self.match = match


class MustChoose(Exception):
    """A typed flip where the move is a choice, which only a button can make in secret. It changes nothing."""

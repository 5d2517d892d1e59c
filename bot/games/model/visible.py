"""What a person may see. Every message and file for players is built from these, and from nothing else.

A field is here only because somebody put it here, so a new secret stays hidden until it is meant to be shown.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from bot.core.people import Action, Person
from bot.core.places import Place
from bot.core.wording import LazyText
from bot.games.model.challenge import Challenge, ChallengeStatus
from bot.games.model.deadlines import deadline, wait_ends, wait_seconds
from bot.games.model.match import AnyGame, Match, Player, Status
from bot.games.model.modes import GameRecord
from bot.games.model.origin import Origin, Unranked
from bot.games.model.play import Kept
from bot.games.model.result import CountsFor, GameResult
from bot.games.model.story import Story, story_of
from bot.games.model.terms import LEVELS, GameClock, Terms
from engine.cards import Deck, Decks, Seat, commitment
from engine.daily import DailyScore
from engine.game import Outcome
from engine.round import Round


class ChallengeView(NamedTuple):
    """What may be seen of a challenge. It has the commitment to the secret, and never the secret."""

    id: int
    place: Place
    terms: Terms
    origin: Origin
    challenger: Person
    opponent: Person | None
    own_seat: Seat | None  # the viewer's, if it is theirs
    status: ChallengeStatus
    clock: GameClock
    lapses_at: float
    commitment: str


class MatchView(NamedTuple):
    """What may be seen of a match. Most fields are explained by the property of the same name on `Match`."""

    id: int
    place: Place
    terms: Terms
    origin: Origin
    seats: tuple[Player, Player]
    own_seat: Seat | None  # the viewer's, if they play in it
    status: Status
    clock: GameClock
    wait_ends: float | None  # None if it waits for nobody
    wait_seconds: float | None  # the length of that wait, if it is known
    on_turn_clock: bool  # when the wait ends the bot moves for the absent, or else it plays the game out
    commitment: str | None
    salt: str | None
    started_at: float
    # The rounds so far.
    cards: tuple[int, int]
    chance: float  # seat 0's
    rounds_played: int
    last_round: Round | None
    last_kept: Kept
    tell_story: Callable[[], Story]  # it plays the game again, so it waits until it is wanted
    # The next round.
    hands: Decks
    flipped: Seat | None  # who has moved, and never what they chose
    flipped_cards: Deck
    to_move: tuple[Seat, ...]
    only_seat_to_move: Seat | None
    absent: tuple[Seat, ...]  # whose first move it needs
    is_deserted: bool  # it is called off unless either player comes back
    # Once the game is over.
    outcome: Outcome | None
    result: GameResult  # blank until then
    counts_for: CountsFor
    daily_score: DailyScore | None
    record: GameRecord | None  # the decks and the secret
    heading: LazyText | None = None  # what another feature puts above its board
    step_up: Terms | None = None  # what its players may be ready for

    @property
    def players(self) -> tuple[Person, Person]:
        return self.seats[0].person, self.seats[1].person

    @property
    def next_round(self) -> int:
        return self.rounds_played + 1

    @property
    def story(self) -> Story:
        """Return the game looked back on. This plays it again, so ask only when it is needed."""
        return self.tell_story()

    @property
    def took_part(self) -> bool:
        """Return whether either player has flipped, chosen or pressed Auto."""
        return any(player.moved for player in self.seats)

    @property
    def only_the_loss_counts(self) -> bool:
        return self.counts_for is CountsFor.THE_LOSER

    @property
    def is_forfeit(self) -> bool:
        """Return whether the game was lost by an absence, a ban or a walkover, which its record calls a resignation."""
        if self.outcome is None:
            return False
        return self.result.cause is not None or self.origin.unranked is Unranked.WALKOVER

    @property
    def has_result(self) -> bool:
        """Return whether the game was won or drawn, and not in name only: it counts for both players."""
        return self.counts_for is CountsFor.BOTH


def is_visible_to(game: AnyGame, action: Action) -> bool:
    """Return whether the person behind this action may see the game at all, from where they are.

    A game belongs to its server, and without one to its players. A private game is its player's until it is shared.
    """
    place = game.place
    is_player = game.find_seat(action.person.id) is not None
    is_shared = isinstance(game, Match) and game.result is not None and game.result.shared
    is_public = is_shared or not place.is_private
    if not is_public and not is_player:
        return False
    if game.origin.day:  # a daily deal goes from server to server
        return True
    if is_public and place.channel_id == action.channel_id:
        return True
    if place.guild_id != action.guild_id:
        return False
    return is_player or not place.is_outside_servers


def view_of(game: AnyGame, viewer_id: int | None = None, now: float = 0) -> ChallengeView | MatchView:
    """Return what this person may see of a challenge or a match."""
    if isinstance(game, Challenge):
        return challenge_view(game, viewer_id)
    return match_view(game, viewer_id, now)


def challenge_view(challenge: Challenge, viewer_id: int | None = None) -> ChallengeView:
    """Return what this person may see of a challenge, or with no viewer, what a whole channel may."""
    return ChallengeView(
        id=challenge.id,
        place=challenge.place,
        terms=challenge.terms,
        origin=challenge.origin,
        challenger=challenge.challenger,
        opponent=challenge.opponent,
        own_seat=None if viewer_id is None else challenge.find_seat(viewer_id),
        status=challenge.status,
        clock=challenge.clock,
        lapses_at=challenge.lapses_at,
        commitment=commitment(challenge.secret),
    )


def match_view(match: Match, viewer_id: int | None = None, now: float = 0) -> MatchView:
    """Return what this person may see of a match, or with no viewer, what a whole channel may.

    The daily deal is secret until it has closed in every zone, so its record needs a `now` that is late enough.
    """
    play = match.play
    game = match.game
    mode = match.terms.mode
    day = match.origin.day
    is_secret = match.is_open or (day is not None and now < day.revealed_at)
    first, second = match.seats
    if level := match.terms.level:  # the bot goes by the name of its level
        second = second._replace(person=second.person._replace(plays_as=LEVELS[level]))
    return MatchView(
        id=match.id,
        place=match.place,
        terms=match.terms,
        origin=match.origin,
        seats=(first, second),
        own_seat=None if viewer_id is None else match.find_seat(viewer_id),
        status=match.status,
        clock=match.clock,
        # Until its ping, the later end of a deserted game would promise more time than an opponent's move leaves.
        wait_ends=deadline(match) if match.is_deserted else wait_ends(match),
        wait_seconds=wait_seconds(match),
        on_turn_clock=match.on_turn_clock,
        commitment=commitment(play.secret) if play.secret else None,
        salt=play.salt,
        started_at=play.started_at,
        cards=game.cards,
        chance=mode.chance(game),
        rounds_played=game.rounds_played,
        last_round=play.last_round,
        last_kept=play.last_kept,
        tell_story=partial(story_of, match),
        hands=mode.open_hands(game) if match.is_open else ((), ()),
        flipped=match.flipped,
        flipped_cards=match.flipped_cards,
        to_move=match.to_move,
        only_seat_to_move=match.only_seat_to_move,
        absent=match.absent,
        is_deserted=match.is_deserted,
        outcome=game.outcome,
        result=match.result or GameResult(),
        counts_for=match.counts_for,
        daily_score=match.daily_score,
        record=None if is_secret else match.record,
    )

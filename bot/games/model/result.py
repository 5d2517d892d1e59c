"""How a game ended, and what it counts for. Records, titles and boards all ask here.

A game's result is stored with it, so a later rule changes no earlier result.
"""

from enum import Enum, StrEnum, auto
from typing import NamedTuple

from bot.core.places import Place
from bot.games.model.origin import Unranked
from bot.games.model.terms import Terms
from engine.cards import Seat
from engine.game import Outcome

# The edition of the rules for achievements.
# In the first, a resignation earned none for winning, and Auto could earn Ambush.
EDITION = 2
NO_WEIGHT = 1.0  # as a discount, which only stored games have. Such a game brings no new opponent either


class Credit(StrEnum):
    """How much of a game's outcome goes on its players' records."""

    FULL = "full"
    PLAIN_WIN = "plain_win"  # only stored games have it: a win by resignation, with no streak and no achievement
    LOSS_ONLY = "loss_only"  # an early resignation, or a second absence, which gives the other player nothing
    UNPLAYED = "unplayed"  # a first move never came
    VOIDED = "voided"  # by an admin


class Cause(StrEnum):
    """Why a game ended, if it was not by the cards, a resignation or `/end`."""

    NO_SHOW = "no_show"  # a first move never came
    DESERTED = "deserted"  # both players left a ranked game that the clock may not play for them
    UNSEEN = "unseen"  # the bot could not show it
    LEFT_BEHIND = "left_behind"  # a restore brought it back long after its time, and nobody took it up
    BAN = "ban"


class Score(NamedTuple):
    """A tally of one player's games."""

    wins: int = 0
    losses: int = 0
    draws: int = 0

    @classmethod
    def of_game(cls, winner: Seat | None, seat: Seat) -> "Score":
        """Return one win, loss or draw for this seat. A game with no winner is a draw."""
        if winner is None:
            return cls(draws=1)
        if winner == seat:
            return cls(wins=1)
        return cls(losses=1)

    @property
    def games(self) -> int:
        return self.wins + self.losses + self.draws

    def plus(self, more: "Score") -> "Score":
        return Score(self.wins + more.wins, self.losses + more.losses, self.draws + more.draws)


class Change(NamedTuple):
    """A rating before and after a game, in points."""

    before: int
    after: int


class GameResult(NamedTuple):
    """What is stored of a game's end, beyond the outcome that its cards give."""

    credit: Credit = Credit.FULL
    cause: Cause | None = None
    edition: int = EDITION
    abandoned: bool = False  # the bot played it out
    shared: bool = False  # a private game whose player has posted it
    daily_stars: int = 0  # none for an attempt that was finished before there were stars
    # What the features' finish hooks add:
    earned: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())  # achievements first earned here
    booked_at: float | None = None  # puts it after its players' earlier results, whatever the clock did
    daily_streak: int = 0  # days in a row
    rating_changes: tuple[Change, Change] | None = None
    discount: float = 0.0  # of a ranked game: the share of its weight that a new account takes off
    reset_count: int | None = None  # of a ranked game: how often its server's rankings had been reset


ROUNDS_FOR_A_WIN = 2  # a resignation before so many are played gives the other player nothing


class CountsFor(Enum):
    """Whose record a game is on."""

    NOBODY = auto()
    THE_LOSER = auto()
    BOTH = auto()

    def score(self, winner: Seat | None, seat: Seat) -> Score:
        """Return what the game adds to this seat's record, which may be nothing."""
        if self is CountsFor.NOBODY or (self is CountsFor.THE_LOSER and winner == seat):
            return Score()
        return Score.of_game(winner, seat)


def counts_for(outcome: Outcome | None, credit: Credit, unranked: Unranked | None) -> CountsFor:
    """Return whose record a game is on. One with no outcome is in play, or was called off."""
    if outcome is None or credit in (Credit.UNPLAYED, Credit.VOIDED) or unranked is Unranked.WALKOVER:
        return CountsFor.NOBODY
    if credit is Credit.LOSS_ONLY and unranked is not Unranked.PRACTICE:
        return CountsFor.THE_LOSER
    return CountsFor.BOTH


def absence_can_cost(terms: Terms, place: Place) -> bool:
    """Return whether a second missed first move is a loss: only where it could dodge a hand, and followed a ping."""
    return terms.mode.shows_hands and not place.has_only_tokens

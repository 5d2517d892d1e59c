"""What a game that has ended counts for. Records, titles and boards all ask here."""

from enum import Enum, auto

from bot.core.places import Place
from bot.games.model.origin import Unranked
from bot.games.model.result import Credit, Score
from bot.games.model.terms import Terms
from engine.cards import Seat
from engine.game import Outcome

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

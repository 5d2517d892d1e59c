"""What Review counts in: the chance of winning, or in the daily deal the lead in cards.

"I" and "my" mean the seat whose view it is, and "they" and "their" the other.
"""

from math import log
from typing import Protocol

from engine import odds
from engine.cards import higher
from engine.forecast import Branch, Change, Forecast
from engine.opponents import RANK_IN_THE_NEXT_HAND
from engine.round import BATTLE, HAND
from engine.tactics import OPEN_CARDS, Side, View, strength
from engine.tactics_odds import HandFeatures, weights_for

# Choices are compared in whole thousandths of a point or a card, so that equal ones are exactly equal.
PARTS = 1000


class Measure(Protocol):
    """A way to put a number on my position. More is better."""

    def after(self, view: View, branch: Branch, laid: int) -> float:
        """Return where I may expect to stand if the round goes this way, with the next hands still unknown."""


class Chance:
    """The chance of winning in points out of 100, by the model that the boards show. A draw counts half."""

    def after(self, view: View, branch: Branch, laid: int) -> float:
        """Return the chance of winning, in percent, once the round has gone the way of this branch."""
        if branch.ends_game(view):
            return 100 * odds.final_score(higher(branch.cards_after(view)))
        mine = _deck_after(view.mine, branch.mine, laid)
        theirs = _deck_after(view.theirs, branch.theirs, laid)
        rounds_left = view.rounds_left - 1
        deck_features = odds.features(odds.View(mine, theirs, rounds_left))
        hand_features = _likely_hands(mine.cards, theirs.cards, branch.mine.returning - branch.theirs.returning)
        return 100 * odds.logistic_chance(deck_features + hand_features, weights_for(rounds_left))


class Lead:
    """The lead in cards when the game ends. A knockout outranks any lead, so it counts as all the cards in the game."""

    def after(self, view: View, branch: Branch, laid: int) -> float:
        """Return the expected lead in cards once the round has gone the way of this branch."""
        mine, theirs = branch.cards_after(view)
        if branch.is_knockout(view):
            return _knockout_lead(mine, theirs)
        if view.rounds_left == 1:
            return mine - theirs
        # Cards that go under a deck seldom come round again in so short a game, so their ranks count for nothing.
        return mine - theirs + RANK_IN_THE_NEXT_HAND * (branch.mine.returning - branch.theirs.returning)


CHANCE: Measure = Chance()
LEAD: Measure = Lead()


def expected_parts(measure: Measure, view: View, forecast: Forecast) -> int:
    """Return the measure's mean over a forecast's branches, in PARTS."""
    total = 0.0
    for branch in forecast.branches:  # not `sum`, which rounds floats differently from Python 3.12 on
        total += branch.chance * measure.after(view, branch, forecast.laid)
    return round(total * PARTS)


def _deck_after(side: Side, change: Change, laid: int) -> odds.Side:
    """Return a deck after the round, as the model of the chance takes it."""
    cards = side.cards + change.cards
    unseen = max(OPEN_CARDS + side.hidden - laid, OPEN_CARDS)  # the model counts a hand among them
    strength_below_the_hand = strength(side.hand) + side.seen_strength + change.strength - change.returning
    return odds.Side(cards, min(unseen, cards), round(strength_below_the_hand))


def _likely_hands(my_cards: int, their_cards: int, returning_lead: int) -> HandFeatures:
    """Return the likely features of the next hands.

    Only the reserves that return are known. Two hands have about one rank in common.
    """
    smallness = 1 / my_cards + 1 / their_cards
    top_lead = returning_lead / OPEN_CARDS  # one time in four, a card is the top of its hand
    return HandFeatures(
        hand=returning_lead / 10,
        hand_by_size=returning_lead * smallness,
        top_card=top_lead / 10,
        top_by_size=top_lead * smallness,
        size_in_a_war=log(my_cards) - log(their_cards),
        knockout=odds.only_one_can_lay(HAND + BATTLE, my_cards, their_cards),
    )


def _knockout_lead(my_cards: int, their_cards: int) -> int:
    """Return the lead that a knockout counts as: all the cards, to the larger deck."""
    if my_cards == their_cards:
        return 0
    all_cards = my_cards + their_cards
    return all_cards if my_cards > their_cards else -all_cards

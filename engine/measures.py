"""What Review counts in: the chance of winning, or in the daily deal the lead in cards."""

from bisect import bisect_right
from math import log
from typing import Protocol

from engine import odds
from engine.cards import higher
from engine.forecast import Branch, Change, Forecast
from engine.opponents import RANK_IN_THE_NEXT_HAND
from engine.round import BATTLE, HAND
from engine.tactics import OPEN_CARDS, Side, View, strength
from engine.tactics_odds import HandFeatures
from engine.tactics_odds_weights import BANDS, WEIGHTS

PARTS = 1000  # of a point or a card. Choices are compared in whole parts, so that equal ones are exactly equal


class Measure(Protocol):
    def after(self, view: View, branch: Branch, laid: int) -> float:
        """Where I may expect to stand if the round goes this way, with the next hands still unknown."""


class Chance:
    """In points out of 100, by the model that the boards show. A draw counts half."""

    def after(self, view: View, branch: Branch, laid: int) -> float:
        if branch.ends_game(view):
            return 100 * odds.final_score(higher(branch.cards_after(view)))
        mine, theirs = _deck_after(view.mine, branch.mine, laid), _deck_after(view.theirs, branch.theirs, laid)
        decks = odds.View(mine, theirs, view.rounds_left - 1)
        hands = _likely_hands(mine.cards, theirs.cards, branch.mine.returning - branch.theirs.returning)
        band = bisect_right(BANDS, decks.rounds_left) - 1
        return 100 * odds.weigh(odds.features(decks) + hands, tuple([each[band] for each in WEIGHTS.values()]))


class Lead:
    """In cards at the last round's end. A knockout outranks any lead, so it counts as all the cards in the game."""

    def after(self, view: View, branch: Branch, laid: int) -> float:
        mine, theirs = branch.cards_after(view)
        if branch.is_knockout(view):
            return _knockout(mine, theirs)
        if view.rounds_left == 1:
            return mine - theirs
        # Cards that go under a deck seldom come round again in so short a game, so their ranks count for nothing.
        return mine - theirs + RANK_IN_THE_NEXT_HAND * (branch.mine.returning - branch.theirs.returning)


CHANCE: Measure = Chance()
LEAD: Measure = Lead()


def expected(measure: Measure, view: View, forecast: Forecast) -> int:
    """In parts."""
    total = 0.0
    for branch in forecast.branches:  # `sum` rounds floats differently from Python 3.12 on
        total += branch.chance * measure.after(view, branch, forecast.laid)
    return round(total * PARTS)


def _deck_after(side: Side, change: Change, laid: int) -> odds.Side:
    cards = side.cards + change.cards
    unseen = max(OPEN_CARDS + side.hidden - laid, OPEN_CARDS)  # the model counts a hand among them
    below_the_hand = strength(side.hand) + side.seen_strength + change.strength - change.returning
    return odds.Side(cards, min(unseen, cards), round(below_the_hand))


def _likely_hands(my_cards: int, their_cards: int, returning_lead: int) -> HandFeatures:
    """Only the reserves that return are known. Two hands have about one rank in common."""
    smallness = 1 / my_cards + 1 / their_cards
    top_lead = returning_lead / OPEN_CARDS  # one time in four, a card is the top of its hand
    return HandFeatures(
        hand=returning_lead / 10,
        hand_by_size=returning_lead * smallness,
        top_card=top_lead / 10,
        top_by_size=top_lead * smallness,
        size_in_a_war=log(my_cards) - log(their_cards),
        knockout=(my_cards >= HAND + BATTLE) - (their_cards >= HAND + BATTLE),
    )


def _knockout(mine: int, theirs: int) -> int:
    if mine == theirs:
        return 0
    return mine + theirs if mine > theirs else -(mine + theirs)

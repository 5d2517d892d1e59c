"""What each pair of choices in Tactics is worth to the General."""

from math import exp
from typing import NamedTuple

from engine.cards import higher
from engine.forecast import Branch, Change, Forecast, forecasts
from engine.odds import final_score
from engine.tactics import Side, View, strength

PARTS_OF_A_CARD = 1000  # worth is counted in these, as whole numbers

# What a rank is worth in cards, found by playing one setting against another.
RANK_IN_THE_DECK = 0.1
RANK_IN_THE_NEXT_HAND = 0.25


class Prospect(NamedTuple):
    """What one pair of choices holds for the seat whose view it is."""

    wars: int
    margin: int  # of its opening's total over the other's
    worth: int  # how many of the cards in the game it may expect to call its own, in parts of a card


def prospects(view: View) -> list[list[Prospect]]:
    """A row for each of my choices, and a column for each of theirs. A deck of three has one."""
    return [[_prospect(view, forecast) for forecast in row] for row in forecasts(view)]


def worths(table: list[list[Prospect]]) -> list[list[int]]:
    return [[each.worth for each in row] for row in table]


def _prospect(view: View, forecast: Forecast) -> Prospect:
    share = 0.0
    for branch in forecast.branches:  # `sum` rounds floats differently from Python 3.12 on
        share += branch.chance * _share(view, branch)
    worth = round(share * (view.mine.cards + view.theirs.cards) * PARTS_OF_A_CARD)
    return Prospect(len(forecast.wars), forecast.totals[0] - forecast.totals[1], worth)


def _share(view: View, branch: Branch) -> float:
    """My share of the cards after a round, tilted towards the seat with the better ranks."""
    if branch.ends_game(view):  # the larger deck wins, and that is as good as holding every card
        return final_score(higher(branch.cards_after(view)))
    my_weight, their_weight = _weight(view.mine, branch.mine), _weight(view.theirs, branch.theirs)
    return my_weight / (my_weight + their_weight)


def _weight(side: Side, change: Change) -> float:
    cards = side.cards + change.cards
    deck_strength = strength(side.hand) + side.seen_strength + change.strength
    extra = RANK_IN_THE_DECK * deck_strength + RANK_IN_THE_NEXT_HAND * change.returning
    return cards * exp(extra / cards)  # about cards + extra, but always above 0: any deck beats having lost

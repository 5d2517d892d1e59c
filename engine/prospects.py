"""What each pair of choices in Tactics is likely to lead to, and what that is worth."""

from math import erf, exp, sqrt
from typing import NamedTuple

from engine.odds import MIDDLE_RANK
from engine.round import BATTLE, HAND
from engine.tactics import OPEN_CARDS, RESERVE_DEPTH
from engine.tactics_view import Side, View, strength

PARTS_OF_A_CARD = 1000  # worth is counted in these, as whole numbers
RANK_VARIANCE = 14  # of a card drawn from a full pack
CASUALTIES = {1: 6, 2: 18, 3: 30}  # roughly, by the number of wars

# What a rank is worth in cards, found by playing one setting against another.
RANK_IN_THE_DECK = 0.1
RANK_IN_THE_NEXT_HAND = 0.25


class Prospect(NamedTuple):
    """What one pair of choices holds for the seat whose view it is."""

    wars: int
    margin: int  # of its opening's total over the other's
    worth: int  # how many of the cards in the game it may expect to call its own, in parts of a card


class _Option(NamedTuple):
    opening: tuple[int, ...]
    reserve: int  # its strength; 0 if there is none


class _Change(NamedTuple):
    """What a round does to one deck."""

    cards: int
    strength: float
    returning: int = 0  # the strength of a reserve that comes back in the next hand


def prospects(view: View) -> list[list[Prospect]]:
    """A row for each of my choices, and a column for each of theirs. A deck of three has one."""
    their_options = _options(view.theirs)
    return [[_prospect(view, mine, theirs) for theirs in their_options] for mine in _options(view.mine)]


def worths(table: list[list[Prospect]]) -> list[list[int]]:
    return [[each.worth for each in row] for row in table]


def _options(side: Side) -> list[_Option]:
    ranks = side.hand
    if len(ranks) < OPEN_CARDS:
        return [_Option(ranks, 0)]
    return [_Option(ranks[:place] + ranks[place + 1 :], rank - MIDDLE_RANK) for place, rank in enumerate(ranks)]


def _prospect(view: View, mine: _Option, theirs: _Option) -> Prospect:
    wars = _matches(mine.opening, theirs.opening)
    margin = sum(mine.opening) - sum(theirs.opening)
    share = _share_after_wars(view, mine, theirs, wars) if wars else _share_after_totals(view, mine, theirs, margin)
    return Prospect(wars, margin, round(share * (view.mine.cards + view.theirs.cards) * PARTS_OF_A_CARD))


def _matches(mine: tuple[int, ...], theirs: tuple[int, ...]) -> int:
    return sum([min(mine.count(rank), theirs.count(rank)) for rank in set(mine).intersection(theirs)])


def _share_after_totals(view: View, mine: _Option, theirs: _Option, margin: int) -> float:
    if margin > 0:
        cards, gained = HAND, strength(theirs.opening)
    elif margin < 0:
        cards, gained = -HAND, -strength(mine.opening)
    else:
        cards, gained = 0, 0
    return _share(view, _Change(cards, gained, mine.reserve), _Change(-cards, -gained, theirs.reserve))


def _share_after_wars(view: View, mine: _Option, theirs: _Option, wars: int) -> float:
    laid = HAND + BATTLE * wars
    if min(view.mine.cards, view.theirs.cards) < laid:
        return _result(view.mine.cards, view.theirs.cards)

    my_stake, their_stake = _stake(view.mine, laid), _stake(view.theirs, laid)
    survivors = 2 * laid - CASUALTIES[wars]
    spoils = (my_stake + their_stake) * survivors / (2 * laid)

    def share_on_taking(part: float) -> float:
        taken = round(part * survivors)
        my_change = _Change(taken - laid, part * spoils - my_stake)
        their_change = _Change(survivors - taken - laid, (1 - part) * spoils - their_stake)
        return _share(view, my_change, their_change)

    win, lose = _chances_of_the_table(view, mine.reserve - theirs.reserve, wars)
    share = win * share_on_taking(1) + lose * share_on_taking(0)
    if wars == 2:
        share += (1 - win - lose) * share_on_taking(0.5)
    return share


def _chances_of_the_table(view: View, reserve_lead: int, wars: int) -> tuple[float, float]:
    """The chances that I take the whole table, and that they do. Only the first war has the reserves in it."""
    first = _chance_of_a_war(view, reserve_lead, RESERVE_DEPTH + 1, HAND - 1)
    if wars == 1:
        return first, 1 - first
    later = _chance_of_a_war(view, 0, RESERVE_DEPTH + BATTLE, HAND)
    both, neither = first * later, (1 - first) * (1 - later)
    if wars == 2:
        return both, neither
    most = both + (1 - both - neither) * later
    return most, 1 - most


def _chance_of_a_war(view: View, known_lead: int, depth: int, unknown: int) -> float:
    """Each seat turns up so many unknown cards, from this depth. The sum of their ranks is close to normal."""
    lead = known_lead + _likely_strength(view.mine, depth, unknown) - _likely_strength(view.theirs, depth, unknown)
    spread = sqrt(2 * unknown * RANK_VARIANCE)
    return 0.5 + 0.5 * erf(lead / spread / sqrt(2))


def _likely_strength(side: Side, depth: int, cards: int) -> float:
    """Of so many cards from this depth, below the hand. A hidden card is middling; a seen one is like the rest."""
    seen = min(cards, depth + cards - OPEN_CARDS - side.hidden)
    return seen * side.seen_strength / side.seen if seen > 0 else 0.0


def _stake(side: Side, laid: int) -> float:
    """The likely strength of all that this side lays."""
    return strength(side.hand) + _likely_strength(side, OPEN_CARDS, laid - OPEN_CARDS)


def _share(view: View, mine: _Change, theirs: _Change) -> float:
    """My share of the cards after a round, tilted towards the seat with the better ranks."""
    my_cards, their_cards = view.mine.cards + mine.cards, view.theirs.cards + theirs.cards
    if min(my_cards, their_cards) < HAND or view.rounds_left == 1:
        return _result(my_cards, their_cards)
    my_weight, their_weight = _weight(view.mine, mine), _weight(view.theirs, theirs)
    return my_weight / (my_weight + their_weight)


def _weight(side: Side, change: _Change) -> float:
    cards = side.cards + change.cards
    deck_strength = strength(side.hand) + side.seen_strength + change.strength
    extra = RANK_IN_THE_DECK * deck_strength + RANK_IN_THE_NEXT_HAND * change.returning
    return cards * exp(extra / cards)  # about cards + extra, but always above 0: any deck beats having lost


def _result(my_cards: int, their_cards: int) -> float:
    """When the game ends the larger deck wins, and that is as good as holding every card."""
    return 0.5 if my_cards == their_cards else float(my_cards > their_cards)

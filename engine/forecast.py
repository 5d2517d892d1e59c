"""The ways in which a round of Tactics may go after a pair of choices, worked out from a view alone.

"I" and "my" mean the seat whose view it is, and "they" and "their" the other.
"""

from math import erf, sqrt
from typing import NamedTuple

from engine.cards import MIDDLE_RANK
from engine.round import BATTLE, HAND
from engine.tactics import OPEN_CARDS, RESERVE_DEPTH, Side, View, strength

RANK_VARIANCE = 14  # of a card drawn from a full pack
TYPICAL_CASUALTIES = {1: 6, 2: 18, 3: 30}  # by the number of wars


class Option(NamedTuple):
    """One seat's choice: the ranks that it flips, and the card that it keeps back."""

    opening: tuple[int, ...]
    reserve_strength: int  # 0 if there is none


class Change(NamedTuple):
    """What a round does to one deck."""

    cards: int
    strength: float
    returning: int = 0  # the strength of a reserve that comes back in the next hand


class Branch(NamedTuple):
    """One way in which the round may go."""

    chance: float
    mine: Change
    theirs: Change
    unfinished: bool = False  # a deck is too short for the wars

    def cards_after(self, view: View) -> tuple[int, int]:
        """Return the size of my deck and of theirs after the round."""
        return view.mine.cards + self.mine.cards, view.theirs.cards + self.theirs.cards

    def is_knockout(self, view: View) -> bool:
        """Return whether a deck runs short, in this round's wars or for the next opening."""
        return self.unfinished or min(self.cards_after(view)) < HAND

    def ends_game(self, view: View) -> bool:
        return view.rounds_left == 1 or self.is_knockout(view)


class Forecast(NamedTuple):
    """What may follow from one pair of choices."""

    wars: list[int]  # their ranks, in the order fought
    totals: tuple[int, int]  # of my opening, and of theirs
    branches: list[Branch]  # after wars: I take the whole table, they do, and any split

    @property
    def laid(self) -> int:
        """Return how many cards each seat lays, if no war is tied."""
        return HAND + BATTLE * len(self.wars)


def forecasts(view: View) -> list[list[Forecast]]:
    """Return a table with a row for each of my choices, and a column for each of theirs.

    A deck of three has one choice.
    """
    their_options = _options(view.theirs)
    return [[_forecast(view, mine, theirs) for theirs in their_options] for mine in _options(view.mine)]


def _options(side: Side) -> list[Option]:
    """Return each way to play a hand: the three ranks flipped, and how far above the middle rank the kept one is."""
    ranks = side.hand
    if len(ranks) < OPEN_CARDS:
        return [Option(ranks, 0)]
    options = []
    for place, rank in enumerate(ranks):
        opening = ranks[:place] + ranks[place + 1 :]
        options.append(Option(opening, rank - MIDDLE_RANK))
    return options


def _forecast(view: View, mine: Option, theirs: Option) -> Forecast:
    """Return what may follow from one pair of choices: the wars, the totals, and each way that the round can end."""
    wars = _matches(mine.opening, theirs.opening)
    totals = sum(mine.opening), sum(theirs.opening)
    if wars:
        return Forecast(wars, totals, _after_wars(view, mine, theirs, len(wars)))
    return Forecast(wars, totals, [_after_totals(mine, theirs, totals[0] - totals[1])])


def _matches(mine: tuple[int, ...], theirs: tuple[int, ...]) -> list[int]:
    """Return the ranks that match in two openings, highest first."""
    matched = []
    unpaired = list(theirs)
    for rank in mine:
        if rank in unpaired:
            unpaired.remove(rank)
            matched.append(rank)
    return sorted(matched, reverse=True)


def _after_totals(mine: Option, theirs: Option, margin: int) -> Branch:
    """Return the one way that a round with no war goes. `margin` is my opening's total less theirs."""
    if margin > 0:
        cards_won = HAND
        strength_won = strength(theirs.opening)
    elif margin < 0:
        cards_won = -HAND
        strength_won = -strength(mine.opening)
    else:
        cards_won = 0
        strength_won = 0
    my_change = Change(cards_won, strength_won, mine.reserve_strength)
    their_change = Change(-cards_won, -strength_won, theirs.reserve_strength)
    return Branch(1, my_change, their_change)


def _after_wars(view: View, mine: Option, theirs: Option, wars: int) -> list[Branch]:
    """Return the ways that a round with so many wars may go, with typical casualties and no war tied."""
    laid = HAND + BATTLE * wars
    if min(view.mine.cards, view.theirs.cards) < laid:
        return [Branch(1, Change(0, 0), Change(0, 0), unfinished=True)]

    my_laid_strength = _likely_strength_laid(view.mine, laid)
    their_laid_strength = _likely_strength_laid(view.theirs, laid)
    survivors = 2 * laid - TYPICAL_CASUALTIES[wars]
    surviving_strength = (my_laid_strength + their_laid_strength) * survivors / (2 * laid)

    def branch(my_share: float, chance: float) -> Branch:
        """Return the branch in which I take this share of the survivors."""
        taken = round(my_share * survivors)
        my_change = Change(taken - laid, my_share * surviving_strength - my_laid_strength)
        their_change = Change(survivors - taken - laid, (1 - my_share) * surviving_strength - their_laid_strength)
        return Branch(chance, my_change, their_change)

    win, lose = _chances_of_taking_the_table(view, mine.reserve_strength - theirs.reserve_strength, wars)
    branches = [branch(1, win), branch(0, lose)]
    if wars == 2:
        branches.append(branch(0.5, 1 - win - lose))
    return branches


def _chances_of_taking_the_table(view: View, reserve_lead: int, wars: int) -> tuple[float, float]:
    """Return the chances that I take the whole table, and that they do. Only the first war has the reserves in it."""
    win_first = _chance_of_winning_a_war(view, reserve_lead, RESERVE_DEPTH + 1, HAND - 1)
    if wars == 1:
        return win_first, 1 - win_first
    win_later = _chance_of_winning_a_war(view, 0, RESERVE_DEPTH + BATTLE, HAND)  # a third war counts like the second
    win_both = win_first * win_later
    lose_both = (1 - win_first) * (1 - win_later)
    if wars == 2:
        return win_both, lose_both
    one_each = 1 - win_both - lose_both
    win_most = win_both + one_each * win_later
    return win_most, 1 - win_most


def _chance_of_winning_a_war(view: View, known_lead: int, depth: int, unknown_cards: int) -> float:
    """Return my chance in a war in which each seat turns up so many unknown cards, from this depth.

    The sum of their ranks is close to normally distributed.
    """
    mine = _likely_strength(view.mine, depth, unknown_cards)
    theirs = _likely_strength(view.theirs, depth, unknown_cards)
    mean_lead = known_lead + mine - theirs
    deviation = sqrt(2 * unknown_cards * RANK_VARIANCE)
    return 0.5 + 0.5 * erf(mean_lead / deviation / sqrt(2))


def _likely_strength(side: Side, depth: int, cards: int) -> float:
    """Return the likely strength of so many cards from this depth, which is below the hand.

    A hidden card counts 0, and a seen one counts the mean of the deck's seen cards.
    """
    seen = min(cards, depth + cards - OPEN_CARDS - side.hidden)
    if seen <= 0:
        return 0.0
    return seen * side.seen_strength / side.seen


def _likely_strength_laid(side: Side, laid: int) -> float:
    """Return the likely strength of all that this side lays: its hand, and the cards that follow."""
    return strength(side.hand) + _likely_strength(side, OPEN_CARDS, laid - OPEN_CARDS)

"""The ways in which a round of Tactics may go after a pair of choices, worked out from a view alone."""

from math import erf, sqrt
from typing import NamedTuple

from engine.cards import MIDDLE_RANK
from engine.round import BATTLE, HAND
from engine.tactics import OPEN_CARDS, RESERVE_DEPTH, Side, View, strength

RANK_VARIANCE = 14  # of a card drawn from a full pack
CASUALTIES = {1: 6, 2: 18, 3: 30}  # roughly, by the number of wars


class Option(NamedTuple):
    """One choice."""

    opening: tuple[int, ...]
    reserve: int  # its strength; 0 if there is none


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
        """Mine, and theirs."""
        return view.mine.cards + self.mine.cards, view.theirs.cards + self.theirs.cards

    def is_knockout(self, view: View) -> bool:
        return self.unfinished or min(self.cards_after(view)) < HAND

    def ends_game(self, view: View) -> bool:
        return view.rounds_left == 1 or self.is_knockout(view)


class Forecast(NamedTuple):
    wars: list[int]  # their ranks, in the order fought
    totals: tuple[int, int]  # of my opening, and of theirs
    branches: list[Branch]  # after wars: I take the whole table, they do, and any split

    @property
    def laid(self) -> int:
        """By each seat, if no war is tied."""
        return HAND + BATTLE * len(self.wars)


def forecasts(view: View) -> list[list[Forecast]]:
    """A row for each of my choices, and a column for each of theirs. A deck of three has one."""
    their_options = _options(view.theirs)
    return [[_forecast(view, mine, theirs) for theirs in their_options] for mine in _options(view.mine)]


def _options(side: Side) -> list[Option]:
    ranks = side.hand
    if len(ranks) < OPEN_CARDS:
        return [Option(ranks, 0)]
    return [Option(ranks[:place] + ranks[place + 1 :], rank - MIDDLE_RANK) for place, rank in enumerate(ranks)]


def _forecast(view: View, mine: Option, theirs: Option) -> Forecast:
    wars = _matches(mine.opening, theirs.opening)
    totals = sum(mine.opening), sum(theirs.opening)
    if wars:
        return Forecast(wars, totals, _after_wars(view, mine, theirs, len(wars)))
    return Forecast(wars, totals, [_after_totals(mine, theirs, totals[0] - totals[1])])


def _matches(mine: tuple[int, ...], theirs: tuple[int, ...]) -> list[int]:
    matched, unpaired = [], list(theirs)
    for rank in mine:
        if rank in unpaired:
            unpaired.remove(rank)
            matched.append(rank)
    return sorted(matched, reverse=True)


def _after_totals(mine: Option, theirs: Option, margin: int) -> Branch:
    if margin > 0:
        cards, gained = HAND, strength(theirs.opening)
    elif margin < 0:
        cards, gained = -HAND, -strength(mine.opening)
    else:
        cards, gained = 0, 0
    return Branch(1, Change(cards, gained, mine.reserve), Change(-cards, -gained, theirs.reserve))


def _after_wars(view: View, mine: Option, theirs: Option, wars: int) -> list[Branch]:
    laid = HAND + BATTLE * wars
    if min(view.mine.cards, view.theirs.cards) < laid:
        return [Branch(1, Change(0, 0), Change(0, 0), unfinished=True)]

    my_stake, their_stake = _stake(view.mine, laid), _stake(view.theirs, laid)
    survivors = 2 * laid - CASUALTIES[wars]
    spoils = (my_stake + their_stake) * survivors / (2 * laid)

    def taking(part: float, chance: float) -> Branch:
        taken = round(part * survivors)
        my_change = Change(taken - laid, part * spoils - my_stake)
        their_change = Change(survivors - taken - laid, (1 - part) * spoils - their_stake)
        return Branch(chance, my_change, their_change)

    win, lose = _chances_of_the_table(view, mine.reserve - theirs.reserve, wars)
    branches = [taking(1, win), taking(0, lose)]
    if wars == 2:
        branches.append(taking(0.5, 1 - win - lose))
    return branches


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

"""The bot's choices in Tactics. Each is made from a view, so it uses nothing that a player could not know."""

from bisect import bisect_right
from enum import StrEnum
from itertools import accumulate
from math import exp
from typing import NamedTuple

from engine.cards import Seat, digest, higher
from engine.equilibrium import Mix, solve
from engine.forecast import Branch, Change, Forecast, forecasts
from engine.game import Game
from engine.odds import final_score
from engine.tactics import Reserve, Side, View, has_choice, strength, view_from

# What the General expects of its opponent, in twentieths. Against nothing but care it would be safer, and would
# let most mistakes go unpunished.
EXPECTS_CARE = 5
EXPECTS_THE_HIGHEST = 6
EXPECTS_ANY_CARD = 9


class Level(StrEnum):
    RECRUIT = "recruit"
    CAPTAIN = "captain"
    GENERAL = "general"


def choose(level: Level, game: Game, seat: Seat, seed: str) -> Reserve:
    """The reserve that this level keeps: the same for the same view and seed. One seed may serve a whole game."""
    if not _must_choose(game, seat):
        return None
    return pick_from_mix(mix_of(level, view_from(game, seat)), game, seat, seed)


def auto_choice(game: Game, seat: Seat, seed: str) -> Reserve:
    """The choice of Auto and of the clock: one of the two highest cards, at random."""
    if not _must_choose(game, seat):
        return None
    return pick_from_mix(_among_the_highest(view_from(game, seat).mine.hand, 2), game, seat, seed)


def mix_of(level: Level, view: View) -> Mix:
    """How often this level keeps each card of its hand."""
    match Level(level):
        case Level.RECRUIT:
            return (1,) * len(view.mine.hand)
        case Level.CAPTAIN:
            return _among_the_highest(view.mine.hand, 1)
        case Level.GENERAL:
            return _generals_mix(view)


def pick_from_mix(mix: Mix, game: Game, seat: Seat, seed: str) -> int:
    """Each round and seat has a hash of its own, so one choice tells nothing of another, nor of the seed."""
    ticket = int(digest(f"{seed}:reserve:{game.rounds_played + 1}:{seat}"), 16) % sum(mix)
    return bisect_right(list(accumulate(mix)), ticket)


def _must_choose(game: Game, seat: Seat) -> bool:
    return has_choice(game, seat) and not game.outcome


def _among_the_highest(ranks: tuple[int, ...], count: int) -> Mix:
    """Of equal cards, the first counts as the higher."""
    places = range(len(ranks))
    highest = sorted(places, key=lambda place: -ranks[place])[:count]
    return tuple([int(place in highest) for place in places])


def _generals_mix(view: View) -> Mix:
    """The mix that does best against somebody who is careful only part of the time."""
    table = worths(prospects(view))
    their_hand = view.theirs.hand
    highest = their_hand.index(max(their_hand)) if len(table[0]) > 1 else 0
    gains = []
    for row in table:
        from_habit = EXPECTS_THE_HIGHEST * row[highest] + EXPECTS_ANY_CARD * sum(row) // len(row)
        gains.append([from_habit + EXPECTS_CARE * worth for worth in row])
    mine, _ = solve(gains)
    return mine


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

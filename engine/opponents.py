"""The bot's choices in Tactics. Each is made from a view, so it uses nothing that a player could not know.

"I" and "my" mean the seat whose view it is, and "they" and "their" the other.
"""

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

# How often the General expects its opponent to choose in each way, in twentieths. Expecting only careful play would
# be safer, but would let most mistakes go unpunished.
EXPECTS_CARE = 5
EXPECTS_THE_HIGHEST = 6
EXPECTS_ANY_CARD = 9

# What one rank of strength is worth to the General, in cards. Found by playing one setting against another.
RANK_IN_THE_DECK = 0.1
RANK_IN_THE_NEXT_HAND = 0.25

PARTS_OF_A_CARD = 1000  # worth is counted in these, as whole numbers


class Level(StrEnum):
    """How well the bot plays Tactics, from the weakest up."""

    RECRUIT = "recruit"  # keeps any card
    CAPTAIN = "captain"  # keeps its highest card
    GENERAL = "general"  # weighs every pair of choices


def choose(level: Level, game: Game, seat: Seat, seed: str) -> Reserve:
    """Return the reserve that this level keeps, or None if there is no choice to make.

    The same view and seed give the same reserve. One seed may serve a whole game.
    """
    if not _must_choose(game, seat):
        return None
    return pick_from_mix(mix_of(level, view_from(game, seat)), game, seat, seed)


def auto_choice(game: Game, seat: Seat, seed: str) -> Reserve:
    """Return the reserve that Auto and the clock keep: one of the two highest cards, at random."""
    if not _must_choose(game, seat):
        return None
    mix = _mix_of_highest(view_from(game, seat).mine.hand, 2)
    return pick_from_mix(mix, game, seat, seed)


def mix_of(level: Level, view: View) -> Mix:
    """Return how often this level keeps each card of its hand."""
    match Level(level):
        case Level.RECRUIT:
            return (1,) * len(view.mine.hand)
        case Level.CAPTAIN:
            return _mix_of_highest(view.mine.hand, 1)
        case Level.GENERAL:
            return _generals_mix(view)


def pick_from_mix(mix: Mix, game: Game, seat: Seat, seed: str) -> int:
    """Return a place in the hand, picked at random by the weights of the mix.

    Each round and seat has a hash of its own, so one choice tells nothing of another, nor of the seed.
    """
    random_number = int(digest(f"{seed}:reserve:{game.rounds_played + 1}:{seat}"), 16)
    running_totals = list(accumulate(mix))
    return bisect_right(running_totals, random_number % sum(mix))


def _must_choose(game: Game, seat: Seat) -> bool:
    return has_choice(game, seat) and not game.outcome


def _mix_of_highest(ranks: tuple[int, ...], count: int) -> Mix:
    """Return an even mix of the `count` highest cards. Of equal cards, the first counts as the higher."""
    places = range(len(ranks))
    highest = sorted(places, key=lambda place: -ranks[place])[:count]
    return tuple([int(place in highest) for place in places])


def _generals_mix(view: View) -> Mix:
    """Return the mix that does best against somebody who is careful only part of the time."""
    table = worths(prospects(view))
    their_hand = view.theirs.hand
    their_highest = 0  # the only column, if they have no choice
    if len(table[0]) > 1:
        their_highest = their_hand.index(max(their_hand))
    gains = []
    for row in table:
        against_habits = EXPECTS_THE_HIGHEST * row[their_highest] + EXPECTS_ANY_CARD * sum(row) // len(row)
        gains.append([against_habits + EXPECTS_CARE * worth for worth in row])
    my_mix, _ = solve(gains)
    return my_mix


class Prospect(NamedTuple):
    """The General's valuation of one pair of choices."""

    wars: int
    margin: int  # my opening's total less theirs
    worth: int  # my expected share of the cards in the game, in PARTS_OF_A_CARD


def prospects(view: View) -> list[list[Prospect]]:
    """Return a table with a row for each of my choices, and a column for each of theirs.

    A deck of three has one choice.
    """
    return [[_prospect(view, forecast) for forecast in row] for row in forecasts(view)]


def worths(table: list[list[Prospect]]) -> list[list[int]]:
    """Return only the worth of each prospect in a table."""
    return [[prospect.worth for prospect in row] for row in table]


def _prospect(view: View, forecast: Forecast) -> Prospect:
    """Sum a forecast up. Its worth is the expected share of all cards, in parts of a card."""
    share = 0.0
    for branch in forecast.branches:  # not `sum`, which rounds floats differently from Python 3.12 on
        share += branch.chance * _share_of_cards(view, branch)
    worth = round(share * (view.mine.cards + view.theirs.cards) * PARTS_OF_A_CARD)
    return Prospect(len(forecast.wars), forecast.totals[0] - forecast.totals[1], worth)


def _share_of_cards(view: View, branch: Branch) -> float:
    """Return my share of the cards after a round, tilted towards the seat with the better ranks."""
    if branch.ends_game(view):  # the larger deck wins, and that is as good as holding every card
        return final_score(higher(branch.cards_after(view)))
    mine = _deck_worth(view.mine, branch.mine)
    theirs = _deck_worth(view.theirs, branch.theirs)
    return mine / (mine + theirs)


def _deck_worth(side: Side, change: Change) -> float:
    """Return what a deck is worth after a round, in cards: its size, adjusted for its ranks."""
    cards = side.cards + change.cards
    deck_strength = strength(side.hand) + side.seen_strength + change.strength
    extra = RANK_IN_THE_DECK * deck_strength + RANK_IN_THE_NEXT_HAND * change.returning
    return cards * exp(extra / cards)  # about cards + extra, but always above 0: any deck beats having lost

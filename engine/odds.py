"""The live chance of winning: a logistic model over what a spectator knows.

`spectator_view` reduces a game to a `View`, and only the view is scored, so the chance cannot give away an unseen
card or the order of a deck. The model has a set of weights for each band: a range of rounds left.
`scripts/fit_odds.py` fits the weights to simulated games and checks them.
"""

from bisect import bisect_right
from functools import cache
from math import log, tanh
from operator import mul
from typing import NamedTuple

from engine.cards import MIDDLE_RANK, Deck, Seat
from engine.game import Game
from engine.odds_weights import BANDS, WEIGHTS
from engine.round import BATTLE, HAND

CARDS_A_ROUND = 6  # roughly what each seat lays, wars included
LEAST_CHANCE = 0.001  # how near a game in play may come to 0 or 1

_WEIGHTS_BY_BAND: tuple[tuple[float, ...], ...] = tuple(zip(*WEIGHTS.values(), strict=True))


class Side(NamedTuple):
    """What a spectator knows of one deck."""

    cards: int
    unseen: int  # how many at the top have never been on the table
    strength: int  # the seen cards' ranks, each counted from the middle: a 2 is -6 and an ace +6


class View(NamedTuple):
    """All that the model is told."""

    first: Side
    second: Side
    rounds_left: int


class Features(NamedTuple):
    """Seat 0's advantages. Each changes sign when the seats swap, so the chance is mirrored."""

    size_ratio: float  # as a logarithm: a card matters more to a small deck
    can_fight_a_war: float
    strength: float  # of the seen cards that are likely to be played, divided by the cards in the game
    mean_rank: float  # the same, with each deck's divided by its own size
    # Near the limit a lead is worth what the last rounds cannot undo. Most rounds move it by 6, or by 12 or
    # 18 in a war, so its worth rises in steps: a lead of 6 can be drawn in a round, and one of 7 survives it.
    lead_of_1: float
    lead_of_6: float
    lead_of_7: float
    lead_of_12: float
    lead_of_13: float
    lead_of_18: float
    lead_of_19: float
    lead_of_25: float
    lead_of_31: float
    each_6_more: float


_LEAD_STEPS = (1, 6, 7, 12, 13, 18, 19, 25, 31)


def chance(game: Game) -> float:
    """Return seat 0's chance of winning, a draw counting half. Only a finished game gives 0 or 1."""
    if game.outcome:
        return final_score(game.outcome.winner)
    return estimate(spectator_view(game))


def final_score(winner: Seat | None) -> float:
    """Return what a result is worth to seat 0: 1 for a win, a half for a draw and 0 for a loss."""
    return 0.5 if winner is None else 1.0 - winner


def spectator_view(game: Game) -> View:
    """Return what anybody who has watched the game knows of it."""
    return View(_side(game.decks[0], game.unseen[0]), _side(game.decks[1], game.unseen[1]), game.rounds_left)


def estimate(view: View) -> float:
    """Return seat 0's chance in a game that is still in play."""
    weights = _WEIGHTS_BY_BAND[bisect_right(BANDS, view.rounds_left) - 1]
    return logistic_chance(features(view), weights)


def logistic_chance(advantages: tuple[float, ...], weights: tuple[float, ...]) -> float:
    """Return seat 0's chance, from its advantages and the log-odds that one unit of each adds."""
    log_odds: float = sum(map(mul, weights, advantages))
    # The logistic curve, taken from the favourite's side so that the two seats add up to exactly 1.
    favourite = 0.5 + (0.5 - LEAST_CHANCE) * tanh(abs(log_odds) / 2)
    return favourite if log_odds >= 0 else 1 - favourite


def features(view: View) -> Features:
    """Return the model's inputs for a position. Each compares seat 0 with seat 1."""
    first, second, rounds_left = view
    first_strength = _strength_in_reach(first, rounds_left)
    second_strength = _strength_in_reach(second, rounds_left)
    return Features(
        log(first.cards) - log(second.cards),
        only_one_can_lay(HAND + BATTLE, first.cards, second.cards),
        (first_strength - second_strength) / (first.cards + second.cards),
        first_strength / first.cards - second_strength / second.cards,
        *_lead_features(first.cards - second.cards),
    )


def only_one_can_lay(needed: int, first_cards: int, second_cards: int) -> int:
    """Return 1 if only the first deck holds the cards needed, -1 if only the second does, and otherwise 0."""
    if first_cards >= needed > second_cards:
        return 1
    if second_cards >= needed > first_cards:
        return -1
    return 0


def _side(deck: Deck, unseen: int) -> Side:
    """Return what is known of a deck whose top `unseen` cards have never been shown."""
    seen = deck[unseen:]
    strength = sum([card.rank for card in seen]) - MIDDLE_RANK * len(seen)
    return Side(len(deck), unseen, strength)


def _strength_in_reach(side: Side, rounds_left: int) -> float:
    """Return the strength of a deck's seen cards, scaled by the share of the remaining play that they will be in.

    They lie under the unseen cards, so they count only for the play that is left after those.
    """
    share = 1 - side.unseen / (CARDS_A_ROUND * rounds_left)
    return side.strength * max(0.0, share)


@cache
def _lead_features(lead: int) -> tuple[float, ...]:
    """Return the features from `lead_of_1` on, for seat 0's lead in cards."""
    sign = 1 if lead > 0 else -1
    steps = [float(sign) if abs(lead) >= step else 0.0 for step in _LEAD_STEPS]
    beyond_the_steps = max(abs(lead) - _LEAD_STEPS[-1], 0)
    return *steps, sign * beyond_the_steps / 6

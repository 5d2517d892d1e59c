"""The live chance of winning: a logistic model over what a spectator knows.

`spectator_view` reduces a game to a `View`, and only the view is scored, so the chance cannot give away an unseen
card or the order of a deck. `scripts/fit_odds.py` fits the weights to simulated games and checks them.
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
DOUBT = 0.001  # how near a game in play may come to 0 or 1

_WEIGHTS_BY_BAND: tuple[tuple[float, ...], ...] = tuple(zip(*WEIGHTS.values(), strict=True))


class Side(NamedTuple):
    """What a spectator knows of one deck."""

    cards: int
    unseen: int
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
    strength: float  # within reach, for each card in the game
    mean_rank: float  # the same, for each card in its own deck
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
    """Seat 0's chance of winning, a draw counting half. Only a finished game gives 0 or 1."""
    return final_score(game.outcome.winner) if game.outcome else estimate(spectator_view(game))


def final_score(winner: Seat | None) -> float:
    """What a result is worth to seat 0."""
    return 0.5 if winner is None else 1.0 - winner


def spectator_view(game: Game) -> View:
    return View(_side(game.decks[0], game.unseen[0]), _side(game.decks[1], game.unseen[1]), game.rounds_left)


def estimate(view: View) -> float:
    """Seat 0's chance in a game that is still in play."""
    weights = _WEIGHTS_BY_BAND[bisect_right(BANDS, view.rounds_left) - 1]
    return weigh(features(view), weights)


def weigh(advantages: tuple[float, ...], weights: tuple[float, ...]) -> float:
    """Seat 0's chance, from its advantages and the log-odds that one unit of each adds."""
    log_odds: float = sum(map(mul, weights, advantages))
    # The logistic curve, taken from the favourite's side so that the two seats add up to exactly 1.
    favourite = 0.5 + (0.5 - DOUBT) * tanh(abs(log_odds) / 2)
    return favourite if log_odds >= 0 else 1 - favourite


def features(view: View) -> Features:
    first, second, rounds_left = view
    strengths = _strength_in_reach(first, rounds_left), _strength_in_reach(second, rounds_left)
    return Features(
        log(first.cards) - log(second.cards),
        (first.cards >= HAND + BATTLE) - (second.cards >= HAND + BATTLE),
        (strengths[0] - strengths[1]) / (first.cards + second.cards),
        strengths[0] / first.cards - strengths[1] / second.cards,
        *_lead(first.cards - second.cards),
    )


def _side(deck: Deck, unseen: int) -> Side:
    seen = deck[unseen:]
    return Side(len(deck), unseen, sum([card.rank for card in seen]) - MIDDLE_RANK * len(seen))


def _strength_in_reach(side: Side, rounds_left: int) -> float:
    """Seen cards lie under the unseen ones, so they count only for the play that is left after those."""
    return side.strength * max(0.0, 1 - side.unseen / (CARDS_A_ROUND * rounds_left))


@cache
def _lead(lead: int) -> tuple[float, ...]:
    sign = (lead > 0) - (lead < 0)
    steps = [float(sign) if abs(lead) >= step else 0.0 for step in _LEAD_STEPS]
    return *steps, sign * max(abs(lead) - _LEAD_STEPS[-1], 0) / 6

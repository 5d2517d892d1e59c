"""The live chance of winning a Tactics game: Classic's model, with the open hands added and weights of its own.

It assumes equal players. `scripts/fit_tactics_odds.py` fits it to games of each level against itself.
"""

from bisect import bisect_right
from math import log
from typing import NamedTuple

from engine import odds
from engine.game import Game
from engine.round import BATTLE, HAND
from engine.tactics import Side, View, strength, view_from
from engine.tactics_odds_weights import BANDS, WEIGHTS


class HandFeatures(NamedTuple):
    """Seat 0's advantages in the round to come. Each changes sign when the seats swap."""

    hand: float  # the lead in the strength of the whole hand
    hand_by_size: float  # the same, counting for more as the decks get smaller
    top_card: float  # the lead in the highest card, which is the likeliest reserve
    top_by_size: float  # the same, counting for more as the decks get smaller
    # These two are 0 unless the hands have a rank in common, and grow with the number of such ranks.
    size_in_a_war: float  # casualties hurt a small deck more
    knockout: float  # only one deck could lay the cards for the wars


FEATURE_NAMES = odds.Features._fields + HandFeatures._fields

_WEIGHTS_BY_BAND: tuple[tuple[float, ...], ...] = tuple(zip(*WEIGHTS.values(), strict=True))


def tactics_chance(game: Game) -> float:
    """Return seat 0's chance while both hands are open and no choice is known, a draw counting half."""
    if game.outcome:
        return odds.final_score(game.outcome.winner)
    return odds.logistic_chance(features(view_from(game, 0)), weights_for(game.rounds_left))


def weights_for(rounds_left: int) -> tuple[float, ...]:
    """Return the weight of each feature with so many rounds left."""
    return _WEIGHTS_BY_BAND[bisect_right(BANDS, rounds_left) - 1]


def features(view: View) -> tuple[float, ...]:
    """Return the advantages of the seat whose view it is, in the order of FEATURE_NAMES."""
    decks = odds.View(_as_in_classic(view.mine), _as_in_classic(view.theirs), view.rounds_left)
    return odds.features(decks) + _hand_features(view.mine, view.theirs)


def _as_in_classic(side: Side) -> odds.Side:
    """Return a deck as Classic's model takes it, with the hand among the unseen cards."""
    return odds.Side(side.cards, side.cards - side.seen, side.seen_strength)


def _hand_features(first: Side, second: Side) -> HandFeatures:
    """Return the model's inputs that come from the two open hands. Each compares the first with the second."""
    hand_lead = strength(first.hand) - strength(second.hand)
    top_lead = max(first.hand) - max(second.hand)
    smallness = 1 / first.cards + 1 / second.cards
    shared_ranks = len(set(first.hand) & set(second.hand))
    needed = HAND + BATTLE * min(shared_ranks, 2)
    return HandFeatures(
        hand=hand_lead / 10,
        hand_by_size=hand_lead * smallness,
        top_card=top_lead / 10,
        top_by_size=top_lead * smallness,
        size_in_a_war=shared_ranks * (log(first.cards) - log(second.cards)),
        knockout=shared_ranks * odds.only_one_can_lay(needed, first.cards, second.cards),
    )

"""Fit the win chance of Tactics and write engine/tactics_odds_weights.py, or check it on fresh deals.

    python -m scripts.fit_tactics_odds            # needs numpy
    python -m scripts.fit_tactics_odds --check    # fails if a tenth is more than 3 points out

Both are seeded, and they share no deals.
"""

import argparse
import gc
import sys
from pathlib import Path
from random import Random

import numpy as np

from engine import Game, Level, tactics_chance, tactics_odds
from engine.cards import higher
from engine.duel import play_between, play_series, player_of
from engine.game import MAX_ROUNDS
from engine.odds import final_score
from engine.tactics import TACTICS_ROUNDS, View, view_from
from scripts.fit_odds import (
    BANDS,
    Simulation,
    brier,
    fit_band,
    game_to_fit,
    gaps_by_tenth,
    weights_module,
)

FIT_GAMES = 18_000
CHECK_GAMES = 4_000  # for each level and limit
CHECKED_LIMITS = (12, TACTICS_ROUNDS, MAX_ROUNDS)
WIDEST_GAP = 0.03


def simulate(game: Game, level: Level, seed: str) -> Simulation[View]:
    """Play a game between two players of this level.

    Only the General heeds the limit, and only in the last round, so one game can still stand for every limit.
    """
    games = play_between((player_of(level), player_of(level)), game, seed).games
    views = [view_from(position, 0) for position in games[:-1]]
    scores = [final_score(higher(position.cards)) for position in games[1:]]
    return Simulation(views, scores, games[-1].cards[0] / sum(games[-1].cards))


def fit(games: int) -> str:
    """Simulate so many games, the levels taking turns, and return the source of the weights' module."""
    random = Random("fit")
    levels = list(Level)
    simulations = []
    for number in range(games):
        start = game_to_fit(number, random)
        simulations.append(simulate(start, levels[number % len(levels)], f"fit:{number}"))
    weights = [fit_band(simulations, tactics_odds.features, band, random) for band in range(len(BANDS))]
    return weights_module(weights, tactics_odds.FEATURE_NAMES, "scripts/fit_tactics_odds.py", games)


def worst_tenth(level: Level, limit: int, games: int) -> float:
    """Print the line of one level and limit, and return the widest gap between the chance and the results."""
    predictions = []
    results = []
    for replay, _ in play_series((player_of(level), player_of(level)), games, f"check:{level}:{limit}", limit):
        assert replay.outcome
        for game in replay.games[:-1]:
            predictions.append(tactics_chance(game))
            results.append(final_score(replay.outcome.winner))
    chances = np.array(predictions)
    scores = np.array(results)
    gaps = [gap for gap, _ in gaps_by_tenth(chances, scores)]
    widest = max(map(abs, gaps), default=0.0)
    shown_gaps = " ".join(f"{100 * gap:+4.1f}" for gap in gaps)
    print(f"{level:8} {limit:5} {len(predictions):10,} {brier(chances, scores):7.4f} {100 * widest:6.1f}  {shown_gaps}")
    return widest


def check(games: int) -> bool:
    """Measure the current weights on fresh deals, and return whether the target is met."""
    print(f"{games:,} fresh deals a line")
    print("level    limit  positions   Brier  worst  results less chance, in points, for each tenth")
    widest = max(worst_tenth(level, limit, games) for level in Level for limit in CHECKED_LIMITS)
    met = widest <= WIDEST_GAP
    if met:
        print("The target is met.")
    else:
        print("The target is missed. With few deals, that may be luck.")
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--check", action="store_true", help="measure the current weights; write nothing")
    parser.add_argument("--games", type=int, help=f"default: {FIT_GAMES} to fit, {CHECK_GAMES} a line to check")
    arguments = parser.parse_args()
    if arguments.games is not None and arguments.games < 1:
        parser.error("--games must be at least 1")
    gc.disable()  # it would search the views for cycles, again and again, and find none
    if arguments.check:
        return 0 if check(arguments.games or CHECK_GAMES) else 1
    target = Path(__file__).resolve().parent.parent / "engine" / "tactics_odds_weights.py"
    target.write_text(fit(arguments.games or FIT_GAMES), encoding="utf-8")
    print(f"Wrote {target}")
    return 0


if __name__ == "__main__":
    sys.exit(main())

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
from scripts.fit_odds import BANDS, STUDIED_EVERY, Story, brier, dealt, fit_band, studied, tenths, weights_module

FIT_GAMES = 18_000
CHECK_GAMES = 4_000  # for each level and limit
CHECKED_LIMITS = (12, TACTICS_ROUNDS, MAX_ROUNDS)
WIDEST_GAP = 0.03


def tell(game: Game, level: Level, seed: str) -> Story[View]:
    """Only the General heeds the limit, and only in the last round, so one game can still stand for every limit."""
    games = play_between((player_of(level), player_of(level)), game, seed).games
    views = [view_from(each, 0) for each in games[:-1]]
    scores = [final_score(higher(each.cards)) for each in games[1:]]
    return Story(views, scores, games[-1].cards[0] / sum(games[-1].cards))


def fit(games: int) -> str:
    random, levels = Random("fit"), list(Level)
    stories = []
    for number in range(games):
        start = dealt(random) if number % STUDIED_EVERY else studied(random)
        stories.append(tell(start, levels[number % len(levels)], f"fit:{number}"))
    weights = [fit_band(stories, tactics_odds.features, band, random) for band in range(len(BANDS))]
    return weights_module(weights, tactics_odds.FEATURE_NAMES, "scripts/fit_tactics_odds.py", games)


def worst_tenth(level: Level, limit: int, games: int) -> float:
    said, happened = [], []
    for replay, _ in play_series((player_of(level), player_of(level)), games, f"check:{level}:{limit}", limit):
        assert replay.outcome
        for game in replay.games[:-1]:
            said.append(tactics_chance(game))
            happened.append(final_score(replay.outcome.winner))
    chances, scores = np.array(said), np.array(happened)
    gaps = [gap for gap, _ in tenths(chances, scores)]
    widest = max(map(abs, gaps), default=0.0)
    each_tenth = " ".join(f"{100 * gap:+4.1f}" for gap in gaps)
    print(f"{level:8} {limit:5} {len(said):10,} {brier(chances, scores):7.4f} {100 * widest:6.1f}  {each_tenth}")
    return widest


def check(games: int) -> bool:
    print(f"{games:,} fresh deals a line")
    print("level    limit  positions   Brier  worst  results less chance, in points, for each tenth")
    widest = max(worst_tenth(level, limit, games) for level in Level for limit in CHECKED_LIMITS)
    met = widest <= WIDEST_GAP
    print("The target is met." if met else "The target is missed. With few deals, that may be luck.")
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

"""Fit the win chance to simulated games and write engine/odds_weights.py, or check it on fresh deals.

    python scripts/fit_odds.py            # needs numpy
    python scripts/fit_odds.py --check    # fails if a target is missed

Both are seeded, and they share no deals.
"""

import argparse
import gc
import sys
from array import array
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from random import Random
from time import perf_counter
from typing import Generic, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from engine import odds, tactics_view
from engine.cards import DOUBLE_PACK, PACK, higher
from engine.game import MAX_ROUNDS, Game
from engine.round import HAND

Floats: TypeAlias = NDArray[np.float64]
View = TypeVar("View", odds.View, tactics_view.View)

# The fewest rounds left in each band. Every band has its own weights; in the last the limit hardly matters.
BANDS = (1, 2, 3, 4, 5, 7, 10, 14, 20)
FIT_GAMES = 120_000
STUDIED_EVERY = 8  # this often the fit plays uneven decks, so that studied positions get sane values too
LONGEST_GAME = 60  # an endgame that repeats for ever must not fill the sample
TYPICAL_GAME = 17
RIDGE = 0.3  # keeps a weight finite where a lead is never lost
NEWTON_STEPS = 12

CHECK_GAMES = 200_000
CHECKED_LIMITS = (1, 2, 3, 5, 10, 15, 20, 40, MAX_ROUNDS)
LEAST_GAIN = 0.08
WIDEST_GAP = 0.02


class Story(NamedTuple, Generic[View]):
    """A game played with no limit. A limit only cuts it short, so it stands for a game of every limit."""

    views: list[View]  # before each round
    scores: list[float]  # seat 0's result, had the game stopped after that round
    last_share: float

    def view(self, rounds_played: int, limit: int) -> View:
        return self.views[rounds_played]._replace(rounds_left=limit - rounds_played)

    def score(self, limit: int) -> float:
        return self.scores[min(limit, len(self.scores)) - 1]


def tell(game: Game) -> Story[odds.View]:
    views, scores = [], []
    while not game.outcome:
        views.append(odds.spectator_view(game))
        game, _ = game.play()
        scores.append(odds.final_score(higher(game.cards)))  # every ending favours the larger deck
    return Story(views, scores, game.cards[0] / sum(game.cards))


def dealt(random: Random) -> Game:
    cards = tuple(random.sample(DOUBLE_PACK, len(DOUBLE_PACK)))
    return Game.start((cards[: len(PACK)], cards[len(PACK) :]))


def studied(random: Random) -> Game:
    cards = tuple(random.sample(DOUBLE_PACK, random.randint(2 * HAND, len(DOUBLE_PACK))))
    cut = random.randint(HAND, len(cards) - HAND)
    return Game.start((cards[:cut], cards[cut:]))


def fit(games: int) -> list[Floats]:
    """The weights of each band."""
    random = Random("fit")
    stories = [tell(dealt(random) if number % STUDIED_EVERY else studied(random)) for number in range(games)]
    return [fit_band(stories, odds.features, band, random) for band in range(len(BANDS))]


def fit_band(
    stories: list[Story[View]], features: Callable[[View], Sequence[float]], band: int, random: Random
) -> Floats:
    last_band = band == len(BANDS) - 1
    rows, scores, importance = array("d"), array("d"), array("d")
    for story in stories:
        for played in range(min(len(story.views), LONGEST_GAME)):
            limit = MAX_ROUNDS if last_band else played + random.randrange(BANDS[band], BANDS[band + 1])
            rows.extend(features(story.view(played, limit)))
            scores.append(story.score(limit))
            # Each limit must be true on its own, and a short game has few positions to speak for it.
            importance.append(TYPICAL_GAME / min(limit, TYPICAL_GAME))
    return logistic_regression(np.array(rows).reshape(len(scores), -1), np.array(scores), np.array(importance))


def logistic_regression(rows: Floats, scores: Floats, importance: Floats) -> Floats:
    """Newton's method. There is no intercept, since neither seat is favoured."""
    weights = np.zeros(rows.shape[1])
    for _ in range(NEWTON_STEPS):
        chances = 0.5 + 0.5 * np.tanh(rows @ weights / 2)
        slope = rows.T @ (importance * (scores - chances)) - RIDGE * weights
        curvature = (rows.T * (importance * chances * (1 - chances))) @ rows + RIDGE * np.eye(len(weights))
        weights = solve_without_negatives(curvature, slope + curvature @ weights)
    return weights


def solve_without_negatives(matrix: Floats, target: Floats) -> Floats:
    """Every feature is an advantage, so one that would count against its holder is given no weight."""
    used = np.full(len(target), True)
    while True:
        weights = np.zeros(len(target))
        weights[used] = np.linalg.solve(matrix[np.ix_(used, used)], target[used])
        if weights.min() >= 0:
            return weights
        used[weights.argmin()] = False


def weights_module(weights: list[Floats], names: Sequence[str], script: str, games: int) -> str:
    lines = [
        f'"""Generated by {script} from {games:,} simulated games. Do not edit."""',
        "",
        "# The fewest rounds left in each band.",
        f"BANDS: tuple[int, ...] = {BANDS}",
        "",
        "# The log-odds that one unit of each feature adds, with a column for each band.",
        "# fmt: off",
        "WEIGHTS: dict[str, tuple[float, ...]] = {",
        f"    {'# rounds left':<20}" + "  ".join(f"{least:>6}" for least in BANDS),
    ]
    for name, row in zip(names, np.transpose(weights), strict=True):
        key = f'"{name}":'
        lines.append(f"    {key:<19}(" + ", ".join(f"{weight:6.3f}" for weight in row) + "),")
    return "\n".join([*lines, "}", "# fmt: on", ""])


def positions(stories: list[Story[odds.View]], limit: int) -> tuple[Floats, Floats, Floats]:
    """The chance, the share of cards and the final score, for every position in play."""
    chances, shares, scores = array("d"), array("d"), array("d")
    for story in stories:
        for played in range(min(len(story.views), limit)):
            view = story.view(played, limit)
            chances.append(odds.estimate(view))
            shares.append(view.first.cards / (view.first.cards + view.second.cards))
            scores.append(story.score(limit))
    return np.array(chances), np.array(shares), np.array(scores)


def brier(chances: Floats, scores: Floats) -> float:
    return float(np.mean((chances - scores) ** 2))


def tenths(chances: Floats, scores: Floats) -> Iterator[tuple[float, int]]:
    """For each tenth in use, how far the results are from the chance, and its number of positions.

    Both seats' chances count. Level positions are left out: true by symmetry, they would flatter a tenth.
    """
    uneven = chances != 0.5
    chances, scores = (np.concatenate([each[uneven], 1 - each[uneven]]) for each in (chances, scores))
    for tenth in range(10):
        inside = (chances * 10).astype(int) == tenth
        if inside.any():
            yield float(np.mean(scores[inside] - chances[inside])), int(inside.sum())


def check_calibration(stories: list[Story[odds.View]]) -> bool:
    print("limit  positions   Brier   share  worst tenth (points)  its positions")
    widest = 0.0
    for limit in CHECKED_LIMITS:
        chances, shares, scores = positions(stories, limit)
        gap, size = max(((abs(gap), size) for gap, size in tenths(chances, scores)), default=(0.0, 0))
        widest = max(widest, gap)
        briers = f"{brier(chances, scores):7.4f} {brier(shares, scores):7.4f}"
        print(f"{limit:5} {len(scores):10,} {briers} {100 * gap:21.2f} {size:14,}")
    return widest <= WIDEST_GAP


def check_brier(stories: list[Story[odds.View]]) -> bool:
    chances, shares, scores = positions(stories, MAX_ROUNDS)
    endings = [story.scores[-1] for story in stories]
    in_play = np.full(len(scores) + len(stories), True)
    in_play[len(scores) :] = False
    chances, scores = np.append(chances, endings), np.append(scores, endings)
    shares = np.append(shares, [story.last_share for story in stories])
    gains = []
    for name, chosen in ("in play", in_play), ("in play or finished", np.ones_like(in_play)):
        model, share = brier(chances[chosen], scores[chosen]), brier(shares[chosen], scores[chosen])
        gains.append(1 - model / share)
        print(f"No limit, {name}: Brier {model:.4f}, {gains[-1]:.1%} below the share of cards ({share:.4f})")
    return min(gains) >= LEAST_GAIN


def microseconds_a_call(random: Random) -> float:
    games = [game for _ in range(1000) for game, _ in dealt(random).play_out() if not game.outcome]
    timings = []
    for _ in range(5):
        started = perf_counter()
        for game in games:
            odds.chance(game)
        timings.append(perf_counter() - started)
    return 1e6 * min(timings) / len(games)


def check(games: int) -> bool:
    random = Random("check")
    print(f"{games:,} fresh deals")
    stories = [tell(dealt(random)) for _ in range(games)]
    met = [check_calibration(stories), check_brier(stories)]
    print(f"{microseconds_a_call(random):.1f} µs a call")
    print("Every target is met." if all(met) else "A target is missed. With few deals, that may be luck.")
    return all(met)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--check", action="store_true", help="measure the current weights; write nothing")
    parser.add_argument("--games", type=int, help=f"default: {FIT_GAMES} to fit, {CHECK_GAMES} to check")
    arguments = parser.parse_args()
    if arguments.games is not None and arguments.games < 1:
        parser.error("--games must be at least 1")
    gc.disable()  # it would search millions of views for cycles, again and again, and find none
    if arguments.check:
        return 0 if check(arguments.games or CHECK_GAMES) else 1
    games = arguments.games or FIT_GAMES
    target = Path(__file__).resolve().parent.parent / "engine" / "odds_weights.py"
    module = weights_module(fit(games), odds.Features._fields, "scripts/fit_odds.py", games)
    target.write_text(module, encoding="utf-8")
    print(f"Wrote {target}")
    return 0


if __name__ == "__main__":
    sys.exit(main())

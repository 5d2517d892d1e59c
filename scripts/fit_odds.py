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

from engine import odds, tactics
from engine.cards import DOUBLE_PACK, PACK, higher
from engine.game import MAX_ROUNDS, Game
from engine.round import HAND

Floats: TypeAlias = NDArray[np.float64]
View = TypeVar("View", odds.View, tactics.View)

# The fewest rounds left in each band. Every band has its own weights; in the last the limit hardly matters.
BANDS = (1, 2, 3, 4, 5, 7, 10, 14, 20)
FIT_GAMES = 120_000
UNEVEN_EVERY = 8  # one game in so many has uneven decks, so that positions written by hand get sane values too
LONGEST_GAME = 60  # an endgame that repeats for ever must not fill the sample
TYPICAL_GAME = 17  # rounds
RIDGE = 0.3  # keeps a weight finite where a lead is never lost
NEWTON_STEPS = 12

CHECK_GAMES = 200_000
CHECKED_LIMITS = (1, 2, 3, 5, 10, 15, 20, 40, MAX_ROUNDS)
LEAST_GAIN = 0.08  # how far the Brier score must be below that of the plain share of cards
WIDEST_GAP = 0.02  # between the chance and the results, in any tenth of the range


class Simulation(NamedTuple, Generic[View]):
    """A game played with no limit. A limit only cuts it short, so it stands for a game of every limit."""

    views: list[View]  # before each round
    scores: list[float]  # seat 0's result, had the game stopped after that round
    last_share: float  # seat 0's share of the cards at the end

    def view(self, rounds_played: int, limit: int) -> View:
        """Return the view after so many rounds, had the game had this limit."""
        return self.views[rounds_played]._replace(rounds_left=limit - rounds_played)

    def score(self, limit: int) -> float:
        """Return seat 0's result, had the game had this limit."""
        return self.scores[min(limit, len(self.scores)) - 1]


def simulate(game: Game) -> Simulation[odds.View]:
    views = []
    scores = []
    while not game.outcome:
        views.append(odds.spectator_view(game))
        game, _ = game.play()
        scores.append(odds.final_score(higher(game.cards)))  # every ending favours the larger deck
    return Simulation(views, scores, game.cards[0] / sum(game.cards))


def dealt_game(random: Random) -> Game:
    """Return a game from an ordinary deal."""
    cards = tuple(random.sample(DOUBLE_PACK, len(DOUBLE_PACK)))
    return Game.start((cards[: len(PACK)], cards[len(PACK) :]))


def uneven_game(random: Random) -> Game:
    """Return a game between two decks of random sizes."""
    cards = tuple(random.sample(DOUBLE_PACK, random.randint(2 * HAND, len(DOUBLE_PACK))))
    cut = random.randint(HAND, len(cards) - HAND)
    return Game.start((cards[:cut], cards[cut:]))


def game_to_fit(number: int, random: Random) -> Game:
    """Return the start of one of the fit's games, most of which are ordinary deals."""
    if number % UNEVEN_EVERY == 0:
        return uneven_game(random)
    return dealt_game(random)


def fit(games: int) -> list[Floats]:
    """Simulate so many games, and return the weights of each band."""
    random = Random("fit")
    simulations = [simulate(game_to_fit(number, random)) for number in range(games)]
    return [fit_band(simulations, odds.features, band, random) for band in range(len(BANDS))]


def fit_band(
    simulations: list[Simulation[View]], features: Callable[[View], Sequence[float]], band: int, random: Random
) -> Floats:
    """Return the weights of one band, fitted to each position with a number of rounds left that is in the band."""
    is_last_band = band == len(BANDS) - 1
    rows = array("d")
    scores = array("d")
    importance = array("d")
    for simulation in simulations:
        for played in range(min(len(simulation.views), LONGEST_GAME)):
            limit = MAX_ROUNDS
            if not is_last_band:
                limit = played + random.randrange(BANDS[band], BANDS[band + 1])
            rows.extend(features(simulation.view(played, limit)))
            scores.append(simulation.score(limit))
            # The chance must be right for each limit, and a short game has few positions, so each counts for more.
            importance.append(TYPICAL_GAME / min(limit, TYPICAL_GAME))
    return logistic_regression(np.array(rows).reshape(len(scores), -1), np.array(scores), np.array(importance))


def logistic_regression(rows: Floats, scores: Floats, importance: Floats) -> Floats:
    """Return the weights that fit best, by Newton's method. There is no intercept, since neither seat is favoured."""
    weights = np.zeros(rows.shape[1])
    for _ in range(NEWTON_STEPS):
        chances = 0.5 + 0.5 * np.tanh(rows @ weights / 2)
        slope = rows.T @ (importance * (scores - chances)) - RIDGE * weights
        curvature = (rows.T * (importance * chances * (1 - chances))) @ rows + RIDGE * np.eye(len(weights))
        weights = solve_without_negatives(curvature, slope + curvature @ weights)
    return weights


def solve_without_negatives(matrix: Floats, target: Floats) -> Floats:
    """Solve the equations, leaving out the most negative weight until none is negative.

    Every feature is an advantage, so one that would count against its holder is given no weight.
    """
    used = np.full(len(target), True)
    while True:
        weights = np.zeros(len(target))
        weights[used] = np.linalg.solve(matrix[np.ix_(used, used)], target[used])
        if weights.min() >= 0:
            return weights
        used[weights.argmin()] = False


def weights_module(weights: list[Floats], names: Sequence[str], script: str, games: int) -> str:
    """Return the source of a module that holds these weights."""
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


def positions(simulations: list[Simulation[odds.View]], limit: int) -> tuple[Floats, Floats, Floats]:
    """Return the chance, the share of cards and the final score, for every position in play."""
    chances = array("d")
    shares = array("d")
    scores = array("d")
    for simulation in simulations:
        for played in range(min(len(simulation.views), limit)):
            view = simulation.view(played, limit)
            chances.append(odds.estimate(view))
            shares.append(view.first.cards / (view.first.cards + view.second.cards))
            scores.append(simulation.score(limit))
    return np.array(chances), np.array(shares), np.array(scores)


def brier(chances: Floats, scores: Floats) -> float:
    """Return the Brier score: the mean squared error of the chances."""
    return float(np.mean((chances - scores) ** 2))


def gaps_by_tenth(chances: Floats, scores: Floats) -> Iterator[tuple[float, int]]:
    """Yield, for each tenth of the range in use, how far the results are from the chance, and its number of positions.

    Both seats' chances count. Level positions are left out: true by symmetry, they would flatter a tenth.
    """
    uneven = chances != 0.5
    chances = np.concatenate([chances[uneven], 1 - chances[uneven]])
    scores = np.concatenate([scores[uneven], 1 - scores[uneven]])
    for tenth in range(10):
        inside = (chances * 10).astype(int) == tenth
        if inside.any():
            yield float(np.mean(scores[inside] - chances[inside])), int(inside.sum())


def check_calibration(simulations: list[Simulation[odds.View]]) -> bool:
    """Print a line for each limit, and return whether every tenth is within WIDEST_GAP."""
    print("limit  positions   Brier   share  worst tenth (points)  its positions")
    widest = 0.0
    for limit in CHECKED_LIMITS:
        chances, shares, scores = positions(simulations, limit)
        gaps = [(abs(gap), size) for gap, size in gaps_by_tenth(chances, scores)]
        gap, size = max(gaps, default=(0.0, 0))
        widest = max(widest, gap)
        briers = f"{brier(chances, scores):7.4f} {brier(shares, scores):7.4f}"
        print(f"{limit:5} {len(scores):10,} {briers} {100 * gap:21.2f} {size:14,}")
    return widest <= WIDEST_GAP


def check_brier(simulations: list[Simulation[odds.View]]) -> bool:
    """Print the Brier scores with no limit, and return whether the model beats the share of cards by LEAST_GAIN."""
    chances, shares, scores = positions(simulations, MAX_ROUNDS)
    endings = [simulation.scores[-1] for simulation in simulations]
    in_play = np.full(len(scores) + len(simulations), True)
    in_play[len(scores) :] = False
    chances = np.append(chances, endings)
    scores = np.append(scores, endings)
    shares = np.append(shares, [simulation.last_share for simulation in simulations])
    gains = []
    for name, chosen in ("in play", in_play), ("in play or finished", np.ones_like(in_play)):
        model = brier(chances[chosen], scores[chosen])
        share = brier(shares[chosen], scores[chosen])
        gains.append(1 - model / share)
        print(f"No limit, {name}: Brier {model:.4f}, {gains[-1]:.1%} below the share of cards ({share:.4f})")
    return min(gains) >= LEAST_GAIN


def microseconds_a_call(random: Random) -> float:
    """Return how long a call of `chance` takes, in the quickest of five passes."""
    games = []
    for _ in range(1000):
        games += [game for game, _ in dealt_game(random).play_out() if not game.outcome]
    timings = []
    for _ in range(5):
        started = perf_counter()
        for game in games:
            odds.chance(game)
        timings.append(perf_counter() - started)
    return 1e6 * min(timings) / len(games)


def check(games: int) -> bool:
    """Measure the current weights on fresh deals, and return whether every target is met."""
    random = Random("check")
    print(f"{games:,} fresh deals")
    simulations = [simulate(dealt_game(random)) for _ in range(games)]
    met = [check_calibration(simulations), check_brier(simulations)]
    print(f"{microseconds_a_call(random):.1f} µs a call")
    if all(met):
        print("Every target is met.")
    else:
        print("A target is missed. With few deals, that may be luck.")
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

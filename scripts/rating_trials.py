"""The figures of docs/models.md: `python -m scripts.rating_trials`.

Ratings move by the bot's own code. Each result is drawn from a sample of real games between the levels.
"""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations, combinations_with_replacement, count, islice, product
from pathlib import Path
from random import Random
from statistics import mean, median, quantiles
from typing import NamedTuple
from unittest.mock import patch

from openskill.models import PlackettLuce

from bot.core.people import Person
from bot.features.rankings import ratings as rating_model
from bot.features.rankings.ratings import RatedGame, Rating, discount_for
from bot.games.model.origin import RANKED_GAMES_A_DAY
from bot.games.model.result import Credit
from engine import Game, Level, choose, deal, hold
from engine.cards import Seat, other
from engine.tactics import TACTICS_ROUNDS

LEVELS = list(Level)  # the weakest first
DAYS = (1, 7, 30)
ORDER_HORIZON = 300  # games each
BETAS = (25 / 6, 6, 8, 12, 16, 24)
GAMES_EACH = (10, 30, 100)
KEENNESS = (1, 2, 4, 8)  # how much the players of one level play, against one another
CAPTAINS = 10

Sample = dict[str, list[Seat | None]]  # by pairing: who won each game, where 0 is the level named first


class Player(NamedTuple):
    level: Level
    number: int = 0


class Server:
    def __init__(self) -> None:
        self.ratings: defaultdict[Player, Rating] = defaultdict(Rating)
        self._met: set[frozenset[Player]] = set()
        self.this_month: Counter[frozenset[Player]] = Counter()

    def book(
        self, first: Player, second: Player, winner: Seat | None, credit: Credit = Credit.FULL, discount: float = 0
    ) -> None:
        before, pair = (self.ratings[first], self.ratings[second]), frozenset((first, second))
        after = RatedGame((0, 1), winner, credit, discount).rate(
            before, first_meeting=pair not in self._met, earlier=self.this_month[pair]
        )
        self.ratings[first], self.ratings[second] = after
        if credit is not Credit.LOSS_ONLY:
            self._met.add(pair)
            self.this_month[pair] += 1

    def play(self, pair: Iterable[Player], sample: Sample, dice: Random) -> None:
        weaker, stronger = sorted(pair, key=lambda each: LEVELS.index(each.level))
        if weaker.level is stronger.level and dice.random() < 0.5:  # or the sample's luck would favour one of them
            weaker, stronger = stronger, weaker
        self.book(weaker, stronger, dice.choice(sample[f"{weaker.level},{stronger.level}"]))

    def points(self, player: Player) -> int:
        return self.ratings[player].points


def real_winner(first: Level, second: Level, number: int) -> Seat | None:
    """The seats alternate."""
    levels, seed = (second, first) if number % 2 else (first, second), f"rating trials {number}"
    game = Game.start(deal(seed, "0"), TACTICS_ROUNDS)
    while not game.outcome:
        game, _ = hold(game, (choose(levels[0], game, 0, seed), choose(levels[1], game, 1, seed))).play()
    winner = game.outcome.winner
    return other(winner) if winner is not None and number % 2 else winner


def real_games(games: int) -> Sample:
    """Between equals only the share of draws matters, so a tenth as many games will do."""
    return {
        f"{first},{second}": [
            real_winner(first, second, number) for number in range(games if first != second else games // 10 + 1)
        ]
        for first, second in combinations_with_replacement(LEVELS, 2)
    }


def orders(sample: Sample, dice: Random) -> list[bool]:
    """One player of each level: whether their points are in order after each day's round robin, of two games each."""
    server, players, found = Server(), [Player(level) for level in LEVELS], []
    pairs = list(combinations(players, 2))
    for day in range(ORDER_HORIZON // 2):
        if day % max(DAYS) == 0:
            server.this_month.clear()
        for pair in dice.sample(pairs, len(pairs)):
            server.play(pair, sample, dice)
        recruit, captain, general = map(server.points, players)
        found.append(recruit < captain < general)
    return found


def games_until_first_right(found: list[bool]) -> int:
    return 2 * ([*found, True].index(True) + 1)


def games_until_right_for_good(found: list[bool]) -> int:
    return 2 * (max((at + 1 for at, is_right in enumerate(found) if not is_right), default=0) + 1)


def shares_in_order(sample: Sample, dice: Random) -> list[float]:
    """On a server where some play far more than others: the pairs of unequal players that the points get right."""
    players = [Player(level, keenness) for level, keenness in product(LEVELS, KEENNESS)]
    pairs = list(combinations(players, 2))
    unequal = [(weaker, stronger) for weaker, stronger in pairs if weaker.level is not stronger.level]
    weights = [first.number * second.number for first, second in pairs]
    schedule = dice.choices(pairs, weights, k=max(GAMES_EACH) * len(players) // 2)
    server, shares = Server(), []
    for played, pair in enumerate(schedule, 1):
        server.play(pair, sample, dice)
        if 2 * played / len(players) in GAMES_EACH:
            shares.append(mean(server.points(weaker) < server.points(stronger) for weaker, stronger in unequal))
    return shares


def lifted(accounts: int, credit: Credit, *, fresh: bool) -> Iterator[Rating]:
    """After each day on which every second account resigns as often as the limit allows."""
    server, cheat = Server(), Player(Level.RECRUIT, -1)
    account = Person(1, "")
    discount = discount_for([account], at=account.joined_discord_at) if fresh else 0
    for day in count():
        first = day * accounts if fresh else 0
        for _, number in product(range(RANKED_GAMES_A_DAY), range(first, first + accounts)):
            server.book(cheat, Player(Level.RECRUIT, number), 0, credit, discount)
        yield server.ratings[cheat]


def honest(sample: Sample, dice: Random) -> Iterator[Rating]:
    """After each day of a General among Captains, who play about as much as the General does."""
    server, general = Server(), Player(Level.GENERAL)
    captains = [Player(Level.CAPTAIN, number) for number in range(CAPTAINS)]
    while True:
        for _ in range(RANKED_GAMES_A_DAY):
            server.play((general, dice.choice(captains)), sample, dice)
            for _ in range(CAPTAINS // 2 - 1):
                server.play(dice.sample(captains, 2), sample, dice)
        yield server.ratings[general]


def on_the_days(daily: Iterator[Rating]) -> list[Rating]:
    ratings = list(islice(daily, max(DAYS)))
    return [ratings[day - 1] for day in DAYS]


def print_table(heading: list[str], rows: Iterable[list[object]]) -> None:
    print("\n|", " | ".join(heading), "|\n" + "|---" * len(heading) + "|")
    for row in rows:
        print("|", " | ".join(map(str, row)), "|", flush=True)


def score_rows(sample: Sample) -> Iterator[list[object]]:
    for weaker, stronger in combinations(LEVELS, 2):
        winners = sample[f"{weaker},{stronger}"]
        score = mean(0.5 if winner is None else winner for winner in winners)
        yield [f"{stronger.title()} against {weaker.title()}", f"{score:.1%}", len(winners)]


def order_rows(sample: Sample, trials: int) -> Iterator[list[object]]:
    found = [orders(sample, Random(trial)) for trial in range(trials)]
    for name, measure in ("for the first time", games_until_first_right), ("for good", games_until_right_for_good):
        games = sorted(map(measure, found))
        figures = games[trials // 2], games[trials * 9 // 10]
        yield [name, *(each if each <= ORDER_HORIZON else f"over {ORDER_HORIZON}" for each in figures)]


def beta_rows(sample: Sample, trials: int) -> Iterator[list[object]]:
    for beta in BETAS:
        with patch.object(rating_model, "_MODEL", PlackettLuce(beta=beta, limit_sigma=True)):
            shares = [shares_in_order(sample, Random(trial)) for trial in range(trials)]
            month = on_the_days(lifted(3, Credit.FULL, fresh=False))[-1]
        yield [f"{beta:.3g}", *(f"{mean(each):.1%}" for each in zip(*shares, strict=True)), month.points]


def lift_rows(sample: Sample, trials: int) -> Iterator[list[object]]:
    def shown(ratings: list[Rating]) -> list[str]:
        return [str(each.points) if each.has_place else f"({each.points})" for each in ratings]

    for fresh, accounts in product((False, True), (1, 3, 10)):
        name = f"{accounts} {'fresh each day' if fresh else 'reused'}, resigning at round 3"
        yield [name, *shown(on_the_days(lifted(accounts, Credit.FULL, fresh=fresh)))]
    yield ["10 fresh each day, resigning before round 3", *shown(on_the_days(lifted(10, Credit.LOSS_ONLY, fresh=True)))]
    runs = [[each.points for each in on_the_days(honest(sample, Random(trial)))] for trial in range(trials)]
    days = list(zip(*runs, strict=True))
    yield ["an honest General among Captains, median", *(round(median(each)) for each in days)]
    yield ["the same, best trial in 10", *(round(quantiles(each, n=10)[-1]) for each in days)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000, help="real games for each pair of levels")
    parser.add_argument("--trials", type=int, default=200, help="of the order; the larger servers get a fifth as many")
    parser.add_argument("--sample", type=Path, help="keep the real games in this file, or take them from it")
    options = parser.parse_args()
    if options.sample and options.sample.exists():
        sample = json.loads(options.sample.read_text("utf-8"))
    else:
        sample = real_games(options.games)
        if options.sample:
            options.sample.write_text(json.dumps(sample), "utf-8")
    servers = max(options.trials // 5, 2)
    print_table(["pairing", "score", "games"], score_rows(sample))
    print_table(["games each until in order", "median", "9 trials in 10"], order_rows(sample, options.trials))
    after = [f"right after {games} games each" for games in GAMES_EACH]
    print_table(["beta", *after, "a month with 3 second accounts"], beta_rows(sample, servers))
    print_table(["second accounts", *(f"day {day}" for day in DAYS)], lift_rows(sample, servers))


if __name__ == "__main__":
    main()

"""Print the figures on the rating in docs/models.md: `python -m scripts.rating_trials`.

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
from engine.odds import final_score
from engine.tactics import TACTICS_ROUNDS

LEVELS = list(Level)  # the weakest first
REPORTED_DAYS = (1, 7, 30)
ORDER_HORIZON = 300  # games each
BETAS = (25 / 6, 6, 8, 12, 16, 24)  # beta tells the rating model how much of a result is luck
GAMES_EACH = (10, 30, 100)
KEENNESS = (1, 2, 4, 8)  # how much the players of one level play, against one another
CAPTAINS = 10

Sample = dict[str, list[Seat | None]]  # by pairing: who won each game, where 0 is the level named first


class Player(NamedTuple):
    level: Level
    number: int = 0  # tells apart the players of one level


class Server:
    """The ratings of one server's players, and who has played whom."""

    def __init__(self) -> None:
        self.ratings: defaultdict[Player, Rating] = defaultdict(Rating)
        self._met: set[frozenset[Player]] = set()
        self.this_month: Counter[frozenset[Player]] = Counter()

    def rate(
        self, first: Player, second: Player, winner: Seat | None, credit: Credit = Credit.FULL, discount: float = 0
    ) -> None:
        """Move both ratings by one game's result."""
        before = self.ratings[first], self.ratings[second]
        pair = frozenset((first, second))
        after = RatedGame((0, 1), winner, credit, discount).rate(
            before, first_meeting=pair not in self._met, earlier=self.this_month[pair]
        )
        self.ratings[first], self.ratings[second] = after
        if credit is not Credit.LOSS_ONLY:
            self._met.add(pair)
            self.this_month[pair] += 1

    def play(self, pair: Iterable[Player], sample: Sample, random: Random) -> None:
        """Rate a game between these two, with a result drawn from the sample."""
        players = sorted(pair, key=lambda player: LEVELS.index(player.level))
        # Equals take their seats at random, or the sample's luck would favour one of them.
        if players[0].level is players[1].level and random.random() < 0.5:
            players.reverse()
        weaker, stronger = players
        self.rate(weaker, stronger, random.choice(sample[f"{weaker.level},{stronger.level}"]))

    def points(self, player: Player) -> int:
        return self.ratings[player].points


def real_winner(first: Level, second: Level, number: int) -> Seat | None:
    """Play one game, and return 0 if the first level wins, 1 if the second does, or None. The seats alternate."""
    swapped = number % 2 == 1
    levels = (second, first) if swapped else (first, second)
    seed = f"rating trials {number}"
    game = Game.start(deal(seed, "0"), TACTICS_ROUNDS)
    while not game.outcome:
        reserves = choose(levels[0], game, 0, seed), choose(levels[1], game, 1, seed)
        game, _ = hold(game, reserves).play()
    winner = game.outcome.winner
    if swapped and winner is not None:
        return other(winner)
    return winner


def real_games(games: int) -> Sample:
    """Play so many games for each pair of levels.

    Between equals only the share of draws matters, so a tenth as many games will do.
    """
    sample = {}
    for first, second in combinations_with_replacement(LEVELS, 2):
        games_to_play = games // 10 + 1 if first == second else games
        sample[f"{first},{second}"] = [real_winner(first, second, number) for number in range(games_to_play)]
    return sample


def in_order_by_day(sample: Sample, random: Random) -> list[bool]:
    """Return, for each day, whether the points put one player of each level in order.

    A day is one round robin, which is two games each.
    """
    server = Server()
    players = [Player(level) for level in LEVELS]
    pairs = list(combinations(players, 2))
    in_order = []
    for day in range(ORDER_HORIZON // 2):
        if day % max(REPORTED_DAYS) == 0:
            server.this_month.clear()
        for pair in random.sample(pairs, len(pairs)):
            server.play(pair, sample, random)
        recruit, captain, general = map(server.points, players)
        in_order.append(recruit < captain < general)
    return in_order


def games_until_first_right(in_order: list[bool]) -> int:
    """Return how many games each has played when the order is first right. If it never is, this is past the horizon."""
    days_wrong = in_order.index(True) if True in in_order else len(in_order)
    return 2 * (days_wrong + 1)


def games_until_right_for_good(in_order: list[bool]) -> int:
    """Return how many games each has played on the day after the order was last wrong."""
    wrong_days = [day for day, is_right in enumerate(in_order, 1) if not is_right]
    return 2 * (max(wrong_days, default=0) + 1)


def shares_in_order(sample: Sample, random: Random) -> list[float]:
    """Return the share of pairs of unequal players that the points put in order, after each of GAMES_EACH.

    Some players on this server play far more than others.
    """
    players = [Player(level, keenness) for level, keenness in product(LEVELS, KEENNESS)]
    pairs = list(combinations(players, 2))
    unequal = [(weaker, stronger) for weaker, stronger in pairs if weaker.level is not stronger.level]
    weights = [first.number * second.number for first, second in pairs]
    schedule = random.choices(pairs, weights, k=max(GAMES_EACH) * len(players) // 2)
    server = Server()
    shares = []
    for played, pair in enumerate(schedule, 1):
        server.play(pair, sample, random)
        if 2 * played / len(players) in GAMES_EACH:
            shares.append(mean(server.points(weaker) < server.points(stronger) for weaker, stronger in unequal))
    return shares


def cheats_ratings(accounts: int, credit: Credit, *, fresh: bool) -> Iterator[Rating]:
    """Yield a cheat's rating after each day on which all their second accounts resign as often as counts.

    Fresh accounts are made each day, and others are old and reused.
    """
    server = Server()
    cheat = Player(Level.RECRUIT, -1)
    account = Person(1, "")
    discount = discount_for([account], at=account.joined_discord_at) if fresh else 0
    for day in count():
        first = day * accounts if fresh else 0
        for _ in range(RANKED_GAMES_A_DAY):
            for number in range(first, first + accounts):
                server.rate(cheat, Player(Level.RECRUIT, number), 0, credit, discount)
        yield server.ratings[cheat]


def honest_ratings(sample: Sample, random: Random) -> Iterator[Rating]:
    """Yield a General's rating after each day among Captains, who play about as much as the General does."""
    server = Server()
    general = Player(Level.GENERAL)
    captains = [Player(Level.CAPTAIN, number) for number in range(CAPTAINS)]
    while True:
        for _ in range(RANKED_GAMES_A_DAY):
            server.play((general, random.choice(captains)), sample, random)
            for _ in range(CAPTAINS // 2 - 1):
                server.play(random.sample(captains, 2), sample, random)
        yield server.ratings[general]


def on_reported_days(daily: Iterator[Rating]) -> list[Rating]:
    """Return the rating on each of REPORTED_DAYS, from a rating for every day."""
    ratings = list(islice(daily, max(REPORTED_DAYS)))
    return [ratings[day - 1] for day in REPORTED_DAYS]


def print_table(heading: list[str], rows: Iterable[list[object]]) -> None:
    print("\n|", " | ".join(heading), "|\n" + "|---" * len(heading) + "|")
    for row in rows:
        print("|", " | ".join(map(str, row)), "|", flush=True)


def score_rows(sample: Sample) -> Iterator[list[object]]:
    for weaker, stronger in combinations(LEVELS, 2):
        winners = sample[f"{weaker},{stronger}"]
        score = mean(1 - final_score(winner) for winner in winners)  # of the stronger, who is named second
        yield [f"{stronger.title()} against {weaker.title()}", f"{score:.1%}", len(winners)]


def order_rows(sample: Sample, trials: int) -> Iterator[list[object]]:
    def shown(games: int) -> object:
        return games if games <= ORDER_HORIZON else f"over {ORDER_HORIZON}"

    runs = [in_order_by_day(sample, Random(trial)) for trial in range(trials)]
    for name, measure in ("for the first time", games_until_first_right), ("for good", games_until_right_for_good):
        games = sorted(map(measure, runs))
        yield [name, shown(games[trials // 2]), shown(games[trials * 9 // 10])]


def beta_rows(sample: Sample, trials: int) -> Iterator[list[object]]:
    for beta in BETAS:
        with patch.object(rating_model, "_MODEL", PlackettLuce(beta=beta, limit_sigma=True)):
            shares = [shares_in_order(sample, Random(trial)) for trial in range(trials)]
            after_a_month = on_reported_days(cheats_ratings(3, Credit.FULL, fresh=False))[-1]
        mean_shares = [f"{mean(column):.1%}" for column in zip(*shares, strict=True)]
        yield [f"{beta:.3g}", *mean_shares, after_a_month.points]


def second_account_rows(sample: Sample, trials: int) -> Iterator[list[object]]:
    def shown(rating: Rating) -> str:
        """Return the points, in brackets while they are provisional."""
        return str(rating.points) if rating.has_place else f"({rating.points})"

    for fresh, accounts in product((False, True), (1, 3, 10)):
        kind = "fresh each day" if fresh else "reused"
        ratings = on_reported_days(cheats_ratings(accounts, Credit.FULL, fresh=fresh))
        yield [f"{accounts} {kind}, resigning at round 3", *map(shown, ratings)]
    ratings = on_reported_days(cheats_ratings(10, Credit.LOSS_ONLY, fresh=True))
    yield ["10 fresh each day, resigning before round 3", *map(shown, ratings)]

    runs = []
    for trial in range(trials):
        ratings = on_reported_days(honest_ratings(sample, Random(trial)))
        runs.append([rating.points for rating in ratings])
    points_by_day = list(zip(*runs, strict=True))
    yield ["an honest General among Captains, median", *(round(median(points)) for points in points_by_day)]
    yield ["the same, best trial in 10", *(round(quantiles(points, n=10)[-1]) for points in points_by_day)]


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
    print_table(["second accounts", *(f"day {day}" for day in REPORTED_DAYS)], second_account_rows(sample, servers))


if __name__ == "__main__":
    main()

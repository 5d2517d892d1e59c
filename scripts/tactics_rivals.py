"""Score the General against the other levels and against rules of thumb, and test what Review's marks are worth.

    python -m scripts.tactics_rivals             # fails if a target is missed
    python -m scripts.tactics_rivals --review
    python -m scripts.tactics_rivals --daily 30  # measures the pick of so many days' deals

Seats alternate, the limit is 40 rounds, and a draw counts half.
"""

import argparse
import sys
import time
from collections.abc import Callable
from operator import mul
from statistics import fmean
from typing import NamedTuple

from engine import Game, Level, deal
from engine.cards import Decks, Seat
from engine.daily import MOST_CANDIDATES, par_of, pick_deal, random_attempt
from engine.duel import Player, play_series, player_of
from engine.equilibrium import solve
from engine.opponents import Prospect, auto_choice, mix_of, pick_from_mix, prospects, worths
from engine.review import Mark, Position
from engine.tactics import PLACES, view_from

LEAST_SCORES = {Level.RECRUIT: 0.85, Level.CAPTAIN: 0.60}
LEAST_AGAINST_A_RULE = 0.5


class Option(NamedTuple):
    """What somebody can tell at a glance about keeping one card."""

    rank: int
    from_the_top: int  # 0 for the highest card of the hand
    wars: int  # how many of the other's choices would then give a war
    wins: int  # and how many a win on the totals
    expected: Prospect  # if the other keeps their highest card
    has_the_top_card: bool
    leads: bool


def rule(preference: Callable[[Option], tuple[int, ...]]) -> Player:
    """Keep the card that scores most. Of those that tie, keep the highest."""

    def player(game: Game, seat: Seat, seed: str) -> int:
        options = _options(game, seat)
        return max(PLACES, key=lambda place: (*preference(options[place]), options[place].rank))

    return player


def _options(game: Game, seat: Seat) -> list[Option]:
    view = view_from(game, seat)
    mine, theirs = view.mine.hand, view.theirs.hand
    descending = sorted(PLACES, key=lambda place: -mine[place])
    return [
        Option(
            rank=mine[place],
            from_the_top=descending.index(place),
            wars=sum(each.wars > 0 for each in row),
            wins=sum(each.margin > 0 and not each.wars for each in row),
            expected=row[theirs.index(max(theirs))] if len(row) > 1 else row[0],
            has_the_top_card=max(mine) >= max(theirs),
            leads=view.mine.cards >= view.theirs.cards,
        )
        for place, row in enumerate(prospects(view))
    ]


def best_answer_to(level: Level) -> Player:
    return lambda game, seat, seed: Position(game, seat, level).best


def careful(game: Game, seat: Seat, seed: str) -> int:
    """The mix that nobody can exploit, by the engine's own estimates."""
    mine, _ = solve(worths(prospects(view_from(game, seat))))
    return pick_from_mix(mine, game, seat, seed)


def reading_the_general(game: Game, seat: Seat, seed: str) -> int:
    """The best answer to the General's very mix: all that knowing its code could gain in a round."""
    view = view_from(game, seat)
    mix = mix_of(Level.GENERAL, view.swapped())
    expected = [sum(map(mul, mix, row)) for row in worths(prospects(view))]
    return expected.index(max(expected))


def taking(mark: Mark, against: Level | None) -> Player:
    """Keep any card that Review gives this mark, or failing that the next better one."""

    def player(game: Game, seat: Seat, seed: str) -> int:
        position = Position(game, seat, against)
        marks = [position.judge(place).mark for place in PLACES]
        no_worse = list(Mark)[: list(Mark).index(mark) + 1]
        wanted = [each for each in no_worse if each in marks][-1]
        return pick_from_mix(tuple([int(each is wanted) for each in marks]), game, seat, seed)

    return player


RULES_OF_THUMB: dict[str, Player] = {
    "keep the lowest": rule(lambda card: (-card.rank,)),
    "keep the second highest": rule(lambda card: (card.from_the_top == 1,)),
    "keep one of the two highest (Auto)": auto_choice,
    "dodge a war": rule(lambda card: (-card.wars,)),
    "seek a war": rule(lambda card: (card.wars,)),
    "seek a war with the top card, else dodge": rule(lambda card: (card.wars * (1 if card.has_the_top_card else -1),)),
    "seek a war when ahead, else dodge": rule(lambda card: (card.wars * (1 if card.leads else -1),)),
    "win the totals most often": rule(lambda card: (card.wins,)),
    "win the totals or fight": rule(lambda card: (card.wins + card.wars,)),
    "beat the totals of their lowest three": rule(lambda card: (card.expected.margin > 0 and not card.expected.wars,)),
    "best answer to the Captain": best_answer_to(Level.CAPTAIN),
}
# These weigh all sixteen pairs as the General does, so they are not held to the target.
CALCULATORS: dict[str, Player] = {
    "best answer to the Recruit": best_answer_to(Level.RECRUIT),
    "careful": careful,
    "best answer to the General": reading_the_general,
}


def report(name: str, first: Player, second: Player, games: int, seed: str) -> float:
    score = fmean(points for _, points in play_series((first, second), games, seed))
    print(f"{score:6.1%}  {name}", flush=True)
    return score


def check_the_general(games: int, seed: str) -> bool:
    def against(name: str, rival: Player) -> float:
        return report(name, player_of(Level.GENERAL), rival, games, seed)

    print("The General's score against:")
    met = [against(level, player_of(level)) >= least for level, least in LEAST_SCORES.items()]
    met += [against(name, rival) >= LEAST_AGAINST_A_RULE for name, rival in RULES_OF_THUMB.items()]
    for name, rival in CALCULATORS.items():
        against(name, rival)
    return all(met)


def check_the_marks(games: int, seed: str) -> bool:
    met = []
    for level in None, Level.CAPTAIN:
        rival = player_of(level) if level else careful
        name = level or "a careful player"
        scores = [report(f"{mark} against {name}", taking(mark, level), rival, games, seed) for mark in Mark]
        met.append(scores == sorted(scores, reverse=True))
    for better, worse in (Mark.BEST, Mark.FAIR), (Mark.FAIR, Mark.POOR):
        met.append(report(f"{better} against {worse}", taking(better, None), taking(worse, None), games, seed) > 0.5)
    return all(met)


def tables_topped(decks: Decks, seed: str, tables: int = 20, tappers: int = 20) -> float:
    """How often par takes or shares first place among random attempts, which are not those that the pick tried."""
    par = par_of(decks)
    return fmean(
        all(random_attempt(decks, f"{seed}:{table}:{tapper}") <= par for tapper in range(tappers))
        for table in range(tables)
    )


def measure_the_daily_pick(days: int, seed: str) -> None:
    seconds, tried, picked, unpicked = [], 0, [], []
    secrets = [f"{seed}:{number}" for number in range(MOST_CANDIDATES)]
    for salt in map(str, range(days)):
        began = time.process_time()
        pick = pick_deal(secrets, salt)
        seconds.append(time.process_time() - began)
        tried += secrets.index(pick.secret) + 1
        picked.append(tables_topped(deal(pick.secret, salt), f"{seed}:{salt}"))
        unpicked.append(tables_topped(deal(secrets[0], salt), f"{seed}:{salt}"))
    print(f"A day takes {fmean(seconds):.2f} s of CPU, and the worst took {max(seconds):.2f} s.")
    print(f"{days / tried:.0%} of {tried} candidates passed.")
    print(f"Par tops {fmean(picked):.0%} of tables, and on each day's first candidate {fmean(unpicked):.0%}.")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--review", action="store_true", help="score players who always earn one mark")
    parser.add_argument("--daily", type=int, metavar="DAYS", help="measure the pick of the daily deal instead")
    parser.add_argument("--games", type=int, default=2000, help="for each pairing; default: 2000")
    parser.add_argument("--seed", default="report")
    arguments = parser.parse_args()
    if arguments.games < 1:
        parser.error("--games must be at least 1")
    if arguments.daily is not None:
        if arguments.daily < 1:
            parser.error("--daily must be at least 1")
        measure_the_daily_pick(arguments.daily, arguments.seed)
        return 0
    check = check_the_marks if arguments.review else check_the_general
    met = check(arguments.games, arguments.seed)
    print("Every target is met." if met else "A target is missed. With few games, that may be luck.")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())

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

# The targets: what the General must score against each level, and against any rule of thumb.
LEAST_SCORES = {Level.RECRUIT: 0.85, Level.CAPTAIN: 0.60}
LEAST_AGAINST_A_RULE = 0.5


class Option(NamedTuple):
    """What somebody can tell at a glance about keeping one card."""

    rank: int
    from_the_top: int  # 0 for the highest card of the hand
    wars: int  # how many of the other's choices would then give a war
    wins: int  # and how many a win on the totals
    expected: Prospect  # if the other keeps their highest card
    has_the_top_card: bool  # no card in the other's hand beats this hand's highest
    leads: bool  # this seat's deck is at least as large


def rule(preference: Callable[[Option], tuple[int, ...]]) -> Player:
    """Return a player who keeps the card with the greatest preference, and of those that tie the highest."""

    def player(game: Game, seat: Seat, seed: str) -> int:
        options = _options(game, seat)
        return max(PLACES, key=lambda place: (*preference(options[place]), options[place].rank))

    return player


def _options(game: Game, seat: Seat) -> list[Option]:
    view = view_from(game, seat)
    mine = view.mine.hand
    theirs = view.theirs.hand
    descending = sorted(PLACES, key=lambda place: -mine[place])
    options = []
    for place, row in enumerate(prospects(view)):
        their_highest = theirs.index(max(theirs)) if len(row) > 1 else 0
        option = Option(
            rank=mine[place],
            from_the_top=descending.index(place),
            wars=sum(prospect.wars > 0 for prospect in row),
            wins=sum(prospect.margin > 0 and not prospect.wars for prospect in row),
            expected=row[their_highest],
            has_the_top_card=max(mine) >= max(theirs),
            leads=view.mine.cards >= view.theirs.cards,
        )
        options.append(option)
    return options


def seek_war_if(condition: bool, card: Option) -> tuple[int]:
    """Return a preference for wars if the condition holds, and otherwise against them."""
    if condition:
        return (card.wars,)
    return (-card.wars,)


def best_answer_to(level: Level) -> Player:
    """Return a player who keeps Review's best card against this level."""
    return lambda game, seat, seed: Position(game, seat, level).best


def careful(game: Game, seat: Seat, seed: str) -> int:
    """Choose by the mix that nobody can exploit, going by the engine's own estimates."""
    mine, _ = solve(worths(prospects(view_from(game, seat))))
    return pick_from_mix(mine, game, seat, seed)


def best_answer_to_the_general(game: Game, seat: Seat, seed: str) -> int:
    """Choose the best answer to the General's own mix: all that knowing its code could gain in a round."""
    view = view_from(game, seat)
    mix = mix_of(Level.GENERAL, view.swapped())
    expected = [sum(map(mul, mix, row)) for row in worths(prospects(view))]
    return expected.index(max(expected))


def player_earning(mark: Mark, against: Level | None) -> Player:
    """Return a player who keeps any card that Review gives this mark, or failing that the next better mark."""

    def player(game: Game, seat: Seat, seed: str) -> int:
        position = Position(game, seat, against)
        marks = [position.judge(place).mark for place in PLACES]
        no_worse = list(Mark)[: list(Mark).index(mark) + 1]
        wanted = [candidate for candidate in no_worse if candidate in marks][-1]
        mix = tuple([int(given is wanted) for given in marks])
        return pick_from_mix(mix, game, seat, seed)

    return player


RULES_OF_THUMB: dict[str, Player] = {
    "keep the lowest": rule(lambda card: (-card.rank,)),
    "keep the second highest": rule(lambda card: (card.from_the_top == 1,)),
    "keep one of the two highest (Auto)": auto_choice,
    "dodge a war": rule(lambda card: (-card.wars,)),
    "seek a war": rule(lambda card: (card.wars,)),
    "seek a war with the top card, else dodge": rule(lambda card: seek_war_if(card.has_the_top_card, card)),
    "seek a war when ahead, else dodge": rule(lambda card: seek_war_if(card.leads, card)),
    "win the totals most often": rule(lambda card: (card.wins,)),
    "win the totals or fight": rule(lambda card: (card.wins + card.wars,)),
    "beat the totals of their lowest three": rule(lambda card: (card.expected.margin > 0 and not card.expected.wars,)),
    "best answer to the Captain": best_answer_to(Level.CAPTAIN),
}
# These weigh all sixteen pairs as the General does, so they are not held to the target.
CALCULATORS: dict[str, Player] = {
    "best answer to the Recruit": best_answer_to(Level.RECRUIT),
    "careful": careful,
    "best answer to the General": best_answer_to_the_general,
}


def report(name: str, first: Player, second: Player, games: int, seed: str) -> float:
    """Play a series, and print and return the first player's score."""
    score = fmean(points for _, points in play_series((first, second), games, seed))
    print(f"{score:6.1%}  {name}", flush=True)
    return score


def check_the_general(games: int, seed: str) -> bool:
    """Print the General's score against each rival, and return whether it meets every target."""

    def against(name: str, rival: Player) -> float:
        return report(name, player_of(Level.GENERAL), rival, games, seed)

    print("The General's score against:")
    met = [against(level, player_of(level)) >= least for level, least in LEAST_SCORES.items()]
    met += [against(name, rival) >= LEAST_AGAINST_A_RULE for name, rival in RULES_OF_THUMB.items()]
    for name, rival in CALCULATORS.items():
        against(name, rival)
    return all(met)


def check_the_marks(games: int, seed: str) -> bool:
    """Print the scores of players who always earn one mark, and return whether a better mark always scores more."""
    met = []
    for level in None, Level.CAPTAIN:
        rival = player_of(level) if level else careful
        name = level or "a careful player"
        scores = [report(f"{mark} against {name}", player_earning(mark, level), rival, games, seed) for mark in Mark]
        met.append(scores == sorted(scores, reverse=True))
    for better, worse in (Mark.BEST, Mark.FAIR), (Mark.FAIR, Mark.POOR):
        name = f"{better} against {worse}"
        score = report(name, player_earning(better, None), player_earning(worse, None), games, seed)
        met.append(score > 0.5)
    return all(met)


def tables_topped(decks: Decks, seed: str, tables: int = 20, players: int = 20) -> float:
    """Return how often par takes or shares first place at a table of random attempts.

    The attempts are not those that the pick tried.
    """
    par = par_of(decks)
    topped = 0
    for table in range(tables):
        if all(random_attempt(decks, f"{seed}:{table}:{player}") <= par for player in range(players)):
            topped += 1
    return topped / tables


def measure_the_daily_pick(days: int, seed: str) -> None:
    """Print what picking a deal costs, and how par fares on the picked deals and on each day's first candidate."""
    seconds = []
    tried = 0
    picked = []
    unpicked = []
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
    if arguments.review:
        met = check_the_marks(arguments.games, arguments.seed)
    else:
        met = check_the_general(arguments.games, arguments.seed)
    if not met:
        print("A target is missed. With few games, that may be luck.")
        return 1
    print("Every target is met.")
    return 0


if __name__ == "__main__":
    sys.exit(main())

"""Measure the shares of the achievements that `casualty-war simulate --achievements` cannot: those outside Classic."""

import argparse
from collections import Counter
from collections.abc import Iterator
from random import Random

from bot.models.achievements import ACHIEVEMENTS, Arena, Performance
from bot.models.modes import Mode
from bot.models.story import story_of
from engine import Game, Level, TacticsRecord, choose, deal, hold
from engine.tactics import TACTICS_ROUNDS

COMES_BACK = 0.8  # the share of days on which the assumed player finishes the daily deal
DAYS = 1_000_000


def captains_games(rival: Level, games: int, arena: Arena) -> Iterator[Performance]:
    for number in range(games):
        seed = f"rarity:{arena.name}:{rival}:{number}"
        decks = deal(seed, "salt")
        game, reserves = Game.start(decks, TACTICS_ROUNDS), []
        while not game.outcome:
            reserves.append((choose(Level.CAPTAIN, game, 0, seed), choose(rival, game, 1, seed)))
            game, _ = hold(game, reserves[-1]).play()
        story = story_of(TacticsRecord(decks, TACTICS_ROUNDS, reserves=tuple(reserves)))
        yield Performance(story, 0, arena=arena, mode=Mode.TACTICS, level=rival if arena is Arena.BOT else None)


def daily_streaks() -> Counter[int]:
    """How many finished attempts were the nth in a row."""
    chance, streak, streaks = Random("rarity"), 0, Counter[int]()
    for _ in range(DAYS):
        streak = streak + 1 if chance.random() < COMES_BACK else 0
        if streak:
            streaks[streak] += 1
    return streaks


def shares(games: int) -> dict[str, float]:
    performances = list(captains_games(Level.CAPTAIN, games, Arena.PEOPLE))
    for level in Level:
        performances += captains_games(level, games, Arena.BOT)
    streaks, found = daily_streaks(), {}
    for each in ACHIEVEMENTS:
        if each.arena is Arena.DAILY:
            found[each.key] = sum(times for days, times in streaks.items() if days >= each.streak) / streaks.total()
        elif not each.is_in_classic:
            found[each.key] = sum(map(each.met_by, performances)) / games
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=4000, help="of each pairing")
    for key, share in shares(parser.parse_args().games).items():
        print(f"{key:<16}{share:.3f}")


if __name__ == "__main__":
    main()

"""Measure the shares of the achievements that `casualty-war simulate --achievements` cannot: those outside Classic."""

import argparse
from collections import Counter
from collections.abc import Iterator
from random import Random

from bot.features.daily.model import DAYS_FORGIVEN
from bot.games.model.achievements import ACHIEVEMENTS, AchievementScope, Performance
from bot.games.model.modes import TACTICS
from bot.games.model.play import Choice
from bot.games.model.story import Story
from engine import Game, Level, TacticsRecord, choose, deal, hold
from engine.tactics import TACTICS_ROUNDS

COMES_BACK = 0.8  # the share of days on which the assumed player finishes the daily deal
DAYS = 1_000_000


def captains_games(rival: Level, games: int, scope: AchievementScope) -> Iterator[Performance]:
    for number in range(games):
        seed = f"rarity:{scope.name}:{rival}:{number}"
        decks = deal(seed, "salt")
        game, reserves = Game.start(decks, TACTICS_ROUNDS), []
        while not game.outcome:
            reserves.append((choose(Level.CAPTAIN, game, 0, seed), choose(rival, game, 1, seed)))
            game, _ = hold(game, reserves[-1]).play()
        replay = TacticsRecord(decks, TACTICS_ROUNDS, reserves=tuple(reserves)).play()
        story = Story.of(replay, TACTICS, [(Choice(first), Choice(second)) for first, second in reserves])
        yield Performance(
            story, 0, scope=scope, mode=TACTICS.key, level=rival if scope is AchievementScope.BOT else None
        )


def daily_streaks() -> Counter[int]:
    """How many finished attempts were the nth in a row."""
    chance, streak, missed, streaks = Random("rarity"), 0, 0, Counter[int]()
    for _ in range(DAYS):
        if chance.random() < COMES_BACK:
            streak, missed = 1 if missed > DAYS_FORGIVEN else streak + 1, 0
            streaks[streak] += 1
        else:
            missed += 1
    return streaks


def shares(games: int) -> dict[str, float]:
    performances = list(captains_games(Level.CAPTAIN, games, AchievementScope.PEOPLE))
    for level in Level:
        performances += captains_games(level, games, AchievementScope.BOT)
    streaks, found = daily_streaks(), {}
    for each in ACHIEVEMENTS:
        if each.scope is AchievementScope.DAILY:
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

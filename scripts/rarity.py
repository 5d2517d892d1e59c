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
    """Play Tactics between the Captain and the rival, and yield the Captain's performance in each game."""
    level = rival if scope is AchievementScope.BOT else None
    for number in range(games):
        seed = f"rarity:{scope.name}:{rival}:{number}"
        decks = deal(seed, "salt")
        game = Game.start(decks, TACTICS_ROUNDS)
        reserves = []
        while not game.outcome:
            reserves.append((choose(Level.CAPTAIN, game, 0, seed), choose(rival, game, 1, seed)))
            game, _ = hold(game, reserves[-1]).play()
        replay = TacticsRecord(decks, TACTICS_ROUNDS, reserves=tuple(reserves)).play()
        story = Story.of(replay, TACTICS, [(Choice(first), Choice(second)) for first, second in reserves])
        yield Performance(story, 0, scope=scope, mode=TACTICS.key, level=level)


def daily_streaks() -> Counter[int]:
    """Simulate a player who comes back on most days. Count their finished attempts by the streak that each reached."""
    chance = Random("rarity")
    streak = 0
    missed = 0
    streaks = Counter[int]()
    for _ in range(DAYS):
        if chance.random() < COMES_BACK:
            streak = 1 if missed > DAYS_FORGIVEN else streak + 1
            missed = 0
            streaks[streak] += 1
        else:
            missed += 1
    return streaks


def shares(games: int) -> dict[str, float]:
    """Return, by key, the share of games or daily attempts that earn each achievement outside Classic."""
    performances = list(captains_games(Level.CAPTAIN, games, AchievementScope.PEOPLE))
    for level in Level:
        performances += captains_games(level, games, AchievementScope.BOT)
    streaks = daily_streaks()
    share_by_key = {}
    for achievement in ACHIEVEMENTS:
        if achievement.scope is AchievementScope.DAILY:
            long_enough = sum(times for days, times in streaks.items() if days >= achievement.streak)
            share_by_key[achievement.key] = long_enough / streaks.total()
        elif not achievement.is_in_classic:
            share_by_key[achievement.key] = sum(map(achievement.met_by, performances)) / games
    return share_by_key


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=4000, help="of each pairing")
    for key, share in shares(parser.parse_args().games).items():
        print(f"{key:<16}{share:.3f}")


if __name__ == "__main__":
    main()

"""Whole games of Tactics between two ways of choosing."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeAlias

from engine.cards import Seat, deal
from engine.game import Game
from engine.odds import final_score
from engine.opponents import Level, choose
from engine.record import Replay
from engine.tactics import TACTICS_ROUNDS, Reserve, has_choice, hold

# From a game, a seat and a seed to a reserve. It is asked only when it has a choice.
Player: TypeAlias = Callable[[Game, Seat, str], Reserve]
Players: TypeAlias = tuple[Player, Player]


def player_of(level: Level) -> Player:
    return partial(choose, level)


def play_between(players: Players, game: Game, seed: str) -> Replay:
    """Play a game to its end. The players are in seat order."""
    games, rounds = [game], []
    while not game.outcome:
        first, second = (
            player(game, seat, seed) if has_choice(game, seat) else None for seat, player in enumerate(players)
        )
        game, played = hold(game, (first, second)).play()
        games.append(game)
        rounds.append(played)
    return Replay(tuple(games), tuple(rounds), game.outcome)


def play_series(players: Players, games: int, seed: str, limit: int = TACTICS_ROUNDS) -> Iterator[tuple[Replay, float]]:
    """Fresh deals with the seats alternating, each with the first player's points: 1, a half or 0."""
    for number in range(games):
        swapped = number % 2 == 1
        seated = (players[1], players[0]) if swapped else players
        replay = play_between(seated, Game.start(deal(seed, str(number)), limit), f"{seed}:{number}")
        assert replay.outcome
        points = final_score(replay.outcome.winner)
        yield replay, 1 - points if swapped else points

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

# A way of choosing: it takes a game, a seat and a seed, and returns a reserve. It is asked only when it has a choice.
Player: TypeAlias = Callable[[Game, Seat, str], Reserve]
Players: TypeAlias = tuple[Player, Player]


def player_of(level: Level) -> Player:
    """Return the player that chooses as this level does."""
    return partial(choose, level)


def play_between(players: Players, game: Game, seed: str) -> Replay:
    """Play a game to its end. The players are in seat order."""
    games = [game]
    rounds = []
    while not game.outcome:
        first = _ask(players[0], game, 0, seed)
        second = _ask(players[1], game, 1, seed)
        game, played = hold(game, (first, second)).play()
        games.append(game)
        rounds.append(played)
    return Replay(tuple(games), tuple(rounds), game.outcome)


def play_series(players: Players, games: int, seed: str, limit: int = TACTICS_ROUNDS) -> Iterator[tuple[Replay, float]]:
    """Play fresh deals with the seats alternating. Yield each replay with the first player's points: 1, a half or 0."""
    for number in range(games):
        swapped = number % 2 == 1
        seated = (players[1], players[0]) if swapped else players
        replay = play_between(seated, Game.start(deal(seed, str(number)), limit), f"{seed}:{number}")
        assert replay.outcome
        points = final_score(replay.outcome.winner)
        if swapped:
            points = 1 - points
        yield replay, points


def _ask(player: Player, game: Game, seat: Seat, seed: str) -> Reserve:
    """Return the card that a player keeps back, or None if their seat has no choice."""
    return player(game, seat, seed) if has_choice(game, seat) else None

"""The live chance of winning a Tactics game."""

from engine.game import Game
from engine.odds import chance


def tactics_chance(game: Game) -> float:
    """Seat 0's chance while both hands are open and no choice is known, a draw counting half."""
    return chance(game)

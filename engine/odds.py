"""The live chance of winning, from what a spectator knows."""

from math import log, sqrt, tanh

from engine.game import Game


def chance(game: Game) -> float:
    """Seat 0's chance of winning, a draw counting half. Only a finished game gives 0 or 1."""
    if game.outcome:
        return 0.5 if game.outcome.winner is None else 1.0 - game.outcome.winner
    first, second = game.cards
    strength = [
        sum(card.rank - 8 for card in deck[unseen:])
        for deck, unseen in zip(game.decks, game.unseen, strict=True)
    ]
    log_odds = (log(first) - log(second)) * (1.3 + 6 / game.rounds_left)
    log_odds += 0.1 * (strength[0] - strength[1]) / sqrt(first + second)
    return 0.5 + 0.499 * tanh(log_odds / 2)

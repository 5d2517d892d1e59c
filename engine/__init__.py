"""The rules of Casualty War. The names below are the public API; the modules behind them may change."""

from engine.cards import Card
from engine.dealing import commitment, deal
from engine.game import Ending, Game, Outcome
from engine.odds import chance
from engine.record import Record, RecordError
from engine.round import Result, Round

__all__ = [
    "Card",
    "Ending",
    "Game",
    "Outcome",
    "Record",
    "RecordError",
    "Result",
    "Round",
    "chance",
    "commitment",
    "deal",
]

"""The rules of Casualty War. The names below are the public API; the modules behind them may change."""

from engine.cards import Card, commitment, deal
from engine.game import Ending, Game, Outcome
from engine.odds import chance
from engine.opponents import Level, choose
from engine.record import Record, RecordError, TacticsRecord
from engine.round import Result, Round
from engine.tactics import hand, hold
from engine.tactics_odds import tactics_chance

__all__ = [
    "Card",
    "Ending",
    "Game",
    "Level",
    "Outcome",
    "Record",
    "RecordError",
    "Result",
    "Round",
    "TacticsRecord",
    "chance",
    "choose",
    "commitment",
    "deal",
    "hand",
    "hold",
    "tactics_chance",
]

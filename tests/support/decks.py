"""Decks that play out in a known way."""

import json
from pathlib import Path

from engine import Record
from engine.cards import PACK

FIXTURES = Path(__file__).parents[1] / "fixtures"
CASES = {case["name"]: case for case in map(json.loads, (FIXTURES / "cases.jsonl").read_text().splitlines())}


def decks_of(name):
    return Record.from_json(CASES[name]).decks


CHALLENGER_WINS = decks_of("no cards left")
OPPONENT_WINS = CHALLENGER_WINS[::-1]
DRAW = decks_of("both short by the same: a draw")
LONG_GAME = decks_of("a whole game, 13")  # 30 rounds
# Three wars, the first tied five times: all eight battles that 52 cards allow, and nearly every card falls.
_REST = [card for card in PACK if card not in PACK[:3]]
LARGEST_TABLE = (*PACK[:3], *_REST), (*PACK[:3], *_REST[:30], *_REST[36:], *_REST[30:36])

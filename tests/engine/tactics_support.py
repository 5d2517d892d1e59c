"""Tactics games for the tests to look at."""

import json

from tests.support.decks import FIXTURES

_LINES = (FIXTURES / "tactics-cases.jsonl").read_text().splitlines()
TACTICS_CASES = {case["name"]: case for case in map(json.loads, _LINES)}

"""The rules of Tactics, and its record."""

import pytest

from engine import TacticsRecord
from tests.engine.tactics_support import TACTICS_CASES


@pytest.mark.parametrize("name", TACTICS_CASES)
def test_case(name):
    games, rounds, outcome = TacticsRecord.from_json(TACTICS_CASES[name]).replay()
    expect = TACTICS_CASES[name]["expect"]
    assert outcome == (expect["winner"], expect["ending"])
    assert [list(map(str, deck)) for deck in games[-1].decks] == expect["final_decks"]
    assert [(r.result, r.winner, sorted(str(c.card) for c in r.casualties), list(r.cards)) for r in rounds] == [
        (r["result"], r["winner"], sorted(r["casualties"]), r["cards"]) for r in expect["rounds"]
    ]

"""The rules of Classic, dealing, records and brackets, without the bot."""

import json
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import Card, Game, Record, RecordError, commitment, deal
from engine.bracket import Bracket, seeding
from engine.cards import DOUBLE_PACK
from tests.support.decks import CASES


@st.composite
def positions(draw):
    cards = draw(st.permutations(DOUBLE_PACK))
    first = draw(st.integers(0, 52))
    second = draw(st.integers(0, 52))
    return Record((tuple(cards[:first]), tuple(cards[52 : 52 + second])), draw(st.none() | st.integers(1, 60)))


@pytest.mark.parametrize("name", CASES)
def test_case(name):
    games, rounds, outcome = Record.from_json(CASES[name]).replay()
    expect = CASES[name]["expect"]
    assert outcome == (expect["winner"], expect["ending"])
    assert [list(map(str, deck)) for deck in games[-1].decks] == expect["final_decks"]
    assert [(r.result, r.winner, sorted(str(c.card) for c in r.casualties), list(r.cards)) for r in rounds] == [
        (r["result"], r["winner"], sorted(r["casualties"]), r["cards"]) for r in expect["rounds"]
    ]


@given(positions())
def test_no_card_is_made_or_lost(record):
    fallen = []
    for game, played in Game.start(record.decks, record.round_limit).play_out():
        fallen += [laid.card for laid in played.casualties]
        assert Counter([*game.decks[0], *game.decks[1], *fallen]) == Counter(record.decks[0] + record.decks[1])
        assert game.cards == played.cards


@given(positions())
def test_swapping_the_decks_mirrors_the_game(record):
    straight = record.replay()
    swapped = record._replace(decks=record.decks[::-1]).replay()
    assert [game.decks for game in straight.games] == [game.decks[::-1] for game in swapped.games]
    assert straight.outcome.ending == swapped.outcome.ending
    assert (straight.outcome.winner, swapped.outcome.winner) in [(0, 1), (1, 0), (None, None)]


@given(positions())
def test_a_record_survives_being_written_and_read(record):
    _, rounds, (winner, ending) = record.replay()
    stored = record._replace(status="finished", rounds_played=len(rounds), winner=winner, ending=ending)
    read = Record.from_json(json.loads(json.dumps(stored.to_json())))
    assert read == stored
    assert read.replay() == record.replay()


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if "secret" in case][:5])
def test_the_deal_follows_from_secret_and_salt(name):
    case = CASES[name]
    assert deal(case["secret"], case["salt"]) == Record.from_json(case).decks
    assert commitment(case["secret"]) == case["commitment"]


@pytest.mark.parametrize("typed", ["10H", "10h", "TH", "th", "10♥", "10♥️", "T♡", " 10 h "])
def test_cards_as_people_type_them(typed):
    assert Card.parse(typed) == Card(10, "H")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"salt": "1"}, "do not deal these decks"),
        ({"commitment": "00"}, "commitment"),
        ({"winner": 1, "ending": "too_few_cards"}, "winner is seat 1, but the rules give seat 0"),
        ({"winner": 0, "ending": "round_limit"}, "ending is round_limit"),
        ({"rounds_played": 3}, "says 3 rounds"),
        ({"status": "playing", "rounds_played": 99}, "the rules end it after round 22"),
        ({"ending": "resigned", "winner": None, "rounds_played": 2}, "needs a winner"),
        ({"format": 2}, "later"),
        ({"round_limit": 0}, "round_limit"),
        ({"decks": [["AS"], ["1X"]]}, "deck 2: unknown card '1X'"),
        ({"decks": [["AS", "AS"], ["as"]]}, "a third copy of AS"),
    ],
)
def test_a_bad_record_names_its_cause(change, cause):
    with pytest.raises(RecordError, match=cause):
        Record.from_json(CASES["a whole game, 1"] | change).replay()


@pytest.mark.parametrize(
    ("stored", "outcome"),
    [({"status": "void"}, None), ({"status": "playing"}, None), ({"ending": "resigned", "winner": 1}, (1, "resigned"))],
)
def test_a_game_cut_short_is_played_only_so_far(stored, outcome):
    replayed = Record.from_json(CASES["a whole game, 1"] | stored | {"rounds_played": 4}).replay()
    assert len(replayed.rounds) == 4
    assert replayed.outcome == outcome


@pytest.mark.parametrize("players", range(2, 65))
def test_any_field_gives_one_champion_and_one_loss_each(players):
    chance = random.Random(players)
    bracket = Bracket(seeding("secret", "1", range(1, players + 1)))
    losers = []
    while ready := [each for each in bracket.pairings() if each.ready]:
        seated = [player for each in ready for player in each.players]
        assert len(seated) == len(set(seated))
        pairing = chance.choice(ready)
        seat = chance.randrange(2)
        bracket = bracket._replace(results=bracket.results | {(pairing.number, seat)})
        losers.append(pairing.players[1 - seat])
    assert sorted([*losers, bracket.last_standing]) == list(range(1, players + 1))


def test_the_engine_needs_only_the_standard_library():
    check = "import sys, engine, engine.bracket; assert engine.Game"
    root = Path(__file__).parents[2]
    assert subprocess.run([sys.executable, "-S", "-c", check], cwd=root, check=False).returncode == 0

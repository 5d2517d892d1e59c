"""The rules of Tactics, and its record."""

import json
from collections import Counter
from random import Random

import pytest

from engine import Ending, Game, Record, RecordError, TacticsRecord, commitment, deal, hand, hold
from engine.cards import PACK, SEATS
from engine.record import record_from_json
from engine.tactics import has_choice, view_from
from tests.support.tactics_positions import TACTICS_CASES, WORKED_CHOICE, position, positions, random_games, swapped


@pytest.mark.parametrize("name", TACTICS_CASES)
def test_case(name):
    games, rounds, outcome = TacticsRecord.from_json(TACTICS_CASES[name]).replay()
    expect = TACTICS_CASES[name]["expect"]
    assert outcome == (expect["winner"], expect["ending"])
    assert [list(map(str, deck)) for deck in games[-1].decks] == expect["final_decks"]
    assert [(r.result, r.winner, sorted(str(c.card) for c in r.casualties), list(r.cards)) for r in rounds] == [
        (r["result"], r["winner"], sorted(r["casualties"]), r["cards"]) for r in expect["rounds"]
    ]


WHOLE_GAME = TACTICS_CASES["a whole game, 4"]  # 18 rounds
RESERVES = WHOLE_GAME["reserves"]


def any_reserves(game, random):
    return tuple(random.randrange(4) if has_choice(game, seat) else None for seat in SEATS)


def test_no_card_is_made_or_lost():
    for games, rounds, _ in random_games():
        dealt = Counter(games[0].decks[0] + games[0].decks[1])
        fallen = []
        for game, played in zip(games[1:], rounds, strict=True):
            fallen += [laid.card for laid in played.casualties]
            assert Counter([*game.decks[0], *game.decks[1], *fallen]) == dealt


def test_swapping_the_seats_mirrors_every_round():
    random = Random(1)
    for game in positions():
        reserves = any_reserves(game, random)
        straight = hold(game, reserves).play()[0]
        mirrored = hold(swapped(game), reserves[::-1]).play()[0]
        assert swapped(mirrored)._replace(outcome=None) == straight._replace(outcome=None)
        assert bool(straight.outcome) == bool(mirrored.outcome)
        if straight.outcome:
            assert straight.outcome.ending == mirrored.outcome.ending
            assert (straight.outcome.winner, mirrored.outcome.winner) in [(0, 1), (1, 0), (None, None)]


def test_a_view_counts_as_seen_just_the_cards_that_were_shown():
    """`hold` moves cards past the mark of the unseen, so this follows each card. One pack makes them all differ."""
    random = Random(1)
    for _ in range(60):
        cards = tuple(random.sample(PACK, len(PACK)))
        cut = random.randint(5, 47)
        game = Game.start((cards[:cut], cards[cut:]), 40)
        shown = set()
        while not game.outcome:
            shown.update(hand(game, 0), hand(game, 1))
            for seat in SEATS:
                seen = [card.rank - 8 for card in game.decks[seat][4:] if card in shown]
                side = view_from(game, seat).mine
                assert side.seen == len(seen)
                assert side.seen_strength == sum(seen)
                assert side.cards == game.cards[seat]
            held = hold(game, any_reserves(game, random))
            game, played = held.play()
            shown.update(held.decks[0][: played.depth], held.decks[1][: played.depth])


def test_a_deck_of_three_shows_them_and_has_no_choice():
    game = position("AS KS QS", "2S 3S 4S 5S", sizes=(3, 4))
    assert [(len(hand(game, seat)), has_choice(game, seat)) for seat in SEATS] == [(3, False), (4, True)]


@pytest.mark.parametrize(
    ("reserves", "cause"),
    [
        ((0, 0), "seat 0's reserve 0 is impossible: a deck of three"),
        ((None, None), "seat 1's reserve is missing"),
        ((None, 4), "seat 1's reserve 4 is impossible"),
        ((None, -1), "seat 1's reserve -1 is impossible"),
        ((None, True), "seat 1's reserve True is impossible"),
    ],
)
def test_hold_names_an_impossible_reserve(reserves, cause):
    with pytest.raises(ValueError, match=cause):
        hold(position("AS KS QS", "2S 3S 4S 5S", sizes=(3, 9)), reserves)


def test_nothing_is_held_once_the_game_is_over():
    with pytest.raises(ValueError, match="the game is over"):
        hold(TacticsRecord.from_json(WORKED_CHOICE).play().games[-1], (0, None))


def test_a_record_has_the_fields_of_a_classic_one_and_survives_being_written():
    assert TacticsRecord._fields == (*Record._fields, "reserves")
    record = TacticsRecord(deal("s", "1"), 40, "s", "1", commitment("s"), "finished", 1, 0, Ending.RESIGNED, ((0, 3),))
    written = json.loads(json.dumps(record.to_json()))
    assert written["format"] == 2
    assert written["mode"] == "tactics"
    assert written["reserves"] == [[0, 3]]
    assert record_from_json(written) == record
    assert record.replay().outcome == (0, "resigned")


def test_a_replays_games_show_the_hands_that_were_chosen_from():
    games, rounds, _ = TacticsRecord.from_json(WHOLE_GAME).replay()
    for game, played, reserves in zip(games[:-1], rounds, RESERVES, strict=True):
        for seat in SEATS:
            flipped = [card for place, card in enumerate(hand(game, seat)) if place != reserves[seat]]
            assert [laid.card for laid in played.opening[seat]] == flipped


def test_no_round_limit_means_what_it_does_in_classic():
    assert TacticsRecord.from_json(WORKED_CHOICE | {"round_limit": None}).play().games[0].rounds_left == 500


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"reserves": RESERVES[:5]}, "round 6: the reserves of seats 0 and 1 are missing"),
        ({"reserves": None}, "round 1: the reserves of seats 0 and 1 are missing"),
        ({"reserves": [*RESERVES, [0, 0]]}, "round 19: surplus reserves"),
        ({"reserves": [[0, 0], [None, 1]]}, "round 2: seat 0's reserve is missing"),
        ({"reserves": [[0, 0], [1]]}, "round 2: seat 1's reserve is missing"),
        ({"reserves": [[0, "AS"]]}, "round 1: seat 1's reserve 'AS' is impossible"),
        ({"reserves": [[True, 0]]}, "round 1: seat 0's reserve True is impossible"),
        ({"reserves": [[0, 1, 2]]}, "round 1: the reserves must be a pair"),
        ({"reserves": 3}, '"reserves" must be a list'),
        ({"decks": ["AS KS QS", "2S 3S 4S 5S"], "reserves": [[0, 0]]}, "round 1: seat 0's .* a deck of three"),
        ({"status": "playing", "rounds_played": 3}, "round 4: surplus"),
        ({"status": "playing", "rounds_played": 3, "reserves": RESERVES[:2]}, "round 3: .* missing"),
        ({"status": "playing"}, "the rules end it after round 18"),
        ({"rounds_played": 3}, "says 3 rounds"),
        ({"secret": "s", "salt": "1"}, "do not deal these decks"),
        ({"mode": "classic"}, '"mode" must be "tactics"'),
        ({"format": 1}, '"format" must be 2'),
        ({"format": 3}, "later"),
    ],
)
def test_a_bad_record_names_its_cause(change, cause):
    with pytest.raises(RecordError, match=cause):
        record_from_json(WHOLE_GAME | change).replay()


@pytest.mark.parametrize("rounds_played", [4, None])
@pytest.mark.parametrize(
    ("stored", "outcome"),
    [({"status": "void"}, None), ({"status": "playing"}, None), ({"ending": "resigned", "winner": 1}, (1, "resigned"))],
)
def test_a_game_cut_short_is_played_only_so_far(stored, outcome, rounds_played):
    record = TacticsRecord.from_json(WHOLE_GAME | stored | {"rounds_played": rounds_played, "reserves": RESERVES[:4]})
    replayed = record.replay()
    assert len(replayed.rounds) == 4
    assert replayed.outcome == outcome


def test_a_tactics_record_is_never_played_as_classic():
    with pytest.raises(RecordError, match="format"):
        Record.from_json(WORKED_CHOICE)
    assert type(record_from_json(WORKED_CHOICE | {"format": None, "mode": None})) is TacticsRecord
    assert type(record_from_json({"decks": WORKED_CHOICE["decks"]})) is Record

"""The bot's choices in Tactics, and the estimates behind them."""

import os
import subprocess
import sys
from collections import Counter
from itertools import pairwise
from operator import mul
from pathlib import Path
from random import Random
from statistics import fmean

import pytest

from engine import Level, Result, choose, hold
from engine.cards import SEATS
from engine.duel import play_series, player_of
from engine.equilibrium import solve
from engine.opponents import PARTS_OF_A_CARD, auto_choice, mix_of, prospects
from engine.tactics import has_choice, view_from
from tests.support.tactics_positions import choices, disguised, position, positions, swapped

CHOOSERS = {**{level.value: player_of(level) for level in Level}, "auto": auto_choice}
WORKED = position("AS 9H 6D 2C", "KC QD 9S 5H")


@pytest.mark.parametrize("name", CHOOSERS)
def test_a_choice_is_blind_to_hidden_cards_and_to_order(name):
    random = Random(1)
    chooser = CHOOSERS[name]
    for game, seat in choices():
        assert chooser(disguised(game, random), seat, "seed") == chooser(game, seat, "seed")


@pytest.mark.parametrize("name", CHOOSERS)
def test_a_deck_of_three_gets_no_reserve_and_its_opponent_one(name):
    game = position("AS KS QS", "2S 3S 4S 5S", sizes=(3, 9))
    assert CHOOSERS[name](game, 0, "seed") is None
    assert CHOOSERS[name](game, 1, "seed") in range(4)


def test_the_general_plays_either_seat_alike():
    for game, seat in choices()[::4]:
        assert mix_of(Level.GENERAL, view_from(game, seat)) == mix_of(Level.GENERAL, view_from(swapped(game), 1 - seat))


def test_the_captain_keeps_the_first_of_its_highest_cards():
    assert choose(Level.CAPTAIN, position("4S KH 2D KS", "2S 3S 4S 5S"), 0, seed="any") == 1


def test_the_stand_in_keeps_either_of_the_two_highest():
    kept = Counter(auto_choice(position("4S KH 2D 9S", "2S 3S 4S 5S"), 0, str(seed)) for seed in range(400))
    assert kept == pytest.approx({1: 200, 3: 200}, abs=35)


def test_one_seed_gives_each_round_and_seat_a_chance_of_its_own():
    rounds = [WORKED._replace(round_limit=2000, rounds_played=number) for number in range(1600)]
    first, second = ([choose(Level.RECRUIT, game, seat, "secret") for game in rounds] for seat in SEATS)
    for pairs in zip(first, second, strict=True), pairwise(first):
        assert list(Counter(pairs).values()) == pytest.approx([100] * 16, abs=35)


def test_choices_are_the_same_in_another_process():
    program = (
        "from engine import *\n"
        "games = [Game.start(deal('s', str(number)), 40) for number in range(40)]\n"
        "print(*(choose(level, game, 0, 'seed') for level in Level for game in games))"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", program], cwd=Path(__file__).parents[2], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    )
    assert first == second


def test_the_general_mixes_where_no_one_card_is_right():
    mixes = [mix_of(Level.GENERAL, view_from(game, seat)) for game, seat in choices()[::2]]
    assert fmean(max(mix) < sum(mix) for mix in mixes) > 0.05


def test_the_general_dodges_the_war_that_would_knock_it_out():
    game = position("9S 8H 3D 2C", "9C KD QS JH", sizes=(8, 30))
    assert {choose(Level.GENERAL, game, 0, str(seed)) for seed in range(20)} == {0}


@pytest.mark.parametrize(("level", "least"), [(Level.RECRUIT, 0.8), (Level.CAPTAIN, 0.58)])
def test_the_general_beats_the_other_levels(level, least):
    """This catches only a General gone wrong. `scripts/tactics_rivals.py` measures the real targets."""
    assert fmean(points for _, points in play_series((player_of(Level.GENERAL), player_of(level)), 100, "test")) > least


def test_prospects_agree_with_the_rules():
    for game in positions()[::4]:
        options = [range(4) if has_choice(game, seat) else [None] for seat in SEATS]
        for mine, row in zip(options[0], prospects(view_from(game, 0)), strict=True):
            for theirs, prospect in zip(options[1], row, strict=True):
                after, played = hold(game, (mine, theirs)).play()
                assert prospect.wars == len(played.wars)
                assert prospect.margin == played.totals[0] - played.totals[1]
                foreseen = not played.wars or (played.result is Result.UNFINISHED and min(game.cards) < 9)
                if after.outcome and foreseen:
                    share = {0: 1, 1: 0, None: 0.5}[after.outcome.winner]
                    assert prospect.worth == share * sum(game.cards) * PARTS_OF_A_CARD


def test_neither_side_can_better_a_solution():
    random = Random(1)
    for _ in range(600):
        rows = random.choice([1, 4, 4])
        columns = random.choice([1, 4, 4])
        spread = random.choice([1, 2, 10_000])
        gains = [[random.randint(-spread, spread) for _ in range(columns)] for _ in range(rows)]
        mine, theirs = solve(gains)
        assert min(mine + theirs) >= 0
        assert sum(mine) == sum(theirs) > 0
        assured = min(sum(map(mul, mine, column)) for column in zip(*gains, strict=True))
        assert assured == max(sum(map(mul, theirs, row)) for row in gains)

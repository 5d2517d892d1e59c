"""The estimate of each player's chance in Tactics."""

from collections import defaultdict
from random import Random
from statistics import fmean

import pytest

from engine import Level, tactics_chance
from engine.duel import play_series, player_of
from engine.odds import final_score
from engine.tactics_odds import FEATURE_NAMES
from engine.tactics_odds_weights import BANDS, WEIGHTS
from tests.support.tactics_positions import disguised, position, positions, random_games, swapped


def test_the_weights_were_fitted_to_these_features():
    assert tuple(WEIGHTS) == FEATURE_NAMES
    assert {len(row) for row in WEIGHTS.values()} == {len(BANDS)}


def test_only_a_finished_game_is_certain():
    for game in positions():
        assert 0 < tactics_chance(game) < 1
    for games, _, outcome in random_games():
        assert tactics_chance(games[-1]) == final_score(outcome.winner)


def test_swapping_the_seats_mirrors_it_exactly():
    for game in positions():
        assert tactics_chance(swapped(game)) == 1 - tactics_chance(game)


def test_it_is_blind_to_hidden_cards_and_to_order():
    random = Random(1)
    for game in positions():
        assert tactics_chance(disguised(game, random)) == tactics_chance(game)


def test_the_better_hand_is_the_favourite():
    assert tactics_chance(position("AS KS 9S 8S", "2H 3H 8H 7H")) > 0.55
    assert tactics_chance(position("AS KS 9S 8S", "8H 9H KH AH")) == 0.5


@pytest.mark.slow
def test_each_fifth_of_its_range_comes_true():
    """This catches only a model gone wrong. `scripts/fit_tactics_odds.py --check` measures the real target."""
    errors = defaultdict(list)
    captain = player_of(Level.CAPTAIN)
    for (games, _, outcome), _ in play_series((captain, captain), 500, "test"):
        score = final_score(outcome.winner)
        for forecast in map(tactics_chance, games[:-1]):
            for said, happened in (forecast, score), (1 - forecast, 1 - score):
                errors[int(said * 5)].append(happened - said)
    assert len(errors) == 5
    for fifth in errors.values():
        assert abs(fmean(fifth)) < 0.06

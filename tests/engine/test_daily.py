"""How the daily deal is picked, and how its par and stars are worked out."""

import math
from itertools import count

import pytest

from engine import Game, Level, choose, daily, deal, forecast, hold
from engine.daily import DAILY_ROUNDS, DailyScore, Pick, best_line, par_of, pick_deal, random_attempt, rewards_good_play
from engine.measures import LEAD
from engine.review import Mark, Position
from engine.tactics import has_choice

SALT = "2027-03-10"


def points(decks, keep):
    """Return the points that choosing by `keep` scores against the Captain, as the bot plays it."""
    game = Game.start(decks, DAILY_ROUNDS)
    while not game.outcome:
        mine = keep(game) if has_choice(game, 0) else None
        game, _ = hold(game, (mine, choose(Level.CAPTAIN, game, 1, ""))).play()
    return DailyScore.of(game).points


def keep_best(game):
    return Position(game, 0, Level.CAPTAIN, LEAD).best


def test_par_is_the_score_of_reviews_best_cards():
    deals = [deal(str(number), SALT) for number in range(40)]
    pars = [par_of(decks) for decks in deals]
    assert pars == [points(decks, keep_best) for decks in deals]
    assert {DailyScore(par).knockout_round is None for par in pars} == {True, False}


def test_the_pick_is_the_same_everywhere_and_reads_no_further_than_it_must():
    secrets = map(str, count())
    assert pick_deal(secrets, SALT) == Pick("2", 42)
    assert next(secrets) == "3"


@pytest.mark.slow
def test_on_the_deal_picked_good_play_beats_the_highest_card_and_fresh_random_attempts():
    secret, par = pick_deal(map(str, count()), "2027-03-11")
    decks = deal(secret, "2027-03-11")
    assert best_line(decks).traps >= daily.TRAPS_WANTED
    assert par == par_of(decks) > points(decks, lambda game: choose(Level.CAPTAIN, game, 0, ""))
    by_chance = [points(decks, lambda game, n=n: choose(Level.RECRUIT, game, 0, f"fresh {n}")) for n in range(200)]
    assert sum(each > par for each in by_chance) <= 6


@pytest.mark.parametrize("error", [-1e-14, 1e-14])
def test_par_does_not_hang_on_the_last_digits_of_a_platforms_erf(monkeypatch, error):
    deals = [deal(str(number), SALT) for number in range(60)]
    lines = list(map(best_line, deals))
    monkeypatch.setattr(forecast, "erf", lambda x: math.erf(x) * (1 + error))
    assert list(map(best_line, deals)) == lines


def worst_of_best_lines(game):
    if game.outcome:
        return DailyScore.of(game).points
    places = [None]
    if has_choice(game, 0):
        places = [each for each in range(4) if Position(game, 0, Level.CAPTAIN, LEAD).judge(each).mark is Mark.BEST]
    captains = choose(Level.CAPTAIN, game, 1, "")
    return min(worst_of_best_lines(hold(game, (place, captains)).play()[0]) for place in places)


@pytest.mark.slow
def test_no_deal_is_picked_on_which_a_line_of_best_choices_ends_below_par(monkeypatch):
    monkeypatch.setattr(daily, "RANDOM_ATTEMPTS", 0)
    unfair = []
    for number in range(60):
        decks = deal(str(number), SALT)
        if worst_of_best_lines(Game.start(decks, DAILY_ROUNDS)) < par_of(decks):
            unfair.append(decks)
    assert len(unfair) > 3
    assert not any(rewards_good_play(decks, par_of(decks)) for decks in unfair)


@pytest.mark.parametrize(
    ("score", "poor_choices", "stars"),
    [(21, 5, 3), (20, 12, 3), (990, 3, 3), (19, 2, 2), (-40, 0, 2), (19, 3, 1), (-990, 0, 1)],
)
def test_stars_against_a_par_of_twenty(score, poor_choices, stars):
    assert DailyScore(score).stars(DailyScore(20), poor_choices) == stars


def test_random_attempts_differ():
    decks = deal("0", SALT)
    assert len({random_attempt(decks, str(number)) for number in range(20)}) > 10


def test_with_no_traps_on_offer_it_takes_the_first_deal_that_rewards_good_play(monkeypatch):
    monkeypatch.setattr(daily, "TRAPS_WANTED", DAILY_ROUNDS + 1)
    monkeypatch.setattr(daily, "MOST_CANDIDATES", 20)
    secret, par = pick_deal(map(str, count()), SALT)
    assert secret != "0"
    assert rewards_good_play(deal(secret, SALT), par)


def test_an_endless_run_of_poor_deals_ends_with_the_first(monkeypatch):
    monkeypatch.setattr(daily, "MOST_CANDIDATES", 5)
    monkeypatch.setattr(daily, "MOST_THAT_BEAT_PAR", -1)
    secrets = map(str, count())
    assert pick_deal(secrets, SALT) == Pick("0", par_of(deal("0", SALT)))
    assert next(secrets) == "5"


def test_there_must_be_a_candidate():
    with pytest.raises(ValueError, match="no secret"):
        pick_deal([], SALT)

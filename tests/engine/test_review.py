"""The verdicts that a review gives on choices in Tactics, and the reasons for them."""

from collections import Counter
from random import Random
from statistics import fmean

import pytest

from engine import Ending, Game, Level, TacticsRecord, deal, hand, hold
from engine.duel import play_series, player_of
from engine.measures import CHANCE, LEAD
from engine.opponents import choose
from engine.review import Consequence, Fate, Mark, Position, review_game
from engine.tactics import has_choice
from tests.support.tactics_positions import any_positions, choices, disguised, position, swapped

OPPONENTS = (None, Level.RECRUIT, Level.CAPTAIN)
each_measure = pytest.mark.parametrize("measure", [CHANCE, LEAD], ids=["chance", "lead"])


def played_out(game, reserves):
    """Play the round, and return seat 0's `Consequence` as read from it."""
    after, played = hold(game, reserves).play()
    is_too_short = min(game.cards) < 3 + 6 * len(played.wars)
    fate = None
    if after.outcome and (is_too_short or not played.wars):
        fate = {0: Fate.WIN, 1: Fate.LOSS, None: Fate.DRAW}[after.outcome.winner]
    return Consequence(tuple(war.rank for war in played.wars), played.totals, fate)


def record_of(seed, keep, level, limit=40):
    game = Game.start(deal(seed, "review"), limit)
    reserves = []
    while not game.outcome:
        reserves.append((keep(game) if has_choice(game, 0) else None, choose(level, game, 1, seed)))
        game, _ = hold(game, reserves[-1]).play()
    return TacticsRecord(deal(seed, "review"), limit, reserves=tuple(reserves))


@each_measure
@pytest.mark.parametrize("against", OPPONENTS)
def test_a_verdict_is_blind_to_hidden_cards_to_order_and_to_the_seat(against, measure):
    random = Random(1)
    for game, seat in choices()[::5]:
        kept = random.randrange(4)
        seen = Position(game, seat, against, measure)
        other_way = Position(swapped(disguised(game, random)), 1 - seat, against, measure)
        assert other_way.judge(kept) == seen.judge(kept)


@each_measure
def test_the_best_card_is_marked_best_and_equal_ranks_are_marked_alike(measure):
    for game, seat in choices()[::5]:
        verdicts = list(map(Position(game, seat, None, measure).judge, range(4)))
        by_rank = {}
        for card, verdict in zip(hand(game, seat), verdicts, strict=True):
            assert verdicts[verdict.best].mark is Mark.BEST
            assert by_rank.setdefault(card.rank, verdict[2:]) == verdict[2:]


@each_measure
@pytest.mark.parametrize("against", OPPONENTS)
def test_a_reason_is_true_when_both_rounds_are_played(against, measure):
    random = Random(1)
    met = Counter()
    for game in any_positions():
        seen = Position(game, 0, against, measure)
        verdict = seen.judge(random.randrange(4))
        if verdict.mark is Mark.BEST:
            continue
        they_kept = choose(against or Level.RECRUIT, game, 1, str(random.random()))
        theirs, kept, best, *_ = seen.reason(verdict, they_kept)
        assert kept == played_out(game, (verdict.kept, theirs))
        assert best == played_out(game, (verdict.best, theirs))
        assert verdict.after_best > verdict.after_kept
        assert theirs == they_kept or against is not Level.CAPTAIN
        assert measure is LEAD or 0 <= verdict.after_kept < verdict.after_best <= 100
        met.update([kept.fate, best.fate, len(kept.wars)])
    assert set(met) >= {*Fate, None, 0, 1, 2}


def test_a_war_that_both_choices_start_is_told_of_both():
    seen = Position(position("4S 9H AD 5C", "9C 4D 2S 4H"), 0)
    verdict = seen.judge(0)
    assert verdict.best == 2
    assert seen.reason(verdict, 1)[:3] == (1, Consequence((9,), (28, 15), None), Consequence((9, 4), (18, 15), None))


def test_a_war_that_the_best_card_cannot_dodge_is_not_said_to_be_dodged():
    seen = Position(position("6S 2H 10D JC", "6C JD JS KH"), 0, Level.CAPTAIN)
    verdict = seen.judge(1)
    _, kept, best, *_ = seen.reason(verdict, 3)
    assert kept.wars == best.wars == (11, 6)
    assert seen.reason(verdict._replace(best=3, after_best=verdict.after_kept), 3).best.wars == (6,)


def test_a_risk_of_losing_the_last_round_is_in_points_of_chance_and_in_the_daily_deal_in_cards():
    game = position("7S 2H 9D AC", "QC 2D 4S 2C", limit=1)
    by_chance, by_lead = (Position(game, 0, Level.CAPTAIN, measure) for measure in (CHANCE, LEAD))
    assert by_chance.judge(0)[1:4] == (1, pytest.approx(25, abs=1), 100)  # a sure win, or a 7 against a queen
    assert by_lead.judge(0)[1:4] == (1, pytest.approx(-6, abs=0.5), 6)  # 6 ahead, or 12 either way at those odds
    assert by_chance.reason(by_chance.judge(0), 0)[:3] == (
        0,
        Consequence((2,), (25, 8), None),
        Consequence((), (30, 8), Fate.WIN),
    )


def test_in_the_daily_deals_last_round_the_expected_lead_is_the_score():
    compared = 0
    for game in any_positions()[:500]:
        game = game._replace(round_limit=1)
        seen = Position(game, 0, Level.CAPTAIN, LEAD)
        captains = choose(Level.CAPTAIN, game, 1, "")
        rounds = [hold(game, (place, captains)).play() for place in range(4)]
        if any(played.wars for _, played in rounds):
            continue
        if any(after.outcome.ending is not Ending.ROUND_LIMIT for after, _ in rounds):
            continue
        leads = [after.cards[0] - after.cards[1] for after, _ in rounds]
        assert [seen.judge(place).after_kept for place in range(4)] == leads
        compared += 1
    assert compared > 100


def test_a_real_choice_that_hides_the_cost_gives_way_to_a_likely_one():
    seen = Position(position("9S 4H 3D 2C", "AC 9D QS JH", limit=1, sizes=(40, 30)), 0, Level.RECRUIT)
    verdict = seen.judge(3)
    assert seen.reason(verdict, 0).theirs == 0
    assert seen.reason(verdict, 1).theirs == 0  # with their 9 kept there is no war, whatever I keep


def test_there_is_no_verdict_without_a_choice():
    game = position("AS KS QS", "2S 3S 4S 5S", sizes=(3, 9))
    with pytest.raises(ValueError, match="no choice"):
        Position(game, 0).judge(0)
    with pytest.raises(ValueError, match="impossible"):
        Position(game, 1).judge(4)


@pytest.mark.slow
def test_taking_the_best_card_beats_the_captain():
    def pupil(game, seat, seed):
        return Position(game, seat, Level.CAPTAIN).best

    assert fmean(points for _, points in play_series((pupil, player_of(Level.CAPTAIN)), 80, "test")) > 0.72


def test_a_game_is_reviewed_with_its_real_rounds_and_without_the_choices_made_by_auto():
    record = record_of("1", lambda game: 0, Level.CAPTAIN)
    whole, in_part = (review_game(record, 0, Level.CAPTAIN, CHANCE, on_auto) for on_auto in ((), range(1, 5)))
    assert [each.played for each in whole.choices[:6]] == list(record.play().rounds[:6])
    assert in_part.choices == whole.choices[4:]


def test_the_chances_of_a_war_are_what_comes_of_playing_it():
    expected = Counter()
    met = Counter()
    for game in any_positions():
        seen = Position(game, 0, Level.CAPTAIN)
        verdict = seen.judge(0)
        captains = choose(Level.CAPTAIN, game, 1, "")
        if verdict.mark is not Mark.BEST and (prize := seen.reason(verdict, captains).kept_prize):
            expected.update({0: prize.chance, 1: prize.risk})
            met[hold(game, (0, captains)).play()[1].winner] += 1
    assert expected.total() > 150
    assert met[0] == pytest.approx(expected[0], rel=0.25)
    assert met[1] == pytest.approx(expected[1], rel=0.15)

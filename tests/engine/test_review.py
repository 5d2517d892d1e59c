from collections import Counter
from random import Random
from statistics import fmean

import pytest

from engine import Level, hand, hold
from engine.duel import player_of, series
from engine.equilibrium import solve
from engine.opponents import mix_of
from engine.prospects import prospects, worths
from engine.review import Mark, Verdict, Why, judge
from engine.tactics import has_choice
from engine.tactics_view import view_from
from tests.engine.tactics_support import choices, disguised, position, swapped

OPPONENTS = (None, Level.RECRUIT, Level.CAPTAIN)


def likely_choices(game, against):
    """Seat 1's reserves, each with its weight."""
    if not has_choice(game, 1):
        return {None: 1}
    mix = mix_of(against, view_from(game, 1)) if against else solve(worths(prospects(view_from(game, 0))))[1]
    return {place: weight for place, weight in enumerate(mix) if weight}


def on_totals(played):
    return 0 if played.wars else {0: 1, 1: -1, None: 0}[played.winner]


@pytest.mark.parametrize("against", OPPONENTS)
def test_a_verdict_is_blind_to_hidden_cards_to_order_and_to_the_seat(against):
    random = Random(1)
    for game, seat in choices()[::5]:
        kept = random.randrange(4)
        assert judge(swapped(disguised(game, random)), 1 - seat, kept, against) == judge(game, seat, kept, against)


def test_every_card_of_the_careful_mix_is_best_and_equal_ranks_are_marked_alike():
    for game, seat in choices()[::5]:
        mix, _ = solve(worths(prospects(view_from(game, seat))))
        verdicts = [judge(game, seat, place) for place in range(4)]
        by_rank = {}
        for place, (card, verdict) in enumerate(zip(hand(game, seat), verdicts, strict=True)):
            assert verdicts[verdict.best].mark is Mark.BEST
            assert by_rank.setdefault(card.rank, verdict[2:]) == verdict[2:]
            if mix[place]:
                assert verdict == Verdict(place, place, 0, Mark.BEST, None)


@pytest.mark.parametrize("against", OPPONENTS)
def test_the_reason_is_true_when_the_rounds_are_played(against):
    random, given = Random(1), Counter()
    for game in [game for game, seat in choices() if seat == 0]:
        verdict = judge(game, 0, random.randrange(4), against)
        if verdict.mark is Mark.BEST:
            continue
        given[verdict.why] += 1
        cases = [
            (weight, hold(game, (verdict.best, theirs)).play()[1], hold(game, (verdict.kept, theirs)).play()[1])
            for theirs, weight in likely_choices(game, against).items()
        ]
        more_wars = sum(weight * (len(best.wars) - len(kept.wars)) for weight, best, kept in cases)
        better_totals = sum(weight * (on_totals(best) - on_totals(kept)) for weight, best, kept in cases)
        higher = hand(game, 0)[verdict.best].rank > hand(game, 0)[verdict.kept].rank
        assert {
            Why.DODGES_WAR: more_wars < 0,
            Why.SEEKS_WAR: more_wars > 0,
            Why.WINS_TOTALS: better_totals > 0 and not higher,
            Why.STRONGER_IN_WAR: higher and any(best.wars for _, best, _ in cases),
            Why.SAVES_HIGH_CARD: higher and game.rounds_left > 1 and any(not best.wars for _, best, _ in cases),
            None: True,
        }[verdict.why]
    assert set(given) >= set(Why)
    assert given[None] < 0.03 * given.total()


@pytest.mark.parametrize(
    ("mine", "theirs", "kept", "best", "why"),
    [
        ("9S 4H 3D 2C", "AC 9D QS JH", 1, 0, Why.DODGES_WAR),
        ("AS 7H 3D 2C", "9C 8D 7S 6H", 1, 0, Why.SEEKS_WAR),
        ("10S 9H 8D 7C", "AC QD JS 3H", 0, 3, Why.WINS_TOTALS),
        ("AS 7H 7D 2C", "9C 8D 7S 6H", 3, 0, Why.STRONGER_IN_WAR),
        ("KS 4H 3D 2C", "AC QD JS 10H", 3, 0, Why.SAVES_HIGH_CARD),
    ],
)
def test_a_plain_mistake_against_the_captain(mine, theirs, kept, best, why):
    verdict = judge(position(mine, theirs), 0, kept, Level.CAPTAIN)
    assert (verdict.best, verdict.why, verdict.mark) == (best, why, Mark.POOR)


def test_there_is_no_verdict_without_a_choice():
    game = position("AS KS QS", "2S 3S 4S 5S", sizes=(3, 9))
    with pytest.raises(ValueError, match="no choice"):
        judge(game, 0, 0)
    with pytest.raises(ValueError, match="impossible"):
        judge(game, 1, 4)


def test_taking_the_best_card_beats_the_captain():
    def pupil(game, seat, seed):
        return judge(game, seat, 0, Level.CAPTAIN).best

    assert fmean(points for _, points in series((pupil, player_of(Level.CAPTAIN)), 80, "test")) > 0.72

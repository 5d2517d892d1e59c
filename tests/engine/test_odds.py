"""The estimate of each player's chance in Classic."""

from collections import defaultdict
from functools import cache
from random import Random
from statistics import fmean

import pytest

from engine import Card, Ending, Game, Outcome
from engine.cards import DOUBLE_PACK, RANKS, Deck
from engine.odds import Features, Side, View, chance, estimate, final_score, spectator_view
from engine.odds_weights import BANDS, WEIGHTS

LIMITS = (*range(1, 22), 40, 500)


def start(random: Random, limit: int | None = None, sizes: tuple[int, int] = (52, 52)) -> Game:
    cards = tuple(random.sample(DOUBLE_PACK, sum(sizes)))
    return Game.start((cards[: sizes[0]], cards[sizes[0] :]), limit)


def in_play(game: Game) -> list[Game]:
    return [game, *[after for after, _ in game.play_out() if not after.outcome]]


@cache
def positions() -> list[Game]:
    random = Random("positions")
    openings = [start(random, limit, sizes) for limit in LIMITS for sizes in ((52, 52), (52, 52), (20, 70), (15, 15))]
    return [game for opening in openings for game in in_play(opening)]


@cache
def forecasts(limit: int | None, deals: int) -> list[tuple[float, float, float]]:
    """Return the chance, the share of cards and the final score for every position of some random games."""
    random = Random(f"forecasts {limit}")
    found = []
    for _ in range(deals):
        games = in_play(start(random, limit))
        outcome = games[-1].play()[0].outcome
        assert outcome
        score = final_score(outcome.winner)
        found += [(chance(game), game.cards[0] / sum(game.cards), score) for game in games]
    return found


def deck(text: str) -> Deck:
    return tuple(map(Card.parse, text.split()))


def test_the_weights_were_fitted_to_these_features() -> None:
    assert tuple(WEIGHTS) == Features._fields
    assert {len(row) for row in WEIGHTS.values()} == {len(BANDS)}
    assert BANDS[0] == 1


@pytest.mark.parametrize("limit", [None, 1, 2, 40])
def test_a_fresh_deal_is_even(limit: int | None) -> None:
    assert chance(start(Random(1), limit)) == 0.5


@pytest.mark.parametrize("ending", Ending)
@pytest.mark.parametrize(("winner", "expected"), [(0, 1.0), (1, 0.0), (None, 0.5)])
def test_a_finished_game_gives_its_result(ending: Ending, winner: int | None, expected: float) -> None:
    game = start(Random(1), sizes=(70, 20))
    assert chance(game._replace(outcome=Outcome(winner, ending))) == expected


def test_an_empty_deck_has_lost() -> None:
    game, _ = Game.start((deck("AS KS QS"), deck("2S 3S 4S"))).play()
    assert chance(game) == 1.0


def test_a_spectator_counts_only_the_seen_ranks() -> None:
    game, _ = Game.start((deck("AS KS QS 2H"), deck("2S 3S 9S AH AD AC KH")), 10).play()
    assert spectator_view(game) == View(Side(7, 1, 6 + 5 + 4 - 6 - 5 + 1), Side(4, 4, 0), rounds_left=9)


def test_swapping_the_seats_mirrors_it_exactly() -> None:
    for game in positions():
        swapped = game._replace(decks=game.decks[::-1], unseen=game.unseen[::-1])
        assert chance(swapped) == 1 - chance(game)


def test_it_is_blind_to_unseen_cards() -> None:
    ace = deck("AS")
    two = deck("2S")
    for game in positions():
        (first, second) = game.decks
        unseen = game.unseen
        stacked = ace * unseen[0] + first[unseen[0] :], two * unseen[1] + second[unseen[1] :]
        assert chance(game._replace(decks=stacked)) == chance(game)


def test_it_is_blind_to_order() -> None:
    random = Random(1)
    for game in positions():
        first, second = (
            cards[:unseen] + tuple(random.sample(cards[unseen:], len(cards) - unseen))
            for cards, unseen in zip(game.decks, game.unseen, strict=True)
        )
        assert chance(game._replace(decks=(first, second))) == chance(game)


def test_a_game_in_play_is_never_certain() -> None:
    ranks = sorted(DOUBLE_PACK)
    lopsided = Game.start((tuple(ranks[3:]), tuple(ranks[:3])), 1)._replace(unseen=(0, 0))
    assert 0.99 < chance(lopsided) < 1
    for game in positions():
        assert 0 < chance(game) < 1


@pytest.mark.parametrize("limit", LIMITS)
def test_a_card_taken_from_the_other_deck_never_hurts(limit: int) -> None:
    for total in 10, 30, 104:
        sizes = [(cards, total - cards) for cards in range(3, total - 2)]
        chances = [estimate(View(Side(mine, mine, 0), Side(theirs, theirs, 0), limit)) for mine, theirs in sizes]
        assert chances == sorted(chances)
        assert chances[0] < 0.5 < chances[-1]


@pytest.mark.parametrize("limit", LIMITS)
def test_higher_seen_ranks_help(limit: int) -> None:
    chances = [estimate(View(Side(20, 0, 4 * (rank - 8)), Side(20, 0, 0), limit)) for rank in RANKS]
    assert chances == sorted(set(chances))


def test_a_lead_is_worth_more_near_the_limit() -> None:
    chances = [estimate(View(Side(58, 40, 0), Side(46, 40, 0), left)) for left in (500, 10, 5, 2, 1)]
    assert chances == sorted(set(chances))


# These samples catch only a model gone wrong. `scripts/fit_odds.py --check` measures the real targets.


@pytest.mark.slow
def test_it_beats_the_share_of_cards() -> None:
    sample = forecasts(None, 1500)
    model = fmean((forecast - score) ** 2 for forecast, _, score in sample)
    plain = fmean((share - score) ** 2 for _, share, score in sample)
    assert model < 0.93 * plain  # 10% below, give or take 1% at this size


@pytest.mark.parametrize(("limit", "deals"), [(None, 1500), (2, 3000), (5, 2000)])
def test_each_fifth_of_its_range_comes_true(limit: int | None, deals: int) -> None:
    errors = defaultdict(list)
    for forecast, _, score in forecasts(limit, deals):
        for said, happened in (forecast, score), (1 - forecast, 1 - score):
            errors[int(said * 5)].append(happened - said)
    assert len(errors) == 5
    for fifth in errors.values():
        assert abs(fmean(fifth)) < 0.04  # about three standard errors

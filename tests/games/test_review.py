"""Review: its pages through the real bot, the truth of its words, and its size."""

import re
from random import Random

import pytest

from bot.core.languages import catalogues
from bot.core.people import Person
from bot.core.wording import Wording
from bot.games.boards.review import SYMBOLS, review_post
from bot.games.review import Review
from engine import Card, Ending, Level, Result, choose, hand, hold
from engine.cards import rank_name, with_seat
from engine.game import MAX_ROUNDS
from engine.game_review import Account, GameReview, Judged
from engine.review import Consequence, Fate, Mark, Position, Reason, Verdict
from tests.engine.tactics_support import position, swapped
from tests.engine.test_review import any_positions
from tests.support import tactics
from tests.support.phone import phone
from tests.support.sizes import size_faults
from tests.support.stored import stored_game
from tests.support.texts import TEXTS

TALLEST = 640
A_CARD = r"`(\w+)([♣♦♥♠])\ufe0e`"


async def keep_the_lowest(live, board):
    while tactics.is_in_play(board):
        cards = hand((await stored_game(live.db, tactics.match_id(board))).game, 0)
        await tactics.choose(live, live.ann, board, 0, cards.index(min(cards)))
    return board


async def lost_to_auto(live):
    board = await live.deal(mode="tactics", rounds=6)
    await live.press(live.bob, board, "Auto")
    return await keep_the_lowest(live, board)


def changes(text):
    return [int(each.replace("−", "-")) for each in re.findall(r": ([+−]?\d+)$", text, re.MULTILINE)]


async def test_a_review_is_private_and_only_of_ones_own_choices(live):
    board = await lost_to_auto(live)
    review = await live.press(live.ann, board, "Review")
    assert review.private
    assert re.fullmatch(r"🧭 Your choices cost \d+ points\. Luck (cost|gave you) \d+\.", review.content)
    assert sum(map(review.text.count, SYMBOLS.values())) == (await live.game())["rounds_played"]
    start, end = map(int, re.search(r"went from (\d+)% to (\d+)%", review.text).groups())
    assert start + sum(changes(review.text)) == end
    assert "no choice yourself" in (await live.press(live.bob, board, "Review")).content
    assert (await live.press(live.cy, board, "Review")).text == TEXTS.NOT_YOUR_REVIEW


async def test_the_arrows_step_in_place_through_each_choice_that_was_not_best_the_costliest_first(live):
    review = await live.press(live.ann, await lost_to_auto(live), "Review")
    summary, costs = review.text, []
    mistakes = summary.count(SYMBOLS[Mark.FAIR]) + summary.count(SYMBOLS[Mark.POOR])
    for page in range(2, mistakes + 2):
        await live.press(live.ann, review, "▶")
        assert f"Page {page} of {mistakes + 1}" in review.text
        assert len(review.files) == 1
        costs += map(int, re.findall(r"cost about (\d+) points? of your chance", review.content))
    assert len(costs) > 1
    assert costs == sorted(costs, reverse=True)
    for _ in range(mistakes):
        await live.press(live.ann, review, "◀")
    assert (review.text, len(review.files)) == (summary, 0)


async def test_with_pictures_off_a_page_still_shows_both_hands(live):
    await live.run(live.mod, "settings", pictures=False)
    review = await live.press(live.ann, await lost_to_auto(live), "Review")
    await live.press(live.ann, review, "▶")
    assert not review.files
    assert len(re.findall(r"^(Your hand|Theirs): `(\S+ ){3}\S+`$", review.text, re.MULTILINE)) == 2


async def test_the_daily_deal_is_counted_in_cards_against_the_captains_known_choice(live):
    board = await keep_the_lowest(live, await live.run(live.ann, "daily"))
    review = await live.press(live.ann, board, "Review")
    assert re.match(r"🧭 Your choices cost \d+ cards\.", review.content)
    end = re.search(r"lead went from 0 to (\S+) cards", review.text)[1]
    assert sum(changes(review.text)) == int(end.replace("−", "-"))
    assert ("A knockout counts" in review.text) == ("knockout" in board.text)
    await live.press(live.ann, review, "▶")
    assert "cards of your score" in review.content
    assert "The Captain was sure to keep" in review.text


async def test_no_page_is_given_of_a_game_in_play_or_of_classic(live):
    classic = await live.win(live.ann, live.bob)
    in_play = await live.deal(mode="tactics")
    for board in classic, in_play:
        for custom_id in (f"cw:review:{tactics.match_id(board)}", f"cw:review_page:{tactics.match_id(board)}:1"):
            assert (await live.press(live.ann, board, custom_id=custom_id)).text == TEXTS.OUTDATED


PLAYERS = Person(1, "Ann"), Person(2, "Bob")


def review_of(choices, seat=0, against=None, in_cards=False):
    game = GameReview(tuple(choices), Account(50, -100, -100, 100, 100))
    return Review(1, seat, against, in_cards, Ending.RESIGNED, game)


def page_of(game, seat, kept, they_kept, against=None):
    """The text about this choice, or None if it was best."""
    seen = Position(game, seat, against)
    verdict = seen.judge(kept)
    if verdict.mark is Mark.BEST:
        return None
    choice = Judged(1, (hand(game, 0), hand(game, 1)), game.cards, they_kept, verdict, seen.reason(verdict, they_kept))
    return review_post(Wording("en-US"), PLAYERS, review_of([choice], seat, against), 1).embeds[0].description


def place_of(cards, named):
    rank, suit = named
    return cards.index(Card.parse(rank + suit))


def true_sentences(game, seat, mine, theirs):
    """All that may be said of a round, found by playing it."""
    after, played = hold(game, with_seat((theirs, theirs), seat, mine)).play()
    card, my_total, their_total = hand(game, seat)[mine], played.totals[seat], played.totals[1 - seat]
    if not played.wars:
        yield {
            seat: f"No war: you win the round, {my_total} to {their_total}",
            1 - seat: f"No war: they win the round, {their_total} to {my_total}",
            None: f"No war: a stalemate, at {my_total} each",
        }[played.winner]
        if not after.outcome and card in hand(after, seat):
            yield f"Your {rank_name(card.rank)} returns to your hand"
    else:
        plurals = {11: "jacks", 12: "queens", 13: "kings", 14: "aces"}
        ranks = ", ".join(f"**{plurals.get(war.rank, f'{war.rank}s')}**" for war in played.wars)
        yield f"A war of {ranks}" if len(played.wars) == 1 else f"Wars of {ranks}"
        if played.wars[0].battles:
            first_up = [rank_name(laid[0].card.rank) for laid in played.wars[0].battles[0].up]
            which = "it" if len(played.wars) == 1 else "the first"
            yield f"You start {which} with {first_up[seat]}, they with {first_up[1 - seat]}"
    if played.result is Result.UNFINISHED:
        yield {
            seat: "They run short of cards, so you win the game",
            1 - seat: "You run short of cards, so you lose the game",
            None: "You both run short of cards, so the game is a draw",
        }[after.outcome.winner]
    elif after.outcome:
        yield {seat: "You win the game", 1 - seat: "You lose the game", None: "The game is a draw"}[
            after.outcome.winner
        ]


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("against", [None, Level.RECRUIT, Level.CAPTAIN])
def test_every_sentence_of_a_reason_is_true_when_the_round_is_played(against, seat):
    random, pages = Random(seat), 0
    for game in any_positions():
        game = swapped(game) if seat else game
        mine, theirs = hand(game, seat), hand(game, 1 - seat)
        kept, they_kept = random.randrange(4), choose(against or Level.RECRUIT, game, 1 - seat, str(random.random()))
        if not (text := page_of(game, seat, kept, they_kept, against)):
            continue
        _, _, their_choice, _, you_kept, after_kept, best_was, after_best = text.splitlines()
        named = [place_of(theirs, each) for each in re.findall(A_CARD, their_choice)]
        assert [theirs[place] for place in named[:1]] == ([] if they_kept is None else [theirs[they_kept]])
        assert mine[place_of(mine, re.search(A_CARD, you_kept).groups())] == mine[kept]
        for heading, told in (you_kept, after_kept), (best_was, after_best):
            place = place_of(mine, re.search(A_CARD, heading).groups())
            truths = set(true_sentences(game, seat, place, named[-1] if named else None))
            assert set(told.removesuffix(".").split(". ")) <= truths, text
        assert after_kept != after_best
        pages += 1
    assert pages > 400


@pytest.mark.parametrize(
    ("game", "against", "kept", "they_kept", "after_kept", "after_best"),
    [
        (
            position("4S 9H AD 5C", "9C 4D 2S 4H"),
            *(None, 0, 1),
            "A war of **9s**. You start it with 4, they with 4.",
            "Wars of **9s**, **4s**. You start the first with A, they with 4.",
        ),
        (
            position("6S 2H 10D JC", "6C JD JS KH"),
            *(Level.CAPTAIN, 1, 3),
            "Wars of **jacks**, **6s**. You start the first with 2, they with K.",
            "Wars of **jacks**, **6s**. You start the first with 10, they with K.",
        ),
        (
            position("7S 2H 9D AC", "QC 2D 4S 2C", limit=1),
            *(Level.CAPTAIN, 0, 0),
            "A war of **2s**. You start it with 7, they with Q.",
            "No war: you win the round, 30 to 8. You win the game.",
        ),
    ],
)
def test_the_words_for_a_position(game, against, kept, they_kept, after_kept, after_best):
    lines = page_of(game, 0, kept, they_kept, against).splitlines()
    assert (lines[-3], lines[-1]) == (after_kept, after_best)


def wordiest(fate=None):
    tens, wars = (Card.parse("10S"),) * 4, Consequence((10, 10, 10), (30, 30), fate)
    return Judged(MAX_ROUNDS, (tens, tens), (52, 52), 0, Verdict(0, 1, 99.5, Mark.POOR), Reason(1, wars, wars))


def test_a_page_that_does_not_exist_gives_the_nearest():
    words, reviewed = Wording("en-US"), review_of([wordiest()] * 2)
    for wanted, nearest in (-1, 0), (3, 2):
        assert (
            review_post(words, PLAYERS, reviewed, wanted).buttons
            == review_post(words, PLAYERS, reviewed, nearest).buttons
        )


@pytest.mark.parametrize("locale", catalogues())
def test_the_longest_review_fits_and_marks_every_round(locale):
    summary, page = (
        review_post(Wording(locale), PLAYERS, review_of([wordiest()] * MAX_ROUNDS), page) for page in (0, 1)
    )
    assert size_faults(summary, locale) == size_faults(page, locale) == []
    assert summary.embeds[0].description.count(SYMBOLS[Mark.POOR]) == MAX_ROUNDS


@pytest.mark.slow
async def test_each_page_of_forty_rounds_fits_a_phone():
    posts = {
        (locale, fate, in_cards, page): review_post(
            Wording(locale), PLAYERS, review_of([wordiest(fate)] * 40, in_cards=in_cards), page
        )
        for locale in catalogues()
        for fate, in_cards, page in [(None, False, 0), (None, True, 0), (None, False, 1), (Fate.DRAW, False, 1)]
    }
    async with phone() as shown:
        heights = await shown.heights(posts)
    assert {name: height for name, height in heights.items() if height > TALLEST} == {}

"""Review: its pages through the real bot, the truth of its words, and its size."""

import re
from itertools import pairwise
from random import Random

import pytest

from bot.core.languages import catalogues
from bot.core.people import Person
from bot.core.wording import Wording
from bot.games.boards import rounds
from bot.games.boards.review import SYMBOLS, review_post
from bot.games.model.story import Review
from engine import Card, Level, Result, TacticsRecord, choose, hand, hold
from engine.cards import rank_name, with_seat
from engine.game import MAX_ROUNDS
from engine.measures import CHANCE, LEAD
from engine.review import Consequence, Fate, GameReview, JudgedChoice, Mark, Position, Prize, Reason, Verdict
from tests.support import tactics
from tests.support.marks import every_language
from tests.support.phone import phone
from tests.support.sizes import size_faults
from tests.support.stored import stored_game
from tests.support.tactics_positions import any_positions, position, swapped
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


def standings(text):
    """Return the two figures of a page, the best card's first."""
    found = re.findall(r"Keeping `\S+`: [<>+]?(−?[\d.]*\d)", text)
    return [float(each.replace("−", "-")) for each in found]


def tally(text):
    return {mark: int(re.search(rf"{SYMBOLS[mark]} (\d+) {mark}", text)[1]) for mark in Mark}


async def test_a_review_is_private_and_only_of_ones_own_choices(live):
    board = await lost_to_auto(live)
    review = await live.press(live.ann, board, "Review")
    assert review.private
    assert sum(tally(review.content).values()) == (await live.game())["rounds_played"]
    assert "no choice yourself" in (await live.press(live.bob, board, "Review")).content
    assert (await live.press(live.cy, board, "Review")).text == TEXTS.NOT_YOUR_REVIEW


async def test_the_first_page_has_the_costliest_choice_and_the_arrows_step_in_place_through_the_others(live):
    review = await live.press(live.ann, await lost_to_auto(live), "Review")
    first_page = review.text
    mistakes = tally(first_page)[Mark.FAIR] + tally(first_page)[Mark.POOR]
    gaps = []
    for page in range(1, mistakes + 1):
        assert f"Page {page} of {mistakes}" in review.text
        assert len(review.files) == 1
        assert not re.search("cost|[Ll]uck", review.text)
        best, kept = standings(review.content)
        gaps.append(best - kept)
        if page < mistakes:
            await live.press(live.ann, review, "▶")
    assert len(gaps) > 1
    for earlier, later in pairwise(gaps):
        assert earlier > later - 1.5  # each figure is rounded
    for _ in range(mistakes - 1):
        await live.press(live.ann, review, "◀")
    assert review.text == first_page


async def test_a_page_tells_what_really_happened_in_its_round(live):
    review = await live.press(live.ann, await lost_to_auto(live), "Review")
    number = int(re.search(r"Round (\d+)", review.content)[1])
    played = TacticsRecord.from_json(await live.game()).play().rounds[number - 1]
    assert f"What happened: {rounds.result(Wording('en-US'), played, PLAYERS)} · kept" in review.text


async def test_with_pictures_off_a_page_still_shows_both_hands(live):
    await live.run(live.mod, "settings", pictures=False)
    review = await live.press(live.ann, await lost_to_auto(live), "Review")
    assert not review.files
    assert len(re.findall(r"^(Your hand|Theirs): `(\S+ ){3}\S+`$", review.text, re.MULTILINE)) == 2


async def test_the_daily_deal_is_counted_in_cards_against_the_captains_known_choice(live):
    board = await keep_the_lowest(live, await live.run(live.ann, "daily"))
    review = await live.press(live.ann, board, "Review")
    assert "expected card lead" in review.content
    best, kept = standings(review.content)
    assert best > kept
    assert "%" not in review.content
    assert "Suppose" not in review.text


async def test_no_page_is_given_of_a_game_in_play_or_of_classic(live):
    classic = await live.win(live.ann, live.bob)
    in_play = await live.deal(mode="tactics")
    for board in classic, in_play:
        for custom_id in (f"cw:review:{tactics.match_id(board)}", f"cw:review_page:{tactics.match_id(board)}:1"):
            assert (await live.press(live.ann, board, custom_id=custom_id)).text == TEXTS.OUTDATED


PLAYERS = Person(1, "Ann"), Person(2, "Bob")


def review_of(choices, seat=0, against=None, in_cards=False):
    return Review(1, seat, against, in_cards, GameReview(tuple(choices)))


def page_of(game, seat, kept, they_kept, against=None, measure=CHANCE):
    """Return the review's page about this choice, or None if the choice was best."""
    seen = Position(game, seat, against, measure)
    verdict = seen.judge(kept)
    if verdict.mark is Mark.BEST:
        return None
    reserves = with_seat((they_kept, they_kept), seat, kept)
    _, played = hold(game, reserves).play()
    hands = hand(game, 0), hand(game, 1)
    choice = JudgedChoice(hands, game.cards, reserves, played, verdict, seen.reason(verdict, they_kept))
    return review_post(Wording("en-US"), PLAYERS, review_of([choice], seat, against, in_cards=measure is LEAD))


def parts_of(page):
    """Return any line on their card, the heading and the consequence of each choice, and any gain."""
    lines = page.embeds[0].description.partition("\n\n")[2].splitlines()
    their_choice = "" if "You kept" in lines[0] else lines.pop(0)
    gain = lines.pop() if lines[-1].startswith("Why") else ""
    return their_choice, *lines[0].split(".** "), *lines[1].split(".** "), gain


def place_of(cards, named):
    rank, suit = named
    return cards.index(Card.parse(rank + suit))


def true_sentences(game, seat, mine, theirs):
    """Play a round, and yield every sentence that may truly be said of it."""
    after, played = hold(game, with_seat((theirs, theirs), seat, mine)).play()
    my_total = played.totals[seat]
    their_total = played.totals[1 - seat]
    if not played.wars:
        yield {
            seat: f"No war: you win the round, {my_total} to {their_total}",
            1 - seat: f"No war: they win the round, {their_total} to {my_total}",
            None: f"No war: a stalemate, at {my_total} each",
        }[played.winner]
    else:
        plurals = {11: "jacks", 12: "queens", 13: "kings", 14: "aces"}
        ranks = ", ".join(f"**{plurals.get(war.rank, f'{war.rank}s')}**" for war in played.wars)
        yield f"A war of {ranks}" if len(played.wars) == 1 else f"Wars of {ranks}"
        if played.wars[0].battles:
            first_up = [rank_name(laid[0].card.rank) for laid in played.wars[0].battles[0].up]
            opening = "Your" if len(played.wars) == 1 else "In the first, your"
            yield f"{opening} {first_up[seat]} fights their {first_up[1 - seat]}"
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
@pytest.mark.slow
def test_every_sentence_of_a_reason_is_true_when_the_round_is_played(against, seat):
    random = Random(seat)
    pages = 0
    for game in any_positions():
        game = swapped(game) if seat else game
        mine = hand(game, seat)
        theirs = hand(game, 1 - seat)
        kept = random.randrange(4)
        they_kept = choose(against or Level.RECRUIT, game, 1 - seat, str(random.random()))
        if not (page := page_of(game, seat, kept, they_kept, against)):
            continue
        their_choice, you_kept, after_kept, best_was, after_best, gain = parts_of(page)
        named = re.search(A_CARD, their_choice)
        supposed = place_of(theirs, named.groups()) if named else they_kept
        assert mine[place_of(mine, re.search(A_CARD, you_kept).groups())] == mine[kept]
        for heading, told in (you_kept, after_kept), (best_was, after_best):
            place = place_of(mine, re.search(A_CARD, heading).groups())
            assert set(told.removesuffix(".").split(". ")) <= set(true_sentences(game, seat, place, supposed))
        if "next hand" in gain:
            best = place_of(mine, re.search(A_CARD, gain).groups())
            after, _ = hold(game, with_seat((supposed, supposed), seat, best)).play()
            assert mine[best] in hand(after, seat)
        assert after_kept != after_best or gain
        pages += 1
    assert pages > 400


@pytest.mark.parametrize("measure", [CHANCE, LEAD], ids=["chance", "lead"])
@pytest.mark.parametrize("against", [None, Level.CAPTAIN])
def test_on_every_page_the_best_card_has_the_higher_figure_and_a_round_that_looks_worse_has_its_gain(against, measure):
    random = Random(2)
    looked_worse = 0
    for game in any_positions():
        they_kept = choose(against or Level.RECRUIT, game, 1, str(random.random()))
        if not (page := page_of(game, 0, random.randrange(4), they_kept, against, measure)):
            continue
        best, kept = re.findall(r"`: (\S+)\.", page.content)
        assert best != kept
        assert standings(page.content) == sorted(standings(page.content), reverse=True)
        _, _, after_kept, _, after_best, gain = parts_of(page)
        loses_more = "they win" in after_best or ("you win the round" in after_kept and "you win" not in after_best)
        if loses_more and "game" not in after_kept + after_best:
            assert gain
            looked_worse += 1
    assert looked_worse > 50


def test_a_game_of_best_choices_has_its_tally_and_no_pages():
    best = wordiest()._replace(verdict=Verdict(0, 0, 50, 50, Mark.BEST), reason=None)
    page = review_post(Wording("en-US"), PLAYERS, review_of([best] * 3))
    assert tally(page.content) == {Mark.BEST: 3, Mark.FAIR: 0, Mark.POOR: 0}
    assert not page.buttons


@pytest.mark.parametrize(
    ("game", "kept", "gain"),
    [
        (position("2S 7H 2D KC", "9C 3D 8S 3H"), 1, "Why: your next hand gets `K♣\ufe0e`, not `7♥\ufe0e`."),
        (position("7S 2H 9D AC", "QC 2D 4S 2C"), 0, "Why: its chance to take the table is 61%, not 25%."),
    ],
)
def test_what_is_gained(game, kept, gain):
    assert parts_of(page_of(game, 0, kept, 0, Level.CAPTAIN))[-1] == gain


@pytest.mark.parametrize(
    ("game", "against", "kept", "they_kept", "after_kept", "after_best"),
    [
        (
            position("4S 9H AD 5C", "9C 4D 2S 4H"),
            *(None, 0, 1),
            "A war of **9s**. Your 4 fights their 4.",
            "Wars of **9s**, **4s**. In the first, your A fights their 4.",
        ),
        (
            position("6S 2H 10D JC", "6C JD JS KH"),
            *(Level.CAPTAIN, 1, 3),
            "Wars of **jacks**, **6s**. In the first, your 2 fights their K.",
            "Wars of **jacks**, **6s**. In the first, your 10 fights their K.",
        ),
        (
            position("7S 2H 9D AC", "QC 2D 4S 2C", limit=1),
            *(Level.CAPTAIN, 0, 0),
            "A war of **2s**. Your 7 fights their Q.",
            "No war: you win the round, 30 to 8. You win the game.",
        ),
    ],
)
def test_the_words_for_a_position(game, against, kept, they_kept, after_kept, after_best):
    _, _, told_of_kept, _, told_of_best, _ = parts_of(page_of(game, 0, kept, they_kept, against))
    assert told_of_kept == after_kept
    assert told_of_best == after_best


def wordiest(fate=None):
    tens = (Card.parse("10S"),) * 4
    wars = Consequence((10, 10, 10), (30, 30), fate)
    _, triple_war = hold(position("10S 9H 8D 2C", "10C 9D 8S 2H"), (3, 3)).play()
    reason = Reason(1, wars, wars, Prize(21, 0.3, 0.7), Prize(21, 0.7, 0.3))
    played = triple_war._replace(number=MAX_ROUNDS)
    return JudgedChoice((tens, tens), (52, 52), (0, 0), played, Verdict(0, 1, 10.1, 10.4, Mark.POOR), reason)


def test_a_page_that_does_not_exist_gives_the_nearest():
    words = Wording("en-US")
    reviewed = review_of([wordiest()] * 2)
    for wanted, nearest in (-1, 0), (3, 1):
        assert (
            review_post(words, PLAYERS, reviewed, wanted).buttons
            == review_post(words, PLAYERS, reviewed, nearest).buttons
        )


@every_language
def test_the_longest_review_fits(locale):
    page = review_post(Wording(locale), PLAYERS, review_of([wordiest()] * MAX_ROUNDS))
    assert size_faults(page, locale) == []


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

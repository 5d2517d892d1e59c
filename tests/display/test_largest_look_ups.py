"""Look-ups and files at their largest, in every language, against Discord's limits."""

import gzip
import json
import random

import pytest

from bot.display import leaderboard, privacy, ratings, replays, review
from bot.display.data_file import LARGEST_FILE, DataFile
from bot.display.post import Download, length
from bot.display.wording import Wording
from bot.languages import catalogues
from bot.models.career import Score
from bot.models.match import Match
from bot.models.people import Person
from bot.models.ranking import Leaderboard, Page, Period, RatingBoard, Season, Standing
from bot.models.rating import Rated, Rating
from bot.models.review import Judged, Review
from bot.models.settings import Settings
from bot.models.terms import Unranked
from bot.models.views import match_view
from engine import Card
from engine.game import MAX_ROUNDS
from engine.review import Mark, Verdict, Why
from tests.support.sizes import size_faults

BIG = 2**63 - 100
NAMES = {"markup": "." * 32, "emoji": "😀" * 32, "right to left": "א" + "😀" * 31}


def resigned_game(name):
    players = Person(BIG, name), Person(BIG + 1, name)
    offer = Match(BIG, BIG, BIG, *players, 500, Unranked.DAILY_LIMIT, "f" * 64, "en-US", Settings(), 60, 4e9)
    return match_view(offer.dealt(BIG, 4e9).settled(4e9).left_by(0, 4e9), BIG)


def every_post(words, name):
    game = resigned_game(name)
    games = [game._replace(id=BIG + number) for number in range(10)]
    yield replays.history(words, game.challenger, Page(games, 99_998, 99_999))
    yield from (replays.replay(words, game, 0), replays.replay(words, game, 1), replays.record_file(words, game))

    standing = Standing(100_000, game.opponent, Score(999_999, 999_999, 99_999), 99_999)
    page, seasons = Page([standing] * 10, 9_998, 9_999), [Season(202612, [standing] * 3, 99_999)] * 12
    yield leaderboard.leaderboard(words, Leaderboard(Period.MONTH, page, game.challenger, standing, seasons))

    rated = Rated(100_000, game.opponent, Rating(999, 0.5, standing.score, rivals=3))
    for own in (rated._replace(place=100_001), rated._replace(place=None, rating=rated.rating._replace(rivals=0))):
        board = RatingBoard(Page([rated] * 10, 9_998, 9_999), game.challenger, own)
        yield ratings.rating_board(words, board, Period.WEEK)

    yield from (privacy.privacy(words), privacy.kept(words, True), privacy.kept(words, False))
    for part, goes_on_after in ((1, None), (999, BIG), (999, None)):
        yield privacy.own_data(words, Download("data.json", b"{}"), part, goes_on_after)


@pytest.mark.parametrize("name", NAMES.values(), ids=NAMES)
@pytest.mark.parametrize("locale", catalogues())
async def test_every_look_up_fits(locale, name):
    words = Wording(locale, pictures=False)
    assert length(replays.choice(words, resigned_game(name))) <= 100
    for post in every_post(words, name):
        assert size_faults(post, locale) == [], post


@pytest.mark.parametrize("rounds", [1, 40, 41, MAX_ROUNDS])
@pytest.mark.parametrize("locale", catalogues())
async def test_a_review_of_any_length_fits_and_marks_every_round(locale, rounds):
    tens = (Card.parse("10S"),) * 4
    for why in Why:
        choices = [Judged(MAX_ROUNDS - at, tens, tens, Verdict(0, 1, 99.5, Mark.POOR, why)) for at in range(rounds)]
        post = review.review(Wording(locale), Review(tuple(reversed(choices)), MAX_ROUNDS + 1))
        assert size_faults(post, locale) == []
        assert post.embeds[0].description.count(review.SYMBOLS[Mark.POOR]) == rounds


@pytest.mark.parametrize("size_limit", [5_000, 300_000, 500 * 2**20])
def test_a_file_fills_up_to_its_limit_and_never_beyond(size_limit):
    dice, file, number = random.Random(1), DataFile({"user_id": "1"}, 1, size_limit), 0
    while not file.is_full:
        number += 1
        file.add([{"id": str(number), "secret": dice.randbytes(500).hex()}])
    content = file.finish().content
    assert 0 <= min(size_limit, LARGEST_FILE) - len(content) < 1500
    assert len(json.loads(gzip.decompress(content))["games"]) == file.last_id == number - 1

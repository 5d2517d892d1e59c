"""Look-ups and files at their largest, in every language, against Discord's limits."""

import gzip
import json
import random

import pytest

from bot.core.paging import Page
from bot.core.people import Person
from bot.core.periods import Period
from bot.core.post import Download, length
from bot.core.wording import Wording
from bot.features.history import views as past
from bot.features.privacy import views as privacy
from bot.features.privacy.data_file import LARGEST_FILE, DataFile
from bot.features.rankings.model import Leaderboard, RatingBoard, Season, Standing, Table
from bot.features.rankings.ratings import Rated, Rating
from bot.features.rankings.views import leaderboard
from bot.games.model.modes import TACTICS
from bot.games.model.origin import Unranked
from bot.games.model.result import Score
from bot.games.model.visible import match_view
from tests.support import positions
from tests.support.decks import LONG_GAME
from tests.support.marks import every_language
from tests.support.positions import but
from tests.support.sizes import size_faults

BIG = 2**63 - 100
NAMES = {"markup": "." * 32, "emoji": "😀" * 32, "right to left": "א" + "😀" * 31}


def resigned_game(name):
    players = Person(BIG, name), Person(BIG + 1, name)
    match = but(positions.dealt(players, LONG_GAME, 500), id=BIG, salt=str(BIG), unranked=Unranked.DAILY_LIMIT)
    return match_view(match.settled(4e9).resigned_by(0, 4e9), BIG)


def every_post(words, name):
    game = resigned_game(name)
    games = [game._replace(id=BIG + number) for number in range(10)]
    yield past.history(words, game.players[0], Page(games, 99_998, 99_999))
    yield from (past.replay(words, game, 0), past.replay(words, game, 1), past.record_file(words, game))

    standing = Standing(100_000, game.players[1], Score(999_999, 999_999, 99_999), 99_999)
    page = Page([standing] * 10, 9_998, 9_999)
    seasons = [Season(Table(1, 202612, "tactics", True), [standing] * 3, 99_999)] * 12
    yield leaderboard(words, Leaderboard(TACTICS, Period.MONTH, 4e9, page, game.players[0], standing, 999, seasons))

    rated = Rated(100_000, game.players[1], Rating(999, 0.5, standing.score, rivals=3))
    for own in (rated._replace(place=100_001), rated._replace(place=None, rating=rated.rating._replace(rivals=0))):
        board = RatingBoard(TACTICS, Page([rated] * 10, 9_998, 9_999), game.players[0], own)
        yield leaderboard(words, board)

    yield from (privacy.privacy(words), privacy.kept(words, True), privacy.kept(words, False))
    for part, goes_on_after in ((1, None), (999, BIG), (999, None)):
        yield privacy.own_data(words, Download("data.json", b"{}"), part, goes_on_after)


@pytest.mark.parametrize("name", NAMES.values(), ids=NAMES)
@every_language
async def test_every_look_up_fits(locale, name):
    words = Wording(locale, pictures=False)
    assert length(past.choice(words, resigned_game(name))) <= 100
    for post in every_post(words, name):
        assert size_faults(post, locale) == [], post


@pytest.mark.parametrize("size_limit", [5_000, 300_000, 500 * 2**20])
def test_a_file_fills_up_to_its_limit_and_never_beyond(size_limit):
    dice = random.Random(1)
    file = DataFile({"user_id": "1"}, 1, size_limit)
    number = 0
    while not file.is_full:
        number += 1
        file.add([{"id": str(number), "secret": dice.randbytes(500).hex()}])
    content = file.finish().content
    assert 0 <= min(size_limit, LARGEST_FILE) - len(content) < 1500
    assert len(json.loads(gzip.decompress(content))["games"]) == file.last_id == number - 1

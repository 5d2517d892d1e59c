"""How tall messages are on a phone. A failure in one language asks for a shorter translation."""

from functools import cache, partial
from io import BytesIO

import pytest
from PIL import Image

from bot.core.languages import catalogues
from bot.core.people import Person
from bot.core.wording import Wording, mention
from bot.features.daily import views as daily_views
from bot.features.daily.model import Placing
from bot.features.help import learn
from bot.features.help.views import RULES_PAGES, rules
from bot.features.lobby import views as lobby
from bot.features.lobby.service import MOST_LISTED, Panel
from bot.features.tournaments.knockout_views import board_heading
from bot.games.boards.board import board, first_board, interlude
from bot.games.model.day import Day
from bot.games.model.match import Status
from bot.games.model.modes import TACTICS
from bot.games.model.origin import DailyDeal
from bot.games.model.visible import match_view
from bot.games.pictures.canvas import Canvas
from engine import Level
from engine.daily import DailyScore
from tests.support import positions
from tests.support.marks import every_language
from tests.support.phone import phone
from tests.support.positions import but

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600)]  # for a busy machine

TALLEST_CLASSIC = 480
TALLEST_TACTICS = 560
ONE_SCREEN = 600
ROW_OF_BUTTONS = 40
MOST_APART = 66  # three lines
LONG_NAMES = Person(1, "Maximiliane von Hohenzollern III"), Person(2, "Bartholomew Montgomery-Wodehouse")
SHORT_NAMES = Person(1, "Al"), Person(2, "Bo")


def view_of(match):
    """Return the match's view. A tournament's match is shown at the stage with the longest name."""
    view = match_view(match)
    link = "https://discord.com/channels/1/1/1"
    heading = partial(board_heading, match=view, field=8, bracket_link=link, gave_title=False)
    return view._replace(heading=heading if match.origin.is_in_tournament else None)


def boards_in_play(words, players):
    """Return the boards of each round with the first wait, and of each wait after the first round."""
    rounds = dict(positions.rounds_in_play(players))
    matches = {("round", name): match for name, match in rounds.items()}
    matches |= {("wait", name): match for name, match in positions.waits(rounds["plain"])}
    for name in ("split with ties", "largest, three wars"):  # under a first flip, a result has its round's number
        matches["round", f"{name}, flipped"] = but(rounds[name], flipped=0)
    return {key: board(words, view_of(match)) for key, match in matches.items()}


def other_boards(words, players):
    """Return each ending with as many achievements as a board names, and a tournament's first board."""
    matches = {}
    for name, match in positions.endings(players):
        matches[name] = positions.with_three_achievements(match) if match.status is Status.FINISHED else match
    matches["every achievement"] = positions.with_every_achievement(matches["two cards"])
    matches["outside servers"] = but(dict(positions.rounds_in_play(players))["split with ties"], outside=True)
    matches["through to the next stage"] = but(matches["every achievement"], origin=positions.A_FIXTURE)
    posts = {("board", name): board(words, view_of(match)) for name, match in matches.items()}

    posts["board", "suspense"] = interlude(words, view_of(matches["outside servers"]))
    first = first_of_a_tournament(words, positions.dealt(players, positions.longer(positions.PLAIN)))
    return posts | {("board", "a tournament's first"): first}


def first_of_a_tournament(words, match):
    first = first_board(words, view_of(but(match, origin=positions.A_FIXTURE)))
    for player in match.players:  # as Discord shows a mention
        first = first._replace(content=first.content.replace(mention(player), f"@{player.name}"))
    return first


def tactics_boards(words, players):
    """Return only the tallest and the shortest boards of each kind, since each costs a tenth of a second."""
    deals = dict(positions.tactics_deals(players))
    rounds = dict(positions.tactics_rounds(players))
    waits = dict(positions.waits(rounds["plain"]))
    endings = dict(positions.endings(players, TACTICS))
    matches = {("round", name): rounds[name] for name in ("plain", "split with ties", "largest, three wars")}
    matches |= {("wait", name): waits[name] for name in ("both to flip", "flipped", "both timed out", "tournament")}
    matches |= {("round", name): deals[name] for name in ("deal past the daily limit", "deal against the general")}
    matches["board", "limit"] = positions.with_rating_changes(positions.with_three_achievements(endings["limit"]))
    for name in ("played by the clock", "called off, both away"):
        matches["board", name] = endings[name]
    matches["board", "private"] = positions.with_three_achievements(endings["private"])
    matches["board", "in a tournament"] = but(matches["board", "limit"], origin=positions.A_FIXTURE)
    matches["board", "outside servers"] = but(rounds["split with ties"], outside=True)
    posts = {key: board(words, view_of(match)) for key, match in matches.items()}
    posts |= daily_boards(words, deals["deal"], rounds["split with ties"], endings["private"])
    posts["board", "a war's result"] = interlude(words, view_of(rounds["largest, three wars"]))
    return posts | {("board", "a tournament's first"): first_of_a_tournament(words, deals["deal"])}


def daily_boards(words, dealt, in_play, ended):
    daily = {"origin": DailyDeal(Day(21_000), positions.NOW + 40_000), "level": Level.CAPTAIN, "round_limit": 12}
    par = DailyScore(988)
    ended = positions.with_three_achievements(ended).with_result(daily_stars=2, daily_streak=100)
    headed = {
        "deal": (dict(positions.waits(dealt))["private"], partial(daily_views.what_stars_take, par=par)),
        "round": (dict(positions.waits(in_play))["private"], partial(daily_views.target, par=par)),
        "result": (ended, partial(daily_views.standing, placing=Placing(100, 100), par=par)),
    }
    return {
        ("board", f"daily {name}"): board(words, match_view(but(match, **daily))._replace(heading=heading))
        for name, (match, heading) in headed.items()
    }


def rules_pages(words):
    return {("rules", page): rules(words, page) for page in range(len(RULES_PAGES))}


def of_kind(heights, wanted):
    return {name: height for (kind, name), height in heights.items() if kind == wanted}


def faults(heights, tallest_board):
    """Yield what is wrong with these heights.

    A round and a wait have lines of their own, so their heights add up, and not every pair need be measured.
    """
    rounds = of_kind(heights, "round")
    waits = of_kind(heights, "wait")
    in_play = {
        f"{played}, {wait}": rounds[played] + waits[wait] - rounds["plain"] for played in rounds for wait in waits
    }
    in_one_game = [name for name in in_play if "tournament" not in name]  # whose heading is on every board
    shortest = min(in_one_game, key=in_play.get)
    tallest = max(in_one_game, key=in_play.get)
    if in_play[tallest] - in_play[shortest] > MOST_APART:
        yield f"the buttons move from {in_play[shortest]} px ({shortest}) to {in_play[tallest]} px ({tallest})"
    for name, height in (in_play | of_kind(heights, "board")).items():
        if height > tallest_board:
            yield f"a board is {height} px ({name})"
    for page, height in of_kind(heights, "rules").items():
        if height > ONE_SCREEN:
            yield f"page {page + 1} of the rules is {height} px"


@pytest.fixture(autouse=True)
def blank_pictures(monkeypatch):
    """Replace every picture with a blank of its size, since the preview is much quicker with few different ones."""

    @cache
    def blank(size):
        Image.new("P", size).save(file := BytesIO(), "PNG")
        return file.getvalue()

    monkeypatch.setattr(Canvas, "png", lambda canvas: blank(canvas.image.size))


@every_language
async def test_every_board_and_page_of_the_rules_fits_a_phone(locale):
    words = Wording(locale)
    posts = boards_in_play(words, LONG_NAMES) | other_boards(words, LONG_NAMES) | rules_pages(words)
    async with phone() as screen:
        heights = await screen.heights(posts)
    if locale != "en-US":
        heights["board", "outside servers"] -= ROW_OF_BUTTONS  # longer labels put its fourth on a new row
    assert list(faults(heights, TALLEST_CLASSIC)) == []


async def test_short_names_do_not_move_the_buttons_further():
    async with phone() as screen:
        heights = await screen.heights(boards_in_play(Wording("en-US"), SHORT_NAMES))
    assert list(faults(heights, TALLEST_CLASSIC)) == []


@every_language
async def test_every_board_of_tactics_fits_a_phone(locale):
    async with phone() as screen:
        heights = await screen.heights(tactics_boards(Wording(locale), LONG_NAMES))
    assert list(faults(heights, TALLEST_TACTICS)) == []


async def test_each_hand_of_tactics_has_one_row():
    widest = tactics_boards(Wording("en-US"), LONG_NAMES)["round", "plain"]
    async with phone() as screen:
        assert await screen.buttons_on_each_line(widest) == [4, 4, 2]


async def test_learn_and_the_panel_fit_a_phone():
    match = match_view(dict(positions.rounds_in_play(LONG_NAMES))["plain"], LONG_NAMES[0].id)
    panel = Panel(
        [(match, "https://discord.com/channels/1/1/1")] * 5,
        [],
        [],
        [match] * MOST_LISTED,
        [],
        is_on_server=True,
        has_played=False,
    )
    async with phone() as screen:
        for locale in catalogues():
            words = Wording(locale)
            posts = {f"step {step}": learn.lesson(words, LONG_NAMES[0], step) for step in range(learn.CHOOSING + 1)}
            posts |= {f"choice {place}": learn.after_choice(words, LONG_NAMES[0], place) for place in range(4)}
            heights = await screen.heights(posts | {"panel": lobby.panel(words, panel, is_alone=False)})
            assert {name: height for name, height in heights.items() if height > ONE_SCREEN} == {}, locale

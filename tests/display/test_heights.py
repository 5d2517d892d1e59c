"""How tall messages are on a phone. A failure in one language asks for a shorter translation."""

import pytest

from bot.display import boards, guides, pictures
from bot.display.wording import Wording, mention
from bot.languages import catalogues
from bot.models.daily import Day
from bot.models.match import Fixture, Status
from bot.models.modes import Mode
from bot.models.people import NO_SERVER, Person
from bot.models.progress import Stage
from bot.models.views import match_view
from engine import Level
from tests.support import positions
from tests.support.phone import phone

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600)]  # on a busy machine they pass three minutes

TALLEST_BOARD, MOST_APART, ONE_SCREEN = 560, 60, 600
TALLEST_IN_TACTICS = 640
LONG_NAMES = Person(1, "Maximiliane von Hohenzollern III"), Person(2, "Bartholomew Montgomery-Wodehouse")
SHORT_NAMES = Person(1, "Al"), Person(2, "Bo")


def view_of(match):
    """In a tournament, at the stage with the longest name."""
    return match_view(match)._replace(stage=Stage(8, "https://discord.com/channels/1/1/1") if match.fixture else None)


def boards_in_play(words, players):
    """Each round with the first wait, and each wait after the first round."""
    rounds = dict(positions.rounds_in_play(players))
    matches = {("round", name): match for name, match in rounds.items()}
    matches |= {("wait", name): match for name, match in positions.waits(rounds["plain"])}
    return {key: boards.board(words, view_of(match)) for key, match in matches.items()}


def other_boards(words, players):
    """Each ending with as many achievements as a board names, and a tournament's first board."""
    matches = {}
    for name, match in positions.endings(players):
        matches[name] = positions.with_three_achievements(match) if match.status is Status.FINISHED else match
    matches["every achievement"] = positions.with_every_achievement(matches["two cards"])
    matches["outside servers"] = dict(positions.rounds_in_play(players))["split with ties"]._replace(guild_id=NO_SERVER)
    matches["through to the next stage"] = matches["every achievement"]._replace(fixture=Fixture(1, 1, 1))
    posts = {("board", name): boards.board(words, view_of(match)) for name, match in matches.items()}

    first = first_of_a_tournament(words, positions.dealt(players, positions.longer(positions.PLAIN)))
    return posts | {("board", "a tournament's first"): first}


def first_of_a_tournament(words, match):
    first = boards.first_board(words, view_of(match._replace(fixture=Fixture(1, 1, 1))))
    for player in match.players:  # as Discord shows a mention
        first = first._replace(content=first.content.replace(mention(player), f"@{player.name}"))
    return first


def tactics_boards(words, players):
    """Only the tallest and the shortest of each kind, since every board costs a tenth of a second."""
    deals, rounds = dict(positions.tactics_deals(players)), dict(positions.tactics_rounds(players))
    waits, endings = dict(positions.waits(rounds["plain"])), dict(positions.endings(players, Mode.TACTICS))
    matches = {("round", name): rounds[name] for name in ("plain", "split with ties", "largest, three wars")}
    matches |= {("wait", name): waits[name] for name in ("both to flip", "flipped", "both timed out", "tournament")}
    matches |= {("round", name): deals[name] for name in ("deal past the daily limit", "deal against the general")}
    for name in "limit", "private":
        matches["board", name] = positions.with_rating_changes(positions.with_three_achievements(endings[name]))
    matches["board", "in a tournament"] = matches["board", "limit"]._replace(fixture=Fixture(1, 1, 1))
    matches["board", "outside servers"] = rounds["split with ties"]._replace(guild_id=NO_SERVER)
    daily = {"day": Day(20_000), "level": Level.CAPTAIN, "round_limit": 12}
    for name, match in (("deal", deals["deal"]), ("round", rounds["split with ties"])):
        matches["board", f"daily {name}"] = dict(positions.waits(match))["private"]._replace(**daily)
    posts = {key: boards.board(words, view_of(match)) for key, match in matches.items()}
    return posts | {("board", "a tournament's first"): first_of_a_tournament(words, deals["deal"])}


def rules_pages(words):
    return {("rules", page): guides.rules(words, page) for page in range(len(guides.RULES_PAGES))}


def of_kind(heights, wanted):
    return {name: height for (kind, name), height in heights.items() if kind == wanted}


def faults(heights, tallest_board=TALLEST_BOARD):
    """A round and a wait have lines of their own, so their heights add up, and not every pair need be measured."""
    rounds, waits = of_kind(heights, "round"), of_kind(heights, "wait")
    in_play = {
        f"{played}, {wait}": rounds[played] + waits[wait] - rounds["plain"] for played in rounds for wait in waits
    }
    shortest, tallest = min(in_play, key=in_play.get), max(in_play, key=in_play.get)
    if in_play[tallest] - in_play[shortest] > MOST_APART:
        yield f"the buttons move from {in_play[shortest]} px ({shortest}) to {in_play[tallest]} px ({tallest})"
    for name, height in ({tallest: in_play[tallest]} | of_kind(heights, "board")).items():
        if height > tallest_board:
            yield f"a board is {height} px ({name})"
    for page, height in of_kind(heights, "rules").items():
        if height > ONE_SCREEN:
            yield f"page {page + 1} of the rules is {height} px"


@pytest.fixture(autouse=True)
def one_picture(monkeypatch):
    """Every picture has one size (see test_pictures), and the preview is much quicker with a single one."""
    picture = pictures.draw_deal(((), ()))
    for name in ("draw_deal", "draw_hands", "draw_round", "draw_chart"):
        monkeypatch.setattr(pictures, name, lambda *_: picture)


async def test_every_board_and_page_of_the_rules_fits_a_phone():
    found = []
    async with phone() as screen:
        for locale in catalogues():
            words = Wording(locale)
            posts = boards_in_play(words, LONG_NAMES) | other_boards(words, LONG_NAMES) | rules_pages(words)
            found += [f"{locale}: {fault}" for fault in faults(await screen.heights(posts))]
        posts = boards_in_play(Wording("en-US"), SHORT_NAMES)
        found += [f"short names: {fault}" for fault in faults(await screen.heights(posts))]
    assert found == []


async def test_every_board_of_tactics_fits_a_phone_with_a_line_for_each_hand():
    found = []
    async with phone() as screen:
        for locale in catalogues():
            heights = await screen.heights(tactics_boards(Wording(locale), LONG_NAMES))
            found += [f"{locale}: {fault}" for fault in faults(heights, TALLEST_IN_TACTICS)]
        widest = tactics_boards(Wording("en-US"), LONG_NAMES)["round", "plain"]
        assert await screen.buttons_on_each_line(widest) == [4, 4, 2]
    assert found == []

"""How tall messages are on a phone. A failure in one language asks for a shorter translation."""

from bot.display import boards, guides, pictures
from bot.display.wording import Wording, mention
from bot.languages import catalogues
from bot.models.match import Fixture, Status
from bot.models.people import Person
from bot.models.tournament import Stage
from bot.models.views import match_view
from tests.support import positions
from tests.support.phone import phone

TALLEST_BOARD, MOST_APART, ONE_SCREEN = 560, 60, 600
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
    matches["through to the next stage"] = matches["every achievement"]._replace(fixture=Fixture(1, 1, 1))
    posts = {("board", name): boards.board(words, view_of(match)) for name, match in matches.items()}

    fixture = positions.dealt(players, positions.longer(positions.PLAIN))._replace(fixture=Fixture(1, 1, 1))
    first = boards.first_board(words, view_of(fixture))
    for player in players:  # as Discord shows a mention
        first = first._replace(content=first.content.replace(mention(player), f"@{player.name}"))
    return posts | {("board", "a tournament's first"): first}


def rules_pages(words):
    return {("rules", page): guides.rules(words, page) for page in range(len(guides.RULES_PAGES))}


def of_kind(heights, wanted):
    return {name: height for (kind, name), height in heights.items() if kind == wanted}


def faults(heights):
    """A round and a wait have lines of their own, so their heights add up, and not every pair need be measured."""
    rounds, waits = of_kind(heights, "round"), of_kind(heights, "wait")
    in_play = {
        f"{played}, {wait}": rounds[played] + waits[wait] - rounds["plain"] for played in rounds for wait in waits
    }
    shortest, tallest = min(in_play, key=in_play.get), max(in_play, key=in_play.get)
    if in_play[tallest] - in_play[shortest] > MOST_APART:
        yield f"Flip moves from {in_play[shortest]} px ({shortest}) to {in_play[tallest]} px ({tallest})"
    for name, height in ({tallest: in_play[tallest]} | of_kind(heights, "board")).items():
        if height > TALLEST_BOARD:
            yield f"a board is {height} px ({name})"
    for page, height in of_kind(heights, "rules").items():
        if height > ONE_SCREEN:
            yield f"page {page + 1} of the rules is {height} px"


async def test_every_board_and_page_of_the_rules_fits_a_phone(monkeypatch):
    # Every picture has one size (see test_pictures), and the preview is much quicker with a single one.
    picture = pictures.draw_deal(((), ()))
    for name in ("draw_deal", "draw_round", "draw_chart"):
        monkeypatch.setattr(pictures, name, lambda *_: picture)

    found = []
    async with phone() as screen:
        for locale in catalogues():
            words = Wording(locale)
            posts = boards_in_play(words, LONG_NAMES) | other_boards(words, LONG_NAMES) | rules_pages(words)
            found += [f"{locale}: {fault}" for fault in faults(await screen.heights(posts))]
        posts = boards_in_play(Wording("en-US"), SHORT_NAMES)
        found += [f"short names: {fault}" for fault in faults(await screen.heights(posts))]
    assert found == []

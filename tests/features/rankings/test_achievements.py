"""How achievements are listed and earned."""

import pytest

from bot.games.model.achievements import ACHIEVEMENTS
from engine import Card
from scripts import rarity
from tests.support.marks import both_databases
from tests.support.stored import stored_career
from tests.support.tactics import choose, match_id

# Whatever either keeps, the first seat takes the table, and the second is left with one card.
WALKOVER = tuple(tuple(map(Card.parse, deck.split())) for deck in ("AS KH QD JD", "2C 3D 4S 5H"))


async def still_to_earn(live, player):
    listed = await live.press(player, await live.run(player, "stats"), "All achievements")
    return listed.text.partition("Still to earn")[2].partition("✅ Earned")[0]


async def test_what_is_still_to_earn_is_behind_the_button_with_what_each_takes(live):
    await live.win(live.ann, live.bob)
    assert "On a Roll" not in (await live.run(live.ann, "stats")).text
    assert "five games in a row. **1/5**" in await still_to_earn(live, live.ann)
    stats = await live.run(live.bob, "stats", player=live.ann)
    listed = await live.press(live.bob, stats, "All achievements")
    assert listed.private
    for achievement in ACHIEVEMENTS:
        assert achievement.description in listed.text
    assert "**1/5**" in listed.text, "it is about the player whose stats these are"


@pytest.mark.parametrize(
    ("level", "name"), [("recruit", "Basic Training"), ("captain", "Field Promotion"), ("general", "High Command")]
)
async def test_beating_a_level_takes_a_full_game_by_hand_and_adds_nothing_else(live, rig, level, name):
    async def win(*, auto=False, **options):
        rig(WALKOVER)
        board = await live.press(live.ann, await live.run(live.ann, "challenge", level=level, **options), "Flip")
        return await (live.press_and_confirm(live.ann, board, "Auto") if auto else choose(live, live.ann, board, 0))

    assert "Earned" not in (await win(auto=True)).text
    assert "Earned" not in (await win(rounds=39)).text
    last = await win()
    assert name in last.text
    stats = (await live.run(live.ann, "stats")).text
    assert "Achievements: 1 of" in stats
    assert name not in await still_to_earn(live, live.ann)
    assert "hasn't finished a game against a person" in stats
    await live.press(live.ann, last, "Share")
    await live.confirm(live.mod, "moderate void", game=str(match_id(last)))
    assert name in await still_to_earn(live, live.ann)


async def test_a_win_at_tactics_shows_with_its_rating(live, rig):
    rig(WALKOVER)
    board = await live.deal(mode="tactics")
    await choose(live, live.ann, board, 0)
    await choose(live, live.bob, board, 1)
    stats = (await live.run(live.bob, "stats", player=live.ann)).text
    assert "**Tactician**" in stats
    assert "Rating **" in stats


@both_databases
async def test_a_newly_added_achievement_reaches_old_games(live):
    await live.play(rounds=3)
    await live.play(rounds=3)
    players = live.ann, live.bob
    before = [(await live.run(each, "stats")).text for each in players]
    assert "**First Victory**" in "".join(before)
    async with live.db.backend.writer() as writer:
        await writer.execute_many("UPDATE careers SET achievements = '', catalogue = ?", [("older",)])
    assert [(await live.run(each, "stats")).text for each in players] == before
    stored = [await stored_career(live.db, live.guild.id, each.id) for each in players]
    assert any("first_win" in career.achievements for career in stored)


@pytest.mark.slow
def test_the_rarity_of_those_outside_classic_is_what_is_measured(monkeypatch):
    monkeypatch.setattr(rarity, "DAYS", 50_000)
    measured = rarity.shares(100)
    assert len(measured) == 8
    for each in ACHIEVEMENTS:
        if each.key in measured:
            assert measured[each.key] == pytest.approx(each.share, abs=3 * (each.share / 100) ** 0.5), each.key

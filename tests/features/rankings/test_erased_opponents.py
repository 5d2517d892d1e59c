"""Erasing one's data buys an opponent no more ranked games, and costs them none for long."""

import json

import pytest

from tests.support.calendar import at, go_to, move_by_export
from tests.support.marks import both_databases
from tests.support.records import assert_a_backup_gives_the_same, erase, ranking
from tests.support.stored import stored_ratings
from tests.support.tactics import rated_win


async def is_ranked(live, first, second):
    board = await live.deal(first, second, live.guild.channel())
    return "Ranked." in board.text


@both_databases
async def test_the_pairs_next_games_are_unranked_and_others_are_not(live, tmp_path):
    await live.win(live.ann, live.bob)
    await erase(live, live.bob)
    await live.win(live.ann, live.bob)
    await rated_win(live, live.ann, live.bob)
    await live.win(live.cy, live.bob)
    assert await ranking(live) == {"Ann": (1, 0, 1), "Cy": (1, 0, 1), "Bob": (0, 1, 0)}
    assert await stored_ratings(live.db, live.guild.id) == {}
    await assert_a_backup_gives_the_same(live, tmp_path / "copy.db", [live.ann, live.bob, live.cy])


async def test_the_opponent_is_told_that_it_is_unranked_and_not_why(live):
    await live.win(live.ann, live.bob)
    await erase(live, live.bob)
    board = await live.deal()
    assert board.content.endswith("loses. Unranked.")
    assert "eras" not in (await live.press(live.ann, board, "Details")).text.lower()
    download = await live.press(live.ann, await live.run(live.ann, "privacy"), "Download")
    games = json.loads(download.files["casualty-war-data.json"])["games"]
    assert [each["unranked_because"] for each in games] == [None, "unstated"]


@both_databases
@pytest.mark.parametrize(
    ("played", "erased", "free_from"),
    [
        ("2027-03-11", "2027-03-23", "2027-04-01"),
        ("2027-03-11", "2027-03-30", "2027-04-05"),
        ("2027-03-30", "2027-04-01", "2027-05-01"),
    ],
    ids=["the month ends last", "the week ends last", "this week but last month"],
)
@pytest.mark.slow
async def test_it_lasts_until_the_month_and_the_week_have_both_ended(live, tmp_path, played, erased, free_from):
    await go_to(live, at(f"{played}T12:00"))
    await live.win(live.bob, live.ann)
    await go_to(live, at(f"{erased}T12:00"))
    await erase(live, live.bob)
    await move_by_export(live, tmp_path / "moved.db")
    await go_to(live, at(f"{free_from}T00:00") - 1)
    await live.bot.scheduler.forget_old()
    assert not await is_ranked(live, live.ann, live.bob)
    await live.wait(1)
    await live.win(live.ann, live.bob)
    assert (await ranking(live, "week"))["Ann"] == (1, 0, 1)
    await live.wait(1800)
    await live.bot.scheduler.forget_old()
    assert await live.export("hidden_pair") == []


async def test_a_game_of_an_earlier_month_and_week_keeps_nothing_unranked(live):
    await live.win(live.ann, live.bob)
    await go_to(live, at("2027-04-06T12:00"))
    await erase(live, live.bob)
    assert await is_ranked(live, live.ann, live.bob)


async def test_it_holds_when_both_have_erased(live):
    await live.win(live.ann, live.bob)
    for player in (live.ann, live.bob):
        await erase(live, player)
    assert not await is_ranked(live, live.bob, live.ann)

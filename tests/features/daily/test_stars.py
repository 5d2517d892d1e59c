"""Stars and par, the week's and the month's tables, and streaks."""

import re

import pytest

from bot.core.clock import DAY
from bot.features import daily
from bot.features.servers import forget
from engine import Level, deal
from engine.daily import par_of
from engine.measures import LEAD
from engine.review import Position
from engine.tactics import PLACES
from tests.support import tactics
from tests.support.calendar import at, go_to, move_by_export
from tests.support.daily import attempt, best_card, finish, highest_card, table
from tests.support.marks import both_databases


def best_but_for_the_start(game):
    if game.rounds_played >= 2:
        return best_card(game)
    position = Position(game, 0, Level.CAPTAIN, LEAD)
    return min(PLACES, key=lambda place: position.judge(place).after_kept)


def stars_in(text):
    return [len(each) for each in re.findall("⭐+", text)]


async def test_the_first_board_says_what_the_stars_take_and_later_ones_give_par(live):
    board = await live.run(live.ann, "daily")
    three, two, one = (line for line in board.text.splitlines() if line.startswith("⭐"))
    assert three.startswith("⭐⭐⭐ Par: ")
    assert two == "⭐⭐ Survive 12 rounds, with at most 2 poor choices"
    assert one == "⭐ Finish"
    await tactics.choose(live, live.ann, board, 0)
    assert three.removeprefix("⭐⭐⭐ ") in board.text
    assert stars_in(board.text) == []


@both_databases
@pytest.mark.slow
async def test_stars_are_for_par_for_few_poor_choices_and_for_finishing(live, tmp_path):
    ways = {live.cy: highest_card, live.bob: best_but_for_the_start, live.ann: best_card}
    boards = [await attempt(live, player, keep) for player, keep in ways.items()]
    assert [stars_in(board.text) for board in boards] == [[1], [2], [3]]
    assert stars_in((await live.press(live.bob, boards[1], "Share")).text) == [2]
    await move_by_export(live, tmp_path / "new.db")
    assert [game["stars"] for game in await live.export("game")] == [1, 2, 3]
    assert stars_in(await table(live)) == [3, 2, 1]
    [stored] = await live.export("daily_deal")
    assert stored["par"] == par_of(deal(stored["secret"], stored["day"]))


@both_databases
async def test_the_result_gives_the_place_on_this_server_and_opens_its_table(live):
    await attempt(live, live.ann, best_card)
    board = await attempt(live, live.bob, highest_card)
    assert "#2 of 2 here" in board.text
    await live.wait(DAY)
    shown = await live.press(live.bob, board, "Leaderboard")
    assert shown is not board
    assert "Daily deal #434" in shown.text
    assert re.findall(r"#\d (?:Ann|Bob)", shown.text) == ["#1 Ann", "#2 Bob"]


async def test_on_a_second_server_the_result_has_the_place_and_the_name_of_that_one(live):
    await attempt(live, live.ann, best_card)
    await attempt(live, live.bob, highest_card)
    other = live.discord.guild()
    board = await live.run(other.member("Robert", id=live.bob.id), "daily", other.channel())
    assert "#1 of 1 here" in board.text
    assert "Robert" in board.text
    assert "Bob" not in board.text


async def test_a_board_that_the_bot_repaints_keeps_to_the_server_on_which_it_is(live):
    await live.run(live.bob, "daily")
    await go_to(live, at("2027-03-11T00:55"))
    other = live.discord.guild()
    board = await live.run(other.member("Robert", id=live.bob.id), "daily", other.channel())
    await go_to(live, at("2027-03-11T01:00"))
    assert "The deal has closed" in board.text
    assert "Bob" not in board.text


async def test_outside_servers_the_result_has_stars_but_no_place_and_no_table(live):
    board = await attempt(live, live.ann, best_card, live.discord.dm_with_bot(live.ann))
    assert stars_in(board.text) == [3]
    assert " here" not in board.text
    assert "Leaderboard" not in board.buttons


@both_databases
@pytest.mark.slow
async def test_a_week_and_a_month_add_up_stars(live, tmp_path):
    await attempt(live, live.ann, best_card)
    await attempt(live, live.bob, highest_card)
    await live.run(live.cy, "daily")
    await go_to(live, at("2027-03-15T12:00"))
    await attempt(live, live.bob, highest_card)
    await live.bot.scheduler.forget_old()
    await move_by_export(live, tmp_path / "new.db")
    month = await table(live, "month", live.bob)
    assert "#1 Ann** 🥇\n**3** ⭐ · 1 deal\n**#2 Bob** 🥈\n**2** ⭐ · 2 deals\n\nIt ends <t:" in month
    assert "Bob moves up with 1 more star" in month
    assert re.findall(r"#\d \w+", await table(live, "week")) == ["#1 Bob"]
    await live.erase_id(live.ann.id)
    assert str(live.ann.id) not in str(await live.export())
    assert "#1 Bob" in await table(live, "month")
    await forget(live.db, live.guild.id)
    assert await live.export("daily_visit") == []


@pytest.mark.slow
async def test_one_missed_day_ends_no_streak_and_two_do(live):
    for days_later, streak in ((0, 1), (2, 2), (1, 3), (3, 1)):
        await live.wait(days_later * DAY)
        assert f"Streak: {streak} day" in (await finish(live, live.ann)).text
    await live.wait(2 * DAY)
    assert "Streak: 1 day · Today's deal is waiting" in (await live.run(live.ann, "play")).text


@pytest.mark.slow
async def test_a_deal_is_ready_before_its_date_begins_anywhere_and_a_new_key_replaces_only_those_not_begun(live):
    await live.run(live.ann, "daily")
    await go_to(live, at("2027-03-11T09:00"))
    begun, *coming = await live.export("daily_deal")
    assert [each["day"] for each in coming] == ["2027-03-12"]
    await daily.replace_key(live.db)
    await go_to(live, at("2027-03-12T02:00"))
    await live.run(live.bob, "daily")
    kept, replaced = await live.export("daily_deal")
    assert kept == begun
    assert replaced["secret"] != coming[0]["secret"]

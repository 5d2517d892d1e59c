"""Each server plays a date's deal from its own midnight. Deal #435 is that of Thursday, 11 March 2027."""

import json
import re
import shutil
from pathlib import Path

import pytest

from tests.support.calendar import WAYS, at, be_down_until, go_to
from tests.support.daily import attempt, best_card, finish, table
from tests.support.marks import both_databases
from tests.support.stored import open_database, restore
from tests.support.tactics import choose, is_in_play, match_id

LOS_ANGELES = "America/Los_Angeles"
SYDNEY = "Australia/Sydney"
KIRITIMATI = "Pacific/Kiritimati"
PAGO_PAGO = "Pacific/Pago_Pago"
A_DM = None
LAST_FORMAT_IN_UTC = Path(__file__).parents[2] / "fixtures/formats/0017"


async def place_in(live, zone):
    """Return a channel of a new server in that zone, or Ann's DM with the bot."""
    if zone is A_DM:
        return live.discord.dm_with_bot(live.ann)
    channel = live.discord.guild().channel()
    await live.run(live.mod, "settings", channel, timezone=zone)
    return channel


def number_of(message):
    return int(re.search(r"Daily deal #(\d+)", message.text)[1])


async def begun(live):
    return [game["day"] for game in await live.export("game")]


@pytest.mark.parametrize("way", ["one bot", "restarted"])
@pytest.mark.parametrize(
    ("zone", "midnight", "number"),
    [
        (LOS_ANGELES, "2027-03-12T00:00-08:00", 435),
        (SYDNEY, "2027-03-12T00:00+11:00", 435),
        (KIRITIMATI, "2027-03-12T00:00+14:00", 435),
        (A_DM, "2027-03-12T00:00", 435),
        (LOS_ANGELES, "2027-03-15T00:00-07:00", 438),  # after a day of 23 hours
        (SYDNEY, "2027-04-05T00:00+10:00", 459),  # after one of 25
        ("America/Santiago", "2027-09-05T01:00-03:00", 612),  # whose clocks skip that midnight
    ],
)
@pytest.mark.slow
async def test_the_deal_turns_over_at_midnight_there(live, zone, midnight, number, way):
    place = await place_in(live, zone)
    await go_to(live, at(midnight) - 1, way)
    board = await finish(live, live.ann, channel=place)
    assert number_of(board) == number
    assert f"The next deal: <t:{at(midnight)}:R>" in board.text
    assert match_id(await live.run(live.ann, "daily", place)) == match_id(board)
    await go_to(live, at(midnight), way)
    board = await finish(live, live.ann, channel=place)
    assert number_of(board) == number + 1
    assert "Streak: 2 days" in board.text


async def test_a_date_has_one_deal_in_every_zone(live):
    for player, zone, moment in (
        (live.bob, KIRITIMATI, "00:00+14:00"),
        (live.cy, SYDNEY, "09:00+11:00"),
        (live.ann, A_DM, "12:00"),
        (live.mod, LOS_ANGELES, "23:59-08:00"),
    ):
        await go_to(live, at(f"2027-03-12T{moment}"))
        await live.run(player, "daily", await place_in(live, zone))
    games = await live.export("game")
    assert [game["day"] for game in games] == ["2027-03-12"] * 4
    assert len({game["secret"] for game in games}) == 1


@both_databases
@pytest.mark.parametrize("is_erased", [False, True])
async def test_nobody_plays_a_date_again_in_a_zone_that_is_behind(live, is_erased):
    await finish(live, live.ann, channel=await place_in(live, KIRITIMATI))
    if is_erased:
        await live.erase_id(live.ann.id)
    for zone, moment in ((SYDNEY, "23:59+11:00"), (A_DM, "23:59"), (PAGO_PAGO, "23:59-11:00")):
        await go_to(live, at(f"2027-03-11T{moment}"))
        await live.bot.scheduler.forget_old()
        assert not is_in_play(await live.run(live.ann, "daily", await place_in(live, zone)))
    assert await begun(live) == ["2027-03-11"]


@pytest.mark.parametrize("is_erased", [False, True])
async def test_nobody_begins_a_date_earlier_than_one_that_they_have_begun(live, is_erased):
    await finish(live, live.ann, channel=await place_in(live, KIRITIMATI))
    if is_erased:
        await live.erase_id(live.ann.id)
    refusal = await live.run(live.ann, "daily", await place_in(live, LOS_ANGELES))
    assert refusal.private
    assert "already begun deal #435" in refusal.text
    assert f"<t:{at('2027-03-12T00:00-08:00')}:R>" in refusal.text
    assert await begun(live) == ["2027-03-11"]


@both_databases
@pytest.mark.parametrize(
    ("zone", "deadline", "later_zone"),
    [
        (LOS_ANGELES, "2027-03-14T01:00-08:00", KIRITIMATI),
        (SYDNEY, "2027-03-14T01:00+11:00", LOS_ANGELES),
        (KIRITIMATI, "2027-03-14T01:00+14:00", SYDNEY),
    ],
)
async def test_no_new_zone_and_no_restart_moves_an_attempts_deadline(live, zone, deadline, later_zone):
    place = await place_in(live, zone)
    await go_to(live, at(deadline) - 7200)
    board = await live.run(live.ann, "daily", place)
    await live.run(live.mod, "settings", place, timezone=later_zone)
    await go_to(live, at(deadline) - 1, "restarted")
    again = await live.run(live.ann, "daily", place)
    assert match_id(again) == match_id(board)
    assert f"closes <t:{at(deadline)}:R>" in (await live.press(live.ann, again, "Details")).text
    assert is_in_play(await choose(live, live.ann, again, 0))
    await go_to(live, at(deadline))
    assert "The deal has closed" in again.text


async def test_a_change_of_zone_there_and_back_gives_each_date_once(live):
    for zone in (LOS_ANGELES, KIRITIMATI, LOS_ANGELES, KIRITIMATI, SYDNEY):
        await live.run(live.mod, "settings", timezone=zone)
        await finish(live, live.ann)
    assert await begun(live) == ["2027-03-10", "2027-03-11"]


async def test_the_secret_is_kept_from_the_east_while_the_west_can_play(live):
    east = await place_in(live, KIRITIMATI)
    board = await finish(live, live.ann, channel=east)
    secret = (await live.game())["secret"]
    await go_to(live, at("2027-03-11T23:59-11:00"))
    last = await live.run(live.bob, "daily", await place_in(live, PAGO_PAGO))
    await go_to(live, at("2027-03-12T00:59:59-11:00"))
    assert is_in_play(await choose(live, live.bob, last, 0))
    assert secret not in (await live.press(live.ann, board, "Details")).text
    assert "#435" not in str((await live.run(live.ann, "leaderboard", east, mode="daily")).buttons)
    await live.wait(1)
    assert not is_in_play(last)
    await go_to(live, at("2027-03-12T13:00"))
    assert secret in (await live.press(live.ann, board, "Details")).text


async def test_an_attempt_finished_in_the_extra_hour_counts_for_its_dates_week(live):
    place = await place_in(live, SYDNEY)
    await go_to(live, at("2027-03-14T23:59+11:00"))
    board = await live.run(live.ann, "daily", place)
    assert f"It ends <t:{at('2027-03-15T00:00+11:00')}:R>" in await table(live, "week", channel=place)
    await go_to(live, at("2027-03-15T00:59+11:00"))
    await finish(live, live.ann, board)
    await finish(live, live.bob, channel=place)
    assert re.findall(r"#\d (\w+)", await table(live, "week", channel=place)) == ["Bob"]
    assert "Ann" in await table(live, "month", channel=place)


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    ("zone", "offset", "announced"),
    [(LOS_ANGELES, "-07:00", "2027-04-01T01:00:10-07:00"), (SYDNEY, "+11:00", "2027-04-01T00:00:10")],
)
@pytest.mark.slow
async def test_the_months_announcement_waits_for_its_last_deal(live, zone, offset, announced, way):
    news = live.guild.channel()
    await live.run(live.mod, "settings", timezone=zone, announcements=news)
    await go_to(live, at(f"2027-03-31T23:59{offset}"))
    board = await live.run(live.ann, "daily")
    await go_to(live, at(f"2027-04-01T00:59{offset}"))
    await finish(live, live.ann, board)
    await attempt(live, live.bob, best_card)  # which is April's
    await go_to(live, at(announced) - 1, way)
    assert news.messages == []
    await go_to(live, at(announced), way)
    [post] = news.messages
    assert "daily deal in March 2027: **Ann**" in post.text
    assert "Bob" not in post.text


@pytest.mark.slow
async def test_the_announcement_waits_for_an_attempt_from_before_a_change_of_zone(live):
    news = live.guild.channel()
    await live.run(live.mod, "settings", timezone=LOS_ANGELES, announcements=news)
    await go_to(live, at("2027-03-31T12:00-07:00"))
    board = await live.run(live.ann, "daily")
    await live.run(live.mod, "settings", timezone=SYDNEY)
    await go_to(live, at("2027-04-01T00:59-07:00"))
    await finish(live, live.ann, board)
    await go_to(live, at("2027-04-01T01:01-07:00"))
    [post] = news.messages
    assert "**Ann**" in post.text


@pytest.fixture(params=["database", "export"])
def upgrade_at(request, live, tmp_path):
    """Return a function that starts the bot, at a given moment, on what the last release stored on 10 March.

    That is one attempt finished below par, and one in play.
    """

    async def upgrade(moment):
        live.address = tmp_path / "old.db"
        live.clock.time = at(moment)
        if request.param == "database":
            shutil.copy(LAST_FORMAT_IN_UTC / "casualty-war.db", live.address)
        else:
            lines = map(json.loads, (LAST_FORMAT_IN_UTC / "export.jsonl").read_text().splitlines())
            async with open_database(live.address, live.clock) as db:
                await restore(db, enumerate(lines, 1))
        await be_down_until(live, at(moment))
        await live.run(live.mod, "settings", timezone=LOS_ANGELES)
        attempts = [game for game in await live.export("game") if "day" in game]
        return [live.guild.member("Old hand", id=int(game["players"][0])) for game in attempts]

    return upgrade


async def test_attempts_from_before_the_upgrade_keep_their_deadline_and_their_points(live, upgrade_at):
    finished, playing = await upgrade_at("2027-03-11T00:59")
    assert "**1** ⭐ · 1 deal" in await table(live, "month")
    assert not is_in_play(await live.run(finished, "daily"))
    board = await live.run(playing, "daily")
    assert "Round 4 of 12" in board.text
    await go_to(live, at("2027-03-11T01:00"))
    assert not is_in_play(board)
    assert not is_in_play(await live.run(playing, "daily"))


async def test_a_deal_that_was_still_secret_at_the_upgrade_stays_open_in_the_west(live, upgrade_at):
    await upgrade_at("2027-03-11T00:59")
    await go_to(live, at("2027-03-10T23:59-08:00"), "restarted")
    assert number_of(await finish(live, live.cy)) == 434
    assert "#434" not in str((await live.run(live.cy, "leaderboard", mode="daily")).buttons)


async def test_a_deal_whose_secret_was_out_before_the_upgrade_is_not_opened_again(live, upgrade_at):
    await upgrade_at("2027-03-11T01:00")
    assert "closed early" in (await live.run(live.cy, "daily")).text
    await go_to(live, at("2027-03-11T00:00-08:00"))
    assert number_of(await finish(live, live.cy)) == 435

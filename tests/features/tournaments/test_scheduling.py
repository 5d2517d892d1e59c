"""Scheduled and weekly tournaments. The clock starts at noon UTC on Wednesday, 10 March 2027."""

import json

import pytest

from bot.storage import timers
from tests.standin import BOT_PERMISSIONS, Permission
from tests.support.brackets import come, resign_a_played_game
from tests.support.calendar import WAYS, at, be_down_until, go_to, move_by_export, posts
from tests.support.decks import CHALLENGER_WINS
from tests.support.marks import both_databases
from tests.support.records import erase
from tests.support.scheduled import FRIDAY, WEEK, open_sign_up, phases, schedule
from tests.support.texts import TEXTS


@both_databases
@pytest.mark.parametrize("way", WAYS)
async def test_it_reminds_once_and_starts_by_itself(live, way):
    sign_up = await schedule(live, live.ann, name="Friday Cup")
    assert f"**Friday Cup**\nStarts **<t:{FRIDAY}:F>**" in sign_up.text
    await go_to(live, FRIDAY - 601, way)
    await live.press(live.bob, sign_up, "Join")
    assert live.channel.messages == [sign_up]
    for seconds_left in (600, 300, 1):
        await go_to(live, FRIDAY - seconds_left, way)
        assert [each.pings for each in live.channel.messages[1:]] == [{live.mod.id, live.ann.id, live.bob.id}]
    assert await phases(live) == ["open"]
    await go_to(live, FRIDAY, way)
    await go_to(live, FRIDAY + 5, way)
    [start] = posts(live.channel, "starts now")
    [event] = await live.export("tournament")
    assert event["phase"] == "running"
    assert event["salt"] == str(start.id)
    assert len(live.channel.threads) == 1
    assert "[watch]" in sign_up.text


@both_databases
@pytest.mark.parametrize("way", WAYS)
async def test_a_weekly_one_keeps_its_local_time_until_three_empty_weeks(live, way):
    await live.run(live.mod, "settings", timezone="new york")  # whose clocks change on 14 March
    await schedule(live, weekly=True, name="Cup")
    starts = [at(f"2027-03-{each}") for each in ("12T20:00-05:00", "19T20:00-04:00", "26T20:00-04:00")]
    for number, start in enumerate(starts, 1):
        assert f"**Cup**\nStarts **<t:{start}:F>**" in open_sign_up(live).text
        await go_to(live, start, way)
        await go_to(live, start + 5, way)
        assert len([each for each in posts(live.channel, "Fewer than two players joined") if not each.embeds]) == number
    assert "3 empty weeks" in live.channel.messages[-1].text
    await go_to(live, starts[-1] + 2 * WEEK, way)
    assert await phases(live) == ["lapsed"] * 3
    assert len(live.channel.messages) == 6


async def test_a_week_that_is_played_opens_the_next_and_starts_the_count_again(live):
    await schedule(live, weekly=True)
    for week in range(2):
        await go_to(live, FRIDAY + week * WEEK)
        await live.wait(5)
    for member in (live.ann, live.bob, live.mod):  # who was entered for every week, and so leaves
        await live.press(member, open_sign_up(live), "Join or leave")
    await go_to(live, FRIDAY + 2 * WEEK)
    entrants = {str(each.id): each for each in (live.ann, live.bob)}
    await resign_a_played_game(live, entrants, live.bob, live.channel.threads[0])
    for _ in range(2):
        await live.wait(5)
    champion, following = live.channel.messages[-2:]
    assert champion.pings == {live.ann.id}
    assert f"<t:{FRIDAY + 3 * WEEK}:F>" in following.text
    assert len({each["secret"] for each in await live.export("tournament")}) == 4
    await go_to(live, FRIDAY + 3 * WEEK)
    question = await live.run(live.mod, "end")
    assert "weekly schedule ends" in question.text
    await live.press(live.mod, question, "Confirm")
    await go_to(live, FRIDAY + 5 * WEEK)
    assert await phases(live) == ["lapsed", "lapsed", "finished", "lapsed", "void"]


async def test_a_weekly_time_that_the_clocks_skip_is_late_only_that_week(live):
    await live.run(live.mod, "settings", timezone="new york")
    await schedule(live, day="sunday", time="2:30am", weekly=True)
    await go_to(live, at("2027-03-14T03:30-04:00"))
    await live.wait(5)
    assert f"<t:{at('2027-03-21T02:30-04:00')}:F>" in open_sign_up(live).text


async def test_after_a_short_time_down_it_starts_late(live):
    sign_up = await schedule(live, live.ann)
    await be_down_until(live, FRIDAY + 1800)
    [reminder] = posts(live.channel, f"The tournament starts <t:{FRIDAY + 1920}:R>")
    assert reminder.pings == {live.mod.id, live.ann.id}
    assert "3 players" in (await live.press(live.bob, sign_up, "Join")).text
    await live.wait(120)
    assert await phases(live) == ["running"]


async def test_after_a_long_time_down_it_says_so_and_goes_on_to_the_next_week_to_come(live):
    await schedule(live, live.ann, weekly=True)
    await be_down_until(live, FRIDAY + WEEK + 7200)
    await live.wait(5)
    _, apology, following = live.channel.messages
    assert "couldn't start it on time" in apology.text
    assert apology.pings == {live.mod.id, live.ann.id}
    assert f"<t:{FRIDAY + 2 * WEEK}:F>" in following.text


async def test_a_system_clock_that_goes_back_does_not_move_it(live):
    await schedule(live, live.ann)
    live.clock.jump(-3600)
    await live.wait(0)
    await go_to(live, FRIDAY - 1)
    assert await phases(live) == ["open"]
    await live.wait(1)
    assert await phases(live) == ["running"]


@both_databases
async def test_a_quick_one_runs_beside_it(live):
    scheduled = await schedule(live, live.ann, name="Cup")
    assert "holds this channel" in (await live.run(live.mod, "tournament", time="9pm")).text
    await go_to(live, FRIDAY - 30)
    quick = await live.run(live.bob, "tournament", name="Quick")
    await live.press(live.cy, quick, "Join")
    await live.press(live.bob, quick, "Start")
    await go_to(live, FRIDAY)
    assert await phases(live) == ["running", "running"]
    assert (await live.run(live.mod, "tournament", time="11pm")).text == TEXTS.ALREADY_SCHEDULED

    status = live.guild.member("Dee").slash(live.channel, "status")
    await live.answer(status)
    assert [(each.private, each.text.split("\n")[0]) for each in status.messages] == [
        (True, "**Quick**"),
        (True, "**Cup**"),
    ]
    end = live.mod.slash(live.channel, "end")
    await live.answer(end)
    assert [each.text.split("\n")[0] for each in end.messages] == ["**Quick**", "**Cup**"]
    await live.press(live.mod, end.messages[0], "Confirm")
    assert await phases(live) == ["running", "void"]
    assert (await live.run(live.bob, "tournament")).text == TEXTS.TOURNAMENT_HERE
    await live.press(live.mod, end.messages[1], "Confirm")
    await live.wait(5)
    assert "called off" in scheduled.text


async def test_one_that_is_minutes_away_has_no_reminder_and_no_start_button(live):
    sign_up = await schedule(live, live.ann, day="today", time="12:05")
    start = sign_up.buttons["Join or leave"].replace("join", "start")
    assert (await live.press(live.mod, sign_up, custom_id=start)).text == TEXTS.STARTS_BY_ITSELF
    await live.wait(299)
    assert live.channel.messages == [sign_up]
    assert list(sign_up.buttons) == ["Join or leave", "Cancel", "Details"]


@pytest.mark.parametrize("trouble", ["deleted", "too old to edit"])
async def test_the_reminder_links_to_a_sign_up_that_works(live, trouble):
    sign_up = await schedule(live, live.ann)
    if trouble == "deleted":
        sign_up.delete()
    else:
        live.discord.fail("PATCH", f"/messages/{sign_up.id}", code=30046, retry_after=3600, times=99)
    await go_to(live, FRIDAY - 600)
    await live.wait(6)
    [reminder] = posts(live.channel, "The tournament starts")
    assert f"/{open_sign_up(live).id})" in reminder.text
    assert "3 players" in (await live.press(live.bob, open_sign_up(live), "Join")).text


async def test_a_notice_is_not_repeated_when_no_visit_gets_to_its_end(live, rig, monkeypatch):
    async def killed_first(*_, **__):
        pass

    rig(CHALLENGER_WINS)
    await schedule(live, live.ann)
    monkeypatch.setattr(timers, "give_back", killed_first)
    for seconds in range(-600, 3600, 120):
        await go_to(live, FRIDAY + seconds)
        await come(live, {str(each.id): each for each in (live.ann, live.mod)})
    notices = ["The tournament starts <t:", "starts now", "wins the tournament"]
    assert [len(posts(live.channel, text)) for text in notices] == [1, 1, 1]


async def test_a_start_whose_answer_is_lost_is_posted_once(live):
    await schedule(live, live.ann)
    await go_to(live, FRIDAY - 1)
    live.discord.fail("POST", "/messages$", status=503, after_landing=True)
    await live.wait(1)
    await live.restart()
    for seconds in (10, 120):
        await live.wait(seconds)
    [start] = posts(live.channel, "starts now")
    [event] = await live.export("tournament")
    assert event["salt"] == str(start.id)


async def test_where_it_can_no_longer_post_a_weekly_one_dies_out(live):
    await schedule(live, live.ann, weekly=True)
    live.channel.permissions = BOT_PERMISSIONS & ~Permission.VIEW_CHANNEL
    for week in range(5):
        for seconds in (-600, 0, 5, 60, 3601):
            await go_to(live, FRIDAY + week * WEEK + seconds)
    assert await phases(live) == ["lapsed"] * 4
    asked = len(live.own_requests())
    await live.wait(WEEK)
    assert len(live.own_requests()) == asked


async def test_a_name_stays_text_and_gives_way_to_automod(live):
    sign_up = await schedule(live, live.ann, name=f"@everyone\n{live.cy.mention} **[a](b)**")
    assert "**\\@everyone \\<\\@" in sign_up.text
    await go_to(live, FRIDAY - 600)
    assert live.channel.messages[-1].pings == {live.mod.id, live.ann.id}
    live.discord.fail("POST", "/messages$", code=200000)
    await go_to(live, FRIDAY)
    assert posts(live.channel, "starts now")[0].text.startswith("🏆 The tournament starts now")


@both_databases
async def test_it_survives_an_export_and_its_openers_erasure(live, tmp_path):
    sign_up = await schedule(live, live.ann, live.bob, name="Mod's Cup", weekly=True)
    await live.press(live.mod, sign_up, "Join")
    [download] = (await live.press(live.mod, await live.run(live.mod, "privacy"), "Download")).files.values()
    [own] = json.loads(download)["tournaments"]
    assert own["name"] == "Mod's Cup"
    assert own["opened"] is True
    assert own["entered"] is False
    await erase(live, live.mod)
    await go_to(live, FRIDAY - 600)
    assert "Cup" not in sign_up.text
    lines = await move_by_export(live, tmp_path / "moved.db")
    assert [text for text in ("Cup", str(live.mod.id)) if text in str(lines)] == []
    await go_to(live, FRIDAY - 1)
    await go_to(live, FRIDAY)
    assert await phases(live) == ["running"]
    assert len(posts(live.channel, "See the sign-up")) == 1


async def test_status_finds_the_unseen_end_of_one_that_was_opened_days_earlier(live):
    await schedule(live, live.ann)
    await go_to(live, FRIDAY)
    await live.run(live.ann, "resign", live.channel.threads[0])
    refusals = live.discord.fail("*", f"/channels/{live.channel.id}/messages", code=50013, times=9)
    await live.wait(5)
    refusals.cancel()
    assert not posts(live.channel, "champion")
    assert "champion" in (await live.run(live.cy, "status")).text


async def test_an_end_that_just_misses_a_game_costs_no_weekly_tournament(live):
    await live.run(live.mod, "settings", threads="always")
    await schedule(live, weekly=True)
    await live.deal()
    question = await live.run(live.mod, "end")
    assert question.private
    assert "type `/end` in that thread" in question.text
    await live.press(live.mod, question, "Go back")
    assert await phases(live) == ["open"]
    assert question.buttons == {}
    [thread] = live.channel.threads
    assert "called off the game" in (await live.end(thread)).text
    await live.confirm(live.mod, "end")
    assert await phases(live) == ["void"]


async def test_an_entrant_who_flips_too_soon_is_not_sent_off_to_challenge(live):
    sign_up = await live.run(live.ann, "tournament")
    assert (await live.run(live.ann, "flip")).text == TEXTS.NOT_YET_DEALT
    assert (await live.run(live.bob, "flip")).text == TEXTS.NO_GAME
    await live.press(live.bob, sign_up, "Join")
    await live.press(live.ann, sign_up, "Start")
    assert (await live.run(live.bob, "flip")).text == TEXTS.NOT_YET_DEALT

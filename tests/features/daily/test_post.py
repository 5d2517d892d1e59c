"""The daily post. The clock starts at noon on Wednesday, 10 March 2027."""

import asyncio
import re

import pytest

from bot.features.daily import service
from bot.features.servers import forget
from bot.storage.backend import StorageError
from tests.support.calendar import WAYS, at, be_down_until, go_to, move_by_export
from tests.support.daily import attempt, best_card, finish, highest_card
from tests.support.marks import both_databases
from tests.support.tactics import is_in_play


@pytest.fixture
async def news(live):
    await live.run(live.mod, "settings", daily_channel=(channel := live.guild.channel()))
    return channel


@pytest.fixture
async def post(live, news):
    """Return Thursday's daily post, a minute after it was sent."""
    for moment in ("09:00", "09:01"):
        await go_to(live, at(f"2027-03-11T{moment}"))
    [post] = news.messages
    return post


def edits_of(live, post):
    return [each for each in live.own_requests() if each.method == "PATCH" and each.path.endswith(str(post.id))]


@pytest.mark.slow
async def test_without_the_setting_nothing_is_posted(live):
    await finish(live, live.ann)
    await live.wait(3 * 86_400)
    assert live.own_requests() == []


@both_databases
@pytest.mark.parametrize("way", WAYS)
@pytest.mark.slow
async def test_it_comes_once_with_the_podium_of_the_deal_that_has_closed(live, news, way):
    for member in (live.ann, live.bob):
        await finish(live, member)
    await go_to(live, at("2027-03-11T08:00"), way)
    await finish(live, live.cy)
    await go_to(live, at("2027-03-11T08:59:59"), way)
    assert news.messages == []
    for moment in ("09:00", "09:01", "23:59"):
        await go_to(live, at(f"2027-03-11T{moment}"), way)
    [post] = news.messages
    today, yesterday = post.text.split("\n\n")[:2]
    assert today == "**📅 Daily deal #435** is ready.\n⭐ Cy"
    assert re.fullmatch(r"2 people here played #434.\n🥇 \*\*Ann, Bob\*\* · .+\n🎯 Par: .+\n🔥 .+: 1 day", yesterday)
    assert post.pings == set()
    assert is_in_play(await live.press(live.mod, post, "Play"))


async def test_the_podium_is_also_a_picture_unless_pictures_are_off(live, news):
    await finish(live, live.ann)
    await go_to(live, at("2027-03-11T09:00"))
    await finish(live, live.ann)
    await live.run(live.mod, "settings", pictures=False)
    await go_to(live, at("2027-03-12T09:00"))
    assert [len(each.files) for each in news.messages] == [1, 0]


@pytest.mark.parametrize(
    ("zone", "offset"),
    [("America/Los_Angeles", "-08:00"), ("Australia/Sydney", "+11:00"), ("Pacific/Kiritimati", "+14:00")],
)
async def test_the_morning_post_tells_of_the_evening_before_and_its_deal_lasts_the_day(live, news, zone, offset):
    await live.run(live.mod, "settings", timezone=zone)
    await go_to(live, at(f"2027-03-11T21:00{offset}"))
    await finish(live, live.ann)
    await go_to(live, at(f"2027-03-12T09:00{offset}"))
    post = news.messages[-1]
    assert "#436** is ready" in post.text
    assert "1 person here played #435.\n🥇 **Ann**" in post.text
    await go_to(live, at(f"2027-03-12T23:59{offset}"))
    assert "Daily deal #436" in (await live.press(live.ann, post, "Play")).text


async def test_a_post_just_after_midnight_adds_those_who_finish_in_the_extra_hour(live, news):
    await go_to(live, at("2027-03-10T23:59"))
    await live.run(live.mod, "settings", daily_time="0:30")
    board = await live.run(live.ann, "daily")
    await go_to(live, at("2027-03-11T00:30"))
    await finish(live, live.ann, board)
    await live.wait(60)
    [post] = news.messages
    assert "1 person here played #434.\n🥇 **Ann**" in post.text


@both_databases
async def test_it_names_those_who_finish_with_their_stars_and_no_score(live, post):
    await live.run(live.cy, "daily")
    for player, keep in ((live.ann, highest_card), (live.bob, best_card)):
        await attempt(live, player, keep)
        await live.wait(60)
    assert post.text.split("\n\n")[0] == "**📅 Daily deal #435** is ready.\n⭐⭐⭐ Bob\n⭐ Ann"
    assert post.pings == set()


@pytest.mark.parametrize("way", WAYS)
async def test_it_is_edited_at_most_once_a_minute_and_only_with_news(live, post, way):
    await finish(live, live.ann)
    await live.wait(0)
    edited_at = live.clock.now()
    for player in (live.bob, live.cy):
        await finish(live, player)
    await go_to(live, edited_at + 59, way)
    assert "⭐ Ann\n" in post.text
    await go_to(live, edited_at + 60, way)
    assert "⭐ Ann, Bob, Cy\n" in post.text
    await live.run(live.ann, "daily")
    await go_to(live, edited_at + 3600, way)
    assert len(edits_of(live, post)) == 2


async def test_somebody_who_finished_elsewhere_is_named_once_they_open_the_deal_here(live, post):
    await finish(live, live.ann, channel=live.discord.dm_with_bot(live.ann))
    await live.wait(60)
    assert "Ann" not in post.text
    await live.press(live.ann, post, "Play")
    await live.wait(60)
    assert "⭐ Ann" in post.text


@pytest.mark.parametrize("how", ["erase", "ban"])
async def test_the_erased_and_the_banned_leave_the_latest_post(live, post, how):
    await finish(live, live.ann)
    await live.wait(60)
    if how == "erase":
        await live.erase_id(live.ann.id)
    else:
        await live.confirm(live.mod, "moderate ban", player=live.ann)
    await live.wait(60)
    assert "Ann" not in post.text


async def test_a_deleted_post_is_left_alone_until_the_next(live, news, post):
    post.delete()
    for player in (live.ann, live.bob):
        await finish(live, player)
        await live.wait(60)
    assert len(edits_of(live, post)) == 1
    await go_to(live, at("2027-03-12T09:00"))
    [next_post] = news.messages
    assert "Ann, Bob" in next_post.text


async def test_an_edit_that_fails_in_passing_is_made_a_minute_later(live, post):
    live.discord.fail("PATCH", str(post.id), status=503)
    await finish(live, live.ann)
    for seconds in (0, 30):
        await live.wait(seconds)
    assert "Ann" not in post.text
    await live.wait(30)
    assert "⭐ Ann" in post.text


@pytest.mark.parametrize(("players", "ending"), [(6, "P4, P5**"), (9, "P5 and 3 others**")])
async def test_everybody_who_shares_a_place_is_named_or_counted(live, news, players, ending):
    await live.run(live.mod, "settings", pictures=False)
    for number in range(players):
        await finish(live, live.guild.member(f"P{number}"))
    await go_to(live, at("2027-03-11T09:00"))
    assert ending in news.messages[0].text


async def test_only_a_servers_first_post_says_welcome(live, news, post):
    await go_to(live, at("2027-03-12T09:00"))
    assert "Welcome!" in post.text
    assert "Nobody" not in post.text
    assert "Nobody here finished #435" in news.messages[1].text


async def test_a_stop_before_it_is_sent_loses_no_day(live, news, monkeypatch):
    reached = asyncio.Event()

    async def hang(*args, **options):
        reached.set()
        await asyncio.Future()

    monkeypatch.setattr(live.bot.channels, "send", hang)
    posting = asyncio.create_task(go_to(live, at("2027-03-11T09:00")))
    await reached.wait()
    posting.cancel()
    await asyncio.wait([posting])
    await be_down_until(live, at("2027-03-11T09:05"))
    assert len(news.messages) == 1


async def test_a_failure_just_after_it_is_sent_brings_no_second_and_it_is_still_edited(live, news, monkeypatch):
    async def fail(*args):
        raise StorageError("the database has gone")

    with monkeypatch.context() as patch:
        patch.setattr(service, "record_post_attempt", fail)
        await go_to(live, at("2027-03-11T09:00"))
    await be_down_until(live, at("2027-03-11T09:01"))
    await finish(live, live.ann)
    await live.wait(60)
    [post] = news.messages
    assert "⭐ Ann" in post.text


@pytest.mark.parametrize(
    ("zone", "typed", "start", "times"),
    [
        ("America/New_York", "9am", "03-13T00:00", ["03-13T14:00", "03-14T13:00", "03-15T13:00"]),
        ("America/New_York", "2:30", "03-13T00:00", ["03-13T07:30", "03-14T07:30", "03-15T06:30"]),
        ("Europe/Berlin", "2:30", "10-29T12:00", ["10-30T00:30", "10-31T00:30", "11-01T01:30"]),
    ],
)
async def test_it_keeps_to_the_wall_clock_when_the_clocks_change(live, zone, typed, start, times):
    await go_to(live, at(f"2027-{start}"))
    await live.run(live.mod, "settings", daily_channel=live.channel, timezone=zone, daily_time=typed)
    for number, moment in enumerate(at(f"2027-{each}") for each in times):
        for offset, posted in ((-1, number), (0, number + 1), (3601, number + 1)):
            await go_to(live, moment + offset)
            assert len(live.channel.messages) == posted


async def test_a_later_time_brings_no_second_post_that_day(live, news):
    await go_to(live, at("2027-03-11T09:00"))
    await live.run(live.mod, "settings", daily_time="6pm")
    await go_to(live, at("2027-03-11T18:00"))
    assert len(news.messages) == 1


async def test_after_an_outage_only_the_latest_is_posted(live, news):
    await be_down_until(live, at("2027-03-14T12:00"))
    [post] = news.messages
    assert "#438** is ready" in post.text


async def test_a_passing_fault_delays_it_and_a_refusal_waits_for_the_next_day(live, news):
    live.discord.fail("POST", "/messages", status=503)
    await go_to(live, at("2027-03-11T09:00"))
    await live.wait(30)
    assert len(news.messages) == 1
    live.discord.fail("POST", "/messages", code=50013)
    await go_to(live, at("2027-03-12T09:00"))
    await live.wait(3600)
    assert len(news.messages) == 1
    assert "refused my last daily post" in (await live.run(live.mod, "settings")).text
    await go_to(live, at("2027-03-13T09:00"))
    assert len(news.messages) == 2
    assert "refused" not in (await live.run(live.mod, "settings")).text


@pytest.mark.slow
async def test_it_rests_after_a_week_without_players_until_somebody_plays(live, news):
    for day in range(11, 21):
        await go_to(live, at(f"2027-03-{day}T09:00"))
    assert len(news.messages) == 7
    await live.run(live.ann, "daily")
    await go_to(live, at("2027-03-21T09:00"))
    assert len(news.messages) == 8


async def test_it_moves_with_an_export_and_goes_with_its_server(live, news, tmp_path):
    await go_to(live, at("2027-03-11T09:00"))
    await move_by_export(live, tmp_path / "new.db")
    for moment in ("11T10:00", "12T09:00"):
        await go_to(live, at(f"2027-03-{moment}"))
    await forget(live.db, live.guild.id)
    await go_to(live, at("2027-03-13T09:00"))
    assert len(news.messages) == 2
    assert await live.export("daily_post") == []


async def test_a_late_one_is_not_repeated_on_time(live, news):
    await be_down_until(live, at("2027-03-13T08:55"))
    await go_to(live, at("2027-03-13T09:00"))
    assert len(news.messages) == 1


@pytest.mark.parametrize(
    ("zone", "next_post"), [("America/Los_Angeles", "12T09:00-08:00"), ("Australia/Sydney", "12T09:00+11:00")]
)
async def test_a_new_time_zone_repeats_no_dates_post(live, news, post, zone, next_post):
    await live.run(live.mod, "settings", timezone=zone)
    for offset, posted in ((-1, 1), (0, 2)):
        await go_to(live, at(f"2027-03-{next_post}") + offset)
        assert len(news.messages) == posted
    assert "#436** is ready" in news.messages[1].text


async def test_a_time_that_is_still_to_come_brings_that_days_post(live, news):
    await live.run(live.mod, "settings", daily_time="6pm")
    await go_to(live, at("2027-03-10T18:00"))
    assert len(news.messages) == 1

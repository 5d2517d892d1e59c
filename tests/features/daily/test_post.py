"""The daily post. The clock starts at noon on Wednesday, 10 March 2027."""

import pytest

from bot.features.servers import forget
from tests.conftest import both_databases
from tests.support.calendar import WAYS, at, be_down_until, go_to, move_by_export
from tests.support.tactics import is_in_play, play_rounds


@pytest.fixture
async def news(live):
    await live.run(live.mod, "settings", daily_channel=(channel := live.guild.channel()))
    return channel


async def play(live, member):
    await play_rounds(live, await live.run(member, "daily"), (member,))


async def test_without_the_setting_nothing_is_posted(live):
    await play(live, live.ann)
    await live.wait(3 * 86_400)
    assert live.own_requests() == []


@both_databases
@pytest.mark.parametrize("way", WAYS)
async def test_it_comes_once_with_the_podium_of_the_deal_that_has_closed(live, news, way):
    for member in (live.ann, live.bob):
        await play(live, member)
    await go_to(live, at("2027-03-11T08:00"), way)
    await play(live, live.cy)
    await go_to(live, at("2027-03-11T08:59:59"), way)
    assert news.messages == []
    for moment in ("09:00", "09:01", "23:59"):
        await go_to(live, at(f"2027-03-11T{moment}"), way)
    [post] = news.messages
    told = "#435** is ready", "2 people here played #434", "#1 Ann", "Bob", "Par: ", "streak: 1 day"
    assert ([each for each in told if each not in post.text], "Cy" in post.text, post.pings) == ([], False, set())
    assert is_in_play(await live.press(live.mod, post, "Play"))


async def test_just_after_midnight_it_tells_of_the_deal_before_the_one_that_is_still_open(live, news):
    await live.run(live.mod, "settings", daily_time="0:30")
    await play(live, live.ann)
    await go_to(live, at("2027-03-11T00:30"))
    [post] = news.messages
    assert ("Nobody here finished #433" in post.text, "Ann" in post.text) == (True, False)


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
    assert ["#438** is ready" in each.text for each in news.messages] == [True]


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
    assert (len(news.messages), "refused" in (await live.run(live.mod, "settings")).text) == (2, False)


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
    assert (len(news.messages), await live.export("daily_post")) == (2, [])


async def test_a_late_one_is_not_repeated_on_time(live, news):
    await be_down_until(live, at("2027-03-13T08:55"))
    await go_to(live, at("2027-03-13T09:00"))
    assert len(news.messages) == 1


async def test_a_new_time_zone_does_not_repeat_it(live, news):
    await go_to(live, at("2027-03-11T09:00"))
    await live.run(live.mod, "settings", timezone="Australia/Sydney")
    for moment, posted in (("11T22:00", 1), ("12T22:00", 2)):
        await go_to(live, at(f"2027-03-{moment}"))
        assert len(news.messages) == posted


async def test_a_short_day_repeats_no_results(live, news):
    await live.run(live.mod, "settings", timezone="America/New_York", daily_time="8pm")
    for moment in ("14T01:00", "15T00:00"):
        await go_to(live, at(f"2027-03-{moment}"))
    assert ["Nobody here finished #437" in each.text for each in news.messages] == [True, False]
    assert "Nobody" not in news.messages[1].text


async def test_a_time_that_is_still_to_come_brings_that_days_post(live, news):
    await live.run(live.mod, "settings", daily_time="6pm")
    await go_to(live, at("2027-03-10T18:00"))
    assert len(news.messages) == 1

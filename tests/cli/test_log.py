"""What the log tells the operator: moderators' actions, changes of settings, and each hour's play."""

import asyncio
import logging

import pytest

from bot.cli import summary
from bot.core.shards import Shards
from bot.storage.backend import StorageError
from tests.standin import until
from tests.support.fast_process import fast_bot
from tests.support.marks import both_databases


@pytest.fixture
def lines(caplog):
    caplog.set_level(logging.INFO, "bot")
    return lambda name: [each.getMessage() for each in caplog.records if each.name == name]


def by_the_moderator(live):
    return f"server={live.guild.id} channel={live.channel.id} by={live.mod.id}"


async def test_an_end_is_logged_only_if_it_ended_something(live, lines):
    await live.run(live.mod, "end")
    await live.deal()
    await live.run(live.cy, "end")
    await live.end()
    await live.run(live.ann, "tournament")
    await live.run(live.mod, "end")
    await live.confirm(live.mod, "end")
    await live.run(live.mod, "help")
    assert lines("bot.audit") == [f"end {by_the_moderator(live)}"] * 2


async def test_starting_somebody_elses_tournament_is_logged(live, lines):
    for opener, channel in ((live.mod, live.guild.channel()), (live.ann, live.channel)):
        opening = opener.slash(channel, "tournament")
        sign_up = await live.answer(opening)
        for player in (live.bob, live.cy, live.guild.member("Di")):
            await live.press(player, sign_up, "Join")
        assert not (await live.press(live.mod, sign_up, "Start")).private
    assert lines("bot.audit") == [f"start {by_the_moderator(live)} tournament={opening.id}"]


async def test_a_change_of_settings_is_logged(live, lines):
    await live.run(live.mod, "settings")
    await live.run(live.ann, "settings", pictures=False)
    await live.run(live.mod, "settings", language="typed\nby somebody")
    await live.run(live.mod, "settings", turn_seconds=30, language="de")
    assert lines("bot.audit") == [f"settings {by_the_moderator(live)} turn_seconds=30 language=de"]


@both_databases
async def test_each_hour_with_play_gets_one_line(live, lines, monkeypatch):
    async def busy():
        await live.win(live.ann, live.bob)
        await live.deal(live.ann, live.cy, live.discord.guild().channel())

    async def only_an_offer():
        await live.run(live.ann, "challenge")

    async def unreadable():
        async def fail(*_):
            raise StorageError("it is down")

        monkeypatch.setattr(summary, "activity", fail)

    hours = [busy, only_an_offer, unreadable]

    async def next_hour(seconds):
        if seconds != summary.HOUR:
            return
        if not hours:
            raise asyncio.CancelledError
        live.clock.time += seconds / 2
        await hours.pop(0)()
        live.clock.time += seconds / 2

    monkeypatch.setattr(live.clock, "sleep", next_hour)
    with pytest.raises(asyncio.CancelledError):
        await summary.log_every_hour(live.db, Shards(1))
    assert lines(summary.log.name) == [
        "The last hour: games=2 ended=1 players=3 servers=2",
        "Could not sum up the last hour: it is down",
    ]


async def test_a_process_sums_up_only_its_own_shards(live):
    await live.deal()
    own = (live.guild.id >> 22) % 2
    for shard, games in ((own, 1), (1 - own, 0)):
        assert (await summary.activity(live.db.read(), Shards(2, (shard,)), 0, live.clock.now())).games == games


@pytest.mark.slow
async def test_run_logs_the_summary(discord):
    async with fast_bot(discord, {"PICTURES": "off"}, summary.HOUR) as bot:
        guild = discord.guild()
        ann = guild.member("Ann")
        channel = guild.channel()
        async with asyncio.timeout(20):
            while "The last hour: games=" not in bot.output:  # at this speed an offer may lapse before the flip
                await asyncio.gather(ann.slash(channel, "challenge", opponent=discord.bot), ann.slash(channel, "flip"))
                await asyncio.sleep(0.1)
        assert await until(lambda: "players=1 servers=1" in bot.output)

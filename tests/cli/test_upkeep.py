"""What the running bot tidies by itself: traces of erasures, the copy from an upgrade, and marks of departure."""

import asyncio
import os

import pytest

from bot.cli import upkeep
from bot.cli.config import Config
from bot.core.clock import DAY
from bot.features.servers import stored_servers
from bot.features.servers.store import note_departures
from bot.storage.backend import NeedsAttention
from bot.storage.sqlite import files
from tests.standin import BotProcess

LIST = "/users/@me/guilds"


async def an_hour_passes(live):
    """Run the hourly upkeep once."""
    hours = [upkeep.HOUR]
    sleep = live.clock.sleep

    async def skip_one_hour(seconds):
        if seconds != upkeep.HOUR:
            await sleep(seconds)
        elif hours:
            hours.pop()
        else:
            raise asyncio.CancelledError

    with pytest.MonkeyPatch.context() as patch, pytest.raises(asyncio.CancelledError):  # noqa: PT012
        patch.setattr(live.clock, "sleep", skip_one_hour)
        await upkeep.every_hour(live.bot, Config(database=live.address))


async def erase_and_leave_a_trace(live):
    """Erase Bob from a file that needed no rewrite, in such a way that his name stays in its unused space."""
    await live.run(live.bob, "challenge")
    await live.db.backend.rewrite()
    await live.db.backend._writing.fetch("PRAGMA secure_delete = OFF")
    await live.erase_id(live.bob.id)
    assert await has_a_trace(live)


async def has_a_trace(live):
    await live.db.backend.scrub()
    return b"Bob" in live.address.read_bytes()


async def test_an_erasures_traces_go_within_the_hour_and_one_rewrite_is_enough(live, monkeypatch):
    await erase_and_leave_a_trace(live)
    await an_hour_passes(live)
    assert not await has_a_trace(live)
    monkeypatch.setattr(live.db.backend, "rewrite", lambda: pytest.fail("it was rewritten again"))
    await an_hour_passes(live)


async def test_a_large_file_is_not_rewritten_during_play(live, monkeypatch):
    monkeypatch.setattr(upkeep, "_REWRITTEN_IN_PLAY_BYTES", 0)
    await erase_and_leave_a_trace(live)
    await an_hour_passes(live)
    assert await has_a_trace(live)
    await upkeep.tidy_files(live.db, live.address, in_play=False)
    assert not await has_a_trace(live)


@pytest.mark.slow
async def test_a_start_clears_the_traces(live, database_url):
    await erase_and_leave_a_trace(live)
    await live.wait(1)
    await live.stop()
    async with BotProcess(live.discord, {"DATABASE_URL": database_url, "PICTURES": "off"}) as bot:
        assert await bot.stop() == 0
    assert b"Bob" not in live.address.read_bytes()


async def test_a_rewrite_that_fails_is_logged_and_still_owed(live, monkeypatch, caplog):
    async def fail():
        raise NeedsAttention("the disk is full")

    await erase_and_leave_a_trace(live)
    monkeypatch.setattr(live.db.backend, "rewrite", fail)
    await an_hour_passes(live)
    assert "traces of erased data may remain: the disk is full" in caplog.text
    assert await live.db.backend.needs_rewrite()


@pytest.mark.parametrize(("days", "is_kept"), [(13.9, True), (14.1, False)])
async def test_the_copy_from_before_an_upgrade_goes_after_two_weeks(live, days, is_kept):
    copy = files.copy_before_upgrade(live.address)
    made_at = live.clock.now() - days * DAY
    os.utime(copy, (made_at, made_at))
    await an_hour_passes(live)
    assert copy.exists() == is_kept


def lists_asked_for(live):
    return sum(request.path == LIST for request in live.discord.requests)


async def departed(live):
    return {server.id for server in await stored_servers(live.db.read()) if server.departed_at}


async def test_a_server_that_adds_the_bot_again_and_types_nothing_is_no_longer_departed(live, monkeypatch):
    monkeypatch.setattr(upkeep, "_SERVERS_IN_A_PAGE", 2)
    await an_hour_passes(live)
    assert lists_asked_for(live) == 0

    first_back, gone, *_, last_back = [live.discord.guild() for _ in range(9)]
    gone.has_bot = False
    await note_departures(live.db, left=[first_back.id, gone.id, last_back.id], returned=[])
    await an_hour_passes(live)
    assert await departed(live) == {gone.id}
    assert lists_asked_for(live) == 2


async def test_a_refused_list_is_asked_for_once_an_hour(live, caplog):
    await note_departures(live.db, left=[live.guild.id], returned=[])
    live.discord.fail("GET", LIST, status=403)
    await an_hour_passes(live)
    assert lists_asked_for(live) == 1
    assert "Could not check which servers have the bot back" in caplog.text
    await an_hour_passes(live)
    assert await departed(live) == set()

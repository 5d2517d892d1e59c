"""The servers that the bot has left: noted at a start, listed, and deleted only by `forget --departed`."""

import asyncio
import json
import time
from functools import partial

import pytest

from bot.cli import terminal
from bot.core.clock import DAY
from bot.features.servers import forget
from bot.features.servers.store import note_departures
from tests.standin import BotProcess, StandIn, until
from tests.support.calendar import move_by_export
from tests.support.marks import both_databases, on_postgres
from tests.support.stored import as_export, caught_up
from tests.support.tactics import play_rounds


async def departures(operate):
    return {int(each["id"]): each["departed_at"] for each in json.loads((await operate("servers", "--json")).out)}


async def played_on(live):
    guild = live.discord.guild()
    await live.win(live.ann, live.bob, guild.channel())
    return guild


async def restart(live):
    await live.restart()
    await noted(live)


async def noted(live):
    await asyncio.sleep(0)  # for the listener to ask for its commit
    await caught_up(live.db)


@both_databases
async def test_a_start_notes_a_departure_once_and_deletes_nothing(live, operate, tmp_path):
    staying = await played_on(live)
    leaving = await played_on(live)
    leaving.has_bot = False
    for _ in range(2):
        await restart(live)
        await live.wait(DAY)
    assert await departures(operate) == {staying.id: None, leaving.id: "2027-03-10T12:00:00Z"}
    [row] = [line for line in (await operate("servers")).out.splitlines() if str(leaving.id) in line]
    assert row.split()[-4:] == ["2027-03-10", "12:00"] * 2
    kinds = [line["kind"] for line in await move_by_export(live, tmp_path / "restored.db")]
    assert kinds.count("departure") == 1
    assert kinds.count("game") == 2
    live.discord.violations.clear()  # it still tried to tidy its last board there


@pytest.mark.parametrize("sign", ["a start", "a new session", "a command"])
@pytest.mark.slow
async def test_a_server_that_has_the_bot_back_is_no_longer_departed(live, operate, sign):
    guild = await played_on(live)
    guild.has_bot = False
    await restart(live)
    assert (await departures(operate))[guild.id]
    guild.has_bot = True
    if sign == "a start":
        await live.restart()
    elif sign == "a new session":
        await live.bot.shards[0].reconnect()
        await until(lambda: live.bot.get_guild(guild.id))
    else:
        await live.run(live.ann, "help", guild.channel())
    await noted(live)
    assert await departures(operate) == {guild.id: None}


async def test_a_user_install_there_does_not_bring_the_bot_back(live, operate):
    guild = await played_on(live)
    guild.has_bot = False
    live.discord.user_install = True
    live.ann.install()
    await restart(live)
    await live.run(live.ann, "help", guild.channel())
    await noted(live)
    assert (await departures(operate))[guild.id]


@pytest.mark.slow
async def test_a_process_judges_only_its_own_shards_servers(operate, database_url, tmp_path):
    env = {"DATABASE_URL": database_url, "PICTURES": "off", "SHARD_COUNT": 2}
    async with StandIn(shards=2) as discord:
        guilds = [discord.guild(shard) for shard in (0, 1)]
        (tmp_path / "export").write_text(as_export([{"kind": "settings", "guild_id": each.id} for each in guilds]))
        await operate("import", "export")
        guilds[0].has_bot = False
        async with BotProcess(discord, env | {"SHARD_IDS": "0"}) as bot:
            await until(lambda: "no longer have the bot: 1 more" in bot.output)
    assert [bool(when) for when in (await departures(operate)).values()] == [True, False]


async def left_days_ago(live, *days):
    guilds = [await played_on(live) for _ in days]
    async with live.db.transaction() as tx:
        for guild, ago in zip(guilds, days, strict=True):
            await tx.execute("INSERT INTO departures VALUES (?, ?)", guild.id, time.time() - ago * DAY)
    return [guild.id for guild in guilds]


@both_databases
async def test_forget_departed_deletes_those_gone_for_long_enough(live, operate, monkeypatch):
    staying = await played_on(live)
    (recent, *_) = await left_days_ago(live, 29.9, 30.1, 40, 50)
    await live.stop()
    assert await operate("forget", "--departed", 60) == (0, "No server has been without the bot for 60 days.\n", "")
    assert (await operate("forget", "--departed", 30)).complains_of("no terminal", "--yes")
    ran = await operate("forget", "--departed", 30, "--yes")
    assert ran == (0, "Forgot 3 servers (games: 3, in play: 0, players: 6).\n", "")
    assert set(await departures(operate)) == {staying.id, recent}
    assert (await operate("forget", "--departed", 0, "--yes")).status == 0
    assert set(await departures(operate)) == {staying.id}


@on_postgres
async def test_one_that_gets_the_bot_back_during_the_question_is_spared(live, operate, monkeypatch):
    back, gone = await left_days_ago(live, 40, 40)
    loop = asyncio.get_running_loop()
    note = partial(note_departures, live.db, left=[])
    monkeypatch.setattr(
        terminal, "confirm", lambda _: asyncio.run_coroutine_threadsafe(note(returned=[back]), loop).result()
    )
    assert f"Forgot server {gone}" in (await operate("forget", "--departed", 30)).out
    assert await departures(operate) == {back: None}


@both_databases
@pytest.mark.slow
async def test_forget_keeps_the_daily_results_that_other_servers_show(live, tmp_path):
    gone = live.discord.guild()
    there = gone.channel()
    for member in (live.ann, live.bob):
        await play_rounds(live, await live.run(member, "daily", there), (member,))
    await live.run(live.cy, "daily", there)
    for member in (live.ann, live.cy):
        await live.run(member, "daily")
    await live.run(live.bob, "daily", (also_gone := live.discord.guild()).channel())
    await note_departures(live.db, left=[gone.id, also_gone.id], returned=[])
    for each in (gone, also_gone):
        await forget(live.db, each.id)
    left = str(await move_by_export(live, tmp_path / "moved.db"))
    assert [each for each in (gone.id, live.bob.id, there.id) if str(each) in left] == []
    await play_rounds(live, await live.run(live.cy, "daily"), (live.cy,))
    table = (await live.run(live.mod, "leaderboard", mode="daily")).text
    assert "Ann" in table
    assert "Bob" not in table
    assert "Cy" in table

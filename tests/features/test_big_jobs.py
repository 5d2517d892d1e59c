"""A job that is too big for one transaction holds nobody up, and still ends whole if it is cut short."""

import asyncio

import pytest

from bot.features import servers
from bot.features.moderation import cog as moderation
from bot.features.rankings import recounting
from bot.features.servers import store as server_store
from tests.support.marks import both_databases
from tests.support.stored import open_database, restore, stored_ratings
from tests.support.tactics import match_id, rated_win


async def cut_short(live, job, is_begun):
    running = asyncio.create_task(job)
    while not await is_begun():
        pass
    running.cancel()
    with pytest.raises(asyncio.CancelledError):
        await running
    await live.restart()


async def test_an_erasure_that_an_earlier_release_left_unfinished_is_finished(live, tmp_path):
    for _ in range(3):
        await rated_win(live, live.ann, live.bob)
    before = await stored_ratings(live.db, live.guild.id)
    start, *lines, end = await live.export()
    first_game = next(line for line in lines if line["kind"] == "game")
    first_game["players"][0] = "-7"
    unfinished = {"kind": "erasure", "user_id": str(live.ann.id), "alias_id": "-7"}
    await live.stop()
    live.address = tmp_path / "restored.db"
    async with open_database(live.address, live.clock) as db:
        await restore(db, enumerate([start, unfinished, *lines, end | {"lines": None}], 1))
    await live.start()
    await live.wait(10)
    assert str(live.ann.id) not in str(await live.export())
    assert {game["players"][0] for game in await live.export("game")} == {"-7"}
    assert await stored_ratings(live.db, live.guild.id) == {-7: before[live.ann.id], live.bob.id: before[live.bob.id]}


@both_databases
async def test_forgetting_a_server_is_finished_if_it_is_cut_short(live, monkeypatch, tmp_path):
    async def some_are_gone():
        return len(await live.export("game")) < 3

    for _ in range(3):
        await live.win(live.ann, live.bob)
    monkeypatch.setattr(server_store, "_GAMES_AT_ONCE", 1)
    monkeypatch.setattr(server_store, "BETWEEN_PIECES_SECONDS", 60)
    await cut_short(live, servers.forget(live.db, live.guild.id), some_are_gone)
    assert await live.export("game")
    backup = await live.export()
    monkeypatch.setattr(server_store, "BETWEEN_PIECES_SECONDS", 0)
    await live.wait(10)
    assert str(live.guild.id) not in str(await live.export())

    await live.stop()
    live.address = tmp_path / "restored.db"
    async with open_database(live.address, live.clock) as db:
        await restore(db, enumerate(backup, 1))
    await live.start()
    await live.wait(10)
    assert str(live.guild.id) not in str(await live.export())


async def test_a_slow_void_says_that_it_is_under_way_and_keeps_what_ends_meanwhile(live, monkeypatch):
    voided = await rated_win(live, live.ann, live.bob)
    may_go_on = asyncio.Event()
    add = recounting._Rerating.add

    async def slowly(count, games):
        await may_go_on.wait()
        await add(count, games)

    monkeypatch.setattr(recounting._Rerating, "add", slowly)
    monkeypatch.setattr(moderation, "_COUNTING_SECONDS", 0.01)
    answer = await live.confirm(live.mod, "moderate void", game=str(match_id(voided)))
    assert "I'm working the ratings and stats out again" in answer.text
    await rated_win(live, live.cy, live.bob)
    may_go_on.set()
    await asyncio.gather(*live.bot.scheduler.jobs.values())
    await live.wait(1)
    ratings = await stored_ratings(live.db, live.guild.id)
    assert [ratings[each.id].score for each in (live.ann, live.bob, live.cy)] == [(0, 0, 0), (0, 1, 0), (1, 0, 0)]

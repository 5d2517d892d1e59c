"""Deadlines stay fair when the bot is down, disconnected or behind, or the system clock jumps."""

import asyncio
import re

import pytest

from bot.core.clock import DAY
from bot.discord_ui import internals, scheduler
from bot.storage.backend import StorageError
from tests.standin import until
from tests.support.boards import round_to_play
from tests.support.decks import CHALLENGER_WINS, LONG_GAME
from tests.support.marks import both_databases

YEAR = 365 * DAY


def deadline_on(message):
    return int(re.search(r"<t:(\d+):R>", message.text)[1])


async def stop(live, seconds, monkeypatch):
    await live.stop()
    live.clock.time += seconds
    await live.start()


async def cut_the_gateway(live, seconds, monkeypatch):
    resumed = asyncio.Event()
    connect = live.discord.gateway.serve

    async def later(request):
        await resumed.wait()
        return await connect(request)

    monkeypatch.setattr(live.discord.gateway, "serve", later)
    await live.discord.drop_gateway()
    await until(lambda: not live.bot.scheduler.connection.shards.ids)
    await live.wait(seconds)
    resumed.set()
    await until(lambda: live.bot.scheduler.connection.shards.ids)


async def lose_the_database(live, seconds, monkeypatch):
    async def fail(*args):
        raise StorageError("down")

    async def briefly(seconds):
        await asyncio.sleep(0.01)

    with monkeypatch.context() as outage:
        outage.setattr(live.db.backend, "fetch", fail)
        outage.setattr(live.clock, "sleep", briefly)
        live.clock.time += seconds
        running = asyncio.create_task(live.bot.scheduler.run())
        await until(lambda: live.bot.scheduler.connection.since(live.guild.id) == live.clock.time)
        running.cancel()


@pytest.mark.parametrize("outage", [stop, cut_the_gateway, lose_the_database])
async def test_a_clock_that_ran_out_unheard_starts_again(live, monkeypatch, outage):
    idle = await live.begin(channel=live.guild.channel())
    waiting = await live.press(live.ann, await live.begin(), "Flip")
    offer = await live.run(live.cy, "challenge", live.guild.channel(), opponent=live.mod)
    sign_up = await live.run(live.cy, "tournament", live.guild.channel())
    await outage(live, 3601, monkeypatch)
    await live.wait(0)
    now = int(live.clock.now())
    assert [deadline_on(each) - now for each in (waiting, idle, offer, sign_up)] == [60, 120, 120, 120]
    await live.wait(59)
    assert [game["rounds_played"] for game in await live.export("game")] == [0, 0]
    await live.wait(1)
    assert round_to_play(waiting) == 2
    await live.wait(60)
    assert "Flip" not in idle.buttons
    assert "Accept" not in offer.buttons
    assert "Start" not in sign_up.buttons


async def test_a_clock_waits_while_the_gateway_is_silent_but_not_while_it_is_only_quiet(live, monkeypatch):
    waiting = await live.press(live.ann, await live.begin(), "Flip")
    monkeypatch.setattr(internals, "_JUST_NOW_SECONDS", 0)  # as if nothing had come for a while
    with monkeypatch.context() as silence:
        silence.setattr(internals, "_HEARTBEAT_WAIT_SECONDS", 0.05)
        silence.setattr(live.discord.gateway, "answers_heartbeats", False)
        await live.wait(60)
    assert round_to_play(waiting) == 1
    assert deadline_on(waiting) == int(live.clock.now()) + 60
    await live.wait(60)
    assert round_to_play(waiting) == 2


async def test_live_games_go_before_a_backlog(live, rig, monkeypatch):
    monkeypatch.setattr(scheduler, "AT_ONCE", 2)
    monkeypatch.setattr(scheduler, "_LOOK_AHEAD", 4)
    await live.run(live.mod, "settings", pictures=False)
    backlog = [await live.begin(channel=live.guild.channel()) for _ in range(12)]
    live.clock.time += 700
    rig(LONG_GAME)
    board = await live.deal(live.cy, live.mod)
    for player in (live.cy, live.mod):
        await live.press(player, board, "Auto")
    live.clock.time += 3
    await live.bot.scheduler._start_jobs()
    await until(lambda: not live.bot.scheduler.jobs)
    assert round_to_play(board) == 2
    assert sum("Flip" not in each.buttons for each in backlog) == 1  # the oldest, so that none waits for ever


@both_databases
async def test_one_sweep_a_year_ahead_dates_no_later_game(live, rig):
    rig(CHALLENGER_WINS, LONG_GAME)
    on_auto = await live.deal()
    waiting = await live.begin(live.cy, live.mod, live.guild.channel())
    for player in (live.ann, live.bob):
        await live.press(player, on_auto, "Auto")
    await live.press(live.cy, waiting, "Flip")
    live.clock.jump(YEAR)
    await live.wait(0)
    assert "Ann wins" in on_auto.text
    assert round_to_play(waiting) == 1

    live.clock.jump(-YEAR)
    await live.wait(0)
    rig(CHALLENGER_WINS)
    await live.play(live.bob, live.ann)
    assert "#1 Bob" in (await live.run(live.cy, "leaderboard", period="week")).text
    finished = [game for game in await live.export("game") if game["status"] == "finished"]
    assert [game["updated_at"] - live.clock.now() for game in finished] == [YEAR, 0]  # in the order for streaks
    await live.wait(60)
    assert round_to_play(waiting) == 2


@pytest.mark.parametrize("restarted", [False, True])
async def test_an_hour_back_freezes_nothing(live, rig, dead_tokens, restarted):
    rig(LONG_GAME)
    board = await live.deal()
    sign_up = await live.run(live.cy, "tournament", live.guild.channel())
    for player in (live.ann, live.bob):
        await live.press(player, board, "Auto")
    await live.wait(5)
    live.clock.jump(-3600)
    if restarted:
        await live.restart()
    await live.wait(0)
    await live.wait(5)
    assert round_to_play(board) == 3
    assert not (await live.run(live.ann, "leaderboard")).private
    assert deadline_on(sign_up) <= live.clock.now() + 3600

"""The bot as its own process: kills, signals, shards, a restart of the database, metrics."""

import asyncio
import signal
import sqlite3
import time
from contextlib import closing

import aiohttp
import psutil
import pytest

from tests.standin import BotProcess, StandIn, until
from tests.support import postgres
from tests.support.answers import public_answer
from tests.support.crashes import kill_under_load
from tests.support.crowd import crowd_through_a_kill
from tests.support.fast_process import fast_bot
from tests.support.knockout import knockout_through_a_kill
from tests.support.marks import both_databases, on_postgres
from tests.support.needs import need
from tests.support.stored import lines_of, open_database
from tests.support.texts import TEXTS


@pytest.fixture
def env(database_url):
    return {"DATABASE_URL": database_url, "PICTURES": "off"}


async def offer(guild):
    channel = guild.channel()
    ann = guild.member("Ann")
    bob = guild.member("Bob")
    return (await public_answer(ann.slash(channel, "challenge", opponent=bob))).message, ann, bob


async def stored_games(address):
    async with open_database(address, read_only=True) as db:
        return [line async for line in lines_of(db) if line["kind"] == "game"]


@both_databases
async def test_no_answered_move_or_live_board_is_lost_to_a_kill(address, env):
    async with StandIn(speed=40) as discord:
        report = await kill_under_load(
            fast_bot(discord, env, speed=10), address, kills=2, tables=6, entrants=2, arena=5
        )
    assert report.broken == []
    assert len(report.figures) == 9
    for figures in report.figures.values():
        assert figures["moves"]
    for kind, figures in report.figures.items():
        if "thread" in kind:
            assert figures["in threads"]


@both_databases
async def test_sixty_four_players_reach_a_champion_through_a_kill(address, database_url):
    assert (await knockout_through_a_kill(address, database_url, speed=60, pictures="off"))["games"] >= 63


@both_databases
async def test_forty_pairs_play_from_one_channel_through_a_kill(address, database_url):
    assert (await crowd_through_a_kill(address, database_url, speed=10, pictures="off"))["threads"] >= 20


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
async def test_a_shutdown_finishes_the_answer_under_way_even_if_asked_twice(discord, address, env, number):
    async with BotProcess(discord, env | {"LOG_LEVEL": "DEBUG"}) as bot:
        message, _, bob = await offer(discord.guild())
        with closing(sqlite3.connect(address, isolation_level=None)) as lock:
            lock.execute("BEGIN IMMEDIATE")
            accept = bob.click(message, "Accept")
            for _ in range(3):
                await asyncio.sleep(0.2)
                bot.send_signal(number)
        assert "dealt" in (await accept).message.text
        assert await bot.wait(timeout=10) == 0
    assert {each.name for each in address.parent.iterdir()} == {"war.db", "war.db-lock"}  # the log is folded in
    assert "oauth2/authorize" in bot.output
    [game] = await stored_games(address)
    with closing(sqlite3.connect(address)) as db:
        daily, erasure = (secret for (secret,) in db.execute("SELECT secret FROM secret_keys"))
    assert [each for each in (discord.token, game["secret"], daily, erasure, "Traceback") if each in bot.output] == []


async def test_a_shutdown_does_not_wait_for_a_discord_that_hangs(discord, env):
    async with BotProcess(discord, env) as bot:
        guild = discord.guild()
        discord.delay("POST", "/callback", 60)
        guild.member("Ann").slash(guild.channel(), "help")
        await until(lambda: "callback" in discord.requests[-1].path)
        assert await bot.stop(timeout=10) == 0


async def test_deadlines_missed_while_down_are_spread_within_the_rate_limits(env):
    async with StandIn(speed=2) as discord:
        async with fast_bot(discord, env, speed=2):
            guild = discord.guild()
            offers = [each[0] for each in await asyncio.gather(*(offer(guild) for _ in range(150)))]
            await asyncio.sleep(0.3)
        before = [each.text for each in offers]  # each gets a new deadline
        async with fast_bot(discord, env, speed=2, since=time.time() - 1000):  # a quarter of an hour on
            await until(lambda: all(each.text != text for each, text in zip(offers, before, strict=True)), 30)
    assert discord.violations == []


@on_postgres
async def test_two_processes_on_one_shard_never_double_a_move(discord, address, env):
    bots = BotProcess(discord, env), BotProcess(discord, env)
    await asyncio.gather(*(each.start() for each in bots))  # both migrate at the same moment

    async def play(guild):
        message, ann, bob = await offer(guild)
        flips = []
        while not flips or "Rematch" not in flips[-1].message.buttons:
            flips += [await public_answer(player.slash(message.channel, "flip")) for player in (bob, ann)]
        return str(message.channel.id), len(flips)

    flips = dict(await asyncio.gather(*(play(discord.guild()) for _ in range(8))))
    assert {game["channel_id"]: 2 * game["rounds_played"] for game in await stored_games(address)} == flips
    assert [session.shard for session in discord.gateway.connected] == [0, 0]  # so both heard every flip


@on_postgres
async def test_each_process_runs_only_its_own_servers_deadlines(env):
    def shard(number, since):
        return fast_bot(discord, env | {"SHARD_COUNT": 2, "SHARD_IDS": str(number)}, speed=2, since=since)

    async with StandIn(shards=2) as discord:
        bots = [shard(number, time.time()) for number in (0, 1)]
        await asyncio.gather(*(each.start() for each in bots))
        (first, *_), (second, *_) = [await offer(discord.guild(number)) for number in (0, 1)]
        assert await asyncio.gather(*(each.stop() for each in bots)) == [0, 0]
        before = first.text, second.text  # each gets a new deadline
        await shard(0, time.time() - 1000).start()
        await until(lambda: first.text != before[0])
        await asyncio.sleep(0.5)
        assert second.text == before[1]
        await shard(1, time.time() - 1000).start()
        await until(lambda: second.text != before[1])
        assert sum(each.method == "PUT" for each in discord.requests) == 1


async def test_a_restart_of_the_database_is_survived(discord):
    need(postgres.programs(), "PostgreSQL")
    with postgres.PostgresServer() as server:
        async with BotProcess(discord, {"DATABASE_URL": server.new_database(), "PICTURES": "off"}) as bot:
            message, ann, bob = await offer(discord.guild())
            await bob.slash(message.channel, "flip")
            await asyncio.to_thread(server.stop)
            assert (await ann.slash(message.channel, "flip")).message.text == TEXTS.NOT_SAVED
            await asyncio.to_thread(server.start)
            assert "Round 1" in (await ann.slash(message.channel, "flip")).message.text
            assert await bot.stop() == 0
    assert "Traceback" not in bot.output


async def test_metrics_health_and_the_heroku_warning(discord, env):
    port = postgres.free_port()
    async with BotProcess(discord, env | {"METRICS_PORT": port, "DYNO": "worker.1"}) as bot:
        message, _, bob = await offer(discord.guild())
        await bob.slash(message.channel, "flip")
        async with aiohttp.ClientSession(f"http://127.0.0.1:{port}") as session:
            metrics = await (await session.get("/metrics")).text()
            assert (await session.get("/health")).status == 200
        listening = [each.laddr for each in psutil.Process(bot.pid).net_connections() if each.status == "LISTEN"]
    assert listening == [("127.0.0.1", port)]
    expected = ['answer_seconds_count{command="challenge"} 1.0', "games_in_play 1.0", "errors_total", "sweeper_lag"]
    assert [each for each in expected if f"casualty_war_{each}" not in metrics] == []
    assert "YOUR DATA WILL BE LOST" in bot.output

"""Whatever spans servers, against moves: two processes, and a PostgreSQL that is some way off."""

import asyncio
import os
import sys
from subprocess import DEVNULL

import asyncpg
import pytest

from bot.games.store.barriers import MOST_PINGED
from engine.daily import DAILY_ROUNDS
from tests.hosting.proxy import Proxy
from tests.standin import BotProcess, Permission, StandIn
from tests.support import tactics
from tests.support.answers import public_answer
from tests.support.marks import on_postgres
from tests.support.stored import lines_of, open_database

pytestmark = on_postgres
ROUND_TRIP = 0.003


class Servers:
    """Four servers, of which each process has two."""

    def __init__(self, discord, address):
        self.address = address
        self.guilds = [discord.guild(number % 2) for number in range(4)]
        self.ann = self.guilds[0].member("Ann")
        self.flips = {}  # that were answered, by channel

    async def deal(self, guild, first=None):
        first = first or guild.member("First")
        second = guild.member("Second")
        offer = await first.slash(guild.channel(), "challenge", opponent=second)
        return (await public_answer(second.click(offer.message, "Accept"))).message, first, second

    async def against_moves(self, race, tables=()):
        """Run the race while these tables, and one more on each server, flip as fast as they can."""
        tables = [*tables, *await asyncio.gather(*map(self.deal, self.guilds))]
        running = asyncio.ensure_future(race)
        await asyncio.gather(running, *(self._keep_flipping(running, *table) for table in tables))
        return running.result()

    async def _keep_flipping(self, race, board, *players):
        channel_id = str(board.channel.id)
        self.flips[channel_id] = 0
        while "Flip" in board.buttons:
            answer = await players[self.flips[channel_id] % 2].click(board, "Flip")
            if answer.private:  # the race has ended this game
                return
            self.flips[channel_id] += 1
            if race.done():
                return

    async def stored(self, kind):
        async with open_database(self.address, read_only=True) as db:
            return [line async for line in lines_of(db) if line["kind"] == kind]

    async def assert_every_flip_counted_once(self):
        games = [each for each in await self.stored("game") if each["channel_id"] in self.flips]
        unforced = [each for each in games if each.get("ending") != "resigned"]
        counted = {each["channel_id"]: 2 * each["rounds_played"] + (each["flipped"] is not None) for each in unforced}
        assert len(counted) >= 3
        assert counted == {channel_id: self.flips[channel_id] for channel_id in counted}


@pytest.fixture
async def servers(address):
    async with StandIn(shards=2, speed=100) as discord, Proxy() as proxy:
        env = {"DATABASE_URL": proxy.in_front_of(address), "PICTURES": "off", "SHARD_COUNT": 2}
        bots = [BotProcess(discord, env | {"SHARD_IDS": shard}) for shard in "01"]
        await asyncio.gather(*(each.start() for each in bots))
        proxy.round_trip = ROUND_TRIP
        servers = Servers(discord, address)
        yield servers
        await servers.assert_every_flip_counted_once()
        assert await asyncio.gather(*(each.stop() for each in bots)) == [0, 0]
    troubles = [line for bot in bots for line in bot.output.splitlines() if " ERROR " in line or "could not" in line]
    assert troubles == []
    assert [bot.output for bot in bots if "database failed" in bot.output] == []
    connection = await asyncpg.connect(address)
    deadlocks = await connection.fetchval("SELECT deadlocks FROM pg_stat_database WHERE datname = current_database()")
    await connection.close()
    assert deadlocks == 0


async def test_an_erasure_of_somebody_who_plays_on_every_server(servers):
    ann = servers.ann
    tables = [await servers.deal(guild, ann) for guild in servers.guilds]
    panel = await ann.slash(servers.guilds[0].channel(), "privacy")
    question = await ann.click(panel.message, "Erase")

    async def erase():
        await asyncio.sleep(0.1)
        await ann.click(question.message, "Erase").wait(timeout=30)

    await servers.against_moves(erase(), tables)
    for kind in ("game", "member"):
        assert str(ann.id) not in str(await servers.stored(kind))


async def test_a_block_on_one_server_and_challenges_on_the_others(servers):
    ann = servers.ann
    here, *elsewhere = (guild.channel() for guild in servers.guilds)

    async def block_while_challenged():
        for _ in range(4):
            pest = servers.guilds[0].member("Pest")
            challenges = [pest.slash(channel, "challenge", opponent=ann) for channel in elsewhere]
            await asyncio.gather(*challenges, ann.slash(here, "block", player=pest))

    await servers.against_moves(block_while_challenged())
    assert len(await servers.stored("block")) == 4
    assert [each for each in await servers.stored("offer") if each["status"] == "offered"] == []


async def test_challenges_on_several_servers_at_once_keep_to_the_limit_on_pings(servers):
    async def challenge_everywhere():
        guilds = servers.guilds * 3
        challenges = (servers.ann.slash(each.channel(), "challenge", opponent=each.member("Rival")) for each in guilds)
        return await asyncio.gather(*challenges)

    answers = await servers.against_moves(challenge_everywhere())
    assert sum(bool(each.message.pings) for each in answers) == MOST_PINGED


async def test_daily_deals_played_from_two_servers_at_once(servers):
    channels = [guild.channel() for guild in servers.guilds[:2]]
    for channel in channels:  # whose posts each result wakes
        admin = channel.guild.member("Admin", Permission.MANAGE_GUILD)
        await admin.slash(channel, "settings", daily_channel=channel)

    async def play_from_both(player):
        answers = await asyncio.gather(*(player.slash(channel, "daily").wait(timeout=30) for channel in channels))
        for _ in range(DAILY_ROUNDS):
            boards = [each.message for each in answers if tactics.is_in_play(each.message) and not each.message.deleted]
            await asyncio.gather(
                *(player.click(each, custom_id=tactics.rows(each)[0][0]["custom_id"]) for each in boards)
            )
            answers = await asyncio.gather(*(player.slash(channel, "daily") for channel in channels))

    async def both_play():
        await asyncio.gather(play_from_both(servers.ann), play_from_both(servers.guilds[1].member("Bob")))

    await servers.against_moves(both_play())
    attempts = [each for each in await servers.stored("game") if each.get("day")]
    assert [each["status"] for each in attempts] == ["finished"] * 2
    assert len(await servers.stored("daily_visit")) == 4


async def test_forgetting_a_server_whose_people_play_on(servers):
    doomed = servers.guilds[0]
    await servers.ann.slash(doomed.channel(), "daily").wait(timeout=30)
    tables = [await servers.deal(guild, servers.ann) for guild in servers.guilds[:2]]

    async def forget():
        command = sys.executable, "-m", "bot", "forget", str(doomed.id), "--yes"
        env = os.environ | {"DATABASE_URL": servers.address}
        process = await asyncio.create_subprocess_exec(*command, env=env, stdout=DEVNULL)
        return await process.wait()

    assert await servers.against_moves(forget(), tables) == 0
    games = await servers.stored("game")
    assert [each for each in games if each["guild_id"] == str(doomed.id)] == []
    assert sum(bool(each.get("day")) for each in games) == 1

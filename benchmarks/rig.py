"""One bot process on its own stand-in, and the load that is put on it."""

import asyncio
import random
import time
from collections import deque
from itertools import chain, cycle
from typing import NamedTuple

import psutil

from benchmarks.seeding import seed, seed_a_release
from tests.standin import BotProcess, StandIn, until
from tests.support.answers import public_answer
from tests.support.avatars import photograph
from tests.support.stored import url_of

IN_FLIGHT = 50


class Burst(NamedTuple):
    cpu_ms: float  # for each command, over all the bot's threads
    per_second: float
    waits: list[float]


class Table:
    def __init__(self, channel, players):
        self.channel, self.players = channel, players
        self.flips, self.board = 0, None

    @property
    def player(self):
        return self.players[self.flips % 2]


class Rig:
    @classmethod
    async def start(
        cls,
        stack,
        address=None,
        *,
        games=2000,
        past=0,
        servers=100,
        members=100,
        pictures="off",
        argv=None,
        release=None,
        processes=1,
        proxy=None,
        **seeding,
    ):
        """With `argv` it runs another program in the bot's place, and needs no database. `release` is a folder.

        Each of several `processes` has a shard. With a `proxy` they reach the database through that.
        """
        rig = cls()
        rig.discord = await stack.enter_async_context(StandIn(shards=processes, remember=False))
        guilds = [rig.discord.guild(number % processes) for number in range(servers)]
        seats = (guilds[number % servers] for number in range(games))
        tables = [(guild.channel(), (guild.member("Ann"), guild.member("Bob"))) for guild in seats]
        rig._places = [guild.channel() for guild in guilds]
        rig._members, rig._dice = members, random.Random(1)
        rig._tables = deque(Table(channel, players) for channel, players in tables)
        rig._in_suspense = []
        if pictures == "on":
            photographs = cycle([photograph(seed) for seed in range(20)])
            for player in chain.from_iterable(players for _, players in tables):
                player.set_avatar(next(photographs))
        rig._first_board = "flip" if argv else "status"
        if argv:
            process = BotProcess(rig.discord, argv=argv)
        else:
            if release:
                await seed_a_release(release, address, tables, past, members)
            else:
                await seed(address, tables, past, members, **seeding)
            env = {"DATABASE_URL": proxy.in_front_of(address) if proxy else url_of(address), "PICTURES": pictures}
            process, *others = (
                BotProcess(rig.discord, env | {"SHARD_COUNT": processes, "SHARD_IDS": str(shard)}, cwd=release)
                for shard in range(processes)
            )
            for other in others:
                await stack.enter_async_context(other)
        rig.bot = await stack.enter_async_context(process)
        rig._process = psutil.Process(rig.bot.pid)
        return rig

    @property
    def resident_mb(self):
        return self._process.memory_info().rss / 1e6

    @property
    def games_in_play(self):
        return len(self._tables)

    @property
    def busy_channel(self):
        return self._tables[0].channel

    def leave_out(self, guild):
        self._tables = deque(table for table in self._tables if table.channel.guild is not guild)

    async def type_flip(self):
        """The next typed flip of some game."""
        table = await self._next_table()
        return self._played(table, await public_answer(table.player.slash(table.channel, "flip")))

    async def press_flip(self):
        table = await self._next_table()
        return self._played(table, await public_answer(table.player.click(table.board, "Flip")))

    async def post_boards(self):
        """Give each game a board to press, before anything is measured."""
        tables = iter(self._tables)

        async def post():
            table = next(tables)
            answer = await public_answer(table.player.slash(table.channel, self._first_board))
            table.board = answer.message
            return answer

        await self.burst(post, len(self._tables))

    def _played(self, table, answer):
        """Games are played to their end, so results are paid for too."""
        table.flips += 1
        if answer.message.is_in_suspense:
            self._in_suspense.append((table, answer.message))
        else:
            self._seat_again(table, answer.message)
        return answer

    def _seat_again(self, table, board):
        if "Rematch" not in board.buttons:
            # Behind a few dozen others: a person takes a moment, but a game does not rest until its clock runs out.
            self._tables.insert(min(IN_FLIGHT, len(self._tables)), table)

    def _seat_the_revealed(self):
        """Take back the tables whose wars have been turned over. Returns whether that is all of them."""
        waiting, self._in_suspense = self._in_suspense, []
        for table, board in waiting:
            if board.is_in_suspense and not board.deleted:  # a newer board may have taken its place
                self._in_suspense.append((table, board))
            else:
                self._seat_again(table, board)
        return not self._in_suspense

    async def _next_table(self):
        self._seat_the_revealed()
        while not self._tables:
            assert self._in_suspense, "every game is over"
            await asyncio.sleep(0.01)
            self._seat_the_revealed()
        return self._tables.popleft()

    def asking(self, command, **options):
        async def ask():
            channel = self._dice.choice(self._places)
            member = channel.guild.member("Member", id=channel.guild.id + self._dice.randrange(self._members))
            answer = await member.slash(channel, command, **options)
            assert answer.deferred or answer.message.embeds, answer.message
            return answer

        return ask

    async def burst(self, act, count, in_flight=IN_FLIGHT):
        left, waits = iter(range(count)), []

        async def keep_one_in_flight():
            for _ in left:
                waits.append((await act()).answered_after)
                if in_flight == 1:  # so that no press shares the commit of the last one's note
                    await asyncio.sleep(0.005)

        cpu, began = self.cpu_seconds(), time.monotonic()
        await asyncio.gather(*(keep_one_in_flight() for _ in range(in_flight)))
        seconds = time.monotonic() - began
        await until(self._seat_the_revealed, 60)  # the late edits count too
        await (self._until_tidied() if act == self.type_flip else asyncio.sleep(0.02))  # the last notes count too
        assert self.discord.violations == []
        return Burst((self.cpu_seconds() - cpu) * 1000 / count, count / seconds, waits)

    async def _until_tidied(self):
        """Typed flips leave boards to repaint and retire. That is done when the bot has been all but idle a while."""
        before = -1
        while self.cpu_seconds() - before > 0.02:
            before = self.cpu_seconds()
            await asyncio.sleep(0.6)

    def cpu_seconds(self):
        times = self._process.cpu_times()
        return times.user + times.system

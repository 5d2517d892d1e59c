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
    """The figures of one burst of load."""

    cpu_ms: float  # for each command, over all the bot's threads
    per_second: float
    waits: list[float]


class Table:
    """A game in play: its channel, its two players and its board."""

    def __init__(self, channel, players):
        self.channel = channel
        self.players = players
        self.flips = 0
        self.board = None

    @property
    def player(self):
        """Return the player who flips next."""
        return self.players[self.flips % 2]


class Rig:
    """A running bot with games in play, and the ways to put load on it."""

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
        """Seed a database with `games` in play and `past` finished ones, and start a bot on it and a new stand-in.

        With `argv`, run another program in the bot's place, which needs no database. `release` is a folder with an
        older bot's source. Each of several `processes` has a shard. With a `proxy` they reach the database through it.
        """
        rig = cls()
        rig.discord = await stack.enter_async_context(StandIn(shards=processes, remember=False))
        guilds = [rig.discord.guild(number % processes) for number in range(servers)]
        seats = (guilds[number % servers] for number in range(games))
        tables = [(guild.channel(), (guild.member("Ann"), guild.member("Bob"))) for guild in seats]
        rig._places = [guild.channel() for guild in guilds]
        rig._members = members
        rig._dice = random.Random(1)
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
            url = proxy.in_front_of(address) if proxy else url_of(address)
            env = {"DATABASE_URL": url, "PICTURES": pictures}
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
        """Return a channel that has a game in play."""
        return self._tables[0].channel

    def leave_out(self, guild):
        """Stop flipping in this server's games."""
        self._tables = deque(table for table in self._tables if table.channel.guild is not guild)

    async def type_flip(self):
        """Type /flip in the next game that is ready, and return the answer."""
        table = await self._next_table()
        return self._record_flip(table, await public_answer(table.player.slash(table.channel, "flip")))

    async def press_flip(self):
        """Press Flip in the next game that is ready, and return the answer."""
        table = await self._next_table()
        return self._record_flip(table, await public_answer(table.player.click(table.board, "Flip")))

    async def post_boards(self):
        """Give each game a board to press, before anything is measured."""
        tables = iter(self._tables)

        async def post():
            table = next(tables)
            answer = await public_answer(table.player.slash(table.channel, self._first_board))
            table.board = answer.message
            return answer

        await self.burst(post, len(self._tables))

    def _record_flip(self, table, answer):
        """Count a flip, queue its table again or set it aside for its war's suspense, and return the answer.

        Games are played to their end, so results are paid for too.
        """
        table.flips += 1
        if answer.message.is_in_suspense:
            self._in_suspense.append((table, answer.message))
        else:
            self._seat_again(table, answer.message)
        return answer

    def _seat_again(self, table, board):
        """Put the table back in the queue, unless its game is over."""
        if "Rematch" not in board.buttons:
            # Behind a few dozen others: a person takes a moment, but a game does not rest until its clock runs out.
            self._tables.insert(min(IN_FLIGHT, len(self._tables)), table)

    def _seat_the_revealed(self):
        """Take back the tables whose wars have been turned over. Return whether that is all of them."""
        waiting = self._in_suspense
        self._in_suspense = []
        for table, board in waiting:
            if board.is_in_suspense and not board.deleted:  # a newer board may have taken its place
                self._in_suspense.append((table, board))
            else:
                self._seat_again(table, board)
        return not self._in_suspense

    async def _next_table(self):
        """Take the next table from the queue. If all are in suspense, wait for one."""
        self._seat_the_revealed()
        while not self._tables:
            assert self._in_suspense, "every game is over"
            await asyncio.sleep(0.01)
            self._seat_the_revealed()
        return self._tables.popleft()

    def asking(self, command, **options):
        """Return an act for `burst`, in which a random member of a random server types this command."""

        async def ask():
            channel = self._dice.choice(self._places)
            member = channel.guild.member("Member", id=channel.guild.id + self._dice.randrange(self._members))
            answer = await member.slash(channel, command, **options)
            assert answer.deferred or answer.message.embeds, answer.message
            return answer

        return ask

    async def burst(self, act, count, in_flight=IN_FLIGHT):
        """Call `act` `count` times, `in_flight` at once, and return the figures. The CPU includes later tidying."""
        left = iter(range(count))
        waits = []

        async def keep_one_in_flight():
            for _ in left:
                waits.append((await act()).answered_after)
                if in_flight == 1:  # so that no press shares the commit of what the last one wrote after its answer
                    await asyncio.sleep(0.005)

        cpu = self.cpu_seconds()
        began = time.monotonic()
        await asyncio.gather(*(keep_one_in_flight() for _ in range(in_flight)))
        seconds = time.monotonic() - began
        await until(self._seat_the_revealed, 60)  # the late edits count too
        if act == self.type_flip:
            await self._until_tidied()
        else:
            await asyncio.sleep(0.02)  # the writes after the last answers count too
        assert self.discord.violations == []
        return Burst((self.cpu_seconds() - cpu) * 1000 / count, count / seconds, waits)

    async def _until_tidied(self):
        """Wait until the bot has been all but idle for a while. Typed flips leave it boards to repaint and retire."""
        before = -1
        while self.cpu_seconds() - before > 0.02:
            before = self.cpu_seconds()
            await asyncio.sleep(0.6)

    def cpu_seconds(self):
        """Return the CPU time that the bot's process has used so far."""
        times = self._process.cpu_times()
        return times.user + times.system

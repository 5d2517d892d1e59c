"""The real bot, in this process, on the socket stand-in, with a clock that the test moves."""

import asyncio
import pkgutil
from contextlib import AsyncExitStack
from datetime import UTC, datetime
from importlib import import_module

from bot.cli.simulation import SkippingClock, seeded_secrets
from bot.discord_ui import cogs
from bot.discord_ui.client import Bot
from bot.discord_ui.monitor import Monitor
from bot.models.match import Match
from bot.models.people import Person
from bot.models.settings import Settings
from bot.models.shards import Shards
from bot.services import Services, backup, steps
from bot.storage.database import open_database
from bot.storage.sqlite import SQLite
from engine.dealing import digest
from tests.standin import Permission, until

A_WEDNESDAY_NOON = datetime(2027, 3, 10, 12, tzinfo=UTC).timestamp()
COGS = {each.name: import_module(each.name) for each in pkgutil.iter_modules(cogs.__path__, f"{cogs.__name__}.")}


class BotWithImportedCogs(Bot):
    """discord.py runs a cog's module again at every load, which is a third of the cost of a start."""

    async def load_extension(self, name):
        await (COGS[name].setup(self) if name in COGS else super().load_extension(name))


class WrongableClock(SkippingClock):
    _error = 0

    def jump(self, seconds):
        """Set the system clock, though no time passes."""
        self._error += seconds

    def now(self):
        return self.time + self._error


class Live:
    def __init__(self, discord, address):
        self.discord, self.address = discord, address
        self.clock, self._secrets = WrongableClock(A_WEDNESDAY_NOON), seeded_secrets("tests")
        self.guild = discord.guild()
        self.channel = self.guild.channel()
        self.ann, self.bob, self.cy = map(self.guild.member, ("Ann", "Bob", "Cy"))
        self.mod = self.guild.member("Mod", Permission.MANAGE_MESSAGES | Permission.MANAGE_GUILD)
        self.bot = None

    async def start(self, pictures=True):
        self._stack = stack = AsyncExitStack()
        self.db = await stack.enter_async_context(open_database(self.address))
        if isinstance(self.db.backend, SQLite):
            await self.db.backend._writing.fetch("PRAGMA synchronous = OFF")  # it guards only against a power cut
        kind = Bot if self.bot else BotWithImportedCogs  # a restart loads the cogs afresh, as a new process would
        self.bot = kind(Services(self.db, self.clock, self._secrets), Shards(1), Monitor(), pictures=pictures)
        await self.bot.login(self.discord.token)
        connection = asyncio.create_task(self.bot.connect())
        stack.push_async_callback(asyncio.wait, [connection])
        stack.push_async_callback(self.bot.close)
        await until(lambda: self.discord.gateway.connected and self.bot.scheduler.hearing.shards.ids)

    async def stop(self):
        await self.settle()
        await self._stack.aclose()
        await until(lambda: not self.discord.gateway.connected)

    async def restart(self, **options):
        await self.stop()
        await self.start(**options)

    async def settle(self):
        while self.bot.gate.under_way:
            await asyncio.wait(self.bot.gate.under_way)

    async def wait(self, seconds):
        """Let time pass, then let the scheduler do all that is due."""
        await self.settle()
        self.clock.time += seconds
        await self.bot.scheduler.catch_up()

    async def run(self, member, command, channel=None, **options):
        return await self.answer(member.slash(channel or self.channel, command, **options))

    async def press(self, member, message, label=None, **options):
        return await self.answer(member.click(message, label, **options))

    async def answer(self, interaction):
        await interaction
        await self.settle()
        if interaction.deferred and interaction.message.text == "✅" and interaction.messages:
            # On a busy machine any command may be deferred. Its public answer then follows this placeholder.
            return interaction.messages[-1]
        return interaction.message

    async def deal(self, first=None, second=None, channel=None, **options):
        """Challenge and accept. Returns the board."""
        first, second = first or self.ann, second or self.bob
        return await self.press(
            second, await self.run(first, "challenge", channel, opponent=second, **options), "Accept"
        )

    async def play(self, first=None, second=None, channel=None, **options):
        """A whole game by buttons. Returns the last board."""
        board = await self.deal(first, second, channel, **options)
        while "Flip" in board.buttons:
            for player in (first or self.ann, second or self.bob):
                await self.press(player, board, "Flip")
        return board

    async def win(self, winner, loser, channel=None):
        """The quickest result that counts for both."""
        board = await self.deal(winner, loser, channel)
        await self.stack(board, 0)
        await self.press(winner, board, "Flip")
        return await self.run(loser, "resign", channel)

    async def stack(self, board, winner):
        """Deal a new game again until that seat would win. Unlike a rigged deal, it still follows from its secret."""
        match = await self.db.read().matches.by_id(int(board.buttons["Flip"].split(":")[2]))
        while match.winner_by_the_cards() != winner:
            match = match._replace(secret=digest(match.secret)).dealt(int(match.play.salt), match.since)
        async with self.db.writing() as tx:
            tx.matches.save(match)
        return match.id

    async def extra_offer(self, channel=None):
        """From Ann to Bob, beside any that they have open, as the first release allowed. Returns its message."""
        message = await self.run(self.ann, "leaderboard", channel)
        players = Person(self.ann.id, "Ann"), Person(self.bob.id, "Bob")
        place = message.id, self.guild.id, message.channel.id
        offer = Match(*place, *players, None, None, self._secrets(), "en-US", Settings(), 60, self.clock.now())
        async with self.db.writing() as tx:
            await steps.save(tx, offer, self.clock.now())
        return message

    async def export(self, kind=None):
        return [line async for line in backup.export(self.db) if kind in (None, line["kind"])]

    async def game(self):
        """The only one stored."""
        [game] = await self.export("game")
        return game

    def boards(self):
        """The channel's messages, without the short notices."""
        return [message for message in self.channel.messages if message.embeds]

    def own_requests(self):
        """What the bot sent by channel, as against answers to interactions and edits by their tokens."""
        return [each for each in self.discord.requests if each.path.startswith("/channels")]

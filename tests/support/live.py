"""The real bot, in this process, on the socket stand-in, with a clock that the test moves."""

import asyncio
from contextlib import AsyncExitStack
from datetime import UTC, datetime

from bot.cli.demo.simulation import SkippingClock, seeded_secrets
from bot.core.people import Person
from bot.core.places import Place
from bot.core.settings import Settings
from bot.core.shards import Shards
from bot.discord_ui.client import Bot
from bot.discord_ui.live import store as live_store
from bot.discord_ui.monitor import Monitor
from bot.features import privacy
from bot.games.boards.modes import SUSPENSE_SECONDS, WAR_ON_SHOW_SECONDS
from bot.games.model.challenge import Challenge
from bot.games.model.modes import CLASSIC
from bot.games.model.origin import Friendly
from bot.games.model.terms import GameClock, Terms
from bot.games.service import lifecycle
from bot.storage.sqlite.connection import SQLite
from tests.standin import Permission, until
from tests.support.stored import lines_of, open_database

A_WEDNESDAY_NOON = datetime(2027, 3, 10, 12, tzinfo=UTC).timestamp()


class WrongableClock(SkippingClock):
    """A clock that skips every wait, and whose system time a test can set wrong."""

    _error = 0

    def __init__(self):
        super().__init__(A_WEDNESDAY_NOON)

    def time_of_ids(self):
        """Return the time from which the stand-in makes ids. It lies ahead, so that no id looks old.

        An id salts a deal, so ids that follow this clock seed every deal.
        """
        return self.time + 30 * 365 * 86_400

    def jump(self, seconds):
        """Set the system clock, though no time passes."""
        self._error += seconds

    def now(self):
        return self.time + self._error


class Live:
    """A running bot, with a server, a channel and four members: `ann`, `bob`, `cy` and `mod`."""

    def __init__(self, discord, address, clock=None):
        self.discord = discord
        self.address = address
        self.clock = clock or WrongableClock()
        self._secrets = seeded_secrets("tests")
        self.guild = discord.guild()
        self.channel = self.guild.channel()
        self.ann, self.bob, self.cy = map(self.guild.member, ("Ann", "Bob", "Cy"))
        self.mod = self.guild.member("Mod", Permission.MANAGE_MESSAGES | Permission.MANAGE_GUILD)
        self.bot = None
        self.watches_interludes = True  # or else a move returns as soon as it is answered

    async def start(self, pictures=True):
        stack = AsyncExitStack()
        self._stack = stack
        database = open_database(self.address, self.clock, self._secrets, pictures=pictures)
        self.db = await stack.enter_async_context(database)
        if isinstance(self.db.backend, SQLite):
            await self.db.backend._writing.fetch("PRAGMA synchronous = OFF")  # it guards only against a power cut
        self.bot = Bot(self.db, Shards(1), Monitor(), avatars=True)
        await self.bot.login(self.discord.token)
        connection = asyncio.create_task(self.bot.connect())
        stack.push_async_callback(asyncio.wait, [connection])
        stack.push_async_callback(self.bot.close)
        await until(lambda: self.discord.gateway.connected and self.bot.scheduler.connection.shards.ids)

    async def stop(self):
        await self.settle()
        await self._stack.aclose()
        await until(lambda: not self.discord.gateway.connected)

    async def restart(self, **options):
        await self.stop()
        await self.start(**options)

    async def settle(self):
        """Wait until the bot has finished every interaction under way."""
        while self.bot.gate.under_way:
            await asyncio.wait(self.bot.gate.under_way)

    async def avatars_fetched(self):
        await asyncio.gather(*self.bot.avatars.under_way.values())

    async def wait(self, seconds):
        """Let time pass, then let the scheduler do all that is due."""
        await self.settle()
        self.clock.time += seconds
        await self.bot.scheduler.catch_up()

    async def run(self, member, command, channel=None, **options):
        """Run a slash command as `member`, and return the message that answers it."""
        return await self.answer(member.slash(channel or self.channel, command, **options))

    async def press(self, member, message, label=None, **options):
        """Press a button as `member`, and return the message that answers it."""
        return await self.answer(member.click(message, label, **options))

    async def confirm(self, member, command, channel=None, **options):
        """Run a command, and press Confirm if it asks."""
        answer = await self.run(member, command, channel, **options)
        return await self.press(member, answer, "Confirm") if "Confirm" in answer.buttons else answer

    async def end(self, channel=None):
        """Have a moderator call off what is on in the channel, let the scheduler show that, and return the answer."""
        answer = await self.confirm(self.mod, "end", channel)
        await self.wait(0)
        return answer

    async def press_and_confirm(self, member, message, label):
        return await self.press(member, await self.press(member, message, label), "Confirm")

    async def answer(self, interaction):
        await interaction
        await self.settle()
        if interaction.deferred and interaction.message.text == "✅" and interaction.messages:
            # On a busy machine any command may be deferred. Its public answer then follows this placeholder.
            return await self.after_interlude(interaction.messages[-1])
        return await self.after_interlude(interaction.message)

    async def after_interlude(self, message):
        """Let a war's suspense or result give way to the board. For all else, no time passes."""
        if self.watches_interludes and message and (message.is_in_suspense or "Continue" in message.buttons):
            game_id = int(message.components[-1]["components"][0]["custom_id"].split(":")[2])
            seconds = SUSPENSE_SECONDS if message.is_in_suspense else WAR_ON_SHOW_SECONDS
            self.clock.time += seconds
            await self.bot.scheduler.run_now(live_store.repaint_timer(await live_store.find(self.db.read(), game_id)))
            self.clock.time -= seconds
        return message

    async def deal(self, first=None, second=None, channel=None, **options):
        """Have Ann or `first` challenge Bob or `second`, accept, and return the board."""
        first = first or self.ann
        second = second or self.bob
        return await self.press(
            second, await self.run(first, "challenge", channel, opponent=second, **options), "Accept"
        )

    async def begin(self, first=None, second=None, channel=None, **options):
        """Deal a game to which both players have come, so that the clock will move for them, and return the board."""
        board = await self.deal(first, second, channel, **options)
        return await self.come_to(board, first or self.ann, second or self.bob)

    async def come_to(self, board, *players):
        """Have each player make a first move that plays no card, by turning Auto on and off."""
        for player in players:
            for _ in range(2):
                await self.press(player, board, "Auto")
        return board

    async def play(self, first=None, second=None, channel=None, **options):
        """Play a whole game by buttons, and return the last board."""
        board = await self.deal(first, second, channel, **options)
        while "Flip" in board.buttons:
            for player in (first or self.ann, second or self.bob):
                await self.press(player, board, "Flip")
        return board

    async def win(self, winner, loser, channel=None):
        """Have `loser` resign after two rounds, the quickest result that counts for both, and return the last board."""
        board = await self.deal(winner, loser, channel)
        await self.flip_rounds(board, (winner, loser), 2)
        return await self.run(loser, "resign", channel)

    async def flip_rounds(self, board, players, rounds):
        for player in (*players,) * rounds:
            await self.press(player, board, "Flip")

    async def abandon(self, first=None, second=None, channel=None, **options):
        """Have both players flip once and leave, so that the bot plays the game out, and return the last board."""
        board = await self.deal(first, second, channel, **options)
        await self.flip_rounds(board, (first or self.ann, second or self.bob), 1)
        await self.wait(600)
        return board

    async def turn_suspense_off(self):
        """Turn the server's pictures off, so that a deal which opens with a war adds no seconds to a wait."""
        await self.run(self.mod, "settings", pictures=False)

    async def erase_id(self, user_id):
        await privacy.erase(self.db, user_id)

    async def extra_offer(self, channel=None):
        """Store one more challenge from Ann to Bob, as the first release allowed, and return its message."""
        message = await self.run(self.ann, "leaderboard", channel)
        players = Person(self.ann.id, "Ann"), Person(self.bob.id, "Bob")
        place = Place(self.guild.id, message.channel.id, "en-US", Settings())
        clock = GameClock(60, self.clock.now())
        async with self.db.transaction() as tx:
            await lifecycle.save(
                tx, Challenge(message.id, place, Terms(CLASSIC), Friendly(), *players, self._secrets(), clock)
            )
        return message

    async def export(self, kind=None):
        return [line async for line in lines_of(self.db) if kind in (None, line["kind"])]

    async def game(self):
        """Return the exported line of the only stored game."""
        [game] = await self.export("game")
        return game

    def boards(self):
        """Return the channel's messages, without the short notices."""
        return [message for message in self.channel.messages if message.embeds]

    def own_requests(self):
        """Return what the bot sent by channel, as against answers to interactions and edits by their tokens."""
        return [each for each in self.discord.requests if each.path.startswith("/channels")]

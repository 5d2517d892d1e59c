"""One server whose bot is today's or a release's, on a clock that may go faster than the real one."""

import asyncio
import time

from tests.support.fast_process import fast_bot, stand_in_for
from tests.support.releases import unpacked
from tests.support.stored import url_of


class FastServer:
    @classmethod
    async def start(cls, stack, address, speed, release=None):
        """Start the bot. `release` is the commit to run in place of today's code."""
        server = cls()
        folder = stack.enter_context(unpacked(release)) if release else None
        server.discord = await stack.enter_async_context(stand_in_for(speed))
        bot = fast_bot(server.discord, {"DATABASE_URL": url_of(address)}, speed, cwd=folder)
        server.bot = await stack.enter_async_context(bot)
        server.guild = server.discord.guild()
        server.channel = server.guild.channel()
        server._speed = speed
        server._began = time.monotonic()
        return server

    def now(self):
        """Return the seconds since the start, by the bot's clock."""
        return (time.monotonic() - self._began) * self._speed

    async def sleep(self, seconds):
        """Sleep for this many seconds of the bot's clock."""
        await asyncio.sleep(seconds / self._speed)

    def assert_no_fault(self):
        """Check that the bot broke none of the stand-in's rules, and logged no error."""
        assert self.discord.violations == [], self.discord.violations
        assert " ERROR " not in self.bot.output, self.bot.output

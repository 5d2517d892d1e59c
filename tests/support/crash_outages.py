"""The bot going down and coming back, as the players of a soak live through it."""

import asyncio
import time

from tests.support.answers import public_answer
from tests.support.stored import caught_up, open_database

STALLED_SECONDS = 300


def _shows_suspense(channel):
    places = (channel, *channel.threads)
    return any(message.is_in_suspense for place in places for message in place.by_id.values())


class Outages:
    """The kills and restarts of a soak's bot.

    A player sends only straight after `up`, with no wait between, so nothing is sent to a dead bot.
    """

    def __init__(self, bot, address, speed):
        self.bot = bot
        self.speed = speed
        self._address = address
        self.watched = set()  # games and sign-ups, each with a `channel` and `check(tx)`, until they are over
        self.seconds_checking = 0.0
        self.kills_in_suspense = 0  # those that left at least one board with a war's cards face down
        self._up = asyncio.Event()
        self._killed = None
        self._one_reader = asyncio.Lock()

    async def start(self):
        await self.bot.start()
        self._killed = asyncio.get_running_loop().create_future()
        self._up.set()

    async def kill_and_check(self):
        self._up.clear()
        self._killed.set_result(None)
        await self.bot.kill()
        began = time.monotonic()
        self.kills_in_suspense += any(_shows_suspense(each.channel) for each in self.watched)
        await self.read(self._check)
        self.seconds_checking += time.monotonic() - began

    async def read(self, look):
        """Open the database, and return what `look(db)` gives.

        SQLite recovers from a crash only when nobody else has the file open. Until then a reader misses a commit that
        was cut off while it synced, and which the next start will find. So readers take turns, and none stays.
        """

        async def opened():
            async with self._one_reader, open_database(self._address, read_only=True) as db:
                return await look(db)

        reading = asyncio.create_task(opened())
        try:
            return await asyncio.shield(reading)
        finally:  # cancelled halfway, it would leave a thread that keeps a failed soak from exiting
            await asyncio.wait([reading])

    async def _check(self, db):
        if isinstance(self._address, str):  # the server may still be working on a dead process's last COMMIT
            await caught_up(db)
        await asyncio.gather(*(each.check(db.read()) for each in list(self.watched)))

    async def up(self):
        while not self._up.is_set():
            await self._up.wait()

    async def answer(self, interaction, *, public=False):
        """Await an interaction's answer, and return False if a kill came first.

        By then the bot is back, and all that is watched has been checked.
        """
        killed = self._killed
        waiting = asyncio.ensure_future(public_answer(interaction) if public else interaction.wait())
        try:
            await asyncio.wait([waiting, killed], return_when=asyncio.FIRST_COMPLETED)
        finally:
            waiting.cancel()
        if killed.done():
            await self.up()
            return False
        waiting.result()
        return True

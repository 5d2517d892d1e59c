"""Fetching avatars in the background. They are kept in memory only, and no answer waits for one."""

import asyncio
import logging
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

import discord
from cachetools import LRUCache, TTLCache
from PIL import Image

from bot.core.clock import Clock
from bot.core.people import Avatar, Person
from bot.core.portraits import FETCHED_SIZE, Portrait
from bot.discord_ui.internals import avatar_asset
from bot.discord_ui.sending.errors import REQUEST_ERRORS

log = logging.getLogger(__name__)

MOST_KEPT = 1000  # of 6 kB each
_MOST_AT_ONCE = 32  # any others are asked for when they are next drawn
_GIVE_UP_SECONDS = 10
_WAIT_SECONDS = 2  # before a post of the bot's own
RETRY_SECONDS = 10 * 60


class Avatars:
    """A cache of people's avatars, decoded for drawing, that fills itself in the background."""

    def __init__(self, client: discord.Client, clock: Clock, *, enabled: bool) -> None:
        self._client = client
        self._enabled = enabled
        self._kept: LRUCache[Avatar, Portrait] = LRUCache(MOST_KEPT)
        self._failed: TTLCache[Avatar, bool] = TTLCache(3 * MOST_KEPT, RETRY_SECONDS, clock.monotonic)
        self._decoder = ThreadPoolExecutor(1, "avatars")  # each further thread would hold megabytes of its own
        self.under_way: dict[Avatar, asyncio.Task[None]] = {}

    def portrait(self, avatar: Avatar) -> Portrait | None:
        """Return an avatar's portrait if it is in memory, or else return None and begin to fetch it for next time."""
        if portrait := self._kept.get(avatar):
            return portrait
        is_wanted = self._enabled and avatar not in self.under_way and avatar not in self._failed
        if is_wanted and len(self.under_way) < _MOST_AT_ONCE:
            self.under_way[avatar] = asyncio.create_task(self._fetch(avatar))
            self.under_way[avatar].add_done_callback(lambda _: self.under_way.pop(avatar))
        return None

    def prepare(self, people: Iterable[Person]) -> None:
        """Begin to fetch the avatars of people who are about to be drawn."""
        for person in people:
            if person.avatar:
                self.portrait(person.avatar)

    async def wait_for(self, people: Iterable[Person]) -> None:
        """Fetch these people's avatars, and return when they are here or the time is up."""
        people = list(people)
        self.prepare(people)
        fetches = [self.under_way[person.avatar] for person in people if person.avatar in self.under_way]
        if fetches:
            await asyncio.wait(fetches, timeout=_WAIT_SECONDS)

    def forget(self, user_id: int) -> None:
        """Drop a person's avatars from memory, and cancel any fetch of one."""
        for cache in (self._kept, self._failed):
            their_avatars = [avatar for avatar in cache if avatar.user_id == user_id]
            for avatar in their_avatars:
                del cache[avatar]
        for avatar, fetch in self.under_way.items():
            if avatar.user_id == user_id:
                fetch.cancel()

    async def close(self) -> None:
        """Cancel the fetches under way, start no more, and stop the decoding thread."""
        self._enabled = False
        for fetch in self.under_way.values():
            fetch.cancel()
        await asyncio.gather(*self.under_way.values(), return_exceptions=True)
        self._decoder.shutdown(wait=False)

    async def _fetch(self, avatar: Avatar) -> None:
        """Download an avatar, decode it on a thread and keep it. One that fails is not asked for again for a while."""
        asset = avatar_asset(self._client, avatar).replace(size=FETCHED_SIZE, format="png")
        try:
            async with asyncio.timeout(_GIVE_UP_SECONDS):
                content = await asset.read()
            self._kept[avatar] = await asyncio.get_running_loop().run_in_executor(self._decoder, Portrait, content)
        except (*REQUEST_ERRORS, ValueError, SyntaxError, Image.DecompressionBombError) as error:
            log.debug("Could not fetch an avatar: %s", type(error).__name__)
            self._failed[avatar] = True

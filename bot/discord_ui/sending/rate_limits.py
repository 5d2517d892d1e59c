"""What no header says: the pace of all the bot's own requests, and which routes a 429 has closed."""

from collections import deque
from collections.abc import Awaitable, Callable
from typing import NamedTuple, TypeVar

import aiohttp
import discord

from bot.core.clock import Clock
from bot.discord_ui.sending.buckets import LONGEST_WAIT_SECONDS
from bot.discord_ui.sending.errors import ErrorKind, SendFailed, retry_after_in, retry_after_of

T = TypeVar("T")

# Discord allows a bot 50 requests a second. Its limit for one channel's messages is unpublished: about 5 in 5 seconds.
PER_SECOND = 35
PER_BUCKET = 5
BUCKET_SECONDS = 5.5
_SHORT_QUEUE_SECONDS = 0.25
_KEPT_FOR_MOVES = 2


class Route(NamedTuple):
    kind: str
    channel_id: int
    message_id: int | None = None


class RequestLimiter:
    def __init__(self, clock: Clock, share: float) -> None:
        self._clock = clock
        self._gap = 1 / (PER_SECOND * share)
        self._next_at = 0.0
        self._recent: deque[tuple[float, Route]] = deque()
        self._closed_until: dict[Route, float] = {}
        self._all_closed_until = 0.0

    @property
    def is_paused(self) -> bool:
        """Whether a 429 has closed every route."""
        return self._all_closed_until > self._clock.monotonic()

    async def take_turn(self) -> None:
        """Among all requests. One takes its turn only once its bucket has room, so that a refused one delays none."""
        await self._wait_for_turn()
        if self.is_paused:  # it may have begun meanwhile
            await self._wait_for_turn()

    def watch_for_pauses(self) -> aiohttp.TraceConfig:
        """Return a trace that sees each 429 which is meant for all requests: a global one, or the firewall's.

        discord.py does not say that a long one was global, and any cancelled request ends its pause for a short one.
        """

        async def note(session: object, context: object, ended: aiohttp.TraceRequestEndParams) -> None:
            headers = ended.response.headers
            is_about_an_avatar = "/avatars/" in ended.url.path  # which another host serves, under its own limits
            if ended.response.status != 429 or is_about_an_avatar:
                return
            if "X-RateLimit-Global" in headers or "Via" not in headers:
                until = self._clock.monotonic() + retry_after_in(headers)
                self._all_closed_until = max(self._all_closed_until, until)

        trace = aiohttp.TraceConfig()
        trace.on_request_end.append(note)
        return trace

    async def unless_closed(self, route: Route, request: Callable[[], Awaitable[T]]) -> T:
        """Remembers a 429 that discord.py would not wait out, since each one counts towards a ban of the address."""
        now = self._clock.monotonic()
        self._forget_before(now)
        opens_at = self._closed_until.get(route, now)
        if opens_at > now:
            raise SendFailed(ErrorKind.PASSING, retry_after=opens_at - now)
        self._recent.append((now, route))
        try:
            return await request()
        except (discord.RateLimited, discord.HTTPException) as error:
            if seconds := retry_after_of(error):
                self._closed_until[route] = self._clock.monotonic() + seconds
            raise

    def is_quiet(self, route: Route) -> bool:
        """Hardly anything is waiting, and the route's bucket would still have room for a game on Auto."""
        now = self._clock.monotonic()
        self._forget_before(now)
        recent = sum((each.kind, each.channel_id) == (route.kind, route.channel_id) for _, each in self._recent)
        return self._next_at - now < _SHORT_QUEUE_SECONDS and recent < PER_BUCKET - _KEPT_FOR_MOVES

    async def _wait_for_turn(self) -> None:
        now = self._clock.monotonic()
        if self._all_closed_until - now > LONGEST_WAIT_SECONDS:
            raise discord.RateLimited(self._all_closed_until - now)
        turn = max(now, self._next_at, self._all_closed_until)
        self._next_at = turn + self._gap
        await self._clock.sleep(turn - now)

    def _forget_before(self, now: float) -> None:
        self._closed_until = {route: until for route, until in self._closed_until.items() if until > now}
        while self._recent and self._recent[0][0] <= now - BUCKET_SECONDS:
            self._recent.popleft()

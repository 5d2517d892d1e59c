"""Keeping the bot's own requests within Discord's rate limits.

`Bucket` follows what the headers announce. `RequestLimiter` covers what no header says: the pace of all requests
together, and which routes a 429 has closed.
"""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from time import monotonic
from typing import NamedTuple, TypeVar

import aiohttp
import discord

from bot.core.clock import Clock
from bot.discord_ui.sending.errors import ErrorKind, SendFailed, retry_after_in, retry_after_of

LONGEST_WAIT_SECONDS = 15


class Bucket:
    """One route's requests for one channel or server. discord.py enters it around each, and shows it the answer."""

    def __init__(self, take_turn: Callable[[], Awaitable[None]]) -> None:
        self._take_turn = take_turn
        self._limit = self.remaining = 1  # until Discord has said
        self._resets_at = 0.0
        self._is_long = False
        self._under_way = 0
        self._is_first_answer = True
        self._request_ended = asyncio.Event()
        self._last_error: BaseException | None = None

    async def __aenter__(self) -> None:
        async with asyncio.timeout(LONGEST_WAIT_SECONDS):
            while self._requests_left() <= self._under_way:
                await self._wait()
        if not self._under_way or self._has_reset():
            self._is_first_answer = True
        self._under_way += 1
        try:
            await self._take_turn()
        except (asyncio.CancelledError, discord.RateLimited) as error:
            self._end_request(error)
            raise

    async def __aexit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self._end_request(error)

    def update(self, response: aiohttp.ClientResponse, *, use_clock: bool = False) -> None:
        headers = response.headers
        remaining, seconds = int(headers["X-RateLimit-Remaining"]), float(headers.get("X-RateLimit-Reset-After", 0))
        # Answers to requests that overlap can overtake one another, so the lowest count is the latest.
        self.remaining = remaining if self._is_first_answer else min(remaining, self.remaining)
        self._is_first_answer = False
        self._limit = max(1, int(headers.get("X-RateLimit-Limit", 1)))
        self._resets_at = monotonic() + seconds
        self._is_long |= seconds > LONGEST_WAIT_SECONDS

    def is_inactive(self) -> bool:
        """Whether discord.py may forget it."""
        return self._has_reset() and not self._under_way

    def _has_reset(self) -> bool:
        return monotonic() >= self._resets_at

    def _requests_left(self) -> int:
        return self._limit if self._has_reset() else self.remaining

    async def _wait(self) -> None:
        """For the next answer, or else for a short bucket to fill. Nobody waits for a long one."""
        if self._under_way:
            await self._request_ended.wait()
            if isinstance(self._last_error, discord.RateLimited):  # this request would fare no better
                raise discord.RateLimited(self._last_error.retry_after)
        elif self._is_long:
            raise discord.RateLimited(self._resets_at - monotonic())
        else:
            await asyncio.sleep(self._resets_at - monotonic())

    def _end_request(self, error: BaseException | None) -> None:
        self._under_way -= 1
        self._last_error = error
        self._request_ended.set()
        self._request_ended = asyncio.Event()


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

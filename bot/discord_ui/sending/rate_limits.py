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

T = TypeVar("T")

LONGEST_WAIT_SECONDS = 15  # a request fails rather than wait any longer for a rate limit
# Discord allows a bot 50 requests a second. Its limit for one channel's messages is unpublished: about 5 in 5 seconds.
PER_SECOND = 35
PER_BUCKET = 5
BUCKET_SECONDS = 5.5
_SHORT_QUEUE_SECONDS = 0.25
_KEPT_FOR_MOVES = 2  # of a bucket's requests


class Bucket:
    """The rate limit of one route for one channel or server, as Discord's headers announce it.

    discord.py enters it around each request, and shows it the response. It takes the place of discord.py's own count,
    which cannot serve a bucket that lasts minutes, as that of new threads does. That one either refuses every request
    after the first, or makes the last one sleep until the bucket is full again.
    """

    def __init__(self, take_turn: Callable[[], Awaitable[None]]) -> None:
        self._take_turn = take_turn
        self._limit = 1  # until Discord has said
        self.remaining = 1
        self._resets_at = 0.0
        self._is_long = False  # it takes too long to reset for a request to wait
        self._under_way = 0
        self._is_first_answer = True
        self._request_ended = asyncio.Event()
        self._last_error: BaseException | None = None

    async def __aenter__(self) -> None:
        """Wait until the bucket has room for one more request, and then for a turn among all the bot's requests."""
        async with asyncio.timeout(LONGEST_WAIT_SECONDS):
            while self._requests_left() <= self._under_way:
                await self._wait_for_room()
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
        """Take the bucket's size, count and time of reset from a response's headers. discord.py calls this."""
        headers = response.headers
        remaining = int(headers["X-RateLimit-Remaining"])
        seconds_to_reset = float(headers.get("X-RateLimit-Reset-After", 0))
        if self._is_first_answer:
            self.remaining = remaining
        else:
            # Answers to requests that overlap can overtake one another, so the lowest count is the latest.
            self.remaining = min(remaining, self.remaining)
        self._is_first_answer = False
        self._limit = max(1, int(headers.get("X-RateLimit-Limit", 1)))
        self._resets_at = monotonic() + seconds_to_reset
        if seconds_to_reset > LONGEST_WAIT_SECONDS:
            self._is_long = True

    def is_inactive(self) -> bool:
        """Return whether discord.py may forget this bucket, because it has reset and no request is using it."""
        return self._has_reset() and not self._under_way

    def _has_reset(self) -> bool:
        return monotonic() >= self._resets_at

    def _requests_left(self) -> int:
        """Return how many more requests Discord allows, before those under way are taken off."""
        return self._limit if self._has_reset() else self.remaining

    async def _wait_for_room(self) -> None:
        """Wait for a request under way to end, or else for the bucket to reset.

        Raise RateLimited if that request was rate limited, or if the bucket is one that takes long to reset.
        """
        if self._under_way:
            await self._request_ended.wait()
            if isinstance(self._last_error, discord.RateLimited):  # this request would fare no better
                raise discord.RateLimited(self._last_error.retry_after)
        elif self._is_long:
            raise discord.RateLimited(self._resets_at - monotonic())
        else:
            await asyncio.sleep(self._resets_at - monotonic())

    def _end_request(self, error: BaseException | None) -> None:
        """Count a request as ended, with its error if it had one, and wake those that are waiting for room."""
        self._under_way -= 1
        self._last_error = error
        self._request_ended.set()
        self._request_ended = asyncio.Event()


class Route(NamedTuple):
    """A kind of request, such as "edit", and what it is aimed at. A 429 closes one route at a time."""

    kind: str
    channel_id: int  # or the server's id, for a request about a server
    message_id: int | None = None


class RequestLimiter:
    """The pace of all the bot's own requests, and the record of which routes a 429 has closed."""

    def __init__(self, clock: Clock, share: float) -> None:
        """Keep to this process's `share` of the whole bot's rate limit, from 0 to 1."""
        self._clock = clock
        self._seconds_between_turns = 1 / (PER_SECOND * share)
        self._next_turn_at = 0.0
        self._recent_requests: deque[tuple[float, Route]] = deque()
        self._closed_until: dict[Route, float] = {}
        self._all_closed_until = 0.0

    @property
    def is_paused(self) -> bool:
        """Return whether a 429 has closed every route."""
        return self._all_closed_until > self._clock.monotonic()

    async def take_turn(self) -> None:
        """Wait for a request's turn among all the bot's own requests.

        A request calls this only once its bucket has room, so that one which the bucket refuses delays no other.
        """
        await self._wait_for_turn()
        if self.is_paused:  # a global rate limit began during the wait
            await self._wait_for_turn()

    def trace_global_limits(self) -> aiohttp.TraceConfig:
        """Return an aiohttp trace that pauses every request after a global 429, or one from Discord's firewall.

        discord.py does not say that a long one was global, and any cancelled request ends its pause for a short one.
        """

        async def pause_if_global(session: object, context: object, ended: aiohttp.TraceRequestEndParams) -> None:
            """Close every route if this response is a 429 that is meant for all requests."""
            headers = ended.response.headers
            is_about_an_avatar = "/avatars/" in ended.url.path  # another host serves those, under its own limits
            if ended.response.status != 429 or is_about_an_avatar:
                return
            is_from_firewall = "Via" not in headers
            if "X-RateLimit-Global" in headers or is_from_firewall:
                until = self._clock.monotonic() + retry_after_in(headers)
                self._all_closed_until = max(self._all_closed_until, until)

        trace = aiohttp.TraceConfig()
        trace.on_request_end.append(pause_if_global)
        return trace

    async def call_unless_closed(self, route: Route, request: Callable[[], Awaitable[T]]) -> T:
        """Make a request, or raise SendFailed without trying if a 429 has closed its route.

        A 429 that discord.py would not wait out closes the route, since each counts towards a ban of the address.
        """
        now = self._clock.monotonic()
        self._forget_expired(now)
        opens_at = self._closed_until.get(route, now)
        if opens_at > now:
            raise SendFailed(ErrorKind.PASSING, retry_after=opens_at - now)
        self._recent_requests.append((now, route))
        try:
            return await request()
        except (discord.RateLimited, discord.HTTPException) as error:
            if seconds := retry_after_of(error):
                self._closed_until[route] = self._clock.monotonic() + seconds
            raise

    def is_quiet(self, route: Route) -> bool:
        """Return whether hardly any request is waiting, and one more on this route would leave room for moves."""
        now = self._clock.monotonic()
        self._forget_expired(now)
        used = 0
        for _, recent in self._recent_requests:
            if recent.kind == route.kind and recent.channel_id == route.channel_id:
                used += 1
        is_queue_short = self._next_turn_at - now < _SHORT_QUEUE_SECONDS
        return is_queue_short and used < PER_BUCKET - _KEPT_FOR_MOVES

    async def _wait_for_turn(self) -> None:
        """Reserve the next free turn and sleep until then. Raise RateLimited if every route is closed for long."""
        now = self._clock.monotonic()
        if self._all_closed_until - now > LONGEST_WAIT_SECONDS:
            raise discord.RateLimited(self._all_closed_until - now)
        turn_at = max(now, self._next_turn_at, self._all_closed_until)
        self._next_turn_at = turn_at + self._seconds_between_turns
        await self._clock.sleep(turn_at - now)

    def _forget_expired(self, now: float) -> None:
        """Forget the routes that have opened again, and the requests that are too old to count against a bucket."""
        self._closed_until = {route: until for route, until in self._closed_until.items() if until > now}
        while self._recent_requests:
            made_at, _ = self._recent_requests[0]
            if made_at > now - BUCKET_SECONDS:
                break
            self._recent_requests.popleft()

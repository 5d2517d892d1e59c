"""Keeping to the rate limits that Discord's headers announce.

This takes the place of discord.py's own count, which cannot serve a bucket that lasts minutes, as that of new threads
does. That one either refuses every request after the first, or makes the last one sleep until the bucket is full again.
"""

import asyncio
from collections.abc import Awaitable, Callable
from time import monotonic

import aiohttp
import discord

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

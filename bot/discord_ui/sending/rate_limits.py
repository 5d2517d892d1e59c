"""Spreads the bot's own requests within Discord's rate limits, so that a backlog draws no 429."""

from collections import deque
from collections.abc import Awaitable, Callable
from typing import NamedTuple, TypeVar

import discord

from bot.discord_ui.sending.errors import ErrorKind, SendFailed, kind_of
from bot.services.clock import Clock

T = TypeVar("T")

# Discord allows a bot 50 requests a second. Its limit for one channel is unpublished: about 5 in 5 seconds.
PER_SECOND = 35
PER_BUCKET = 5
BUCKET_SECONDS = 5.5
_COOL_OFF_SECONDS = 60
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
        self._buckets: dict[tuple[str, int], deque[float]] = {}  # the latest turns, by kind and channel
        self._closed_until: dict[Route, float] = {}
        self._all_closed_until = 0.0

    async def in_turn(self, route: Route, request: Callable[[], Awaitable[T]]) -> T:
        """Wait until the request may be made, and remember a 429 that discord.py will not wait out."""
        if self.is_closed(route) or self._clock.monotonic() < self._all_closed_until:
            raise SendFailed(ErrorKind.PASSING)
        await self._wait(route)
        try:
            return await request()
        except discord.RateLimited as error:
            self._closed_until[route] = self._clock.monotonic() + error.retry_after
            raise
        except discord.HTTPException as error:
            if error.status == 429 and kind_of(error) is ErrorKind.PASSING:
                until = self._clock.monotonic() + _COOL_OFF_SECONDS
                if "Via" in error.response.headers:
                    self._closed_until[route] = until
                else:  # from Discord's firewall, which bans the whole address
                    self._all_closed_until = until
            raise

    def is_closed(self, route: Route) -> bool:
        now = self._clock.monotonic()
        self._closed_until = {each: until for each, until in self._closed_until.items() if until > now}
        return route in self._closed_until

    def is_quiet(self, route: Route) -> bool:
        """Hardly anything is waiting, and the route's bucket would still have room for a game on Auto."""
        now = self._clock.monotonic()
        turns = self._buckets.get((route.kind, route.channel_id), ())
        recent = sum(turn > now - BUCKET_SECONDS for turn in turns)
        return self._next_at - now < _SHORT_QUEUE_SECONDS and recent < PER_BUCKET - _KEPT_FOR_MOVES

    async def _wait(self, route: Route) -> None:
        """First for room in the channel's bucket, then for a turn among all requests."""
        now = self._clock.monotonic()
        self._buckets = {key: turns for key, turns in self._buckets.items() if turns[-1] > now - BUCKET_SECONDS}
        turns = self._buckets.setdefault((route.kind, route.channel_id), deque(maxlen=PER_BUCKET))
        is_full = len(turns) == PER_BUCKET
        turns.append(max(now, turns[0] + BUCKET_SECONDS) if is_full else now)
        await self._clock.sleep(turns[-1] - now)

        now = self._clock.monotonic()
        turn = max(now, self._next_at)
        self._next_at = turn + self._gap
        turns[-1] = max(turns[-1], turn)
        await self._clock.sleep(turn - now)

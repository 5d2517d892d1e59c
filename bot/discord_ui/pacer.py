"""Spreads the bot's own requests within Discord's rate limits, so that a backlog draws no 429."""

from collections import deque

from bot.services.base import Clock

# Discord allows a bot 50 requests a second. Its limit for one channel is unpublished: about 5 in 5 seconds.
PER_SECOND = 35
PER_ROUTE = 5
ROUTE_SECONDS = 5.5


class Pacer:
    def __init__(self, clock: Clock, share: float) -> None:
        self._clock = clock
        self._gap = 1 / (PER_SECOND * share)
        self._next_at = 0.0
        self._recent: dict[tuple[str, int], deque[float]] = {}

    async def wait(self, kind: str, channel_id: int) -> None:
        now = self._clock.now()
        self._recent = {route: times for route, times in self._recent.items() if times[-1] > now - ROUTE_SECONDS}
        times = self._recent.setdefault((kind, channel_id), deque(maxlen=PER_ROUTE))
        times.append(max(now, times[0] + ROUTE_SECONDS) if len(times) == PER_ROUTE else now)
        await self._clock.sleep(times[-1] - now)

        now = self._clock.now()
        turn = max(now, self._next_at)
        self._next_at = turn + self._gap
        times[-1] = max(times[-1], turn)
        await self._clock.sleep(turn - now)

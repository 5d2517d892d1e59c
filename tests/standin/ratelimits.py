"""The global limit and the limits per channel and route, as fixed windows."""

import math
import time
from dataclasses import dataclass

from .errors import RateLimited

GLOBAL = (50, 1.0)  # requests, seconds
PER_ROUTE = (5, 5.0)


@dataclass(slots=True)
class Window:
    opened: float
    used: int = 0


class RateLimits:
    def __init__(self, speed):
        self.speed = speed
        self.last_login = 0.0
        self._windows = {}

    def spend(self, route, channel_id, headers):
        """Count a request and fill in its X-RateLimit headers, or raise `RateLimited`."""
        window, wait = self._count("global", GLOBAL[1])
        if window.used > GLOBAL[0]:
            raise RateLimited(wait, is_global=True, blame="broke the global rate limit")
        if channel_id is None:
            return
        limit, seconds = PER_ROUTE
        window, wait = self._count((route, channel_id), seconds)
        headers["X-RateLimit-Bucket"] = route
        headers["X-RateLimit-Limit"] = str(limit)
        headers["X-RateLimit-Remaining"] = str(max(0, limit - window.used))
        headers["X-RateLimit-Reset"] = f"{time.time() + wait:.3f}"
        headers["X-RateLimit-Reset-After"] = f"{wait:.3f}"
        if window.used > limit:
            # A process that has just started cannot know what the one before it spent.
            knew = window.opened > self.last_login
            raise RateLimited(wait, blame="broke the channel's rate limit" if knew else None)

    def _count(self, key, seconds):
        now, length = time.monotonic(), seconds / self.speed
        window = self._windows.get(key)
        if window is None or now >= window.opened + length:
            window = self._windows[key] = Window(now)
        window.used += 1
        # Rounded up, so that a client which waits exactly this long finds the window over.
        return window, math.ceil((window.opened + length - now) * 1000) / 1000

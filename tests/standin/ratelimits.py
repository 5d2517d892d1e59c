"""The global limit and each route's bucket, as fixed windows.

Discord publishes only the global figure. The others are second-hand, from what libraries' authors have seen in its
headers. A route that is not listed has no bucket that they know of.
"""

import math
import time
from dataclasses import dataclass
from typing import NamedTuple

from .errors import RateLimited


class Limit(NamedTuple):
    bucket: str
    requests: int
    seconds: float
    per: str | None = None  # the part of the path that has a count of its own; None for one count in all


GLOBAL = Limit("global", 50, 1)
OLD_EDITS_SECONDS = 6
_BY_TOKEN = Limit("webhook", 5, 2, "token")
_ROLES = Limit("roles", 10, 10, "guild_id")
LIMITS = {
    "create_message": Limit("create_message", 5, 5, "channel_id"),
    "edit_message": Limit("edit_message", 5, 5, "channel_id"),
    "delete_message": Limit("delete_message", 3, 1, "channel_id"),
    "create_thread": Limit("create_thread", 50, 300, "channel_id"),  # by one account, for the whole bot
    "edit_channel": Limit("edit_channel", 5, 15, "channel_id"),
    "get_member": Limit("get_member", 5, 1, "guild_id"),
    "give_role": _ROLES,
    "take_role": _ROLES,
    "put_commands": Limit("put_commands", 2, 60),
    "get_gateway": Limit("get_gateway", 2, 5),
    "follow_up": _BY_TOKEN,
    "get_answer": _BY_TOKEN,
    "edit_answer": _BY_TOKEN,
    "delete_answer": _BY_TOKEN,
}


@dataclass(slots=True)
class Window:
    opened: float
    closes: float
    used: int = 0


class RateLimits:
    def __init__(self, speed, clock):
        self.speed = speed
        self.limits = dict(LIMITS)
        self._clock = clock
        self._last_login = 0.0
        self._windows = {}

    def note_login(self):
        self._last_login = self._clock.now()

    def spend_global(self):
        window, wait = self._count(GLOBAL.bucket, GLOBAL.seconds)
        if window.used > GLOBAL.requests:
            raise RateLimited(wait, is_global=True, blame="broke the global rate limit")

    def spend(self, route, arguments, headers):
        """Count a request and fill in its X-RateLimit headers, or raise `RateLimited`."""
        if not (limit := self.limits.get(route)):
            return
        window, wait = self._count((limit.bucket, arguments.get(limit.per)), limit.seconds)
        headers["X-RateLimit-Bucket"] = limit.bucket
        headers["X-RateLimit-Limit"] = str(limit.requests)
        headers["X-RateLimit-Remaining"] = str(max(0, limit.requests - window.used))
        headers["X-RateLimit-Reset"] = f"{time.time() + wait:.3f}"
        headers["X-RateLimit-Reset-After"] = f"{wait:.3f}"
        if window.used > limit.requests:
            # A process cannot know what the one before it spent, nor that channels share a count.
            knew = window.opened > self._last_login and limit.per
            raise RateLimited(wait, blame=f"broke the rate limit of {limit.bucket}" if knew else None)

    def spend_old_edit(self, channel_id, allowed):
        """Count an edit of an old message, or raise `RateLimited`.

        No header announces this limit. With none allowed it lasts an hour, for tests of the worst.
        """
        window, wait = self._count(("old edits", channel_id), OLD_EDITS_SECONDS)
        if window.used > allowed:
            raise RateLimited(wait if allowed else 3600, code=30046)

    def _count(self, key, seconds):
        now = self._clock.now()
        window = self._windows.get(key)
        if window is None or now >= window.closes:
            self._forget_closed(now)
            window = Window(now, now + seconds / self.speed)
            self._windows[key] = window
        window.used += 1
        # Rounded up, so that a client which waits exactly this long finds the window over.
        return window, math.ceil((window.closes - now) * 1000) / 1000

    def _forget_closed(self, now):
        """Drop the closed windows now and then, since every token has one."""
        if len(self._windows) % 1000 == 0:
            self._windows = {key: window for key, window in self._windows.items() if window.closes > now}

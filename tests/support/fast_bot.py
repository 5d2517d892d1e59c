"""`casualty-war run` on a clock that goes SPEED times as fast, so that a tournament takes seconds."""

import asyncio
import os
import time

from bot.cli import run
from bot.core.clock import Clock


class FastClock(Clock):
    def __init__(self, speed, since):
        self._speed = speed
        self._since = since

    def now(self):
        return self._since + (time.time() - self._since) * self._speed

    def monotonic(self):
        return time.monotonic() * self._speed

    async def sleep(self, seconds):
        await asyncio.sleep(seconds / self._speed)


if __name__ == "__main__":
    raise SystemExit(run.main(clock=FastClock(float(os.environ["SPEED"]), float(os.environ["SINCE"]))))

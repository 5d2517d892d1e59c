"""The time, which tests replace."""

import asyncio
import time

DAY = 86_400
# How long a process has to finish work that it took on. After that the scheduler assumes that it failed.
LEASE_SECONDS = 10.0


class Clock:
    """The bot's source of time. Tests replace it with one that they move themselves."""

    def now(self) -> float:
        """Return the system's time, which is the one to store. It can jump either way."""
        return time.time()

    def monotonic(self) -> float:
        """Return a time that never jumps, for measuring waits within this process."""
        return time.monotonic()

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

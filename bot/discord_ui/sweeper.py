"""Deadlines are rows, and this is the one loop that reads them."""

import asyncio
import logging
from contextlib import suppress

from bot.discord_ui import sweep_match, sweep_tournament
from bot.discord_ui.courier import Courier
from bot.discord_ui.monitor import Monitor
from bot.models.deadlines import Due
from bot.models.shards import Shards
from bot.services import Services
from bot.storage.backend import StorageError

log = logging.getLogger(__name__)

EVERY_SECONDS = 0.25
# Moves are made no faster than they can be shown: this is about a second's worth of requests.
AT_ONCE = 40
_LOOK_AHEAD = 200
_AFTER_FAILURE_SECONDS = 2
_SET_ASIDE_SECONDS = 60
_TIDY_SECONDS = 60


class Sweeper:
    def __init__(self, services: Services, courier: Courier, monitor: Monitor, shards: Shards) -> None:
        self._services = services
        self._courier = courier
        self._monitor = monitor
        self._shards = shards
        # One job of each kind to a channel, so that a channel at its rate limit holds up no other.
        self.jobs: dict[tuple[int, bool], asyncio.Task[None]] = {}

    async def run(self) -> None:
        clock = self._services.clock
        tidy_at = clock.now() + _TIDY_SECONDS
        while True:
            try:
                await self._start_jobs()
                if clock.now() >= tidy_at:
                    tidy_at = clock.now() + _TIDY_SECONDS
                    await self._services.deadlines.tidy()
            except Exception as error:
                self._report("read the deadlines", error)
                await clock.sleep(_AFTER_FAILURE_SECONDS)
            await clock.sleep(EVERY_SECONDS)

    async def catch_up(self) -> bool:
        """Do all that is due and wait for it, for a caller who keeps the time. True if there was any."""
        busy = False
        while await self._start_jobs():
            busy = True
            await asyncio.gather(*self.jobs.values())
        return busy

    async def _start_jobs(self) -> bool:
        overdue = await self._services.deadlines.due(self._shards, _LOOK_AHEAD, busy=self.jobs.keys())
        self._monitor.swept(lag=self._services.clock.now() - overdue[0].at if overdue else 0.0)
        for due in overdue:
            key = due.channel_id, due.is_tournament
            if key not in self.jobs and len(self.jobs) < AT_ONCE:
                self.jobs[key] = asyncio.create_task(self._attend(due))
        return bool(overdue)

    async def _attend(self, due: Due) -> None:
        try:
            await (sweep_tournament if due.is_tournament else sweep_match).attend(self._services, self._courier, due)
        except StorageError as error:
            self._report(f"attend to {due.id}", error)
            await self._services.clock.sleep(_AFTER_FAILURE_SECONDS)
        except Exception as error:
            self._report(f"attend to {due.id}", error)
            with suppress(StorageError):
                await self._services.deadlines.postpone(due, _SET_ASIDE_SECONDS)
        finally:
            del self.jobs[due.channel_id, due.is_tournament]

    def _report(self, task: str, error: Exception) -> None:
        if isinstance(error, StorageError):
            self._monitor.failed("storage")
            log.warning("The sweeper could not %s: %s", task, error)
        else:
            self._monitor.failed("unexpected")
            log.error("The sweeper could not %s", task, exc_info=error)

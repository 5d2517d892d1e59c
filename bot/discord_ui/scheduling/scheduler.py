"""Deadlines are rows, and this is the one loop that reads them."""

import asyncio
import logging
import time
from contextlib import suppress

from bot.discord_ui.monitor import Monitor
from bot.discord_ui.scheduling.champions import ChampionsJob
from bot.discord_ui.scheduling.hearing import Hearing
from bot.discord_ui.scheduling.matches import MatchJob
from bot.discord_ui.scheduling.tournaments import TournamentJob
from bot.discord_ui.sending.boards.repainting import Repainter
from bot.discord_ui.sending.boards.tidying import Tidier
from bot.discord_ui.sending.channels import ChannelSender
from bot.discord_ui.sending.guilds import GuildSender
from bot.discord_ui.sending.tokens import TokenSender
from bot.models.jobs import Due, Job, Lane
from bot.models.refusal import Refusal
from bot.models.shards import Shards
from bot.services import Services
from bot.storage.backend import StorageError

log = logging.getLogger(__name__)

EVERY_SECONDS = 0.25
# Of each kind of job. Moves are made no faster than they can be shown: this is about a second's worth of requests.
AT_ONCE = 40
_LOOK_AHEAD = 200
_AFTER_FAILURE_SECONDS = 2
_SET_ASIDE_SECONDS = 60
_FORGET_SECONDS = 60
_STOOD_STILL_SECONDS = 3  # by then Discord has given up on an interaction


class Scheduler:
    def __init__(
        self,
        services: Services,
        channels: ChannelSender,
        tokens: TokenSender,
        guilds: GuildSender,
        monitor: Monitor,
        shards: Shards,
    ) -> None:
        self._deadlines = services.deadlines
        self._clock = services.clock
        self._monitor = monitor
        self._shards = shards
        repainter = Repainter(services, channels, tokens)
        self._matches = MatchJob(services, repainter, channels)
        self._tournaments = TournamentJob(services, repainter, channels)
        self._champions = ChampionsJob(services, channels, guilds)
        self._tidier = Tidier(services, channels, tokens)
        self._owes_pull_back = True  # the clock may have gone back while the bot was stopped
        self.hearing = Hearing(services.clock)
        self.jobs: dict[Lane, asyncio.Task[None]] = {}

    async def run(self) -> None:
        forget_at = self._clock.monotonic() + _FORGET_SECONDS
        while True:
            try:
                await self._start_jobs()
                if self._clock.monotonic() >= forget_at:
                    forget_at = self._clock.monotonic() + _FORGET_SECONDS
                    await self._deadlines.forget_old()
            except Exception as error:
                self._report("read the deadlines", error)
                await self._clock.sleep(_AFTER_FAILURE_SECONDS)
            fell_asleep = time.monotonic()
            await self._clock.sleep(EVERY_SECONDS)
            if time.monotonic() - fell_asleep > _STOOD_STILL_SECONDS:
                self.hearing.interrupted()

    async def catch_up(self) -> bool:
        """Do all that is due and wait for it, for a caller who keeps the time. True if there was any."""
        busy = False
        while await self._start_jobs():
            busy = True
            await asyncio.gather(*self.jobs.values())
        return busy

    async def _start_jobs(self) -> bool:
        await self._mind_the_clock()
        overdue = await self._deadlines.due(self.hearing.shards, _LOOK_AHEAD, busy=self.jobs.keys())
        self._monitor.deadlines_read(lag=self._clock.now() - overdue[0].at if overdue else 0.0)
        for due in overdue:
            if due.lane not in self.jobs and sum(lane.job is due.lane.job for lane in self.jobs) < AT_ONCE:
                self.jobs[due.lane] = asyncio.create_task(self._attend(due))
        return bool(overdue)

    async def _mind_the_clock(self) -> None:
        if self.hearing.clock_has_jumped():
            log.warning("The system clock has jumped, so the players' clocks start again")
            self.hearing.interrupted()
            self._owes_pull_back = True
        if self._owes_pull_back:
            await self._deadlines.pull_back(self._shards)
            self._owes_pull_back = False

    async def _attend(self, due: Due) -> None:
        try:
            match due.lane.job:
                case Job.MATCH:
                    await self._matches.run(due, self.hearing.since(due.guild_id))
                case Job.TOURNAMENT:
                    await self._tournaments.run(due, self.hearing.since(due.guild_id))
                case Job.TIDY:
                    await self._tidier.tidy(due.id)
                case Job.CHAMPIONS:
                    await self._champions.run(due.guild_id)
        except Refusal:
            log.info("Left %s, whose server was forgotten meanwhile", due.id)
        except StorageError as error:
            self._report(f"attend to {due.id}", error)
            await self._clock.sleep(_AFTER_FAILURE_SECONDS)
        except Exception as error:
            self._report(f"attend to {due.id}", error)
            with suppress(StorageError):
                await self._deadlines.postpone(due, _SET_ASIDE_SECONDS)
        finally:
            del self.jobs[due.lane]

    def _report(self, task: str, error: Exception) -> None:
        if isinstance(error, StorageError):
            self.hearing.interrupted()  # players' moves are failing too
            self._monitor.failed("storage")
            log.warning("The scheduler could not %s: %s", task, error)
        else:
            self._monitor.failed("unexpected")
            log.error("The scheduler could not %s", task, exc_info=error)

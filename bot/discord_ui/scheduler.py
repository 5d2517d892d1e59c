"""The one loop that runs what is due. It asks the database only when a timer is due, or after ten idle minutes."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from math import inf
from typing import TypeAlias, TypeVar

from bot.core.clock import Clock
from bot.core.context import nothing
from bot.core.refusals import Refusal
from bot.core.shards import Shards
from bot.discord_ui.live import store as live_store
from bot.discord_ui.monitor import Monitor
from bot.storage import timers
from bot.storage.backend import StorageError
from bot.storage.database import Database, Transaction
from bot.storage.timers import NeedlessTimers, Timer

_JUMP_SECONDS = 5
_OUTAGE_SECONDS = 5 * 60  # Discord itself drops the connection for a moment several times a day


class Connection:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._shard_count = 1
        self._since: dict[int, float] = {}  # for each shard that is connected
        self._watched_at: dict[int, float] = {}  # when each shard's timers were last looked at
        self._interrupted: set[int] = set()  # since then
        self._clock_offset = self._offset()

    @property
    def shards(self) -> Shards:
        return Shards(self._shard_count, tuple(sorted(self._since)))

    def since(self, guild_id: int) -> float:
        return self._since.get(self.shards.of(guild_id), self._clock.now())

    def connected(self, shard_id: int, shard_count: int) -> None:
        self._shard_count = shard_count
        self._since[shard_id] = self._clock.now()
        self._interrupted.add(shard_id)

    def disconnected(self, shard_id: int) -> None:
        self._since.pop(shard_id, None)

    def interrupted(self) -> None:
        """The database failed, the process stood still, or the time cannot be trusted."""
        self._since = dict.fromkeys(self._since, self._clock.now())
        self._interrupted.update(self._since)

    def back_from_outage(self) -> Shards:
        """The shards that have been away for long. How long the bot was stopped is not known, so a start counts."""
        long_ago = self._clock.now() - _OUTAGE_SECONDS
        away = (each for each in self._interrupted if self._watched_at.get(each, -inf) < long_ago)
        return Shards(self._shard_count, tuple(each for each in away if each in self._since))

    def watched(self, shards: Shards) -> None:
        self._watched_at |= dict.fromkeys(shards.ids or (), self._clock.now())
        self._interrupted.difference_update(shards.ids or ())

    def clock_has_jumped(self) -> bool:
        """Since this was last asked."""
        before, self._clock_offset = self._clock_offset, self._offset()
        return abs(self._clock_offset - before) > _JUMP_SECONDS

    def _offset(self) -> float:
        return self._clock.now() - self._clock.monotonic()


log = logging.getLogger(__name__)

T = TypeVar("T")
Step: TypeAlias = Callable[[Transaction, T], Awaitable[None]]
Job: TypeAlias = Callable[[Timer], Awaitable[float | None]]

TICK_SECONDS = 0.25  # a look at the time, which also shows if the system clock has jumped or the process stood still
IDLE_SECONDS = 10 * 60  # long enough for a hosted database to fall asleep
# Of each kind of job. Moves are made no faster than they can be shown: this is about a second's worth of requests.
AT_ONCE = 40
FUTURE_SECONDS = 30  # more than a lease, and than two hosts' clocks should differ by
_LOOK_AHEAD = 200
_AFTER_FAILURE_SECONDS = 2
_SET_ASIDE_SECONDS = 60
_REMEMBER_SECONDS = 20 * 60  # past the 15 minutes for which an interaction lives
_STOOD_STILL_SECONDS = 3  # by then Discord has given up on an interaction


@dataclass(frozen=True, kw_only=True)
class SchedulerHooks:
    """What the scheduler asks of a feature, besides its jobs. Each call has a transaction of its own."""

    # Delete what was last needed before this time.
    forget_old: Callable[[Transaction, float], Awaitable[None]] = nothing
    # These shards can hear their players again, after an outage.
    on_back_from_outage: Callable[[Transaction, Shards], Awaitable[None]] = nothing


class Scheduler:
    def __init__(
        self, db: Database, jobs: Mapping[str, Job], monitor: Monitor, shards: Shards, needless_timers: NeedlessTimers
    ) -> None:
        self._db = db
        self._needless_timers = needless_timers
        self._clock = db.context.clock
        self._job_for = jobs
        self._monitor = monitor
        self._shards = shards
        self._owes_pull_back = True  # the clock may have gone back while the bot was stopped
        self._shards_watched = Shards(1, ())
        self.connection = Connection(self._clock)
        self.jobs: dict[Timer, asyncio.Task[None]] = {}

    async def run(self) -> None:
        upkeep_at = self._clock.monotonic() + IDLE_SECONDS
        while True:
            try:
                if self._clock.monotonic() >= upkeep_at:
                    self._db.next_timer_at = 0  # another process may have set one
                    await self.forget_old()
                    upkeep_at = self._clock.monotonic() + IDLE_SECONDS
                await self._start_jobs()
            except Exception as error:
                self._db.next_timer_at = 0
                self._report("read the timers", error)
                await self._clock.sleep(_AFTER_FAILURE_SECONDS)
            fell_asleep = time.monotonic()
            await self._clock.sleep(TICK_SECONDS)
            if time.monotonic() - fell_asleep > _STOOD_STILL_SECONDS:
                self.connection.interrupted()

    async def catch_up(self) -> bool:
        """Do all that is due and wait for it, for a caller who keeps the time. True if there was any."""
        self._db.next_timer_at, busy = 0, False
        while await self._start_jobs():
            busy = True
            await asyncio.gather(*self.jobs.values())
        return busy

    async def run_now(self, timer: Timer) -> None:
        """If it is due, as soon as its lane is free. It goes on even if the caller is cancelled."""
        while in_the_way := [task for other, task in self.jobs.items() if other.lane == timer.lane]:
            await asyncio.wait(in_the_way)
        await asyncio.shield(self._start(timer))

    async def run_if_due(self, timer: Timer) -> None:
        """For a job that already has the timer's lane."""
        async with self._db.transaction(timer.lane) as tx:
            is_due = await timers.take(tx, timer)
        if is_due:
            due_at = await self._run_job(timer)
            async with self._db.transaction(timer.lane) as tx:
                await timers.give_back(tx, timer, due_at)

    async def forget_old(self) -> None:
        long_ago = self._clock.now() - _REMEMBER_SECONDS
        await self._db.forget_receipts(long_ago)
        steps = [feature.forget_old for feature in self._db.context.features_with(SchedulerHooks)]
        await self._each_by_itself("forget what is old", steps, long_ago)
        with self._going_on_after_a_fault("forget dead tokens"):
            await live_store.forget_dead_tokens(self._db)

    async def _run_job(self, timer: Timer) -> float | None:
        """Return when the timer is next due. A job that refuses would refuse again, so its timer goes."""
        job = self._job_for.get(timer.kind)  # its feature may be gone
        try:
            return await job(timer) if job else None
        except Refusal as refusal:
            log.warning("Dropped the %s timer of %s: %s", timer.kind, timer.subject_id, refusal.text)
            return None

    async def _each_by_itself(self, task: str, steps: Iterable[Step[T]], value: T) -> None:
        """Give each step a transaction of its own, so that one which breaks stops no other, and no clock."""
        for step in steps:
            if step is not nothing:
                with self._going_on_after_a_fault(task):
                    async with self._db.transaction() as tx:
                        await step(tx, value)

    @contextmanager
    def _going_on_after_a_fault(self, task: str) -> Iterator[None]:
        """Log whatever is raised and go on, unless the database has failed: then all of it is tried again."""
        try:
            yield
        except StorageError:
            raise
        except Exception as error:
            self._report(task, error)

    async def _start_jobs(self) -> bool:
        await self._mind_the_clock()
        await self._needless_timers.delete_if_nearly_due()
        shards = self.connection.shards
        due, lag = await self._due(shards)
        self.connection.watched(shards)
        self._monitor.scheduler_is_alive(lag)
        for timer in due:
            is_free = all(other.lane != timer.lane for other in self.jobs)
            if is_free and sum(other.kind == timer.kind for other in self.jobs) < AT_ONCE:
                self._start(timer)
        return bool(due)

    async def _due(self, shards: Shards) -> tuple[list[Timer], float]:
        """The oldest, so that none starves, and then the newest, as those are live games. With the longest wait."""
        db = self._db.read()
        if db.now < self._db.next_timer_at and shards == self._shards_watched:
            return [], 0
        # Before the query, so that a timer which is committed meanwhile brings it forward again.
        self._db.next_timer_at, self._shards_watched = inf, shards
        busy_lanes = {timer.lane for timer in self.jobs}
        oldest, due_at = await timers.earliest(db, shards, busy_lanes) or (None, inf)
        self._db.next_timer_at = min(self._db.next_timer_at, due_at)
        if not oldest or due_at > db.now:
            return [], 0
        return [oldest, *await timers.latest_due(db, shards, busy_lanes, _LOOK_AHEAD)], db.now - due_at

    async def _mind_the_clock(self) -> None:
        if self.connection.clock_has_jumped():
            log.warning("The system clock has jumped, so the players' clocks start again")
            self.connection.interrupted()
            self._owes_pull_back = True
        if self._owes_pull_back:
            async with self._db.transaction() as tx:
                await timers.pull_back(tx, self._shards, set_after=tx.now + FUTURE_SECONDS)
            self._owes_pull_back = False
        if (back := self.connection.back_from_outage()).ids:
            steps = [feature.on_back_from_outage for feature in self._db.context.features_with(SchedulerHooks)]
            await self._each_by_itself("make up for an outage", steps, back)

    def _start(self, timer: Timer) -> asyncio.Task[None]:
        self.jobs[timer] = asyncio.create_task(self._attend(timer))
        return self.jobs[timer]

    async def _attend(self, timer: Timer) -> None:
        try:
            await self.run_if_due(timer)
        except StorageError as error:
            self._report(f"attend to {timer.subject_id}", error)
            await self._clock.sleep(_AFTER_FAILURE_SECONDS)
        except Exception as error:
            self._report(f"attend to {timer.subject_id}", error)
            with suppress(StorageError):
                async with self._db.transaction(timer.lane) as tx:
                    await timers.set_to(tx, timer, tx.now + _SET_ASIDE_SECONDS)
        finally:
            del self.jobs[timer]
            self._db.next_timer_at = 0  # others may have been waiting for its lane

    def _report(self, task: str, error: Exception) -> None:
        if isinstance(error, StorageError):
            self.connection.interrupted()  # players' moves are failing too
            self._monitor.failed("storage")
            log.warning("The scheduler could not %s: %s", task, error)
        else:
            self._monitor.failed("unexpected")
            log.error("The scheduler could not %s", task, exc_info=error)

"""The one loop that runs the timers that are due, and its record of which shards are connected.

It asks the database only when a timer is due, or after ten idle minutes. A timer's lane, usually a channel, runs one
job at a time.
"""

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

log = logging.getLogger(__name__)

T = TypeVar("T")
Hook: TypeAlias = Callable[[Transaction, T], Awaitable[None]]
Job: TypeAlias = Callable[[Timer], Awaitable[float | None]]

TICK_SECONDS = 0.25  # a look at the time, which also shows if the system clock has jumped or the process stood still
IDLE_SECONDS = 10 * 60  # long enough for a hosted database to fall asleep
# The most jobs of one kind. Moves are made no faster than they can be shown, and this is about a second's requests.
AT_ONCE = 40
FUTURE_SECONDS = 30  # more than a lease, and than two hosts' clocks should differ by
_LOOK_AHEAD = 200  # how many due timers are read at a time
_AFTER_FAILURE_SECONDS = 2
_SET_ASIDE_SECONDS = 60  # before a job that broke is run again
_REMEMBER_SECONDS = 20 * 60  # past the 15 minutes for which an interaction lives
_STOOD_STILL_SECONDS = 3  # by then Discord has given up on an interaction
_JUMP_SECONDS = 5
_OUTAGE_SECONDS = 5 * 60  # Discord itself drops the connection for a moment several times a day


class Connection:
    """A record of since when each shard has been connected, and so able to hear its players.

    Jobs consult it so that no clock runs out on a player whom the bot could not hear.
    """

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._shard_count = 1
        self._connected_since: dict[int, float] = {}  # has only the shards that are connected
        self._timers_checked_at: dict[int, float] = {}  # by shard
        self._interrupted: set[int] = set()  # the shards that have had a break since their timers were last checked
        self._clock_offset = self._measure_clock_offset()

    @property
    def shards(self) -> Shards:
        """Return the shards that are connected."""
        return Shards(self._shard_count, tuple(sorted(self._connected_since)))

    def since(self, guild_id: int) -> float:
        """Return since when the bot has been able to hear this server, or the time now if it cannot."""
        return self._connected_since.get(self.shards.of(guild_id), self._clock.now())

    def connected(self, shard_id: int, shard_count: int) -> None:
        """Record that a shard has just connected or resumed."""
        self._shard_count = shard_count
        self._connected_since[shard_id] = self._clock.now()
        self._interrupted.add(shard_id)

    def disconnected(self, shard_id: int) -> None:
        """Record that a shard has lost its connection, so that its timers wait until it is back."""
        self._connected_since.pop(shard_id, None)

    def mark_interrupted(self) -> None:
        """Treat every connected shard as if it had only just connected.

        Call it when the database has failed, the process has stood still, or the time cannot be trusted.
        """
        self._connected_since = dict.fromkeys(self._connected_since, self._clock.now())
        self._interrupted.update(self._connected_since)

    def shards_back_from_outage(self) -> Shards:
        """Return the shards that are connected again after a long break.

        How long the bot was stopped is not known, so a start counts as one.
        """
        long_ago = self._clock.now() - _OUTAGE_SECONDS
        shard_ids = []
        for shard_id in self._interrupted:
            was_away_long = self._timers_checked_at.get(shard_id, -inf) < long_ago
            if was_away_long and shard_id in self._connected_since:
                shard_ids.append(shard_id)
        return Shards(self._shard_count, tuple(shard_ids))

    def mark_timers_checked(self, shards: Shards) -> None:
        """Record that the scheduler has just checked these shards' timers, which ends any break of theirs."""
        now = self._clock.now()
        for shard_id in shards.ids or ():
            self._timers_checked_at[shard_id] = now
            self._interrupted.discard(shard_id)

    def clock_has_jumped(self) -> bool:
        """Return whether the system clock has jumped, forward or back, since the last call."""
        previous_offset = self._clock_offset
        self._clock_offset = self._measure_clock_offset()
        return abs(self._clock_offset - previous_offset) > _JUMP_SECONDS

    def _measure_clock_offset(self) -> float:
        """Return how far the system clock is ahead of the monotonic one. That changes when the system clock jumps."""
        return self._clock.now() - self._clock.monotonic()


@dataclass(frozen=True, kw_only=True)
class SchedulerHooks:
    """What the scheduler asks of a feature, besides its jobs. Each call has a transaction of its own."""

    # Delete what was last needed before this time.
    forget_old: Callable[[Transaction, float], Awaitable[None]] = nothing
    # These shards can hear their players again, after an outage.
    on_back_from_outage: Callable[[Transaction, Shards], Awaitable[None]] = nothing


class Scheduler:
    """The runner of stored timers. When one is due, it starts the job for that kind of timer as a task."""

    def __init__(
        self, db: Database, jobs: Mapping[str, Job], monitor: Monitor, shards: Shards, needless_timers: NeedlessTimers
    ) -> None:
        self._db = db
        self._needless_timers = needless_timers
        self._clock = db.context.clock
        self._job_for = jobs  # by the kind of timer
        self._monitor = monitor
        self._shards = shards
        self._clock_may_have_gone_back = True  # while the bot was stopped
        self._shards_last_queried = Shards(1, ())
        self.connection = Connection(self._clock)
        self.jobs: dict[Timer, asyncio.Task[None]] = {}  # those that are running

    async def run(self) -> None:
        """Start each timer's job as it comes due, and delete old data now and then, until cancelled."""
        upkeep_at = self._clock.monotonic() + IDLE_SECONDS
        while True:
            try:
                if self._clock.monotonic() >= upkeep_at:
                    self._db.next_timer_at = 0  # read the timers again, since another process may have set one
                    await self.forget_old()
                    upkeep_at = self._clock.monotonic() + IDLE_SECONDS
                await self._start_jobs()
            except Exception as error:
                self._db.next_timer_at = 0
                self._report_failure("read the timers", error)
                await self._clock.sleep(_AFTER_FAILURE_SECONDS)

            fell_asleep_at = time.monotonic()
            await self._clock.sleep(TICK_SECONDS)
            if time.monotonic() - fell_asleep_at > _STOOD_STILL_SECONDS:
                self.connection.mark_interrupted()

    async def catch_up(self) -> bool:
        """Run every job that is due, wait for them all, and return whether there was any.

        It takes the place of `run` for a caller who controls the clock, such as a test or the demo.
        """
        self._db.next_timer_at = 0  # read the timers, even if none is thought to be due
        any_was_due = False
        while await self._start_jobs():
            any_was_due = True
            await asyncio.gather(*self.jobs.values())
        return any_was_due

    async def run_now(self, timer: Timer) -> None:
        """Wait until no other job runs in the timer's lane, and then run its job if it is due.

        Once begun, the job goes on even if the caller is cancelled.
        """
        while in_the_way := [task for other, task in self.jobs.items() if other.lane == timer.lane]:
            await asyncio.wait(in_the_way)
        await asyncio.shield(self._start_job(timer))

    async def run_if_due(self, timer: Timer) -> None:
        """Take a timer if it is due, run its job, and store when it is next due.

        It does not wait for the timer's lane, so call it only from a job that is running in that lane.
        """
        async with self._db.transaction(timer.lane) as tx:
            is_due = await timers.take(tx, timer)
        if is_due:
            due_at = await self._call_job(timer)
            async with self._db.transaction(timer.lane) as tx:
                await timers.give_back(tx, timer, due_at)

    async def forget_old(self) -> None:
        """Delete old receipts of interactions, whatever each feature no longer needs, and expired tokens."""
        long_ago = self._clock.now() - _REMEMBER_SECONDS
        await self._db.forget_receipts(long_ago)
        hooks = [feature.forget_old for feature in self._db.context.features_with(SchedulerHooks)]
        await self._run_hooks("forget what is old", hooks, long_ago)
        with self._log_and_continue("forget dead tokens"):
            await live_store.forget_dead_tokens(self._db)

    async def _call_job(self, timer: Timer) -> float | None:
        """Call the job for a timer's kind, and return when the timer is next due, or None to delete it.

        A job that refuses would refuse again, so its timer is deleted.
        """
        job = self._job_for.get(timer.kind)
        if not job:
            return None  # its feature is gone
        try:
            return await job(timer)
        except Refusal as refusal:
            log.warning("Dropped the %s timer of %s: %s", timer.kind, timer.subject_id, refusal.text)
            return None

    async def _run_hooks(self, what: str, hooks: Iterable[Hook[T]], argument: T) -> None:
        """Call each hook in a transaction of its own, so that one which breaks stops no other, and no timer.

        `what` names the work in the log.
        """
        for hook in hooks:
            if hook is not nothing:
                with self._log_and_continue(what):
                    async with self._db.transaction() as tx:
                        await hook(tx, argument)

    @contextmanager
    def _log_and_continue(self, what: str) -> Iterator[None]:
        """Log and swallow whatever the block raises, except a database failure, after which the work is tried again."""
        try:
            yield
        except StorageError:
            raise
        except Exception as error:
            self._report_failure(what, error)

    async def _start_jobs(self) -> bool:
        """Start a job for each due timer that there is room for, and return whether any timer was due."""
        await self._recover_from_clock_jump_or_outage()
        await self._needless_timers.delete_if_nearly_due()
        shards = self.connection.shards
        due_timers, lag = await self._find_due_timers(shards)
        self.connection.mark_timers_checked(shards)
        self._monitor.scheduler_is_alive(lag)
        for timer in due_timers:
            if any(running.lane == timer.lane for running in self.jobs):
                continue
            of_same_kind = [running for running in self.jobs if running.kind == timer.kind]
            if len(of_same_kind) < AT_ONCE:
                self._start_job(timer)
        return bool(due_timers)

    async def _find_due_timers(self, shards: Shards) -> tuple[list[Timer], float]:
        """Return the due timers of these shards whose lanes are free, and how many seconds the oldest has waited.

        The oldest comes first, so that none starves, and then the newest, as those are live games.
        No query is made while no timer can be due.
        """
        db = self._db.read()
        if db.now < self._db.next_timer_at and shards == self._shards_last_queried:
            return [], 0

        # This is reset before the query, so that a timer which is committed meanwhile brings it forward again.
        self._db.next_timer_at = inf
        self._shards_last_queried = shards
        busy_lanes = {timer.lane for timer in self.jobs}
        earliest = await timers.earliest(db, shards, busy_lanes)
        if not earliest:
            return [], 0

        oldest, due_at = earliest
        self._db.next_timer_at = min(self._db.next_timer_at, due_at)
        if due_at > db.now:
            return [], 0
        newest = await timers.latest_due(db, shards, busy_lanes, _LOOK_AHEAD)
        return [oldest, *newest], db.now - due_at

    async def _recover_from_clock_jump_or_outage(self) -> None:
        """Make up for any jump of the system clock, and tell the features of shards that are back from an outage."""
        if self.connection.clock_has_jumped():
            log.warning("The system clock has jumped, so the players' clocks start again")
            self.connection.mark_interrupted()
            self._clock_may_have_gone_back = True
        if self._clock_may_have_gone_back:
            # A timer that seems to have been set in the future is made due at once.
            async with self._db.transaction() as tx:
                await timers.pull_back(tx, self._shards, set_after=tx.now + FUTURE_SECONDS)
            self._clock_may_have_gone_back = False

        returned_shards = self.connection.shards_back_from_outage()
        if returned_shards.ids:
            hooks = [feature.on_back_from_outage for feature in self._db.context.features_with(SchedulerHooks)]
            await self._run_hooks("make up for an outage", hooks, returned_shards)

    def _start_job(self, timer: Timer) -> asyncio.Task[None]:
        """Run a timer's job in a new task, which occupies the timer's lane until it ends."""
        self.jobs[timer] = asyncio.create_task(self._supervise_job(timer))
        return self.jobs[timer]

    async def _supervise_job(self, timer: Timer) -> None:
        """Run a timer's job if it is due, log any failure, and then free its lane.

        After a database failure the lane stays occupied for a moment. After any other, the timer is put off.
        """
        try:
            await self.run_if_due(timer)
        except StorageError as error:
            self._report_failure(f"attend to {timer.subject_id}", error)
            await self._clock.sleep(_AFTER_FAILURE_SECONDS)
        except Exception as error:
            self._report_failure(f"attend to {timer.subject_id}", error)
            with suppress(StorageError):
                async with self._db.transaction(timer.lane) as tx:
                    await timers.set_to(tx, timer, tx.now + _SET_ASIDE_SECONDS)
        finally:
            del self.jobs[timer]
            self._db.next_timer_at = 0  # read the timers again, since others may have been waiting for this lane

    def _report_failure(self, what: str, error: Exception) -> None:
        """Log and count a failure to do `what`. One of the database also counts as a break in hearing the players."""
        if isinstance(error, StorageError):
            self.connection.mark_interrupted()  # players' moves are failing too
            self._monitor.failed("storage")
            log.warning("The scheduler could not %s: %s", what, error)
        else:
            self._monitor.failed("unexpected")
            log.error("The scheduler could not %s", what, exc_info=error)

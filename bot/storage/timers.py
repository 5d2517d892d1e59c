"""One table holds every deadline. The scheduler runs the job that a feature has registered for a timer's kind.

Each write here is one statement that rests on no earlier read, so it is safe under any scope.
"""

from collections.abc import Collection
from typing import NamedTuple

from bot.core.clock import LEASE_SECONDS
from bot.core.people import NO_SERVER
from bot.core.shards import Shards
from bot.storage.backend import placeholders
from bot.storage.database import SWEEPING_SCOPE, Database, Reader, Transaction

_COLUMNS = "kind, subject_id, guild_id, lane"
_BY_KEY = "kind = ? AND subject_id = ?"
_INSERT = """
    INSERT INTO timers VALUES (?, ?, ?, ?, ?, ?, FALSE) ON CONFLICT (kind, subject_id) DO UPDATE
    SET lane = excluded.lane, set_at = excluded.set_at, taken = FALSE, due_at =
"""
_SET = f"{_INSERT} excluded.due_at"
_BRING_FORWARD = f"""{_INSERT}
    CASE WHEN timers.taken OR excluded.due_at < timers.due_at THEN excluded.due_at ELSE timers.due_at END
"""


class Timer(NamedTuple):
    """What identifies a deadline, and says where its job runs. The time itself is only in the database."""

    kind: str
    subject_id: int  # there is one timer for each kind and subject
    guild_id: int  # the process that has this server's shard runs it
    lane: int  # a lane runs one job at a time. Most use their channel, so that one at its rate limit holds up no other


class NeedlessTimers:
    """Timers that were set a lease ahead, for a crash that did not come. They are deleted many at a time.

    Should this process stop first, their jobs run and do no harm.
    """

    def __init__(self, db: Database) -> None:
        self._db = db
        self._set_at: dict[Timer, float] = {}  # the oldest first

    def add(self, timer: Timer, set_at: float) -> None:
        """Have a timer that was set at `set_at` deleted before it is due, unless it has been set again by then."""
        self.keep(timer)  # removed first, so that it goes to the end of the order
        self._set_at[timer] = set_at

    def keep(self, timer: Timer) -> None:
        """Take a timer off the list of those to delete."""
        self._set_at.pop(timer, None)

    async def delete_if_nearly_due(self) -> None:
        """Delete all the listed timers from the database, once the oldest is halfway to being due."""
        now = self._db.context.clock.now()
        oldest = next(iter(self._set_at.values()), now)
        if abs(now - oldest) < LEASE_SECONDS / 2:  # the system clock may have gone back
            return
        rows = []
        for timer, set_at in self._set_at.items():
            rows.append((timer.kind, timer.kind, timer.subject_id, set_at, set_at + LEASE_SECONDS))
        self._set_at = {}
        async with self._db.transaction(SWEEPING_SCOPE) as tx:
            # A row that somebody else has locked is being set again, and to wait for it could deadlock.
            unchanged = f"SELECT subject_id FROM timers WHERE {_BY_KEY} AND set_at = ? AND due_at = ? AND NOT taken"
            sql = f"DELETE FROM timers WHERE kind = ? AND subject_id = ({unchanged} {tx.skip_locked})"
            await tx.execute_many(sql, rows)


async def set_to(tx: Transaction, timer: Timer, due_at: float | None) -> None:
    """Set a timer to be due at this time, or delete it if the time is None."""
    if due_at is None:
        await tx.write(f"DELETE FROM timers WHERE {_BY_KEY}", timer.kind, timer.subject_id)
    else:
        await tx.write(_SET, *timer, due_at, tx.now)
        tx.next_timer_at = min(tx.next_timer_at, due_at)


async def bring_forward(tx: Transaction, timer: Timer, due_at: float) -> None:
    """Set a timer to be due at this time, unless it is already waiting for a sooner one."""
    await tx.write(_BRING_FORWARD, *timer, due_at, tx.now)
    tx.next_timer_at = min(tx.next_timer_at, due_at)


async def due_at(db: Reader, timer: Timer) -> float | None:
    """Return when a timer is due, or None if it is not set."""
    row = await db.fetch_one(f"SELECT due_at FROM timers WHERE {_BY_KEY}", timer.kind, timer.subject_id)
    return row[0] if row else None


async def take(tx: Transaction, timer: Timer) -> bool:
    """Claim a timer in order to run its job. Return False, and claim nothing, unless it is due.

    The claim is a lease: if `give_back` is never called, the timer comes due again after `LEASE_SECONDS`.
    """
    sql = f"UPDATE timers SET due_at = ?, set_at = ?, taken = TRUE WHERE {_BY_KEY} AND due_at <= ?"
    updated = await tx.execute(sql, tx.now + LEASE_SECONDS, tx.now, timer.kind, timer.subject_id, tx.now)
    return bool(updated)


async def give_back(tx: Transaction, timer: Timer, due_at: float | None) -> None:
    """End the claim that `take` made on a timer: set it to `due_at`, or delete it if that is None.

    If somebody has set it meanwhile, the sooner time stands. If they have deleted it, it stays deleted.
    """
    key = timer.kind, timer.subject_id
    if due_at is None:
        await tx.execute(f"DELETE FROM timers WHERE {_BY_KEY} AND taken", *key)
    else:
        sql = f"UPDATE timers SET due_at = ?, set_at = ?, taken = FALSE WHERE {_BY_KEY} AND (taken OR due_at > ?)"
        await tx.execute(sql, due_at, tx.now, *key, due_at)
        tx.next_timer_at = min(tx.next_timer_at, due_at)


async def earliest(db: Reader, shards: Shards, busy_lanes: Collection[int]) -> tuple[Timer, float] | None:
    """Return these shards' earliest timer outside the busy lanes, with the time when it is due, or None."""
    where = _runnable(shards, len(busy_lanes))
    sql = f"SELECT {_COLUMNS}, due_at FROM timers WHERE {where} ORDER BY due_at LIMIT 1"
    row = await db.fetch_one(sql, *busy_lanes)
    if not row:
        return None
    return Timer(*row[:-1]), row[-1]


async def latest_due(db: Reader, shards: Shards, busy_lanes: Collection[int], limit: int) -> list[Timer]:
    """Return up to `limit` of these shards' due timers outside the busy lanes, the most recently due first."""
    where = f"due_at <= ? AND {_runnable(shards, len(busy_lanes))}"
    sql = f"SELECT {_COLUMNS} FROM timers WHERE {where} ORDER BY due_at DESC LIMIT ?"
    rows = await db.fetch(sql, db.now, *busy_lanes, limit)
    return [Timer(*row) for row in rows]


async def pull_back(tx: Transaction, shards: Shards, set_after: float) -> None:
    """Make these shards' timers due at once if they were set later than `set_after`.

    After the system clock has gone back, such timers would go on waiting for a time that came from the wrong clock.
    """
    sql = f"UPDATE timers SET due_at = ?, set_at = ? WHERE set_at > ? AND {owned_by(shards)}"
    await tx.execute(sql, tx.now, tx.now, set_after)
    tx.next_timer_at = tx.now


async def move_outside_servers(tx: Transaction, kind: str, subject_ids: Collection[int]) -> None:
    """Take these timers from their server, and give each a lane of its own."""
    sql = f"UPDATE timers SET guild_id = {NO_SERVER}, lane = subject_id WHERE {_BY_KEY}"
    await tx.execute_many(sql, [(kind, subject_id) for subject_id in subject_ids])


def subjects_of(shards: Shards) -> str:
    """Return a query for the subjects of these shards' timers. More conditions may follow it, after AND."""
    return f"SELECT subject_id FROM timers WHERE {owned_by(shards)}"


def subjects_of_kind(*kinds: str) -> str:
    """Return a query for the subjects of the timers of these kinds, which must be constants."""
    quoted = ", ".join(f"'{kind}'" for kind in kinds)
    return f"SELECT subject_id FROM timers WHERE kind IN ({quoted})"


def owned_by(shards: Shards) -> str:
    """Return a SQL condition that is true where `guild_id` belongs to one of these shards."""
    if shards.ids is None:
        return "TRUE"
    if not shards.ids:
        return "FALSE"
    shard_ids = ", ".join(map(str, shards.ids))
    return f"(guild_id >> 22) % {shards.total} IN ({shard_ids})"


def _runnable(shards: Shards, busy_lane_count: int) -> str:
    """Return a SQL condition for these shards' timers outside the busy lanes, with a placeholder for each such lane."""
    if not busy_lane_count:
        return owned_by(shards)
    return f"{owned_by(shards)} AND lane NOT IN ({placeholders(busy_lane_count)})"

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
_ONE = "kind = ? AND subject_id = ?"
_INSERT = """
    INSERT INTO timers VALUES (?, ?, ?, ?, ?, ?, FALSE) ON CONFLICT (kind, subject_id) DO UPDATE
    SET lane = excluded.lane, set_at = excluded.set_at, taken = FALSE, due_at =
"""
_SET = f"{_INSERT} excluded.due_at"
_BRING_FORWARD = f"""{_INSERT}
    CASE WHEN timers.taken OR excluded.due_at < timers.due_at THEN excluded.due_at ELSE timers.due_at END
"""


class Timer(NamedTuple):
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
        """Have it deleted before it is due, unless it has been set again by then."""
        self.keep(timer)
        self._set_at[timer] = set_at

    def keep(self, timer: Timer) -> None:
        self._set_at.pop(timer, None)

    async def delete_if_nearly_due(self) -> None:
        now = self._db.context.clock.now()
        oldest = next(iter(self._set_at.values()), now)
        if abs(now - oldest) < LEASE_SECONDS / 2:  # the system clock may have gone back
            return
        rows = [
            (timer.kind, timer.kind, timer.subject_id, at, at + LEASE_SECONDS) for timer, at in self._set_at.items()
        ]
        self._set_at = {}
        async with self._db.transaction(SWEEPING_SCOPE) as tx:
            # A row that somebody else has locked is being set again, and to wait for it could deadlock.
            unchanged = f"SELECT subject_id FROM timers WHERE {_ONE} AND set_at = ? AND due_at = ? AND NOT taken"
            sql = f"DELETE FROM timers WHERE kind = ? AND subject_id = ({unchanged} {tx.skip_locked})"
            await tx.execute_many(sql, rows)


async def set_to(tx: Transaction, timer: Timer, due_at: float | None) -> None:
    """None takes it away."""
    if due_at is None:
        await tx.write(f"DELETE FROM timers WHERE {_ONE}", timer.kind, timer.subject_id)
    else:
        await tx.write(_SET, *timer, due_at, tx.now)
        tx.next_timer_at = min(tx.next_timer_at, due_at)


async def bring_forward(tx: Transaction, timer: Timer, due_at: float) -> None:
    """Set it, unless it is due sooner."""
    await tx.write(_BRING_FORWARD, *timer, due_at, tx.now)
    tx.next_timer_at = min(tx.next_timer_at, due_at)


async def due_at(db: Reader, timer: Timer) -> float | None:
    found = await db.fetch_one(f"SELECT due_at FROM timers WHERE {_ONE}", timer.kind, timer.subject_id)
    return found[0] if found else None


async def take(tx: Transaction, timer: Timer) -> bool:
    """False unless it is due. If whoever takes it never gives it back, it comes due again when its lease ends."""
    sql = f"UPDATE timers SET due_at = ?, set_at = ?, taken = TRUE WHERE {_ONE} AND due_at <= ?"
    return bool(await tx.execute(sql, tx.now + LEASE_SECONDS, tx.now, timer.kind, timer.subject_id, tx.now))


async def give_back(tx: Transaction, timer: Timer, due_at: float | None) -> None:
    """If somebody has set it meanwhile, the sooner time stands. If they have taken it away, it stays away."""
    key = timer.kind, timer.subject_id
    if due_at is None:
        await tx.execute(f"DELETE FROM timers WHERE {_ONE} AND taken", *key)
    else:
        sql = f"UPDATE timers SET due_at = ?, set_at = ?, taken = FALSE WHERE {_ONE} AND (taken OR due_at > ?)"
        await tx.execute(sql, due_at, tx.now, *key, due_at)
        tx.next_timer_at = min(tx.next_timer_at, due_at)


async def earliest(db: Reader, shards: Shards, busy_lanes: Collection[int]) -> tuple[Timer, float] | None:
    """With its time."""
    sql = f"SELECT {_COLUMNS}, due_at FROM timers WHERE {_free(shards, len(busy_lanes))} ORDER BY due_at LIMIT 1"
    found = await db.fetch_one(sql, *busy_lanes)
    return (Timer(*found[:-1]), found[-1]) if found else None


async def latest_due(db: Reader, shards: Shards, busy_lanes: Collection[int], limit: int) -> list[Timer]:
    where = f"due_at <= ? AND {_free(shards, len(busy_lanes))}"
    sql = f"SELECT {_COLUMNS} FROM timers WHERE {where} ORDER BY due_at DESC LIMIT ?"
    found = await db.fetch(sql, db.now, *busy_lanes, limit)
    return [Timer(*row) for row in found]


async def pull_back(tx: Transaction, shards: Shards, set_after: float) -> None:
    """After the system clock has gone back, nothing may go on waiting for a time that it once claimed."""
    sql = f"UPDATE timers SET due_at = ?, set_at = ? WHERE set_at > ? AND {owned_by(shards)}"
    await tx.execute(sql, tx.now, tx.now, set_after)
    tx.next_timer_at = tx.now


async def move_outside_servers(tx: Transaction, kind: str, subject_ids: Collection[int]) -> None:
    """Take these timers from their server, and give each a lane of its own."""
    sql = f"UPDATE timers SET guild_id = {NO_SERVER}, lane = subject_id WHERE {_ONE}"
    await tx.execute_many(sql, [(kind, subject_id) for subject_id in subject_ids])


def subjects_of(shards: Shards) -> str:
    """Return a query for the subjects of these shards' timers. More conditions may follow it, after AND."""
    return f"SELECT subject_id FROM timers WHERE {owned_by(shards)}"


def subjects_of_kind(*kinds: str) -> str:
    """Return a query for the subjects of the timers of these kinds, which must be constants."""
    quoted = ", ".join(f"'{kind}'" for kind in kinds)
    return f"SELECT subject_id FROM timers WHERE kind IN ({quoted})"


def owned_by(shards: Shards) -> str:
    """A condition on `guild_id`."""
    if shards.ids is None:
        return "TRUE"
    if not shards.ids:
        return "FALSE"
    return f"(guild_id >> 22) % {shards.total} IN ({', '.join(map(str, shards.ids))})"


def _free(shards: Shards, busy_lanes: int) -> str:
    """Return a condition that takes so many lanes as its parameters."""
    if not busy_lanes:
        return owned_by(shards)
    return f"{owned_by(shards)} AND lane NOT IN ({placeholders(busy_lanes)})"

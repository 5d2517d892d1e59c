"""The advisory locks by which writers take turns, and what frees them if their holder has lost its connection.

Every transaction takes its locks in one order: the global one, then its scopes', then any on people's records.
So no two can deadlock.
"""

from collections.abc import Collection

# A transaction that has said nothing for this long has lost its client: the bot never pauses within one.
ORPHAN_SECONDS = 10.0
_OURS = 0x0CA5_A17E  # sets ours apart from any other program's
_SCOPES = _OURS + 1
_RECORDS = _OURS + 2
_KEYS = 2**31 - 1  # a key has 32 bits. Ids that share one only wait for each other


def begin(scopes: Collection[int] = (), *, long: bool) -> str:
    """Return SQL that begins a transaction and takes its locks, in one round trip.

    With scopes it shares the global lock, and takes a lock for each scope. With none it takes the global lock for
    itself, and so waits for every other writer. It selects no row if the session cannot write.
    """
    steps = ["BEGIN ISOLATION LEVEL READ COMMITTED"]
    if not long:  # an import may be waiting for its input
        steps.append(f"SET LOCAL idle_in_transaction_session_timeout = {ORPHAN_SECONDS * 1000:.0f}")
    take_global = "pg_advisory_xact_lock_shared" if scopes else "pg_advisory_xact_lock"
    steps.append(f"SELECT {take_global}({_OURS}, 0)")
    steps += _in_order(_SCOPES, scopes)
    return "; ".join(steps) + " WHERE current_setting('transaction_read_only') = 'off'"


def on_records(user_ids: Collection[int]) -> str:
    """Return SQL that locks these people's records until the transaction ends."""
    return "; ".join(_in_order(_RECORDS, user_ids))


def _in_order(family: int, ids: Collection[int]) -> list[str]:
    """Return the statements that lock these ids within a family of locks, sorted so that no two callers deadlock."""
    keys = {locked_id % _KEYS for locked_id in ids}
    return [f"SELECT pg_advisory_xact_lock({family}, {key})" for key in sorted(keys)]


def end_orphans() -> str:
    """Return SQL that ends each session which holds our lock, has gone silent, and keeps somebody waiting.

    The time-out in `begin` misses one that was cut off in the middle of a statement, or left by an older release.
    """
    return f"""
        SELECT pg_terminate_backend(pid) FROM pg_stat_activity
        WHERE datname = current_database() AND usename = current_user AND wait_event = 'ClientRead'
          AND state_change < now() - interval '{ORPHAN_SECONDS} seconds'
          AND pid IN (SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND classid = {_OURS} AND granted)
          AND pid IN (SELECT unnest(pg_blocking_pids(pid)) FROM pg_locks WHERE NOT granted)
    """

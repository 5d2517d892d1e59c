"""Several statements in one trip to a connection's thread, which costs far more than a short statement does.

aiosqlite has no public way. Calls that were merely queued together would not stop at the first failure, and so one
could run outside a transaction that the failure had ended.
"""

import sqlite3
from collections.abc import Callable
from typing import TypeVar, cast

import aiosqlite

T = TypeVar("T")


async def on_its_thread(connection: aiosqlite.Connection, work: Callable[[sqlite3.Connection], T]) -> T:
    """Run `work` with the plain sqlite3 connection, on aiosqlite's thread for it and after all that is queued there.

    Once queued it runs to its end, even if the caller is cancelled.
    """
    return cast(T, await connection._execute(work, connection._conn))  # type: ignore[no-untyped-call]

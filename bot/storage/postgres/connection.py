"""PostgreSQL through asyncpg. Nothing is kept in a session, so a pooler in transaction mode will do."""

import asyncio
import logging
import re
from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import lru_cache
from itertools import count
from typing import Any, cast
from weakref import WeakValueDictionary

from bot.storage import schema
from bot.storage.backend import (
    TIMEOUT_SECONDS,
    BadStatement,
    CommitInDoubt,
    Locked,
    NeedsAttention,
    Row,
    Statement,
    StorageError,
    turn_timeout,
)
from bot.storage.postgres import locks
from bot.storage.postgres.errors import FAILURES, as_storage_error, translate_error
from bot.storage.postgres.pool import POOL_SIZE, TIDY_SECONDS, Pool

log = logging.getLogger(__name__)

_LOOK_FOR_ORPHANS_SECONDS = 2.0
_READ_ONLY_SESSIONS = 3  # how many a write tries, before it takes the database itself to be read-only
_ROWS_AT_ONCE = 500
_cursor_numbers = count()


class _Connection:
    """One of asyncpg's connections, which takes `?` placeholders and raises our errors."""

    skip_locked = "FOR UPDATE SKIP LOCKED"

    def __init__(self, raw: Any, timeout: float | None) -> None:
        self._raw = raw
        self._timeout = timeout

    async def fetch(self, sql: str, *args: object) -> Sequence[Row]:
        try:
            return cast(list[Row], await self._raw.fetch(_numbered(sql), *args, timeout=self._timeout))
        except FAILURES as error:
            raise translate_error(error, sql) from None

    async def execute(self, sql: str, *args: object) -> int:
        """Run a statement, and return the number of rows that it changed."""
        try:
            status: str = await self._raw.execute(_numbered(sql), *args, timeout=self._timeout)
        except FAILURES as error:
            raise translate_error(error, sql) from None
        row_count = status.rpartition(" ")[2]  # as in "UPDATE 3"
        return int(row_count) if row_count.isdecimal() else 0

    async def execute_many(self, sql: str, rows: Sequence[Row]) -> None:
        try:
            await self._raw.executemany(_numbered(sql), rows, timeout=self._timeout)
        except FAILURES as error:
            raise translate_error(error, sql) from None

    async def execute_together(self, statements: Sequence[Statement]) -> None:
        """Make these writes as one statement, and so in one round trip. PostgreSQL may run them in any order."""
        combined = _as_one(*(sql for sql, _ in statements))
        values: list[object] = []
        for _, args in statements:
            values.extend(args)
        await self.execute(combined, *values)

    async def lock_records(self, user_ids: Collection[int]) -> None:
        """Lock these people's records until the transaction ends, waiting for any other that has one of them."""
        if user_ids:
            await self.execute(locks.on_records(user_ids))

    async def lock_tables(self, names: Collection[str]) -> None:
        """Let nobody else write to these tables until the transaction ends. Any that does not exist is skipped."""
        existing = "SELECT name FROM unnest(CAST(? AS TEXT[])) AS name WHERE to_regclass(name) IS NOT NULL"
        for (name,) in await self.fetch(existing, sorted(names)):
            await self.fetch(f"LOCK TABLE {name} IN EXCLUSIVE MODE")

    async def ask_for_rewrite(self) -> None:
        """Do nothing, since the bot never rewrites a PostgreSQL database."""

    async def stream(self, sql: str) -> AsyncIterator[Row]:
        """Yield a query's rows, fetching a batch at a time through a cursor. The caller must be in a transaction."""
        # asyncpg's own cursors leave a prepared statement behind, whose name a pooler's next client would want.
        cursor = f"rows_{next(_cursor_numbers)}"
        await self.fetch(f"DECLARE {cursor} NO SCROLL CURSOR FOR {sql}")
        while rows := await self.fetch(f"FETCH {_ROWS_AT_ONCE} FROM {cursor}"):
            for row in rows:
                yield row

    async def begin(self, scopes: Collection[int]) -> bool:
        """Begin a transaction and take the locks of these scopes. Return False if this session cannot write."""
        sql = locks.begin(scopes, long=self._timeout is None)
        try:
            status: str = await self._raw.execute(sql, timeout=self._timeout)
        except TimeoutError:
            raise Locked("it is locked, or does not answer") from None
        except FAILURES as error:
            raise as_storage_error(error) from None
        return status == "SELECT 1"

    async def commit(self) -> None:
        """Commit the transaction. If that fails, cut the connection and raise CommitInDoubt, as it may have landed."""
        try:
            await self._raw.execute("COMMIT", timeout=self._timeout)
        except FAILURES as error:
            self._cut()
            raise CommitInDoubt(f"a commit got no answer: {as_storage_error(error)}") from None

    async def roll_back(self, *, end_session: bool = False) -> None:
        """Roll back the transaction, or cut the connection if that fails. No error of the database's is raised.

        `end_session` also has the server end the session. Closing the connection would not end one that a pooler keeps.
        """
        sql = "ROLLBACK"
        if end_session:
            sql += "; SELECT pg_terminate_backend(pg_backend_pid())"
        try:
            async with asyncio.timeout(TIDY_SECONDS):
                await self._raw.execute(sql)
        except FAILURES:
            self._cut()

    def _cut(self) -> None:
        """Close the connection at once, without waiting for the server."""
        with suppress(*FAILURES):  # a connection that is lost has left the pool already
            self._raw.terminate()


class Postgres:
    """The `Backend` for a PostgreSQL database."""

    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._writers = 0  # how many of this process's transactions are under way, or waiting for their locks
        self._queues: WeakValueDictionary[int | None, asyncio.Lock] = WeakValueDictionary()
        # One connection is left for reading, and for ending an orphan that all the writers wait for.
        self._connections_for_writers = asyncio.Semaphore(POOL_SIZE - 1)
        self._watching = asyncio.create_task(self._end_orphans())

    @classmethod
    async def open(cls, address: str) -> "Postgres":
        return cls(await Pool.open(address))

    async def fetch(self, sql: str, *args: object) -> Sequence[Row]:
        """Return a query's rows, outside any transaction, on a connection that is borrowed for it."""
        async with self._pool.connection() as raw:
            return await _Connection(raw, TIMEOUT_SECONDS).fetch(sql, *args)

    @asynccontextmanager
    async def turn(self, scopes: Sequence[int]) -> AsyncIterator[_Connection]:
        """Begin a transaction once no other holds any of these scopes, or raise Locked if that takes too long.

        It first queues for its first scope within this process, without a connection, so that one busy Discord server
        cannot take all the connections.
        """
        first_scope = scopes[0] if scopes else None
        queue = self._queues.setdefault(first_scope, asyncio.Lock())
        async with AsyncExitStack() as held:
            async with turn_timeout():
                await held.enter_async_context(queue)
                await held.enter_async_context(self._connections_for_writers)
                connection = await held.enter_async_context(self.writer(scopes))
            yield connection

    @asynccontextmanager
    async def writer(self, scopes: Collection[int] = (), *, long: bool = False) -> AsyncIterator[_Connection]:
        """Yield a connection in a transaction that holds these scopes, or with none is the only one in any process.

        It commits after the block, or rolls back if that raises. A `long` one has no time limits. A session that cannot
        write is replaced, a few times, before NeedsAttention is raised.
        """
        for _ in range(_READ_ONLY_SESSIONS):
            async with self._pool.connection() as raw:
                timeout = None if long else TIMEOUT_SECONDS
                connection = _Connection(raw, timeout)
                self._writers += 1
                try:
                    if await connection.begin(scopes):
                        yield connection
                        await connection.commit()
                        return
                except BaseException:
                    await connection.roll_back()
                    raise
                finally:
                    self._writers -= 1
                # A session that began while the database was read-only stays so for good.
                await connection.roll_back(end_session=True)
                await self._pool.renew()
        raise NeedsAttention("it is read-only. Check that DATABASE_URL names the primary, and that it has space left")

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[_Connection]:
        """Yield a read-only connection with no time limit, which sees the database as it stood at its first query."""
        async with self._pool.connection() as raw:
            connection = _Connection(raw, None)
            try:
                await connection.fetch("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
                yield connection
            finally:
                await connection.roll_back()

    async def has_table(self, name: str) -> bool:
        [(table,)] = await self.fetch("SELECT to_regclass(?)", name)
        return table is not None

    async def tables_with(self, column: str) -> list[str]:
        """Return the names of the bot's tables that have this column.

        Other programs' tables in the schema are left out.
        """
        where = "table_schema = current_schema() AND column_name = ?"
        rows = await self.fetch(f"SELECT table_name FROM information_schema.columns WHERE {where}", column)
        return sorted(schema.table_names().intersection(name for (name,) in rows))

    async def scrub(self) -> None:
        """Do nothing, since PostgreSQL's autovacuum drops the copies of deleted data."""

    async def needs_rewrite(self) -> bool:
        return False

    async def rewrite(self) -> None:
        """Do nothing, since rebuilding PostgreSQL's tables is for the database's own administrator."""

    async def prepare_to_upgrade(self) -> None:
        """Log how to undo an upgrade. The bot cannot keep a copy of a PostgreSQL database itself."""
        log.info(
            "To go back, install the earlier release, and give it either your provider's snapshot from before now,"
            " or an empty database into which it imports a backup that it wrote itself"
        )

    async def close(self) -> None:
        self._watching.cancel()
        await asyncio.wait([self._watching])
        self._pool.close()

    async def _end_orphans(self) -> None:
        """Keep ending the sessions that hold a write lock but have lost their client, until this task is cancelled.

        It asks the database only while this process has a transaction under way, which may be waiting for such a lock.
        """
        while True:
            await asyncio.sleep(_LOOK_FOR_ORPHANS_SECONDS)
            with suppress(StorageError, BadStatement):  # whoever is waiting reports a database that fails
                if self._writers and await self.fetch(locks.end_orphans()):
                    log.warning("Ended a session that held a write lock and had gone silent")


@lru_cache(maxsize=256)
def _as_one(*statements: str) -> str:
    """Combine several writes into one statement, by making all but the last into WITH clauses."""
    *others, last = statements
    if not others:
        return last
    clauses = ", ".join(f"write_{number} AS ({sql})" for number, sql in enumerate(others))
    return f"WITH {clauses} {last}"


@lru_cache(maxsize=1024)
def _numbered(sql: str) -> str:
    """Replace each `?` placeholder with PostgreSQL's `$1`, `$2` and so on."""
    numbers = count(1)
    return re.sub(r"\?", lambda _: f"${next(numbers)}", sql)

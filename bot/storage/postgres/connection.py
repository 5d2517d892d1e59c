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
        try:
            status: str = await self._raw.execute(_numbered(sql), *args, timeout=self._timeout)
        except FAILURES as error:
            raise translate_error(error, sql) from None
        count = status.rpartition(" ")[2]  # as in "UPDATE 3"
        return int(count) if count.isdecimal() else 0

    async def execute_many(self, sql: str, rows: Sequence[Row]) -> None:
        try:
            await self._raw.executemany(_numbered(sql), rows, timeout=self._timeout)
        except FAILURES as error:
            raise translate_error(error, sql) from None

    async def execute_together(self, statements: Sequence[Statement]) -> None:
        sql = _as_one(*(sql for sql, _ in statements))
        await self.execute(sql, *(value for _, args in statements for value in args))

    async def lock_records(self, user_ids: Collection[int]) -> None:
        if user_ids:
            await self.execute(locks.on_records(user_ids))

    async def lock_tables(self, names: Collection[str]) -> None:
        existing = "SELECT name FROM unnest(CAST(? AS TEXT[])) AS name WHERE to_regclass(name) IS NOT NULL"
        for (name,) in await self.fetch(existing, sorted(names)):
            await self.fetch(f"LOCK TABLE {name} IN EXCLUSIVE MODE")

    async def stream(self, sql: str) -> AsyncIterator[Row]:
        # asyncpg's own cursors leave a prepared statement behind, whose name a pooler's next client would want.
        cursor = f"rows_{next(_cursor_numbers)}"
        await self.fetch(f"DECLARE {cursor} NO SCROLL CURSOR FOR {sql}")
        while rows := await self.fetch(f"FETCH {_ROWS_AT_ONCE} FROM {cursor}"):
            for row in rows:
                yield row

    async def begin(self, scopes: Collection[int]) -> bool:
        """Take the locks. False if this session cannot write."""
        sql = locks.begin(scopes, long=self._timeout is None)
        try:
            status: str = await self._raw.execute(sql, timeout=self._timeout)
        except TimeoutError:
            raise Locked("it is locked, or does not answer") from None
        except FAILURES as error:
            raise as_storage_error(error) from None
        return status == "SELECT 1"

    async def commit(self) -> None:
        try:
            await self._raw.execute("COMMIT", timeout=self._timeout)
        except FAILURES as error:
            self._cut()
            raise CommitInDoubt(f"a commit got no answer: {as_storage_error(error)}") from None

    async def roll_back(self, *, end_session: bool = False) -> None:
        """Never fails. Closing the connection would not end a session that a pooler keeps."""
        sql = "ROLLBACK; SELECT pg_terminate_backend(pg_backend_pid())" if end_session else "ROLLBACK"
        try:
            async with asyncio.timeout(TIDY_SECONDS):
                await self._raw.execute(sql)
        except FAILURES:
            self._cut()

    def _cut(self) -> None:
        with suppress(*FAILURES):  # a connection that is lost has left the pool already
            self._raw.terminate()


class Postgres:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._writers = 0
        self._queues: WeakValueDictionary[int | None, asyncio.Lock] = WeakValueDictionary()
        # One connection is left for reading, and for ending an orphan that all the writers wait for.
        self._connections_for_writers = asyncio.Semaphore(POOL_SIZE - 1)
        self._watching = asyncio.create_task(self._end_orphans())

    @classmethod
    async def open(cls, address: str) -> "Postgres":
        return cls(await Pool.open(address))

    async def fetch(self, sql: str, *args: object) -> Sequence[Row]:
        async with self._pool.connection() as raw:
            return await _Connection(raw, TIMEOUT_SECONDS).fetch(sql, *args)

    @asynccontextmanager
    async def turn(self, scopes: Sequence[int]) -> AsyncIterator[_Connection]:
        """Queue for the first scope without a connection, so that a busy server cannot take them all."""
        queue = self._queues.setdefault(scopes[0] if scopes else None, asyncio.Lock())
        async with AsyncExitStack() as held:
            async with turn_timeout():
                await held.enter_async_context(queue)
                await held.enter_async_context(self._connections_for_writers)
                connection = await held.enter_async_context(self.writer(scopes))
            yield connection

    @asynccontextmanager
    async def writer(self, scopes: Collection[int] = (), *, long: bool = False) -> AsyncIterator[_Connection]:
        for _ in range(_READ_ONLY_SESSIONS):
            async with self._pool.connection() as raw:
                connection = _Connection(raw, None if long else TIMEOUT_SECONDS)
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
        async with self._pool.connection() as raw:
            connection = _Connection(raw, None)
            try:
                await connection.fetch("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
                yield connection
            finally:
                await connection.roll_back()

    async def has_table(self, name: str) -> bool:
        return (await self.fetch("SELECT to_regclass(?)", name))[0][0] is not None

    async def tables_with(self, column: str) -> list[str]:
        where = "table_schema = current_schema() AND column_name = ?"
        found = await self.fetch(f"SELECT table_name FROM information_schema.columns WHERE {where}", column)
        return sorted(schema.table_names().intersection(name for (name,) in found))

    async def scrub(self) -> None:
        """Autovacuum does it."""

    async def rewrite(self) -> None:
        """That is for the database's own administrator."""

    async def prepare_to_upgrade(self) -> None:
        log.info(
            "To go back, install the earlier release, and give it either your provider's snapshot from before now,"
            " or an empty database into which it imports a backup that it wrote itself"
        )

    async def close(self) -> None:
        self._watching.cancel()
        await asyncio.wait([self._watching])
        self._pool.close()

    async def _end_orphans(self) -> None:
        while True:
            await asyncio.sleep(_LOOK_FOR_ORPHANS_SECONDS)
            with suppress(StorageError, BadStatement):  # whoever is waiting reports a database that fails
                if self._writers and await self.fetch(locks.end_orphans()):
                    log.warning("Ended a session that held a write lock and had gone silent")


@lru_cache(maxsize=256)
def _as_one(*statements: str) -> str:
    *others, last = statements
    parts = ", ".join(f"write_{number} AS ({sql})" for number, sql in enumerate(others))
    return f"WITH {parts} {last}" if others else last


@lru_cache(maxsize=1024)
def _numbered(sql: str) -> str:
    numbers = count(1)
    return re.sub(r"\?", lambda _: f"${next(numbers)}", sql)

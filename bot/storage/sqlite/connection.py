"""SQLite: one connection writes, and a read-only one reads, so reads never wait for a commit."""

import asyncio
import logging
import sqlite3
import time
from collections.abc import AsyncIterator, Callable, Collection, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

import aiosqlite

from bot.storage import schema
from bot.storage.backend import (
    TIMEOUT_SECONDS,
    BadStatement,
    DuplicateKey,
    Locked,
    NeedsAttention,
    Row,
    Statement,
    StorageError,
    Writer,
)
from bot.storage.sqlite import files
from bot.storage.sqlite.trips import on_its_thread
from bot.storage.sqlite.turns import Turns

log = logging.getLogger(__name__)

T = TypeVar("T")
# Short, and retried from the event loop, so that a shutdown is never stuck inside SQLite.
_BUSY_SECONDS = 0.25
_IDLE_SECONDS = 1.0
_FINISH_SECONDS = 1
_ROWS_AT_ONCE = 500
_DUPLICATE_KEY = (sqlite3.SQLITE_CONSTRAINT_PRIMARYKEY, sqlite3.SQLITE_CONSTRAINT_UNIQUE)
_DURABLE = ("journal_mode = WAL", "synchronous = FULL", "secure_delete = ON", "foreign_keys = ON")
_THROWAWAY = ("journal_mode = MEMORY", "synchronous = OFF", "foreign_keys = ON")


class _Connection:
    skip_locked = ""  # there is no other writer

    def __init__(self, raw: aiosqlite.Connection, path: Path) -> None:
        self.raw = raw
        self._path = path
        self._opening: str | None = None

    def open_next_trip_with(self, sql: str | None) -> bool:
        """Have a statement run just before the next, or None withdraw it. Returns whether one was still waiting."""
        was_waiting = self._opening is not None
        self._opening = sql
        return was_waiting

    async def fetch(self, sql: str, *args: object) -> Sequence[Row]:
        give_up_at = time.monotonic() + TIMEOUT_SECONDS
        while True:
            try:
                return await self._trip(sql, lambda raw: raw.execute(sql, args).fetchall())
            except Locked:
                if time.monotonic() > give_up_at:
                    raise
                await asyncio.sleep(0.01)

    async def execute(self, sql: str, *args: object) -> int:
        return await self._trip(sql, lambda raw: raw.execute(sql, args).rowcount)

    async def execute_many(self, sql: str, rows: Sequence[Row]) -> None:
        await self._trip(sql, lambda raw: raw.executemany(sql, rows).close())

    async def execute_together(self, statements: Sequence[Statement]) -> None:
        def execute_each(raw: sqlite3.Connection) -> None:
            for sql, args in statements:
                raw.execute(sql, args)

        await self._trip("; ".join(sql for sql, _ in statements), execute_each)

    async def _trip(self, sql: str, work: Callable[[sqlite3.Connection], T]) -> T:
        opening = self._opening
        self._opening = None

        def with_opening(raw: sqlite3.Connection) -> T:
            if opening:
                raw.execute(opening)
            return work(raw)

        try:
            return await on_its_thread(self.raw, with_opening)
        except sqlite3.Error as error:
            raise _translate_error(error, sql, self._path) from error

    async def lock_records(self, user_ids: Collection[int]) -> None:
        """A writer has the whole file already."""

    async def lock_tables(self, names: Collection[str]) -> None:
        """A writer has the whole file already."""

    async def stream(self, sql: str) -> AsyncIterator[Row]:
        try:
            # The cursor goes with its connection. A stream that is dropped halfway could only close it too late.
            cursor = await self.raw.execute(sql)
            while rows := await cursor.fetchmany(_ROWS_AT_ONCE):
                for row in rows:
                    yield row
        except sqlite3.Error as error:
            raise _translate_error(error, sql, self._path) from error


class SQLite:
    def __init__(self, path: Path, reading: _Connection, writing: _Connection) -> None:
        self._path = path
        self._reading = reading
        self._writing = writing
        self._writing_lock = asyncio.Lock()
        self._turns = Turns(self.writer)
        self._committed = asyncio.Event()
        self._folding = asyncio.create_task(self._fold_the_log_when_idle())

    @classmethod
    async def open(cls, path: Path, *, read_only: bool, durable: bool = True) -> "SQLite":
        if not read_only:
            files.require_writable(path)
            if files.may_be_unsound(path):
                await asyncio.to_thread(files.require_sound, path)
            files.create_if_missing(path)
        async with AsyncExitStack() as unless_opened:

            async def connect(mode: str) -> _Connection:
                connection = await _connect(path, mode)
                unless_opened.push_async_callback(connection.raw.close)
                return connection

            writing = await connect("ro" if read_only else "rw")
            stored = await _format_unless_a_strangers(writing)
            if not read_only:
                files.make_private(path)
                if 0 < stored < schema.newest_format() and not files.allows_several_writers():
                    await _require_nobody_else(writing)
                for pragma in _DURABLE if durable else _THROWAWAY:
                    await writing.fetch(f"PRAGMA {pragma}")
            backend = cls(path, await connect("ro"), writing)
            unless_opened.pop_all()
            return backend

    async def fetch(self, sql: str, *args: object) -> Sequence[Row]:
        return await self._reading.fetch(sql, *args)

    def turn(self, scopes: Sequence[int]) -> AbstractAsyncContextManager[Writer]:
        """Wait for the one writer, whatever the scopes."""
        return self._turns.take()

    @asynccontextmanager
    async def writer(self, *, long: bool = False) -> AsyncIterator[_Connection]:
        async with self._writing_lock:
            try:
                await self._writing.fetch("BEGIN IMMEDIATE")
                yield self._writing
                await self._writing.fetch("COMMIT")
                self._committed.set()
            except BaseException:
                with suppress(sqlite3.Error):
                    await self._writing.raw.rollback()
                raise

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[_Connection]:
        connection = await _connect(self._path, "ro")
        try:
            await connection.fetch("BEGIN")
            yield connection
        finally:
            await connection.raw.close()

    async def has_table(self, name: str) -> bool:
        return bool(await self.fetch("SELECT 1 FROM sqlite_master WHERE name = ?", name))

    async def tables_with(self, column: str) -> list[str]:
        sql = "SELECT t.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table' AND c.name = ?"
        return [name for (name,) in await self.fetch(sql, column)]

    async def scrub(self) -> None:
        async with self._writing_lock:
            [(busy, _, _)] = await self._writing.fetch("PRAGMA wal_checkpoint(TRUNCATE)")
        if busy:
            raise Locked("somebody is still reading the log")

    async def rewrite(self) -> None:
        async with self._writing_lock:
            await self._writing.fetch("VACUUM")

    async def prepare_to_upgrade(self) -> None:
        copy = await asyncio.to_thread(files.copy_before_upgrade, self._path)
        log.info("Kept a copy from before the upgrade: %s. To go back, give it to the earlier release", copy)

    async def close(self) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._turns.finish(), _FINISH_SECONDS)
        self._folding.cancel()
        await asyncio.wait([self._folding])
        # The writer goes last, so that it folds the log back into the file.
        await self._reading.raw.close()
        await self._writing.raw.close()

    async def _fold_the_log_when_idle(self) -> None:
        """So that the file alone holds everything, for whoever copies it."""
        while await self._committed.wait():
            while self._committed.is_set():
                self._committed.clear()
                await asyncio.sleep(_IDLE_SECONDS)
            try:
                await self.scrub()
            except StorageError:
                self._committed.set()  # to try again


async def _connect(path: Path, mode: str) -> _Connection:
    uri = files.uri(path, mode)
    try:
        # If aiosqlite itself fails to connect, its thread may outlive the loop and print a traceback.
        sqlite3.connect(uri, uri=True).close()
        raw = await aiosqlite.connect(uri, uri=True, isolation_level=None, timeout=_BUSY_SECONDS)
    except sqlite3.Error as error:
        raise StorageError(str(error)) from error
    raw.text_factory = partial(str, encoding="utf-8", errors="replace")  # or one bad byte would fail a whole query
    return _Connection(raw, path)


async def _format_unless_a_strangers(connection: _Connection) -> int:
    """Runs before the first write: even switching to WAL would change the file."""
    tables = {name for (name,) in await connection.fetch("SELECT name FROM sqlite_master")}
    if tables and schema.LEDGER not in tables:
        raise StorageError("it belongs to another program")
    return await schema.stored_format(connection) if tables else 0


async def _require_nobody_else(connection: _Connection) -> None:
    """Release 1.0 takes no lock as a writer. But while anybody has the file open, nobody can have it alone."""
    await connection.fetch("PRAGMA locking_mode = EXCLUSIVE")
    try:
        await connection.fetch("BEGIN IMMEDIATE")
    except Locked:
        raise NeedsAttention(
            "it needs an upgrade, but another process has it open. Stop the older bot, or let a backup finish"
        ) from None
    await connection.fetch("PRAGMA locking_mode = NORMAL")
    await connection.fetch("COMMIT")


def _is_busy(error: sqlite3.Error) -> bool:
    return _code(error) & 0xFF == sqlite3.SQLITE_BUSY


def _code(error: sqlite3.Error) -> int:
    """The extended result code. Errors that Python itself raises have none."""
    return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR)


def _translate_error(error: sqlite3.Error, sql: str, path: Path) -> Exception:
    code, cause = _code(error), str(error)
    if code in _DUPLICATE_KEY:
        return DuplicateKey(cause, sql)
    if code == sqlite3.SQLITE_ERROR or isinstance(error, sqlite3.IntegrityError | sqlite3.DataError):
        return BadStatement(cause, sql)
    if code & 0xFF in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        # A write that finds no room may also be reported as a failure of the disk.
        state = "full" if code == sqlite3.SQLITE_FULL else "full, or failing"
        return NeedsAttention(f"the disk is {state} in {path.absolute().parent}. Free some space, and try again")
    return Locked(cause) if _is_busy(error) else StorageError(cause)

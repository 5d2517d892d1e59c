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
# The file's `user_version` while nobody has been erased since it was rewritten. An earlier release's file has 0.
_REWRITTEN = 1
_DURABLE = ("journal_mode = WAL", "synchronous = FULL", "secure_delete = ON", "foreign_keys = ON")
_THROWAWAY = ("journal_mode = MEMORY", "synchronous = OFF", "foreign_keys = ON")


class _Connection:
    """One connection to the file, which turns SQLite's errors into ours. A trip is one call to its thread."""

    skip_locked = ""  # there is no other writer

    def __init__(self, raw: aiosqlite.Connection, path: Path) -> None:
        self.raw = raw
        self._path = path
        self._opening: str | None = None  # a statement that waits to go with the next trip

    def open_next_trip_with(self, sql: str | None) -> bool:
        """Have a statement run just before the next one, in the same trip to the thread. None withdraws it.

        Return whether an earlier such statement was still waiting, and so never ran.
        """
        was_waiting = self._opening is not None
        self._opening = sql
        return was_waiting

    async def fetch(self, sql: str, *args: object) -> Sequence[Row]:
        """Return a statement's rows. While the database is locked, try again for up to `TIMEOUT_SECONDS`."""
        give_up_at = time.monotonic() + TIMEOUT_SECONDS
        while True:
            try:
                return await self._trip(sql, lambda raw: raw.execute(sql, args).fetchall())
            except Locked:
                if time.monotonic() > give_up_at:
                    raise
                await asyncio.sleep(0.01)

    async def execute(self, sql: str, *args: object) -> int:
        """Run a statement, and return the number of rows that it changed."""
        return await self._trip(sql, lambda raw: raw.execute(sql, args).rowcount)

    async def execute_many(self, sql: str, rows: Sequence[Row]) -> None:
        await self._trip(sql, lambda raw: raw.executemany(sql, rows).close())

    async def execute_together(self, statements: Sequence[Statement]) -> None:
        """Run these statements in one trip to the connection's thread, stopping at the first that fails."""

        def execute_each(raw: sqlite3.Connection) -> None:
            for sql, args in statements:
                raw.execute(sql, args)

        all_sql = "; ".join(sql for sql, _ in statements)
        await self._trip(all_sql, execute_each)

    async def _trip(self, sql: str, work: Callable[[sqlite3.Connection], T]) -> T:
        """Run `work` on the connection's thread, after any statement that `open_next_trip_with` left waiting.

        SQLite's errors are raised as ours. `sql` serves only for their messages.
        """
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
        """Do nothing, since a SQLite writer has the whole file already."""

    async def lock_tables(self, names: Collection[str]) -> None:
        """Do nothing, since a SQLite writer has the whole file already."""

    async def ask_for_rewrite(self) -> None:
        """Note in the file's header that it needs a rewrite. This is committed or undone with the transaction."""
        await self.execute("PRAGMA user_version = 0")

    async def stream(self, sql: str) -> AsyncIterator[Row]:
        """Yield a query's rows, fetching a batch at a time."""
        try:
            # The cursor is left to close with its connection. A stream that is dropped halfway would close it too late.
            cursor = await self.raw.execute(sql)
            while rows := await cursor.fetchmany(_ROWS_AT_ONCE):
                for row in rows:
                    yield row
        except sqlite3.Error as error:
            raise _translate_error(error, sql, self._path) from error


class SQLite:
    """The `Backend` for a SQLite file."""

    def __init__(self, path: Path, reading: _Connection, writing: _Connection) -> None:
        self._path = path
        self._reading = reading
        self._writing = writing
        self._writing_lock = asyncio.Lock()
        self._turns = Turns(self.writer)
        self._committed = asyncio.Event()
        self._checkpointing = asyncio.create_task(self._checkpoint_when_idle())

    @classmethod
    async def open(cls, path: Path, *, read_only: bool, durable: bool = True) -> "SQLite":
        """Open the file's two connections, or raise StorageError if it cannot be used.

        Unless `read_only`, the file is checked for damage, created if missing, and made private. A throwaway database
        need not be `durable`, which spares it the syncs of the disk.
        """
        if not read_only:
            files.require_writable(path)
            if files.may_be_unsound(path):
                await asyncio.to_thread(files.require_sound, path)
            files.create_if_missing(path)
        async with AsyncExitStack() as close_on_failure:

            async def connect(mode: str) -> _Connection:
                connection = await _connect(path, mode)
                close_on_failure.push_async_callback(connection.raw.close)
                return connection

            writers_mode = "ro" if read_only else "rw"
            writing = await connect(writers_mode)
            stored = await _require_ours_and_read_format(writing)
            if not read_only:
                files.make_private(path)
                needs_upgrade = 0 < stored < schema.newest_format()
                if needs_upgrade and not files.allows_several_writers():
                    await _require_nobody_else(writing)
                pragmas = _DURABLE if durable else _THROWAWAY
                for pragma in pragmas:
                    await writing.fetch(f"PRAGMA {pragma}")
            reading = await connect("ro")
            backend = cls(path, reading, writing)
            close_on_failure.pop_all()
            return backend

    async def fetch(self, sql: str, *args: object) -> Sequence[Row]:
        return await self._reading.fetch(sql, *args)

    def turn(self, scopes: Sequence[int]) -> AbstractAsyncContextManager[Writer]:
        """Begin a transaction once it is this caller's turn.

        SQLite has one writer, so the scopes make no difference.
        """
        return self._turns.take()

    @asynccontextmanager
    async def writer(self, *, long: bool = False) -> AsyncIterator[_Connection]:
        """Yield the writing connection in a transaction, which commits after the block or rolls back on an error."""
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
        """Yield a read-only connection of its own, which sees the database as it stood at its first query."""
        connection = await _connect(self._path, "ro")
        try:
            await connection.fetch("BEGIN")
            yield connection
        finally:
            await connection.raw.close()

    async def has_table(self, name: str) -> bool:
        return bool(await self.fetch("SELECT 1 FROM sqlite_master WHERE name = ?", name))

    async def tables_with(self, column: str) -> list[str]:
        """Return the names of the tables that have this column."""
        sql = "SELECT t.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table' AND c.name = ?"
        return [name for (name,) in await self.fetch(sql, column)]

    async def scrub(self) -> None:
        """Move the write-ahead log into the file and empty it, which drops its copies of deleted data.

        Raise Locked if a reader is still using the log.
        """
        async with self._writing_lock:
            [(busy, _, _)] = await self._writing.fetch("PRAGMA wal_checkpoint(TRUNCATE)")
        if busy:
            raise Locked("somebody is still reading the log")

    async def needs_rewrite(self) -> bool:
        """Return whether the file was never rewritten, or somebody has been erased since."""
        [(version,)] = await self.fetch("PRAGMA user_version")
        return bool(version != _REWRITTEN)

    async def rewrite(self) -> None:
        """Rebuild the file, so that no stray copy of a deleted row is left in it."""
        async with self._writing_lock:
            await self._writing.fetch("VACUUM")
            await self._writing.fetch(f"PRAGMA user_version = {_REWRITTEN}")
        self._committed.set()  # the log now holds the whole file

    async def prepare_to_upgrade(self) -> None:
        """Keep a copy of the file from before an upgrade, and log where it is."""
        copy = await asyncio.to_thread(files.copy_before_upgrade, self._path)
        log.info("Kept a copy from before the upgrade: %s. To go back, give it to the earlier release", copy)

    async def close(self) -> None:
        """Give the transactions under way a moment to commit, then close both connections."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._turns.finish(), _FINISH_SECONDS)
        self._checkpointing.cancel()
        await asyncio.wait([self._checkpointing])
        # The writer goes last, so that it folds the log back into the file.
        await self._reading.raw.close()
        await self._writing.raw.close()

    async def _checkpoint_when_idle(self) -> None:
        """Move the write-ahead log into the file whenever commits pause, until this task is cancelled.

        The file alone then holds everything, for whoever copies it.
        """
        while await self._committed.wait():
            while self._committed.is_set():
                self._committed.clear()
                await asyncio.sleep(_IDLE_SECONDS)
            try:
                await self.scrub()
            except StorageError:
                self._committed.set()  # to try again


async def _connect(path: Path, mode: str) -> _Connection:
    """Open a connection to an existing file, in SQLite's mode "ro" or "rw". It begins no transaction by itself."""
    uri = files.uri(path, mode)
    try:
        # Try plain sqlite3 first. If aiosqlite fails to connect, its thread may outlive the loop and print a traceback.
        sqlite3.connect(uri, uri=True).close()
        raw = await aiosqlite.connect(uri, uri=True, isolation_level=None, timeout=_BUSY_SECONDS)
    except sqlite3.Error as error:
        raise StorageError(str(error)) from error
    raw.text_factory = partial(str, encoding="utf-8", errors="replace")  # or one bad byte would fail a whole query
    return _Connection(raw, path)


async def _require_ours_and_read_format(connection: _Connection) -> int:
    """Return the database's format, or 0 if it is empty. Raise StorageError if it belongs to another program.

    Call this before the first write: even switching to WAL would change the file.
    """
    tables = {name for (name,) in await connection.fetch("SELECT name FROM sqlite_master")}
    if not tables:
        return 0
    if schema.LEDGER not in tables:
        raise StorageError("it belongs to another program")
    return await schema.stored_format(connection)


async def _require_nobody_else(connection: _Connection) -> None:
    """Raise NeedsAttention if another process has the file open, as an older bot may before an upgrade.

    Release 1.0 does not take `files.writer_lock`. So this asks for an exclusive lock on the file itself, which SQLite
    refuses while anybody else has it open.
    """
    await connection.fetch("PRAGMA locking_mode = EXCLUSIVE")
    try:
        await connection.fetch("BEGIN IMMEDIATE")
    except Locked:
        raise NeedsAttention(
            "it needs an upgrade, but another process has it open. Stop the older bot, or let a backup finish"
        ) from None
    await connection.fetch("PRAGMA locking_mode = NORMAL")
    await connection.fetch("COMMIT")


def _translate_error(error: sqlite3.Error, sql: str, path: Path) -> Exception:
    """Return our exception for an error of SQLite's: a BadStatement for a bug, and otherwise a StorageError."""
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR)  # errors that Python itself raises have none
    primary_code = code & 0xFF  # the higher bits only add detail
    cause = str(error)
    if code in _DUPLICATE_KEY:
        return DuplicateKey(cause, sql)
    if code == sqlite3.SQLITE_ERROR or isinstance(error, sqlite3.IntegrityError | sqlite3.DataError):
        return BadStatement(cause, sql)
    if primary_code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        # A write that finds no room may also be reported as a failure of the disk.
        state = "full" if code == sqlite3.SQLITE_FULL else "full, or failing"
        return NeedsAttention(f"the disk is {state} in {path.absolute().parent}. Free some space, and try again")
    if primary_code == sqlite3.SQLITE_BUSY:
        return Locked(cause)
    return StorageError(cause)

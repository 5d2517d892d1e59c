"""Opening a database: a SQLite file, a PostgreSQL address, or a private, throwaway one."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.core.context import Context
from bot.storage import schema
from bot.storage.backend import Backend, NeedsAttention, Row, Snapshot, Writer, placeholders
from bot.storage.database import Database
from bot.storage.sqlite import files
from bot.storage.sqlite.connection import SQLite

_ROWS_AT_ONCE = 500


@asynccontextmanager
async def connect(address: Path | str, context: Context, *, read_only: bool = False) -> AsyncIterator[Database]:
    """Open the database at a SQLite path or a PostgreSQL address, creating and migrating it as needed.

    With `read_only` it is neither created nor migrated, and an older format raises OlderDatabase.
    """
    if read_only:
        async with open_as_it_is(address, context) as database:
            await schema.require_current(database.backend)
            yield database
    else:
        async with _connected(address, context, read_only=False) as database:
            await schema.migrate(database.backend)
            yield database


@asynccontextmanager
async def open_as_it_is(address: Path | str, context: Context) -> AsyncIterator[Database]:
    """Open a database for reading only, without migrating it. Raise EmptyDatabase if the bot has never run on it.

    Its format may be an older one, which most queries do not fit.
    """
    with ExitStack() as stack:
        if isinstance(address, Path):
            if not os.path.exists(address):
                raise schema.EmptyDatabase("there is no such file")
            address = stack.enter_context(files.readable(address))
        async with _connected(address, context, read_only=True) as database:
            if not await database.backend.has_table(schema.LEDGER):
                raise schema.EmptyDatabase("the bot has never run on it")
            yield database


async def check_database(address: Path | str) -> int:
    """Raise whatever would stop the bot or its first move, and change nothing.

    Return the database's format, or 0 if it is not set up yet.
    """
    if isinstance(address, Path):
        files.require_writable(address)
        await asyncio.to_thread(files.require_sound, address)
        if not os.path.exists(address):
            return 0
    async with _connected(address, Context(), read_only=True) as database:
        stored = 0
        if await database.backend.has_table(schema.LEDGER):
            stored = await schema.stored_format(database.backend)
        if isinstance(address, Path):  # no trial write, since a second process must not write to a SQLite file
            return stored
        if stored == schema.newest_format():
            await database.try_a_write()
        else:
            await schema.try_creating_a_table(database.backend)
        return stored


@asynccontextmanager
async def _connected(address: Path | str, context: Context, *, read_only: bool) -> AsyncIterator[Database]:
    """Open the backend that suits the address, and close it after the block. Only SQLite enforces `read_only`."""
    if isinstance(address, Path):
        database = Database(await SQLite.open(address, read_only=read_only), context)
    else:
        from bot.storage.postgres.connection import Postgres  # asyncpg is an extra

        database = Database(await Postgres.open(address), context)
    try:
        yield database
    finally:
        await database.close()


@asynccontextmanager
async def empty_database(context: Context) -> AsyncIterator[Database]:
    """Yield a private, throwaway database in the newest format, such as one on which to try an import."""
    async with _without_tables(context) as scratch:
        async with scratch.backend.writer() as writer:
            await schema.apply_migrations(writer, up_to=schema.newest_format())
        yield scratch


@asynccontextmanager
async def open_any_format(address: Path | str, context: Context) -> AsyncIterator[Database]:
    """Open a database for reading only. If its format is an older one, yield a migrated, throwaway copy instead."""
    async with open_as_it_is(address, context) as database:
        stored = await schema.stored_format(database.backend)
        if stored == schema.newest_format():
            yield database
            return
        async with _without_tables(context) as scratch:
            async with scratch.backend.writer() as writer:
                # The migrations run unchanged on both databases, so this copy fits PostgreSQL's tables too.
                await schema.apply_migrations(writer, up_to=stored)
                await _copy_tables(database.backend, writer, stored)
                await schema.apply_migrations(writer, up_to=schema.newest_format())
            yield scratch


@asynccontextmanager
async def _without_tables(context: Context) -> AsyncIterator[Database]:
    """Yield a SQLite database with no tables, in a temporary folder that is deleted after the block."""
    with TemporaryDirectory(prefix="casualty-war-") as folder:
        backend = await SQLite.open(Path(folder, "scratch.db"), read_only=False, durable=False)
        database = Database(backend, context)
        try:
            yield database
        finally:
            await database.close()


async def _copy_tables(source: Backend, writer: Writer, stored: int) -> None:
    """Copy every table from `source` through `writer`, into a SQLite database that has the same format, `stored`.

    Raise NeedsAttention if the source is upgraded meanwhile.
    """
    await writer.execute("PRAGMA defer_foreign_keys = ON")  # so that the tables can come in any order
    await writer.execute(f"DELETE FROM {schema.LEDGER}")
    async with source.snapshot() as snapshot:
        for (table,) in await writer.fetch("SELECT name FROM sqlite_master WHERE type = 'table'"):
            await _copy_table(snapshot, writer, table)
    # In PostgreSQL a snapshot finds a table empty if a migration has made it anew since.
    if await schema.stored_format(source) != stored:
        raise NeedsAttention("the bot upgraded it while it was being read. Run this again")


async def _copy_table(snapshot: Snapshot, writer: Writer, table: str) -> None:
    """Copy one table's rows from the snapshot to the SQLite writer, a batch at a time."""
    columns = [name for (name,) in await writer.fetch("SELECT name FROM pragma_table_info(?)", table)]
    insert = f"INSERT INTO {table} VALUES ({placeholders(len(columns))})"
    rows: list[Row] = []
    async for row in snapshot.stream(f"SELECT {', '.join(columns)} FROM {table}"):
        rows.append(tuple(row))
        if len(rows) == _ROWS_AT_ONCE:
            await writer.execute_many(insert, rows)
            rows = []
    await writer.execute_many(insert, rows)

"""Private, throwaway databases: to read an older format without changing it, and to try an import."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.core.context import Context
from bot.storage import schema
from bot.storage.backend import Backend, NeedsAttention, Row, Snapshot, Writer, placeholders
from bot.storage.database import Database
from bot.storage.opening import open_as_it_is
from bot.storage.sqlite.connection import SQLite

_ROWS_AT_ONCE = 500


@asynccontextmanager
async def empty_database(context: Context) -> AsyncIterator[Database]:
    async with _without_tables(context) as scratch:
        async with scratch.backend.writer() as writer:
            await schema.apply_migrations(writer, up_to=schema.newest_format())
        yield scratch


@asynccontextmanager
async def open_any_format(address: Path | str, context: Context) -> AsyncIterator[Database]:
    """For reading only: the database itself, or if its format is an older one, a migrated copy."""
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
    with TemporaryDirectory(prefix="casualty-war-") as folder:
        backend = await SQLite.open(Path(folder, "scratch.db"), read_only=False, durable=False)
        database = Database(backend, context)
        try:
            yield database
        finally:
            await database.close()


async def _copy_tables(source: Backend, writer: Writer, stored: int) -> None:
    await writer.execute("PRAGMA defer_foreign_keys = ON")  # so that the tables can come in any order
    await writer.execute(f"DELETE FROM {schema.LEDGER}")
    async with source.snapshot() as snapshot:
        for (table,) in await writer.fetch("SELECT name FROM sqlite_master WHERE type = 'table'"):
            await _copy_table(snapshot, writer, table)
    # In PostgreSQL a snapshot finds a table empty if a migration has made it anew since.
    if await schema.stored_format(source) != stored:
        raise NeedsAttention("the bot upgraded it while it was being read. Run this again")


async def _copy_table(snapshot: Snapshot, writer: Writer, table: str) -> None:
    columns = [name for (name,) in await writer.fetch("SELECT name FROM pragma_table_info(?)", table)]
    insert = f"INSERT INTO {table} VALUES ({placeholders(len(columns))})"
    rows: list[Row] = []
    async for row in snapshot.stream(f"SELECT {', '.join(columns)} FROM {table}"):
        rows.append(tuple(row))
        if len(rows) == _ROWS_AT_ONCE:
            await writer.execute_many(insert, rows)
            rows = []
    await writer.execute_many(insert, rows)

"""Opening a SQLite file or a PostgreSQL address."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from pathlib import Path

from bot.core.context import Context
from bot.storage import schema
from bot.storage.database import Database
from bot.storage.sqlite import files
from bot.storage.sqlite.connection import SQLite


@asynccontextmanager
async def connect(address: Path | str, context: Context, *, read_only: bool = False) -> AsyncIterator[Database]:
    """It is made and migrated as needed. `read_only` does neither, and refuses an older format."""
    if read_only:
        async with open_as_it_is(address, context) as database:
            await schema.require_current(database.backend)
            yield database
    else:
        async with _connected(address, context, read_only=False) as database:
            database.is_new = await schema.migrate(database.backend) == 0
            yield database


@asynccontextmanager
async def open_as_it_is(address: Path | str, context: Context) -> AsyncIterator[Database]:
    """For reading only. Its format may be an older one, which most queries do not fit."""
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
    """Raise whatever would stop the bot or its first move, and change nothing. Returns its format, or 0 for none."""
    if isinstance(address, Path):
        files.require_writable(address)
        await asyncio.to_thread(files.require_sound, address)
        if not os.path.exists(address):
            return 0
    async with _connected(address, Context(), read_only=True) as database:
        is_set_up = await database.backend.has_table(schema.LEDGER)
        stored = await schema.stored_format(database.backend) if is_set_up else 0
        if not isinstance(address, Path):  # a second process must not write to a SQLite file
            is_current = stored == schema.newest_format()
            await (database.try_a_write() if is_current else schema.try_creating_a_table(database.backend))
        return stored


@asynccontextmanager
async def _connected(address: Path | str, context: Context, *, read_only: bool) -> AsyncIterator[Database]:
    if isinstance(address, Path):
        database = Database(await SQLite.open(address, read_only=read_only), context)
    else:
        from bot.storage.postgres.connection import Postgres  # asyncpg is an extra

        database = Database(await Postgres.open(address), context)
    try:
        yield database
    finally:
        await database.close()

"""The numbered migrations. One that has been released is never edited."""

import logging
import re
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from bot.storage.backend import Backend, Readable, StorageError, Writer

log = logging.getLogger(__name__)

MIGRATIONS = Path(__file__).with_name("migrations")
LEDGER = "casualty_war_migrations"  # the table that lists the migrations which have been applied
_NEW_TABLE = re.compile(r"(?:CREATE TABLE|RENAME TO)\s+(?:IF NOT EXISTS\s+)?(\w+)")


class NewerDatabase(StorageError):
    """A database in a format that only a later release can read."""


class OlderDatabase(StorageError):
    """A database that must be migrated before it can be used."""


class EmptyDatabase(StorageError):
    """A database that does not exist, or on which the bot has never run."""


def table_names() -> frozenset[str]:
    """Return the name of every table that any migration has made, including those that were later dropped."""
    scripts = "".join(path.read_text(encoding="utf-8") for path in MIGRATIONS.glob("*.sql"))
    return frozenset(_NEW_TABLE.findall(scripts))


def newest_format() -> int:
    """Return the number of this release's last migration."""
    return max(_migrations())


async def stored_format(reader: Readable) -> int:
    """Return the number of the last migration applied, or raise NewerDatabase if this release does not have it."""
    [(stored,)] = await reader.fetch(f"SELECT COALESCE(MAX(number), 0) FROM {LEDGER}")
    if stored > newest_format():
        raise NewerDatabase(f"a newer casualty-war wrote it (format {stored}; this one reads {newest_format()})")
    return int(stored)


async def require_current(reader: Readable) -> None:
    """Raise OlderDatabase or NewerDatabase unless the database is in this release's format."""
    stored = await stored_format(reader)
    if stored < newest_format():
        raise OlderDatabase(f"an older casualty-war wrote it (format {stored}; this one uses {newest_format()})")


async def migrate(backend: Backend) -> None:
    """Apply all the missing migrations, or none.

    Processes that start together take turns, and the later ones find nothing to do.
    """
    async with backend.writer(long=True) as writer:
        stored = await _open_ledger(writer)
        newest = newest_format()
        if 0 < stored < newest:
            # An older process may still be playing. What it wrote to a table already copied would be lost.
            await writer.lock_tables(table_names())
            await backend.prepare_to_upgrade()
            log.info("Upgrading the database from format %s to %s. Older releases will not open it", stored, newest)
        await apply_migrations(writer, up_to=newest)


async def apply_migrations(writer: Writer, up_to: int) -> None:
    """Apply the migrations that the database lacks, up to and including this number, and list each in the ledger."""
    stored = await _open_ledger(writer)
    for number, path in _migrations().items():
        if stored < number <= up_to:
            for statement in _statements(path.read_text(encoding="utf-8")):
                await writer.fetch(statement)
            await writer.execute_many(f"INSERT INTO {LEDGER} VALUES (?)", [(number,)])


async def try_creating_a_table(backend: Backend) -> None:
    """Create a table and drop it again, so as to raise StorageError if a migration would not be allowed to."""
    async with backend.writer() as writer:
        await writer.fetch(f"CREATE TABLE {LEDGER}_trial (number INTEGER)")
        await writer.fetch(f"DROP TABLE {LEDGER}_trial")


async def _open_ledger(writer: Writer) -> int:
    """Create the table of applied migrations if it is missing, and return the database's format."""
    await writer.fetch(f"CREATE TABLE IF NOT EXISTS {LEDGER} (number INTEGER PRIMARY KEY)")
    return await stored_format(writer)


def _migrations() -> dict[int, Path]:
    """Return the path of each migration by its number, in order."""
    return {int(path.name.partition("_")[0]): path for path in sorted(MIGRATIONS.glob("*.sql"))}


def _statements(script: str) -> Iterator[str]:
    """Split a SQL script into statements, leaving out its lines of comment.

    A statement must end a line with its semicolon. A semicolon in a comment or a string ends nothing.
    """
    statement = ""
    for line in script.splitlines(keepends=True):
        if not line.lstrip().startswith("--"):
            statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
    if statement.strip():
        yield statement

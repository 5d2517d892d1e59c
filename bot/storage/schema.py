"""The numbered migrations. One that has been released is never edited."""

import logging
import re
import sqlite3
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from bot.storage.backend import Backend, Reader, StorageError, despite_races

log = logging.getLogger(__name__)

MIGRATIONS = Path(__file__).with_name("migrations")
LEDGER = "casualty_war_migrations"
_NEW_TABLE = re.compile(r"(?:CREATE TABLE|RENAME TO)\s+(?:IF NOT EXISTS\s+)?(\w+)")


class NewerDatabase(StorageError):
    pass


class EmptyDatabase(StorageError):
    pass


def table_names() -> frozenset[str]:
    """Of every format, past and present."""
    scripts = "".join(path.read_text(encoding="utf-8") for path in MIGRATIONS.glob("*.sql"))
    return frozenset(_NEW_TABLE.findall(scripts))


async def pending(reader: Reader) -> list[tuple[int, Path]]:
    """The migrations still to apply, in order."""
    known = {int(path.name.partition("_")[0]): path for path in MIGRATIONS.glob("*.sql")}
    [(applied,)] = await reader.fetch(f"SELECT COALESCE(MAX(number), 0) FROM {LEDGER}")
    if applied > max(known):
        raise NewerDatabase(f"a newer casualty-war wrote it (format {applied}; this one reads {max(known)})")
    return [(number, known[number]) for number in sorted(known) if number > applied]


async def migrate(backend: Backend) -> None:
    """All or nothing. Processes that start together take turns, and the later ones find nothing to do."""
    await despite_races(partial(_apply_pending, backend))


async def try_creating_a_table(backend: Backend) -> None:
    """Raises StorageError if a migration would not be allowed to."""
    async with backend.writer() as writer:
        await writer.fetch(f"CREATE TABLE {LEDGER}_trial (number INTEGER)")
        await writer.fetch(f"DROP TABLE {LEDGER}_trial")


async def _apply_pending(backend: Backend) -> None:
    async with backend.writer(alone=True) as writer:
        await writer.fetch(f"CREATE TABLE IF NOT EXISTS {LEDGER} (number INTEGER PRIMARY KEY)")
        migrations = await pending(writer)
        if migrations:
            # An older process may still be playing. What it wrote to a table already copied would be lost.
            await writer.lock_tables(table_names())
            _say_if_upgrading([number for number, _ in migrations])
        for number, path in migrations:
            for statement in _statements(path.read_text(encoding="utf-8")):
                await writer.fetch(statement)
            await writer.write(f"INSERT INTO {LEDGER} VALUES (?)", [(number,)])


def _say_if_upgrading(numbers: list[int]) -> None:
    if stored := numbers[0] - 1:
        log.info("Upgrading the database from format %s to %s. Older releases will not open it", stored, numbers[-1])


def _statements(script: str) -> Iterator[str]:
    """Each ends a line with its semicolon. One in a comment or a string ends nothing."""
    statement = ""
    for line in script.splitlines(keepends=True):
        if not line.lstrip().startswith("--"):
            statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
    if statement.strip():
        yield statement

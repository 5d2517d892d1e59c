"""The numbered migrations. One that has been released is never edited."""

from pathlib import Path

from bot.storage.backend import Backend, Reader, StorageError

MIGRATIONS = Path(__file__).with_name("migrations")
LEDGER = "casualty_war_migrations"


class NewerDatabase(StorageError):
    pass


class EmptyDatabase(StorageError):
    pass


async def pending(reader: Reader) -> list[tuple[int, Path]]:
    """The migrations still to apply, in order."""
    known = sorted((int(path.name.partition("_")[0]), path) for path in MIGRATIONS.glob("*.sql"))
    [(applied,)] = await reader.fetch(f"SELECT COALESCE(MAX(number), 0) FROM {LEDGER}")
    if applied > known[-1][0]:
        raise NewerDatabase(f"a newer casualty-war wrote it (format {applied}; this one reads {known[-1][0]})")
    return [(number, path) for number, path in known if number > applied]


async def migrate(backend: Backend) -> None:
    """All or nothing. Processes that start together take turns, and the later ones find nothing to do."""
    async with backend.writer(alone=True) as writer:
        await writer.fetch(f"CREATE TABLE IF NOT EXISTS {LEDGER} (number INTEGER PRIMARY KEY)")
        for number, path in await pending(writer):
            for statement in path.read_text(encoding="utf-8").split(";\n"):
                if statement.strip():
                    await writer.fetch(statement)
            await writer.write(f"INSERT INTO {LEDGER} VALUES (?)", [(number,)])

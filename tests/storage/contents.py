"""All that a database holds, in any format."""

from pathlib import Path

from tests.support.stored import open_as_it_is


async def all_rows(address):
    """Return the rows of every table that the database itself lists, so that a new one cannot be overlooked."""
    if isinstance(address, Path):
        catalogue = "SELECT name FROM sqlite_master WHERE type = 'table'"
    else:
        catalogue = "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"
    async with open_as_it_is(address) as db:
        fetch = db.backend.fetch
        return {name: set(map(tuple, await fetch(f"SELECT * FROM {name}"))) for (name,) in await fetch(catalogue)}

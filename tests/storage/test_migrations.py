"""Migrations beside an older process that is still playing."""

import asyncio
import logging
import shutil
from pathlib import Path

import asyncpg
import pytest

from bot.storage import schema
from tests.support.marks import both_databases, on_postgres
from tests.support.stored import open_database

REBUILD = """
-- A comment may end in a semicolon;
CREATE TABLE new_guilds (
    guild_id BIGINT PRIMARY KEY, -- or ask a question? Or both;
    settings TEXT NOT NULL
);
INSERT INTO new_guilds SELECT guild_id, settings FROM guilds; -- or follow a statement
DROP TABLE guilds;
ALTER TABLE new_guilds RENAME TO guilds;
-- or come last.
"""


@pytest.fixture
async def rebuild(address, tmp_path, monkeypatch):
    """Return a function that migrates to a later format, and gives the servers that are stored then."""
    async with open_database(address) as db, db.backend.writer() as writer:
        await writer.fetch("INSERT INTO guilds (guild_id, settings) VALUES (1, '{}')")
    monkeypatch.setattr(schema, "MIGRATIONS", shutil.copytree(schema.MIGRATIONS, tmp_path / "migrations"))
    (schema.MIGRATIONS / "9999_rebuild.sql").write_text(REBUILD)

    async def migrate():
        async with open_database(address) as db:
            return [row[0] for row in await db.backend.fetch("SELECT guild_id FROM guilds ORDER BY 1")]

    return migrate


@pytest.fixture
async def older(address):
    connection = await asyncpg.connect(address)
    yield connection
    await connection.close()


async def until_somebody_waits(connection):
    while not await connection.fetch("SELECT 1 FROM pg_locks WHERE NOT granted"):  # noqa: ASYNC110
        await asyncio.sleep(0.01)


@both_databases
async def test_comments_may_stand_anywhere(rebuild):
    assert await rebuild() == [1]


@on_postgres
async def test_what_an_older_process_commits_meanwhile_is_kept(rebuild, older):
    await older.execute("BEGIN; INSERT INTO guilds (guild_id, settings) VALUES (2, '{}')")
    migration = asyncio.create_task(rebuild())
    await until_somebody_waits(older)
    await older.execute("COMMIT")
    assert await migration == [1, 2]


async def test_an_upgrade_is_logged_and_a_first_or_an_ordinary_start_is_not(tmp_path, caplog):
    caplog.set_level(logging.INFO, "bot.storage")
    old = shutil.copy(Path(__file__).parents[1] / "fixtures/formats/0001/casualty-war.db", tmp_path)
    for path in (tmp_path / "new.db", Path(old), Path(old)):
        async with open_database(path):
            pass
    copied, upgrading = caplog.messages
    assert "Kept a copy" in copied
    assert "from format 1 to" in upgrading

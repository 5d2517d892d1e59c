"""The database's basics: durable commits, consistent exports, whole migrations and queries that use an index."""

import re
import shutil
import sqlite3
from contextlib import closing

import pytest

from bot.storage import schema
from bot.storage.backend import BadStatement, StorageError
from tests.support.marks import both_databases
from tests.support.stored import lines_of, open_database
from tests.support.tactics import rated_win


async def test_a_commit_reaches_the_disk(address):
    async with open_database(address) as db, db.backend.writer() as writer:
        assert await writer.fetch("PRAGMA synchronous") == [(2,)]


@both_databases
async def test_an_export_is_one_moment(live):
    await live.deal()
    lines = lines_of(live.db)
    assert [(await anext(lines))["kind"] for _ in range(2)] == ["export", "member"]
    await live.run(live.ann, "resign")
    assert [line["status"] async for line in lines if line["kind"] == "game"] == ["playing"]


@both_databases
async def test_a_later_migration_is_applied_whole_or_not_at_all(address, tmp_path, monkeypatch):
    async def opened():
        async with open_database(address) as db:
            return [row[0] for row in await db.backend.fetch(f"SELECT number FROM {schema.LEDGER} ORDER BY 1")]

    migrations = tmp_path / "migrations"
    released = await opened()
    with monkeypatch.context() as later_version:
        later_version.setattr(schema, "MIGRATIONS", shutil.copytree(schema.MIGRATIONS, migrations))
        (migrations / "9999_later.sql").write_text("CREATE TABLE later (a INTEGER);\nNONSENSE;\n")
        with pytest.raises(BadStatement):
            await opened()
        (migrations / "9999_later.sql").write_text("CREATE TABLE later (a INTEGER);\n")
        assert await opened() == [*released, 9999]
    with pytest.raises(schema.NewerDatabase):
        await opened()


@pytest.mark.parametrize(
    "script",
    ["CREATE TABLE recipes (name)", f"CREATE TABLE {schema.LEDGER} AS SELECT 9999 AS number", None],
    ids=["another program's", "newer", "no database"],
)
async def test_a_file_that_is_not_ours_is_refused_untouched(address, script):
    if script:
        with closing(sqlite3.connect(address)) as db:
            db.executescript(script)
    else:
        address.write_text("my shopping list\n" * 20)
    before = address.read_bytes()
    with pytest.raises(StorageError):
        async with open_database(address):
            pass
    assert [each.read_bytes() for each in address.parent.iterdir()] == [before]


@pytest.mark.slow
async def test_no_command_reads_all_the_games(live, monkeypatch):
    """What keeps a command as quick with a million stored games as with none."""
    asked = {}
    fetch = live.db.backend.fetch
    monkeypatch.setattr(live.db.backend, "fetch", lambda sql, *args: asked.update({sql: args}) or fetch(sql, *args))
    await live.press(live.ann, await live.win(live.ann, live.bob), "Rematch")
    for command in ("flip", "leaderboard", "stats", "history", "replay", "privacy", "tournament"):
        await live.run(live.bob, command)
    await rated_win(live, live.ann, live.bob)
    for mode in ("tactics", "daily"):
        await live.run(live.bob, "leaderboard", mode=mode)
    for command in ("daily", "stats", "history", "replay"):
        await live.run(live.bob, command, live.discord.dm_with_bot(live.bob))
    await live.run(live.mod, "moderate void", game=(await live.export("game"))[0]["id"])
    await live.run(live.mod, "moderate ban", player=live.cy)
    await live.wait(3600)
    await live.erase_id(live.ann.id)
    for sql, args in asked.items():
        plan = " ".join(row[3] for row in await fetch(f"EXPLAIN QUERY PLAN {sql}", *args))
        assert not re.search(r"SCAN (m|s|t|matches|standings|tournaments)\b", plan), (sql, plan)
        if "challenger_id = ? OR" in sql or "winner = 0 OR" in sql:
            assert re.search("by_challenger|by_opponent", plan), (sql, plan)

"""After a pull: which commands change an older database, what a start keeps, and what its log says."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot import __version__
from bot.storage import opening, schema
from tests.standin import BotExited, BotProcess
from tests.storage.contents import all_rows
from tests.support.decks import FIXTURES
from tests.support.marks import through
from tests.support.stored import open_database

RELEASED = FIXTURES / "formats/0008"


@pytest.fixture
def older(address, discord):
    """Yield the path of a release's database file, with the permissions that the release gave it."""
    shutil.copyfile(RELEASED / "casualty-war.db", address)
    address.chmod(0o644)
    yield address
    # Its games were played on another stand-in. A bot that runs for a moment edits their boards by unknown tokens.
    discord.violations = [each for each in discord.violations if "a token that it was never given" not in each]


@pytest.fixture
def start(discord, database_url):
    async def start_and_stop(**options):
        """Start the bot, stop it, and return its log."""
        async with BotProcess(discord, **{"env": {"DATABASE_URL": database_url, "PICTURES": "off"}} | options) as bot:
            assert await bot.stop() == 0
        return bot.output

    return start_and_stop


@pytest.fixture
def pull(tmp_path, monkeypatch):
    """Return a function that gives the code a migration that the database lacks."""

    def add_a_migration():
        monkeypatch.setattr(schema, "MIGRATIONS", shutil.copytree(schema.MIGRATIONS, tmp_path / "migrations"))
        (schema.MIGRATIONS / "9999_later.sql").write_text("UPDATE members SET name = 'Migrated';\n")

    return add_a_migration


@through("sqlite", "postgres", "pooler")
async def test_only_a_start_changes_the_format(operate, address, pull, monkeypatch):
    monkeypatch.setattr(opening, "_ROWS_AT_ONCE", 3)
    await operate("import", RELEASED / "export.jsonl")
    before = await all_rows(address)
    exported = (await operate("export")).out
    lines = [json.loads(line) for line in exported.splitlines()]
    expected = [line | {"name": "Migrated"} if line["kind"] == "member" else line for line in lines]
    pull()

    for text in ((await operate("export")).out, Path((await operate("backup")).out.strip()).read_text()):
        assert [json.loads(line) for line in text.splitlines()] == expected
    for argv in (["servers"], ["forget", 1, "--yes"], ["erase", 1, "--yes"], ["replace-daily-key"]):
        assert (await operate(*argv)).complains_of("an older casualty-war", "casualty-war run")
    assert (await operate("import", RELEASED / "export.jsonl")).complains_of("already holds data")
    assert "the next start will upgrade it" in (await operate("doctor")).out
    assert await all_rows(address) == before


@through("postgres")
async def test_reading_an_older_format_waits_for_no_writer_and_writes_nothing(operate, admin, pull):
    await operate("import", RELEASED / "export.jsonl")
    pull()
    name = await admin.fetchval("SELECT current_database()")
    await admin.execute(f"ALTER DATABASE {name} SET default_transaction_read_only = on")
    await admin.execute("BEGIN; LOCK TABLE matches, members IN EXCLUSIVE MODE")
    assert '"Migrated"' in (await operate("export")).out


@through("postgres")
async def test_an_upgrade_in_the_middle_of_a_backup_is_noticed(operate, address, pull, monkeypatch):
    await operate("import", RELEASED / "export.jsonl")
    pull()
    copy_table = opening._copy_table

    async def upgrade_first(*args):
        async with open_database(address):
            await copy_table(*args)

    monkeypatch.setattr(opening, "_copy_table", upgrade_first)
    assert (await operate("backup")).complains_of("upgraded it while", "Run this again")


async def test_reading_an_older_file_leaves_every_byte_and_no_copy(operate, older, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "temporary"))
    os.mkdir("temporary")
    assert [(await operate(command)).status for command in ("export", "backup")] == [0, 0]
    assert older.read_bytes() == (RELEASED / "casualty-war.db").read_bytes()
    assert os.listdir("temporary") == []


async def test_a_start_keeps_the_latest_copy_and_the_deleting_commands_mention_it(start, operate, older):
    copy = older.with_name("war.before-upgrade.db")
    before = await all_rows(older)
    for stale in (copy, Path(f"{copy}-wal")):
        stale.write_text("from an earlier upgrade")
    assert str(copy) in await start()
    assert "copy" not in await start()
    assert list(older.parent.glob("*before-upgrade*")) == [copy]
    assert await all_rows(copy) == before
    assert copy.stat().st_mode & 0o777 == 0o600

    user_id, guild_id, _ = max(before["members"])
    for argv in (["erase", user_id], ["forget", guild_id]):
        assert str(copy) in (await operate(*argv, "--yes")).out


async def test_with_no_copy_there_is_no_upgrade(start, older):
    older.with_name("war.before-upgrade.db").mkdir()
    before = await all_rows(older)
    with pytest.raises(BotExited, match="not upgraded, because no copy could be kept") as refused:
        await start()
    assert refused.value.output.count("\n") == 1
    assert await all_rows(older) == before
    assert list(older.parent.glob(".*")) == []


async def test_the_log_names_the_version_and_the_file(start, tmp_path):
    here = {"env": {"PICTURES": "off"}, "cwd": tmp_path}
    named = f"casualty-war {__version__}: the database {tmp_path / 'casualty-war.db'}"
    assert f"{named} holds 0 games" in await start(**here)


async def test_the_log_says_how_many_games_the_file_holds(start, older):
    games = (RELEASED / "export.jsonl").read_text().count('"kind": "game"')
    assert f"casualty-war {__version__}: the database {older} holds {games} games" in await start()


@pytest.mark.parametrize("exists", [False, True])
async def test_the_file_and_those_beside_it_are_the_owners_alone(discord, request, address, database_url, exists):
    if exists:
        with closing(sqlite3.connect(f"file:{request.getfixturevalue('older')}?mode=ro", uri=True)) as reader:
            reader.execute("SELECT * FROM members")  # which leaves the log and its index behind
    async with BotProcess(discord, {"DATABASE_URL": database_url, "PICTURES": "off"}):
        modes = {each.name: each.stat().st_mode & 0o777 for each in address.parent.iterdir()}
    assert modes.keys() >= {"war.db", "war.db-wal", "war.db-shm"}
    assert set(modes.values()) == {0o600}

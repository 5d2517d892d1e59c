"""Copies of the database's file, and files and folders that cannot be written."""

import asyncio
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from bot.core.people import Person
from bot.storage import members
from bot.storage.backups import FORMAT
from bot.storage.sqlite import connection as sqlite
from bot.storage.sqlite import files
from tests.standin import until
from tests.standin.process import ROOT
from tests.support.decks import FIXTURES
from tests.support.needs import need
from tests.support.stored import open_database

RELEASED = FIXTURES / "formats/0001"
COMMAND = [sys.executable, "-m", "bot"]


async def add_members(db, ids):
    async with db.transaction() as tx:
        for each in ids:
            await members.save(tx, 1, Person(each, "Ann"))


async def test_a_copy_of_an_idle_bots_file_holds_everything(address, tmp_path, cli, monkeypatch):
    monkeypatch.setattr(sqlite, "_IDLE_SECONDS", 0.05)
    async with open_database(address) as db:
        async with db.backend.snapshot() as export:  # which puts the first try off
            await export.fetch("SELECT * FROM members")
            await add_members(db, [1, 2])
            await until(lambda: db.backend._writing_lock.locked())
        await until(lambda: os.path.getsize(f"{address}-wal") == 0)
        shutil.copy(address, tmp_path / "copy.db")
    assert (await cli("export", DATABASE_URL="sqlite:///copy.db")).out.count('"member"') == 2


async def test_a_copy_put_back_beside_a_stale_log_is_refused_and_not_harmed(address, tmp_path, cli, monkeypatch):
    monkeypatch.setattr(files, "_ALWAYS_CHECKED_BYTES", 0)
    copy = tmp_path / "casualty-war.db"
    async with open_database(address) as db:
        await add_members(db, range(0, 3000, 3))
        await db.backend.scrub()
        shutil.copy(address, copy)
        await add_members(db, range(1, 3000, 3))
        await db.backend.scrub()
        await add_members(db, [2])
        shutil.copy(f"{address}-wal", f"{copy}-wal")
    before = copy.read_bytes()

    assert "it is damaged" in (await cli("doctor")).err
    (tmp_path / "nothing").touch()
    assert (await cli("import", "nothing")).complains_of("it is damaged", "delete", "casualty-war.db-wal")
    assert copy.read_bytes() == before
    for suffix in ("-wal", "-shm"):
        os.remove(f"{copy}{suffix}")
    assert "opens" in (await cli("doctor")).out
    assert (await cli("export")).out.count('"member"') == 1000


@pytest.fixture
def folder(tmp_path):
    shutil.copyfile(RELEASED / "casualty-war.db", tmp_path / "casualty-war.db")
    yield tmp_path
    tmp_path.chmod(0o700)


def as_ordinary_user(folder, *argv, **env):
    command = [*COMMAND, *argv]
    if os.geteuid() == 0:  # root would ignore a file's permissions
        command = [need(shutil.which("setpriv"), "setpriv"), "--bounding-set=-dac_override", *command]
    return subprocess.run(command, cwd=folder, env=env | {"PYTHONPATH": str(ROOT)}, capture_output=True, text=True)


@pytest.mark.parametrize("read_only", [".", "casualty-war.db"])
async def test_what_is_read_only_stops_the_start_but_not_an_export(folder, discord, read_only):
    (folder / read_only).chmod(0o555)
    stand_in = {"DISCORD_API_URL": discord.api_url, "DISCORD_GATEWAY_URL": discord.gateway_url}
    started = await asyncio.to_thread(as_ordinary_user, folder, "run", DISCORD_TOKEN=discord.token, **stand_in)
    assert started.returncode == 1, started.stderr
    assert started.stderr.count("\n") == 1, started.stderr
    assert f"{Path(folder, read_only).name} is read-only" in started.stderr

    exported = as_ordinary_user(folder, "export")
    assert exported.returncode == 0
    assert exported.stderr == ""
    assert exported.stdout.count("\n") == (RELEASED / "export.jsonl").read_text().count("\n")
    assert os.listdir(folder) == ["casualty-war.db"]


@pytest.mark.parametrize("address", ["sqlite", "postgres"], indirect=True)
async def test_an_export_whose_reader_leaves_stops_quietly(address, database_url, tmp_path):
    async with open_database(address) as db:
        await add_members(db, range(5000))
    assert first_line_of_export(database_url, tmp_path) == (f'{{"kind": "export", "format": {FORMAT}}}\n', "")


def first_line_of_export(database_url, folder):
    """Read an export as `export | head -1` does, and return that line and the standard error."""
    env = {"PYTHONPATH": str(ROOT), "DATABASE_URL": database_url}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "export"], cwd=folder, env=env, text=True, **pipes) as process:
        first = process.stdout.readline()
        process.stdout.close()
        return first, process.stderr.read()


def test_a_folder_that_cannot_be_written_gets_no_backup(folder):
    (folder / "backups").mkdir(0o555)
    ran = as_ordinary_user(folder, "backup")
    assert ran.returncode == 1, ran.stderr
    assert ran.stderr.count("\n") == 1, ran.stderr
    assert "Permission denied. Name a folder" in ran.stderr

"""`export`, `backup`, `import` and `forget` as processes: on a terminal, on a full disk, and under load."""

import asyncio
import json
import os
import pty
import resource
import subprocess
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest

from tests.standin import BotProcess
from tests.standin.process import ROOT
from tests.support.answers import public_answer
from tests.support.decks import FIXTURES
from tests.support.marks import both_databases

EXPORT = FIXTURES / "formats/0008/export.jsonl"
SERVER = json.loads(EXPORT.read_text().splitlines()[1])["guild_id"]


def start(*argv, env=(), **options):
    env = {"PYTHONPATH": str(ROOT), "PYTHONDONTWRITEBYTECODE": "1", "TERM": "xterm", **dict(env)}
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.Popen([sys.executable, "-m", "bot", *argv], env=env, text=True, **options)


@pytest.fixture
async def stored(cli):
    """Import an export into the default database, in the test's working directory."""
    assert (await cli("import", EXPORT)).status == 0


@pytest.mark.parametrize(
    ("argv", "title", "printed"),
    [
        (["export"], "Exporting", '"kind": "end"'),
        (["backup"], "Checking", "backups"),
        (["forget", SERVER, "--yes"], "Deleting", "Forgot server"),
    ],
)
def test_progress_goes_to_the_terminal_and_the_output_does_not(stored, argv, title, printed):
    screen, terminal = pty.openpty()
    with start(*argv, stderr=terminal) as process, open(screen, "rb", buffering=0) as reader:
        os.close(terminal)
        output = process.stdout.read()
        shown = b""
        with suppress(OSError):  # how Linux says that the terminal is closed
            while more := reader.read(4096):
                shown += more
    assert process.returncode == 0
    assert title in shown.decode()
    assert printed in output
    assert title not in output


def test_a_file_that_takes_an_export_becomes_private(stored):
    Path("export").touch(0o644)
    with open("export", "w") as file, start("export", stdout=file) as process:
        assert process.wait() == 0
    assert os.stat("export").st_mode & 0o777 == 0o600


def test_export_names_a_full_disk(stored):
    with open("/dev/full", "w") as full, start("export", stdout=full) as process:
        assert process.stderr.read() == "casualty-war: the disk is full. Free some space, and try again.\n"
    assert process.returncode == 1


@pytest.mark.parametrize(
    ("argv", "database"),
    [(["backup"], "casualty-war.db"), (["forget", SERVER, "--yes"], "casualty-war.db"), (["import", EXPORT], "new.db")],
)
async def test_the_others_name_a_full_disk_and_change_nothing(cli, stored, argv, database):
    before = (await cli("export")).out
    no_room = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (40_000, 40_000))  # as good as a full disk, to SQLite
    process = start(*argv, env={"DATABASE_URL": f"sqlite:///{database}"}, preexec_fn=no_room)
    _, error = await asyncio.to_thread(process.communicate)
    assert process.returncode == 1, error
    assert error.count("\n") == 1, error
    assert "the disk is full" in error, error
    assert (await cli("export")).out == before
    assert list(Path().glob("backups/*")) == []


@both_databases
async def test_a_backup_taken_under_load_restores_whole(discord, cli, database_url, postgres_server):
    flips = {}
    stop = asyncio.Event()

    async def keep_playing(guild):
        while not stop.is_set():
            channel = guild.channel()
            players = (guild.member("Ann"), guild.member("Bob"))
            offer = await public_answer(players[0].slash(channel, "challenge", opponent=players[1]))
            board = (await players[1].click(offer.message, "Accept")).message
            key = str(channel.id)
            flips[key] = 0
            while "Flip" in board.buttons and not stop.is_set():
                await players[flips[key] % 2].click(board, "Flip")
                flips[key] += 1

    async def backup():
        """Take a backup, and return its path and the flips that were answered before it began."""
        await asyncio.sleep(0.3)
        answered = dict(flips)
        process = start("backup", env={"DATABASE_URL": database_url})
        path, error = await asyncio.to_thread(process.communicate)
        assert error == ""
        assert flips != answered
        return Path(path.strip()), answered

    async with BotProcess(discord, {"DATABASE_URL": database_url, "PICTURES": "off"}), asyncio.TaskGroup() as load:
        for _ in range(10):
            load.create_task(keep_playing(discord.guild()))
        backups = [await backup() for _ in range(2)]
        stop.set()

    for (path, answered), url in zip(backups, ("sqlite:///restored.db", postgres_server.new_database()), strict=True):
        assert (await cli("import", path, DATABASE_URL=url)).status == 0
        assert (await cli("export", DATABASE_URL=url)).out == path.read_text()
        games = [line for line in map(json.loads, path.read_text().splitlines()) if line["kind"] == "game"]
        kept = {game["channel_id"]: 2 * game["rounds_played"] + (game["flipped"] is not None) for game in games}
        assert [key for key, count in answered.items() if not count <= kept[key] <= flips[key]] == []


def test_a_backup_that_is_told_to_stop_leaves_no_copy_behind(stored, tmp_path):
    Path("scratch").mkdir()
    with start("backup", env={"TMPDIR": str(tmp_path / "scratch")}) as process:
        while not any(Path("scratch").glob("*/scratch.db")):
            assert process.poll() is None
        process.terminate()
        assert process.wait(timeout=30) == 130
    assert [*Path("scratch").iterdir(), *Path("backups").glob(".*")] == []

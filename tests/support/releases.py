"""Helpers that take earlier releases from git and run them.

`python -m tests.support.releases` stores what each release in `RECORDED` offers and leaves, if that is not yet stored.
"""

import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

from tests.standin.process import ROOT
from tests.support import postgres

VERSION_1 = "1cd8832"
VERSION_2 = "de43192"
RELEASES = ["2f4932e", "92a36cc", VERSION_1, VERSION_2]  # formats 1, 4, 8 and 15
FORMATS = ROOT / "tests/fixtures/formats"
RECORDED = {"2f4932e": FORMATS / "0001", VERSION_1: FORMATS / "0008", VERSION_2: FORMATS / "0015"}


def unpack(commit, folder, *parts):
    """Unpack a released commit's source into `folder`. Return False if this copy of the project lacks it."""
    archive = subprocess.run(["git", "archive", commit, "bot", "engine", *parts], cwd=ROOT, capture_output=True)
    if archive.returncode:
        return False
    with tarfile.open(fileobj=BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return True


@contextmanager
def unpacked(commit):
    """Yield a temporary folder that holds a release, with its tests and its benchmarks."""
    with tempfile.TemporaryDirectory() as folder:
        assert unpack(commit, folder, "tests", "benchmarks"), "this copy of the project lacks the release"
        yield folder


def command_line(source, database_url, *argv, given=None):
    """Run the command line of the code in the folder `source`, and raise if it fails."""
    env = {"PYTHONPATH": str(source), "DATABASE_URL": database_url}
    command = [sys.executable, "-m", "bot", *argv]
    return subprocess.run(command, cwd=source / "bot", env=env, input=given, capture_output=True, text=True, check=True)


def run_program(source, name, *argv):
    """Run a program of tests/releases on the code in the folder `source`, and return what it prints."""
    command = [sys.executable, ROOT / "tests/releases" / name, *argv]
    env = {"PYTHONPATH": str(source)}
    return subprocess.run(command, env=env, stdout=subprocess.PIPE, encoding="utf-8", check=True, timeout=120).stdout


def _write_json(path, value):
    path.write_text(json.dumps(value, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


def _dump(address):
    """Return SQL that makes a PostgreSQL database again, without the settings that only some versions know."""
    command = [postgres.programs() / "pg_dump", "--inserts", "--no-owner", "--no-privileges", address]
    lines = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout.splitlines()
    return "".join(f"{line}\n" for line in lines if line and not line.startswith(("--", "\\", "SET ")))


def _record(source, folder, server):
    """Have the release in `source` play on each database, and store what it leaves in `folder`."""
    file = source / "war.db"
    address = server.new_database()
    for kind, place, url in (("sqlite", file, f"sqlite:///{file}"), ("postgres", address, address)):
        recorded = json.loads(run_program(source, "recorder.py", place))
        (folder / kind).mkdir()
        _write_json(folder / kind / "server.json", recorded["world"])
        (folder / kind / "export.jsonl").write_text(command_line(source, url, "export").stdout, encoding="utf-8")
    shutil.copyfile(file, folder / "sqlite/war.db")
    (folder / "postgres/dump.sql").write_text(_dump(address), encoding="utf-8")
    _write_json(folder / "interface.json", recorded["interface"])
    (folder / "program_1.txt").write_text(run_program(source, "program_1.py"), encoding="utf-8")
    replayed = command_line(source, "", "replay", "--json", folder / "sqlite/export.jsonl").stdout
    (folder / "replay.jsonl").write_text(replayed, encoding="utf-8")
    simulated = command_line(source, "", "simulate", "--json", "--games", "20", "--seed", "1").stdout
    (folder / "simulate.json").write_text(simulated, encoding="utf-8")


def store():
    with postgres.PostgresServer() as server:
        for commit, folder in RECORDED.items():
            if not (folder / "interface.json").exists():  # a release's files never change
                with unpacked(commit) as source:
                    assert unpack(commit, source, "docs")
                    _record(Path(source), folder, server)


if __name__ == "__main__":
    store()

"""Helpers that take earlier releases from git and run them."""

import subprocess
import sys
import tarfile
import tempfile
from contextlib import contextmanager
from io import BytesIO

from tests.standin.process import ROOT

VERSION_1 = "1cd8832"
VERSION_2 = "de43192"
RELEASES = ["2f4932e", "92a36cc", VERSION_1, VERSION_2]  # formats 1, 4, 8 and 15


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

"""Files that hold secrets: their owner's alone, and never seen half written."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

MODE = 0o600
FOLDER_MODE = 0o700
PARTIAL = ".partial"


def restrict(file: Path | int) -> None:
    """Take away what the group and others may do with it. Windows has no such bits, and a pipe needs none."""
    mode = os.stat(file).st_mode
    if os.name == "posix" and stat.S_ISREG(mode) and mode & 0o077:
        os.chmod(file, mode & 0o700)


def create_for_folders_owner(path: Path) -> None:
    """Make an empty, private file. One that root makes in a service's folder is given to that service."""
    descriptor = os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, MODE)
    try:
        if os.name == "posix" and os.geteuid() == 0:
            folder = path.parent.stat()
            with suppress(PermissionError):  # some file systems and containers let not even root give a file away
                os.fchown(descriptor, folder.st_uid, folder.st_gid)
    finally:
        os.close(descriptor)


@contextmanager
def whole_or_not_at_all(path: Path) -> Iterator[Path]:
    """Yields an empty file to fill. It takes the place of `path` only if the block ends well."""
    partial = path.with_name(f".{path.name}{PARTIAL}")
    partial.unlink(missing_ok=True)  # left by a process that was killed
    partial.touch(MODE, exist_ok=False)
    try:
        yield partial
        _sync(partial, os.O_RDWR)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    with suppress(OSError):  # not every system can sync a folder
        _sync(path.parent, os.O_RDONLY)


def _sync(path: Path, flags: int) -> None:
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)

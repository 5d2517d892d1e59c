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
    """Take away all permissions of the group and of others from a file, given by its path or descriptor.

    Windows has no such permissions, and a pipe needs no change.
    """
    mode = os.stat(file).st_mode
    if os.name == "posix" and stat.S_ISREG(mode) and mode & 0o077:
        os.chmod(file, mode & 0o700)


def create_for_folders_owner(path: Path) -> None:
    """Create an empty, private file.

    If root creates it, give it to the folder's owner, so that a service can use it.
    """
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
    """Yield an empty, private file to fill, which replaces `path` only if the block raises nothing."""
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
    """Flush a file or a folder to the disk, opening it with these flags."""
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)

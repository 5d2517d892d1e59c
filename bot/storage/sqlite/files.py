"""The database's file and those beside it: who can read and write them, whether they are sound, and copies."""

import logging
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.core import private_files
from bot.storage.backend import NeedsAttention, StorageError

log = logging.getLogger(__name__)

# Checking reads the whole file. Above this size, a start does so only after an unclean stop.
_ALWAYS_CHECKED_BYTES = 50_000_000
# Only one process may write a file, where SQLite has the bug by which two of them can corrupt it.
_FIXED_FROM = (3, 51, 3)
_FIXED_BRANCHES = {(3, 44): 6, (3, 50): 7}  # the patch with which each got the fix
_WAIT_SECONDS = 1  # so that of two that start together, one gets it


def uri(path: Path, mode: str) -> str:
    return f"{path.absolute().as_uri()}?mode={mode}"


def beside(path: Path, suffix: str) -> Path:
    return Path(os.path.realpath(path) + suffix)  # SQLite follows a link


def require_writable(path: Path) -> None:
    """SQLite opens a read-only file without a word, and fails only at the first write."""
    if not os.path.isdir(path.parent):
        raise NeedsAttention("its folder does not exist. Make it, or change DATABASE_URL")
    if read_only := _read_only_part(path):
        raise NeedsAttention(f"{read_only} is read-only. Let this user write to it, or change DATABASE_URL")


def create_if_missing(path: Path) -> None:
    """SQLite would let everybody read it. The files that it makes beside it get the same permissions."""
    try:
        # Never one that exists: closing it would drop all of this process's locks on it.
        with suppress(FileExistsError):
            private_files.create_for_folders_owner(Path(os.path.realpath(path)))
    except OSError as error:
        raise NeedsAttention(f"{path} cannot be made ({error.strerror}). Check the disk and its folder") from None


def make_private(path: Path) -> None:
    for part in (path, beside(path, "-wal"), beside(path, "-shm")):
        try:
            private_files.restrict(part)
        except FileNotFoundError:
            pass
        except OSError as error:
            log.warning("Other users can read %s (%s). As its owner, run chmod 600 on it", part, error.strerror)


def copy_path(path: Path) -> Path:
    """Of the one copy that is kept, from before the latest upgrade."""
    real = Path(os.path.realpath(path))
    return real.with_name(f"{real.stem}.before-upgrade{real.suffix}")


def copy_before_upgrade(path: Path) -> Path:
    """An earlier copy stays until this one is whole."""
    copy = copy_path(path)
    try:
        with (
            private_files.whole_or_not_at_all(copy) as partial,
            closing(sqlite3.connect(uri(path, "ro"), uri=True)) as connection,
        ):
            connection.execute("VACUUM INTO ?", (uri(partial, "rw"),))
            for suffix in ("-wal", "-shm"):  # of the earlier copy, if it was used. They would damage this one.
                beside(copy, suffix).unlink(missing_ok=True)
    except (sqlite3.Error, OSError) as error:
        cause = getattr(error, "strerror", error)
        raise NeedsAttention(
            f"it was not upgraded, because no copy could be kept as {copy} ({cause})."
            " Make room there for a file of its size, and start again"
        ) from None
    return copy


def may_be_unsound(path: Path) -> bool:
    return _size(beside(path, "-wal")) > 0 or _size(path) < _ALWAYS_CHECKED_BYTES


def require_sound(path: Path) -> None:
    """On a read-only connection, since any other would fold a stale log into the file as it closes."""
    if not _size(path) or not _is_damaged(path):
        return
    wal, index = beside(path, "-wal"), beside(path, "-shm")
    cure = "Restore a backup"
    if _size(wal):
        cure = f"If it is a copy that you put back, delete {wal} and {index}. If not, restore a backup"
    raise NeedsAttention(f"it is damaged. {cure}")


@contextmanager
def readable(path: Path) -> Iterator[Path]:
    """The file, or a scratch copy of a read-only one: even a reader makes files beside it."""
    in_use = os.path.exists(beside(path, "-shm"))
    if in_use or not _read_only_part(path):
        yield path
        return
    with TemporaryDirectory() as folder:
        copy = Path(folder, path.name)
        try:
            shutil.copyfile(path, copy)
            if _size(beside(path, "-wal")):
                shutil.copyfile(beside(path, "-wal"), beside(copy, "-wal"))
        except OSError as error:
            raise StorageError(f"it is read-only, and cannot be copied ({error.strerror})") from None
        yield copy


def _is_damaged(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(uri(path, "ro"), uri=True)) as connection:
            # quick_check would miss an index that disagrees with its table, which is just what a stale log leaves.
            return connection.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)]
    except sqlite3.Error as error:
        return error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_CORRUPT  # opening it reports any other trouble


def _read_only_part(path: Path) -> Path | None:
    for part in (path.absolute().parent, path, beside(path, "-wal"), beside(path, "-shm")):
        if os.path.exists(part) and not os.access(part, os.W_OK):
            return part
    return None


def _size(path: Path) -> int:
    return os.path.getsize(path) if os.path.isfile(path) else 0


def allows_several_writers() -> bool:
    major, minor, patch = version = sqlite3.sqlite_version_info
    return version >= _FIXED_FROM or patch >= _FIXED_BRANCHES.get((major, minor), patch + 1)


@contextmanager
def writer_lock(path: Path) -> Iterator[None]:
    """Holds a lock on an empty database beside the real one. That works on every system, and ends with the process.

    With a fixed SQLite the lock is shared, and so keeps out only those who lack the fix.
    """
    require_writable(path)
    lock = beside(path, "-lock")
    create_if_missing(lock)
    with ExitStack() as stack:
        try:
            holder = stack.enter_context(closing(sqlite3.connect(lock, timeout=_WAIT_SECONDS, isolation_level=None)))
            holder.execute("PRAGMA journal_mode = OFF")
            holder.execute("BEGIN" if allows_several_writers() else "BEGIN EXCLUSIVE")
            holder.execute("SELECT COUNT(*) FROM sqlite_master").fetchall()
        except sqlite3.Error as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise StorageError(f"{lock} cannot be locked ({error})") from None
            raise NeedsAttention(
                "another casualty-war process is writing to it, and two at once can corrupt it on SQLite before 3.51.3"
                f" (this is {sqlite3.sqlite_version}). Stop the bot first, or use PostgreSQL"
            ) from None
        yield

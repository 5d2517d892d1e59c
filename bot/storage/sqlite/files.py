"""The database's file and those beside it: their permissions and soundness, copies, and the writer's lock."""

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
# Older versions of SQLite have a bug by which two processes that write to one file can corrupt it.
_FIXED_FROM = (3, 51, 3)
_FIXED_BRANCHES = {(3, 44): 6, (3, 50): 7}  # the patch with which each got the fix
_WAIT_SECONDS = 1  # so that of two that start together, one gets it


def uri(path: Path, mode: str) -> str:
    """Return the URI by which SQLite opens a file in the mode "ro" or "rw"."""
    return f"{path.absolute().as_uri()}?mode={mode}"


def beside(path: Path, suffix: str) -> Path:
    """Return the path of a file that is kept beside the database, such as its log with the suffix "-wal"."""
    return Path(os.path.realpath(path) + suffix)  # SQLite follows a link


def require_writable(path: Path) -> None:
    """Raise NeedsAttention unless this user can write to the database, its folder and the files beside it.

    SQLite itself opens a read-only file without a word, and fails only at the first write.
    """
    if not os.path.isdir(path.parent):
        raise NeedsAttention("its folder does not exist. Make it, or change DATABASE_URL")
    if read_only := _read_only_part(path):
        raise NeedsAttention(f"{read_only} is read-only. Let this user write to it, or change DATABASE_URL")


def create_if_missing(path: Path) -> None:
    """Create an empty file that only its owner can read, unless the file exists.

    SQLite would let everybody read a file that it created. It gives those beside it the same permissions as this one.
    """
    try:
        # Never open a file that exists: closing it would drop all of this process's locks on it.
        with suppress(FileExistsError):
            private_files.create_for_folders_owner(Path(os.path.realpath(path)))
    except OSError as error:
        raise NeedsAttention(f"{path} cannot be made ({error.strerror}). Check the disk and its folder") from None


def make_private(path: Path) -> None:
    """Let only their owner use the database and the files beside it, or log a warning where that cannot be done."""
    for part in (path, beside(path, "-wal"), beside(path, "-shm")):
        try:
            private_files.restrict(part)
        except FileNotFoundError:
            pass
        except OSError as error:
            log.warning("Other users can read %s (%s). As its owner, run chmod 600 on it", part, error.strerror)


def copy_path(path: Path) -> Path:
    """Return the path of the one copy of the database that is kept, from before the latest upgrade."""
    real = Path(os.path.realpath(path))
    return real.with_name(f"{real.stem}.before-upgrade{real.suffix}")


def copy_before_upgrade(path: Path) -> Path:
    """Copy the database to `copy_path` and return that path, or raise NeedsAttention.

    An earlier copy stays until this one is whole.
    """
    copy = copy_path(path)
    try:
        with (
            private_files.whole_or_not_at_all(copy) as partial,
            closing(sqlite3.connect(uri(path, "ro"), uri=True)) as connection,
        ):
            connection.execute("VACUUM INTO ?", (uri(partial, "rw"),))
            # If the earlier copy was used, it may have left these files, which would damage the new copy.
            for suffix in ("-wal", "-shm"):
                beside(copy, suffix).unlink(missing_ok=True)
    except (sqlite3.Error, OSError) as error:
        cause = getattr(error, "strerror", error)
        raise NeedsAttention(
            f"it was not upgraded, because no copy could be kept as {copy} ({cause})."
            " Make room there for a file of its size, and start again"
        ) from None
    return copy


def delete_copy_if_older(path: Path, than: float) -> bool:
    """Delete the copy from before an upgrade if it was last written before this time, and return whether it was."""
    copy = copy_path(path)
    if not os.path.isfile(copy) or os.path.getmtime(copy) >= than:
        return False
    for suffix in ("-wal", "-shm"):  # which are there if somebody has looked into it
        beside(copy, suffix).unlink(missing_ok=True)
    copy.unlink(missing_ok=True)
    return True


def may_be_unsound(path: Path) -> bool:
    """Return whether to check the file for damage at a start: after an unclean stop, and always if it is small."""
    has_leftover_log = _size(beside(path, "-wal")) > 0
    return has_leftover_log or _size(path) < _ALWAYS_CHECKED_BYTES


def require_sound(path: Path) -> None:
    """Raise NeedsAttention, with the cure, if the database is damaged. A missing or empty file passes."""
    if not _size(path) or not _is_damaged(path):
        return
    wal = beside(path, "-wal")
    index = beside(path, "-shm")
    cure = "Restore a backup"
    if _size(wal):
        cure = f"If it is a copy that you put back, delete {wal} and {index}. If not, restore a backup"
    raise NeedsAttention(f"it is damaged. {cure}")


@contextmanager
def readable(path: Path) -> Iterator[Path]:
    """Yield a path at which the database can be read: its own, or a temporary copy's if it is read-only and not in use.

    The copy is needed because even a reader makes files beside the database.
    """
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
    """Return whether SQLite's integrity check finds the file corrupt.

    The connection is read-only, since any other would fold a stale log into the file as it closes.
    """
    try:
        with closing(sqlite3.connect(uri(path, "ro"), uri=True)) as connection:
            # quick_check would miss an index that disagrees with its table, which is just what a stale log leaves.
            return connection.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)]
    except sqlite3.Error as error:
        return error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_CORRUPT  # opening it reports any other trouble


def _read_only_part(path: Path) -> Path | None:
    """Return the first that this user cannot write to, of the folder, the database and the files beside it, or None."""
    for part in (path.absolute().parent, path, beside(path, "-wal"), beside(path, "-shm")):
        if os.path.exists(part) and not os.access(part, os.W_OK):
            return part
    return None


def _size(path: Path) -> int:
    """Return a file's size in bytes, or 0 if there is no such file."""
    return os.path.getsize(path) if os.path.isfile(path) else 0


def allows_several_writers() -> bool:
    """Return whether this version of SQLite has the fix that lets several processes write to one file safely."""
    if sqlite3.sqlite_version_info >= _FIXED_FROM:
        return True
    major, minor, patch = sqlite3.sqlite_version_info
    fixed_in_patch = _FIXED_BRANCHES.get((major, minor))
    return fixed_in_patch is not None and patch >= fixed_in_patch


@contextmanager
def writer_lock(path: Path) -> Iterator[None]:
    """Hold the right to write to the database during the block, or raise NeedsAttention if another process has it.

    The lock is on an empty database beside the real one. That works on every system, and ends with the process. Where
    SQLite allows several writers the lock is shared, and so keeps out only the processes whose SQLite does not.
    """
    require_writable(path)
    lock = beside(path, "-lock")
    create_if_missing(lock)
    with ExitStack() as stack:
        try:
            holder = sqlite3.connect(lock, timeout=_WAIT_SECONDS, isolation_level=None)
            stack.callback(holder.close)
            holder.execute("PRAGMA journal_mode = OFF")
            if allows_several_writers():
                holder.execute("BEGIN")
            else:
                holder.execute("BEGIN EXCLUSIVE")
            holder.execute("SELECT COUNT(*) FROM sqlite_master").fetchall()  # a plain BEGIN locks nothing until a read
        except sqlite3.Error as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise StorageError(f"{lock} cannot be locked ({error})") from None
            raise NeedsAttention(
                "another casualty-war process is writing to it, and two at once can corrupt it on SQLite before 3.51.3"
                f" (this is {sqlite3.sqlite_version}). Stop the bot first, or use PostgreSQL"
            ) from None
        yield

"""`backup`, `export` and `restore`: the commands that write the database out as JSON Lines and read it back in."""

import asyncio
import io
import json
import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import aclosing, suppress
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

from bot import app
from bot.cli import reading, setting_up, terminal
from bot.cli.config import Config
from bot.cli.mistakes import Mistake, cause_and_cure, complain, counted, printable
from bot.core import private_files
from bot.core.clock import DAY
from bot.games.store import bulk
from bot.storage import backups, opening
from bot.storage.backups import BackupError
from bot.storage.database import Database
from bot.storage.keys import Purpose
from bot.storage.schema import EmptyDatabase

_NAME = r"casualty-war-\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d\.\d{3}Z\.jsonl"  # it sorts by time
_BACKUP = re.compile(_NAME)
_UNFINISHED = re.compile(rf"\.{_NAME}{re.escape(private_files.PARTIAL)}")
_FILE_ENDINGS = (".jsonl", ".json", ".txt", ".db", ".sqlite", ".sqlite3", ".sql", ".bak", ".gz", ".tar", ".zip")


def backup(folder: Path, keep: int | None) -> int:
    """Write a dated, checked export into the folder. With `keep`, delete all but that many of this database's."""
    if folder.suffix.lower() in _FILE_ENDINGS and not os.path.isdir(folder):
        raise Mistake(f"no backup was written, since {folder} looks like a file. Name a folder, such as backups.")
    now = datetime.now(UTC)
    path = folder.absolute() / f"casualty-war-{now:%Y-%m-%dT%H-%M-%S}.{now.microsecond // 1000:03}Z.jsonl"
    try:
        is_whole = asyncio.run(_write_backup(setting_up.load_config_for_data(), path))
    except OSError as error:
        cure = "Name a folder that this user can write to"
        raise Mistake(f"no backup was written to {path.parent}: {cause_and_cure(error, cure)}.") from None
    print(printable(str(path)))
    if keep and not is_whole:
        complain(
            "no older backup is deleted while a row is damaged. To drop it for good, restore this backup into a new"
            " database. /end also removes what is in play, and a change in /settings replaces damaged settings."
        )
        keep = None
    try:
        _tidy_older_backups(path, keep)
    except OSError as error:
        cause = cause_and_cure(error, "Let this user own them")
        raise Mistake(
            f"the backup is written, but the older ones in {path.parent} are not all tidied: {cause}."
        ) from None
    return 0


async def _write_backup(config: Config, path: Path) -> bool:
    """Write and check the backup. Return False if something damaged had to be left out."""
    async with setting_up.open_any_format(config) as db:
        path.parent.mkdir(private_files.FOLDER_MODE, parents=True, exist_ok=True)
        with private_files.whole_or_not_at_all(path) as partial:
            with partial.open("w", encoding="utf-8", newline="\n") as file:
                is_whole = await _write_export(db, file, checked=True)
            await _require_restorable(partial)
    return is_whole


async def _require_restorable(file: Path) -> None:
    """Restore the file into a scratch database, and raise a Mistake if that fails."""
    async with opening.empty_database(app.context()) as trial:
        try:
            with reading.open_text(str(file)) as text:
                await _read_export(trial, text, "Checking")
        except (BackupError, Mistake) as error:
            raise Mistake(
                f"no backup was kept, because it could not be restored ({error})."
                " Run `casualty-war doctor`, and `casualty-war export` to see that line."
            ) from None


def _tidy_older_backups(newest: Path, keep: int | None) -> None:
    """Make the other backups in the folder private. With `keep`, delete this database's beyond that many.

    With `keep`, partial files that were abandoned over a day ago go too. Only files that are named as `backup` names
    them are touched. The one just written counts towards `keep` and always stays, whatever the clock says.
    """
    files = [file for file in newest.parent.iterdir() if file != newest and file.is_file()]
    files.sort(reverse=True)  # newest first
    older = [file for file in files if _BACKUP.fullmatch(file.name)]
    for file in older:
        with suppress(FileNotFoundError):  # another backup has pruned it
            private_files.restrict(file)
    if keep is None:
        return

    key = _erasure_key(newest)
    of_this_database = [file for file in older if key and _erasure_key(file) == key]
    if others := len(older) - len(of_this_database):
        complain(
            f"{counted(others, 'backup')} in {newest.parent} may be of another database, and so stayed."
            " If this one is new by mistake, check DATABASE_URL, or restore the latest of those."
        )
    unfinished = [file for file in files if _UNFINISHED.fullmatch(file.name)]
    abandoned = [file for file in unfinished if file.stat().st_mtime < time.time() - DAY]
    for file in of_this_database[keep - 1 :] + abandoned:
        file.unlink(missing_ok=True)


def _erasure_key(path: Path) -> str | None:
    """Return the key that tells which database a backup is of, or None if it has none or cannot be read.

    A database gets it at its first start, never changes it, and passes it on to any that is restored from it.
    """
    with suppress(OSError, ValueError, AttributeError), path.open(encoding="utf-8") as file:
        for line in map(json.loads, islice(file, 1 + len(Purpose))):  # the keys follow the first line
            if line.get("kind") == "key" and line.get("purpose") == Purpose.ERASURE:
                return str(line.get("secret"))
    return None


def export(file: str | None) -> int:
    """Write the database to standard output. If a `file` is given, refuse, and suggest `backup`."""
    if file:
        raise Mistake("export writes to standard output. To write a file, run: casualty-war backup FOLDER")

    async def write() -> None:
        async with setting_up.open_any_format(setting_up.load_config_for_data()) as db:
            with suppress(OSError):  # it may be no file, or somebody else's
                private_files.restrict(sys.stdout.fileno())
            await _write_export(db, sys.stdout)

    asyncio.run(write())
    return 0


def restore(file: str) -> int:
    """Read a backup or an export into the database, which must be empty."""
    config = setting_up.load_config_for_data()

    async def read(text: io.TextIOWrapper) -> backups.Restored:
        await _require_empty(config)
        async with setting_up.open_database(config) as db:
            try:
                return await _read_export(db, text, "Importing")
            except reading.EndsWithinRecord as cut:
                raise BackupError(
                    f"the file is cut short, in line {cut.line}. Copy it again, or give another"
                ) from None
            except Mistake as unreadable:
                raise Mistake(f"{unreadable} Nothing was imported.") from None

    try:
        with reading.open_text(file) as text:
            restored = asyncio.run(read(text))
    except backups.BackupError as error:
        raise Mistake(f"{error}. Nothing was imported.") from None
    print(f"Imported {counted(restored.games, 'game')}.")
    for record in restored.left_out:
        complain(
            f"{_name_of_row(record.what, record.id)} was damaged, and is not in this backup. Older ones may have it."
        )
    complain("now repeat the erasures logged since this backup (`erase hash=`), and your own `erase` and `forget`.")
    return 0


async def _write_export(db: Database, file: TextIO, *, checked: bool = False) -> bool:
    """Write the database to the file as JSON Lines. Return False if anything was damaged, and so left out.

    Whatever is damaged is named on standard error.
    """
    games = 0
    is_whole = True
    total = await bulk.count_dealt(db.read())
    # Where the lines themselves go to the terminal, a bar would be drawn in among them.
    with terminal.progress("Exporting", total, shown=not file.isatty()) as show_progress:
        async with aclosing(backups.export(db, checked=checked)) as lines:
            async for line in lines:
                print(json.dumps(line), file=file)
                if line["kind"] == "game":
                    games += 1
                    show_progress(games)
                elif line["kind"] == "unreadable":
                    is_whole = False
                    row = _name_of_row(line["what"], line["id"])
                    complain(f"{row} is damaged, and was left out. Older backups may have it.")
    return is_whole


def _name_of_row(what: str, row_id: int | str) -> str:
    """Name the damaged row for which a line of the kind `unreadable` stands."""
    if what == "settings":
        return f"the row with the settings of server {row_id}"
    return f"the {what} {row_id}"


async def _read_export(db: Database, text: io.TextIOWrapper, title: str) -> backups.Restored:
    """Restore an export into the database under a progress bar with this title."""
    size = os.fstat(text.fileno()).st_size if text.seekable() else None
    with terminal.progress(title, size) as show_progress:

        def numbered_values() -> Iterator[tuple[int, Any]]:
            for value in reading.values(text):
                bytes_read = os.lseek(text.fileno(), 0, os.SEEK_CUR) if size else 0
                show_progress(bytes_read)
                yield value

        return await backups.restore(db, numbered_values())


async def _require_empty(config: Config) -> None:
    """Raise an error unless the database is empty, without opening it for writing.

    Opening it for writing would upgrade the wrong database, only to refuse it.
    """
    with setting_up.explain_database_errors(config), suppress(EmptyDatabase):
        await opening.check_database(config.database)
        async with opening.open_as_it_is(config.database, app.context()) as db:
            await backups.require_empty(db)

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
from bot.storage.opening import check_database, open_as_it_is
from bot.storage.schema import EmptyDatabase

_NAME = r"casualty-war-\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d\.\d{3}Z\.jsonl"  # it sorts by time
_BACKUP = re.compile(_NAME)
_UNFINISHED = re.compile(rf"\.{_NAME}{re.escape(private_files.PARTIAL)}")


def main(folder: Path, keep: int | None) -> int:
    now = datetime.now(UTC)
    path = folder.absolute() / f"casualty-war-{now:%Y-%m-%dT%H-%M-%S}.{now.microsecond // 1000:03}Z.jsonl"
    try:
        is_whole = asyncio.run(_write(setting_up.settings_for_data(), path))
    except OSError as error:
        cure = "Name a folder that this user can write to"
        raise Mistake(f"no backup was written to {path.parent}: {cause_and_cure(error, cure)}.") from None
    print(printable(str(path)))
    if keep and not is_whole:
        complain("no older backup is deleted until that row is mended or removed.")
    try:
        _tidy(path, keep if is_whole else None)
    except OSError as error:
        cause = cause_and_cure(error, "Let this user own them")
        raise Mistake(
            f"the backup is written, but the older ones in {path.parent} are not all tidied: {cause}."
        ) from None
    return 0


async def _write(config: Config, path: Path) -> bool:
    """Write and check the backup. Returns False if something damaged had to be left out."""
    async with setting_up.database_of_any_format(config) as db:
        path.parent.mkdir(private_files.FOLDER_MODE, parents=True, exist_ok=True)
        with private_files.whole_or_not_at_all(path) as partial:
            with partial.open("w", encoding="utf-8", newline="\n") as file:
                is_whole = await write_export(db, file, checked=True)
            await _try_importing(partial)
    return is_whole


async def _try_importing(file: Path) -> None:
    async with opening.empty_database(app.context()) as trial:
        try:
            with reading.opened(str(file)) as text:
                await read_export(trial, text, "Checking")
        except (BackupError, Mistake) as error:
            raise Mistake(
                f"no backup was kept, because it could not be restored ({error})."
                " Run `casualty-war doctor`, and `casualty-war export` to see that line."
            ) from None


def _tidy(newest: Path, keep: int | None) -> None:
    """Only files with this command's names are touched. The one just written stays, whatever the clock says."""
    files = sorted((each for each in newest.parent.iterdir() if each != newest and each.is_file()), reverse=True)
    older = [each for each in files if _BACKUP.fullmatch(each.name)]
    for each in older:
        with suppress(FileNotFoundError):  # another backup has pruned it
            private_files.restrict(each)
    if keep is None:
        return
    key = _erasure_key(newest)
    own = [each for each in older if key and _erasure_key(each) == key]
    if others := len(older) - len(own):
        complain(
            f"{counted(others, 'backup')} in {newest.parent} may be of another database, and so stayed."
            " If this one is new by mistake, check DATABASE_URL, or restore the latest of those."
        )
    unfinished = [each for each in files if _UNFINISHED.fullmatch(each.name)]
    abandoned = [each for each in unfinished if each.stat().st_mtime < time.time() - DAY]
    for each in own[keep - 1 :] + abandoned:
        each.unlink(missing_ok=True)


def _erasure_key(backup: Path) -> str | None:
    """Return the key that tells which database a backup is of, or None if it has none or cannot be read.

    A database gets it at its first start, never changes it, and passes it on to any that is restored from it.
    """
    with suppress(OSError, ValueError, AttributeError), backup.open(encoding="utf-8") as file:
        for line in map(json.loads, islice(file, 1 + len(Purpose))):  # the keys follow the first line
            if line.get("kind") == "key" and line.get("purpose") == Purpose.ERASURE:
                return str(line.get("secret"))
    return None


def export(file: str | None) -> int:
    if file:
        raise Mistake("export writes to standard output. To write a file, run: casualty-war backup FOLDER")

    async def write() -> None:
        async with setting_up.database_of_any_format(setting_up.settings_for_data()) as db:
            with suppress(OSError):  # it may be no file, or somebody else's
                private_files.restrict(sys.stdout.fileno())
            await write_export(db, sys.stdout)

    asyncio.run(write())
    return 0


def restore(file: str) -> int:
    config = setting_up.settings_for_data()

    async def read(text: io.TextIOWrapper) -> int:
        await _require_empty(config)
        async with setting_up.database(config) as db:
            try:
                return await read_export(db, text, "Importing")
            except Mistake as unreadable:
                raise Mistake(f"{unreadable} Nothing was imported.") from None

    try:
        with reading.opened(file) as text:
            games = asyncio.run(read(text))
    except backups.BackupError as error:
        raise Mistake(f"{error}. Nothing was imported.") from None
    print(f"Imported {counted(games, 'game')}.")
    return 0


async def write_export(db: Database, file: TextIO, *, checked: bool = False) -> bool:
    """Write it, naming whatever is damaged on standard error. Returns False if anything was, and so was left out."""
    games = 0
    is_whole = True
    # Where the lines themselves go to the terminal, a bar would be drawn in among them.
    with terminal.progress("Exporting", await bulk.count_dealt(db.read()), shown=not file.isatty()) as show:
        async with aclosing(backups.export(db, checked=checked)) as lines:
            async for line in lines:
                print(json.dumps(line), file=file)
                if line["kind"] == "game":
                    show(games := games + 1)
                elif line["kind"] == "unreadable":
                    is_whole = False
                    complain(
                        f"the {line['what']} {line['id']} is damaged, and was left out. Older backups may have it."
                        " If it is in play, /end in its channel removes it."
                    )
    return is_whole


async def read_export(db: Database, text: io.TextIOWrapper, title: str) -> int:
    """Returns the number of games."""
    size = os.fstat(text.fileno()).st_size if text.seekable() else None
    with terminal.progress(title, size) as show:

        def numbered() -> Iterator[tuple[int, Any]]:
            for value in reading.values(text):
                show(os.lseek(text.fileno(), 0, os.SEEK_CUR) if size else 0)
                yield value

        return (await backups.restore(db, numbered()))["game"]


async def _require_empty(config: Config) -> None:
    """Before it is opened for writing, which would upgrade the wrong database only to refuse it."""
    with setting_up.plain_database_errors(config), suppress(EmptyDatabase):
        await check_database(config.database)
        async with open_as_it_is(config.database, app.context()) as db:
            await backups.require_empty(db)

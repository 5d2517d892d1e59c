"""`backup`: a dated export in a folder, checked, with older ones pruned on request."""

import asyncio
import json
import re
import time
from contextlib import suppress
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

from bot import app
from bot.cli import reading, setting_up, transfer
from bot.cli.config import Config
from bot.cli.mistakes import Mistake, cause_and_cure, complain, counted, printable
from bot.core import private_files
from bot.core.clock import DAY
from bot.storage import opening
from bot.storage.backups import BackupError
from bot.storage.keys import Purpose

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
                is_whole = await transfer.write_export(db, file, checked=True)
            await _try_importing(partial)
    return is_whole


async def _try_importing(file: Path) -> None:
    async with opening.empty_database(app.context()) as trial:
        try:
            with reading.opened(str(file)) as text:
                await transfer.read_export(trial, text, "Checking")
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

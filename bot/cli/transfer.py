"""`export` and `restore`."""

import asyncio
import io
import json
import os
import sys
from collections.abc import Iterator
from contextlib import aclosing, suppress
from typing import Any, TextIO

from bot import app
from bot.cli import reading, setting_up, terminal
from bot.cli.config import Config
from bot.cli.mistakes import Mistake, complain, counted
from bot.core import private_files
from bot.games.store import matches
from bot.storage import backups
from bot.storage.database import Database
from bot.storage.opening import check_database, open_as_it_is
from bot.storage.schema import EmptyDatabase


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
    with terminal.progress("Exporting", await matches.count(db.read()), shown=not file.isatty()) as show:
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

"""Export and import of the whole database."""

from collections import Counter
from collections.abc import AsyncGenerator, Iterable
from typing import Any

from bot.services.importing import FORMAT, take_line
from bot.storage import everything, export_format
from bot.storage.backend import BadStatement, Conflict
from bot.storage.database import Database
from bot.storage.export_fields import Fields
from bot.storage.transaction import Transaction
from engine import RecordError


class BackupError(Exception):
    """Nothing was imported."""


async def export(db: Database) -> AsyncGenerator[export_format.Line, None]:
    async with db.backend.snapshot() as snapshot:
        yield {"kind": "export", "format": FORMAT}
        lines = 2  # the first and the last
        async for line in everything.all_lines(snapshot):
            lines += 1
            yield line
        yield {"kind": "end", "lines": lines}


async def restore(db: Database, numbered: Iterable[tuple[int, Any]], now: float) -> int:
    """Put every line into an empty database, or none. Returns the number of games."""
    kinds: Counter[str] = Counter()
    lines = 0  # of the export being read, should the file hold several
    async with db.backend.writer(alone=True) as writer:
        if not await everything.is_empty(writer):
            raise BackupError("the database already holds data. Point DATABASE_URL at a new, empty one")
        for number, line in numbered:
            tx = Transaction(writer)
            try:
                kind = await take_line(tx, line, now)
                lines = 1 if kind == "export" else lines + 1
                if kind == "end":
                    _require_whole(line, lines)
                for sql, rows in tx.writes:
                    await writer.write(sql, rows)
            except RecordError as error:
                raise BackupError(f"line {number}: {error}") from None
            except Conflict:
                raise BackupError(f"line {number}: an earlier line has its id, or is in play in its channel") from None
            except BadStatement as error:
                raise BackupError(f"line {number}: the database refuses it ({error.cause}). Export again") from None
            kinds[kind] += 1
        if not kinds:
            raise BackupError("the file is empty. Give one that `casualty-war export` wrote")
        if kinds["export"] > kinds["end"]:
            raise BackupError('the export is cut short: its last line, of the kind "end", is missing. Export again')
    return kinds["game"]


def _require_whole(end: export_format.Line, found: int) -> None:
    if "lines" not in end:  # an older export
        return
    written = Fields(end).number("lines")
    if found != written:
        raise RecordError(
            f"the export is not whole: it had {written:,} lines, and has {found:,}."
            ' Export again, or if you changed it on purpose, correct "lines" here'
        )

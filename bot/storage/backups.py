"""Export and import of the whole database, as the lines that the features declare."""

from collections import Counter
from collections.abc import AsyncGenerator, Iterable, Mapping
from typing import Any

from bot.storage.backend import BadStatement, DuplicateKey
from bot.storage.database import Database, Reader, Transaction
from bot.storage.export import Count, ExportHooks, ExportRecord
from bot.storage.keys import ExportedKey
from bot.storage.members import ExportedMember, ExportedSettings
from bot.storage.unreadable import UnreadableRecord
from engine.record import RecordError

FORMAT = 5
_CLOCKS_DIFFER_SECONDS = 60  # between the machine that restores and the bot's


class BackupError(Exception):
    """Nothing was imported."""


class _Start(ExportRecord, tag="export"):
    format: Count


class _End(ExportRecord, tag="end"):
    lines: Count | None = None  # an older export lacks it


async def export(db: Database, *, checked: bool = False) -> AsyncGenerator[dict[str, Any], None]:
    async with db.backend.snapshot() as snapshot:
        yield _Start(FORMAT).to_json()
        count = 2  # the first and the last
        for kind in _kinds_of_line(db):
            async for line in kind.export(Reader(snapshot, db.context), snapshot.stream):
                count += 1
                yield (line.checked() if checked else line).to_json()
        yield _End(count).to_json()


async def require_empty(db: Database) -> None:
    """Raise BackupError if a database of any format holds data. The keys that a first start made do not count."""
    for table in {kind.table for kind in _kinds_of_line(db) if kind is not ExportedKey}:
        if await db.backend.has_table(table) and await db.backend.fetch(f"SELECT 1 FROM {table} LIMIT 1"):
            raise BackupError("the database already holds data. Point DATABASE_URL at a new, empty one")


async def restore(db: Database, numbered: Iterable[tuple[int, Any]]) -> Counter[str]:
    """Put every line into an empty database, or none. Returns how many there were of each kind."""
    every_kind: list[type[ExportRecord]] = [_Start, _End, UnreadableRecord, *_kinds_of_line(db)]
    known = {kind.__struct_config__.tag: kind for kind in every_kind}
    kinds: Counter[str] = Counter()
    count = 0  # of the export being read, should the file hold several
    async with db.backend.writer(long=True) as writer:
        tx = Transaction(writer, db.context)
        await require_empty(db)
        await tx.execute("DELETE FROM secret_keys")  # those of a first start, on which nothing rests yet
        for number, data in numbered:
            try:
                line = _parsed(data, known)
                if not isinstance(line, _Start) and kinds["export"] == kinds["end"]:
                    raise RecordError(
                        'this is only part of an export: the line of the kind "export" that begins it is missing.'
                        " Give the whole file"
                    )
                count = 1 if isinstance(line, _Start) else count + 1
                await _take(tx, line, data, count)
            except RecordError as error:
                raise BackupError(f"line {number}: {error}") from None
            except DuplicateKey:
                raise BackupError(f"line {number}: an earlier line has its id, or is in play in its channel") from None
            except BadStatement as error:
                raise BackupError(f"line {number}: the database refuses it ({error.cause}). Export again") from None
            kinds[data["kind"]] += 1
        if not kinds:
            raise BackupError("the file is empty. Give one that `casualty-war backup` or `export` wrote")
        if kinds["export"] > kinds["end"]:
            raise BackupError('the export is cut short: its last line, of the kind "end", is missing. Export again')
        await note(tx)
    return kinds


def _kinds_of_line(db: Database) -> list[type[ExportRecord]]:
    kinds: list[type[ExportRecord]] = [ExportedKey, ExportedSettings, ExportedMember]
    for feature in db.context.features_with(ExportHooks):
        kinds += feature.export_records
    return kinds


def _parsed(data: Any, known: Mapping[Any, type[ExportRecord]]) -> ExportRecord:
    if not isinstance(data, Mapping) or not isinstance(data.get("kind"), str):
        raise RecordError('it has no "kind". Give a file that `casualty-war backup` or `export` wrote')
    if data["kind"] not in known:
        raise RecordError(f"unknown kind {data['kind'][:20]!r}. If a newer casualty-war wrote it, upgrade first")
    return known[data["kind"]].from_json(data)


async def _take(tx: Transaction, line: ExportRecord, as_written: Mapping[str, Any], count: int) -> None:
    if isinstance(line, _Start):
        if line.format > FORMAT:
            raise RecordError("a newer casualty-war wrote this export. Upgrade, then import it")
    elif isinstance(line, _End):
        if line.lines not in (None, count):
            raise RecordError(
                f"the export is not whole: it had {line.lines:,} lines, and has {count:,}."
                ' Export again, or if you changed it on purpose, correct "lines" here'
            )
    else:
        await line.restore(tx, as_written)


async def note(tx: Transaction) -> None:
    await tx.execute("DELETE FROM restores")
    await tx.execute("INSERT INTO restores VALUES (?)", tx.now)


async def restored_at(db: Reader) -> float:
    """Return the time, or 0 if there was no restore. One by a clock that was far ahead silences nothing.

    Whatever fell due between the backup and then was probably done by the database that was lost, so the bot says
    nothing about it.
    """
    found = await db.fetch_one(
        "SELECT restored_at FROM restores WHERE restored_at <= ?", db.now + _CLOCKS_DIFFER_SECONDS
    )
    return found[0] if found else 0

"""Export and restore of the whole database, as the records that the features declare, one to a line."""

from collections import Counter
from collections.abc import AsyncGenerator, Iterable, Mapping
from typing import Any, NamedTuple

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
    """A reason why an export cannot be restored. Nothing was imported."""


class Restored(NamedTuple):
    """What a restore found in its file."""

    games: int
    left_out: list[UnreadableRecord]  # what was damaged when the file was written


class _Start(ExportRecord, tag="export"):
    """The first line of an export."""

    format: Count


class _End(ExportRecord, tag="end"):
    """The last line of an export, whose count of lines shows whether any is missing."""

    lines: Count | None = None  # an older export lacks it


async def export(db: Database, *, checked: bool = False) -> AsyncGenerator[dict[str, Any], None]:
    """Yield the whole database as it stands at one moment, as a JSON object for each line of an export.

    With `checked`, a record that a restore would refuse gives way to one that says it is left out.
    """
    async with db.backend.snapshot() as snapshot:
        yield _Start(FORMAT).to_json()
        count = 2  # the first and the last
        for record_type in _record_types(db):
            async for record in record_type.export(Reader(snapshot, db.context), snapshot.stream):
                count += 1
                if checked:
                    yield record.checked().to_json()
                else:
                    yield record.to_json()
        yield _End(count).to_json()


async def require_empty(db: Database) -> None:
    """Raise BackupError if a database of any format holds data. The keys that a first start made do not count."""
    tables = {record_type.table for record_type in _record_types(db) if record_type is not ExportedKey}
    for table in tables:
        if await db.backend.has_table(table) and await db.backend.fetch(f"SELECT 1 FROM {table} LIMIT 1"):
            raise BackupError("the database already holds data. Point DATABASE_URL at a new, empty one")


async def restore(db: Database, numbered: Iterable[tuple[int, Any]]) -> Restored:
    """Put every line of an export into an empty database, or else raise BackupError and put in none.

    `numbered` gives each line's number and its decoded JSON.
    """
    record_types: list[type[ExportRecord]] = [_Start, _End, UnreadableRecord, *_record_types(db)]
    types_by_kind = {record_type.__struct_config__.tag: record_type for record_type in record_types}
    kinds: Counter[str] = Counter()
    left_out = []
    lines_read = 0  # of the current export, since a file may hold several
    async with db.backend.writer(long=True) as writer:
        tx = Transaction(writer, db.context)
        await require_empty(db)
        await tx.execute("DELETE FROM secret_keys")  # those of a first start, on which nothing rests yet
        for number, data in numbered:
            try:
                record = _parse_record(data, types_by_kind)
                is_inside_an_export = kinds["export"] != kinds["end"]
                if isinstance(record, _Start):
                    lines_read = 0
                elif not is_inside_an_export:
                    raise RecordError(
                        'this is only part of an export: the line of the kind "export" that begins it is missing.'
                        " Give the whole file"
                    )
                lines_read += 1
                await _restore_record(tx, record, data, lines_read)
            except RecordError as error:
                raise BackupError(f"line {number}: {error}") from None
            except DuplicateKey:
                raise BackupError(f"line {number}: an earlier line has its id, or is in play in its channel") from None
            except BadStatement as error:
                raise BackupError(f"line {number}: the database refuses it ({error.cause}). Export again") from None
            kinds[data["kind"]] += 1
            if isinstance(record, UnreadableRecord):
                left_out.append(record)
        if not kinds:
            raise BackupError("the file is empty. Give one that `casualty-war backup` or `export` wrote")
        if kinds["export"] > kinds["end"]:
            raise BackupError('the export is cut short: its last line, of the kind "end", is missing. Export again')
        await _save_time_of_restore(tx)
    return Restored(kinds["game"], left_out)


def _record_types(db: Database) -> list[type[ExportRecord]]:
    """Return every type of record that holds data, in the order of an export: storage's own, then the features'."""
    record_types: list[type[ExportRecord]] = [ExportedKey, ExportedSettings, ExportedMember]
    for feature in db.context.features_with(ExportHooks):
        record_types += feature.export_records
    return record_types


def _parse_record(data: Any, types_by_kind: Mapping[Any, type[ExportRecord]]) -> ExportRecord:
    """Return the record that a line's decoded JSON holds, or raise RecordError."""
    if not isinstance(data, Mapping) or not isinstance(data.get("kind"), str):
        raise RecordError('it has no "kind". Give a file that `casualty-war backup` or `export` wrote')
    if data["kind"] not in types_by_kind:
        raise RecordError(f"unknown kind {data['kind'][:20]!r}. If a newer casualty-war wrote it, upgrade first")
    return types_by_kind[data["kind"]].from_json(data)


async def _restore_record(
    tx: Transaction, record: ExportRecord, as_written: Mapping[str, Any], lines_read: int
) -> None:
    """Store one record of an export, or raise RecordError.

    The first and last records store nothing, but are checked: for a newer format, and against `lines_read`.
    """
    if isinstance(record, _Start):
        if record.format > FORMAT:
            raise RecordError("a newer casualty-war wrote this export. Upgrade, then import it")
    elif isinstance(record, _End):
        if record.lines not in (None, lines_read):
            raise RecordError(
                f"the export is not whole: it had {record.lines:,} lines, and has {lines_read:,}."
                ' Export again, or if you changed it on purpose, correct "lines" here'
            )
    else:
        await record.restore(tx, as_written)


async def _save_time_of_restore(tx: Transaction) -> None:
    """Save the present as the time of the latest restore, which `restored_at` returns."""
    await tx.execute("DELETE FROM restores")
    await tx.execute("INSERT INTO restores VALUES (?)", tx.now)


async def restored_at(db: Reader) -> float:
    """Return when the database was filled from a backup, or 0 if it never was.

    Whatever fell due between the backup and then was probably done by the database that was lost, so the bot says
    nothing about it. A restore dated in the future, by a clock that was far ahead, is ignored and silences nothing.
    """
    latest_believable = db.now + _CLOCKS_DIFFER_SECONDS
    row = await db.fetch_one("SELECT restored_at FROM restores WHERE restored_at <= ?", latest_believable)
    return row[0] if row else 0

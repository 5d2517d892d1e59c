"""Export and import. The sums are not in an export: an import books every result again."""

from collections import Counter
from collections.abc import AsyncGenerator, Iterable, Mapping
from typing import Any

from bot.models.match import Status
from bot.models.people import Person
from bot.models.tournament import Phase
from bot.services.results import book_result
from bot.storage import everything, lines
from bot.storage.backend import Conflict
from bot.storage.database import Database, Transaction
from engine import RecordError

FORMAT = 1


class BackupError(Exception):
    """Nothing was imported."""


async def export(db: Database) -> AsyncGenerator[lines.Line, None]:
    async with db.backend.snapshot() as snapshot:
        yield {"kind": "export", "format": FORMAT}
        async for line in everything.all_lines(snapshot):
            yield line
        yield {"kind": "end"}


async def restore(db: Database, numbered: Iterable[tuple[int, object]], now: float) -> int:
    """Put every line into an empty database, or none. Returns the number of games."""
    kinds: Counter[str] = Counter()
    async with db.backend.writer(alone=True) as writer:
        if not await everything.is_empty(writer):
            raise BackupError("the database already holds data. Point DATABASE_URL at a new, empty one")
        for number, line in numbered:
            tx = Transaction(writer)
            try:
                kind = await take_line(tx, line, now)
                for sql, rows in tx.writes:
                    await writer.write(sql, rows)
            except RecordError as error:
                raise BackupError(f"line {number}: {error}") from None
            except Conflict:
                raise BackupError(f"line {number}: an earlier line has its id, or is in play in its channel") from None
            kinds[kind] += 1
        if not kinds:
            raise BackupError("the file is empty. Give one that `casualty-war export` wrote")
        if kinds["export"] > kinds["end"]:
            raise BackupError('the export is cut short: its last line, {"kind": "end"}, is missing. Export again')
    return kinds["game"]


async def take_line(tx: Transaction, line: Any, now: float) -> str:
    if not isinstance(line, Mapping) or "kind" not in line:
        raise RecordError('it has no "kind". Import reads what `casualty-war export` writes')
    fields = lines.Fields(line)
    match kind := fields.text("kind"):
        case "export":
            if fields.number("format") > FORMAT:
                raise RecordError("a newer casualty-war wrote this export. Upgrade, then import it")
        case "settings":
            tx.people.save_settings(fields.number("guild_id"), lines.read_settings(fields))
        case "member":
            tx.people.save_name(fields.number("guild_id"), Person(fields.number("user_id"), fields.text("name")))
        case "tournament":
            tournament = lines.read_tournament(fields, now)
            unfinished = not tournament.is_over or (tournament.phase is Phase.FINISHED and not tournament.announced)
            tx.tournaments.save(tournament._replace(stale=unfinished), now if unfinished else None)
            tx.tournaments.save_entrants(tournament)
        case "offer" | "game":
            match = (lines.read_offer if kind == "offer" else lines.read_game)(fields, now)
            if match.status is Status.FINISHED:
                match = await book_result(tx, match)
            unseen = match.status in (Status.OFFERED, Status.PLAYING) and not match.message_id
            tx.matches.save(match, repaint_at=now if unseen else None)
        case "end":
            pass
        case _:
            raise RecordError(f"unknown kind {kind[:20]!r}. If a newer casualty-war wrote it, upgrade first")
    return kind

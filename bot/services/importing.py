"""One line of an export, put back. The sums are not in an export, so each result is booked again."""

from collections.abc import Mapping
from typing import Any

from bot.models.champions import Holder
from bot.models.daily import DAILY_ROUNDS, Day
from bot.models.match import Match, Status
from bot.models.people import Person
from bot.models.terms import DAILY_TERMS
from bot.models.tournament import Phase
from bot.services.results import book_imported_result
from bot.storage import export_reading
from bot.storage.export_fields import Fields
from bot.storage.transaction import Transaction
from engine import RecordError

FORMAT = 3


async def take_line(tx: Transaction, line: Any, now: float) -> str:
    if not isinstance(line, Mapping) or "kind" not in line:
        raise RecordError('it has no "kind". Import reads what `casualty-war export` writes')
    fields = Fields(line)
    match kind := fields.text("kind"):
        case "export":
            if fields.number("format") > FORMAT:
                raise RecordError("a newer casualty-war wrote this export. Upgrade, then import it")
        case "settings":
            tx.people.save_settings(fields.number("guild_id"), export_reading.read_settings(fields), version=0)
        case "member":
            tx.people.save_name(fields.server(), Person(fields.number("user_id"), fields.text("name")))
        case "block":
            tx.manners.block(fields.number("user_id"), fields.number("blocked_id", 0))
        case "ban":
            tx.moderation.ban(fields.number("guild_id"), fields.user_id("user_id"))
        case "era":
            tx.moderation.begin_era(fields.number("guild_id"), export_reading.read_era(fields))
        case "daily_deal":
            tx.daily.add_deal(export_reading.read_deal(fields))
        case "daily_ticket":
            tx.daily.use_ticket(fields.day("day"), fields.number("ticket", 0))
        case "daily_visit":
            tx.daily.note_visit(fields.number("guild_id"), fields.day("day"), fields.number("user_id"))
        case "crowning":
            tx.champions.save(export_reading.read_crowning(fields, now))
        case "role_holder":
            holder = Holder(fields.number("role_id"), fields.number("user_id"))
            tx.champions.add_holder(fields.number("guild_id"), holder, given=fields.flag("given"))
        case "tournament":
            _take_tournament(tx, fields, now)
        case "offer":
            await _take_match(tx, export_reading.read_offer(fields, now), fields, now)
        case "game":
            await _take_match(tx, export_reading.read_game(fields, now), fields, now)
        case "end":
            pass
        case _:
            raise RecordError(f"unknown kind {kind[:20]!r}. If a newer casualty-war wrote it, upgrade first")
    return kind


def _take_tournament(tx: Transaction, fields: Fields, now: float) -> None:
    tournament = export_reading.read_tournament(fields, now)
    unannounced = tournament.phase is Phase.FINISHED and not tournament.announced
    due_at = now if unannounced or not tournament.is_over else None
    tournament = tx.tournaments.save(tournament, due_at)
    tx.tournaments.save_entrants(tournament)
    tx.boards.save(export_reading.read_boards(fields, tournament)._replace(repaint_at=due_at))


async def _take_match(tx: Transaction, match: Match, fields: Fields, now: float) -> None:
    if match.day:
        await _require_the_days_deal(tx, match, match.day)
    if match.status is Status.FINISHED:
        match = await book_imported_result(tx, match)
    match = tx.matches.save(match)
    boards = export_reading.read_boards(fields, match)
    never_shown = match.is_open and not boards.live
    tx.boards.save(boards._replace(repaint_at=now if never_shown else None))


async def _require_the_days_deal(tx: Transaction, attempt: Match, day: Day) -> None:
    deal = await tx.daily.deal(day)
    if not deal or (attempt.secret, attempt.play.salt) != (deal.secret, day.salt):
        raise RecordError(f'no earlier "daily_deal" line for {day.salt} gives the deal of this game')
    if not attempt.private or attempt.terms != DAILY_TERMS:
        raise RecordError(f'a game with a "day" is "private", and {DAILY_ROUNDS} rounds of Tactics against the Captain')

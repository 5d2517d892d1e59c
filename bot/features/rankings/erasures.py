"""An erasure moves nobody else's points, and buys nothing: recent opponents play its maker unranked for a while."""

from typing import Annotated

from msgspec import Meta

from bot.core.people import LARGEST_ID, Erasure
from bot.core.periods import Period
from bot.features.rankings import recounting, store
from bot.features.rankings.store import Month
from bot.games.store import results
from bot.storage import keys, timers
from bot.storage.database import Reader, Transaction
from bot.storage.export import ExportRecord, Id, Time, UserId
from bot.storage.keys import Purpose

_DROP_OUT = """
    INSERT INTO dropouts SELECT DISTINCT guild_id, period, user_id FROM standings WHERE user_id = ? AND period = ?
"""
_HIDE = """
    INSERT INTO hidden_pairs VALUES (?, ?, ?, ?)
    ON CONFLICT (guild_id, month, ticket) DO UPDATE SET week_ends_at = excluded.week_ends_at
"""


async def erase(tx: Transaction, erasure: Erasure) -> None:
    """A past season keeps its result, and an import must come to the same ratings for everybody else."""
    await tx.execute("DELETE FROM careers WHERE user_id = ?", erasure.user_id)
    await _move_to_alias(tx, erasure)
    month = Period.MONTH.key(tx.now)
    await tx.execute(_DROP_OUT, erasure.alias, month)
    month_began, _ = Period.MONTH.span(tx.now)
    week_began, week_ends = Period.WEEK.span(tx.now)
    key = await keys.find_or_make(tx, Purpose.ERASURE)
    rivals = await results.ranked_rivals(tx, erasure.alias, since=min(month_began, week_began))
    rows = [(guild_id, month, _ticket(key, month, erasure.user_id, rival), week_ends) for guild_id, rival in rivals]
    await tx.execute_many(_HIDE, rows)


async def keeps_unranked(db: Reader, guild_id: int, pair: tuple[int, int]) -> bool:
    """Return whether one of the pair erased their data this month or this week, after a ranked game between them."""
    if not (key := await keys.find(db, Purpose.ERASURE)):
        return False
    month = Period.MONTH.key(db.now)
    week_began, _ = Period.WEEK.span(db.now)
    tickets = (_ticket(key, each, *pair) for each in (month, Period.MONTH.key(week_began)))
    sql = """
        SELECT 1 FROM hidden_pairs WHERE guild_id = ? AND ticket IN (?, ?) AND (month = ? OR week_ends_at > ?)
    """
    return bool(await db.fetch(sql, guild_id, *tickets, month, db.now))


async def forget_old(tx: Transaction, before: float) -> None:
    await tx.execute("DELETE FROM hidden_pairs WHERE month < ? AND week_ends_at <= ?", Period.MONTH.key(before), before)


async def _move_to_alias(tx: Transaction, erasure: Erasure) -> None:
    """Put a person's standings and ratings under their alias.

    After the restore of an unfinished erasure the alias has some already. Standings are then added up, and the
    server's ratings are worked out again.
    """
    sql = "SELECT guild_id, period, mode, wins, losses, draws, beaten FROM standings WHERE user_id = ?"
    standings = await tx.fetch(sql, erasure.user_id)
    await tx.execute("DELETE FROM standings WHERE user_id = ?", erasure.user_id)
    await store.add_to_standings(tx, [(erasure.alias, *row) for row in standings])

    for (guild_id,) in await tx.fetch("SELECT guild_id FROM ratings WHERE user_id = ?", erasure.alias):
        await tx.execute("DELETE FROM ratings WHERE user_id = ? AND guild_id = ?", erasure.user_id, guild_id)
        await timers.set_to(tx, recounting.timer(recounting.RERATE, guild_id), tx.now)
    await tx.execute("UPDATE ratings SET user_id = ? WHERE user_id = ?", erasure.alias, erasure.user_id)


def _ticket(key: str, month: int, *user_ids: int) -> int:
    return int(keys.keyed_hash(key, f"{month}:{min(user_ids)}:{max(user_ids)}")[:15], 16)


class ExportedDropout(ExportRecord, tag="dropout"):
    table = "dropouts"

    guild_id: Id
    month: Month
    user_id: UserId


class ExportedHiddenPair(ExportRecord, tag="hidden_pair"):
    table = "hidden_pairs"

    guild_id: Id
    month: Month
    ticket: Annotated[int, Meta(ge=0, le=LARGEST_ID)]
    week_ends_at: Time = 0

"""An erasure moves nobody else's points, and buys nothing: recent opponents play its maker unranked for a while."""

from typing import Annotated

from msgspec import Meta

from bot.core.people import LARGEST_ID, Erasure
from bot.core.periods import Period
from bot.features.rankings.store import Month
from bot.games.store import results
from bot.storage import keys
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
    for table in ("standings", "ratings"):
        await tx.execute(f"UPDATE {table} SET user_id = ? WHERE user_id = ?", erasure.alias, erasure.user_id)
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

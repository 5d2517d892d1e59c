"""What becomes of the rankings when a person erases their data.

Nobody else's points move, and the person gains nothing by it. Their rows pass to an anonymous alias, which cannot win
the present month, and for a while their games against recent opponents are unranked.
"""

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

# A dropout is an alias that cannot be the champion of the month in which its person erased their data.
_ADD_DROPOUTS = """
    INSERT INTO dropouts SELECT DISTINCT guild_id, period, user_id FROM standings WHERE user_id = ? AND period = ?
"""
# A hidden pair is two people whose games are unranked. The column `ticket` holds `_pair_hash` in place of their ids.
_ADD_HIDDEN_PAIR = """
    INSERT INTO hidden_pairs VALUES (?, ?, ?, ?)
    ON CONFLICT (guild_id, month, ticket) DO UPDATE SET week_ends_at = excluded.week_ends_at
"""


async def erase(tx: Transaction, erasure: Erasure) -> None:
    """Delete a person's careers, move their standings and ratings to their alias, and unrank their recent pairings.

    Standings and ratings are kept because a past month keeps its result, and an import must come to the same ratings
    for everybody else.
    """
    await tx.execute("DELETE FROM careers WHERE user_id = ?", erasure.user_id)
    await _move_to_alias(tx, erasure)
    month = Period.MONTH.key(tx.now)
    await tx.execute(_ADD_DROPOUTS, erasure.alias, month)

    month_began, _ = Period.MONTH.span(tx.now)
    week_began, week_ends = Period.WEEK.span(tx.now)
    key = await keys.find_or_make(tx, Purpose.ERASURE)
    rows = []
    for guild_id, rival_id in await results.ranked_rivals(tx, erasure.alias, since=min(month_began, week_began)):
        rows.append((guild_id, month, _pair_hash(key, month, (erasure.user_id, rival_id)), week_ends))
    await tx.execute_many(_ADD_HIDDEN_PAIR, rows)


async def keeps_unranked(db: Reader, guild_id: int, pair: tuple[int, int]) -> bool:
    """Return whether this pair's games must be unranked for now, because one of them erased their data.

    That holds until the month and the week of the erasure have both ended, if the two had played a ranked game in them.
    Otherwise somebody could erase, and be beaten again as a new opponent. The column `ticket` holds the pair's hash.
    """
    key = await keys.find(db, Purpose.ERASURE)
    if not key:
        return False
    this_month = Period.MONTH.key(db.now)
    week_began, _ = Period.WEEK.span(db.now)
    # The hash depends on the month of the erasure, and this week may have begun last month.
    hashes = [_pair_hash(key, month, pair) for month in (this_month, Period.MONTH.key(week_began))]
    sql = """
        SELECT 1 FROM hidden_pairs WHERE guild_id = ? AND ticket IN (?, ?) AND (month = ? OR week_ends_at > ?)
    """
    return bool(await db.fetch(sql, guild_id, *hashes, this_month, db.now))


async def forget_old(tx: Transaction, before: float) -> None:
    """Forget the pairs that an erasure made unranked, if its month and its week were both over by that time."""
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


def _pair_hash(key: str, month: int, pair: tuple[int, int]) -> int:
    """Return a 60-bit keyed hash of a month and two user ids, in either order, to store in place of the ids."""
    return int(keys.keyed_hash(key, f"{month}:{min(pair)}:{max(pair)}")[:15], 16)


class ExportedDropout(ExportRecord, tag="dropout"):
    """An erased person's alias, which cannot be the champion of this month."""

    table = "dropouts"

    guild_id: Id
    month: Month
    user_id: UserId


class ExportedHiddenPair(ExportRecord, tag="hidden_pair"):
    """Two people whose games are unranked, because one of them erased their data in this month."""

    table = "hidden_pairs"

    guild_id: Id
    month: Month
    ticket: Annotated[int, Meta(ge=0, le=LARGEST_ID)]  # a hash of the month and their ids
    week_ends_at: Time = 0

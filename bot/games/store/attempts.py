"""Attempts at the daily deal. Each is a private game that has a day."""

from bot.games.model.day import Day
from bot.games.model.match import Match
from bot.games.store import matches
from bot.storage.database import Reader

# A subquery for other folders to join with. `score` and `ended_at` are NULL until an attempt is finished.
TABLE = """(
    SELECT challenger_id AS user_id, day, daily_score AS score, daily_stars AS stars, closes_at, ended_at FROM matches
)"""


async def find(db: Reader, user_id: int, day: Day) -> Match | None:
    """Return this person's attempt at that day's deal, finished or not, if they have begun one."""
    return await matches.find_match(db, "m.challenger_id = ? AND m.day = ?", user_id, day.since_epoch)


async def find_open(db: Reader, user_id: int) -> Match | None:
    """Return the attempt that this person can still play."""
    where = "m.challenger_id = ? AND m.day > ? AND m.ended_at IS NULL AND m.closes_at > ?"
    return await matches.find_match(db, where, user_id, Day.last_revealed(db.now).since_epoch, db.now)


async def latest_streak(db: Reader, user_id: int, earliest: Day) -> int:
    """Return the streak that a person's last finished attempt made, or 0 if that was before `earliest`."""
    sql = """
        SELECT daily_streak FROM matches WHERE challenger_id = ? AND day >= ? AND daily_streak > 0
        ORDER BY day DESC LIMIT 1
    """
    return await db.fetch_number(sql, user_id, earliest.since_epoch)


async def best_streak(db: Reader, user_id: int) -> int:
    """Return the most days in a row on which this person has finished the daily deal."""
    sql = "SELECT COALESCE(MAX(daily_streak), 0) FROM matches WHERE challenger_id = ? AND day IS NOT NULL"
    return await db.fetch_number(sql, user_id)

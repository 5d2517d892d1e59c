"""Work on many games at once: counting them, exporting them, and erasing a person's or a server's."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.core.people import NO_SERVER
from bot.core.shards import Shards
from bot.discord_ui.live import store as live_store
from bot.games.model.origin import Unranked
from bot.games.store.rows import COLUMNS, TABLES
from bot.storage import timers
from bot.storage.backend import placeholders
from bot.storage.database import Reader, Transaction

TABLE = "matches"
TOTALS_BY_SERVER = """
    SELECT guild_id, COUNT(dealt) AS games, COUNT(CASE WHEN status = 'playing' THEN 1 END) AS in_play,
           MAX(since) AS active_at
    FROM matches GROUP BY guild_id
"""

# Each selects `rows.COLUMNS`, and then the game's messages. Results come in the order in which they were counted,
# because a restore counts streaks again.
_FOR_EXPORT = f"""
    SELECT {COLUMNS}, {live_store.MESSAGES_COLUMN} FROM {TABLES} {live_store.join_on("m.id")} WHERE {{where}}
    ORDER BY m.ended_at IS NULL, COALESCE(m.booked_at, m.ended_at), m.id
"""
OPEN_CHALLENGES_FOR_EXPORT = _FOR_EXPORT.format(where="m.dealt IS NULL AND m.status = 'offered'")
MATCHES_FOR_EXPORT = _FOR_EXPORT.format(where="m.dealt IS NOT NULL")

_SEATS = ("challenger_id", "opponent_id")


class MovedGame(NamedTuple):
    """The little that a summary of activity needs of a game."""

    guild_id: int
    people: tuple[int, int]  # in a game against the bot, both are its player
    has_ended: bool


async def count_dealt(db: Reader) -> int:
    """Count the games that were ever dealt. It takes a difference, since each of the two counts has an index."""
    return await db.fetch_number("SELECT COUNT(*) - (SELECT COUNT(*) FROM matches WHERE dealt IS NULL) FROM matches")


async def count_in_play(db: Reader, shards: Shards) -> int:
    where = f"id IN ({timers.subjects_of(shards)}) AND status = 'playing'"
    return await db.fetch_number(f"SELECT COUNT(*) FROM matches WHERE {where}")


async def moved_between(db: Reader, start: float, end: float) -> list[MovedGame]:
    """Return the games that last moved after `start`, but for those that ended after `end`."""
    opponent = f"CASE WHEN unranked = '{Unranked.PRACTICE}' THEN challenger_id ELSE opponent_id END"
    sql = f"""
        SELECT guild_id, challenger_id, {opponent}, ended_at
        FROM matches WHERE dealt IS NOT NULL AND since > ? AND (ended_at IS NULL OR ended_at <= ?)
    """
    return [
        MovedGame(guild_id, (first_id, second_id), has_ended=ended_at is not None)
        for guild_id, first_id, second_id, ended_at in await db.fetch(sql, start, end)
    ]


async def is_the_bot(db: Reader, user_id: int) -> bool:
    """Return whether this id has been the opponent in a practice game."""
    sql = "SELECT 1 FROM matches WHERE opponent_id = ? AND unranked = ? LIMIT 1"
    return bool(await db.fetch(sql, user_id, Unranked.PRACTICE))


async def ids_with_player(db: Reader, user_id: int) -> list[int]:
    """Return the ids of all of a person's games and challenges, in order."""
    sql = " UNION ALL ".join(f"SELECT id FROM matches WHERE {seat} = ?" for seat in _SEATS)
    return sorted(game_id for (game_id,) in await db.fetch(sql, user_id, user_id))


async def replace_player(tx: Transaction, user_id: int, alias: int) -> None:
    """Put an alias in a person's place in all their games and challenges."""
    for seat in _SEATS:
        await tx.execute(f"UPDATE matches SET {seat} = ? WHERE {seat} = ?", alias, user_id)


async def oldest_ids_on(db: Reader, guild_id: int, most: int) -> list[int]:
    """Return the ids of some of a server's games and challenges, in the order in which they ended."""
    rows = await db.fetch("SELECT id FROM matches WHERE guild_id = ? ORDER BY ended_at, id LIMIT ?", guild_id, most)
    return [game_id for (game_id,) in rows]


async def daily_players(db: Reader, ids: Sequence[int]) -> dict[int, int]:
    """Return the player's id by the game's, for those of these games that are attempts at the daily deal."""
    sql = f"SELECT id, challenger_id FROM matches WHERE id IN ({placeholders(len(ids))}) AND day IS NOT NULL"
    return {row[0]: row[1] for row in await db.fetch(sql, *ids)}


async def move_outside_servers(tx: Transaction, ids: Sequence[int]) -> None:
    """Take these games from their server. Each gets its own id as its channel's."""
    sql = f"UPDATE matches SET guild_id = {NO_SERVER}, channel_id = id WHERE id = ?"
    await tx.execute_many(sql, [(game_id,) for game_id in ids])


async def delete_from(tx: Transaction, guild_id: int, ids: Sequence[int]) -> None:
    """Delete those of these games that are on this server, and what is stored of the messages of them all."""
    await live_store.forget_selected(tx, placeholders(len(ids)), *ids)
    await tx.execute(f"DELETE FROM matches WHERE guild_id = ? AND id IN ({placeholders(len(ids))})", guild_id, *ids)


async def forget_closed_challenges(tx: Transaction, before: float) -> None:
    """Delete the challenges that were closed before that time, and what is stored of their messages."""
    closed = "FROM matches WHERE dealt IS NULL AND since < ? AND status <> 'offered'"
    await live_store.forget_selected(tx, f"SELECT id {closed}", before)
    await tx.execute(f"DELETE {closed}", before)

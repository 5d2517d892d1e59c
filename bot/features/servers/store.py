"""Whole servers: what is stored of each, what is being played, and deleting them."""

import asyncio
from collections.abc import AsyncIterator, Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from bot.core.clock import LEASE_SECONDS
from bot.core.people import NO_SERVER
from bot.core.shards import Shards
from bot.games.service.lifecycle import CLOCK
from bot.storage import timers
from bot.storage.backend import Row, placeholders
from bot.storage.database import BETWEEN_PIECES_SECONDS, Database, Reader, Transaction
from bot.storage.export import ExportRecord, Id, Time
from bot.storage.timers import Timer

KIND = "forget"  # of timer
_GAMES_AT_ONCE = 500
_KEPT_TO_THE_END = ("matches", "live_messages", "timers", "departures")


class StoredServer(NamedTuple):
    id: int
    games: int  # dealt, however they ended
    in_play: int
    players: int
    last_activity: float | None  # None if it has only changed its settings
    departed_at: float | None  # when the bot noticed that it is no longer there


class Activity(NamedTuple):
    """The games that moved within some stretch of time."""

    games: int
    ended: int
    players: int
    servers: int


_SERVERS = """
    SELECT guild_id, SUM(games), SUM(in_play), SUM(players), MAX(active_at), MAX(departed_at) FROM (
        SELECT guild_id, COUNT(dealt) AS games, COUNT(CASE WHEN status = 'playing' THEN 1 END) AS in_play,
               0 AS players, MAX(since) AS active_at
        FROM matches GROUP BY guild_id
        UNION ALL SELECT guild_id, 0, 0, COUNT(*), NULL FROM members GROUP BY guild_id
        UNION ALL SELECT guild_id, 0, 0, 0, MAX(opened_at) FROM tournaments GROUP BY guild_id
        UNION ALL SELECT guild_id, 0, 0, 0, NULL FROM guilds
        UNION ALL SELECT guild_id, 0, 0, 0, NULL FROM bans
        UNION ALL SELECT guild_id, 0, 0, 0, NULL FROM eras
        UNION ALL SELECT guild_id, 0, 0, 0, NULL FROM departures
    ) AS parts LEFT JOIN departures USING (guild_id)
    GROUP BY guild_id ORDER BY COALESCE(MAX(active_at), 0) DESC, guild_id
"""
_MOVED_BETWEEN = """
    SELECT guild_id, challenger_id, CASE WHEN unranked = 'practice' THEN challenger_id ELSE opponent_id END, ended_at
    FROM matches WHERE dealt IS NOT NULL AND since > ? AND (ended_at IS NULL OR ended_at <= ?)
"""


async def stored_servers(db: Reader) -> list[StoredServer]:
    """The most recently active first."""
    return [
        StoredServer(guild_id, int(games), int(in_play), int(players), active_at, departed_at)
        for guild_id, games, in_play, players, active_at, departed_at in await db.fetch(_SERVERS)
        if guild_id != NO_SERVER
    ]


async def activity(db: Reader, shards: Shards, start: float, end: float) -> Activity:
    games, ended, players, servers = 0, 0, set[int](), set[int]()
    for guild_id, challenger_id, opponent_id, ended_at in await db.fetch(_MOVED_BETWEEN, start, end):
        if shards.ids is None or shards.of(guild_id) in shards.ids:
            games += 1
            if ended_at is not None:
                ended += 1
            players.update((challenger_id, opponent_id))
            servers.add(guild_id)
    return Activity(games, ended, len(players), len(servers - {NO_SERVER}))


async def note_departures(db: Database, left: Collection[int], returned: Collection[int]) -> None:
    """The first time stands."""
    async with db.transaction() as tx:
        await tx.execute_many(
            "INSERT INTO departures VALUES (?, ?) ON CONFLICT DO NOTHING", [(each, tx.now) for each in left]
        )
        await tx.execute_many("DELETE FROM departures WHERE guild_id = ?", [(each,) for each in returned])


async def forget(db: Database, guild_id: int, *, only_departed: bool = False) -> bool:
    """False if it is spared, for having got the bot back meanwhile.

    Its games go in pieces, so as to hold nobody up. If that is cut short, a timer finishes it.
    """
    tables, timer = await db.backend.tables_with("guild_id"), _timer(guild_id)
    async with db.transaction() as tx:
        if only_departed and not await tx.fetch("SELECT 1 FROM departures WHERE guild_id = ?", guild_id):
            return False
        await _delete(tx, guild_id, [table for table in tables if table not in _KEPT_TO_THE_END])
        is_done = await _forget_some_games(tx, timer, tables)
    while not is_done:
        await asyncio.sleep(BETWEEN_PIECES_SECONDS)
        async with db.transaction() as tx:
            is_done = await _forget_some_games(tx, timer, tables)
    return True


async def _forget_some_games(tx: Transaction, timer: Timer, tables: Sequence[str]) -> bool:
    """True if they were the last. Then it also deletes whatever the server's people have stored meanwhile."""
    sql = f"SELECT id FROM matches WHERE guild_id = ? ORDER BY ended_at, id LIMIT {_GAMES_AT_ONCE}"
    ids = [game_id for (game_id,) in await tx.fetch(sql, timer.guild_id)]
    if ids:
        some = placeholders(len(ids))
        await tx.execute(f"DELETE FROM live_messages WHERE subject_id IN ({some})", *ids)
        await _spare_daily_attempts(tx, ids)
        await tx.execute(f"DELETE FROM matches WHERE guild_id = ? AND id IN ({some})", timer.guild_id, *ids)
    if len(ids) == _GAMES_AT_ONCE:
        await timers.set_to(tx, timer, tx.now + LEASE_SECONDS)
        return False
    await _delete(tx, timer.guild_id, tables)
    return True


async def _spare_daily_attempts(tx: Transaction, ids: Sequence[int]) -> None:
    """Those of people who also play elsewhere move outside servers, since streaks and other tables rest on them."""
    attempts = f"""
        SELECT m.id, m.challenger_id, MIN(n.name) FROM matches m JOIN members n ON n.user_id = m.challenger_id
        WHERE m.id IN ({placeholders(len(ids))}) AND m.day IS NOT NULL AND n.guild_id <> m.guild_id
          AND n.guild_id NOT IN (SELECT guild_id FROM departures)
        GROUP BY m.id
    """
    found = await tx.fetch(attempts, *ids)
    names, spared = [(user_id, NO_SERVER, name) for _, user_id, name in found], [row[:1] for row in found]
    await tx.execute_many(
        "INSERT INTO members (user_id, guild_id, name) VALUES (?, ?, ?) ON CONFLICT DO NOTHING", names
    )
    await tx.execute_many(f"UPDATE matches SET guild_id = {NO_SERVER}, channel_id = id WHERE id = ?", spared)
    clock = f"UPDATE timers SET guild_id = {NO_SERVER}, lane = subject_id WHERE kind = '{CLOCK}' AND subject_id = ?"
    await tx.execute_many(clock, spared)


def _timer(guild_id: int) -> Timer:
    return Timer(KIND, guild_id, guild_id, lane=guild_id)


async def _delete(tx: Transaction, guild_id: int, tables: Iterable[str]) -> None:
    for table in tables:
        await tx.execute(f"DELETE FROM {table} WHERE guild_id = ?", guild_id)


class ExportedDeparture(ExportRecord, tag="departure"):
    table = "departures"

    guild_id: Id
    departed_at: Time


class ExportedForgetting(ExportRecord, tag="forgetting"):
    """A `forget` that was under way."""

    table = "matches"  # it is stored only as a timer, and only while some of these are left

    guild_id: Id

    @classmethod
    async def export(cls, db: Reader, stream: Callable[[str], AsyncIterator[Row]]) -> AsyncIterator[ExportRecord]:
        async for (guild_id,) in stream(f"SELECT guild_id FROM timers WHERE kind = '{KIND}' ORDER BY guild_id"):
            yield cls(guild_id)

    async def restore(self, tx: Transaction, as_written: Mapping[str, Any]) -> None:
        await timers.set_to(tx, _timer(self.guild_id), tx.now)

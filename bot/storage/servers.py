"""Whole servers: what is stored of each, what is being played, and deleting one."""

import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path

from bot.models.people import NO_SERVER
from bot.models.servers import Activity, StoredServer
from bot.models.shards import Shards
from bot.storage import schema, sqlite_files
from bot.storage.backend import PATIENCE_SECONDS, Backend, Snapshot, StorageError, despite_races

_TABLES_WITH_A_SERVER = (
    "bans",
    "boards",
    "careers",
    "conquests",
    "daily_visits",
    "crownings",
    "eras",
    "expected_answers",
    "guilds",
    "matches",
    "meetings",
    "members",
    "ratings",
    "rivalries",
    "role_holders",
    "standings",
    "tournaments",
)
_FORGET = (
    "DELETE FROM entrants WHERE tournament_id IN (SELECT id FROM tournaments WHERE guild_id = ?)",
    *(f"DELETE FROM {table} WHERE guild_id = ?" for table in _TABLES_WITH_A_SERVER),
)
_SERVERS = """
    SELECT guild_id, SUM(games), SUM(in_play), SUM(players), MAX(active_at) FROM (
        SELECT guild_id, COUNT(dealt) AS games, COUNT(CASE WHEN status = 'playing' THEN 1 END) AS in_play,
               0 AS players, MAX(since) AS active_at
        FROM matches GROUP BY guild_id
        UNION ALL SELECT guild_id, 0, 0, COUNT(*), NULL FROM members GROUP BY guild_id
        UNION ALL SELECT guild_id, 0, 0, 0, MAX(opened_at) FROM tournaments GROUP BY guild_id
        UNION ALL SELECT guild_id, 0, 0, 0, NULL FROM guilds
        UNION ALL SELECT guild_id, 0, 0, 0, NULL FROM bans
        UNION ALL SELECT guild_id, 0, 0, 0, NULL FROM eras
    ) AS parts
    GROUP BY guild_id ORDER BY COALESCE(MAX(active_at), 0) DESC, guild_id
"""
_MOVED_BETWEEN = """
    SELECT guild_id, challenger_id, CASE WHEN unranked = 'practice' THEN challenger_id ELSE opponent_id END, ended_at
    FROM matches WHERE dealt IS NOT NULL AND since > ? AND (ended_at IS NULL OR ended_at <= ?)
"""


async def stored_servers(snapshot: Snapshot) -> list[StoredServer]:
    """The most recently active first."""
    return [
        StoredServer(guild_id, int(games), int(in_play), int(players), active_at)
        for guild_id, games, in_play, players, active_at in await snapshot.fetch(_SERVERS)
        if guild_id != NO_SERVER
    ]


async def activity(snapshot: Snapshot, shards: Shards, start: float, end: float) -> Activity:
    games, ended, players, servers = 0, 0, set[int](), set[int]()
    for guild_id, challenger_id, opponent_id, ended_at in await snapshot.fetch(_MOVED_BETWEEN, start, end):
        if shards.ids is None or shards.of(guild_id) in shards.ids:
            games += 1
            if ended_at is not None:
                ended += 1
            players.update((challenger_id, opponent_id))
            servers.add(guild_id)
    return Activity(games, ended, len(players), len(servers - {NO_SERVER}))


async def forget(backend: Backend, guild_id: int) -> None:
    """All or nothing. What a running bot had loaded cannot come back, since saving what is gone loses its race."""
    await despite_races(partial(_delete_rows, backend, guild_id))


async def _delete_rows(backend: Backend, guild_id: int) -> None:
    async with backend.writer(alone=True) as writer:
        # Or a process on another shard could write to a table that is already done.
        await writer.lock_tables(schema.table_names())
        for sql in _FORGET:
            await writer.write(sql, [(guild_id,)])


def rewrite_file(path: Path) -> None:
    """SQLite blanks a deleted row, but not its copies in the log, nor those left where it once lay in the file."""
    uri = sqlite_files.uri(path, "rw")
    try:
        with closing(sqlite3.connect(uri, uri=True, isolation_level=None, timeout=PATIENCE_SECONDS)) as connection:
            connection.execute("VACUUM")
            busy, _, _ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    except sqlite3.Error as error:
        raise StorageError(str(error)) from error
    if busy:
        raise StorageError("somebody is still reading the log")

"""Whole servers: what is stored of each, what is being played, and deleting them."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from bot.core.clock import LEASE_SECONDS
from bot.core.people import NO_SERVER
from bot.core.shards import Shards
from bot.features import rankings, tournaments
from bot.games.service.lifecycle import CLOCK
from bot.games.store import barriers, bulk
from bot.storage import members, timers
from bot.storage.backend import Row
from bot.storage.database import BETWEEN_PIECES_SECONDS, Database, Reader, Transaction
from bot.storage.export import ExportRecord, Id, Time
from bot.storage.timers import Timer

FORGET_TIMER = "forget"  # a kind of timer, set for a server while its games are being deleted
_GAMES_AT_ONCE = 500
# The tables that `forget` still needs while it deletes a server's games.
_KEPT_TO_THE_END = (bulk.TABLE, "live_messages", "timers", "departures")


class StoredServer(NamedTuple):
    """How much is stored of one server."""

    id: int
    games: int  # dealt, however they ended
    in_play: int
    players: int
    last_activity: float | None  # None if it has only changed its settings
    departed_at: float | None  # when the bot noticed that it is no longer there


class Activity(NamedTuple):
    """Totals for the games that moved within some stretch of time."""

    games: int
    ended: int
    players: int
    servers: int


# A server is listed if any part holds something of it. Each part gives 0 or NULL for the others' columns.
_SERVERS = f"""
    SELECT guild_id, SUM(games), SUM(in_play), SUM(players), MAX(active_at), MAX(departed_at) FROM (
        SELECT guild_id, games, in_play, 0 AS players, active_at FROM ({bulk.TOTALS_BY_SERVER}) AS totals
        UNION ALL SELECT guild_id, 0, 0, players, NULL FROM ({members.PLAYERS_BY_SERVER}) AS counted
        UNION ALL SELECT guild_id, 0, 0, 0, opened_at FROM ({tournaments.LAST_OPENED_BY_SERVER}) AS opened
        UNION ALL SELECT guild_id, 0, 0, 0, NULL FROM (
            {members.SERVERS_WITH_SETTINGS} UNION {barriers.SERVERS_WITH_BANS} UNION {rankings.SERVERS_WITH_RESETS}
            UNION SELECT guild_id FROM departures
        ) AS others
    ) AS parts LEFT JOIN departures USING (guild_id)
    GROUP BY guild_id ORDER BY COALESCE(MAX(active_at), 0) DESC, guild_id
"""


async def stored_servers(db: Reader) -> list[StoredServer]:
    """Return every server of which anything is stored, the most recently active first."""
    return [
        StoredServer(guild_id, int(games), int(in_play), int(players), active_at, departed_at)
        for guild_id, games, in_play, players, active_at, departed_at in await db.fetch(_SERVERS)
        if guild_id != NO_SERVER
    ]


async def activity(db: Reader, shards: Shards, start: float, end: float) -> Activity:
    """Sum up the games on these shards that moved between two times."""
    games = await bulk.moved_between(db, start, end)
    if shards.ids is not None:
        games = [game for game in games if shards.of(game.guild_id) in shards.ids]
    ended = [game for game in games if game.has_ended]
    players = {user_id for game in games for user_id in game.people}
    servers = {game.guild_id for game in games} - {NO_SERVER}
    return Activity(len(games), len(ended), len(players), len(servers))


async def departed_ids(db: Reader) -> set[int]:
    """Return the ids of the servers that the bot is known to have left."""
    return {guild_id for (guild_id,) in await db.fetch("SELECT guild_id FROM departures")}


async def note_departures(db: Database, left: Collection[int], returned: Collection[int]) -> None:
    """Record that the bot has left some servers, and is back on others. A departure keeps its first recorded time."""
    async with db.transaction() as tx:
        departures = [(guild_id, tx.now) for guild_id in left]
        await tx.execute_many("INSERT INTO departures VALUES (?, ?) ON CONFLICT DO NOTHING", departures)
        await tx.execute_many("DELETE FROM departures WHERE guild_id = ?", [(guild_id,) for guild_id in returned])


async def forget(db: Database, guild_id: int, *, only_departed: bool = False) -> bool:
    """Delete all that is stored of a server, and return whether that was done.

    With `only_departed`, a server that has got the bot back is spared. The games go in pieces, so as to hold nobody
    up. If that is cut short, a timer finishes it.
    """
    tables = await db.backend.tables_with("guild_id")
    timer = _forget_timer(guild_id)
    async with db.transaction() as tx:
        if only_departed and not await tx.fetch("SELECT 1 FROM departures WHERE guild_id = ?", guild_id):
            return False
        await _delete_server_rows(tx, guild_id, [table for table in tables if table not in _KEPT_TO_THE_END])
        is_done = await _forget_some_games(tx, timer, tables)
    while not is_done:
        await asyncio.sleep(BETWEEN_PIECES_SECONDS)
        async with db.transaction() as tx:
            is_done = await _forget_some_games(tx, timer, tables)
    return True


async def _forget_some_games(tx: Transaction, timer: Timer, tables: Sequence[str]) -> bool:
    """Delete a batch of the games of the timer's server, and return whether they were the last.

    If more may be left, set the timer. Otherwise delete the server's rows from all these tables, which takes along
    whatever its people have stored meanwhile.
    """
    ids = await bulk.oldest_ids_on(tx, timer.guild_id, _GAMES_AT_ONCE)
    if ids:
        await _spare_daily_attempts(tx, timer.guild_id, ids)
        await bulk.delete_from(tx, timer.guild_id, ids)
    if len(ids) == _GAMES_AT_ONCE:
        await timers.set_to(tx, timer, tx.now + LEASE_SECONDS)
        return False
    await _delete_server_rows(tx, timer.guild_id, tables)
    return True


async def _spare_daily_attempts(tx: Transaction, guild_id: int, ids: Sequence[int]) -> None:
    """Save from deletion those of these games that are daily attempts by people who also play elsewhere.

    Their streaks and other servers' tables rest on these attempts, so they are moved outside servers.
    """
    player_by_game = await bulk.daily_players(tx, ids)
    if not player_by_game:
        return
    departed = await departed_ids(tx)
    names_elsewhere: defaultdict[int, list[str]] = defaultdict(list)
    for user_id, server_id, name in await members.names_on_servers(tx, set(player_by_game.values())):
        if server_id != guild_id and server_id not in departed:
            names_elsewhere[user_id].append(name)
    await members.add_names(tx, NO_SERVER, {user_id: min(names) for user_id, names in names_elsewhere.items()})
    spared = [game_id for game_id, user_id in player_by_game.items() if user_id in names_elsewhere]
    await bulk.move_outside_servers(tx, spared)
    await timers.move_outside_servers(tx, CLOCK, spared)


def _forget_timer(guild_id: int) -> Timer:
    return Timer(FORGET_TIMER, guild_id, guild_id, lane=guild_id)


async def _delete_server_rows(tx: Transaction, guild_id: int, tables: Iterable[str]) -> None:
    for table in tables:
        await tx.execute(f"DELETE FROM {table} WHERE guild_id = ?", guild_id)


class ExportedDeparture(ExportRecord, tag="departure"):
    table = "departures"

    guild_id: Id
    departed_at: Time


class ExportedForgetting(ExportRecord, tag="forgetting"):
    """A `forget` that was under way."""

    table = bulk.TABLE  # it is stored only as a timer, and only while some of these are left

    guild_id: Id

    @classmethod
    async def export(cls, db: Reader, stream: Callable[[str], AsyncIterator[Row]]) -> AsyncIterator[ExportRecord]:
        """Yield a record for each server that is being forgotten."""
        async for (guild_id,) in stream(f"{timers.subjects_of_kind(FORGET_TIMER)} ORDER BY subject_id"):
            yield cls(guild_id)

    async def restore(self, tx: Transaction, as_written: Mapping[str, Any]) -> None:
        """Set the timer that goes on forgetting the server."""
        await timers.set_to(tx, _forget_timer(self.guild_id), tx.now)

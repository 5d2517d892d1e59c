"""Whole servers: what is stored of each, what is being played, and deleting them."""

import asyncio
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

KIND = "forget"  # of timer
_GAMES_AT_ONCE = 500
_KEPT_TO_THE_END = (bulk.TABLE, "live_messages", "timers", "departures")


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
    """The most recently active first."""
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
    ids = await bulk.oldest_ids_on(tx, timer.guild_id, _GAMES_AT_ONCE)
    if ids:
        await _spare_daily_attempts(tx, timer.guild_id, ids)
        await bulk.delete_from(tx, timer.guild_id, ids)
    if len(ids) == _GAMES_AT_ONCE:
        await timers.set_to(tx, timer, tx.now + LEASE_SECONDS)
        return False
    await _delete(tx, timer.guild_id, tables)
    return True


async def _spare_daily_attempts(tx: Transaction, guild_id: int, ids: Sequence[int]) -> None:
    """Move any of these games outside servers that is a daily attempt by somebody who also plays elsewhere.

    Their streak and other servers' tables rest on it.
    """
    player_by_game = await bulk.daily_players(tx, ids)
    departed = {departed_id for (departed_id,) in await tx.fetch("SELECT guild_id FROM departures")}
    staying = set()
    for user_id in set(player_by_game.values()):
        profiles = await members.on_each_server(tx, user_id)
        names = [profiles[elsewhere].name for elsewhere in profiles.keys() - departed - {guild_id}]
        if names:
            await members.add_name(tx, NO_SERVER, user_id, min(names))
            staying.add(user_id)
    spared = [game_id for game_id, user_id in player_by_game.items() if user_id in staying]
    await bulk.move_outside_servers(tx, spared)
    await timers.move_outside_servers(tx, CLOCK, spared)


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

    table = bulk.TABLE  # it is stored only as a timer, and only while some of these are left

    guild_id: Id

    @classmethod
    async def export(cls, db: Reader, stream: Callable[[str], AsyncIterator[Row]]) -> AsyncIterator[ExportRecord]:
        async for (guild_id,) in stream(f"{timers.subjects_of_kind(KIND)} ORDER BY subject_id"):
            yield cls(guild_id)

    async def restore(self, tx: Transaction, as_written: Mapping[str, Any]) -> None:
        await timers.set_to(tx, _timer(self.guild_id), tx.now)

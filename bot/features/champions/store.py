"""The champions' tables: which month each server is to hear of next, and whom the bot has given the role."""

from collections.abc import Mapping
from typing import Annotated, Any

from msgspec import Meta

from bot.core.languages import ENGLISH
from bot.core.people import Erasure
from bot.features.champions.model import ChampionState, Holder, Obstacle, Stuck
from bot.storage import members, timers
from bot.storage.database import Reader, Transaction
from bot.storage.export import ExportRecord, Id, Text
from bot.storage.timers import Timer
from engine.record import RecordError

TIMER_KIND = "champions"
_SAVE_STATE = """
    INSERT INTO crownings VALUES (?, ?, ?, ?, ?) ON CONFLICT (guild_id) DO UPDATE
    SET locale = excluded.locale, month = excluded.month, obstacles = excluded.obstacles,
        stuck_since = excluded.stuck_since
"""
_ONE_HOLDER = "guild_id = ? AND role_id = ? AND user_id = ?"


def timer(guild_id: int) -> Timer:
    """Return the timer of the job that announces a server's champions and moves their role."""
    return Timer(TIMER_KIND, guild_id, guild_id, lane=guild_id)


async def find_state(db: Reader, guild_id: int) -> ChampionState | None:
    """Return how far a server has got with its champions, or None if it never asked for announcements or a role."""
    row = await db.fetch_one(f"SELECT {', '.join(ChampionState._fields)} FROM crownings WHERE guild_id = ?", guild_id)
    return ChampionState._make(row) if row else None


async def save_state(tx: Transaction, state: ChampionState) -> None:
    await tx.execute(_SAVE_STATE, *state)


async def request_update(tx: Transaction, guild_id: int) -> None:
    """Have the champions' job run at once for a server, if it has asked for announcements or a role."""
    if await find_state(tx, guild_id):
        await timers.set_to(tx, timer(guild_id), tx.now)


async def find_stuck(db: Reader, guild_id: int) -> Stuck | None:
    """Return what got in the way of a server's last try and when the next is, or None if no retry is waiting."""
    state = await find_state(db, guild_id)
    next_try_at = await timers.due_at(db, timer(guild_id))
    if not state or not state.obstacles or next_try_at is None:
        return None
    return Stuck([Obstacle(name) for name in state.obstacles.split()], next_try_at)


async def holders(db: Reader, guild_id: int) -> list[Holder]:
    """Return the members of a server who may have a champions' role from the bot."""
    rows = await db.fetch("SELECT role_id, user_id FROM role_holders WHERE guild_id = ?", guild_id)
    return [Holder(*row) for row in rows]


async def add_holder(tx: Transaction, guild_id: int, holder: Holder) -> None:
    """Save that a member is about to be given the champions' role, unless they are stored as a holder already."""
    await tx.execute("INSERT INTO role_holders VALUES (?, ?, ?, FALSE) ON CONFLICT DO NOTHING", guild_id, *holder)


async def mark_role_given(tx: Transaction, guild_id: int, holder: Holder) -> None:
    await tx.execute(f"UPDATE role_holders SET given = TRUE WHERE {_ONE_HOLDER}", guild_id, *holder)


async def drop_holder(tx: Transaction, guild_id: int, holder: Holder) -> None:
    """Forget that a member has the champions' role. This does not take it from them on Discord."""
    await tx.execute(f"DELETE FROM role_holders WHERE {_ONE_HOLDER}", guild_id, *holder)


async def erase(tx: Transaction, erasure: Erasure) -> None:
    """Have the champions' job run on each of an erased person's servers.

    It needs their id one last time, to take back any role, and then deletes it.
    """
    for guild_id in await members.on_each_server(tx, erasure.user_id):
        await request_update(tx, guild_id)


async def own_data(db: Reader, user_id: int) -> dict[str, object]:
    """Return the champions' roles that a person holds, for the download of their data."""
    rows = await db.fetch("SELECT guild_id, role_id FROM role_holders WHERE user_id = ? ORDER BY 1, 2", user_id)
    return {"champion_roles": [{"guild_id": str(guild_id), "role_id": str(role_id)} for guild_id, role_id in rows]}


class ExportedState(ExportRecord, tag="crowning"):
    """A server's `ChampionState` without the obstacles, which the first try after an import finds again."""

    table = "crownings"

    guild_id: Id
    month: Annotated[int, Meta(ge=200001, le=899912)]
    locale: Text = ENGLISH

    async def restore(self, tx: Transaction, as_written: Mapping[str, Any]) -> None:
        """Insert the record and start the server's timer, or raise RecordError if there is no such month."""
        if not 1 <= self.month % 100 <= 12:
            raise RecordError('"month" must be a year and a month, such as 202703')
        await super().restore(tx, as_written)
        await request_update(tx, self.guild_id)


class ExportedRoleHolder(ExportRecord, tag="role_holder"):
    """A member who has the champions' role from the bot, or is about to get it."""

    table = "role_holders"

    guild_id: Id
    role_id: Id
    user_id: Id
    given: bool = False

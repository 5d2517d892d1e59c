"""Which month each server is to hear of next, and whom the bot has given a champion's role."""

from collections.abc import Mapping
from typing import Annotated, Any

from msgspec import Meta

from bot.core.languages import ENGLISH
from bot.core.people import Erasure
from bot.features.champions.model import Crowning, Holder, Obstacle, Stuck
from bot.storage import members, timers
from bot.storage.database import Reader, Transaction
from bot.storage.export import ExportRecord, Id, Text
from bot.storage.timers import Timer
from engine.record import RecordError

KIND = "champions"  # of timer
_SAVE = """
    INSERT INTO crownings VALUES (?, ?, ?, ?, ?) ON CONFLICT (guild_id) DO UPDATE
    SET locale = excluded.locale, month = excluded.month, obstacles = excluded.obstacles,
        stuck_since = excluded.stuck_since
"""
_ONE_HOLDER = "guild_id = ? AND role_id = ? AND user_id = ?"


def timer(guild_id: int) -> Timer:
    return Timer(KIND, guild_id, guild_id, lane=guild_id)


async def crowning(db: Reader, guild_id: int) -> Crowning | None:
    found = await db.fetch_one(f"SELECT {', '.join(Crowning._fields)} FROM crownings WHERE guild_id = ?", guild_id)
    return Crowning._make(found) if found else None


async def save(tx: Transaction, changed: Crowning) -> None:
    await tx.execute(_SAVE, *changed)


async def wake(tx: Transaction, guild_id: int) -> None:
    """The server's latest champions may have changed."""
    if await crowning(tx, guild_id):
        await timers.set_to(tx, timer(guild_id), tx.now)


async def stuck(db: Reader, guild_id: int) -> Stuck | None:
    found, next_try_at = await crowning(db, guild_id), await timers.due_at(db, timer(guild_id))
    if not found or not found.obstacles or next_try_at is None:
        return None
    return Stuck([Obstacle(each) for each in found.obstacles.split()], next_try_at)


async def holders(db: Reader, guild_id: int) -> list[Holder]:
    return [
        Holder(*row) for row in await db.fetch("SELECT role_id, user_id FROM role_holders WHERE guild_id = ?", guild_id)
    ]


async def add_holder(tx: Transaction, guild_id: int, holder: Holder) -> None:
    await tx.execute("INSERT INTO role_holders VALUES (?, ?, ?, FALSE) ON CONFLICT DO NOTHING", guild_id, *holder)


async def note_given(tx: Transaction, guild_id: int, holder: Holder) -> None:
    await tx.execute(f"UPDATE role_holders SET given = TRUE WHERE {_ONE_HOLDER}", guild_id, *holder)


async def drop_holder(tx: Transaction, guild_id: int, holder: Holder) -> None:
    await tx.execute(f"DELETE FROM role_holders WHERE {_ONE_HOLDER}", guild_id, *holder)


async def erase(tx: Transaction, erasure: Erasure) -> None:
    """Taking back any role is the last use of their id."""
    for guild_id in await members.on_each_server(tx, erasure.user_id):
        await wake(tx, guild_id)


async def own_data(db: Reader, user_id: int) -> dict[str, object]:
    found = await db.fetch("SELECT guild_id, role_id FROM role_holders WHERE user_id = ? ORDER BY 1, 2", user_id)
    return {"champion_roles": [{"guild_id": str(guild_id), "role_id": str(role_id)} for guild_id, role_id in found]}


class ExportedCrowning(ExportRecord, tag="crowning"):
    """It leaves out the obstacles, which the first try after an import finds again."""

    table = "crownings"

    guild_id: Id
    month: Annotated[int, Meta(ge=200001, le=899912)]
    locale: Text = ENGLISH

    async def restore(self, tx: Transaction, as_written: Mapping[str, Any]) -> None:
        if not 1 <= self.month % 100 <= 12:
            raise RecordError('"month" must be a year and a month, such as 202703')
        await super().restore(tx, as_written)
        await wake(tx, self.guild_id)


class ExportedRoleHolder(ExportRecord, tag="role_holder"):
    table = "role_holders"

    guild_id: Id
    role_id: Id
    user_id: Id
    given: bool = False

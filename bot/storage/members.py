"""Servers' settings, and the name under which each person was last seen on each."""

from collections.abc import AsyncIterator, Callable, Mapping
from functools import lru_cache
from typing import Any

import msgspec

from bot.core.people import LARGEST_ID, NO_SERVER, Action, Person
from bot.core.settings import ID_OPTIONS, OPTIONS, Settings
from bot.storage.backend import Row
from bot.storage.database import Database, Reader, Transaction
from bot.storage.lines import Id, Line, Text, UserId
from bot.storage.unreadable import DAMAGE, set_aside
from engine.record import RecordError, whole_number


async def settings(db: Reader, guild_id: int) -> Settings:
    found = await db.fetch_one("SELECT settings FROM guilds WHERE guild_id = ?", guild_id)
    return unpack_settings(found[0] if found else None)


async def save_settings(tx: Transaction, guild_id: int, values: Settings) -> None:
    await tx.execute(
        "INSERT INTO guilds (guild_id, settings) VALUES (?, ?)"
        " ON CONFLICT (guild_id) DO UPDATE SET settings = excluded.settings",
        guild_id,
        msgspec.json.encode(values).decode(),
    )


@lru_cache(maxsize=256)
def unpack_settings(text: str | None) -> Settings:
    """Read a server's settings. If they are damaged it has the defaults, so that its games go on."""
    try:
        return Settings.from_json(msgspec.json.decode(text or "{}", type=dict[str, Any]))
    except DAMAGE as error:
        set_aside("the settings", repr(text)[:80], error)
        return Settings()


async def name(db: Reader, guild_id: int, user_id: int) -> str | None:
    found = await db.fetch_one("SELECT name FROM members WHERE user_id = ? AND guild_id = ?", user_id, guild_id)
    return found[0] if found else None


async def names(db: Reader, user_id: int) -> dict[int, str]:
    """By server."""
    found = await db.fetch("SELECT guild_id, name FROM members WHERE user_id = ?", user_id)
    return {row[0]: row[1] for row in found}


async def save_name(tx: Transaction, guild_id: int, person: Person) -> None:
    sql = "INSERT INTO members VALUES (?, ?, ?) ON CONFLICT (user_id, guild_id) DO UPDATE SET name = excluded.name"
    await tx.execute(sql, person.id, guild_id, person.name)


async def refresh_name(db: Database, action: Action) -> None:
    """Only a name that is already stored, so that merely looking leaves no trace of anybody."""
    person, guild_id = action.person, action.guild_id
    if await name(db.read(), guild_id, person.id) not in (None, person.name):
        async with db.transaction() as tx:
            sql = "UPDATE members SET name = ? WHERE user_id = ? AND guild_id = ?"
            await tx.execute(sql, person.name, person.id, guild_id)


async def erase(tx: Transaction, user_id: int) -> None:
    await tx.execute("DELETE FROM members WHERE user_id = ?", user_id)


class MemberLine(Line, tag="member"):
    table = "members"
    user_id: UserId
    guild_id: Id | None
    name: Text

    @classmethod
    def from_row(cls, row: Row) -> Line:
        user_id, guild_id, name = row
        return cls(user_id, guild_id or None, name)

    async def restore(self, tx: Transaction, as_written: Mapping[str, Any]) -> None:
        await save_name(tx, self.guild_id or NO_SERVER, Person(self.user_id, self.name))


class SettingsLine(Line, tag="settings"):
    """Its other keys are the fields of `Settings`."""

    table = "guilds"
    guild_id: Id
    values: Any = None

    @classmethod
    async def export(cls, db: Reader, stream: Callable[[str], AsyncIterator[Row]]) -> AsyncIterator[Line]:
        async for guild_id, packed in stream("SELECT guild_id, settings FROM guilds ORDER BY guild_id"):
            yield cls(guild_id, unpack_settings(packed))

    def to_json(self) -> dict[str, Any]:
        data = super().to_json()
        values = data.pop("values")
        return {**data, **values, **{key: str(values[key]) for key in ID_OPTIONS if values[key]}}

    async def restore(self, tx: Transaction, as_written: Mapping[str, Any]) -> None:
        values = {key: value for key, value in as_written.items() if key in OPTIONS and value is not None}
        for key, value in values.items():
            if key in ID_OPTIONS or isinstance(OPTIONS[key].allowed, range):
                values[key] = whole_number(value, key, 1, LARGEST_ID)
            if not OPTIONS[key].accepts(values[key]):
                raise RecordError(f'"{key}" holds a value that /settings does not offer')
        await save_settings(tx, self.guild_id, Settings(**values))

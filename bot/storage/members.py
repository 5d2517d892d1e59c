"""Servers' settings, and the name and avatar under which each person was last seen on each."""

import logging
from collections.abc import AsyncIterator, Callable, Collection, Mapping, Sequence
from functools import lru_cache
from typing import Annotated, Any

import msgspec

from bot.core.people import LARGEST_ID, NO_SERVER, Action, Avatar, Person
from bot.core.settings import ID_OPTIONS, OPTIONS, Settings
from bot.storage.backend import Row, assignments, placeholders
from bot.storage.database import Database, Reader, Transaction
from bot.storage.export import ExportRecord, Id, Text, UserId
from bot.storage.unreadable import DAMAGE, UnreadableRecord, set_aside
from engine.record import RecordError, whole_number

log = logging.getLogger(__name__)

PROFILE = "name", "username", "avatar", "avatar_guild_id"  # the columns from which `person_from` makes a person
PLAYERS_BY_SERVER = "SELECT guild_id, COUNT(*) AS players FROM members GROUP BY guild_id"
SERVERS_WITH_SETTINGS = "SELECT guild_id FROM guilds"
_SAVE = f"""
    INSERT INTO members (user_id, guild_id, {", ".join(PROFILE)}) VALUES (?, ?, ?, ?, ?, ?)
    ON CONFLICT (user_id, guild_id) DO UPDATE SET {", ".join(f"{column} = excluded.{column}" for column in PROFILE)}
"""
_IN_PLACE_OF_DAMAGED = Settings()  # told from a server's own defaults by its identity
_AvatarHash = Annotated[str, msgspec.Meta(pattern=r"^[0-9A-Za-z_-]{1,100}\Z")]  # it becomes part of an address


async def settings(db: Reader, guild_id: int) -> Settings:
    """Return a server's settings, which are the defaults if it has saved none."""
    row = await db.fetch_one("SELECT settings FROM guilds WHERE guild_id = ?", guild_id)
    packed = row[0] if row else None
    values = unpack_settings(packed)
    if values is _IN_PLACE_OF_DAMAGED:
        _name_server_once(guild_id, packed)
    return values


@lru_cache(maxsize=256)
def _name_server_once(guild_id: int, packed: str) -> None:
    """Log which server has these damaged settings, unless that has been said. Nearly every command reads them."""
    log.error("Set aside the settings of server %s, which cannot be read. It has the defaults", guild_id)


async def save_settings(tx: Transaction, guild_id: int, values: Settings) -> None:
    await tx.execute(
        "INSERT INTO guilds (guild_id, settings) VALUES (?, ?)"
        " ON CONFLICT (guild_id) DO UPDATE SET settings = excluded.settings",
        guild_id,
        msgspec.json.encode(values).decode(),
    )


@lru_cache(maxsize=256)
def unpack_settings(text: str | None) -> Settings:
    """Read a server's settings from their stored JSON. Damaged ones give the defaults, so that its games go on."""
    try:
        return Settings.from_json(msgspec.json.decode(text or "{}", type=dict[str, Any]))
    except DAMAGE as error:
        set_aside("the settings", repr(text)[:80], error)  # a game's row has them without asking `settings`
        return _IN_PLACE_OF_DAMAGED


def profile_columns(table: str) -> str:
    """Return the `PROFILE` columns as SQL, for a SELECT in which `members` has the alias `table`."""
    return ", ".join(f"{table}.{column}" for column in PROFILE)


def join_profile(alias: str, user_id: str, guild_id: str) -> str:
    """Return SQL that joins a person's row of `members` under an alias. The ids are SQL too."""
    return f"LEFT JOIN members {alias} ON {alias}.user_id = {user_id} AND {alias}.guild_id = {guild_id}"


def join_settings(alias: str, guild_id: str) -> str:
    """Return SQL that joins a server's row under an alias, for its column `settings`. The id is SQL too."""
    return f"LEFT JOIN guilds {alias} ON {alias}.guild_id = {guild_id}"


def name_column(table: str) -> str:
    """Return SQL that selects the name for a row of a table with a `user_id` and a `guild_id`."""
    return f"(SELECT name FROM members m WHERE m.user_id = {table}.user_id AND m.guild_id = {table}.guild_id)"


async def names_on_servers(db: Reader, user_ids: Collection[int]) -> list[tuple[int, int, str]]:
    """Return the user id, the server's id and the name, for each server on which one of these people is stored."""
    sql = f"SELECT user_id, guild_id, name FROM members WHERE user_id IN ({placeholders(len(user_ids))})"
    return [(user_id, guild_id, name) for user_id, guild_id, name in await db.fetch(sql, *user_ids)]


async def add_names(tx: Transaction, guild_id: int, names: Mapping[int, str]) -> None:
    """Store these names, given by user id, on a server. Somebody who has one there keeps it."""
    sql = "INSERT INTO members (user_id, guild_id, name) VALUES (?, ?, ?) ON CONFLICT DO NOTHING"
    await tx.execute_many(sql, [(user_id, guild_id, name) for user_id, name in names.items()])


def person_from(user_id: int, profile: Sequence[Any]) -> Person:
    """Make a person from the values of `PROFILE`, which are all NULL for somebody who has no row."""
    name, username, avatar_hash, avatar_guild_id = profile
    avatar = Avatar(user_id, avatar_hash, avatar_guild_id) if avatar_hash else None
    return Person(user_id, name or "", username or "", avatar)


async def find(db: Reader, guild_id: int, user_id: int) -> Person | None:
    """Return a person as they were last seen on this server, or None if they are not stored there."""
    sql = f"SELECT {profile_columns('m')} FROM members m WHERE user_id = ? AND guild_id = ?"
    row = await db.fetch_one(sql, user_id, guild_id)
    return person_from(user_id, row) if row else None


async def on_each_server(db: Reader, user_id: int) -> dict[int, Person]:
    """Return a person as they were last seen on each server, by the server's id."""
    rows = await db.fetch(f"SELECT guild_id, {profile_columns('m')} FROM members m WHERE user_id = ?", user_id)
    return {guild_id: person_from(user_id, profile) for guild_id, *profile in rows}


async def own_profiles(db: Reader, user_id: int) -> dict[int, dict[str, object]]:
    """Return a person's stored names and avatar by server id, as JSON for the download of their own data."""
    by_server = await on_each_server(db, user_id)
    profiles: dict[int, dict[str, object]] = {}
    for guild_id, person in by_server.items():
        profiles[guild_id] = {
            "guild_id": str(guild_id) if guild_id else None,
            "name": person.name,
            "username": person.username,
            "avatar": person.avatar.hash if person.avatar else None,
        }
    return profiles


async def save(tx: Transaction, guild_id: int, person: Person) -> None:
    """Save a person's names and avatar as they are seen on this server."""
    if guild_id == NO_SERVER and await find(tx, guild_id, person.id) == person:
        # Outside servers every chat shares the bot's own row, so a needless write would make them wait for each other.
        return
    await tx.execute(_SAVE, person.id, guild_id, *_profile(person))


async def refresh(db: Database, action: Action) -> None:
    """Update the caller's name and avatar if they are already stored, so that merely looking leaves no trace."""
    person = action.person
    stored = await find(db.read(), action.guild_id, person.id)
    if stored is None or stored == person:
        return
    async with db.transaction(action.scope, person.id) as tx:
        sql = f"UPDATE members SET {assignments(PROFILE)} WHERE user_id = ? AND guild_id = ?"
        await tx.execute(sql, *_profile(person), person.id, action.guild_id)


def _profile(person: Person) -> Row:
    """Return a person's values for the `PROFILE` columns."""
    if person.avatar is None:
        return person.name, person.username, None, None
    return person.name, person.username, person.avatar.hash, person.avatar.guild_id


async def erase(tx: Transaction, user_id: int) -> None:
    """Delete a person's names and avatars, on every server."""
    await tx.execute("DELETE FROM members WHERE user_id = ?", user_id)


class ExportedMember(ExportRecord, tag="member"):
    """A person's names and avatar on one server, as a line of an export. Outside servers, `guild_id` is None."""

    table = "members"
    user_id: UserId
    guild_id: Id | None
    name: Text
    username: Text = ""
    avatar: _AvatarHash | None = None
    avatar_guild_id: Id | None = None

    @classmethod
    def from_row(cls, row: Row) -> ExportRecord:
        """Build the record from a row of `members`, with None in place of `NO_SERVER`."""
        user_id, guild_id, *profile = row
        return cls(user_id, guild_id or None, *profile)

    async def restore(self, tx: Transaction, as_written: Mapping[str, Any]) -> None:
        person = person_from(self.user_id, (self.name, self.username, self.avatar, self.avatar_guild_id))
        await save(tx, self.guild_id or NO_SERVER, person)


class ExportedSettings(ExportRecord, tag="settings"):
    """A server's settings, as a line of an export.

    Beside `guild_id`, the line has a key for each field of `Settings`.
    """

    table = "guilds"
    guild_id: Id
    values: Any = None

    @classmethod
    async def export(cls, db: Reader, stream: Callable[[str], AsyncIterator[Row]]) -> AsyncIterator[ExportRecord]:
        """Yield a record for each server's settings. Damaged ones are yielded as unreadable."""
        async for guild_id, packed in stream("SELECT guild_id, settings FROM guilds ORDER BY guild_id"):
            values = unpack_settings(packed)
            if values is _IN_PLACE_OF_DAMAGED:
                yield UnreadableRecord("settings", guild_id)
            else:
                yield cls(guild_id, values)

    def to_json(self) -> dict[str, Any]:
        """Return the record as a JSON object with a key for each setting, and with ids as strings."""
        data = super().to_json()
        values = data.pop("values")
        data.update(values)
        for key in ID_OPTIONS:
            if values[key]:
                data[key] = str(values[key])
        return data

    async def restore(self, tx: Transaction, as_written: Mapping[str, Any]) -> None:
        """Save the settings that the line holds, or raise RecordError if one has a value that is not offered."""
        values = {key: value for key, value in as_written.items() if key in OPTIONS and value is not None}
        for key, value in values.items():
            if key in ID_OPTIONS or isinstance(OPTIONS[key].allowed, range):
                values[key] = whole_number(value, key, 1, LARGEST_ID)
            if not OPTIONS[key].accepts(values[key]):
                raise RecordError(f'"{key}" holds a value that /settings does not offer')
        await save_settings(tx, self.guild_id, Settings(**values))

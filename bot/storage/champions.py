"""Which month each server is to hear of next, and whom the bot has given a champion's role."""

from bot.models.champions import Crowning, Holder
from bot.storage.backend import Queries

# As for a match, the version is NULL, and so refused, both if the row has changed and if it has been forgotten.
_REPLACE = """
    INSERT INTO crownings VALUES (?, ?, ?, ?, (SELECT version + 1 FROM crownings WHERE guild_id = ? AND version = ?))
    ON CONFLICT (guild_id) DO UPDATE
    SET guild_locale = excluded.guild_locale, month = excluded.month, due_at = excluded.due_at,
        version = CASE WHEN crownings.version + 1 = excluded.version THEN excluded.version END
"""
_WAKE = "UPDATE crownings SET due_at = ?, version = version + 1"
_ONE_HOLDER = "guild_id = ? AND role_id = ? AND user_id = ?"


class ChampionQueries(Queries):
    async def crowning(self, guild_id: int) -> Crowning | None:
        found = await self._fetch(f"SELECT {', '.join(Crowning._fields)} FROM crownings WHERE guild_id = ?", guild_id)
        return Crowning._make(found[0]) if found else None

    def save(self, crowning: Crowning) -> Crowning:
        *columns, version = crowning
        if version:
            self._write(_REPLACE, *columns, crowning.guild_id, version)
        else:
            self._write("INSERT INTO crownings VALUES (?, ?, ?, ?, 1)", *columns)
        return crowning._replace(version=version + 1)

    def wake(self, guild_id: int, at: float) -> None:
        """The server's latest champions may have changed."""
        self._write(f"{_WAKE} WHERE guild_id = ?", at, guild_id)

    def wake_servers_of(self, user_id: int, at: float) -> None:
        self._write(f"{_WAKE} WHERE guild_id IN (SELECT guild_id FROM members WHERE user_id = ?)", at, user_id)

    async def holders(self, guild_id: int) -> dict[Holder, bool]:
        """For each, whether Discord is known to have given the role."""
        found = await self._fetch("SELECT role_id, user_id, given FROM role_holders WHERE guild_id = ?", guild_id)
        return {Holder(role_id, user_id): bool(given) for role_id, user_id, given in found}

    async def roles_of(self, user_id: int) -> list[tuple[int, int]]:
        """Each as a server's id and the role's."""
        found = await self._fetch("SELECT guild_id, role_id FROM role_holders WHERE user_id = ?", user_id)
        return sorted((guild_id, role_id) for guild_id, role_id in found)

    def add_holder(self, guild_id: int, holder: Holder, *, given: bool) -> None:
        self._write("INSERT INTO role_holders VALUES (?, ?, ?, ?)", guild_id, *holder, given)

    def note_given(self, guild_id: int, holder: Holder) -> None:
        self._write(f"UPDATE role_holders SET given = TRUE WHERE {_ONE_HOLDER}", guild_id, *holder)

    def drop_holder(self, guild_id: int, holder: Holder) -> None:
        self._write(f"DELETE FROM role_holders WHERE {_ONE_HOLDER}", guild_id, *holder)

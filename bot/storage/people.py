"""Names, settings, and taking a person out of everything."""

import json
from dataclasses import asdict

from bot.models.people import Person
from bot.models.settings import Settings
from bot.storage.backend import Queries
from bot.storage.packing import unpack_settings


class PeopleQueries(Queries):
    async def settings(self, guild_id: int) -> Settings:
        found = await self._fetch("SELECT settings FROM guilds WHERE guild_id = ?", guild_id)
        return unpack_settings(found[0][0] if found else None)

    def save_settings(self, guild_id: int, settings: Settings) -> None:
        self._write(
            "INSERT INTO guilds VALUES (?, ?) ON CONFLICT (guild_id) DO UPDATE SET settings = excluded.settings",
            guild_id,
            json.dumps(asdict(settings)),
        )

    async def names(self, user_id: int) -> dict[int, str]:
        """By server."""
        found = await self._fetch("SELECT guild_id, name FROM members WHERE user_id = ?", user_id)
        return {row[0]: row[1] for row in found}

    def save_name(self, guild_id: int, person: Person) -> None:
        self._write(
            "INSERT INTO members VALUES (?, ?, ?) ON CONFLICT (user_id, guild_id) DO UPDATE SET name = excluded.name",
            person.id,
            guild_id,
            person.name,
        )

    def erase(self, user_id: int, alias: int) -> None:
        """What is only theirs goes. What others' records rest on stays, under an alias that is nobody's id."""
        for table in ("members", "careers"):
            self._write(f"DELETE FROM {table} WHERE user_id = ?", user_id)
        for table in ("rivalries", "conquests"):
            self._write(f"DELETE FROM {table} WHERE user_id = ? OR rival_id = ?", user_id, user_id)
        self._write("DELETE FROM meetings WHERE lower_id = ? OR higher_id = ?", user_id, user_id)
        # Whoever has loaded one of these rows with the old id must lose their race.
        self._write(
            "UPDATE tournaments SET version = version + 1"
            " WHERE id IN (SELECT tournament_id FROM entrants WHERE user_id = ?)",
            user_id,
        )
        for table, column in (
            ("matches", "challenger_id"),
            ("matches", "opponent_id"),
            ("tournaments", "opener_id"),
            ("tournaments", "champion_id"),
        ):
            self._write(f"UPDATE {table} SET {column} = ?, version = version + 1 WHERE {column} = ?", alias, user_id)
        for table in ("standings", "entrants"):
            self._write(f"UPDATE {table} SET user_id = ? WHERE user_id = ?", alias, user_id)

"""Names, settings, and taking a person out of everything."""

import json
from dataclasses import asdict

from bot.models.people import Person
from bot.models.settings import Settings
from bot.storage.backend import NEXT_VERSION, Queries
from bot.storage.packing import unpack_settings

# Erasure moves these versions on, so that whoever has loaded a row with the old id loses their race. On a match or
# a sign-up that was opened meanwhile it writes NULL instead, and so loses its own race and starts again.
_IF_CLOSED = "version = CASE WHEN ended_at IS NOT NULL THEN version + 1 END"
_LEAVE_TOURNAMENTS = """
    UPDATE tournaments SET version = CASE WHEN phase <> 'open' THEN version + 1 END
    WHERE id IN (SELECT tournament_id FROM entrants WHERE user_id = ?)
"""


class PeopleQueries(Queries):
    async def settings(self, guild_id: int) -> Settings:
        settings, _ = await self.settings_and_version(guild_id)
        return settings

    async def settings_and_version(self, guild_id: int) -> tuple[Settings, int]:
        found = await self._fetch("SELECT settings, version FROM guilds WHERE guild_id = ?", guild_id)
        if not found:
            return Settings(), 0
        [(settings, version)] = found
        return unpack_settings(settings), version

    def save_settings(self, guild_id: int, settings: Settings, version: int) -> None:
        packed = json.dumps(asdict(settings))
        if version:
            self._write(f"UPDATE guilds SET settings = ?, {NEXT_VERSION} WHERE guild_id = ?", packed, version, guild_id)
        else:
            self._write("INSERT INTO guilds (guild_id, settings) VALUES (?, ?)", guild_id, packed)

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

    async def name(self, guild_id: int, user_id: int) -> str | None:
        found = await self._fetch("SELECT name FROM members WHERE user_id = ? AND guild_id = ?", user_id, guild_id)
        return found[0][0] if found else None

    def rename(self, guild_id: int, person: Person) -> None:
        """Unlike `save_name`, it cannot bring back somebody who has just been erased."""
        self._write("UPDATE members SET name = ? WHERE user_id = ? AND guild_id = ?", person.name, person.id, guild_id)

    def erase(self, user_id: int, alias: int) -> None:
        """What is only theirs goes. What others' records rest on stays, under an alias that is nobody's id."""
        for table in ("members", "careers", "blocks", "daily_visits"):
            self._write(f"DELETE FROM {table} WHERE user_id = ?", user_id)
        for table in ("rivalries", "conquests"):
            self._write(f"DELETE FROM {table} WHERE user_id = ? OR rival_id = ?", user_id, user_id)
        self._write("DELETE FROM meetings WHERE lower_id = ? OR higher_id = ?", user_id, user_id)
        self._write(_LEAVE_TOURNAMENTS, user_id)
        for column in ("challenger_id", "opponent_id"):
            self._write(f"UPDATE matches SET {column} = ?, {_IF_CLOSED} WHERE {column} = ?", alias, user_id)
        self._write("UPDATE tournaments SET name = '' WHERE opener_id = ?", user_id)  # which they typed
        for column in ("opener_id", "champion_id"):
            self._write(
                f"UPDATE tournaments SET {column} = ?, version = version + 1 WHERE {column} = ?", alias, user_id
            )
        for table in ("standings", "ratings", "entrants"):
            self._write(f"UPDATE {table} SET user_id = ? WHERE user_id = ?", alias, user_id)
        # A ban stays, and covers the alias too, or that would turn up among the past champions.
        self._write(
            "INSERT INTO bans SELECT CAST(? AS BIGINT), guild_id, 1 FROM bans WHERE user_id = ?", alias, user_id
        )

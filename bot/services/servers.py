"""Settings, members' names, and the note of which commands Discord already has."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from bot.models.people import Action
from bot.models.refusal import Reason, Refusal
from bot.models.settings import OPTIONS, Settings
from bot.services.base import Service
from bot.services.champions import follow_settings
from bot.storage.transaction import Transaction


class Servers(Service):
    async def settings(self, guild_id: int) -> Settings:
        return await self._db.read().people.settings(guild_id)

    async def change_settings(self, action: Action, changes: Mapping[str, Any]) -> Settings:
        async def work(tx: Transaction, now: float) -> Settings:
            if not all(OPTIONS[name].accepts(value) for name, value in changes.items()):
                raise Refusal(Reason.BAD_OPTION)
            before, version = await tx.people.settings_and_version(action.guild_id)
            settings = replace(before, **changes)
            tx.people.save_settings(action.guild_id, settings, version)
            if changes.keys() & {"announcements", "champion_role"}:
                await follow_settings(tx, action, before, now)
            return settings

        return await self._act(action, work, queue=action.guild_id)

    async def refresh_name(self, action: Action) -> None:
        """Only a name that is already stored, so that merely looking leaves no trace of anybody."""
        stored = await self._db.read().people.name(action.guild_id, action.person.id)
        if stored is not None and stored != action.person.name:
            async with self._db.writing() as tx:
                tx.people.rename(action.guild_id, action.person)

    async def commands_are_noted(self, application_id: int, digest: str) -> bool:
        """Whether the commands with this digest are the ones last registered."""
        return await self._db.read().upkeep.has_commands(application_id, digest)

    async def note_commands(self, application_id: int, digest: str) -> None:
        async with self._db.writing() as tx:
            tx.upkeep.save_commands(application_id, digest)

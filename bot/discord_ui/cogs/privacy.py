"""A person's own data."""

import asyncio
from functools import partial

import discord
from discord import app_commands
from discord.app_commands import locale_str as _

from bot.discord_ui.client import Bot
from bot.discord_ui.cog import Cog
from bot.discord_ui.interactions.buttons import button
from bot.discord_ui.interactions.places import anywhere
from bot.discord_ui.interactions.workload import DATA_FILE
from bot.display import privacy
from bot.display.data_file import DataFile

_FILES_AT_ONCE = 2  # over all people, since each is in memory until it is uploaded


class Privacy(Cog):
    def __init__(self, bot: Bot) -> None:
        super().__init__(bot)
        self._room_for_a_file = asyncio.Semaphore(_FILES_AT_ONCE)

    @app_commands.command(description=_("Download or erase your own data"))
    @anywhere
    async def privacy(self, interaction: discord.Interaction) -> None:
        await self.replies.private(interaction, privacy.privacy)

    @button("download_data")
    async def download_data(self, interaction: discord.Interaction, part: int, after_id: int) -> None:
        self.bot.gate.limit_costly_work(interaction, DATA_FILE)
        await self.replies.think_in_private(interaction)
        async with self._room_for_a_file:
            file = await self._write_file(interaction, part, after_id)
            goes_on_after = file.last_id if file.is_full else None
            render = partial(privacy.own_data, download=file.finish(), part=part, goes_on_after=goes_on_after)
            await self.replies.private(interaction, render)

    @button("erase")
    async def erase(self, interaction: discord.Interaction) -> None:
        await self.replies.private(interaction, privacy.confirm_erasure)

    @button("erase_confirmed")
    async def erase_confirmed(self, interaction: discord.Interaction) -> None:
        self.bot.gate.limit_costly_work(interaction)
        await self.services.privacy.erase(interaction.user.id)
        await self.replies.private(interaction, privacy.erased, edit=True)

    @button("keep")
    async def keep(self, interaction: discord.Interaction) -> None:
        has_data = await self.services.privacy.has_data(interaction.user.id)
        await self.replies.private(interaction, partial(privacy.kept, has_data=has_data), edit=True)

    async def _write_file(self, interaction: discord.Interaction, part: int, after_id: int) -> DataFile:
        summary = await self.services.privacy.own_summary(interaction.user.id)
        file = await asyncio.to_thread(DataFile, summary, part, interaction.filesize_limit)
        async for games in self.services.privacy.own_games(interaction.user.id, after_id):
            await asyncio.to_thread(file.add, games)
            if file.is_full:
                break
        return file


async def setup(bot: Bot) -> None:
    await bot.add_cog(Privacy(bot))

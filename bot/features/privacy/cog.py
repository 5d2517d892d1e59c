"""The `/privacy` command and its buttons."""

import asyncio
from functools import partial

import discord
from discord import app_commands
from discord.app_commands import locale_str as _

from bot.core.languages import translatable
from bot.discord_ui.buttons import button
from bot.discord_ui.client import Bot, Cog
from bot.discord_ui.gate import Work
from bot.discord_ui.registration import anywhere
from bot.features.privacy import service, views
from bot.features.privacy.data_file import DataFile

FILE_UNDER_WAY = translatable("I'm still making your file. It will appear here as soon as it's ready.")
DATA_FILE = Work(1, FILE_UNDER_WAY)

_FILES_AT_ONCE = 2  # over all people, since each is in memory until it is uploaded


class Privacy(Cog):
    def __init__(self, bot: Bot) -> None:
        super().__init__(bot)
        self._room_for_a_file = asyncio.Semaphore(_FILES_AT_ONCE)

    @app_commands.command(description=_("Download or erase your own data"))
    @anywhere
    async def privacy(self, interaction: discord.Interaction) -> None:
        await self.replies.private(interaction, views.privacy)

    @button("download_data")
    async def download_data(self, interaction: discord.Interaction, part: int, after_id: int) -> None:
        """Send the caller one part of their data as a file. Its games begin after the one with the id `after_id`."""
        self.bot.gate.limit_costly_work(interaction, DATA_FILE)
        await self.replies.think_in_private(interaction)
        async with self._room_for_a_file:
            file = await self._write_file(interaction, part, after_id)
            goes_on_after = file.last_id if file.is_full else None
            render = partial(views.own_data, download=file.finish(), part=part, goes_on_after=goes_on_after)
            await self.replies.private(interaction, render)

    @button("erase")
    async def erase(self, interaction: discord.Interaction) -> None:
        """Ask the caller to confirm the erasure of their data. The error handler shows the question."""
        raise views.ERASURE_QUESTION.asked(self.bot.clock.now())

    @button("erase_confirmed")
    async def erase_confirmed(self, interaction: discord.Interaction, stamp: str = "") -> None:
        """Erase the caller's data after they have confirmed it, unless the question is out of date."""
        views.ERASURE_QUESTION.require_confirmed(stamp, self.bot.clock.now())
        self.bot.gate.limit_costly_work(interaction)
        await service.erase(self.db, interaction.user.id)
        self.bot.avatars.forget(interaction.user.id)
        await self.replies.private(interaction, views.erased, edit=True)

    @button("keep")
    async def keep(self, interaction: discord.Interaction) -> None:
        """Answer somebody who was asked about erasing their data, and chose to keep it."""
        has_data = await service.has_data(self.db.read(), interaction.user.id)
        await self.replies.private(interaction, partial(views.kept, has_data=has_data), edit=True)

    async def _write_file(self, interaction: discord.Interaction, part: int, after_id: int) -> DataFile:
        """Return a file of the caller's data, with as many of their games after `after_id` as fit.

        It is encoded and compressed on a thread, so that the bot goes on answering others.
        """
        summary = await service.own_summary(self.db.read(), interaction.user.id)
        file = await asyncio.to_thread(DataFile, summary, part, interaction.filesize_limit)
        async for games in service.own_games(self.db.read(), interaction.user.id, after_id):
            await asyncio.to_thread(file.add, games)
            if file.is_full:
                break
        return file

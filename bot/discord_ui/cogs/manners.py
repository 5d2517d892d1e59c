"""Refusing somebody's challenges."""

from functools import partial

import discord
from discord import app_commands
from discord.app_commands import locale_str as _

from bot.discord_ui.actions import action_of
from bot.discord_ui.client import Bot
from bot.discord_ui.cog import Cog
from bot.discord_ui.interactions.places import anywhere
from bot.display.blocks import block_list
from bot.models.refusal import Reason, Refusal


class Blocks(Cog):
    @app_commands.command(description=_("Refuse challenges from one person or everybody, or allow them again"))
    @app_commands.describe(player=_("Leave it out for everybody"))
    @anywhere
    async def block(self, interaction: discord.Interaction, player: discord.User | None = None) -> None:
        if player and (player.bot or player.id == interaction.user.id):
            raise Refusal(Reason.CANNOT_BLOCK)
        everybody, people = await self.services.blocks.toggle(action_of(interaction), player.id if player else None)
        await self.replies.private(interaction, partial(block_list, everybody=everybody, people=people))


async def setup(bot: Bot) -> None:
    await bot.add_cog(Blocks(bot))

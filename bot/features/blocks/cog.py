"""The `/block` command and its button."""

from functools import partial

import discord
from discord import app_commands
from discord.app_commands import locale_str as _

from bot.core.languages import translatable
from bot.core.refusals import Refusal
from bot.discord_ui.actions import action_of
from bot.discord_ui.buttons import button
from bot.discord_ui.client import Cog
from bot.discord_ui.registration import anywhere
from bot.features.blocks import service, views
from bot.games.store.barriers import EVERYBODY

CANNOT_BLOCK = translatable(
    "You can't block yourself or a bot. Pick someone else, or leave `player` out to see whom you block."
)


class Blocks(Cog):
    @app_commands.command(description=_("Refuse challenges from one person or everybody, or allow them again"))
    @app_commands.describe(player=_("Leave it out to see whom you block, or to block everybody"))
    @anywhere
    async def block(self, interaction: discord.Interaction, player: discord.User | None = None) -> None:
        """Block or unblock the player, if one is given, and show the caller's blocks."""
        if player and (player.bot or player.id == interaction.user.id):
            raise Refusal(CANNOT_BLOCK)
        action = action_of(interaction)
        if player:
            blocks = await service.change_block(self.db, action, player.id)
        else:
            blocks = await service.block_list(self.db.read(), action)
        await self.replies.private(interaction, partial(views.block_list, blocks=blocks))

    @button("block_everybody")
    async def block_everybody(self, interaction: discord.Interaction, block: int) -> None:
        """Refuse challenges from everybody if `block` is 1, or allow them again if it is 0."""
        blocks = await service.change_block(self.db, action_of(interaction), EVERYBODY, block=bool(block))
        await self.replies.private(interaction, partial(views.block_list, blocks=blocks), edit=True)

"""The `/play` command, whose buttons belong to the features that they lead to, and a check on `ping_role`."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import discord
from discord import app_commands
from discord.app_commands import locale_str as _

from bot.core import shared_buttons
from bot.core.languages import translatable
from bot.core.refusals import Refusal
from bot.core.wording import LazyText
from bot.discord_ui import ping_role
from bot.discord_ui.actions import action_of, is_outside_servers
from bot.discord_ui.buttons import button
from bot.discord_ui.client import Bot, Cog
from bot.discord_ui.registration import anywhere
from bot.features.lobby import service, views
from bot.storage import members

CANNOT_POST = translatable(
    "Only a moderator can post that, with the Manage Messages permission on a server that has me. Leave `post` out"
    " for your own panel."
)
NOT_EVERYONE = translatable("I never ping @everyone, so nothing is saved. Make a role for those who want a game.")


class Lobby(Cog):
    @app_commands.command(description=_("Start here: find a game, play today's deal, or learn in a minute"))
    @app_commands.describe(post=_("Post these buttons for everybody, to be pinned (moderators)"))
    @anywhere
    async def play(self, interaction: discord.Interaction, post: bool = False) -> None:
        """Show the caller their own panel, or let a moderator post the public one."""
        if not post:
            await self.panel(interaction)
        elif interaction.permissions.manage_messages and not is_outside_servers(interaction):
            await self.replies.announce(interaction, views.public_panel)
        else:
            raise Refusal(CANNOT_POST)

    @button(shared_buttons.PANEL)
    async def panel(self, interaction: discord.Interaction) -> None:
        """Show the caller, in private, their games, what is on in this channel, and the ways to start a game."""
        self.bot.gate.limit_costly_work(interaction)
        panel = await service.panel(self.db.read(), action_of(interaction))
        render = partial(views.panel, panel=panel, is_alone=interaction.context.dm_channel)
        await self.replies.private(interaction, render)


async def settings_note(bot: Bot, interaction: discord.Interaction, changes: Mapping[str, Any]) -> LazyText | None:
    """Return a warning for `/settings` if the server's `ping_role` would ping nobody.

    `changes` holds the settings that are about to be saved. Raise a Refusal if they make the role @everyone.
    """
    if "ping_role" not in changes:
        guild_id = action_of(interaction).guild_id
        settings = await members.settings(bot.db.read(), guild_id)
        if settings.ping_role and await ping_role.is_deleted(bot, guild_id, settings.ping_role):
            return views.role_is_deleted
        return None
    if not changes["ping_role"]:
        return None
    role = interaction.namespace.ping_role
    if role.is_default():
        raise Refusal(NOT_EVERYONE)
    if role.mentionable or interaction.app_permissions.mention_everyone:
        return None
    return views.cannot_mention

"""The commands that explain the game and the bot."""

from functools import partial
from typing import Any

import discord
from discord import app_commands
from discord.app_commands import locale_str as _

from bot.discord_ui.actions import action_of, is_click
from bot.discord_ui.client import Bot
from bot.discord_ui.cog import Cog
from bot.discord_ui.interactions.buttons import button
from bot.discord_ui.interactions.places import anywhere, works_anywhere
from bot.display import command_help, guides
from bot.models.people import Action

_ALL_A_NEWCOMER_NEEDS = ("challenge", "flip", "leaderboard")


class Guides(Cog):
    @app_commands.command(description=_("The rules, with examples"))
    @anywhere
    async def rules(self, interaction: discord.Interaction) -> None:
        await self.rules_page(interaction, 0)

    @button("rules")
    async def rules_page(self, interaction: discord.Interaction, page: int) -> None:
        self.bot.gate.limit_costly_work(interaction)
        settings = await self.services.servers.settings(action_of(interaction).guild_id)
        render = partial(guides.rules, page=page)
        await self.replies.private(interaction, render, edit=is_click(interaction), pictures=settings.pictures)

    @app_commands.command(description=_("What I can do"))
    @anywhere
    async def help(self, interaction: discord.Interaction) -> None:
        action = action_of(interaction)
        settings = await self.services.servers.settings(action.guild_id)
        render = partial(
            command_help.help_,
            commands=self._commands_for(action),
            turn_seconds=settings.turn_seconds,
            outside_servers=action.outside_servers,
        )
        await self.replies.private(interaction, render)

    @button("more_help")
    async def more_help(self, interaction: discord.Interaction) -> None:
        action = action_of(interaction)
        commands = self._commands_for(action)
        render = partial(command_help.more_help, commands=commands, outside_servers=action.outside_servers)
        await self.replies.private(interaction, render)

    def _commands_for(self, action: Action) -> dict[str, str]:
        """Those that work where it was asked, with their descriptions."""
        found = sorted(self.bot.tree.get_commands(type=discord.AppCommandType.chat_input), key=_place_in_help)
        return {each.name: each.description for each in found if works_anywhere(each) or not action.outside_servers}


def _place_in_help(command: app_commands.Command[Any, ..., Any] | app_commands.Group) -> tuple[bool, bool]:
    """A newcomer's three come first, and the admins' last."""
    return command.name not in _ALL_A_NEWCOMER_NEEDS, command.default_permissions is not None


async def setup(bot: Bot) -> None:
    await bot.add_cog(Guides(bot))

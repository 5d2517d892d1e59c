"""The commands that explain the game and the bot."""

from functools import partial

import discord
from discord import app_commands
from discord.app_commands import locale_str as _

from bot.discord_ui.actions import action_of, is_click
from bot.discord_ui.client import Bot
from bot.discord_ui.cog import Cog
from bot.discord_ui.interactions.buttons import button
from bot.discord_ui.interactions.places import anywhere, works_anywhere
from bot.display import guides


class Guides(Cog):
    @app_commands.command(description=_("The rules, with a worked round"))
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
        found = self.bot.tree.get_commands(type=discord.AppCommandType.chat_input)
        commands = {each.name: each.description for each in found if works_anywhere(each) or not action.outside_servers}
        render = partial(
            guides.help_, commands=commands, turn_seconds=settings.turn_seconds, outside_servers=action.outside_servers
        )
        await self.replies.private(interaction, render)


async def setup(bot: Bot) -> None:
    await bot.add_cog(Guides(bot))

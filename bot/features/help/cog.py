"""The commands that explain the game and the bot."""

from functools import partial
from typing import Any

import discord
from discord import app_commands
from discord.app_commands import locale_str as _

from bot.core import shared_buttons
from bot.core.people import Action
from bot.core.post import Render
from bot.discord_ui.actions import action_of, is_click
from bot.discord_ui.buttons import button
from bot.discord_ui.client import Cog
from bot.discord_ui.registration import anywhere, works_anywhere
from bot.features.help import learn, views
from bot.features.help.views import rules
from bot.storage import members

_ALL_A_NEWCOMER_NEEDS = ("play", "challenge", "flip", "leaderboard")


class Help(Cog):
    @app_commands.command(description=_("The rules, with examples"))
    @anywhere
    async def rules(self, interaction: discord.Interaction) -> None:
        await self.rules_page(interaction, 0)

    @button("rules")
    async def rules_page(self, interaction: discord.Interaction, page: int) -> None:
        await self._show(interaction, partial(rules, page=page), edit=is_click(interaction))

    @button(shared_buttons.LEARN)
    async def learn(self, interaction: discord.Interaction) -> None:
        learner = action_of(interaction).person
        await self._show(interaction, partial(learn.lesson, learner=learner, step=0), edit=False)

    @button("learn_step")
    async def learn_step(self, interaction: discord.Interaction, step: int) -> None:
        learner = action_of(interaction).person
        await self._show(interaction, partial(learn.lesson, learner=learner, step=step), edit=True)

    @button("learn_choice")
    async def learn_choice(self, interaction: discord.Interaction, place: int) -> None:
        learner = action_of(interaction).person
        await self._show(interaction, partial(learn.after_choice, learner=learner, place=place), edit=True)

    @app_commands.command(description=_("What I can do"))
    @anywhere
    async def help(self, interaction: discord.Interaction) -> None:
        await self.replies.private(
            interaction, partial(views.help_, commands=self._commands_for(action_of(interaction)))
        )

    @button("more_help")
    async def more_help(self, interaction: discord.Interaction) -> None:
        action = action_of(interaction)
        settings = await members.settings(self.db.read(), action.guild_id)
        render = partial(
            views.more_help,
            commands=self._commands_for(action),
            turn_seconds=settings.turn_seconds,
            outside_servers=action.outside_servers,
        )
        await self.replies.private(interaction, render)

    async def _show(self, interaction: discord.Interaction, render: Render, *, edit: bool) -> None:
        self.bot.gate.limit_costly_work(interaction)
        settings = await members.settings(self.db.read(), action_of(interaction).guild_id)
        await self.replies.private(interaction, render, edit=edit, pictures=settings.pictures)

    def _commands_for(self, action: Action) -> dict[str, str]:
        """Those that work where it was asked, with their descriptions."""
        found = sorted(self.bot.tree.get_commands(type=discord.AppCommandType.chat_input), key=_place_in_help)
        return {each.name: each.description for each in found if works_anywhere(each) or not action.outside_servers}


def _place_in_help(command: app_commands.Command[Any, ..., Any] | app_commands.Group) -> tuple[bool, bool, str]:
    """A newcomer's four come first, and the admins' last."""
    return command.name not in _ALL_A_NEWCOMER_NEEDS, command.default_permissions is not None, command.name

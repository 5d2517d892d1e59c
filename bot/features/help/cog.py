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
from bot.storage import members

_FIRST_COMMANDS = ("play", "challenge", "flip", "leaderboard")  # all that a newcomer needs


class Help(Cog):
    @app_commands.command(description=_("The rules, with examples"))
    @anywhere
    async def rules(self, interaction: discord.Interaction) -> None:
        await self.rules_page(interaction, 0)

    @button("rules")
    async def rules_page(self, interaction: discord.Interaction, page: int) -> None:
        """Show a page of the rules. A click turns the page in the message clicked."""
        await self._show(interaction, partial(views.rules, page=page), edit=is_click(interaction))

    @button(shared_buttons.LEARN)
    async def learn(self, interaction: discord.Interaction) -> None:
        """Start the tutorial, in a new private message."""
        learner = action_of(interaction).person
        await self._show(interaction, partial(learn.lesson, learner=learner, step=0), edit=False)

    @button("learn_step")
    async def learn_step(self, interaction: discord.Interaction, step: int) -> None:
        """Show this step of the tutorial, in the message clicked."""
        learner = action_of(interaction).person
        await self._show(interaction, partial(learn.lesson, learner=learner, step=step), edit=True)

    @button("learn_choice")
    async def learn_choice(self, interaction: discord.Interaction, place: int) -> None:
        """Show how the tutorial's last round goes if the learner keeps the card at this place in their hand."""
        learner = action_of(interaction).person
        await self._show(interaction, partial(learn.after_choice, learner=learner, place=place), edit=True)

    @app_commands.command(description=_("What I can do"))
    @anywhere
    async def help(self, interaction: discord.Interaction) -> None:
        commands = self._commands_for(action_of(interaction))
        await self.replies.private(interaction, partial(views.help_, commands=commands))

    @button("more_help")
    async def more_help(self, interaction: discord.Interaction) -> None:
        """Show the longer help, with the commands and the time for a turn that apply here."""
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
        """Answer in private with a page of the rules or the tutorial, with pictures if the server has them on."""
        self.bot.gate.limit_costly_work(interaction)
        settings = await members.settings(self.db.read(), action_of(interaction).guild_id)
        await self.replies.private(interaction, render, edit=edit, pictures=settings.pictures)

    def _commands_for(self, action: Action) -> dict[str, str]:
        """Return the description by the name of each slash command that works where the caller is."""
        commands = sorted(self.bot.tree.get_commands(type=discord.AppCommandType.chat_input), key=_order_in_help)
        if action.outside_servers:
            commands = [command for command in commands if works_anywhere(command)]
        return {command.name: command.description for command in commands}


def _order_in_help(command: app_commands.Command[Any, ..., Any] | app_commands.Group) -> tuple[bool, bool, str]:
    """Return a sort key that puts a newcomer's commands first and the admins' last, each group by name."""
    is_for_newcomers = command.name in _FIRST_COMMANDS
    is_for_admins = command.default_permissions is not None
    return not is_for_newcomers, is_for_admins, command.name

"""What every command, and every click on a button of ours, passes first."""

import asyncio
from contextlib import suppress
from typing import Any

import discord

from bot.discord_ui.actions import action_of
from bot.discord_ui.interactions.errors import ErrorHandler
from bot.discord_ui.interactions.places import works_anywhere
from bot.discord_ui.interactions.rate_limit import UserRateLimit
from bot.discord_ui.interactions.workload import LOOK_UP, Work, Workload
from bot.discord_ui.sending.response import Response
from bot.models.people import Action
from bot.models.refusal import Reason, Refusal
from bot.services import Services
from bot.storage.backend import StorageError

_NAME_SECONDS = 0.25  # the longest that a command waits for its caller's name to be refreshed


class Gate:
    def __init__(self, services: Services, errors: ErrorHandler) -> None:
        self._servers = services.servers
        self._rate_limit = UserRateLimit(services.clock)
        self._workload = Workload()
        self._errors = errors
        self.under_way: set[asyncio.Task[Any]] = set()  # a shutdown waits for these

    async def admit(self, interaction: discord.Interaction) -> bool:
        """Call it in the task that will answer. If it returns False, the person has been told why."""
        task = asyncio.current_task()
        assert task
        self.under_way.add(task)
        task.add_done_callback(self.under_way.discard)
        suggesting = interaction.type is discord.InteractionType.autocomplete
        if not suggesting:
            Response.to(interaction).defer_if_slow(task)
        try:
            action = action_of(interaction)
            if action.outside_servers and interaction.command and not works_anywhere(interaction.command):
                raise Refusal(Reason.SERVERS_ONLY)
            if not self._rate_limit.admits(action.person.id):
                raise Refusal(Reason.TOO_FAST)
        except Refusal as refusal:
            await self._errors.handle(interaction, refusal)
            return False
        if interaction.type is discord.InteractionType.application_command:
            await self._refresh_name(action)
        return True

    def limit_costly_work(self, interaction: discord.Interaction, work: Work = LOOK_UP) -> None:
        """Call it before drawing, replaying or searching, and never for a move.

        It raises a Refusal if the person has too much under way. Otherwise this counts until its handler ends.
        """
        self._workload.claim(interaction.user.id, work)

    async def _refresh_name(self, action: Action) -> None:
        """If the database is in trouble, the name can wait for the next command."""
        with suppress(StorageError, TimeoutError):
            async with asyncio.timeout(_NAME_SECONDS):
                await self._servers.refresh_name(action)

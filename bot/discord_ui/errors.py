"""The one error handler, for commands and clicks alike."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from math import ceil
from typing import Any

import discord
from discord import app_commands

from bot.core import refusals
from bot.core.questions import NeedsConfirming
from bot.core.refusals import Closed, Refusal
from bot.discord_ui.actions import is_click, is_click_in_private, is_outside_servers
from bot.discord_ui.monitor import Monitor
from bot.discord_ui.sending.errors import REQUEST_ERRORS
from bot.discord_ui.sending.replies import Replies
from bot.discord_ui.sending.response import Response
from bot.storage.backend import CommitInDoubt, StorageError
from bot.storage.database import AlreadyHandled

log = logging.getLogger(__name__)

_NEEDED_PERMISSIONS = {"manage_messages": refusals.NEEDS_MANAGE_MESSAGES, "manage_guild": refusals.NEEDS_MANAGE_SERVER}


class ErrorHandler:
    """The last stop of every exception that a command or a click raises."""

    def __init__(self, replies: Replies, monitor: Monitor) -> None:
        self._replies = replies
        self._monitor = monitor
        # A feature may answer its own kinds of exception, wherever they are raised.
        self.answers: dict[type[Exception], Callable[[discord.Interaction, Any], Awaitable[None]]] = {}

    async def handle(self, interaction: discord.Interaction, error: Exception) -> None:
        """Answer an interaction whose handler raised `error`, usually by telling the person in private why."""
        if isinstance(error, app_commands.CommandInvokeError):
            error = error.original
        if isinstance(error, AlreadyHandled):  # another process has acted on it, and will answer
            await Response.to(interaction).withdraw()
        elif isinstance(error, NeedsConfirming):
            is_on_question = error.is_asked_again and is_click_in_private(interaction)
            await self._replies.private(interaction, error.render, edit=is_on_question)
        elif answer := self.answers.get(type(error)):
            try:
                await answer(interaction, error)
            except Exception as next_error:
                await self.handle(interaction, next_error)
        else:
            refusal = _refusal_for_expected(error)
            if not refusal:
                refusal = self._report_unexpected(interaction, error)
            await self._send_refusal(interaction, refusal)

    async def _send_refusal(self, interaction: discord.Interaction, refusal: Refusal) -> None:
        """Show a refusal in private, unless an answer has been tried already. An autocomplete gets no suggestions."""
        if interaction.type is discord.InteractionType.autocomplete:
            with suppress(*REQUEST_ERRORS):
                await interaction.response.autocomplete([])
            return
        if Response.to(interaction).attempted:
            return  # after the answer only recording it can fail, and the scheduler makes up for that
        # Outside servers a message outlives its token, so only a click can take its buttons away.
        is_stale = isinstance(refusal, Closed) and is_click(interaction) and is_outside_servers(interaction)
        await self._replies.private(interaction, refusal.render, edit=is_stale)

    def _report_unexpected(self, interaction: discord.Interaction, error: Exception) -> Refusal:
        """Log and count a database failure or a bug, and return the refusal that tells the person of it."""
        name = Response.to(interaction).name
        if isinstance(error, StorageError):
            self._monitor.failed("storage")
            log.warning("The database failed during %s: %s", name, error)
            if isinstance(error, CommitInDoubt):
                return Refusal(refusals.MAYBE_SAVED)
            return Refusal(refusals.NOT_SAVED)
        self._monitor.failed("unexpected")
        log.error("Unexpected error in %s", name, exc_info=error)
        return Refusal(refusals.BROKEN)


def _refusal_for_expected(error: Exception) -> Refusal | None:
    """Return the refusal for an error that is nobody's bug, such as a cooldown, or None for any other error."""
    match error:
        case Refusal():
            return error
        case app_commands.CommandOnCooldown():
            return Refusal(refusals.COOLDOWN, seconds=ceil(error.retry_after))
        case app_commands.MissingPermissions():
            return Refusal(_NEEDED_PERMISSIONS.get(error.missing_permissions[0], refusals.NOT_ALLOWED))
        case app_commands.CheckFailure():
            return Refusal(refusals.NOT_ALLOWED)
        case app_commands.CommandNotFound() | app_commands.CommandSignatureMismatch():
            return Refusal(refusals.OUTDATED)
        case app_commands.TransformerError():
            return Refusal(refusals.BAD_OPTION)
    return None

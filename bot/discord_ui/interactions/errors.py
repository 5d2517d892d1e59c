"""The one error handler, for commands and clicks alike."""

import logging
from contextlib import suppress
from functools import partial
from math import ceil

import discord
from discord import app_commands

from bot.discord_ui.actions import is_click, is_outside_servers
from bot.discord_ui.monitor import Monitor
from bot.discord_ui.sending.boards.answering import BoardKeeper
from bot.discord_ui.sending.errors import REQUEST_ERRORS
from bot.discord_ui.sending.replies import Replies
from bot.discord_ui.sending.response import Response
from bot.display import refusals
from bot.models.match import TooLate
from bot.models.refusal import Reason, Refusal
from bot.services.base import AlreadyHandled
from bot.storage.backend import CommitInDoubt, StorageError

log = logging.getLogger(__name__)

_NEEDED_PERMISSIONS = {"manage_messages": Reason.NEEDS_MANAGE_MESSAGES, "manage_guild": Reason.NEEDS_MANAGE_SERVER}
_STALE_OFFER = (Reason.OFFER_LAPSED, Reason.OFFER_CLOSED)


class ErrorHandler:
    def __init__(self, replies: Replies, boards: BoardKeeper, monitor: Monitor) -> None:
        self._replies = replies
        self._boards = boards
        self._monitor = monitor

    async def handle(self, interaction: discord.Interaction, error: Exception) -> None:
        if isinstance(error, app_commands.CommandInvokeError):
            error = error.original
        if isinstance(error, AlreadyHandled):
            await Response.to(interaction).withdraw()
        elif isinstance(error, TooLate):
            try:
                await self._boards.show_too_late(interaction, error.match)
            except Exception as next_error:
                await self.handle(interaction, next_error)
        else:
            await self._refuse(interaction, _expected(error) or self._logged(interaction, error))

    async def _refuse(self, interaction: discord.Interaction, refusal: Refusal) -> None:
        if interaction.type is discord.InteractionType.autocomplete:
            with suppress(*REQUEST_ERRORS):
                await interaction.response.autocomplete([])
        # After the answer only a note about the board can fail, and the scheduler makes up for that.
        elif not Response.to(interaction).attempted:
            # Outside servers a challenge outlives its token, so only a click can take its buttons away.
            is_stale = refusal.reason in _STALE_OFFER and is_click(interaction) and is_outside_servers(interaction)
            await self._replies.private(interaction, partial(refusals.refusal, refused=refusal), edit=is_stale)

    def _logged(self, interaction: discord.Interaction, error: Exception) -> Refusal:
        name = Response.to(interaction).name
        if isinstance(error, StorageError):
            self._monitor.failed("storage")
            log.warning("The database failed during %s: %s", name, error)
            return Refusal(Reason.MAYBE_SAVED if isinstance(error, CommitInDoubt) else Reason.NOT_SAVED)
        self._monitor.failed("unexpected")
        log.error("Unexpected error in %s", name, exc_info=error)
        return Refusal(Reason.BROKEN)


def _expected(error: Exception) -> Refusal | None:
    """The refusal for an error that is nobody's bug."""
    match error:
        case Refusal():
            return error
        case app_commands.CommandOnCooldown():
            return Refusal(Reason.COOLDOWN, seconds=ceil(error.retry_after))
        case app_commands.MissingPermissions():
            return Refusal(_NEEDED_PERMISSIONS.get(error.missing_permissions[0], Reason.NOT_ALLOWED))
        case app_commands.CheckFailure():
            return Refusal(Reason.NOT_ALLOWED)
        case app_commands.CommandNotFound() | app_commands.CommandSignatureMismatch():
            return Refusal(Reason.OUTDATED)
        case app_commands.TransformerError():
            return Refusal(Reason.BAD_OPTION)
    return None

"""Getting one answer to Discord within its three seconds, deferring only if the work is slow."""

import asyncio
from contextlib import suppress
from typing import Any

import discord

from bot.discord_ui.faults import FAILURES, Fault, fault_of
from bot.discord_ui.payloads import as_edit

# The rest of the three seconds is for the interaction's way here and the deferral's way back.
DEFER_AFTER_SECONDS = 1.8


class Reply:
    def __init__(self, interaction: discord.Interaction[Any]) -> None:
        self._interaction = interaction
        self.is_click = interaction.type is discord.InteractionType.component
        self._timer = asyncio.get_running_loop().call_later(DEFER_AFTER_SECONDS, self._start_deferring)
        self._deferring: asyncio.Task[None] | None = None
        self.attempted = False

    async def send(self, message: dict[str, Any], *, private: bool) -> int | None:
        """Answer with a new message. Returns its id, or None if it is not certain to be on show."""
        interaction = self._interaction
        if not await self._was_deferred():
            try:
                return (await interaction.response.send_message(**message, ephemeral=private)).message_id
            except discord.HTTPException as error:
                if fault_of(error) is not Fault.ALREADY_ANSWERED:
                    raise
                return None if private else await self._earlier_answer()
        if self.is_click:
            return (await interaction.followup.send(**message, ephemeral=private, wait=True)).id
        if private:
            return (await interaction.edit_original_response(**as_edit(message))).id
        # A follow-up would fill the private placeholder and stay private, so the placeholder is filled first.
        await interaction.edit_original_response(content="✅")
        sent = await interaction.followup.send(**message, wait=True)
        await self.withdraw()
        return sent.id

    async def edit(self, message: dict[str, Any]) -> int | None:
        """Answer a click by changing the clicked message."""
        assert self._interaction.message
        if await self._was_deferred():
            await self._interaction.edit_original_response(**as_edit(message))
        else:
            try:
                await self._interaction.response.edit_message(**as_edit(message))
            except discord.HTTPException as error:
                if fault_of(error) is not Fault.ALREADY_ANSWERED:
                    raise
                return None  # answered, but perhaps by another process's deferral
        return self._interaction.message.id

    async def withdraw(self) -> None:
        """Leave nothing of ours: no deferral to come, and no placeholder."""
        with suppress(*FAILURES):
            if await self._was_deferred() and not self.is_click and self._interaction.response.is_done():
                await self._interaction.delete_original_response()

    def close(self) -> None:
        self._timer.cancel()

    def _start_deferring(self) -> None:
        self._deferring = asyncio.create_task(self._defer())

    async def _defer(self) -> None:
        # Privately, since the answer may yet be a refusal. On a click it shows nothing at all.
        # If it fails, the answer that follows finds out whether the token is dead.
        with suppress(*FAILURES):
            await self._interaction.response.defer(ephemeral=True)

    async def _was_deferred(self) -> bool:
        self._timer.cancel()
        self.attempted = True
        if self._deferring:
            await self._deferring
        return self._deferring is not None

    async def _earlier_answer(self) -> int | None:
        """Usually our own first try, whose response was lost. Another process's placeholder does not count."""
        earlier = await self._interaction.original_response()
        return None if earlier.flags.ephemeral else earlier.id

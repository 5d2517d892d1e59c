"""Getting one answer to Discord within its three seconds, deferring only if the work is slow."""

import asyncio
from contextlib import suppress
from enum import Enum, auto
from typing import Any

import discord
from discord.http import Route
from discord.webhook.async_ import async_context, interaction_message_response_params

from bot.discord_ui.faults import FAILURES, Fault, fault_of
from bot.discord_ui.payloads import as_edit

# The rest of the three seconds is for the interaction's way here and the deferral's way back.
DEFER_AFTER_SECONDS = 1.8


class Way(Enum):
    PRIVATE = auto()
    PUBLIC = auto()
    PUBLIC_TO_KEEP = auto()  # its id is wanted, to edit it later
    EDIT = auto()  # of the clicked message


class Reply:
    def __init__(self, interaction: discord.Interaction[Any]) -> None:
        self._interaction = interaction
        self._timer = asyncio.get_running_loop().call_later(DEFER_AFTER_SECONDS, self._start_deferring)
        self._deferring: asyncio.Task[None] | None = None
        self.is_click = interaction.type is discord.InteractionType.component
        self.attempted = False

    async def send(self, message: dict[str, Any], way: Way) -> int | None:
        """Returns the id of the message on show (0 if it was not wanted), or None if it may not be on show."""
        self._timer.cancel()
        self.attempted = True
        if self._deferring:
            await self._deferring
            return await self._after_deferral(message, way)
        try:
            return await self._first_response(message, way)
        except discord.HTTPException as error:
            if fault_of(error) is not Fault.ALREADY_ANSWERED:
                raise
        if way in (Way.PRIVATE, Way.EDIT):
            return None
        # Usually by our own first try, whose response was lost. Another process's deferral does not count.
        earlier = await self._interaction.original_response()
        return None if earlier.flags.ephemeral or earlier.id == self._clicked_id(Way.EDIT) else earlier.id

    async def withdraw(self) -> None:
        """Leave nothing of ours: no deferral to come, and no placeholder."""
        self._timer.cancel()
        if self._deferring:
            await self._deferring
        with suppress(*FAILURES):
            if not self.is_click and self._interaction.response.is_done():
                await self._interaction.delete_original_response()

    def close(self) -> None:
        self._timer.cancel()

    async def _first_response(self, message: dict[str, Any], way: Way) -> int:
        """`interaction.response` would ask for the message back and parse it, which is a tenth of a flip's CPU."""
        interaction, kind = self._interaction, discord.InteractionResponseType.channel_message
        if way is Way.EDIT:
            message, kind = as_edit(message), discord.InteractionResponseType.message_update
        elif way is Way.PRIVATE:
            message = {**message, "flags": discord.MessageFlags(ephemeral=True)}
        body = interaction_message_response_params(
            type=kind.value, previous_allowed_mentions=interaction.client.allowed_mentions, **message
        )
        path = "/interactions/{webhook_id}/{webhook_token}/callback"
        response = await async_context.get().request(
            Route("POST", path, webhook_id=interaction.id, webhook_token=interaction.token),
            session=interaction._session,
            payload=body.payload,
            multipart=body.multipart,
            files=body.files,
            params={"with_response": "1"} if way is Way.PUBLIC_TO_KEEP else None,
        )
        if way is Way.PUBLIC_TO_KEEP:
            return int(response["interaction"].get("response_message_id") or 0)
        return self._clicked_id(way)

    async def _after_deferral(self, message: dict[str, Any], way: Way) -> int:
        interaction = self._interaction
        if way is (Way.EDIT if self.is_click else Way.PRIVATE):
            await interaction.edit_original_response(**as_edit(message))
            return self._clicked_id(way)
        if not self.is_click:
            # A follow-up would fill the private placeholder and stay private, so the placeholder is filled first.
            await interaction.edit_original_response(content="✅")
        sent = await interaction.followup.send(**message, ephemeral=way is Way.PRIVATE, wait=True)
        await self.withdraw()
        return sent.id

    def _clicked_id(self, way: Way) -> int:
        return self._interaction.message.id if self._interaction.message and way is Way.EDIT else 0

    def _start_deferring(self) -> None:
        self._deferring = asyncio.create_task(self._defer())

    async def _defer(self) -> None:
        # Privately, since the answer may yet be a refusal. On a click it shows nothing at all.
        # If it fails, the answer that follows finds out whether the token is dead.
        with suppress(*FAILURES):
            await self._interaction.response.defer(ephemeral=True)

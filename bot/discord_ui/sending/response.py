"""Getting one answer to Discord within its three seconds, deferring only if the work is slow."""

import asyncio
import time
from contextlib import suppress
from enum import Enum, auto
from typing import Any

import discord

from bot.discord_ui.sending.errors import REQUEST_ERRORS, ErrorKind, SendFailed, kind_of
from bot.discord_ui.sending.messages import Message

# The rest of the three seconds is for the interaction's way here and the deferral's way back.
DEFER_AFTER_SECONDS = 1.8


class Answer(Enum):
    PRIVATE = auto()
    PUBLIC = auto()
    EDIT = auto()  # of the clicked message
    ADDITION = auto()  # in private, after one of the others


class Response:
    """How far the answer to one interaction has got."""

    def __init__(self, interaction: discord.Interaction) -> None:
        self._interaction = interaction
        self._deferral: asyncio.Task[None] | None = None
        self._found_placeholder = False
        self.name = interaction.command.qualified_name if interaction.command else "unknown"
        self.began = time.monotonic()
        self.attempted = False
        self.followed_up = False  # the answer is a follow-up, and not the original response
        self.forced_private = False  # it was to be public, but Discord showed it to the caller alone

    @classmethod
    def to(cls, interaction: discord.Interaction) -> "Response":
        if "response" not in interaction.extras:
            interaction.extras["response"] = cls(interaction)
        response: Response = interaction.extras["response"]
        return response

    def defer_if_slow(self, handler: asyncio.Task[Any]) -> None:
        timer = asyncio.get_running_loop().call_later(DEFER_AFTER_SECONDS, self._start_deferring)
        handler.add_done_callback(lambda _: timer.cancel())

    async def send(self, message: Message, answer: Answer) -> int:
        """Returns the id of the message that shows it."""
        await self._stop_deferring()
        response = self._interaction.response
        if answer is Answer.ADDITION:
            return (await self._interaction.followup.send(**message.for_send(private=True), wait=True)).id
        if not self._deferral and not response.is_done():
            try:
                return await self._first_response(message, answer)
            except discord.HTTPException as error:
                if kind_of(error) is not ErrorKind.ALREADY_ANSWERED:
                    raise
            for file in message.files:
                file.reset()
        # It was acknowledged, but we did not hear so: by a try of ours whose response was lost, or by another process.
        if not response.is_done() and (message_id := await self._earlier_answer(answer)):
            return message_id
        return await self._after_deferral(message, answer)

    async def withdraw(self) -> None:
        """Leave nothing of ours: no deferral to come, and no placeholder."""
        await self._stop_deferring()
        if self._has_placeholder:
            with suppress(*REQUEST_ERRORS):
                await self._interaction.delete_original_response()

    @property
    def _has_placeholder(self) -> bool:
        """A deferred command shows "thinking". A deferred click shows nothing."""
        thinking = self._interaction.response.type is discord.InteractionResponseType.deferred_channel_message
        return thinking or self._found_placeholder

    async def _first_response(self, message: Message, answer: Answer) -> int:
        response = self._interaction.response
        if answer is Answer.EDIT:
            assert self._interaction.message
            await response.edit_message(**message.for_edit())
            return self._interaction.message.id
        sent = await response.send_message(**message.for_send(private=answer is Answer.PRIVATE))
        self.forced_private = answer is Answer.PUBLIC and sent.is_ephemeral()
        return sent.message_id or (await self._interaction.original_response()).id

    async def _after_deferral(self, message: Message, answer: Answer) -> int:
        interaction = self._interaction
        if answer is Answer.EDIT or (answer is Answer.PRIVATE and self._has_placeholder):
            return (await interaction.edit_original_response(**message.for_edit())).id
        if self._has_placeholder:
            # A follow-up would fill the private placeholder and stay private, so the placeholder is filled first.
            with suppress(discord.NotFound):  # another process has withdrawn it
                await interaction.edit_original_response(content="✅")
        sent = await interaction.followup.send(**message.for_send(private=answer is Answer.PRIVATE), wait=True)
        self.followed_up = True
        self.forced_private = answer is Answer.PUBLIC and sent.flags.ephemeral
        await self.withdraw()
        return sent.id

    async def _earlier_answer(self, answer: Answer) -> int | None:
        """The id of the public answer that is already there. None if the interaction was only deferred."""
        if answer is Answer.EDIT:
            return None  # making the same edit twice does no harm
        try:
            earlier = await self._interaction.original_response()
        except discord.NotFound:
            return None
        clicked = self._interaction.message
        if earlier.flags.loading or (clicked and clicked.id == earlier.id):
            self._found_placeholder = earlier.flags.loading
            return None
        if answer is Answer.PUBLIC and not earlier.flags.ephemeral:
            return earlier.id
        raise SendFailed(ErrorKind.ALREADY_ANSWERED)

    def _start_deferring(self) -> None:
        if not self.attempted and not self._interaction.response.is_done():
            self._deferral = asyncio.create_task(self._defer())

    async def _stop_deferring(self) -> None:
        self.attempted = True
        if self._deferral:
            await self._deferral

    async def _defer(self) -> None:
        # Privately, since the answer may yet be a refusal.
        # If it fails, the answer that follows finds out whether the token is dead.
        with suppress(discord.InteractionResponded, *REQUEST_ERRORS):
            await self._interaction.response.defer(ephemeral=True)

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
    """The ways to answer an interaction."""

    PRIVATE = auto()
    PUBLIC = auto()
    EDIT = auto()  # of the clicked message
    FOLLOW_UP = auto()  # in private, after one of the others


class Response:
    """The state of the answer to one interaction, which decides by which request it can still be sent."""

    def __init__(self, interaction: discord.Interaction) -> None:
        self._interaction = interaction
        self._deferral: asyncio.Task[None] | None = None
        self._found_placeholder = False
        self.name = interaction.command.qualified_name if interaction.command else "unknown"  # for logs and metrics
        self.began = time.monotonic()
        self.attempted = False  # an answer has been tried or withdrawn, so no deferral may start
        self.followed_up = False  # the answer is a follow-up, and not the original response
        self.forced_private = False  # it was to be public, but Discord showed it to the caller alone

    @classmethod
    def to(cls, interaction: discord.Interaction) -> "Response":
        """Return the interaction's one Response, which is made on first use and kept in its `extras`."""
        if "response" not in interaction.extras:
            interaction.extras["response"] = cls(interaction)
        response: Response = interaction.extras["response"]
        return response

    def defer_if_slow(self, handler: asyncio.Task[Any]) -> None:
        """Arrange to defer the interaction if its handler has neither answered nor ended in time."""
        timer = asyncio.get_running_loop().call_later(DEFER_AFTER_SECONDS, self._start_deferring)
        handler.add_done_callback(lambda _: timer.cancel())

    async def send(self, message: Message, answer: Answer) -> int:
        """Send the answer by whichever request the interaction's state allows, and return the id of its message."""
        await self._stop_deferring()
        response = self._interaction.response
        if answer is Answer.FOLLOW_UP:
            sent = await self._interaction.followup.send(**message.for_send(private=True), wait=True)
            return sent.id

        if not self._deferral and not response.is_done():
            try:
                return await self._send_first_response(message, answer)
            except discord.HTTPException as error:
                if kind_of(error) is not ErrorKind.ALREADY_ANSWERED:
                    raise
            for file in message.files:
                file.reset()  # the refused request has read it

        if not response.is_done():
            # It may have been acknowledged unheard: by a try of ours whose response was lost, or by another process.
            earlier_id = await self._find_earlier_answer(answer)
            if earlier_id:
                return earlier_id
        return await self._send_after_deferral(message, answer)

    async def withdraw(self) -> None:
        """Prevent any deferral still to come, and delete the "thinking" placeholder if there is one."""
        await self._stop_deferring()
        if self._has_placeholder:
            with suppress(*REQUEST_ERRORS):
                await self._interaction.delete_original_response()

    @property
    def _has_placeholder(self) -> bool:
        """Return whether Discord shows a "thinking" message. A deferred command has one, and a deferred click none."""
        is_thinking = self._interaction.response.type is discord.InteractionResponseType.deferred_channel_message
        return is_thinking or self._found_placeholder

    async def _send_first_response(self, message: Message, answer: Answer) -> int:
        """Answer an interaction that has not been acknowledged yet, and return the id of the message."""
        response = self._interaction.response
        if answer is Answer.EDIT:
            assert self._interaction.message
            await response.edit_message(**message.for_edit())
            return self._interaction.message.id
        sent = await response.send_message(**message.for_send(private=answer is Answer.PRIVATE))
        self.forced_private = answer is Answer.PUBLIC and sent.is_ephemeral()
        if sent.message_id:
            return sent.message_id
        original = await self._interaction.original_response()
        return original.id

    async def _send_after_deferral(self, message: Message, answer: Answer) -> int:
        """Answer a deferred interaction by an edit or a follow-up, and return the id of the message."""
        interaction = self._interaction
        if answer is Answer.EDIT or (answer is Answer.PRIVATE and self._has_placeholder):
            edited = await interaction.edit_original_response(**message.for_edit())
            return edited.id

        if self._has_placeholder:
            # A follow-up would fill the private placeholder and stay private, so the placeholder is filled first.
            with suppress(discord.NotFound):  # another process has withdrawn it
                await interaction.edit_original_response(content="✅")
        sent = await interaction.followup.send(**message.for_send(private=answer is Answer.PRIVATE), wait=True)
        self.followed_up = True
        self.forced_private = answer is Answer.PUBLIC and sent.flags.ephemeral
        await self.withdraw()
        return sent.id

    async def _find_earlier_answer(self, answer: Answer) -> int | None:
        """Return the id of a public answer that the interaction has already, or None if ours is still to be sent.

        Raise SendFailed if it has an answer that cannot stand for ours, because either of the two is private.
        """
        if answer is Answer.EDIT:
            return None  # making the same edit twice does no harm
        try:
            earlier = await self._interaction.original_response()
        except discord.NotFound:
            return None
        clicked = self._interaction.message
        is_the_message_clicked = clicked is not None and clicked.id == earlier.id
        if earlier.flags.loading or is_the_message_clicked:  # the interaction was only deferred
            self._found_placeholder = earlier.flags.loading
            return None
        if answer is Answer.PUBLIC and not earlier.flags.ephemeral:
            return earlier.id
        raise SendFailed(ErrorKind.ALREADY_ANSWERED)

    def _start_deferring(self) -> None:
        """Defer the interaction in the background, unless its answer has begun."""
        if not self.attempted and not self._interaction.response.is_done():
            self._deferral = asyncio.create_task(self._defer())

    async def _stop_deferring(self) -> None:
        """Let no deferral start from here on, and wait for one that is under way."""
        self.attempted = True
        if self._deferral:
            await self._deferral

    async def _defer(self) -> None:
        """Defer the interaction, in private since the answer may yet be a refusal.

        A failure is ignored: the answer that follows finds out whether the token is dead.
        """
        with suppress(discord.InteractionResponded, *REQUEST_ERRORS):
            await self._interaction.response.defer(ephemeral=True)

"""The ways in which a cog answers with a post."""

import asyncio
import time
from contextlib import suppress
from functools import partial
from weakref import WeakValueDictionary

import discord

from bot.core.people import Action
from bot.core.places import Place
from bot.core.post import Render
from bot.core.settings import Settings
from bot.core.wording import Wording
from bot.discord_ui.actions import action_of, is_click
from bot.discord_ui.monitor import Monitor
from bot.discord_ui.sending.channels import ChannelSender
from bot.discord_ui.sending.delivery import Delivery, Sent
from bot.discord_ui.sending.errors import REQUEST_ERRORS, ErrorKind, SendFailed
from bot.discord_ui.sending.response import Answer, Response
from bot.storage import members
from bot.storage.database import Database

_ANSWERS_IN_A_TURN = 6


class Replies:
    def __init__(self, db: Database, delivery: Delivery, channels: ChannelSender, monitor: Monitor) -> None:
        self._db = db
        self._delivery = delivery
        self._channels = channels
        self._monitor = monitor
        self._queues: WeakValueDictionary[int, asyncio.Semaphore] = WeakValueDictionary()

    async def private(
        self, interaction: discord.Interaction, render: Render, *, edit: bool = False, pictures: bool = False
    ) -> None:
        """For the caller alone, in their own language. With `edit`, it replaces the message clicked."""
        await self.wait_turn(interaction)
        words = Wording(interaction.locale.value, pictures=pictures)
        with suppress(SendFailed):
            await self.send(interaction, render, words, Answer.EDIT if edit else Answer.PRIVATE)

    async def add(self, interaction: discord.Interaction, render: Render) -> None:
        """One more message for the caller alone, once they have had their answer."""
        if interaction.response.is_done():
            with suppress(SendFailed):
                request = partial(Response.to(interaction).send, answer=Answer.ADDITION)
                await self._delivery.message(request, render, Wording(interaction.locale.value), "a follow-up")

    async def public(self, interaction: discord.Interaction, render: Render) -> None:
        """For the channel, in the server's language. Nothing keeps it current, and a click edits it in place."""
        await self._in_channel(interaction, render, None, edit=is_click(interaction))

    async def announce(self, interaction: discord.Interaction, render: Render) -> bool:
        """Like `public`, but always a new message. False if the channel did not get it."""
        was_sent = await self._in_channel(interaction, render, None, edit=False)
        return was_sent and not Response.to(interaction).forced_private

    async def tell_channel(self, interaction: discord.Interaction, render: Render) -> None:
        """Post in public about a click that has had its private answer.

        A follow-up would look like a reply to a deleted message, so it is used only where the bot cannot post.
        """
        action = action_of(interaction)
        words = await self._words_of_channel(action)
        try:
            await self._channels.send(action.channel_id, render, words, once=f"{action.id}:told")
        except SendFailed:
            with suppress(SendFailed):
                await self.send(interaction, render, words, Answer.PUBLIC)

    async def look_up(
        self, interaction: discord.Interaction, render: Render, *, new_message: bool = False, private: bool = False
    ) -> None:
        """In public, with pages that only its caller turns. Anybody else who clicks gets a copy in private.

        With `new_message`, the message clicked stays as it is. With `private`, even the caller gets it in private.
        """
        settings = await members.settings(self._db.read(), action_of(interaction).guild_id)
        clicked = interaction.message
        if clicked and clicked.flags.ephemeral:
            await self.private(interaction, render, edit=not new_message, pictures=settings.pictures)
        elif private or (clicked and _caller_of(clicked) != interaction.user.id):
            await self.private(interaction, render, pictures=settings.pictures)
        else:
            await self._in_channel(interaction, render, settings, edit=clicked is not None and not new_message)

    async def think_in_private(self, interaction: discord.Interaction) -> None:
        """Show at once that slow work has begun. `private` then takes the placeholder's place."""
        with suppress(discord.InteractionResponded, *REQUEST_ERRORS):  # the answer will find out what went wrong
            await interaction.response.defer(thinking=True, ephemeral=True)

    async def wait_turn(self, interaction: discord.Interaction) -> None:
        """Begin only a few answers to one person in each turn of the event loop, so that others get theirs between.

        Even refusals take time: hundreds of them, begun together, would hold up everybody for a second.
        """
        async with self._queues.setdefault(interaction.user.id, asyncio.Semaphore(_ANSWERS_IN_A_TURN)):
            await asyncio.sleep(0)

    async def send(
        self,
        interaction: discord.Interaction,
        render: Render,
        words: Wording,
        answer: Answer,
    ) -> Sent:
        response = Response.to(interaction)
        request, what = partial(response.send, answer=answer), f"the answer to {response.name}"
        sent = await self._delivery.message(request, render, words, what)
        self._monitor.answered(response.name, time.monotonic() - response.began)
        return sent

    async def _in_channel(
        self, interaction: discord.Interaction, render: Render, settings: Settings | None, *, edit: bool
    ) -> bool:
        action = action_of(interaction)
        words = await self._words_of_channel(action, settings)
        try:
            await self.send(interaction, render, words, Answer.EDIT if edit else Answer.PUBLIC)
        except SendFailed as failure:
            if failure.kind is ErrorKind.TOKEN_DEAD and not edit and not action.outside_servers:
                with suppress(SendFailed):
                    await self._channels.send(action.channel_id, render, words, once=f"{action.id}:answer")
                    return True
            return False
        return True

    async def _words_of_channel(self, action: Action, settings: Settings | None = None) -> Wording:
        settings = settings or await members.settings(self._db.read(), action.guild_id)
        return Place(action.guild_id, action.channel_id, action.guild_locale, settings).words


def _caller_of(message: discord.Message) -> int | None:
    """Whose command or click it answers. A message that the bot posted by channel is nobody's."""
    return message.interaction_metadata.user.id if message.interaction_metadata else None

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
from bot.core.wording import Wording
from bot.discord_ui.actions import action_of, is_click, is_click_in_private
from bot.discord_ui.monitor import Monitor
from bot.discord_ui.sending.delivery import Delivery, Sent
from bot.discord_ui.sending.errors import REQUEST_ERRORS, ErrorKind, SendFailed
from bot.discord_ui.sending.own_requests import ChannelSender
from bot.discord_ui.sending.response import Answer, Response
from bot.storage import members
from bot.storage.database import Database

_ANSWERS_IN_A_TURN = 6
_SAME_TABLE_SECONDS = 60


class Replies:
    """The answers that are sent once and not kept up to date. Cogs reach it as `self.replies`."""

    def __init__(self, db: Database, delivery: Delivery, channels: ChannelSender, monitor: Monitor) -> None:
        self._db = db
        self._delivery = delivery
        self._channels = channels
        self._monitor = monitor
        self._queues: WeakValueDictionary[int, asyncio.Semaphore] = WeakValueDictionary()
        # When each table was posted, by its channel and its name. A restart forgets it, which costs one post.
        self._tables_posted_at: dict[tuple[int | None, str], float] = {}

    async def private(
        self, interaction: discord.Interaction, render: Render, *, edit: bool = False, pictures: bool = False
    ) -> None:
        """Answer for the caller alone, in their own language. With `edit`, replace the message that was clicked."""
        await self.wait_turn(interaction)
        words = Wording(interaction.locale.value, pictures=pictures)
        answer = Answer.EDIT if edit else Answer.PRIVATE
        with suppress(SendFailed):
            await self.send(interaction, render, words, answer)

    async def follow_up(self, interaction: discord.Interaction, render: Render) -> None:
        """Send the caller one more private message. Do nothing if the interaction has not been answered."""
        if interaction.response.is_done():
            with suppress(SendFailed):
                request = partial(Response.to(interaction).send, answer=Answer.FOLLOW_UP)
                await self._delivery.send_message(request, render, Wording(interaction.locale.value), "a follow-up")

    async def public(self, interaction: discord.Interaction, render: Render) -> None:
        """Answer for the channel, in the server's language: a click by an edit, and a command with a new message."""
        if not is_click(interaction):
            await self.announce(interaction, render)
            return
        with suppress(SendFailed):
            words = await self._words_of_channel(action_of(interaction))
            await self.send(interaction, render, words, Answer.EDIT)

    async def announce(self, interaction: discord.Interaction, render: Render) -> bool:
        """Answer with a new message for the channel, in the server's language, and return whether the channel got it.

        If the interaction's token is dead, the bot posts the message by itself where it can.
        """
        action = action_of(interaction)
        words = await self._words_of_channel(action)
        try:
            await self.send(interaction, render, words, Answer.PUBLIC)
        except SendFailed as failure:
            if failure.kind is ErrorKind.TOKEN_DEAD and not action.outside_servers:
                with suppress(SendFailed):
                    await self._channels.send(action.channel_id, render, words, once=f"{action.id}:answer")
                    return True
            return False
        return not Response.to(interaction).forced_private

    async def post(self, interaction: discord.Interaction, render: Render, *, once: str) -> None:
        """Post in the interaction's channel without answering it, or raise SendFailed.

        That is for a click on a private message, to which a public answer looks like a reply to a deleted one.
        """
        action = action_of(interaction)
        words = await self._words_of_channel(action)
        await self._channels.send(action.channel_id, render, words, once=once)

    async def tell_channel(self, interaction: discord.Interaction, render: Render) -> None:
        """Post in public about a click that has had its private answer, by a follow-up if the bot cannot post."""
        try:
            await self.post(interaction, render, once=f"{interaction.id}:told")
        except SendFailed:
            await self.announce(interaction, render)

    async def look_up(self, interaction: discord.Interaction, render: Render, *, new_message: bool = False) -> None:
        """Answer in private, with pictures if the server has them.

        It replaces a private message that was clicked, unless `new_message` is given.
        """
        settings = await members.settings(self._db.read(), action_of(interaction).guild_id)
        edit = is_click_in_private(interaction) and not new_message
        await self.private(interaction, render, edit=edit, pictures=settings.pictures)

    async def table(self, interaction: discord.Interaction, render: Render, name: str) -> None:
        """Show a table, such as a leaderboard, in public, or in private if the channel got it within the last minute.

        `name` tells one table from another. Only the person who asked for a public table turns its pages. Anybody else
        who clicks gets a copy in private.
        """
        clicked = interaction.message
        if clicked:
            if not clicked.flags.ephemeral and _caller_of(clicked) == interaction.user.id:
                await self.public(interaction, render)
            else:
                await self.look_up(interaction, render)
            return

        key = (interaction.channel_id, name)
        if not self._claim_table(key):
            await self.look_up(interaction, render)
            return
        was_posted = await self.announce(interaction, render)
        if not was_posted:
            self._tables_posted_at.pop(key, None)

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
        """Answer an interaction in the given way, and report how long that took. Raise SendFailed if it fails."""
        response = Response.to(interaction)
        request = partial(response.send, answer=answer)
        sent = await self._delivery.send_message(request, render, words, f"the answer to {response.name}")
        self._monitor.answered(response.name, time.monotonic() - response.began)
        return sent

    def _claim_table(self, key: tuple[int | None, str]) -> bool:
        """Record that a table is being posted in a channel and return True, or return False if it just has been."""
        now = self._db.context.clock.monotonic()
        self._tables_posted_at = {
            table: posted_at
            for table, posted_at in self._tables_posted_at.items()
            if now - posted_at < _SAME_TABLE_SECONDS
        }
        if key in self._tables_posted_at:
            return False
        self._tables_posted_at[key] = now
        return True

    async def _words_of_channel(self, action: Action) -> Wording:
        """Return the language and the choice of pictures for a public message, from the server's settings."""
        settings = await members.settings(self._db.read(), action.guild_id)
        return Place(action.guild_id, action.channel_id, action.guild_locale, settings).words


def _caller_of(message: discord.Message) -> int | None:
    """Return the id of the person whose command or click a message answers, or None if the bot posted it unasked."""
    return message.interaction_metadata.user.id if message.interaction_metadata else None

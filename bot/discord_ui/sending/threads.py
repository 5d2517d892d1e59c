"""Giving an accepted challenge a thread of its own."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

import discord

from bot.discord_ui.permissions import can_make_threads
from bot.discord_ui.sending.channels import ChannelSender
from bot.discord_ui.sending.delivery import wording_for
from bot.discord_ui.sending.errors import SendFailed
from bot.display import offers
from bot.models.boards import Subject
from bot.models.match import Match
from bot.models.rooms import NeedsThread, Room
from bot.models.views import match_view
from bot.services import Services

T = TypeVar("T")


class ThreadMaker:
    def __init__(self, services: Services, channels: ChannelSender) -> None:
        self._services = services
        self._channels = channels

    async def with_room(self, interaction: discord.Interaction, accept: Callable[[Room], Awaitable[T]]) -> T:
        """The thread comes before the game, so that if Discord refuses it the challenge is still open."""
        try:
            return await accept(Room(can_make_threads(interaction)))
        except NeedsThread as needed:
            offer = needed.offer
        return await accept(Room(offer_id=offer.id, thread_id=await self._thread_for(offer, interaction)))

    async def _thread_for(self, offer: Match, interaction: discord.Interaction) -> int | None:
        message_id = (await self._services.boards.of(Subject.of(offer))).live_id
        clicked = interaction.message
        if not message_id and clicked and clicked.id > offer.id:
            message_id = clicked.id  # a crash has kept the offer's message from being noted
        if not message_id:
            return None
        name = partial(offers.thread_name, match=match_view(offer))
        try:
            await self._channels.open_thread(
                offer.channel_id, message_id, name, wording_for(offer), slow=bool(offer.slow)
            )
        except SendFailed:
            return None
        return message_id

"""Checking that a server's `ping_role` can be mentioned. With no intents the bot has to ask Discord each time."""

import discord

from bot.core.places import Place
from bot.discord_ui.client import Bot
from bot.discord_ui.sending.errors import SendFailed


async def role_to_call(bot: Bot, place: Place) -> int | None:
    """Return the id of the server's ping role, or None if it has none, it is deleted or the channel may be a thread.

    A role that is mentioned in a thread has all its members added to it.
    """
    if not place.ping_role:
        return None
    try:
        channel = await bot.channels.fetch_channel(place.channel_id)
    except SendFailed:
        return None
    if isinstance(channel, discord.Thread) or await is_deleted(bot, place.guild_id, place.ping_role):
        return None
    return place.ping_role


async def is_deleted(bot: Bot, guild_id: int, role_id: int) -> bool:
    """Return whether Discord says that the server no longer has the role. False if it does not say."""
    try:
        guild = await bot.servers.fetch_guild(guild_id)
    except SendFailed:
        return False
    return guild.get_role(role_id) is None

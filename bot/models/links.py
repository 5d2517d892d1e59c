"""The address of a channel or a message."""

from bot.models.people import NO_SERVER


def link(guild_id: int, channel_id: int, message_id: int | None = None) -> str:
    server = "@me" if guild_id == NO_SERVER else guild_id
    channel = f"https://discord.com/channels/{server}/{channel_id}"
    return f"{channel}/{message_id}" if message_id else channel

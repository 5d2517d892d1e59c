"""What the caller and the bot may do where an interaction took place."""

import discord

from bot.discord_ui.call import Call

INVITED_WITH = discord.Permissions(
    view_channel=True,
    send_messages=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
    create_public_threads=True,
    send_messages_in_threads=True,
)


def caller_may(call: Call, permission: str) -> bool:
    """An admin can open any command to anyone, so a rule that must hold is checked here too."""
    return not _lacking(call.interaction.permissions, [permission])


def missing_to_post(call: Call, *, pictures: bool) -> list[str]:
    """An answer needs no permission, but the bot's own posts do."""
    in_thread = isinstance(call.interaction.channel, discord.Thread)
    needed = ["view_channel", "send_messages_in_threads" if in_thread else "send_messages", "embed_links"]
    return _lacking(call.interaction.app_permissions, needed + ["attach_files"] * (pictures and call.bot.pictures))


def can_make_threads(call: Call) -> bool:
    missing = _lacking(call.interaction.app_permissions, ["create_public_threads", "send_messages_in_threads"])
    return isinstance(call.interaction.channel, discord.TextChannel) and not missing


def _lacking(held: discord.Permissions, needed: list[str]) -> list[str]:
    return [] if held.administrator else [each for each in needed if not getattr(held, each)]

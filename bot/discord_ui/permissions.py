"""What the bot may do where an interaction took place."""

import discord

from bot.discord_ui.actions import is_outside_servers

INVITED_WITH = discord.Permissions(
    view_channel=True,
    send_messages=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
    create_public_threads=True,
    send_messages_in_threads=True,
)


def invite_link(application_id: int) -> str:
    return discord.utils.oauth_url(application_id, permissions=INVITED_WITH)


def user_install_link(application_id: int) -> str:
    """It adds the commands to a person's own account, and the bot to no server."""
    return discord.utils.oauth_url(application_id, scopes=["applications.commands"]) + "&integration_type=1"


def missing_to_post(interaction: discord.Interaction) -> list[str]:
    """An answer needs no permission, but the bot's own posts do. Without Attach Files they go as text."""
    in_thread = isinstance(interaction.channel, discord.Thread)
    needed = ["view_channel", "send_messages_in_threads" if in_thread else "send_messages", "embed_links"]
    if isinstance(interaction.channel, discord.VoiceChannel | discord.StageChannel):
        needed.append("connect")
    return _missing(interaction, needed)


def may_be_no_member(interaction: discord.Interaction) -> bool:
    """Discord's own Add App button can install the commands without the bot, which then holds neither of these."""
    return len(_missing(interaction, ["view_channel", "send_messages"])) == 2


def can_make_threads(interaction: discord.Interaction) -> bool:
    missing = _missing(
        interaction, ["view_channel", "embed_links", "create_public_threads", "send_messages_in_threads"]
    )
    return isinstance(interaction.channel, discord.TextChannel) and not missing and not is_outside_servers(interaction)


def _missing(interaction: discord.Interaction, needed: list[str]) -> list[str]:
    held = interaction.app_permissions
    return [] if held.administrator else [name for name in needed if not getattr(held, name)]

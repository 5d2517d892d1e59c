"""What the bot may do where an interaction took place."""

from collections.abc import Iterable

import discord

from bot.core.languages import translatable
from bot.core.post import Post, Render, join_lines
from bot.core.refusals import NOT_POSTED, Refusal
from bot.core.wording import Wording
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
    """Return the link that adds the bot to a server, with the permissions that it needs."""
    return discord.utils.oauth_url(application_id, permissions=INVITED_WITH)


def user_install_link(application_id: int) -> str:
    """Return the link that adds the commands to a person's own account, and the bot to no server."""
    return discord.utils.oauth_url(application_id, scopes=["applications.commands"]) + "&integration_type=1"


def missing_to_post(interaction: discord.Interaction) -> list[str]:
    """Return the names of the permissions that the bot lacks for posts of its own in an interaction's channel.

    An answer needs no permission. Attach Files is not counted, since without it a post goes as text.
    """
    needed = ["view_channel", _permission_to_send(interaction), "embed_links"]
    if isinstance(interaction.channel, discord.VoiceChannel | discord.StageChannel):
        needed.append("connect")
    return _missing(interaction.app_permissions, needed)


def bot_may_post(interaction: discord.Interaction) -> bool:
    """Return whether the bot can post in an interaction's channel by itself, and not only answer there."""
    return not is_outside_servers(interaction) and not missing_to_post(interaction)


def require_member_may_post(interaction: discord.Interaction) -> None:
    """Raise a Refusal if the member may not write here, since the bot must not do it for them."""
    if interaction.guild_id and _missing(interaction.permissions, [_permission_to_send(interaction)]):
        raise Refusal(NOT_POSTED)


def _permission_to_send(interaction: discord.Interaction) -> str:
    """Return the name of the permission that it takes to write in an interaction's channel or thread."""
    if isinstance(interaction.channel, discord.Thread):
        return "send_messages_in_threads"
    return "send_messages"


def may_be_no_member(interaction: discord.Interaction) -> bool:
    """Return whether the bot may not be a member of the server, since it can neither view nor write in the channel.

    Discord's own Add App button can install the commands without the bot, which then holds neither permission.
    """
    basics = ["view_channel", "send_messages"]
    return _missing(interaction.app_permissions, basics) == basics


def can_make_threads(interaction: discord.Interaction) -> bool:
    """Return whether the bot can start a public thread in an interaction's channel, and post in it."""
    needed = ["view_channel", "embed_links", "create_public_threads", "send_messages_in_threads"]
    missing = _missing(interaction.app_permissions, needed)
    return isinstance(interaction.channel, discord.TextChannel) and not missing and not is_outside_servers(interaction)


def _missing(held: discord.Permissions, needed: list[str]) -> list[str]:
    """Return those of the needed permissions that are not held. An administrator lacks none."""
    if held.administrator:
        return []
    return [name for name in needed if not getattr(held, name)]


PERMISSIONS = {
    "view_channel": translatable("View Channel"),
    "send_messages": translatable("Send Messages"),
    "send_messages_in_threads": translatable("Send Messages in Threads"),
    "embed_links": translatable("Embed Links"),
    "connect": translatable("Connect"),
}


def cannot_see(words: Wording, invite_link: str) -> str:
    """Return the warning that the bot cannot see the channel, with the link by which an admin can add it."""
    return "⚠️ " + words.say(
        "I can't see this channel, so I can't finish a game that a player leaves. If I'm not in the member list, an"
        " admin can [add me](<{link}>). Otherwise I need **View Channel** and **Send Messages**.",
        link=invite_link,
    )


def cannot_post(words: Wording, missing: Iterable[str]) -> str:
    """Return the warning that the bot cannot post in the channel, naming the missing permissions if any are known."""
    names = ", ".join(f"**{words.say(PERMISSIONS[permission])}**" for permission in missing)
    if names:
        return "⚠️ " + words.say(
            "Without {permissions} here I may not be able to move for a player who is away. The game still works by"
            " command, and `/status` shows it.",
            permissions=names,
        )
    return "⚠️ " + words.say(
        "Discord wouldn't let me post here, so you may have missed a move. Please check my permissions."
    )


def with_warning(words: Wording, render: Render, interaction: discord.Interaction, refused_before: bool) -> Post:
    """Render a post, and add a warning if the bot lacks permissions in the channel or has had a post refused.

    A game can begin where the bot cannot post, so its players are told at the start and after each refused post.
    """
    post = render(words)
    missing = missing_to_post(interaction)
    if may_be_no_member(interaction):
        warning = cannot_see(words, invite_link(interaction.application_id))
    elif missing or refused_before:
        warning = cannot_post(words, missing)
    else:
        return post
    return post._replace(content=join_lines(post.content, warning))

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
    return discord.utils.oauth_url(application_id, permissions=INVITED_WITH)


def user_install_link(application_id: int) -> str:
    """It adds the commands to a person's own account, and the bot to no server."""
    return discord.utils.oauth_url(application_id, scopes=["applications.commands"]) + "&integration_type=1"


def missing_to_post(interaction: discord.Interaction) -> list[str]:
    """An answer needs no permission, but the bot's own posts do. Without Attach Files they go as text."""
    needed = ["view_channel", _permission_to_send(interaction), "embed_links"]
    if isinstance(interaction.channel, discord.VoiceChannel | discord.StageChannel):
        needed.append("connect")
    return _missing(interaction.app_permissions, needed)


def bot_may_post(interaction: discord.Interaction) -> bool:
    return not is_outside_servers(interaction) and not missing_to_post(interaction)


def require_member_may_post(interaction: discord.Interaction) -> None:
    """Raise a Refusal if the member may not write here, since the bot must not do it for them."""
    if interaction.guild_id and _missing(interaction.permissions, [_permission_to_send(interaction)]):
        raise Refusal(NOT_POSTED)


def _permission_to_send(interaction: discord.Interaction) -> str:
    return "send_messages_in_threads" if isinstance(interaction.channel, discord.Thread) else "send_messages"


def may_be_no_member(interaction: discord.Interaction) -> bool:
    """Discord's own Add App button can install the commands without the bot, which then holds neither of these."""
    return len(_missing(interaction.app_permissions, ["view_channel", "send_messages"])) == 2


def can_make_threads(interaction: discord.Interaction) -> bool:
    needed = ["view_channel", "embed_links", "create_public_threads", "send_messages_in_threads"]
    missing = _missing(interaction.app_permissions, needed)
    return isinstance(interaction.channel, discord.TextChannel) and not missing and not is_outside_servers(interaction)


def _missing(held: discord.Permissions, needed: list[str]) -> list[str]:
    return [] if held.administrator else [name for name in needed if not getattr(held, name)]


PERMISSIONS = {
    "view_channel": translatable("View Channel"),
    "send_messages": translatable("Send Messages"),
    "send_messages_in_threads": translatable("Send Messages in Threads"),
    "embed_links": translatable("Embed Links"),
    "connect": translatable("Connect"),
}


def cannot_see(words: Wording, invite_link: str) -> str:
    return "⚠️ " + words.say(
        "I can't see this channel, so I can't finish a game that a player leaves. If I'm not in the member list, an"
        " admin can [add me](<{link}>). Otherwise I need **View Channel** and **Send Messages**.",
        link=invite_link,
    )


def cannot_post(words: Wording, missing: Iterable[str]) -> str:
    if names := ", ".join(f"**{words.say(PERMISSIONS[each])}**" for each in missing):
        return "⚠️ " + words.say(
            "Without {permissions} here I may not be able to move for a player who is away. The game still works by"
            " command, and `/status` shows it.",
            permissions=names,
        )
    return "⚠️ " + words.say(
        "Discord wouldn't let me post here, so you may have missed a move. Please check my permissions."
    )


def with_warning(words: Wording, render: Render, interaction: discord.Interaction, refused_before: bool) -> Post:
    """A game can begin where the bot cannot post: say so at the start, and after each refused post."""
    post, missing = render(words), missing_to_post(interaction)
    if may_be_no_member(interaction):
        warning = cannot_see(words, invite_link(interaction.application_id))
    elif missing or refused_before:
        warning = cannot_post(words, missing)
    else:
        return post
    return post._replace(content=join_lines(post.content, warning))

"""discord.py's objects as plain values, and the log's lines on what moderators do."""

import logging
from collections.abc import Mapping
from typing import LiteralString, TypeVar

import discord
from discord import app_commands

from bot.core.names import is_visible
from bot.core.people import NO_SERVER, Action, Avatar, Person, storable
from bot.core.refusals import SERVERS_ONLY, Refusal
from bot.core.settings import OPTIONS
from bot.discord_ui.internals import came_by_user_install_alone

log = logging.getLogger("bot.audit")


MOST_CHOICES = 25  # Discord's limit on an option's choices, and on autocomplete suggestions

Value = TypeVar("Value", bound=str)


def choices_of(names: Mapping[Value, str]) -> list[app_commands.Choice[str]]:
    """Return a command option's choices, given each value's name. The names are marked for translation."""
    return [app_commands.Choice(name=app_commands.locale_str(name), value=str(value)) for value, name in names.items()]


def person_of(user: discord.abc.User, seen_in: discord.Interaction | None = None) -> Person:
    """Return somebody under the name and avatar that they have on this server.

    If `seen_in` came from outside the bot's servers, use their global name and avatar. All such places share one
    stored profile, which a nickname on a server that lacks the bot must not become.
    """
    name = user.global_name or user.name
    avatar = Avatar(user.id, user.avatar.key) if user.avatar else None
    is_seen_outside = seen_in is not None and is_outside_servers(seen_in)
    if isinstance(user, discord.Member) and not is_seen_outside:
        name = user.display_name
        if user.guild_avatar:
            avatar = Avatar(user.id, user.guild_avatar.key, user.guild.id)
    if not is_visible(name):
        name = user.name
    return Person(user.id, storable(name), storable(user.name), avatar)


def is_click(interaction: discord.Interaction) -> bool:
    return interaction.type is discord.InteractionType.component


def is_click_in_private(interaction: discord.Interaction) -> bool:
    """Return whether an interaction is a click on a message that only the clicker sees."""
    return interaction.message is not None and interaction.message.flags.ephemeral


def is_outside_servers(interaction: discord.Interaction) -> bool:
    """Return whether an interaction came from a DM, a group, or a server that lacks the bot."""
    return not interaction.guild_id or came_by_user_install_alone(interaction)


def guild_id_of(interaction: discord.Interaction) -> int:
    """Return the server id under which an interaction's data is stored: `NO_SERVER` outside the bot's servers."""
    if interaction.guild_id and not is_outside_servers(interaction):
        return interaction.guild_id
    return NO_SERVER


def require_channel(interaction: discord.Interaction) -> int:
    """Return the id of an interaction's channel, or raise a Refusal if it came from none."""
    if not interaction.channel_id:
        raise Refusal(SERVERS_ONLY)
    return interaction.channel_id


def action_of(interaction: discord.Interaction) -> Action:
    """Return who did something and where, as a plain value for the code that does not import discord.py."""
    guild_id = guild_id_of(interaction)
    host_id = interaction.guild_id if guild_id == NO_SERVER else None  # a server that lacks the bot
    clicked_id = interaction.message.id if interaction.message else None
    return Action(
        id=interaction.id,
        guild_id=guild_id,
        channel_id=require_channel(interaction),
        person=person_of(interaction.user, interaction),
        guild_locale=_public_locale(interaction),
        own_locale=interaction.locale.value,
        token=interaction.token,
        host_id=host_id,
        can_use_threads=interaction.permissions.send_messages_in_threads or interaction.permissions.administrator,
        clicked_id=clicked_id,
    )


def _public_locale(interaction: discord.Interaction) -> str:
    """Return the locale for messages that the whole channel sees: the server's if it chose one, or else the caller's.

    Only Community servers choose a language, and all the others report American English.
    """
    is_community = interaction.guild is not None and "COMMUNITY" in interaction.guild.features
    if interaction.guild_locale and (is_community or interaction.guild_locale is not discord.Locale.american_english):
        return interaction.guild_locale.value
    return interaction.locale.value


def log_action(interaction: discord.Interaction, action: LiteralString, **ids: int) -> None:
    """Write a moderator's action to the audit log, as in `log_action(interaction, "ban", player=player.id)`.

    Call it once the action is committed. The line holds only ids and fixed words, so nobody can type into the log.
    """
    _write_audit_line(interaction, action, {name: int(value) for name, value in ids.items()})


def log_settings(interaction: discord.Interaction, changes: Mapping[str, object]) -> None:
    """Write a change of settings to the audit log. A value that its setting does not offer is written as "?"."""
    details = {}
    for name, value in changes.items():
        details[name] = value if OPTIONS[name].accepts(value) else "?"
    _write_audit_line(interaction, "settings", details)


def _write_audit_line(interaction: discord.Interaction, action: str, details: Mapping[str, object]) -> None:
    """Log an action as one line of `name=value` pairs, beginning with where it was done and by whom."""
    fields = {"server": interaction.guild_id, "channel": interaction.channel_id, "by": interaction.user.id, **details}
    log.info("%s %s", action, " ".join(f"{name}={value}" for name, value in fields.items()))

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


MOST_CHOICES = 25  # that Discord takes, as suggestions too

Value = TypeVar("Value", bound=str)


def choices_of(names: Mapping[Value, str]) -> list[app_commands.Choice[str]]:
    return [app_commands.Choice(name=app_commands.locale_str(name), value=str(value)) for value, name in names.items()]


def person_of(user: discord.abc.User, seen_in: discord.Interaction | None = None) -> Person:
    """Return somebody under the name and avatar that they have on this server.

    All places outside servers share one profile, so that on a server which lacks the bot must not become it.
    """
    name = user.global_name or user.name
    avatar = Avatar(user.id, user.avatar.key) if user.avatar else None
    if isinstance(user, discord.Member) and not (seen_in and is_outside_servers(seen_in)):
        name = user.display_name
        if user.guild_avatar:
            avatar = Avatar(user.id, user.guild_avatar.key, user.guild.id)
    return Person(user.id, storable(name if is_visible(name) else user.name), storable(user.name), avatar)


def is_click(interaction: discord.Interaction) -> bool:
    return interaction.type is discord.InteractionType.component


def is_click_in_private(interaction: discord.Interaction) -> bool:
    """Return whether it is a click on a message that only the clicker sees."""
    return interaction.message is not None and interaction.message.flags.ephemeral


def is_outside_servers(interaction: discord.Interaction) -> bool:
    """In a DM or a group, or on a server that lacks the bot."""
    return not interaction.guild_id or came_by_user_install_alone(interaction)


def guild_id_of(interaction: discord.Interaction) -> int:
    return NO_SERVER if is_outside_servers(interaction) else interaction.guild_id or NO_SERVER


def require_channel(interaction: discord.Interaction) -> int:
    """Return the id of its channel, or raise a Refusal if it came from none."""
    if not interaction.channel_id:
        raise Refusal(SERVERS_ONLY)
    return interaction.channel_id


def action_of(interaction: discord.Interaction) -> Action:
    guild_id = guild_id_of(interaction)
    return Action(
        id=interaction.id,
        guild_id=guild_id,
        channel_id=require_channel(interaction),
        person=person_of(interaction.user, interaction),
        guild_locale=_public_locale(interaction),
        own_locale=interaction.locale.value,
        token=interaction.token,
        host_id=interaction.guild_id if guild_id == NO_SERVER else None,
        can_use_threads=interaction.permissions.send_messages_in_threads or interaction.permissions.administrator,
        clicked_id=interaction.message.id if interaction.message else None,
    )


def _public_locale(interaction: discord.Interaction) -> str:
    """Only Community servers choose a language, and all the others report English. There the caller's is used."""
    is_community = interaction.guild is not None and "COMMUNITY" in interaction.guild.features
    if interaction.guild_locale and (is_community or interaction.guild_locale is not discord.Locale.american_english):
        return interaction.guild_locale.value
    return interaction.locale.value


def log_action(interaction: discord.Interaction, action: LiteralString, **ids: int) -> None:
    """Call it once the action is committed, as in `log_action(interaction, "ban", player=player.id)`.

    It holds ids and fixed words, so nobody can type into the log.
    """
    _log(interaction, action, {name: int(value) for name, value in ids.items()})


def log_settings(interaction: discord.Interaction, changes: Mapping[str, object]) -> None:
    """A value is written out only if it is one that the setting offers."""
    offered = {name: value if OPTIONS[name].accepts(value) else "?" for name, value in changes.items()}
    _log(interaction, "settings", offered)


def _log(interaction: discord.Interaction, action: str, details: Mapping[str, object]) -> None:
    fields = {"server": interaction.guild_id, "channel": interaction.channel_id, "by": interaction.user.id, **details}
    log.info("%s %s", action, " ".join(f"{name}={value}" for name, value in fields.items()))

"""discord.py's objects as the plain values that services take."""

import discord

from bot.discord_ui.internals import came_by_user_install_alone
from bot.models.people import NO_SERVER, Action, Person, storable
from bot.models.refusal import Reason, Refusal


def person_of(user: discord.abc.User, seen_in: discord.Interaction | None = None) -> Person:
    """All places outside servers share one name, so a nickname on a server that lacks the bot must not become it."""
    outside = seen_in is not None and is_outside_servers(seen_in)
    return Person(user.id, storable((user.global_name or user.name) if outside else user.display_name))


def is_click(interaction: discord.Interaction) -> bool:
    return interaction.type is discord.InteractionType.component


def is_outside_servers(interaction: discord.Interaction) -> bool:
    """In a DM or a group, or on a server that lacks the bot."""
    return not interaction.guild_id or came_by_user_install_alone(interaction)


def action_of(interaction: discord.Interaction) -> Action:
    if not interaction.channel_id:
        raise Refusal(Reason.SERVERS_ONLY)
    outside = is_outside_servers(interaction)
    return Action(
        id=interaction.id,
        guild_id=NO_SERVER if outside else interaction.guild_id or NO_SERVER,
        channel_id=interaction.channel_id,
        person=person_of(interaction.user, interaction),
        guild_locale=_public_locale(interaction),
        own_locale=interaction.locale.value,
        token=interaction.token,
        host_id=interaction.guild_id if outside else None,
    )


def _public_locale(interaction: discord.Interaction) -> str:
    """Only Community servers choose a language, and all the others report English. There the caller's is used."""
    is_community = interaction.guild is not None and "COMMUNITY" in interaction.guild.features
    if interaction.guild_locale and (is_community or interaction.guild_locale is not discord.Locale.american_english):
        return interaction.guild_locale.value
    return interaction.locale.value

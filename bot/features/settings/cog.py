"""The command `/settings`."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import discord
from discord import app_commands
from discord.app_commands import locale_str as _

from bot.core.languages import translatable
from bot.core.people import Action
from bot.core.refusals import BAD_OPTION, Refusal
from bot.core.settings import LONGEST_TURN, OPTIONS, SHORTEST_TURN, Pick, Settings
from bot.core.times import read_time, suggest_zones, zone_label, zones_meant
from bot.core.wording import LazyText
from bot.discord_ui.actions import MOST_CHOICES, action_of, choices_of, log_settings
from bot.discord_ui.client import Cog
from bot.discord_ui.sending.errors import ErrorKind, SendFailed
from bot.feature import Feature
from bot.features.settings.views import cannot_post_yet, settings_post
from bot.games.model.modes import MODE_NAMES, mode_named
from bot.storage import members

UNKNOWN_TIMEZONE = translatable(
    "I can't tell which time zone that is. Type a large city near you and pick from the list, as in"
    " `Europe/Berlin` or `New York`."
)
AMBIGUOUS_TIMEZONE = translatable(
    "That stands for several time zones, so nothing is saved. Type a large city near you, or one of these: {zones}."
)
CANNOT_POST_THERE = translatable(
    "I can only post in a text channel of this server that I can see, so nothing is saved. Give me View Channel and"
    " Send Messages there, or pick another."
)
CANNOT_CHECK_CHANNEL = translatable(
    "Discord didn't answer when I asked about that channel, so nothing is saved. Try again in a moment."
)
SET_AND_CLEARED = translatable("That both sets and clears `{name}`, so nothing is saved. Do only one.")
_NAMED_CHOICES = {
    name: choices_of(option.allowed) for name, option in OPTIONS.items() if isinstance(option.allowed, Mapping)
}
_SETTING_NAMES = [app_commands.Choice(name=name, value=name) for name in OPTIONS]


class _TextChannel(app_commands.Transformer):
    """An option that takes a text channel, and gives its id.

    The annotation `discord.TextChannel` would look it up in a cache, which a bot with no intents does not have.
    """

    @property
    def type(self) -> discord.AppCommandOptionType:
        return discord.AppCommandOptionType.channel

    @property
    def channel_types(self) -> list[discord.ChannelType]:
        return [discord.ChannelType.text, discord.ChannelType.news]

    async def transform(self, interaction: discord.Interaction, value: discord.abc.Snowflake) -> int:
        return value.id


class ServerSettings(Cog):
    @app_commands.command(description=_("Show or change this server's settings (admins)"))
    @app_commands.describe(
        **{name: option.description for name, option in OPTIONS.items()},
        clear=_("Put one setting back to its default"),
    )
    @app_commands.choices(**_NAMED_CHOICES, mode=choices_of(MODE_NAMES), clear=_SETTING_NAMES)
    @app_commands.default_permissions(manage_guild=True)
    @app_commands.checks.has_permissions(manage_guild=True)  # an admin can override the default, but not this
    async def settings(
        self,
        interaction: discord.Interaction,
        turn_seconds: app_commands.Range[int, SHORTEST_TURN, LONGEST_TURN] | None = None,
        pictures: bool | None = None,
        language: str | None = None,
        threads: str | None = None,
        timezone: app_commands.Range[str, 1, 100] | None = None,
        announcements: app_commands.Transform[int, _TextChannel] | None = None,
        champion_role: discord.Role | None = None,
        clear: str | None = None,
        mode: str | None = None,
        ping_role: discord.Role | None = None,
        daily_channel: app_commands.Transform[int, _TextChannel] | None = None,
        daily_time: app_commands.Range[str, 1, 40] | None = None,
    ) -> None:
        """Save whichever settings are given, and show them all in private."""
        action = action_of(interaction)
        given = {
            "turn_seconds": turn_seconds,
            "pictures": pictures,
            "language": language,
            "threads": threads,
            "timezone": None if timezone is None else _zone_meant(timezone),
            "announcements": announcements,
            "champion_role": champion_role.id if champion_role else None,
            "mode": mode_named(mode).key if mode else mode,
            "ping_role": ping_role.id if ping_role else None,
            "daily_channel": daily_channel,
            "daily_time": None if daily_time is None else _time_of_day(daily_time),
        }
        changes = _changes(given, clear)
        notes = await self._check(interaction, changes)
        if changes:
            await self._save(action, changes)
            log_settings(interaction, changes)
        db = self.db.read()
        values = await members.settings(db, action.guild_id)
        render = partial(settings_post, values=values, changed=bool(changes), notes=notes, now=db.now)
        await self.replies.private(interaction, render)

    @settings.autocomplete("timezone")
    async def suggest_timezones(self, interaction: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
        zones = suggest_zones(typed, MOST_CHOICES)
        return [app_commands.Choice(name=zone_label(zone), value=zone) for zone in zones]

    async def _check(self, interaction: discord.Interaction, changes: Mapping[str, Any]) -> list[LazyText]:
        """Raise a Refusal if Discord or a feature rules a change out. Return the notes to show with the settings."""
        channel_ids = {value for name, value in changes.items() if value and OPTIONS[name].allowed is Pick.CHANNEL}
        notes = [await self._check_channel(interaction, channel_id) for channel_id in channel_ids]
        for feature in self.db.context.features_with(Feature):
            notes.append(await feature.settings_note(self.bot, interaction, changes))
        return [note for note in notes if note]

    async def _save(self, action: Action, changes: Mapping[str, Any]) -> None:
        """Store the changes, and tell the features of them in the same transaction."""
        async with self.db.once(action) as tx:
            before = await members.settings(tx, action.guild_id)
            await members.save_settings(tx, action.guild_id, replace(before, **changes))
            for feature in tx.features_with(Feature):
                await feature.on_settings_changed(tx, action, before, changes.keys())

    async def _check_channel(self, interaction: discord.Interaction, channel_id: int) -> LazyText | None:
        """Raise a Refusal unless it is a text channel of this server. Return a warning if the bot cannot post there.

        An option's channel does not say which server it is on, so Discord is asked.
        """
        try:
            channel = await self.bot.channels.fetch_channel(channel_id)
        except SendFailed as failure:
            raise Refusal(CANNOT_CHECK_CHANNEL if failure.kind is ErrorKind.PASSING else CANNOT_POST_THERE) from None
        if not isinstance(channel, discord.TextChannel) or channel.guild.id != interaction.guild_id:
            raise Refusal(CANNOT_POST_THERE)
        permissions = interaction.app_permissions
        if channel.id != interaction.channel_id:
            try:
                permissions = await self.bot.servers.own_permissions_in(channel.guild.id, channel.id)
            except SendFailed:  # the channel will do, and this was only for a warning
                return None
        if permissions.send_messages:
            return None
        return partial(cannot_post_yet, channel_id=channel.id)


def _changes(given: Mapping[str, Any], clear: str | None) -> dict[str, Any]:
    """Return the new value of each setting that was given or cleared. Raise a Refusal if one is not allowed."""
    assert given.keys() == OPTIONS.keys(), "each field of Settings needs an entry in `given`"
    changes = {name: value for name, value in given.items() if value is not None}
    if clear is not None:
        if clear not in OPTIONS:
            raise Refusal(BAD_OPTION)
        if clear in changes:
            raise Refusal(SET_AND_CLEARED, name=clear)
        changes[clear] = getattr(Settings(), clear)
    if not all(OPTIONS[name].accepts(value) for name, value in changes.items()):
        raise Refusal(BAD_OPTION)
    return changes


def _zone_meant(typed: str) -> str:
    """Return the time zone that the typed text stands for, or raise a Refusal if there is not exactly one."""
    zones = zones_meant(typed)
    if not zones:
        raise Refusal(UNKNOWN_TIMEZONE)
    if len(zones) > 1:
        raise Refusal(AMBIGUOUS_TIMEZONE, zones=", ".join(f"`{zone}`" for zone in zones))
    return zones[0]


def _time_of_day(typed: str) -> str:
    """Return a typed time as it is stored, like "09:00"."""
    hours, minutes = divmod(read_time(typed).seconds // 60, 60)
    return f"{hours:02}:{minutes:02}"

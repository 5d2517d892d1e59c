"""A server's settings."""

from functools import partial

import discord
from discord import app_commands
from discord.app_commands import locale_str as _

from bot.discord_ui.actions import action_of
from bot.discord_ui.choices import MOST_CHOICES, choices_of
from bot.discord_ui.client import Bot
from bot.discord_ui.cog import Cog
from bot.discord_ui.interactions.audit import log_settings
from bot.display.settings import settings_post
from bot.models.champions import Obstacle
from bot.models.refusal import Reason, Refusal
from bot.models.settings import LANGUAGES, LONGEST_TURN, OPTIONS, SHORTEST_TURN, THREADS, Settings
from bot.models.timezones import find_zone, suggest_zones, zone_label

_NAMES = [app_commands.Choice(name=name, value=name) for name in OPTIONS]


class _TextChannel(app_commands.Transformer):
    """The annotation `discord.TextChannel` would look it up in a cache, which a bot with no intents does not have."""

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
        turn_seconds=OPTIONS["turn_seconds"].description,
        pictures=OPTIONS["pictures"].description,
        language=OPTIONS["language"].description,
        threads=OPTIONS["threads"].description,
        timezone=OPTIONS["timezone"].description,
        announcements=OPTIONS["announcements"].description,
        champion_role=OPTIONS["champion_role"].description,
        clear=_("Put one setting back to its default"),
    )
    @app_commands.choices(language=choices_of(LANGUAGES), threads=choices_of(THREADS), clear=_NAMES)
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
    ) -> None:
        action = action_of(interaction)
        given = {
            "turn_seconds": turn_seconds,
            "pictures": pictures,
            "language": language,
            "threads": threads,
            "timezone": None if timezone is None else _zone_meant(timezone),
            "announcements": announcements,
            "champion_role": champion_role.id if champion_role else None,
        }
        changes = {name: value for name, value in given.items() if value is not None}
        if clear is not None:
            if clear not in OPTIONS or clear in changes:
                raise Refusal(Reason.BAD_OPTION)
            changes[clear] = getattr(Settings(), clear)
        obstacles = await self._check(interaction, announcements, champion_role)
        if changes:
            values = await self.services.servers.change_settings(action, changes)
            log_settings(interaction, changes)
        else:
            values = await self.services.servers.settings(action.guild_id)
        render = partial(settings_post, values=values, changed=bool(changes), obstacles=obstacles)
        await self.replies.private(interaction, render)

    @settings.autocomplete("timezone")
    async def suggest_timezones(self, interaction: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
        zones = suggest_zones(typed, MOST_CHOICES)
        return [app_commands.Choice(name=zone_label(zone), value=zone) for zone in zones]

    async def _check(
        self, interaction: discord.Interaction, channel_id: int | None, role: discord.Role | None
    ) -> list[Obstacle]:
        checks = self.bot.champion_checks
        of_role = await checks.role(interaction, role) if role else None
        of_channel = await checks.channel(interaction, channel_id) if channel_id else None
        return [each for each in (of_channel, of_role) if each]


def _zone_meant(typed: str) -> str:
    if not (zone := find_zone(typed)):
        raise Refusal(Reason.UNKNOWN_TIMEZONE)
    return zone


async def setup(bot: Bot) -> None:
    await bot.add_cog(ServerSettings(bot))

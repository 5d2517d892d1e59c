"""Whether a channel or a role that an admin has picked for the champions will do.

One that never can is refused. Otherwise the answer is what still stands in its way, if anything.
"""

import discord

from bot.discord_ui.sending.channels import ChannelSender
from bot.discord_ui.sending.errors import ErrorKind, SendFailed
from bot.discord_ui.sending.guilds import GuildSender
from bot.models.champions import Obstacle
from bot.models.refusal import Reason, Refusal


class ChampionChecks:
    def __init__(self, channels: ChannelSender, guilds: GuildSender) -> None:
        self._channels = channels
        self._guilds = guilds

    async def channel(self, interaction: discord.Interaction, channel_id: int) -> Obstacle | None:
        """An option's channel does not say which server it is on, so Discord is asked."""
        try:
            channel = await self._channels.fetch_channel(channel_id)
            if not isinstance(channel, discord.TextChannel) or channel.guild.id != interaction.guild_id:
                raise Refusal(Reason.CANNOT_ANNOUNCE_THERE)
        except SendFailed as failure:
            is_passing = failure.kind is ErrorKind.PASSING
            raise Refusal(Reason.CANNOT_CHECK_CHANNEL if is_passing else Reason.CANNOT_ANNOUNCE_THERE) from None
        permissions = interaction.app_permissions
        if channel.id != interaction.channel_id:
            try:
                permissions = await self._guilds.own_permissions_in(channel.guild.id, channel.id)
            except SendFailed:  # the channel will do, and this was only for a warning
                return None
        return None if permissions.send_messages else Obstacle.CANNOT_SEND

    async def role(self, interaction: discord.Interaction, role: discord.Role) -> Obstacle | None:
        if not interaction.permissions.administrator:
            raise Refusal(Reason.NEEDS_ADMINISTRATOR)
        if role.is_default() or role.managed:
            raise Refusal(Reason.CANNOT_GIVE_ROLE)
        try:
            own = await self._guilds.own_member(await self._guilds.fetch_guild(role.guild.id))
        except SendFailed:
            return Obstacle.ROLE_UNCHECKED if interaction.app_permissions.manage_roles else Obstacle.NO_MANAGE_ROLES
        if not own.guild_permissions.manage_roles:  # a channel can grant its namesake, which gives no roles
            return Obstacle.NO_MANAGE_ROLES
        return None if role < own.top_role else Obstacle.ROLE_TOO_HIGH

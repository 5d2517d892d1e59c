"""A server whose month has ended, or whose champions may have changed: announce them, and move their role.

What Discord refuses is not asked again until something else brings the server due.
"""

from functools import partial

import discord

from bot.discord_ui.sending.channels import ChannelSender
from bot.discord_ui.sending.delivery import public_wording
from bot.discord_ui.sending.errors import ErrorKind, SendFailed, refusal_of
from bot.discord_ui.sending.guilds import GuildSender
from bot.display.champions import announcement
from bot.models.champions import Ceremony, Holder
from bot.services import Services


class ChampionsJob:
    def __init__(self, services: Services, channels: ChannelSender, guilds: GuildSender) -> None:
        self._crownings = services.crownings
        self._channels = channels
        self._guilds = guilds

    async def run(self, guild_id: int) -> None:
        if not (ceremony := await self._crownings.take(guild_id)):
            return
        try:
            await self._announce(ceremony)
            await self._crownings.month_done(ceremony)
            if ceremony.to_give or ceremony.to_take:
                await self._move_role(ceremony)
        except SendFailed:  # a passing fault, so what is left is done when the lease runs out
            return
        await self._crownings.put_back(ceremony)

    async def _announce(self, ceremony: Ceremony) -> None:
        champions, settings, crowning = ceremony.to_announce, ceremony.settings, ceremony.crowning
        if champions and settings.announcements:
            render, words = partial(announcement, champions=champions), public_wording(settings, crowning.guild_locale)
            once = f"{crowning.guild_id}:champions:{champions.month}"
            await refusal_of(self._channels.send(settings.announcements, render, words, once=once))

    async def _move_role(self, ceremony: Ceremony) -> None:
        guild_id = ceremony.crowning.guild_id
        mover = _RoleMover(self._guilds, guild_id)
        for holder in ceremony.to_take:
            if await mover.move(holder, give=False) in (None, ErrorKind.MEMBER_OR_ROLE_GONE):
                await self._crownings.role_not_held(guild_id, holder)
            else:
                await self._crownings.role_stuck(guild_id, holder)
        for holder in ceremony.to_give:
            if await mover.move(holder, give=True) is None:
                await self._crownings.role_given(guild_id, holder)
            else:
                await self._crownings.role_not_held(guild_id, holder)


class _RoleMover:
    """For one ceremony. A role that is refused for one member would be for all, so it is asked for only once."""

    def __init__(self, guilds: GuildSender, guild_id: int) -> None:
        self._guilds = guilds
        self._guild_id = guild_id
        self._guild: discord.Guild | None = None
        self._refused_roles: set[int] = set()

    async def move(self, holder: Holder, *, give: bool) -> ErrorKind | None:
        """Returns why Discord refused, if it did."""
        if holder.role_id in self._refused_roles:
            return ErrorKind.REFUSED
        refusal = await refusal_of(self._ask(holder, give=give))
        if refusal not in (None, ErrorKind.MEMBER_OR_ROLE_GONE):
            self._refused_roles.add(holder.role_id)
        return refusal

    async def _ask(self, holder: Holder, *, give: bool) -> None:
        self._guild = self._guild or await self._guilds.fetch_guild(self._guild_id)
        if self._guild.get_role(holder.role_id) is None:
            raise SendFailed(ErrorKind.MEMBER_OR_ROLE_GONE)
        if give:
            await self._guilds.give_role(self._guild, holder)
        else:
            await self._guilds.take_role(self._guild, holder)

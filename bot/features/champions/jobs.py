"""A server whose month has ended, or whose champions may have changed: announce them, and move their role.

What Discord refuses is noted for `/settings`, and tried again after a wait that grows.
"""

from collections.abc import Mapping
from functools import partial
from typing import Any

import discord

from bot.core.clock import LEASE_SECONDS
from bot.core.languages import translatable
from bot.core.refusals import Refusal
from bot.core.wording import LazyText, Wording
from bot.discord_ui.actions import action_of
from bot.discord_ui.client import Bot
from bot.discord_ui.sending.errors import ErrorKind, SendFailed, refusal_of
from bot.discord_ui.sending.own_requests import GuildSender
from bot.features.champions import service, store, views
from bot.features.champions.model import ChampionTasks, Holder, Obstacle
from bot.features.champions.views import announcement
from bot.storage import members
from bot.storage.timers import Timer

_REASON = "Casualty War: the month's champions"  # for the server's audit log

_ROLE_OBSTACLES = {ErrorKind.MEMBER_OR_ROLE_GONE: Obstacle.CHAMPION_AWAY, ErrorKind.NEEDS_2FA: Obstacle.NEEDS_2FA}
_NOT_HELD = (Obstacle.CHAMPION_AWAY, Obstacle.ROLE_DELETED)


async def crown(bot: Bot, timer: Timer) -> float | None:
    if not (tasks := await service.prepare(bot.db, timer.guild_id)):
        return None
    obstacles: set[Obstacle] = set()
    try:
        if await _announce(bot, tasks) and tasks.announces_last_month:
            obstacles.add(Obstacle.POST_REFUSED)
        else:
            await service.month_done(bot.db, tasks)
        obstacles |= await _move_role(bot, tasks)
    except SendFailed:  # a passing fault
        return bot.clock.now() + LEASE_SECONDS
    return await service.finish(bot.db, tasks, obstacles)


async def _announce(bot: Bot, tasks: ChampionTasks) -> ErrorKind | None:
    """Returns why Discord refused, if it did."""
    champions, settings, crowning = tasks.to_announce, tasks.settings, tasks.crowning
    if not champions or not settings.announcements:
        return None
    render, words = partial(announcement, champions=champions), Wording(settings.locale(crowning.locale))
    once = f"{crowning.guild_id}:champions:{champions.month}"
    return await refusal_of(bot.channels.send(settings.announcements, render, words, once=once))


async def _move_role(bot: Bot, tasks: ChampionTasks) -> set[Obstacle]:
    guild_id = tasks.crowning.guild_id
    mover, obstacles = _RoleMover(bot.servers, guild_id), set[Obstacle | None]()
    for holder in tasks.to_take:
        obstacle = await mover.move(holder, give=False)
        if is_stuck := obstacle is not None and obstacle not in _NOT_HELD:
            obstacles.add(obstacle)
        async with bot.db.transaction(guild_id) as tx:
            # The next ceremony tries again, unless that means keeping an erased id.
            if not is_stuck or await members.find(tx, guild_id, holder.user_id) is None:
                await store.drop_holder(tx, guild_id, holder)
    for holder in tasks.to_give:
        obstacles.add(obstacle := await mover.move(holder, give=True))
        async with bot.db.transaction(guild_id) as tx:
            if obstacle is None:
                await store.note_given(tx, guild_id, holder)
            elif obstacle in _NOT_HELD:  # after any other refusal they may have it from before, so it stays noted
                await store.drop_holder(tx, guild_id, holder)
    return {each for each in obstacles if each}


class _RoleMover:
    """For one ceremony. A role that is refused for one member would be for all, so it is asked for only once."""

    def __init__(self, guilds: GuildSender, guild_id: int) -> None:
        self._guilds = guilds
        self._guild_id = guild_id
        self._guild: discord.Guild | None = None
        self._refused_roles: dict[int, Obstacle] = {}

    async def move(self, holder: Holder, *, give: bool) -> Obstacle | None:
        if holder.role_id in self._refused_roles:
            return self._refused_roles[holder.role_id]
        try:
            self._guild = self._guild or await self._guilds.fetch_guild(self._guild_id)
            if self._guild.get_role(holder.role_id) is None:
                return Obstacle.ROLE_DELETED
            await self._guilds.set_role(self._guild, holder.user_id, holder.role_id, held=give, reason=_REASON)
        except SendFailed as failure:
            if failure.kind is ErrorKind.PASSING:
                raise
            obstacle = _ROLE_OBSTACLES.get(failure.kind, Obstacle.ROLE_REFUSED)
            if obstacle is not Obstacle.CHAMPION_AWAY:
                self._refused_roles[holder.role_id] = obstacle
            return obstacle
        return None


NEEDS_ADMINISTRATOR = translatable(
    "A role can carry permissions, so only an Administrator may set `champion_role`. Nothing is saved: ask one of them."
)
CANNOT_GIVE_ROLE = translatable(
    "Nobody can hand out that role: it's everybody's, or Discord manages it for a bot, an integration or boosters."
    " Make a role for the champions, and pick that."
)


async def settings_note(bot: Bot, interaction: discord.Interaction, changes: Mapping[str, Any]) -> LazyText:
    of_role = await _check_role(bot, interaction) if changes.get("champion_role") else None
    is_tried_afresh = not service.OPTION_NAMES.isdisjoint(changes)
    stuck = None if is_tried_afresh else await store.stuck(bot.db.read(), action_of(interaction).guild_id)
    return partial(views.warnings, obstacles=[of_role] if of_role else [], stuck=stuck)


async def _check_role(bot: Bot, interaction: discord.Interaction) -> Obstacle | None:
    if not interaction.permissions.administrator:
        raise Refusal(NEEDS_ADMINISTRATOR)
    assert interaction.guild_id
    picked = interaction.namespace.champion_role
    if picked.is_default() or picked.managed:
        raise Refusal(CANNOT_GIVE_ROLE)
    try:
        own = await bot.servers.own_member(await bot.servers.fetch_guild(interaction.guild_id))
    except SendFailed:
        return Obstacle.ROLE_UNCHECKED if interaction.app_permissions.manage_roles else Obstacle.NO_MANAGE_ROLES
    if not own.guild_permissions.manage_roles:  # a channel can grant its namesake, which gives no roles
        return Obstacle.NO_MANAGE_ROLES
    if picked >= own.top_role:
        return Obstacle.ROLE_TOO_HIGH
    assert interaction.client.user
    needs_2fa = own.guild.mfa_level is discord.MFALevel.require_2fa and not interaction.client.user.mfa_enabled
    return Obstacle.NEEDS_2FA if needs_2fa else None

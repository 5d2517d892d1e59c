"""What the champions need of Discord: announcing them, moving their role, and checking a role that an admin picks.

Whatever Discord refuses is saved for `/settings` to show, and tried again after a wait that grows.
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
from bot.storage import members
from bot.storage.timers import Timer

NEEDS_ADMINISTRATOR = translatable(
    "A role can carry permissions, so only an Administrator may set `champion_role`. Nothing is saved: ask one of them."
)
CANNOT_GIVE_ROLE = translatable(
    "Nobody can hand out that role: it's everybody's, or Discord manages it for a bot, an integration or boosters."
    " Make a role for the champions, and pick that."
)

_AUDIT_LOG_REASON = "Casualty War: the month's champions"
_ROLE_OBSTACLES = {ErrorKind.MEMBER_OR_ROLE_GONE: Obstacle.CHAMPION_AWAY, ErrorKind.NEEDS_2FA: Obstacle.NEEDS_2FA}
_CANNOT_HOLD_ROLE = (Obstacle.CHAMPION_AWAY, Obstacle.ROLE_DELETED)  # after these, the member surely lacks the role


async def update_champions(bot: Bot, timer: Timer) -> float | None:
    """Announce a server's champions if a month is over, and move their role to whoever should have it.

    This runs at the end of a month, and whenever the champions may have changed. Return when to run again, if ever.
    """
    tasks = await service.plan_tasks(bot.db, timer.guild_id)
    if not tasks:
        return None
    obstacles: set[Obstacle] = set()
    try:
        refusal = await _announce(bot, tasks)
        if refusal and tasks.announces_last_month:
            obstacles.add(Obstacle.POST_REFUSED)
        else:
            await service.advance_month(bot.db, tasks)
        obstacles |= await _move_role(bot, tasks)
    except SendFailed:  # only a passing fault gets this far
        return bot.clock.now() + LEASE_SECONDS
    return await service.finish_tasks(bot.db, tasks, obstacles)


async def _announce(bot: Bot, tasks: ChampionTasks) -> ErrorKind | None:
    """Post a month's champions, if there are any to announce. Return why Discord refused, if it did."""
    champions = tasks.to_announce
    channel_id = tasks.settings.announcements
    if not champions or not channel_id:
        return None
    render = partial(views.announcement, champions=champions)
    words = Wording(tasks.settings.locale(tasks.state.locale))
    once = f"{tasks.state.guild_id}:champions:{champions.month}"  # lets Discord drop a repeat
    return await refusal_of(bot.channels.send(channel_id, render, words, once=once))


async def _move_role(bot: Bot, tasks: ChampionTasks) -> set[Obstacle]:
    """Take the champions' role from its former holders and give it to the present ones. Return what got in the way."""
    guild_id = tasks.state.guild_id
    setter = _RoleSetter(bot.servers, guild_id)
    obstacles = set()

    for holder in tasks.to_take:
        obstacle = await setter.set_role(holder, held=False)
        still_has_role = False
        if obstacle and obstacle not in _CANNOT_HOLD_ROLE:
            still_has_role = True
            obstacles.add(obstacle)
        async with bot.db.transaction(guild_id) as tx:
            # A holder who stays stored is tried again by the next run. An erased person's id must not stay.
            if not still_has_role or await members.find(tx, guild_id, holder.user_id) is None:
                await store.drop_holder(tx, guild_id, holder)

    for holder in tasks.to_give:
        obstacle = await setter.set_role(holder, held=True)
        if obstacle:
            obstacles.add(obstacle)
        async with bot.db.transaction(guild_id) as tx:
            if obstacle is None:
                await store.mark_role_given(tx, guild_id, holder)
            elif obstacle in _CANNOT_HOLD_ROLE:  # after any other refusal they may have it from before
                await store.drop_holder(tx, guild_id, holder)
    return obstacles


class _RoleSetter:
    """A helper that gives and takes roles on one server, for one run of the job.

    A role that Discord refuses for one member would be refused for all, so it is not asked for again.
    """

    def __init__(self, guilds: GuildSender, guild_id: int) -> None:
        self._guilds = guilds
        self._guild_id = guild_id
        self._guild: discord.Guild | None = None
        self._refused_roles: dict[int, Obstacle] = {}

    async def set_role(self, holder: Holder, *, held: bool) -> Obstacle | None:
        """Give a member a role or take it away, and return what prevented that, if anything.

        Raise SendFailed for a passing fault, which is worth trying again soon.
        """
        if holder.role_id in self._refused_roles:
            return self._refused_roles[holder.role_id]
        try:
            if self._guild is None:
                self._guild = await self._guilds.fetch_guild(self._guild_id)
            if self._guild.get_role(holder.role_id) is None:
                return Obstacle.ROLE_DELETED
            await self._guilds.set_role(
                self._guild, holder.user_id, holder.role_id, held=held, reason=_AUDIT_LOG_REASON
            )
        except SendFailed as failure:
            if failure.kind is ErrorKind.PASSING:
                raise
            obstacle = _ROLE_OBSTACLES.get(failure.kind, Obstacle.ROLE_REFUSED)
            if obstacle is not Obstacle.CHAMPION_AWAY:  # that one is about this member alone
                self._refused_roles[holder.role_id] = obstacle
            return obstacle
        return None


async def settings_note(bot: Bot, interaction: discord.Interaction, changes: Mapping[str, Any]) -> LazyText:
    """Return the warnings for `/settings` about the champions: of a newly picked role, and of what Discord refused.

    Raise a Refusal if the picked role can never be used.
    """
    obstacles = []
    if changes.get("champion_role"):
        obstacle = await _check_picked_role(bot, interaction)
        if obstacle:
            obstacles.append(obstacle)
    stuck = None
    if service.OPTION_NAMES.isdisjoint(changes):  # setting either option brings a fresh try, so old refusals are moot
        stuck = await store.find_stuck(bot.db.read(), action_of(interaction).guild_id)
    return partial(views.warnings, obstacles=obstacles, stuck=stuck)


async def _check_picked_role(bot: Bot, interaction: discord.Interaction) -> Obstacle | None:
    """Return what keeps the bot from giving the role that was picked as `champion_role`, if anything.

    Raise a Refusal if the caller is no Administrator, or if nobody can give that role.
    """
    if not interaction.permissions.administrator:
        raise Refusal(NEEDS_ADMINISTRATOR)
    assert interaction.guild_id
    role = interaction.namespace.champion_role
    if role.is_default() or role.managed:
        raise Refusal(CANNOT_GIVE_ROLE)

    try:
        guild = await bot.servers.fetch_guild(interaction.guild_id)
        bot_member = await bot.servers.own_member(guild)
    except SendFailed:
        if interaction.app_permissions.manage_roles:
            return Obstacle.ROLE_UNCHECKED
        return Obstacle.NO_MANAGE_ROLES
    if not bot_member.guild_permissions.manage_roles:  # a channel can grant its namesake, which gives no roles
        return Obstacle.NO_MANAGE_ROLES
    if role >= bot_member.top_role:
        return Obstacle.ROLE_TOO_HIGH
    assert interaction.client.user
    if bot_member.guild.mfa_level is discord.MFALevel.require_2fa and not interaction.client.user.mfa_enabled:
        return Obstacle.NEEDS_2FA
    return None

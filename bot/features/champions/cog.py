"""Whether a role that an admin has picked for the champions will do.

One that never can is refused. Otherwise the answer is what still stands in its way, if anything.
"""

from collections.abc import Mapping
from functools import partial
from typing import Any

import discord

from bot.core.languages import translatable
from bot.core.refusals import Refusal
from bot.core.wording import LazyText
from bot.discord_ui.actions import action_of
from bot.discord_ui.client import Bot
from bot.discord_ui.sending.errors import SendFailed
from bot.features.champions import service, store, views
from bot.features.champions.model import Obstacle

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

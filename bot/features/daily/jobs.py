"""Making a server's post, and telling its admins if that was refused. After an outage only the latest is made."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import discord

from bot.core.wording import Phrase, Wording
from bot.discord_ui.actions import action_of
from bot.discord_ui.client import Bot
from bot.discord_ui.sending.errors import SendFailed, refusal_of
from bot.features.daily import post_service, post_store, post_views
from bot.storage import members
from bot.storage.timers import Timer

_AFTER_FAILURE_SECONDS = 30  # soon enough for Discord to know it again, if it did land


async def post(bot: Bot, timer: Timer) -> float | None:
    now = bot.clock.now()
    if digest := await post_service.claim(bot.db, timer.guild_id):
        posting, settings = digest.posting, digest.settings
        assert settings.daily_channel
        render, words = partial(post_views.post, digest=digest), Wording(settings.locale(posting.locale))
        once = f"{posting.guild_id}:daily:{posting.last_day}"
        try:
            if await refusal_of(bot.channels.send(settings.daily_channel, render, words, once=once)):
                await post_service.correct(bot.db, posting, posting._replace(refused=True))
        except SendFailed:  # a passing fault
            await post_service.correct(bot.db, posting, digest.before)
            return now + _AFTER_FAILURE_SECONDS
    settings = await members.settings(bot.db.read(), timer.guild_id)
    return post_service.due_at(settings, post_service.latest_day(settings, now) + 1) if settings.daily_channel else None


async def settings_note(bot: Bot, interaction: discord.Interaction, changes: Mapping[str, Any]) -> Phrase | None:
    db, guild_id = bot.db.read(), action_of(interaction).guild_id
    posting, settings = await post_store.find(db, guild_id), await members.settings(db, guild_id)
    is_stuck = posting and posting.refused and settings.daily_channel
    return post_views.refused if is_stuck and "daily_channel" not in changes else None

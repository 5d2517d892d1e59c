"""Making a server's post, editing it as people finish, and telling its admins if it was refused."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import discord

from bot.core.places import Place
from bot.core.wording import LazyText, Wording
from bot.discord_ui.actions import action_of
from bot.discord_ui.client import Bot
from bot.discord_ui.sending.errors import ErrorKind, SendFailed, refusal_of
from bot.features.daily import service, store, views
from bot.features.daily.model import News
from bot.features.daily.store import PostMessage
from bot.storage import members
from bot.storage.timers import Timer
from engine.cards import digest

_AFTER_FAILURE_SECONDS = 30  # soon enough for Discord to know it again, if it did land
_BETWEEN_EDITS_SECONDS = 60


async def post(bot: Bot, timer: Timer) -> float | None:
    """Send today's post if it is due, and otherwise bring the latest up to date."""
    db = bot.db.read()
    posting = await store.find_posting(db, timer.guild_id)
    settings = await members.settings(db, timer.guild_id)
    if not posting or not settings.daily_channel:
        return None
    words = Place(timer.guild_id, settings.daily_channel, posting.locale, settings).words
    next_post_at = service.next_post_at(settings, db.now)
    try:
        if message := await service.message_to_send(bot.db, timer.guild_id):
            await _send(bot, message, words)
        elif message := await store.find_message(db, timer.guild_id):
            next_edit_at = message.checked_at + _BETWEEN_EDITS_SECONDS
            if message.checked_at <= db.now < next_edit_at:
                return min(next_edit_at, next_post_at)
            await _edit(bot, message, words)
    except SendFailed:  # a passing fault
        return bot.clock.now() + _AFTER_FAILURE_SECONDS
    return next_post_at


async def settings_note(bot: Bot, interaction: discord.Interaction, changes: Mapping[str, Any]) -> LazyText | None:
    db, guild_id = bot.db.read(), action_of(interaction).guild_id
    posting, settings = await store.find_posting(db, guild_id), await members.settings(db, guild_id)
    is_stuck = posting and posting.refused and settings.daily_channel
    return views.refused if is_stuck and "daily_channel" not in changes else None


async def _send(bot: Bot, message: PostMessage, words: Wording) -> None:
    news = await service.news_for(bot.db.read(), message)
    await _fetch_faces(bot, news, words)
    once = f"{message.guild_id}:daily:{message.day}"
    try:
        sent = await bot.channels.send(message.channel_id, partial(views.daily_post, news=news), words, once=once)
    except SendFailed as failure:
        if failure.kind is ErrorKind.PASSING:
            raise
    else:
        message = message._replace(message_id=sent.message_id, text_hash=_text_hash(news, words))
    await service.note_sent(bot.db, message)


async def _edit(bot: Bot, message: PostMessage, words: Wording) -> None:
    """Edit it if it would now say something else. Once Discord has refused that, it is left as it is."""
    if not message.message_id:
        return
    await service.note_checked(bot.db, message)  # first, so that a failure too is followed by a whole minute
    news = await service.news_for(bot.db.read(), message)
    if (text_hash := _text_hash(news, words)) == message.text_hash:
        return
    await _fetch_faces(bot, news, words)
    render = partial(views.daily_post, news=news)
    if await refusal_of(bot.channels.edit(message.channel_id, message.message_id, render, words)):
        message = message._replace(message_id=None)
    await service.note_checked(bot.db, message._replace(text_hash=text_hash))


async def _fetch_faces(bot: Bot, news: News, words: Wording) -> None:
    if words.pictures:
        await bot.avatars.wait_for(views.people_drawn(news))


def _text_hash(news: News, words: Wording) -> str:
    return digest(views.daily_post(words, news).content)

"""The job that sends a server's daily post and edits it as people finish, and the warning if Discord refused it."""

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

_AFTER_FAILURE_SECONDS = 30  # soon enough for Discord to recognise the repeat, if the first try did arrive
_BETWEEN_EDITS_SECONDS = 60


async def update_post(bot: Bot, timer: Timer) -> float | None:
    """Send a server's daily post if it is due, and otherwise bring the latest one up to date.

    Return when to run again, or None if the server wants no post.
    """
    db = bot.db.read()
    schedule = await store.find_schedule(db, timer.guild_id)
    settings = await members.settings(db, timer.guild_id)
    if not schedule or not settings.daily_channel:
        return None
    words = Place(timer.guild_id, settings.daily_channel, schedule.locale, settings).words
    next_post_at = service.next_post_at(settings, db.now)
    try:
        if message := await service.message_to_send(bot.db, timer.guild_id):
            await _send_post(bot, message, words)
        elif message := await store.find_message(db, timer.guild_id):
            next_edit_at = message.checked_at + _BETWEEN_EDITS_SECONDS
            if message.checked_at <= db.now < next_edit_at:
                return min(next_edit_at, next_post_at)
            await _edit_post(bot, message, words)
    except SendFailed:  # only a passing fault gets this far
        return bot.clock.now() + _AFTER_FAILURE_SECONDS
    return next_post_at


async def settings_note(bot: Bot, interaction: discord.Interaction, changes: Mapping[str, Any]) -> LazyText | None:
    """Return a warning for `/settings` if Discord refused the last daily post, unless its channel is being set."""
    db = bot.db.read()
    guild_id = action_of(interaction).guild_id
    schedule = await store.find_schedule(db, guild_id)
    settings = await members.settings(db, guild_id)
    if not schedule or not settings.daily_channel or "daily_channel" in changes:
        return None
    return views.post_refused if schedule.refused else None


async def _send_post(bot: Bot, message: PostMessage, words: Wording) -> None:
    """Send a daily post, and save that it was sent or refused. Raise SendFailed if it is worth trying again."""
    news = await service.news_for(bot.db.read(), message)
    await _fetch_avatars(bot, news, words)
    once = f"{message.guild_id}:daily:{message.day}"  # lets Discord drop a repeat
    try:
        sent = await bot.channels.send(message.channel_id, partial(views.daily_post, news=news), words, once=once)
    except SendFailed as failure:
        if failure.kind is ErrorKind.PASSING:
            raise
    else:
        message = message._replace(message_id=sent.message_id, text_hash=_text_hash(news, words))
    await service.record_post_attempt(bot.db, message)


async def _edit_post(bot: Bot, message: PostMessage, words: Wording) -> None:
    """Edit a daily post if its text is out of date. Once Discord has refused an edit, the post is left as it is."""
    if not message.message_id:
        return
    await service.note_checked(bot.db, message)  # first, so that a failure too is followed by a whole minute
    news = await service.news_for(bot.db.read(), message)
    text_hash = _text_hash(news, words)
    if text_hash == message.text_hash:
        return
    await _fetch_avatars(bot, news, words)
    render = partial(views.daily_post, news=news)
    if await refusal_of(bot.channels.edit(message.channel_id, message.message_id, render, words)):
        message = message._replace(message_id=None)
    await service.note_checked(bot.db, message._replace(text_hash=text_hash))


async def _fetch_avatars(bot: Bot, news: News, words: Wording) -> None:
    """Wait for the avatars of those on the daily post's podium, if the server has pictures."""
    if words.pictures:
        await bot.avatars.wait_for(views.people_on_podium(news))


def _text_hash(news: News, words: Wording) -> str:
    """Return a hash of the daily post's text, by which to tell whether it needs an edit."""
    return digest(views.daily_post(words, news).content)

"""The bot's own requests, which answer no interaction."""

from collections.abc import Awaitable, Callable
from datetime import timedelta
from functools import partial
from typing import Final, TypeVar

import discord

from bot.core.post import Render
from bot.core.wording import Wording
from bot.discord_ui.internals import start_thread
from bot.discord_ui.sending.delivery import Delivery, Sent
from bot.discord_ui.sending.errors import ErrorKind, SendFailed
from bot.discord_ui.sending.messages import Message
from bot.discord_ui.sending.rate_limits import RequestLimiter, Route
from engine.cards import digest

T = TypeVar("T")
_NONCE_LENGTH = 24
_JUST_POSTED = timedelta(seconds=5)
_LONGEST_WAIT_TO_EDIT_SECONDS = 90  # if a rate limit holds for longer, a new message takes its place
_ARCHIVE_IDLE_MINUTES: Final = 60
_SLOW_ARCHIVE_IDLE_MINUTES = 3 * 24 * 60  # an archived thread takes no commands


class ChannelSender:
    def __init__(self, client: discord.Client, delivery: Delivery, limiter: RequestLimiter) -> None:
        self._client = client
        self._delivery = delivery
        self._limiter = limiter

    async def send(self, channel_id: int, render: Render, words: Wording, *, once: str) -> Sent:
        """Discord drops a repeat of the same `once` for a few minutes, which covers a crash and a restart."""
        channel, route = self._client.get_partial_messageable(channel_id), Route("send", channel_id)

        async def request(message: Message) -> int:
            send = partial(channel.send, **message.for_send(), nonce=digest(once)[:_NONCE_LENGTH])
            return (await self._limiter.unless_closed(route, send)).id

        sent = await self._delivery.message(request, render, words, _in_words(route), channel_id=channel_id)
        is_an_earlier_try = discord.utils.snowflake_time(sent.message_id) < discord.utils.utcnow() - _JUST_POSTED
        return await self.edit(channel_id, sent.message_id, render, words) if is_an_earlier_try else sent

    async def edit(self, channel_id: int, message_id: int, render: Render, words: Wording) -> Sent:
        route = Route("edit", channel_id, message_id)
        posted = self._client.get_partial_messageable(channel_id).get_partial_message(message_id)

        async def request(message: Message) -> int:
            return (await self._limiter.unless_closed(route, partial(posted.edit, **message.for_edit()))).id

        try:
            return await self._delivery.message(request, render, words, _in_words(route), channel_id=channel_id)
        except SendFailed as failure:
            if failure.retry_after > _LONGEST_WAIT_TO_EDIT_SECONDS and not self._limiter.is_paused:
                raise SendFailed(ErrorKind.NEEDS_NEW_MESSAGE) from None
            raise

    async def is_locked(self, channel_id: int) -> bool:
        channel = await self.fetch_channel(channel_id)
        return isinstance(channel, discord.Thread) and channel.locked

    async def is_deleted(self, channel_id: int, message_id: int) -> bool:
        """By an edit that changes nothing, since reading it would need one more permission."""
        posted = self._client.get_partial_messageable(channel_id).get_partial_message(message_id)
        try:
            await self._request(Route("edit", channel_id, message_id), posted.edit)
        except SendFailed as failure:
            return failure.kind in (ErrorKind.NEEDS_NEW_MESSAGE, ErrorKind.CHANNEL_GONE)
        return False

    async def delete(self, channel_id: int, message_id: int) -> None:
        posted = self._client.get_partial_messageable(channel_id).get_partial_message(message_id)
        await self._request(Route("delete", channel_id), posted.delete)

    def has_time_to_spare(self, channel_id: int) -> bool:
        """Whether a request that can wait would, if made now, hold up no other."""
        return all(self._limiter.is_quiet(Route(kind, channel_id)) for kind in ("edit", "delete"))

    async def open_thread(
        self, channel_id: int, message_id: int, name: Callable[[Wording], str], words: Wording, *, slow: bool = False
    ) -> None:
        """The thread takes the message's id, so asking twice cannot make two."""
        idle_minutes = _SLOW_ARCHIVE_IDLE_MINUTES if slow else _ARCHIVE_IDLE_MINUTES
        start = partial(start_thread, self._client, channel_id, message_id, name(words), idle_minutes)
        try:
            await self._request(Route("thread", channel_id), start)
        except SendFailed as failure:
            if failure.kind is ErrorKind.AUTOMOD and not words.anonymous:
                await self.open_thread(channel_id, message_id, name, words._replace(anonymous=True), slow=slow)
            elif failure.kind is not ErrorKind.THREAD_EXISTS:
                raise

    async def open_bare_thread(self, channel_id: int, name: str) -> int:
        """It hangs on no message, so the channel's limit on posts does not slow it. Asking twice makes two."""
        channel = await self.fetch_channel(channel_id)
        if not isinstance(channel, discord.TextChannel):
            raise SendFailed(ErrorKind.REFUSED)
        kind = discord.ChannelType.news_thread if channel.is_news() else discord.ChannelType.public_thread
        start = partial(channel.create_thread, name=name, type=kind, auto_archive_duration=_ARCHIVE_IDLE_MINUTES)
        return (await self._request(Route("thread", channel_id), start)).id

    async def archive(self, thread_id: int) -> None:
        thread = await self.fetch_channel(thread_id)
        if isinstance(thread, discord.Thread) and not thread.archived:
            await self._request(Route("archive", thread_id), partial(thread.edit, archived=True))

    async def fetch_channel(self, channel_id: int) -> object:
        """With no intents the bot has no cache of channels."""
        return await self._request(Route("fetch", channel_id), partial(self._client.fetch_channel, channel_id))

    async def _request(self, route: Route, request: Callable[[], Awaitable[T]]) -> T:
        return await self._delivery.request(self._limiter.unless_closed(route, request), _in_words(route))


def _in_words(route: Route) -> str:
    return f"a request ({route.kind}) in channel {route.channel_id}"

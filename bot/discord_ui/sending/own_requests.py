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


class GuildSender:
    def __init__(self, client: discord.Client, delivery: Delivery, limiter: RequestLimiter) -> None:
        self._client = client
        self._delivery = delivery
        self._limiter = limiter

    async def fetch_guild(self, guild_id: int) -> discord.Guild:
        """With its roles. With no intents the bot has no cache of them."""
        return await self._request("guild", guild_id, partial(self._client.fetch_guild, guild_id, with_counts=False))

    async def set_role(self, guild: discord.Guild, user_id: int, role_id: int, *, held: bool, reason: str) -> None:
        """Gives or takes it, unless the member is already as they should be. `reason` is for the server's audit log."""
        member = await self._member(guild, user_id)
        if held != (member.get_role(role_id) is not None):
            change = member.add_roles if held else member.remove_roles
            await self._request("role", guild.id, partial(change, discord.Object(role_id), reason=reason))

    async def own_member(self, guild: discord.Guild) -> discord.Member:
        assert self._client.user
        return await self._member(guild, self._client.user.id)

    async def own_permissions_in(self, guild_id: int, channel_id: int) -> discord.Permissions:
        guild = await self.fetch_guild(guild_id)
        channel = await self._request("channel", guild_id, partial(guild.fetch_channel, channel_id))
        return channel.permissions_for(await self.own_member(guild))

    async def _member(self, guild: discord.Guild, user_id: int) -> discord.Member:
        return await self._request("member", guild.id, partial(guild.fetch_member, user_id))

    async def _request(self, kind: str, guild_id: int, request: Callable[[], Awaitable[T]]) -> T:
        route = Route(kind, guild_id)  # these routes are limited by server
        what = f"a request ({kind}) on server {guild_id}"
        return await self._delivery.request(self._limiter.unless_closed(route, request), what)

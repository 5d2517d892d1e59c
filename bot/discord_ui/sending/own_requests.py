"""The bot's own requests about channels and servers, which answer no interaction and count towards its rate limit."""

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
_JUST_POSTED = timedelta(seconds=5)  # a "new" message that is any older comes from an earlier try
_LONGEST_WAIT_TO_EDIT_SECONDS = 90  # if a rate limit holds for longer, a new message takes its place
_ARCHIVE_IDLE_MINUTES: Final = 60
_SLOW_ARCHIVE_IDLE_MINUTES = 3 * 24 * 60  # an archived thread takes no commands


class ChannelSender:
    """The sender of the bot's own requests about messages and threads. A request that fails raises SendFailed."""

    def __init__(self, client: discord.Client, delivery: Delivery, limiter: RequestLimiter) -> None:
        self._client = client
        self._delivery = delivery
        self._limiter = limiter

    async def send(self, channel_id: int, render: Render, words: Wording, *, once: str) -> Sent:
        """Post a message in a channel, unless one with the same `once` key was posted in the last few minutes.

        The key becomes the message's nonce. For a repeat, as after a crash and a restart, Discord returns the earlier
        message, which is then edited to bring it up to date.
        """
        channel = self._client.get_partial_messageable(channel_id)
        route = Route("send", channel_id)

        async def request(message: Message) -> int:
            send = partial(channel.send, **message.for_send(), nonce=digest(once)[:_NONCE_LENGTH])
            posted = await self._limiter.call_unless_closed(route, send)
            return posted.id

        sent = await self._delivery.send_message(request, render, words, _describe_route(route), channel_id=channel_id)
        is_an_earlier_try = discord.utils.snowflake_time(sent.message_id) < discord.utils.utcnow() - _JUST_POSTED
        if is_an_earlier_try:
            return await self.edit(channel_id, sent.message_id, render, words)
        return sent

    async def edit(self, channel_id: int, message_id: int, render: Render, words: Wording) -> Sent:
        """Edit one of the bot's messages. A long rate limit on it is raised as the need for a new message."""
        route = Route("edit", channel_id, message_id)
        posted = self._client.get_partial_messageable(channel_id).get_partial_message(message_id)

        async def request(message: Message) -> int:
            edited = await self._limiter.call_unless_closed(route, partial(posted.edit, **message.for_edit()))
            return edited.id

        try:
            return await self._delivery.send_message(
                request, render, words, _describe_route(route), channel_id=channel_id
            )
        except SendFailed as failure:
            if failure.retry_after > _LONGEST_WAIT_TO_EDIT_SECONDS and not self._limiter.is_paused:
                raise SendFailed(ErrorKind.NEEDS_NEW_MESSAGE) from None
            raise

    async def is_locked(self, channel_id: int) -> bool:
        """Ask Discord whether a channel is a locked thread."""
        channel = await self.fetch_channel(channel_id)
        return isinstance(channel, discord.Thread) and channel.locked

    async def is_deleted(self, channel_id: int, message_id: int) -> bool:
        """Return whether one of the bot's messages is gone, or is in a channel that is gone or archived.

        It asks by an edit that changes nothing, since reading the message would need one more permission.
        """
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
        """Return whether an edit or a deletion in this channel, if made now, would hold up no more urgent request."""
        return all(self._limiter.is_quiet(Route(kind, channel_id)) for kind in ("edit", "delete"))

    async def open_thread(
        self, channel_id: int, message_id: int, name: Callable[[Wording], str], words: Wording, *, slow: bool = False
    ) -> None:
        """Start a thread from a message. It takes the message's id, so asking twice cannot make two.

        If AutoMod refuses the name, try once more without people's names. A `slow` thread is archived later.
        """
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
        """Start a public thread that has no starter message, and return its id. Asking twice makes two.

        With no message to post first, the channel's limit on posts does not slow it.
        """
        channel = await self.fetch_channel(channel_id)
        if not isinstance(channel, discord.TextChannel):
            raise SendFailed(ErrorKind.REFUSED)
        kind = discord.ChannelType.news_thread if channel.is_news() else discord.ChannelType.public_thread
        start = partial(channel.create_thread, name=name, type=kind, auto_archive_duration=_ARCHIVE_IDLE_MINUTES)
        thread = await self._request(Route("thread", channel_id), start)
        return thread.id

    async def archive(self, thread_id: int) -> None:
        """Archive a thread, unless it is archived already."""
        thread = await self.fetch_channel(thread_id)
        if isinstance(thread, discord.Thread) and not thread.archived:
            await self._request(Route("archive", thread_id), partial(thread.edit, archived=True))

    async def fetch_channel(self, channel_id: int) -> object:
        """Fetch a channel or a thread from Discord. With no intents the bot has no cache of them."""
        return await self._request(Route("fetch", channel_id), partial(self._client.fetch_channel, channel_id))

    async def _request(self, route: Route, request: Callable[[], Awaitable[T]]) -> T:
        """Make a request unless a rate limit has closed its route. Raise SendFailed if it is not made, or fails."""
        return await self._delivery.request(self._limiter.call_unless_closed(route, request), _describe_route(route))


def _describe_route(route: Route) -> str:
    """Return how the log names a request on this route."""
    return f"a request ({route.kind}) in channel {route.channel_id}"


class GuildSender:
    """The sender of the bot's own requests about a server's roles and members. One that fails raises SendFailed."""

    def __init__(self, client: discord.Client, delivery: Delivery, limiter: RequestLimiter) -> None:
        self._client = client
        self._delivery = delivery
        self._limiter = limiter

    async def fetch_guild(self, guild_id: int) -> discord.Guild:
        """Fetch a server with its roles. With no intents the bot has no cache of them."""
        return await self._request("guild", guild_id, partial(self._client.fetch_guild, guild_id, with_counts=False))

    async def set_role(self, guild: discord.Guild, user_id: int, role_id: int, *, held: bool, reason: str) -> None:
        """Give a member a role if `held`, or else take it away, unless they are already as they should be.

        `reason` is for the server's audit log.
        """
        member = await self._fetch_member(guild, user_id)
        has_role = member.get_role(role_id) is not None
        role = discord.Object(role_id)
        if held and not has_role:
            await self._request("role", guild.id, partial(member.add_roles, role, reason=reason))
        elif has_role and not held:
            await self._request("role", guild.id, partial(member.remove_roles, role, reason=reason))

    async def own_member(self, guild: discord.Guild) -> discord.Member:
        """Fetch the bot itself as a member of a server."""
        assert self._client.user
        return await self._fetch_member(guild, self._client.user.id)

    async def own_permissions_in(self, guild_id: int, channel_id: int) -> discord.Permissions:
        """Return the bot's permissions in a channel, by fetching the server, the channel and its own member."""
        guild = await self.fetch_guild(guild_id)
        channel = await self._request("channel", guild_id, partial(guild.fetch_channel, channel_id))
        return channel.permissions_for(await self.own_member(guild))

    async def _fetch_member(self, guild: discord.Guild, user_id: int) -> discord.Member:
        return await self._request("member", guild.id, partial(guild.fetch_member, user_id))

    async def _request(self, kind: str, guild_id: int, request: Callable[[], Awaitable[T]]) -> T:
        """Make a request unless a rate limit has closed its route. Raise SendFailed if it is not made, or fails."""
        route = Route(kind, guild_id)  # these routes are limited by server
        what = f"a request ({kind}) on server {guild_id}"
        return await self._delivery.request(self._limiter.call_unless_closed(route, request), what)

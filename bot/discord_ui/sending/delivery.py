"""Making a request of Discord: a plainer message if it refuses the first, and a line in the log if all fails."""

import asyncio
import logging
import re
from collections.abc import Awaitable, Callable
from functools import partial
from typing import NamedTuple, TypeVar

from bot.core.clock import Clock
from bot.core.portraits import Portraits
from bot.core.post import CONTENT_LIMIT, Post, Render, join_lines, length
from bot.core.wording import Wording
from bot.discord_ui.monitor import Monitor
from bot.discord_ui.sending.errors import (
    REQUEST_ERRORS,
    ErrorKind,
    SendFailed,
    describe,
    kind_of,
    may_be_about_files,
    retry_after_of,
)
from bot.discord_ui.sending.messages import Message, build_message

log = logging.getLogger(__name__)

T = TypeVar("T")
# Each refusal counts towards a ban of the address, so a channel that takes no files is not asked again at once.
_NO_UPLOADS_SECONDS = 10 * 60
# discord.py would sleep through a webhook's 429 however long it is, and wait five minutes on a silent connection.
_GIVE_UP_SECONDS = 30
_COMMAND = re.compile(r"`/([a-z]+(?: [a-z]+)?)`")  # in people's own text, these marks are escaped


class Sent(NamedTuple):
    message_id: int
    has_picture: bool


class Delivery:
    def __init__(self, clock: Clock, monitor: Monitor, portraits: Portraits, *, pictures: bool) -> None:
        self._clock = clock
        self._monitor = monitor
        self._portraits = portraits
        self._pictures = pictures
        self._no_uploads_until: dict[int, float] = {}  # by channel
        self.command_ids: dict[str, int] = {}  # by full name, once Discord has said

    async def message(
        self,
        request: Callable[[Message], Awaitable[int]],
        render: Render,
        words: Wording,
        what: str,
        *,
        channel_id: int | None = None,
    ) -> Sent:
        """`request` sends or edits, and returns the message's id. `what` names it in the log.

        The bot's own requests give their `channel_id`.
        """
        if not self._pictures or self._takes_no_uploads(channel_id):
            words = words._replace(pictures=False)
        files_refused = False
        while True:
            message = build_message(partial(self._with_clickable_commands, render), words, self._portraits)
            try:
                async with asyncio.timeout(_GIVE_UP_SECONDS):
                    message_id = await request(message)
            except REQUEST_ERRORS as error:
                if kind_of(error) is ErrorKind.AUTOMOD and not words.anonymous:
                    words = words._replace(anonymous=True)
                elif message.files and may_be_about_files(error):
                    render, words = partial(_without_download, render), words._replace(pictures=False)
                    files_refused = True
                else:
                    raise self._failure(error, what) from None
            else:
                if files_refused and channel_id:
                    self._no_uploads_until[channel_id] = self._clock.monotonic() + _NO_UPLOADS_SECONDS
                return Sent(message_id, message.has_picture)
            finally:
                message.close()

    async def request(self, request: Awaitable[T], what: str) -> T:
        try:
            async with asyncio.timeout(_GIVE_UP_SECONDS):
                return await request
        except REQUEST_ERRORS as error:
            raise self._failure(error, what) from None

    def _with_clickable_commands(self, render: Render, words: Wording) -> Post:
        def clickable(found: re.Match[str]) -> str:
            return f"</{found[1]}:{self.command_ids[found[1]]}>" if found[1] in self.command_ids else found[0]

        post = render(words)
        content = _COMMAND.sub(clickable, post.content)
        return post._replace(content=content) if length(content) <= CONTENT_LIMIT else post

    def _takes_no_uploads(self, channel_id: int | None) -> bool:
        if channel_id is None:
            return False
        now = self._clock.monotonic()
        self._no_uploads_until = {each: until for each, until in self._no_uploads_until.items() if until > now}
        return channel_id in self._no_uploads_until

    def _failure(self, error: Exception, what: str) -> SendFailed:
        kind = kind_of(error)
        self._monitor.failed(kind.name.lower())
        level = logging.ERROR if kind is ErrorKind.OUR_BUG else logging.WARNING
        log.log(level, "Discord did not take %s: %s", what, describe(error))
        return SendFailed(kind, retry_after_of(error))


def _without_download(render: Render, words: Wording) -> Post:
    post = render(words)
    if not post.download:
        return post
    note = words.say("Discord won't let me upload the file on this server. Ask me for it on another, or try later.")
    return post._replace(content=join_lines(post.content, "⚠️ " + note), download=None)

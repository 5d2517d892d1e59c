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
    """A message that Discord has taken. It may have had to go without its picture."""

    message_id: int
    has_picture: bool


class Delivery:
    """The last step of every request: a time limit, the fallbacks for a refused message, and the log."""

    def __init__(self, clock: Clock, monitor: Monitor, portraits: Portraits, *, pictures: bool) -> None:
        self._clock = clock
        self._monitor = monitor
        self._portraits = portraits
        self._pictures = pictures
        self._no_uploads_until: dict[int, float] = {}  # by channel
        self.command_ids: dict[str, int] = {}  # by full name, once Discord has said

    async def send_message(
        self,
        request: Callable[[Message], Awaitable[int]],
        render: Render,
        words: Wording,
        what: str,
        *,
        channel_id: int | None = None,
    ) -> Sent:
        """Render a message and send it. If Discord refuses it, try a plainer one, or else log and raise SendFailed.

        After AutoMod's refusal it goes without people's names, and after a refused upload without its files.
        `request` sends or edits, and returns the message's id. `what` names it in the log. The bot's own requests
        give their `channel_id`, so that a channel which refuses files gets no pictures for a while.
        """
        if not self._pictures or self._takes_no_uploads(channel_id):
            words = words._replace(pictures=False)
        files_refused = False
        while True:
            message = build_message(partial(self._render_with_mentions, render), words, self._portraits)
            try:
                async with asyncio.timeout(_GIVE_UP_SECONDS):
                    message_id = await request(message)
            except REQUEST_ERRORS as error:
                if kind_of(error) is ErrorKind.AUTOMOD and not words.anonymous:
                    words = words._replace(anonymous=True)
                elif message.files and may_be_about_files(error):
                    render = partial(_render_without_download, render)
                    words = words._replace(pictures=False)
                    files_refused = True
                else:
                    raise self._report_failure(error, what) from None
            else:
                if files_refused and channel_id:
                    self._no_uploads_until[channel_id] = self._clock.monotonic() + _NO_UPLOADS_SECONDS
                return Sent(message_id, message.has_picture)
            finally:
                message.close()

    async def request(self, request: Awaitable[T], what: str) -> T:
        """Await a request under a time limit. If it fails, log it as `what` and raise SendFailed."""
        try:
            async with asyncio.timeout(_GIVE_UP_SECONDS):
                return await request
        except REQUEST_ERRORS as error:
            raise self._report_failure(error, what) from None

    def _render_with_mentions(self, render: Render, words: Wording) -> Post:
        """Render a post, and turn each `/command` in its text into a clickable mention, if the text still fits."""

        def as_mention(match: re.Match[str]) -> str:
            """Return the mention for a matched command, or the text as it is if the command's id is not known."""
            name = match[1]
            if name not in self.command_ids:
                return match[0]
            return f"</{name}:{self.command_ids[name]}>"

        post = render(words)
        content = _COMMAND.sub(as_mention, post.content)
        if length(content) > CONTENT_LIMIT:
            return post
        return post._replace(content=content)

    def _takes_no_uploads(self, channel_id: int | None) -> bool:
        """Return whether this channel has refused an upload lately. Older refusals are forgotten on the way."""
        if channel_id is None:
            return False
        now = self._clock.monotonic()
        self._no_uploads_until = {channel: until for channel, until in self._no_uploads_until.items() if until > now}
        return channel_id in self._no_uploads_until

    def _report_failure(self, error: Exception, what: str) -> SendFailed:
        """Log and count a failed request, and return the SendFailed to raise for it."""
        kind = kind_of(error)
        self._monitor.failed(kind.name.lower())
        level = logging.ERROR if kind is ErrorKind.OUR_BUG else logging.WARNING
        log.log(level, "Discord did not take %s: %s", what, describe(error))
        return SendFailed(kind, retry_after_of(error))


def _render_without_download(render: Render, words: Wording) -> Post:
    """Render a post, and replace any file that it offers with a note that the file cannot be uploaded here."""
    post = render(words)
    if not post.download:
        return post
    note = words.say("Discord won't let me upload the file on this server. Ask me for it on another, or try later.")
    return post._replace(content=join_lines(post.content, "⚠️ " + note), download=None)

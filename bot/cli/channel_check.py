"""`doctor --channel`: do in one channel all that the bot ever does in one, and clear up."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import TypeAlias, TypeVar

import discord

from bot.core.languages import ENGLISH
from bot.core.people import Person
from bot.core.post import Button, Colour, Embed, Post
from bot.core.wording import Wording
from bot.discord_ui.sending.errors import REQUEST_ERRORS, describe
from bot.discord_ui.sending.messages import Message, build_message
from bot.games.pictures import flip_picture

T = TypeVar("T")
Playable: TypeAlias = discord.TextChannel | discord.Thread | discord.VoiceChannel | discord.StageChannel

_TIMEOUT_SECONDS = 20
_TITLE = "Casualty War: a check by the bot's operator"
_FAILURES = (*REQUEST_ERRORS, discord.InvalidData)
_NOT_ALLOWED = (50001, 50013)
_AUTOMOD = "The server's AutoMod blocked it. Exempt the bot's role from that rule."
_CURES = {
    10003: "Discord knows no such channel. Right-click the channel, choose Copy Link, and give that.",
    10008: "The message was deleted meanwhile. Check whether another bot clears this channel.",
    20031: _AUTOMOD,
    50083: "The thread is archived. Reopen it.",
    160005: "The thread is locked. Unlock it.",
    160006: "The server has too many active threads. Archive some.",
    200000: _AUTOMOD,
    200001: _AUTOMOD,
    400001: "Discord limits uploads on this server, so boards go as text. Only Discord can lift that.",
}


class _StepFailed(Exception):
    """A step's failure, which is already among the mistakes. It skips the steps that depend on that one."""


class ChannelCheck:
    """A trial of the bot in one channel. It prints each step that works, and gathers the failures in `mistakes`."""

    def __init__(self, client: discord.Client, *, fetches_avatars: bool) -> None:
        self._client = client
        self._fetches_avatars = fetches_avatars
        self._posted: list[discord.Message] = []
        self._thread: discord.Thread | None = None
        self.mistakes: list[str] = []

    async def run(self, channel_id: int) -> None:
        """Fetch the channel, try in it all that the bot does, and clear up afterwards."""
        needs = "View Channel there, and check that it was added with the invite link"
        with suppress(_StepFailed):
            channel = await self._step(f"see channel {channel_id}", self._client.fetch_channel(channel_id), needs)
            if isinstance(channel, Playable):
                try:
                    await self._try_everything(channel)
                finally:
                    await self._clear_up(channel)
            elif isinstance(channel, discord.ForumChannel):
                self.mistakes.append("that is a forum, where games are played in the posts. Give the link to a post.")
            else:
                self.mistakes.append("no game can be played there. Give a server's text channel, thread or voice chat.")

    async def _try_everything(self, channel: Playable) -> None:
        """Try messages, boards and threads. If the first message cannot be posted, try nothing more."""
        to_post = _permissions_to_post(channel)
        post = partial(channel.send, _TITLE, nonce=secrets.token_hex(8))
        first = await self._posting_step("post a message", post(), to_post)
        with suppress(_StepFailed):
            await self._step("repeat a post without doubling it", self._repeat(post, first), to_post)
        with suppress(_StepFailed):
            await self._step("edit a message", first.edit(content=f"{_TITLE}, edited"), to_post)
        with suppress(_StepFailed):
            await self._try_boards(channel)
        await self._try_an_avatar()
        if isinstance(channel, discord.TextChannel):
            with suppress(_StepFailed):
                await self._try_a_thread(channel, first)
        else:
            print("skipped: threads, since Discord has none inside a thread or a voice chat")

    async def _repeat(self, post: Callable[[], Awaitable[discord.Message]], first: discord.Message) -> None:
        """Post again with the same nonce, as the bot does after a crash. Discord should return the first message."""
        second = await post()
        if second.id != first.id:
            self._posted.append(second)
            self.mistakes.append("a repeated post was doubled, so a crash may double one too. Report this as a bug.")
            raise _StepFailed

    async def _try_an_avatar(self) -> None:
        """Try to fetch the bot's own avatar from where players' avatars come."""
        if not self._fetches_avatars:
            print("skipped: avatars, since DISCORD_API_URL is set without DISCORD_CDN_URL")
            return
        assert self._client.user
        try:
            await asyncio.wait_for(self._client.user.display_avatar.read(), _TIMEOUT_SECONDS)
        except REQUEST_ERRORS as error:
            self.mistakes.append(
                f"the bot cannot fetch an avatar ({describe(error)}), so pictures will show initials."
                f" Check that this machine can reach {discord.Asset.BASE}."
            )
        else:
            print("ok: the bot can fetch an avatar")

    async def _try_boards(self, channel: Playable) -> None:
        """Try to post a board as text and one with a picture, and to replace that picture."""
        plain = _sample_board(pictures=False)
        pictured = _sample_board(pictures=True)
        repainted = _sample_board(pictures=True)
        await self._posting_step("post an embed with a button", channel.send(**plain.for_send()), "Embed Links")
        board = await self._posting_step("upload a picture", channel.send(**pictured.for_send()), "Attach Files")
        await self._step("replace a picture", board.edit(**repainted.for_edit()), "Attach Files")

    async def _try_a_thread(self, channel: discord.TextChannel, starter: discord.Message) -> None:
        """Try to make a thread from the starter message, post and delete in it, and archive it."""
        create = channel.create_thread(name=_TITLE, message=starter, auto_archive_duration=60)
        thread = await self._step("make a thread", create, "Create Public Threads")
        self._thread = thread
        with suppress(_StepFailed):
            inside = await self._posting_step("post in the thread", thread.send(_TITLE), "Send Messages in Threads")
            # Delete it first, since nothing in an archived thread can be changed.
            await self._step("delete a message in the thread", inside.delete(), "View Channel")
            self._posted.remove(inside)
        await self._step("archive the thread", thread.edit(archived=True), "Send Messages in Threads")

    async def _clear_up(self, channel: Playable) -> None:
        """Delete the check's thread and messages, archive again a thread that it reopened, and print what is left."""
        if thread := self._thread:
            if await _succeeds(thread.delete()):
                self._posted = [message for message in self._posted if message.channel.id != thread.id]
            else:
                print(f"left: the thread {thread.jump_url}. Deleting it takes Manage Threads, which no game needs")
        if not self._posted:
            return
        with suppress(_StepFailed):
            await self._step("delete its messages", self._delete_posted(), "View Channel")
        for message in self._posted:
            print(f"left: the message {message.jump_url}")
        if not isinstance(channel, discord.Thread) or not channel.archived:
            return
        if not await _succeeds(channel.edit(archived=True)):
            print("left: the thread open, since a post reopens it. Discord archives it again once it is idle")

    async def _delete_posted(self) -> None:
        """Delete every posted message that can be deleted, and then raise the first failure, if there was one."""
        failures = []
        for message in list(self._posted):
            try:
                with suppress(discord.NotFound):
                    await message.delete()
                self._posted.remove(message)
            except REQUEST_ERRORS as error:
                failures.append(error)
        if failures:
            raise failures[0]

    async def _posting_step(self, what: str, request: Awaitable[discord.Message], needs: str) -> discord.Message:
        """Run a step that posts a message, and remember the message so that it is deleted at the end."""
        message = await self._step(what, request, needs)
        self._posted.append(message)
        return message

    async def _step(self, what: str, request: Awaitable[T], needs: str) -> T:
        """Await one request, print that the bot can do `what`, and return the result.

        If it fails, note the mistake and raise _StepFailed. `needs` names the permissions that the request takes.
        """
        try:
            result = await asyncio.wait_for(request, _TIMEOUT_SECONDS)
        except _FAILURES as error:
            self.mistakes.append(f"the bot cannot {what}. {_cure(error, needs)}")
            raise _StepFailed from None
        print(f"ok: the bot can {what}")
        return result


def _permissions_to_post(channel: Playable) -> str:
    """Name what the bot needs to post in the channel, in words that follow "Give it"."""
    if isinstance(channel, discord.Thread):
        membership = ", and add it to the thread" if channel.is_private() else ""
        return f"Send Messages in Threads{membership}"
    if isinstance(channel, discord.TextChannel):
        return "Send Messages"
    return "Send Messages and Connect"


def _cure(error: Exception, needs: str) -> str:
    """Say what to do about a failed request. `needs` names the permissions that the request takes."""
    if isinstance(error, discord.InvalidData):
        return "It is of a kind that the bot does not know. Give a text channel, a thread or a voice chat."
    if isinstance(error, discord.HTTPException):
        if error.code in _NOT_ALLOWED:
            return f"Give it {needs}."
        if error.code in _CURES:
            return _CURES[error.code]
    return f"The request failed with {describe(error)}. Try again, and report it as a bug if it stays so."


async def _succeeds(request: Awaitable[object]) -> bool:
    """Await the request, and return whether it succeeded in time."""
    try:
        await asyncio.wait_for(request, _TIMEOUT_SECONDS)
    except REQUEST_ERRORS:
        return False
    return True


def _sample_board(*, pictures: bool) -> Message:
    """Build a message in the way that a game's board is built, with an embed, a button and perhaps a picture."""
    picture = flip_picture(Wording(ENGLISH), (Person(1, "North"), Person(2, "South")), (52, 52))
    embed = Embed(_TITLE, "This message will be deleted in a moment.", Colour.FELT, picture=picture)
    post = Post(embeds=(embed,), buttons=(Button("Flip", "check", disabled=True),))
    return build_message(lambda words: post, Wording("en-US", pictures=pictures))

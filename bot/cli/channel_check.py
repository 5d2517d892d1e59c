"""`doctor --channel`: do in one channel all that the bot ever does in one, and clear up."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress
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
    """It has been noted, and the steps that depend on it are left out."""


class ChannelCheck:
    """Prints each step that works, and gathers those that fail in `mistakes`."""

    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self._posted: list[discord.Message] = []
        self._thread: discord.Thread | None = None
        self.mistakes: list[str] = []

    async def run(self, channel_id: int) -> None:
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
        to_post = _needed_to_post(channel)
        first = await self._post("post a message", channel.send(_TITLE), to_post)
        with suppress(_StepFailed):
            await self._step("edit a message", first.edit(content=f"{_TITLE}, edited"), to_post)
        with suppress(_StepFailed):
            await self._try_boards(channel)
        if isinstance(channel, discord.TextChannel):
            with suppress(_StepFailed):
                await self._try_a_thread(channel, first)
        else:
            print("skipped: threads, since Discord has none inside a thread or a voice chat")

    async def _try_boards(self, channel: Playable) -> None:
        plain, pictured, repainted = [_board(pictures=each) for each in (False, True, True)]
        await self._post("post an embed with a button", channel.send(**plain.for_send()), "Embed Links")
        board = await self._post("upload a picture", channel.send(**pictured.for_send()), "Attach Files")
        await self._step("replace a picture", board.edit(**repainted.for_edit()), "Attach Files")

    async def _try_a_thread(self, channel: discord.TextChannel, starter: discord.Message) -> None:
        create = channel.create_thread(name=_TITLE, message=starter, auto_archive_duration=60)
        self._thread = thread = await self._step("make a thread", create, "Create Public Threads")
        with suppress(_StepFailed):
            inside = await self._post("post in the thread", thread.send(_TITLE), "Send Messages in Threads")
            # Now, since nothing in an archived thread can be changed.
            await self._step("delete a message in the thread", inside.delete(), "View Channel")
            self._posted.remove(inside)
        await self._step("archive the thread", thread.edit(archived=True), "Send Messages in Threads")

    async def _clear_up(self, channel: Playable) -> None:
        if self._thread and await _succeeds(self._thread.delete()):
            self._posted = [each for each in self._posted if each.channel.id != self._thread.id]
        elif self._thread:
            print(f"left: the thread {self._thread.jump_url}. Deleting it takes Manage Threads, which no game needs")
        if not self._posted:
            return
        with suppress(_StepFailed):
            await self._step("delete its messages", self._delete_posted(), "View Channel")
        for message in self._posted:
            print(f"left: the message {message.jump_url}")
        if (
            isinstance(channel, discord.Thread)
            and channel.archived
            and not await _succeeds(channel.edit(archived=True))
        ):
            print("left: the thread open, since a post reopens it. Discord archives it again once it is idle")

    async def _delete_posted(self) -> None:
        """One that fails does not keep the others from going."""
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

    async def _post(self, what: str, request: Awaitable[discord.Message], needs: str) -> discord.Message:
        message = await self._step(what, request, needs)
        self._posted.append(message)
        return message

    async def _step(self, what: str, request: Awaitable[T], needs: str) -> T:
        try:
            result = await asyncio.wait_for(request, _TIMEOUT_SECONDS)
        except _FAILURES as error:
            self.mistakes.append(f"the bot cannot {what}. {_cure(error, needs)}")
            raise _StepFailed from None
        print(f"ok: the bot can {what}")
        return result


def _needed_to_post(channel: Playable) -> str:
    if isinstance(channel, discord.Thread):
        membership = ", and add it to the thread" if channel.is_private() else ""
        return f"Send Messages in Threads{membership}"
    return "Send Messages" if isinstance(channel, discord.TextChannel) else "Send Messages and Connect"


def _cure(error: Exception, needs: str) -> str:
    if isinstance(error, discord.InvalidData):
        return "It is of a kind that the bot does not know. Give a text channel, a thread or a voice chat."
    if isinstance(error, discord.HTTPException):
        if error.code in _NOT_ALLOWED:
            return f"Give it {needs}."
        if error.code in _CURES:
            return _CURES[error.code]
    return f"The request failed with {describe(error)}. Try again, and report it as a bug if it stays so."


async def _succeeds(request: Awaitable[object]) -> bool:
    try:
        await asyncio.wait_for(request, _TIMEOUT_SECONDS)
    except REQUEST_ERRORS:
        return False
    return True


def _board(*, pictures: bool) -> Message:
    """Built as a game's board is."""
    picture = flip_picture(Wording(ENGLISH), (Person(1, "North"), Person(2, "South")), (52, 52))
    embed = Embed(_TITLE, "This message will be deleted in a moment.", Colour.FELT, picture=picture)
    post = Post(embeds=(embed,), buttons=(Button("Flip", "check", disabled=True),))
    return build_message(lambda words: post, Wording("en-US", pictures=pictures))

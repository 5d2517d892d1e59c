"""What a live message shows. A feature subclasses `LiveMessageSource`, and lists the class in its `live_sources`."""

from abc import ABC, abstractmethod
from math import inf
from typing import ClassVar, NamedTuple

from bot.core.places import Place
from bot.core.post import Post, Render
from bot.core.wording import Wording
from bot.discord_ui.posted import MessageSet, PostedMessage
from bot.storage.database import Database, Reader, Transaction


class Interlude(NamedTuple):
    """A picture that an answer shows in its source's place, until the scheduler repaints the message."""

    render: Render
    seconds: float


class LiveMessageSource(ABC):
    """Something that a message is kept in step with, such as a game, as it was stored at one moment."""

    kind: ClassVar[str]  # is stored with the messages, and says which class loads their source

    def __init__(self, source_id: int, version: int, place: Place, *, is_over: bool) -> None:
        self.id = source_id
        self.version = version
        self.place = place
        self.scope = place.scope  # of a transaction that changes it, or the record of its messages
        self.is_over = is_over
        self.is_waited_for = False  # people cannot go on without its message, so a refused one is tried again
        self.abandon_after_seconds = inf  # how long those tries go on before `abandon` is called
        self.is_worth_a_new_message = True  # if its live message cannot be edited
        self.seconds_between_edits = 0

    @classmethod
    @abstractmethod
    async def load(cls, db: Reader, source_id: int) -> "LiveMessageSource | None":
        """Return the stored source with this id, or None if it is gone."""

    @property
    @abstractmethod
    def as_posted(self) -> PostedMessage:
        """Return the record of a message that shows this version, with the message's id still to be filled in."""

    @abstractmethod
    def render(self, words: Wording) -> Post:
        """Return what the live message should show."""

    @abstractmethod
    async def abandon(self, tx: Transaction) -> None:
        """End the source, because its channel is gone or has refused its message for too long."""

    def render_first(self, words: Wording) -> Post:
        """Return what to post when there is no live message yet. Override it to call people who may not be looking."""
        return self.render(words)

    def is_still_true(self, notice: PostedMessage) -> bool:
        """Return whether a message other than the live one should stay as it is. By default none does."""
        return False

    def remains_of(self, message: PostedMessage, messages: MessageSet) -> Render | None:
        """Return what an outdated message is cut down to, or None to have it deleted."""
        return None

    async def before_repaint(self, db: Database, messages: MessageSet) -> "LiveMessageSource":
        """Return the source that a repaint should show. Override it to make up for being shown late."""
        return self

    async def on_shown_after_failure(self, tx: Transaction) -> None:
        """React when the answer to somebody's command or click has shown a source that the bot had failed to show."""
        return

    def messages_to_retire(self, messages: MessageSet) -> list[PostedMessage]:
        """Return the messages to delete or cut down: all but the live one and those that are still true."""
        live = messages.live
        return [message for message in messages.messages if message is not live and not self.is_still_true(message)]

    def empty_message_set(self) -> MessageSet:
        """Return a record of this source's messages that has none in it."""
        return MessageSet(self.id, self.kind, self.place.guild_id, self.place.channel_id)

"""What a live message shows. A feature subclasses this, and lists the class in its `subjects`."""

from abc import ABC, abstractmethod
from math import inf
from typing import ClassVar, NamedTuple

from bot.core.places import Place
from bot.core.post import Post, Render
from bot.core.wording import Wording
from bot.discord_ui.posted import MessageSet, PostedMessage
from bot.storage.database import Database, Reader, Transaction


class Interlude(NamedTuple):
    """A picture that answers in a subject's place, until the scheduler repaints the message."""

    render: Render
    seconds: float


class LiveMessageSource(ABC):
    """Something as it was stored at one moment."""

    kind: ClassVar[str]  # stored. The class that a feature lists for it loads it

    def __init__(self, subject_id: int, version: int, place: Place, *, is_over: bool) -> None:
        self.id = subject_id
        self.version = version
        self.place = place
        self.scope = place.scope  # of a transaction that changes it, or the notes on its messages
        self.is_over = is_over
        self.is_waited_for = False  # people cannot go on without its message, so a refused one is tried again
        self.abandon_after_seconds = inf  # the seconds for which that goes on, before `abandon` is called
        self.is_worth_a_new_message = True
        self.seconds_between_edits = 0

    @classmethod
    @abstractmethod
    async def load(cls, db: Reader, subject_id: int) -> "LiveMessageSource | None": ...

    @property
    @abstractmethod
    def as_posted(self) -> PostedMessage:
        """What a message is once it shows this, but for its id."""

    @abstractmethod
    def render(self, words: Wording) -> Post: ...

    @abstractmethod
    async def abandon(self, tx: Transaction) -> None:
        """Its channel is gone, or has refused it for too long."""

    def render_first(self, words: Wording) -> Post:
        """For when it has no message yet, and so nobody may be looking."""
        return self.render(words)

    def is_still_true(self, notice: PostedMessage) -> bool:
        """Any message but the live one is retired once it is not."""
        return False

    def remains_of(self, message: PostedMessage, messages: MessageSet) -> Render | None:
        """What a retired message is cut down to. None deletes it."""
        return None

    async def before_repaint(self, db: Database, messages: MessageSet) -> "LiveMessageSource":
        """It may change itself, to allow for being shown late."""
        return self

    async def on_shown_after_failure(self, tx: Transaction) -> None:
        """The bot could not show it, but now somebody's own command has."""
        return

    def messages_to_retire(self, messages: MessageSet) -> list[PostedMessage]:
        live = messages.live
        return [each for each in messages.messages if each is not live and not self.is_still_true(each)]

    def empty_message_set(self) -> MessageSet:
        return MessageSet(self.id, self.kind, self.place.guild_id, self.place.channel_id)

"""What Discord is showing of one subject."""

from enum import StrEnum
from typing import Any, NamedTuple

import msgspec

TOKEN_SECONDS = 14 * 60  # Discord gives 15 minutes


class Token(msgspec.Struct, frozen=True, array_like=True):
    """An interaction's token, which can change the message that answered it."""

    value: str
    expires_at: float
    for_original: bool = True  # or else for a follow-up
    guild_id: int | None = None  # where it was issued

    def __repr__(self) -> str:
        return "Token(…)"

    @classmethod
    def issued(cls, value: str, at: float, *, for_original: bool = True, guild_id: int | None = None) -> "Token":
        return cls(value, at + TOKEN_SECONDS, for_original, guild_id)


class Role(StrEnum):
    """The values are stored."""

    INVITATION = "offer"
    STEP = "table"  # one of a series, such as a round of a game
    RESULT = "result"
    OVERVIEW = "bracket"
    THREAD_LINK = "signpost"  # an invitation on which its subject's thread hangs
    # Notices are never the live message.
    WAIT_NOTICE = "wait"
    AUTO_NOTICE = "auto"
    TURN_NOTICE = "turn"
    CALL_NOTICE = "call"  # invites others to a challenge or an arena


class PostedMessage(msgspec.Struct, frozen=True, omit_defaults=True):
    """One message, and what it shows. It is stored as JSON, under these names."""

    role: Role
    message_id: int = 0
    version: int | None = None  # of its subject; None for an interlude, or if an edit failed or may have been overtaken
    round: int = 0  # which step it shows
    token: Token | None = None
    next_token: Token | None = None  # of a later press. A crash may have left that unanswered, and so of no use
    edits: int = 0  # how often it has been noted
    was_offer: bool = False  # it began as an invitation
    wait_ends: float | None = None  # the deadline that a notice names
    seats: tuple[int, ...] = ()  # whom a notice is about
    rests_until: float = 0  # the scheduler makes no edit before then

    def replace(self, **changes: Any) -> "PostedMessage":
        return msgspec.structs.replace(self, **changes)

    @property
    def tokens(self) -> list[Token]:
        """Return its tokens in the order in which to try them."""
        return [token for token in (self.token, self.next_token) if token]

    def without_tokens_dead_by(self, time: float) -> "PostedMessage":
        if self.token and self.token.expires_at <= time:
            return self.replace(token=self.next_token, next_token=None).without_tokens_dead_by(time)
        return self

    @property
    def is_notice(self) -> bool:
        return self.role in (Role.WAIT_NOTICE, Role.AUTO_NOTICE, Role.TURN_NOTICE, Role.CALL_NOTICE)

    def shows_same_step_as(self, other: "PostedMessage") -> bool:
        return (self.role, self.round) == (other.role, other.round)


class ExpectedAnswer(NamedTuple):
    """A new message that answers an interaction, until its id is known."""

    interaction_id: int
    due_at: float  # when to go and look for it
    message: PostedMessage


class MessageSet(NamedTuple):
    subject_id: int
    kind: str
    guild_id: int
    channel_id: int
    wanted: int = 0  # the version of the subject that the live message must show
    messages: tuple[PostedMessage, ...] = ()  # oldest first
    expected: tuple[ExpectedAnswer, ...] = ()
    forbidden: bool = False  # Discord refused the bot's last own post, or outside servers no token was alive
    unseen_since: float | None = None  # every try to show the subject has failed since then

    @property
    def live(self) -> PostedMessage | None:
        for message in reversed(self.messages):
            if not message.is_notice and not self.is_thread_link(message):
                return message
        return None

    @property
    def live_id(self) -> int | None:
        live = self.live
        return live.message_id if live else None

    @property
    def is_current(self) -> bool:
        live = self.live
        return live is not None and live.version is not None and live.version >= self.wanted

    @property
    def token_expires_at(self) -> float | None:
        return min((message.token.expires_at for message in self.messages if message.token), default=None)

    @property
    def next_answer_at(self) -> float | None:
        return min((answer.due_at for answer in self.expected), default=None)

    def is_thread_link(self, message: PostedMessage) -> bool:
        """A thread has the id of the message that it hangs on."""
        return message.message_id == self.channel_id

    def find(self, message_id: int) -> PostedMessage | None:
        return next((message for message in self.messages if message.message_id == message_id), None)

    def is_last_to_show_its_step(self, message: PostedMessage) -> bool:
        newer = self.messages[self.messages.index(message) + 1 :]
        return not any(map(message.shows_same_step_as, newer))

    def with_message(self, message: PostedMessage, before: "MessageSet", *, private: bool = False) -> "MessageSet":
        """Note one that was sent or edited. `before` is this set as it was when the request began.

        Private messages may be in any channel, so of those the live one is the last used, and not the last posted.
        """
        known, known_before = self.find(message.message_id), before.find(message.message_id)
        if _edits(known) != _edits(known_before):
            message = message.replace(version=None)  # another edit was noted meanwhile, and either may have landed last
        if earlier := known or known_before:
            message = message.replace(was_offer=earlier.was_offer or earlier.role is Role.INVITATION)
            if not message.token:
                message = message.replace(token=earlier.token, next_token=earlier.next_token)
        messages = [each for each in self.messages if each is not known]
        messages.append(message.replace(edits=_edits(known) + 1))
        if not private:
            messages.sort(key=lambda each: each.message_id)
        return self._replace(messages=tuple(messages))

    def can_note_ahead(self, clicked_id: int | None, now: float) -> bool:
        """Return whether a click's edit of the live message, from one step to another, is all there will be to note.

        The message must have a token that is known to work, with time enough for a repaint after a crash.
        """
        live = self.live
        if not live or live.message_id != clicked_id or live.role is not Role.STEP or not self.is_current:
            return False
        if self.expected or self.forbidden or self.unseen_since is not None:
            return False
        has_nothing_to_retire = all(each is live or each.role is Role.THREAD_LINK for each in self.messages)
        return has_nothing_to_retire and live.token is not None and live.token.expires_at > now + TOKEN_SECONDS / 2

    def with_edit_ahead(self, step: PostedMessage, token: Token) -> "MessageSet":
        """Note that the live message shows this step, before the interaction with this token has edited it."""
        live = self.live
        assert live
        edited = live.replace(version=step.version, round=step.round, next_token=token, edits=live.edits + 1)
        return self._replace(messages=tuple(edited if each is live else each for each in self.messages))

    def without(self, retired: list[PostedMessage], *, is_over: bool) -> "MessageSet":
        """One that somebody has edited again meanwhile is no longer equal to its old self, and so stays."""
        messages = []
        for message in self.messages:
            if message not in retired:
                messages.append(message)
            elif self.is_thread_link(message) and not is_over:  # it has the result still to give
                messages.append(message.replace(role=Role.THREAD_LINK))
        return self._replace(messages=tuple(messages))

    def expecting(self, answer: ExpectedAnswer) -> "MessageSet":
        return self._replace(expected=(*self.expected, answer))

    def without_answer_to(self, interaction_id: int | None) -> "MessageSet":
        return self._replace(expected=tuple(each for each in self.expected if each.interaction_id != interaction_id))

    def without_tokens_of(self, message_id: int) -> "MessageSet":
        bare = (
            each.replace(token=None, next_token=None) if each.message_id == message_id else each
            for each in self.messages
        )
        return self._replace(messages=tuple(bare))

    def without_tokens_dead_by(self, time: float) -> "MessageSet":
        return self._replace(messages=tuple(each.without_tokens_dead_by(time) for each in self.messages))

    def with_doubt(self) -> "MessageSet":
        """After a request that failed, and yet may have landed."""
        return self._replace(messages=tuple(message.replace(version=None) for message in self.messages))


def _edits(message: PostedMessage | None) -> int:
    return message.edits if message else 0

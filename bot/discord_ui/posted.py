"""The record of which messages Discord has about one source, such as a game, and what each of them shows.

The live message is the one that is kept up to date. A notice is any side message, such as a reminder.
"""

from enum import StrEnum
from typing import Any, NamedTuple

import msgspec

TOKEN_SECONDS = 14 * 60  # Discord gives 15 minutes


class Token(msgspec.Struct, frozen=True, array_like=True):
    """An interaction's token, which can change the message that answered it."""

    value: str
    expires_at: float
    for_original: bool = True  # False if the message is a follow-up
    guild_id: int | None = None  # where it was issued

    def __repr__(self) -> str:
        """Hide the value, which is a secret."""
        return "Token(…)"

    @classmethod
    def issued(cls, value: str, at: float, *, for_original: bool = True, guild_id: int | None = None) -> "Token":
        """Return a token that was issued at the time `at`, with its expiry worked out."""
        return cls(value, at + TOKEN_SECONDS, for_original, guild_id)


class Role(StrEnum):
    """What a posted message is for. The values are stored."""

    INVITATION = "offer"
    STEP = "table"  # one of a series, such as a round of a game
    RESULT = "result"
    OVERVIEW = "bracket"
    THREAD_LINK = "signpost"  # an invitation from which its source's thread was started
    # Notices are never the live message.
    WAIT_NOTICE = "wait"
    AUTO_NOTICE = "auto"
    TURN_NOTICE = "turn"
    CALL_NOTICE = "call"  # invites others to a challenge or an arena


class PostedMessage(msgspec.Struct, frozen=True, omit_defaults=True):
    """One message, and what it shows. It is stored as JSON, under these names."""

    role: Role
    message_id: int = 0
    version: int | None = None  # of its source; None for an interlude, or if an edit failed or may have been overtaken
    round: int = 0  # which step it shows
    token: Token | None = None
    next_token: Token | None = None  # of a later press. A crash may have left that unanswered, and so of no use
    edits: int = 0  # how often a send or an edit of it has been recorded
    was_offer: bool = False  # it began as an invitation
    wait_ends: float | None = None  # the deadline that a notice names
    seats: tuple[int, ...] = ()  # whom a notice is about
    rests_until: float = 0  # the scheduler makes no edit before then

    def replace(self, **changes: Any) -> "PostedMessage":
        """Return a copy with these fields changed."""
        return msgspec.structs.replace(self, **changes)

    @property
    def tokens(self) -> list[Token]:
        """Return the message's tokens in the order in which to try them."""
        return [token for token in (self.token, self.next_token) if token]

    def without_tokens_dead_by(self, time: float) -> "PostedMessage":
        """Return the message without the tokens that have expired by `time`. The next token replaces a dead one."""
        if self.token and self.token.expires_at <= time:
            return self.replace(token=self.next_token, next_token=None).without_tokens_dead_by(time)
        return self

    @property
    def is_notice(self) -> bool:
        """Return whether this is a side message, such as a reminder, which can never be the live message."""
        return self.role in (Role.WAIT_NOTICE, Role.AUTO_NOTICE, Role.TURN_NOTICE, Role.CALL_NOTICE)

    def shows_same_step_as(self, other: "PostedMessage") -> bool:
        return self.role == other.role and self.round == other.round


class ExpectedAnswer(NamedTuple):
    """A message that is to answer an interaction, and whose id is not known yet."""

    interaction_id: int
    due_at: float  # when to ask Discord for it, if it has not been recorded by then
    message: PostedMessage


class MessageSet(NamedTuple):
    """All the messages about one source. It is a row of `live_messages`, and the fields are named as the columns."""

    subject_id: int  # the source's id
    kind: str
    guild_id: int
    channel_id: int
    wanted: int = 0  # the version of the source that the live message must show
    messages: tuple[PostedMessage, ...] = ()  # oldest first
    expected: tuple[ExpectedAnswer, ...] = ()
    forbidden: bool = False  # Discord refused the bot's last own post, or outside servers no token was alive
    unseen_since: float | None = None  # every try to show the source has failed since then

    @property
    def live(self) -> PostedMessage | None:
        """Return the message that is kept up to date: the newest that is neither a notice nor the thread's starter."""
        for message in reversed(self.messages):
            if not message.is_notice and not self.is_thread_link(message):
                return message
        return None

    @property
    def live_id(self) -> int | None:
        """Return the id of the message that is kept up to date, or None if there is none."""
        live = self.live
        return live.message_id if live else None

    @property
    def is_current(self) -> bool:
        """Return whether the live message is known to show the source's latest version."""
        live = self.live
        return live is not None and live.version is not None and live.version >= self.wanted

    @property
    def token_expires_at(self) -> float | None:
        """Return when the first of the messages' tokens expires, or None if they have none."""
        return min((message.token.expires_at for message in self.messages if message.token), default=None)

    @property
    def next_answer_at(self) -> float | None:
        """Return when to ask Discord about the first of the expected answers, or None if none is expected."""
        return min((answer.due_at for answer in self.expected), default=None)

    def is_thread_link(self, message: PostedMessage) -> bool:
        """Return whether the source's thread was started from this message. Discord gives the two the same id."""
        return message.message_id == self.channel_id

    def find(self, message_id: int) -> PostedMessage | None:
        """Return the recorded message with this id, or None."""
        for message in self.messages:
            if message.message_id == message_id:
                return message
        return None

    def is_last_to_show_its_step(self, message: PostedMessage) -> bool:
        """Return whether no newer message has the same role and round as this one."""
        newer_messages = self.messages[self.messages.index(message) + 1 :]
        return not any(message.shows_same_step_as(newer) for newer in newer_messages)

    def with_message(self, message: PostedMessage, before: "MessageSet", *, private: bool = False) -> "MessageSet":
        """Return the set with a record of a message that was just sent or edited.

        `before` is this set as it was when the request began. Private messages may be in any channel, so of those
        the live one is the last used, and not the last posted.
        """
        recorded_now = self.find(message.message_id)
        recorded_before = before.find(message.message_id)
        if _edit_count(recorded_now) != _edit_count(recorded_before):
            # Another edit was recorded meanwhile, and either may have landed last.
            message = message.replace(version=None)

        earlier = recorded_now or recorded_before
        if earlier:
            message = message.replace(was_offer=earlier.was_offer or earlier.role is Role.INVITATION)
            if not message.token:
                message = message.replace(token=earlier.token, next_token=earlier.next_token)

        messages = [other for other in self.messages if other is not recorded_now]
        messages.append(message.replace(edits=_edit_count(recorded_now) + 1))
        if not private:
            messages.sort(key=lambda posted: posted.message_id)
        return self._replace(messages=tuple(messages))

    def can_record_edit_ahead(self, clicked_id: int | None, now: float) -> bool:
        """Return whether a click's edit may be recorded before it is made, which saves a commit afterwards.

        The edit must only take the live message from one step to another, and leave nothing else to record.
        The message must have a token that is known to work, with time enough for a repaint after a crash.
        """
        live = self.live
        if not live or live.message_id != clicked_id:
            return False
        if live.role is not Role.STEP or not self.is_current:
            return False
        if self.expected or self.forbidden or self.unseen_since is not None:
            return False
        has_nothing_to_retire = all(message is live or message.role is Role.THREAD_LINK for message in self.messages)
        has_fresh_token = live.token is not None and live.token.expires_at > now + TOKEN_SECONDS / 2
        return has_nothing_to_retire and has_fresh_token

    def with_edit_ahead(self, step: PostedMessage, token: Token) -> "MessageSet":
        """Return the set as it will be once the interaction with this token has made the live message show `step`."""
        live = self.live
        assert live
        edited = live.replace(version=step.version, round=step.round, next_token=token, edits=live.edits + 1)
        messages = tuple(edited if message is live else message for message in self.messages)
        return self._replace(messages=messages)

    def without_retired(self, retired: list[PostedMessage], *, is_over: bool) -> "MessageSet":
        """Return the set without the messages that have been deleted or cut down.

        A message that somebody has edited again meanwhile differs from its record in `retired`, and so stays.
        The thread's starter stays until the source is over, since it has the result still to show.
        """
        messages = []
        for message in self.messages:
            if message not in retired:
                messages.append(message)
            elif self.is_thread_link(message) and not is_over:
                messages.append(message.replace(role=Role.THREAD_LINK))
        return self._replace(messages=tuple(messages))

    def with_expected_answer(self, answer: ExpectedAnswer) -> "MessageSet":
        return self._replace(expected=(*self.expected, answer))

    def without_answer_to(self, interaction_id: int | None) -> "MessageSet":
        """Return the set with no answer to this interaction expected."""
        still_expected = tuple(answer for answer in self.expected if answer.interaction_id != interaction_id)
        return self._replace(expected=still_expected)

    def without_tokens_of(self, message_id: int) -> "MessageSet":
        """Return the set with this message's interaction tokens removed."""
        messages = []
        for message in self.messages:
            if message.message_id == message_id:
                messages.append(message.replace(token=None, next_token=None))
            else:
                messages.append(message)
        return self._replace(messages=tuple(messages))

    def without_tokens_dead_by(self, time: float) -> "MessageSet":
        """Return the set without the interaction tokens that have expired by `time`."""
        return self._replace(messages=tuple(message.without_tokens_dead_by(time) for message in self.messages))

    def with_versions_unknown(self) -> "MessageSet":
        """Return the set with no message known to show any version, since a failed request may yet have landed."""
        return self._replace(messages=tuple(message.replace(version=None) for message in self.messages))


def _edit_count(message: PostedMessage | None) -> int:
    """Return how many sends and edits of a message have been recorded, which is 0 for an unknown one."""
    return message.edits if message else 0

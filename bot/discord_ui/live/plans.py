"""Deciding what to send. These are pure functions, and `keeper` carries out what they say."""

from typing import NamedTuple

from bot.core.clock import LEASE_SECONDS
from bot.core.places import Place
from bot.core.post import Render
from bot.discord_ui.live.source import LiveMessageSource
from bot.discord_ui.posted import MessageSet, PostedMessage, Role
from bot.discord_ui.sending.errors import ErrorKind
from bot.discord_ui.sending.response import Answer

_SOONEST_RETRY_SECONDS, _LATEST_RETRY_SECONDS = 60, 60 * 60


class Repaint(NamedTuple):
    """The ways to try, in order: an edit by token, an edit by channel, and a new message."""

    render: Render
    to_edit: PostedMessage | None
    may_edit_by_channel: bool
    why_not_post: ErrorKind | None
    once: str  # the same for a repeat of this post


class Retirement(NamedTuple):
    message: PostedMessage
    remains: Render | None  # None deletes it
    channel_id: int | None  # where to reach it without its token, if the bot can


class Setback(NamedTuple):
    """What follows a failure. With neither `is_lost` nor a retry, the bot waits for somebody to use the subject."""

    is_lost: bool = False
    retry_in: float | None = None
    forbidden: bool = False


def answer(source: LiveMessageSource, *, clicked: bool, clicked_is_private: bool) -> Answer:
    """A private message never takes the place of a public one."""
    if clicked and (clicked_is_private or not source.place.is_private):
        return Answer.EDIT
    return Answer.PRIVATE if source.place.is_private else Answer.PUBLIC


def repaint(source: LiveMessageSource, messages: MessageSet) -> Repaint:
    live, wanted = messages.live, source.as_posted
    why_not_post = None
    if messages.forbidden:
        why_not_post = ErrorKind.REFUSED
    elif source.place.has_only_tokens or not source.is_worth_a_new_message:
        why_not_post = ErrorKind.NEEDS_NEW_MESSAGE  # which only somebody's next command can bring
    return Repaint(
        render=source.render if live else source.render_first,
        to_edit=live,
        may_edit_by_channel=not messages.forbidden and not source.place.has_only_tokens,
        why_not_post=why_not_post,
        once=f"{source.id}:{wanted.role}:{wanted.round}:{messages.live_id or 0}",
    )


def retirements(source: LiveMessageSource, messages: MessageSet) -> list[Retirement]:
    return [
        Retirement(message, source.remains_of(message, messages), _channel_of(message, messages, source.place))
        for message in source.messages_to_retire(messages)
    ]


def _channel_of(message: PostedMessage, messages: MessageSet, place: Place) -> int | None:
    """Return where the bot can reach a message without its token, if it can."""
    stayed_in_parent = messages.is_thread_link(message) or message.role is Role.CALL_NOTICE
    if stayed_in_parent and place.parent_id:
        return place.parent_id
    return None if messages.forbidden or place.has_only_tokens else place.channel_id


def after_failure(source: LiveMessageSource, messages: MessageSet, kind: ErrorKind, now: float) -> Setback:
    unseen_for = now - (messages.unseen_since or now)
    time_left = source.abandon_after_seconds - unseen_for
    if source.place.has_only_tokens and kind is not ErrorKind.PASSING:
        # The next press shows where it stands. Marked so, a public result is also found by a typed command.
        return Setback(forbidden=not source.place.is_private)
    if kind is ErrorKind.CHANNEL_GONE or (source.is_waited_for and time_left <= 0):
        return Setback(is_lost=True)
    if kind is ErrorKind.PASSING:
        return Setback(retry_in=LEASE_SECONDS)
    if source.is_waited_for:
        # Ever less often, since each refusal counts towards a ban of the bot's address.
        pause = min(max(unseen_for / 10, _SOONEST_RETRY_SECONDS), _LATEST_RETRY_SECONDS)
        return Setback(retry_in=min(pause, time_left), forbidden=kind is not ErrorKind.OUR_BUG)
    return Setback(forbidden=kind not in (ErrorKind.OUR_BUG, ErrorKind.NEEDS_NEW_MESSAGE))

"""Deciding what to send. These are pure functions, and `updater` carries out what they say."""

from typing import NamedTuple

from bot.core.clock import LEASE_SECONDS
from bot.core.places import Place
from bot.core.post import Render
from bot.discord_ui.live.source import LiveMessageSource
from bot.discord_ui.posted import MessageSet, PostedMessage, Role
from bot.discord_ui.sending.errors import ErrorKind
from bot.discord_ui.sending.response import Answer

_SOONEST_RETRY_SECONDS = 60
_LATEST_RETRY_SECONDS = 60 * 60


class Repaint(NamedTuple):
    """How to bring a live message up to date. In order: an edit by token, an edit by channel, and a new message."""

    render: Render
    to_edit: PostedMessage | None
    may_edit_by_channel: bool
    why_not_post: ErrorKind | None  # None if a new message may be posted
    once: str  # the same for a repeat of this post, so that Discord drops the repeat


class Retirement(NamedTuple):
    """How to delete or cut down one outdated message."""

    message: PostedMessage
    remains: Render | None  # what it is cut down to. None deletes it
    channel_id: int | None  # where to reach it without its token, if the bot can


class Setback(NamedTuple):
    """What follows a failure. With neither `abandon` nor a retry, the bot waits for somebody to use the source."""

    abandon: bool = False
    retry_in: float | None = None
    forbidden: bool = False


def choose_answer(source: LiveMessageSource, *, clicked: bool, clicked_is_private: bool) -> Answer:
    """Return whether to answer by editing the clicked message, or with a new private or public one.

    A private source never takes the place of a public message.
    """
    if source.place.is_private:
        return Answer.EDIT if clicked and clicked_is_private else Answer.PRIVATE
    return Answer.EDIT if clicked else Answer.PUBLIC


def plan_repaint(source: LiveMessageSource, messages: MessageSet) -> Repaint:
    """Return the ways in which the bot may try to bring a source's live message up to date."""
    live = messages.live
    wanted = source.as_posted
    render = source.render_first
    if live:
        render = source.render

    why_not_post = None
    if messages.forbidden:
        why_not_post = ErrorKind.REFUSED
    elif source.place.has_only_tokens or not source.is_worth_a_new_message:
        why_not_post = ErrorKind.NEEDS_NEW_MESSAGE  # only somebody's next command can bring one

    return Repaint(
        render=render,
        to_edit=live,
        may_edit_by_channel=not messages.forbidden and not source.place.has_only_tokens,
        why_not_post=why_not_post,
        once=f"{source.id}:{wanted.role}:{wanted.round}:{messages.live_id or 0}",
    )


def plan_retirements(source: LiveMessageSource, messages: MessageSet) -> list[Retirement]:
    """Return how to delete or cut down each of a source's outdated messages."""
    retirements = []
    for message in source.messages_to_retire(messages):
        remains = source.remains_of(message, messages)
        channel_id = _reachable_channel_id(message, messages, source.place)
        retirements.append(Retirement(message, remains, channel_id))
    return retirements


def _reachable_channel_id(message: PostedMessage, messages: MessageSet, place: Place) -> int | None:
    """Return the channel through which the bot can reach a message without its token, or None if it cannot."""
    stayed_in_parent = messages.is_thread_link(message) or message.role is Role.CALL_NOTICE
    if stayed_in_parent and place.parent_id:
        return place.parent_id
    if messages.forbidden or place.has_only_tokens:
        return None
    return place.channel_id


def plan_after_failure(source: LiveMessageSource, messages: MessageSet, kind: ErrorKind, now: float) -> Setback:
    """Decide whether to retry, to wait for somebody or to abandon a source, after a failure to show it."""
    unseen_since = messages.unseen_since or now
    seconds_unseen = now - unseen_since
    seconds_left = source.abandon_after_seconds - seconds_unseen

    if source.place.has_only_tokens and kind is not ErrorKind.PASSING:
        # The next press shows where it stands. Marked as forbidden, a public result is also found by a typed command.
        return Setback(forbidden=not source.place.is_private)
    if kind is ErrorKind.CHANNEL_GONE or (source.is_waited_for and seconds_left <= 0):
        return Setback(abandon=True)
    if kind is ErrorKind.PASSING:
        return Setback(retry_in=LEASE_SECONDS)
    if source.is_waited_for:
        # Try ever less often, since each refusal counts towards a ban of the bot's address.
        pause = max(seconds_unseen / 10, _SOONEST_RETRY_SECONDS)
        retry_in = min(pause, _LATEST_RETRY_SECONDS, seconds_left)
        return Setback(retry_in=retry_in, forbidden=kind is not ErrorKind.OUR_BUG)
    return Setback(forbidden=kind not in (ErrorKind.OUR_BUG, ErrorKind.NEEDS_NEW_MESSAGE))

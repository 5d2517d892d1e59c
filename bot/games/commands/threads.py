"""Giving an accepted challenge a thread of its own, and archiving that afterwards."""

from collections.abc import Awaitable, Callable
from functools import partial
from math import ceil
from typing import TypeVar

import discord

from bot.core.clock import LEASE_SECONDS
from bot.core.refusals import Refusal
from bot.discord_ui.client import Bot
from bot.discord_ui.live import store as live_store
from bot.discord_ui.permissions import can_make_threads
from bot.discord_ui.sending.errors import ErrorKind, SendFailed, refusal_of
from bot.games import hooks
from bot.games.boards.challenges import thread_name
from bot.games.model import refusals
from bot.games.model.challenge import Challenge, ChallengeStatus
from bot.games.service import challenging, pairing
from bot.games.service.accepting import NeedsThread, ThreadOptions
from bot.games.service.pairing import Pair
from bot.games.store import matches
from bot.storage.timers import Timer

T = TypeVar("T")
_REFUSALS_FOR_NO_THREAD = (refusals.NO_ROOM, refusals.SLOW_NEEDS_THREAD)

# How long a job waits before it looks again.
_EDITS_OWED_SECONDS = 3  # at a thread whose messages have still to be edited
_NO_MESSAGE_SECONDS = 0.5  # at a challenge whose message is still on its way
_NO_ROOM_SECONDS = 15  # at pairs who have nowhere to play


async def accept_with_thread(
    bot: Bot, interaction: discord.Interaction, accept: Callable[[ThreadOptions], Awaitable[T]]
) -> T:
    """Call `accept` and return its result. If it raises NeedsThread, make the thread and call it again.

    The thread comes before the game, so that if Discord refuses it the challenge is still open.
    """
    try:
        return await accept(ThreadOptions(can_make_threads(interaction)))
    except NeedsThread as needed:
        challenge = needed.challenge

    message_id = await live_store.live_id(bot.db.read(), challenge.id)
    clicked = interaction.message
    if not message_id and clicked and clicked.id > challenge.id:
        message_id = clicked.id  # a crash has kept the challenge's message from being stored
    if not message_id:  # there is nothing to start a thread from
        return await accept(ThreadOptions())
    try:
        thread_options = await _open_thread(bot, challenge, message_id)
    except SendFailed as failure:
        return await _accept_without_thread(bot, challenge, accept, failure)
    return await accept(thread_options)


async def pair_up(bot: Bot, timer: Timer) -> float | None:
    """Begin the game of one pair of challenges to anyone in a channel, and return when to look for the next.

    It takes one pair at a time, so that the channel's boards go up in between.
    """
    db = bot.db.read()
    pairs = await pairing.next_pairs(db, timer.subject_id)
    if not pairs:
        return None
    for pair in pairs:
        try:
            is_dealt_with = await _try_to_begin(bot, pair)
        except Refusal:  # this pair has nowhere to play, but the next may have
            continue
        return db.now if is_dealt_with else db.now + _NO_MESSAGE_SECONDS
    return db.now + _NO_ROOM_SECONDS


async def archive(bot: Bot, timer: Timer) -> float | None:
    """Archive a game's thread once its messages are up to date. Return when to try again, if at all.

    A thread that is in use again is left open. It gets a new timer when that is over, or else Discord archives it.
    """
    db = bot.db.read()
    thread_id = timer.subject_id
    if await live_store.is_work_owed_in(db, thread_id):
        return db.now + _EDITS_OWED_SECONDS
    if await matches.playing_in(db, thread_id) or await matches.challenges_in(db, thread_id):
        return None
    if await hooks.tournaments_on_in(db, thread_id):
        return None
    try:
        await refusal_of(bot.channels.archive(thread_id))  # a refusal is final, and is ignored
    except SendFailed:
        return db.now + LEASE_SECONDS
    return None


async def _try_to_begin(bot: Bot, pair: Pair) -> bool:
    """Try to begin a pair's game, making it a thread if it needs one. Raises a refusal if it has nowhere to go.

    Returns False only if the message that the thread would start from has not been posted yet.
    """
    try:
        await pairing.begin(bot.db, pair, ThreadOptions(pair.can_use_threads))
        return True
    except NeedsThread as needed:
        challenge = needed.challenge

    message_id = await live_store.live_id(bot.db.read(), challenge.id)
    if not message_id:
        return False
    try:
        thread_options = await _open_thread(bot, challenge, message_id)
    except SendFailed as failure:
        if failure.kind is ErrorKind.NEEDS_NEW_MESSAGE:  # somebody has deleted the challenge
            await challenging.close(bot.db, challenge, ChallengeStatus.SUPERSEDED)
        elif failure.kind is not ErrorKind.PASSING:
            await pairing.do_without_threads(bot.db, pair)
            return True
        thread_options = ThreadOptions()  # the channel itself, if that will do
    await pairing.begin(bot.db, pair, thread_options)
    return True


async def _accept_without_thread(
    bot: Bot, challenge: Challenge, accept: Callable[[ThreadOptions], Awaitable[T]], failure: SendFailed
) -> T:
    """Call `accept` for a game in the channel itself, after Discord has failed to make its thread.

    If the game needs a thread and the failure will pass, raise a refusal that says when to accept again.
    """
    try:
        return await accept(ThreadOptions())
    except Refusal as refusal:
        if refusal.text not in _REFUSALS_FOR_NO_THREAD or failure.kind is not ErrorKind.PASSING:
            raise
        lapses_at = int(challenge.lapses_at)
        if not failure.retry_after:
            raise Refusal(refusals.THREAD_FAILED, lapses=lapses_at) from None
        retry_at = ceil(bot.clock.now() + failure.retry_after)
        if retry_at >= lapses_at and refusal.text == refusals.NO_ROOM:  # only the channel can come free in time
            raise
        raise Refusal(refusals.THREADS_USED_UP, again=retry_at, lapses=lapses_at) from None


async def _open_thread(bot: Bot, challenge: Challenge, message_id: int) -> ThreadOptions:
    """Start a thread from a challenge's message, and return the options that put its game there."""
    assert challenge.opponent
    place = challenge.place
    name = partial(thread_name, players=(challenge.challenger, challenge.opponent))
    await bot.channels.open_thread(place.channel_id, message_id, name, place.words, slow=challenge.terms.is_slow)
    return ThreadOptions(challenge_id=challenge.id, thread_id=message_id)  # a thread has its starter message's id

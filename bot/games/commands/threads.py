"""Giving an accepted challenge a thread of its own, and archiving it afterwards."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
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
_FOR_WANT_OF_A_THREAD = (refusals.NO_ROOM, refusals.SLOW_NEEDS_THREAD)
_LOOK_AGAIN_SECONDS = 3
_MESSAGE_SECONDS = 0.5  # for a challenge whose message is still on its way
_NO_ROOM_SECONDS = 15


async def accept_with_thread(
    bot: Bot, interaction: discord.Interaction, accept: Callable[[ThreadOptions], Awaitable[T]]
) -> T:
    """The thread comes before the game, so that if Discord refuses it the challenge is still open."""
    try:
        return await accept(ThreadOptions(can_make_threads(interaction)))
    except NeedsThread as needed:
        challenge = needed.challenge
    message_id, clicked = await live_store.live_id(bot.db.read(), challenge.id), interaction.message
    if not message_id and clicked and clicked.id > challenge.id:
        message_id = clicked.id  # a crash has kept the challenge's message from being noted
    try:
        thread_options = await _thread_on(bot, challenge, message_id) if message_id else ThreadOptions()
    except SendFailed as failure:
        return await _without_thread(bot, challenge, accept, failure)
    return await accept(thread_options)


async def pair_up(bot: Bot, timer: Timer) -> float | None:
    """One pair at a time, so that the channel's boards go up in between."""
    db = bot.db.read()
    pairs = await pairing.next_pairs(db, timer.subject_id)
    for pair in pairs:
        with suppress(Refusal):
            return db.now if await _seat(bot, pair) else db.now + _MESSAGE_SECONDS
    return db.now + _NO_ROOM_SECONDS if pairs else None


async def archive(bot: Bot, timer: Timer) -> float | None:
    """One that is in use again gets a new timer when that is over, or else Discord archives it once it is idle."""
    db, thread_id = bot.db.read(), timer.subject_id
    if await live_store.is_work_owed_in(db, thread_id):
        return db.now + _LOOK_AGAIN_SECONDS
    if await matches.playing_in(db, thread_id) or await matches.challenges_in(db, thread_id):
        return None
    try:
        if not await hooks.tournaments_on_in(db, thread_id):
            await refusal_of(bot.channels.archive(thread_id))
    except SendFailed:
        return db.now + LEASE_SECONDS
    return None


async def _seat(bot: Bot, pair: Pair) -> bool:
    """False if the message that its thread needs is not yet there."""
    try:
        await pairing.begin(bot.db, pair, ThreadOptions(pair.can_use_threads))
        return True
    except NeedsThread as needed:
        challenge = needed.challenge
    if not (message_id := await live_store.live_id(bot.db.read(), challenge.id)):
        return False
    try:
        thread_options = await _thread_on(bot, challenge, message_id)
    except SendFailed as failure:
        if failure.kind is ErrorKind.NEEDS_NEW_MESSAGE:  # somebody has deleted the challenge
            await challenging.close(bot.db, challenge, ChallengeStatus.SUPERSEDED)
        elif failure.kind is not ErrorKind.PASSING:
            await pairing.do_without_threads(bot.db, pair)
            return True
        thread_options = ThreadOptions()  # the channel itself, if that will do
    await pairing.begin(bot.db, pair, thread_options)
    return True


async def _without_thread(
    bot: Bot, challenge: Challenge, accept: Callable[[ThreadOptions], Awaitable[T]], failure: SendFailed
) -> T:
    """In the channel itself, if that will do. If not, and the failure will pass, say when to accept again."""
    try:
        return await accept(ThreadOptions())
    except Refusal as refusal:
        if refusal.text not in _FOR_WANT_OF_A_THREAD or failure.kind is not ErrorKind.PASSING:
            raise
        lapses = int(challenge.lapses_at)
        if not failure.retry_after:
            raise Refusal(refusals.THREAD_FAILED, lapses=lapses) from None
        again = ceil(bot.clock.now() + failure.retry_after)
        if again >= lapses and refusal.text == refusals.NO_ROOM:  # only the channel can come free in time
            raise
        raise Refusal(refusals.THREADS_USED_UP, again=again, lapses=lapses) from None


async def _thread_on(bot: Bot, challenge: Challenge, message_id: int) -> ThreadOptions:
    assert challenge.opponent
    place, name = challenge.place, partial(thread_name, players=(challenge.challenger, challenge.opponent))
    await bot.channels.open_thread(place.channel_id, message_id, name, place.words, slow=challenge.terms.is_slow)
    return ThreadOptions(challenge_id=challenge.id, thread_id=message_id)

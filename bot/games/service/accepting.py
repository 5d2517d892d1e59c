"""From a challenge to a game in play, by whichever button or command it is taken up."""

from dataclasses import replace
from typing import NamedTuple

from bot.core.people import Action
from bot.core.places import Place
from bot.core.post import Post
from bot.core.refusals import Closed, Refusal
from bot.core.settings import Threads
from bot.core.wording import Wording
from bot.games import hooks
from bot.games.boards.challenges import challenge_back_buttons
from bot.games.model import refusals
from bot.games.model.challenge import Challenge, ChallengeStatus
from bot.games.model.match import Match, scope_of
from bot.games.model.visible import challenge_view
from bot.games.service import lifecycle
from bot.games.store import barriers, matches
from bot.storage import members, timers
from bot.storage.database import Transaction
from bot.storage.timers import Timer
from engine.cards import Seat

START_PINGS = ("call_challenger", "call_opponent")  # kinds of timer
CLOSE_CHALLENGE_TO_ANYONE = "close_search"  # a kind of timer, for a challenge to anyone
_STILL_LOOKING_SECONDS = 30
_BOARD_SECONDS = 1  # so that the ping stands beneath it


class ThreadOptions(NamedTuple):
    """What Discord allows where a challenge is being accepted."""

    can_make_thread: bool = False
    challenge_id: int | None = None  # for which a thread has just been made
    thread_id: int | None = None


class NeedsThread(Exception):
    """Nothing was changed. Make this challenge a thread, and accept again with that."""

    def __init__(self, challenge: Challenge) -> None:
        super().__init__(challenge.id)
        self.challenge = challenge


class Lapsed(Closed):
    def __init__(self, challenge: Challenge) -> None:
        super().__init__(refusals.CHALLENGE_LAPSED)
        self._challenge = challenge_view(challenge)

    def render(self, words: Wording) -> Post:
        """Word it with Challenge back, which outside servers cannot be put on the challenge's own message."""
        return super().render(words)._replace(buttons=challenge_back_buttons(words, self._challenge))


def require_open(challenge: Challenge, now: float) -> None:
    if challenge.has_lapsed(now):
        raise Lapsed(challenge)
    if not challenge.is_open:
        raise Closed(refusals.CHALLENGE_CLOSED)


async def begin(tx: Transaction, action: Action, challenge: Challenge, thread_options: ThreadOptions) -> Match:
    """Seat whoever takes it up, find the game a place and deal it. The caller saves it."""
    require_open(challenge, tx.now)
    is_practice = challenge.origin.is_against_bot
    if not is_practice and challenge.challenger.id == action.person.id:
        raise Refusal(refusals.OWN_CHALLENGE)
    await barriers.require_allowed(tx, action, None if is_practice else challenge.challenger)
    if not is_practice:
        challenge = replace(challenge, opponent=action.person)
        await members.save(tx, challenge.place.guild_id, action.person)
        await barriers.forget_ping(tx, challenge.challenger.id, action.person.id)
    place = challenge.place if challenge.place.is_private else await _place_for(tx, action, challenge, thread_options)
    match = Match.dealt(await lifecycle.with_ranking(tx, replace(challenge, place=place)), action.id, tx.now)
    if place != challenge.place:  # a new thread's first board pings the challenger
        match = match.with_player(0, pinged_in=1)
    elif tx.now - challenge.clock.since > _STILL_LOOKING_SECONDS:
        await schedule_start_ping(tx, match, seat=0)
    if not is_practice:
        await close_challenges_to_anyone(tx, match)
    return match.acted(1, tx.now)


async def close_challenges_to_anyone(tx: Transaction, match: Match) -> None:
    """Close its players' challenges to anyone, which would bring them a second game.

    A slow game leaves them time for others, so it closes only those that asked for this very game.
    One on another server is left to a timer, which this server's process runs at once.
    """
    channel_id = match.place.parent_id or match.place.channel_id
    for search in await matches.challenges_to_anyone_by(tx, *match.players):
        asked_for_this = search.terms == match.terms and search.place.channel_id == channel_id
        if search.id == match.id or (match.terms.is_slow and not asked_for_this):
            continue
        if tx.holds(scope_of(search)):
            await lifecycle.save(tx, search.closed(ChallengeStatus.PAIRED, tx.now), repaint_in=0)
        else:
            await timers.set_to(
                tx, Timer(CLOSE_CHALLENGE_TO_ANYONE, search.id, match.place.guild_id, lane=search.id), tx.now
            )


async def schedule_start_ping(tx: Transaction, match: Match, seat: Seat) -> None:
    """Ping that player, who has probably looked away. A slow game has pings of its own."""
    if not match.place.has_only_tokens and not match.terms.is_slow:
        await timers.set_to(tx, lifecycle.clock_timer(match)._replace(kind=START_PINGS[seat]), tx.now + _BOARD_SECONDS)


async def _place_for(tx: Transaction, action: Action, challenge: Challenge, thread_options: ThreadOptions) -> Place:
    place, is_slow = challenge.place, challenge.terms.is_slow
    if thread_options.thread_id and thread_options.challenge_id == challenge.id:
        place = place.thread(thread_options.thread_id)
    if place.is_outside_servers:  # where there is no moderator to do it
        for game_id in await matches.unreadable_in(tx, place.guild_id, place.channel_id):
            await matches.remove(tx, game_id)
    is_busy = await matches.is_busy(tx, place.channel_id)
    if (
        thread_options.can_make_thread
        and place == challenge.place
        and _wants_thread(challenge, channel_is_busy=is_busy)
    ):
        if challenge.can_use_threads and action.can_use_threads:
            raise NeedsThread(challenge)
        if is_busy or is_slow:
            raise Refusal(refusals.PLAYER_LACKS_THREADS)
    # Only a rematch is offered in a thread, and a tournament there would put it on the one-minute clock.
    if is_slow and (not place.parent_id or await hooks.tournaments_on_in(tx, place.channel_id)):
        raise Refusal(refusals.SLOW_NEEDS_THREAD)
    if is_busy:
        raise Refusal(
            refusals.ONE_GAME_HERE if place.is_outside_servers else refusals.NO_ROOM, lapses=int(challenge.lapses_at)
        )
    return place


def _wants_thread(challenge: Challenge, *, channel_is_busy: bool) -> bool:
    if challenge.terms.is_slow:  # it would hold a channel for weeks
        return True
    threads = challenge.place.settings.threads
    is_wanted = threads == Threads.ALWAYS or (threads == Threads.BUSY and channel_is_busy)
    return is_wanted and not challenge.origin.is_against_bot

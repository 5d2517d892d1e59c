"""Turning a challenge into a game in play, whichever button or command accepts it."""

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

# Kinds of timer. The values are stored.
START_PINGS = ("call_challenger", "call_opponent")  # by seat
CLOSE_CHALLENGE_TO_ANYONE = "close_search"

_STILL_LOOKING_SECONDS = 30  # a challenger who has waited longer is pinged when the game begins
_START_PING_DELAY_SECONDS = 1  # so that the ping is posted below the board


class ThreadOptions(NamedTuple):
    """Whether the bot can make a thread for a game, or which thread it has just made."""

    can_make_thread: bool = False
    challenge_id: int | None = None  # for which a thread has just been made
    thread_id: int | None = None


class NeedsThread(Exception):
    """The game needs a thread. Nothing has changed: the caller makes one for this challenge, and accepts again."""

    def __init__(self, challenge: Challenge) -> None:
        super().__init__(challenge.id)
        self.challenge = challenge


class Lapsed(Closed):
    """The refusal of a press on a challenge whose time has run out."""

    def __init__(self, challenge: Challenge) -> None:
        super().__init__(refusals.CHALLENGE_LAPSED)
        self._challenge = challenge_view(challenge)

    def render(self, words: Wording) -> Post:
        """Add Challenge back to the refusal, since outside servers it cannot be put on the challenge's own message."""
        return super().render(words)._replace(buttons=challenge_back_buttons(words, self._challenge))


def require_open(challenge: Challenge, now: float) -> None:
    """Raise a refusal if the challenge has lapsed or been closed."""
    if challenge.has_lapsed(now):
        raise Lapsed(challenge)
    if not challenge.is_open:
        raise Closed(refusals.CHALLENGE_CLOSED)


async def begin(tx: Transaction, action: Action, challenge: Challenge, thread_options: ThreadOptions) -> Match:
    """Accept a challenge for the action's person, and return the dealt match, which the caller must save.

    That person becomes the opponent, except in practice, where the opponent is the bot. Raises NeedsThread if a thread
    must be made first.
    """
    require_open(challenge, tx.now)
    is_practice = challenge.origin.is_against_bot
    if is_practice:
        await barriers.require_allowed(tx, action)
    else:
        if challenge.challenger.id == action.person.id:
            raise Refusal(refusals.OWN_CHALLENGE)
        await barriers.require_allowed(tx, action, challenge.challenger)
        challenge = replace(challenge, opponent=action.person)
        await members.save(tx, challenge.place.guild_id, action.person)
        await barriers.forget_ping(tx, challenge.challenger.id, action.person.id)

    place = challenge.place
    if not place.is_private:
        place = await _place_for(tx, action, challenge, thread_options)
    ready_to_deal = await lifecycle.with_ranking(tx, replace(challenge, place=place))
    match = Match.dealt(ready_to_deal, action.id, tx.now)

    if place != challenge.place:  # a new thread's first board pings the challenger
        match = match.with_player(0, pinged_in=1)
    elif tx.now - challenge.clock.since > _STILL_LOOKING_SECONDS:
        await schedule_start_ping(tx, match, seat=0)
    if not is_practice:
        await close_challenges_to_anyone(tx, match)
    return match.acted(1, tx.now)


async def close_challenges_to_anyone(tx: Transaction, match: Match) -> None:
    """Close the challenges to anyone that this match's players have open, which would bring them a second game.

    A slow game leaves them time for others, so it closes only those that asked for this very game.
    A challenge on another server is left to a timer, which this server's process runs at once.
    """
    channel_id = match.place.parent_id or match.place.channel_id
    for challenge in await matches.challenges_to_anyone_by(tx, *match.players):
        if challenge.id == match.id:
            continue
        asked_for_this_game = challenge.terms == match.terms and challenge.place.channel_id == channel_id
        if match.terms.is_slow and not asked_for_this_game:
            continue
        if tx.holds(scope_of(challenge)):
            await lifecycle.save(tx, challenge.closed(ChallengeStatus.PAIRED, tx.now), repaint_in=0)
        else:
            timer = Timer(CLOSE_CHALLENGE_TO_ANYONE, challenge.id, match.place.guild_id, lane=challenge.id)
            await timers.set_to(tx, timer, tx.now)


async def schedule_start_ping(tx: Transaction, match: Match, seat: Seat) -> None:
    """Set a timer to tell a player, who has probably looked away, that their game has begun.

    None is set where the bot cannot post by channel, or for a slow game, which has pings of its own.
    """
    if match.place.has_only_tokens or match.terms.is_slow:
        return
    timer = lifecycle.clock_timer(match)._replace(kind=START_PINGS[seat])
    await timers.set_to(tx, timer, tx.now + _START_PING_DELAY_SECONDS)


async def _place_for(tx: Transaction, action: Action, challenge: Challenge, thread_options: ThreadOptions) -> Place:
    """Return where an accepted challenge will be played: in the thread just made for it, or else in its own channel.

    Raises NeedsThread if it should get a thread first, and a refusal if it cannot be played there.
    """
    place = challenge.place
    if thread_options.thread_id and thread_options.challenge_id == challenge.id:
        place = place.thread(thread_options.thread_id)

    if place.is_outside_servers:  # no moderator can remove a damaged game here, and it would hold the chat for good
        for game_id in await matches.unreadable_in(tx, place.guild_id, place.channel_id):
            await matches.remove(tx, game_id)
    is_busy = await matches.is_busy(tx, place.channel_id)

    if thread_options.can_make_thread and place == challenge.place:
        _raise_if_thread_is_needed(action, challenge, channel_is_busy=is_busy)
    if challenge.terms.is_slow:
        await _require_place_for_slow_game(tx, place)
    if is_busy:
        text = refusals.ONE_GAME_HERE if place.is_outside_servers else refusals.NO_ROOM
        raise Refusal(text, lapses=int(challenge.lapses_at))
    return place


def _raise_if_thread_is_needed(action: Action, challenge: Challenge, *, channel_is_busy: bool) -> None:
    """Raise NeedsThread if the game should have a thread, and both players may type in one.

    If either may not, the game stays in the channel, or is refused if it cannot be played there.
    """
    if not _wants_thread(challenge, channel_is_busy=channel_is_busy):
        return
    if challenge.can_use_threads and action.can_use_threads:
        raise NeedsThread(challenge)
    if channel_is_busy or challenge.terms.is_slow:
        raise Refusal(refusals.PLAYER_LACKS_THREADS)


def _wants_thread(challenge: Challenge, *, channel_is_busy: bool) -> bool:
    """Return whether the game's pace or the server's `threads` setting calls for a thread."""
    if challenge.terms.is_slow:  # it would hold a channel for weeks
        return True
    if challenge.origin.is_against_bot:  # an early release offered practice in public, and that gets no thread
        return False
    setting = challenge.place.settings.threads
    if setting == Threads.BUSY:
        return channel_is_busy
    return setting == Threads.ALWAYS


async def _require_place_for_slow_game(tx: Transaction, place: Place) -> None:
    """Raise a refusal unless the place is a thread that the bot made, with no tournament on in it.

    Only a rematch is offered in such a thread, and a tournament there would put it on the one-minute clock.
    """
    if not place.parent_id or await hooks.tournaments_on_in(tx, place.channel_id):
        raise Refusal(refusals.SLOW_NEEDS_THREAD)

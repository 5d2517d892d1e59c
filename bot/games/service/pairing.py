"""Pairing challenges to anyone. Two on the same terms in one channel become a game, the oldest first."""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from bot.core.people import Action
from bot.core.places import Place
from bot.core.refusals import Refusal
from bot.core.settings import Threads
from bot.games.hooks import GameHooks
from bot.games.model.challenge import Challenge
from bot.games.model.match import AnyGame
from bot.games.model.terms import Terms
from bot.games.service import accepting, lifecycle
from bot.games.service.accepting import NeedsThread, ThreadOptions
from bot.games.store import barriers, matches
from bot.storage import timers
from bot.storage.database import Database, Reader, Transaction
from bot.storage.timers import Timer

KIND = "pairing"  # of timer, for a channel


class Pair(NamedTuple):
    """Two challenges to anyone that could become one game, which keeps the older one's id and message."""

    older: Challenge
    newer: Challenge

    def is_allowed(self, blocks: barriers.Blocks) -> bool:
        """Return whether the challengers are two different people, and neither blocks the other.

        Bans need no check, since a ban closes a person's challenges.
        """
        people = frozenset((self.older.challenger.id, self.newer.challenger.id))
        return len(people) == 2 and people not in blocks

    @property
    def can_use_threads(self) -> bool:
        """Return whether their game may have a thread, by the server's settings and both players' permissions."""
        server_allows = self.older.terms.is_slow or self.older.place.settings.threads != Threads.NEVER
        return server_allows and self.older.can_use_threads and self.newer.can_use_threads


async def open_to_anyone(tx: Transaction, action: Action, new: Challenge, thread_options: ThreadOptions) -> AnyGame:
    """Save and return a new challenge to anyone, or a match if a partner is waiting and the channel itself will do.

    Any other pair is left to the channel's pairing timer. That makes threads one at a time, so that a crowd does not
    race for the same partner.
    """
    waiting = await waiting_in(tx, new.place.channel_id)
    pairs = await _candidate_pairs(tx, [*waiting, new])
    if pairs:
        if pairs[0].newer is new:
            with suppress(NeedsThread, Refusal):
                match = await accepting.begin(tx, action, pairs[0].older, thread_options)
                return await lifecycle.save(tx, match, answering=action)
        await look_for_pairs(tx, new.place)
        if not thread_options.can_make_thread:  # the timer has no interaction from which to learn that
            new = replace(new, can_use_threads=False)

    new = await lifecycle.with_ranking(tx, new)
    new = await lifecycle.save(tx, new, answering=action)
    for feature in tx.features_with(GameHooks):
        await feature.on_challenge_to_anyone(tx, new)
    return new


async def look_for_pairs(tx: Transaction, place: Place) -> None:
    """Set the channel's pairing timer to run at once."""
    await timers.set_to(tx, Timer(KIND, place.channel_id, place.guild_id, lane=place.channel_id), tx.now)


async def own_on_these_terms(db: Reader, challenge: Challenge) -> Challenge | None:
    """Return an open challenge to anyone with the same challenger, channel and terms as this one, if one is stored."""
    for own in await matches.challenges_to_anyone_by(db, challenge.challenger):
        is_same_game = own.place.channel_id == challenge.place.channel_id and own.terms == challenge.terms
        if is_same_game and not own.has_lapsed(db.now):
            return own
    return None


async def pair_of(db: Reader, challenge: Challenge) -> Pair | None:
    """Return the pair in which a challenge to anyone is about to be dealt, or None if no partner is left for it.

    This pairs off the channel's challenges on the same terms, oldest first, and changes nothing.
    """
    in_channel = await waiting_in(db, challenge.place.channel_id)
    waiting = [other for other in in_channel if other.terms == challenge.terms]
    blocks = await _blocks_among(db, waiting)
    unpaired: list[Challenge] = []
    for newer in waiting:
        pair = _first_allowed((Pair(older, newer) for older in unpaired), blocks)
        if not pair:
            unpaired.append(newer)
        elif challenge.id in (pair.older.id, pair.newer.id):
            return pair
        else:
            unpaired.remove(pair.older)
    return None


async def next_pairs(db: Reader, channel_id: int) -> list[Pair]:
    """Return the pairs to try next in a channel: the oldest for each pace, with threads and without.

    Those need different places to play, so a pair who find none hold up nobody who would.
    """
    waiting = await waiting_in(db, channel_id)
    oldest_by_need: dict[tuple[bool, bool], Pair] = {}
    for pair in await _candidate_pairs(db, waiting):
        need = (pair.older.terms.is_slow, pair.can_use_threads)
        oldest_by_need.setdefault(need, pair)
    return list(oldest_by_need.values())


async def begin(db: Database, pair: Pair, thread_options: ThreadOptions) -> None:
    """Begin a pair's game, as if the newer challenger had accepted the older challenge, unless either has changed.

    Like Accept, it raises NeedsThread or a refusal if the game cannot be played in the channel.
    """
    older, newer = pair
    place = newer.place
    async with db.transaction(place.scope, newer.challenger.id) as tx:
        if not await _is_still_possible(tx, pair):
            return
        as_if_pressed = Action(newer.id, place.guild_id, place.channel_id, newer.challenger, place.locale)
        match = await accepting.begin(tx, as_if_pressed, older, thread_options)
        if match.place == older.place:  # the board is on the older message, which the newer challenger may not see
            await accepting.schedule_start_ping(tx, match, seat=1)
        await lifecycle.save(tx, match, repaint_in=0)


async def do_without_threads(db: Database, pair: Pair) -> None:
    """Mark a pair as unable to use threads, since Discord has refused them one and would again."""
    async with db.transaction(pair.newer.place.scope) as tx:
        if await _is_still_possible(tx, pair):
            await matches.save(tx, replace(pair.newer, can_use_threads=False))


async def waiting_in(db: Reader, channel_id: int) -> list[Challenge]:
    """Return a channel's open challenges to anyone, oldest first."""
    oldest_first = reversed(await matches.challenges_in(db, channel_id))
    return [challenge for challenge in oldest_first if not challenge.opponent and not challenge.has_lapsed(db.now)]


async def _candidate_pairs(db: Reader, waiting: Sequence[Challenge]) -> list[Pair]:
    """Return pairs that these challenges could form. Both the challenges and the pairs are oldest first.

    Each challenge is paired with the next on the same terms that can use threads, and with the next that cannot.
    """
    blocks = await _blocks_among(db, waiting)
    # Going from the newest back, this holds the challenges seen so far, by their terms and their use of threads.
    later: defaultdict[tuple[Terms, bool], deque[Challenge]] = defaultdict(deque)
    pairs = []
    for older in reversed(waiting):
        for can_use_threads in (True, False):
            partners = later[older.terms, can_use_threads]
            if pair := _first_allowed((Pair(older, newer) for newer in partners), blocks):
                pairs.append(pair)
        later[older.terms, older.can_use_threads].appendleft(older)
    position = {challenge.id: index for index, challenge in enumerate(waiting)}
    return sorted(pairs, key=lambda pair: (position[pair.older.id], position[pair.newer.id]))


def _first_allowed(pairs: Iterable[Pair], blocks: barriers.Blocks) -> Pair | None:
    """Return the first of the pairs whose challengers may play each other."""
    for pair in pairs:
        if pair.is_allowed(blocks):
            return pair
    return None


async def _is_still_possible(db: Reader, pair: Pair) -> bool:
    """Return whether both challenges are stored as they were read, neither has lapsed, and no block parts them."""
    stored = await matches.by_ids(db, [pair.older.id, pair.newer.id])
    if stored != list(pair):
        return False
    if any(challenge.has_lapsed(db.now) for challenge in pair):
        return False
    return pair.is_allowed(await _blocks_among(db, pair))


async def _blocks_among(db: Reader, challenges: Sequence[Challenge]) -> barriers.Blocks:
    """Return the pairs of these challengers in which one blocks the other."""
    return await barriers.blocks_among(db, [challenge.challenger.id for challenge in challenges])

"""Two challenges to anyone, on the same terms and in one channel, become a game. The oldest goes first."""

from collections import defaultdict, deque
from collections.abc import Sequence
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
    older: Challenge
    newer: Challenge

    def is_allowed(self, blocks: barriers.Blocks) -> bool:
        """Return whether they are two people, of whom neither blocks the other. A ban closes a person's challenges."""
        people = frozenset((self.older.challenger.id, self.newer.challenger.id))
        return len(people) == 2 and people not in blocks

    @property
    def can_use_threads(self) -> bool:
        is_allowed = self.older.terms.is_slow or self.older.place.settings.threads != Threads.NEVER
        return is_allowed and self.older.can_use_threads and self.newer.can_use_threads


async def open_to_anyone(tx: Transaction, action: Action, made: Challenge, thread_options: ThreadOptions) -> AnyGame:
    """If a partner waits and the channel itself will do, the game begins. Any other pair is left to the timer.

    Threads are made there, one at a time, so that a crowd does not race for the same partner.
    """
    pairs = await _first_pairs(tx, [*await waiting_in(tx, made.place.channel_id), made])
    if pairs and pairs[0].newer is made:
        with suppress(NeedsThread, Refusal):
            return await lifecycle.save(
                tx, await accepting.begin(tx, action, pairs[0].older, thread_options), answering=action
            )
    if pairs:
        await look_for_pairs(tx, made.place)
    made = replace(made, can_use_threads=made.can_use_threads and (thread_options.can_make_thread or not pairs))
    made = await lifecycle.save(tx, await lifecycle.with_ranking(tx, made), answering=action)
    for feature in tx.features_with(GameHooks):
        await feature.on_challenge_to_anyone(tx, made)
    return made


async def look_for_pairs(tx: Transaction, place: Place) -> None:
    await timers.set_to(tx, Timer(KIND, place.channel_id, place.guild_id, lane=place.channel_id), tx.now)


async def own_on_these_terms(db: Reader, made: Challenge) -> Challenge | None:
    """Return its challenger's open challenge to anyone in the same channel and on the same terms."""
    for own in await matches.challenges_to_anyone_by(db, made.challenger):
        if (own.place.channel_id, own.terms) == (made.place.channel_id, made.terms) and not own.has_lapsed(db.now):
            return own
    return None


async def pair_of(db: Reader, challenge: Challenge) -> Pair | None:
    """Return the pair in which it is about to be dealt."""
    waiting = [each for each in await waiting_in(db, challenge.place.channel_id) if each.terms == challenge.terms]
    blocks = await _blocks_among(db, waiting)
    unpaired: list[Challenge] = []
    for newer in waiting:
        pairs = (Pair(older, newer) for older in unpaired)
        if not (pair := next((each for each in pairs if each.is_allowed(blocks)), None)):
            unpaired.append(newer)
        elif challenge.id in (pair.older.id, pair.newer.id):
            return pair
        else:
            unpaired.remove(pair.older)
    return None


async def next_pairs(db: Reader, channel_id: int) -> list[Pair]:
    """The oldest for each kind of room, so that a pair who find none hold up nobody who would."""
    oldest: dict[tuple[bool, bool], Pair] = {}
    for pair in await _first_pairs(db, await waiting_in(db, channel_id)):
        oldest.setdefault((pair.older.terms.is_slow, pair.can_use_threads), pair)
    return list(oldest.values())


async def begin(db: Database, pair: Pair, thread_options: ThreadOptions) -> None:
    """Unless either has changed since. It raises as Accept does when the game has no room."""
    older, newer = pair
    place = newer.place
    async with db.transaction(place.scope, newer.challenger.id) as tx:
        if not await _is_still_possible(tx, pair):
            return
        as_if_pressed = Action(newer.id, place.guild_id, place.channel_id, newer.challenger, place.locale)
        match = await accepting.begin(tx, as_if_pressed, older, thread_options)
        if match.place == older.place:  # their own message is not the one that becomes the board
            await accepting.schedule_start_ping(tx, match, seat=1)
        await lifecycle.save(tx, match, repaint_in=0)


async def do_without_threads(db: Database, pair: Pair) -> None:
    """Discord has refused them one, and would again."""
    async with db.transaction(pair.newer.place.scope) as tx:
        if await _is_still_possible(tx, pair):
            await matches.save(tx, replace(pair.newer, can_use_threads=False))


async def waiting_in(db: Reader, channel_id: int) -> list[Challenge]:
    """The open challenges to anyone, oldest first."""
    found = await matches.challenges_in(db, channel_id)
    return [each for each in reversed(found) if not each.opponent and not each.has_lapsed(db.now)]


async def _first_pairs(db: Reader, waiting: Sequence[Challenge]) -> list[Pair]:
    """Pair each challenge with the next that can use threads, and with the next that cannot. The oldest come first."""
    blocks = await _blocks_among(db, waiting)
    later: defaultdict[tuple[Terms, bool], deque[Challenge]] = defaultdict(deque)
    pairs = []
    for older in reversed(waiting):
        for can_use_threads in (True, False):
            with_older = (Pair(older, newer) for newer in later[older.terms, can_use_threads])
            if pair := next((each for each in with_older if each.is_allowed(blocks)), None):
                pairs.append(pair)
        later[older.terms, older.can_use_threads].appendleft(older)
    place_of = {each.id: place for place, each in enumerate(waiting)}
    return sorted(pairs, key=lambda pair: (place_of[pair.older.id], place_of[pair.newer.id]))


async def _is_still_possible(db: Reader, pair: Pair) -> bool:
    is_unchanged = await matches.by_ids(db, [each.id for each in pair]) == list(pair)
    has_lapsed = any(each.has_lapsed(db.now) for each in pair)
    return is_unchanged and not has_lapsed and pair.is_allowed(await _blocks_among(db, pair))


async def _blocks_among(db: Reader, waiting: Sequence[Challenge]) -> barriers.Blocks:
    return await barriers.blocks_among(db, [each.challenger.id for each in waiting])

"""Two challenges to anyone, on the same terms and in one channel, become a game. The oldest goes first."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from bot.core.people import Action
from bot.core.places import Place
from bot.core.refusals import Refusal
from bot.core.settings import Threads
from bot.games import accepting, lifecycle
from bot.games.accepting import NeedsThread, Room
from bot.games.challenge import Challenge
from bot.games.match import AnyGame
from bot.games.store import barriers, matches
from bot.storage import timers
from bot.storage.database import Database, Reader, Transaction
from bot.storage.timers import Timer

KIND = "pairing"  # of timer, for a channel


class Pair(NamedTuple):
    older: Challenge
    newer: Challenge

    @property
    def people(self) -> frozenset[int]:
        return frozenset((self.older.challenger.id, self.newer.challenger.id))

    @property
    def can_use_threads(self) -> bool:
        is_allowed = self.older.terms.is_slow or self.older.place.settings.threads != Threads.NEVER
        return is_allowed and self.older.can_use_threads and self.newer.can_use_threads


async def open_to_anyone(tx: Transaction, action: Action, made: Challenge, room: Room) -> AnyGame:
    """If a partner waits and the channel itself will do, the game begins. Any other pair is left to the timer.

    Threads are made there, one at a time, so that a crowd does not race for the same partner.
    """
    pairs = await _possible_pairs(tx, [*await waiting_in(tx, made.place.channel_id), made])
    if pairs and pairs[0].newer is made:
        with suppress(NeedsThread, Refusal):
            return await lifecycle.save(tx, await accepting.begin(tx, action, pairs[0].older, room), answering=action)
    if pairs:
        await look_for_pairs(tx, made.place)
    made = replace(made, can_use_threads=made.can_use_threads and (room.can_make_thread or not pairs))
    made = await lifecycle.save(tx, await lifecycle.with_ranking(tx, made), answering=action)
    for feature in tx.features:
        await feature.on_challenge_to_anyone(tx, made)
    return made


async def look_for_pairs(tx: Transaction, place: Place) -> None:
    await timers.set_to(tx, Timer(KIND, place.channel_id, place.guild_id, lane=place.channel_id), tx.now)


async def own_on_these_terms(db: Reader, made: Challenge) -> Challenge | None:
    waiting = await waiting_in(db, made.place.channel_id)
    return next(
        (each for each in waiting if (each.challenger.id, each.terms) == (made.challenger.id, made.terms)), None
    )


async def pair_of(db: Reader, challenge: Challenge) -> Pair | None:
    """The one in which it is about to be dealt."""
    taken: set[int] = set()
    for pair in await _pairs_in(db, challenge.place.channel_id):
        ids = {pair.older.id, pair.newer.id}
        if taken.isdisjoint(ids):
            if challenge.id in ids:
                return pair
            taken |= ids
    return None


async def next_pairs(db: Reader, channel_id: int) -> list[Pair]:
    """The oldest for each kind of room, so that a pair who find none hold up nobody who would."""
    oldest: dict[tuple[bool, bool], Pair] = {}
    for pair in await _pairs_in(db, channel_id):
        oldest.setdefault((pair.older.terms.is_slow, pair.can_use_threads), pair)
    return list(oldest.values())


async def begin(db: Database, pair: Pair, room: Room) -> None:
    """Unless either has changed since. It raises as Accept does when the game has no room."""
    older, newer = pair
    place = newer.place
    async with db.transaction(place.scope, newer.challenger.id) as tx:
        if pair not in await _pairs_in(tx, place.channel_id):
            return
        as_if_pressed = Action(newer.id, place.guild_id, place.channel_id, newer.challenger, place.locale)
        match = await accepting.begin(tx, as_if_pressed, older, room)
        if match.place == older.place:  # their own message is not the one that becomes the board
            await accepting.call_to_the_table(tx, match, seat=1)
        await lifecycle.save(tx, match, repaint_in=0)


async def do_without_threads(db: Database, pair: Pair) -> None:
    """Discord has refused them one, and would again."""
    async with db.transaction(pair.newer.place.scope) as tx:
        if pair in await _pairs_in(tx, pair.newer.place.channel_id):
            await matches.save(tx, replace(pair.newer, can_use_threads=False))


async def _pairs_in(db: Reader, channel_id: int) -> list[Pair]:
    return await _possible_pairs(db, await waiting_in(db, channel_id))


async def waiting_in(db: Reader, channel_id: int) -> list[Challenge]:
    """The open challenges to anyone, oldest first."""
    found = await matches.challenges_in(db, channel_id)
    return [each for each in reversed(found) if not each.opponent and not each.has_lapsed(db.now)]


async def _possible_pairs(db: Reader, waiting: Sequence[Challenge]) -> list[Pair]:
    """Oldest first. A ban closes a person's challenges, so only blocks need a look."""
    blocks = await barriers.blocks_among(db, [each.challenger.id for each in waiting])
    pairs = [Pair(older, newer) for older, newer in combinations(waiting, 2) if older.terms == newer.terms]
    return [each for each in pairs if len(each.people) == 2 and each.people not in blocks]

"""The jobs that count careers and ratings again from the stored games, since both depend on the order of those.

A count can take seconds, so it is made outside any transaction. The transaction that saves it first adds whatever
has ended meanwhile.
"""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from bot.features.rankings import store
from bot.features.rankings.model import Career, performance_of
from bot.features.rankings.ratings import RatedGame, Rating
from bot.games.model.match import Match
from bot.games.store import matches, results
from bot.games.store.results import CountedGame
from bot.storage import members
from bot.storage.database import Database, Reader, Transaction
from bot.storage.timers import Timer
from engine.cards import SEATS, Seat, with_seat

# The kinds of timer. A server has one of each.
RECOUNT = "recount"
RERATE = "rerate"

_VOIDED = "voided"  # stored as a career's catalogue, to mark that it must be counted again
# So many games are worked through between two pauses. Meanwhile the event loop serves nobody else.
_REPLAYED_AT_ONCE = 16
_RATED_AT_ONCE = 100
_CLOCK_SLACK_SECONDS = 60


def timer(kind: str, guild_id: int) -> Timer:
    """Return a server's timer of this kind, which is `RECOUNT` for careers or `RERATE` for ratings."""
    return Timer(kind, guild_id, guild_id, lane=guild_id)


async def mark_careers(tx: Transaction, match: Match) -> bool:
    """Mark the careers that hold this game to be counted again, and return whether there are any."""
    guild_id = match.place.guild_id
    user_ids = [match.players[seat].id for seat in SEATS if performance_of(match, seat)]
    if not user_ids:
        return False
    careers = await store.careers(tx, guild_id, *user_ids)
    marked = {user_id: career._replace(catalogue=_VOIDED) for user_id, career in zip(user_ids, careers, strict=True)}
    await store.save_careers(tx, guild_id, marked)
    return True


async def recount_marked(db: Database, guild_id: int) -> None:
    """Count again each career on a server that holds a voided game."""
    for user_id in await store.players_with_catalogue(db.read(), guild_id, _VOIDED):
        await recount(db, guild_id, user_id)


async def recount(db: Database, guild_id: int, user_id: int) -> Career:
    """Count a player's career again from their games, save it, and return it.

    An achievement may turn out to belong to another game, so what each game earned is corrected too.
    """
    while True:
        games = await results.counted_games(db.read(), guild_id, user_id)
        count = _CareerCount()
        await count.add(db.read(), games)
        async with db.transaction(guild_id) as tx:
            games_by_now = await results.counted_games(tx, guild_id, user_id)
            if games_by_now[: len(games)] != games:  # a game was voided meanwhile, or the player erased
                continue
            await count.add(tx, games_by_now[len(games) :])
            if await members.find(tx, guild_id, user_id) is not None:  # an erased player gets no new row
                await store.save_careers(tx, guild_id, {user_id: count.career})
            for (match_id, seat), earned in count.corrections.items():
                match = await matches.match_by_id(tx, match_id)
                if match and match.result:
                    await matches.save(tx, match.with_result(earned=with_seat(match.result.earned, seat, earned)))
            return count.career


async def rerate(db: Database, guild_id: int) -> None:
    """Work out all of a server's ratings again from its games, and save those that have changed.

    One game moves everybody whom its players met afterwards, so nobody can be left out. A game that is voided
    meanwhile sets the timer for this anew.
    """
    while True:
        async with db.snapshot() as snapshot:
            reset_count = await store.reset_count(snapshot, guild_id)
            games = await store.rated_games(snapshot, guild_id, reset_count, since=0)
            rated_ids = set(await store.ratings(snapshot, guild_id))
        count = _Rerating()
        await count.add(games.values())

        async with db.transaction(guild_id) as tx:
            if await store.reset_count(tx, guild_id) != reset_count:  # a reset has emptied the ratings
                return
            since = min(snapshot.now, tx.now) - _CLOCK_SLACK_SECONDS
            recent_games = await store.rated_games(tx, guild_id, reset_count, since)
            await count.add(game for match_id, game in recent_games.items() if match_id not in games)
            stored = await store.ratings(tx, guild_id)
            if not rated_ids.issubset(stored):  # somebody was erased meanwhile, so their games are under an alias
                continue
            changed = {}
            for user_id, rating in stored.items():
                if count.ratings[user_id] != rating:
                    changed[user_id] = count.ratings[user_id]
            await store.save_ratings(tx, guild_id, changed)
            return


class _CareerCount:
    """One player's career, as it is built up from nothing, game by game."""

    def __init__(self) -> None:
        self.career = Career()
        # The achievements that a game earns in this count, by its id and the seat, where it has others stored.
        self.corrections: dict[tuple[int, Seat], tuple[str, ...]] = {}

    async def add(self, db: Reader, games: Sequence[CountedGame]) -> None:
        """Load these games a few at a time, and add each to the career in turn."""
        for start in range(0, len(games), _REPLAYED_AT_ONCE):
            seat_by_id = {game.id: game.seat for game in games[start : start + _REPLAYED_AT_ONCE]}
            for match in await matches.by_ids(db, list(seat_by_id)):
                if isinstance(match, Match):
                    self._add_match(match, seat_by_id[match.id])

    def _add_match(self, match: Match, seat: Seat) -> None:
        """Add one game to the career, and note a correction if it earns other achievements than it has stored."""
        if not match.result:
            return
        performance = performance_of(match, seat)
        if not performance:
            return
        before = self.career
        self.career = before.with_game(performance, match.result.credit, match.result.booked_at or match.clock.since)
        earned = self.career.earned_since(before)
        if earned != match.result.earned[seat]:
            self.corrections[match.id, seat] = earned


class _Rerating:
    """A server's ratings, as they are built up from nothing, game by game."""

    def __init__(self) -> None:
        self.ratings: defaultdict[int, Rating] = defaultdict(Rating)
        self._pairs_met: set[frozenset[int]] = set()
        self._meetings: Counter[tuple[frozenset[int], int]] = Counter()  # by pair and month

    async def add(self, games: Iterable[RatedGame]) -> None:
        """Rate these games in order, with a pause now and then in which the event loop can serve others."""
        for number, game in enumerate(games, 1):
            first_id, second_id = game.player_ids
            pair = frozenset(game.player_ids)
            self.ratings[first_id], self.ratings[second_id] = game.rate(
                (self.ratings[first_id], self.ratings[second_id]),
                first_meeting=pair not in self._pairs_met,
                earlier=self._meetings[pair, game.month],
            )
            if game.is_a_meeting:
                self._pairs_met.add(pair)
                self._meetings[pair, game.month] += 1
            if number % _RATED_AT_ONCE == 0:
                await asyncio.sleep(0.001)

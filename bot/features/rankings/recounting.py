"""Counting careers and ratings again, since both depend on the order of the games.

That can take seconds, so it is done outside any transaction. The one that saves it adds whatever has ended meanwhile.
"""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from bot.features.rankings import store
from bot.features.rankings.careers import Career, performance
from bot.features.rankings.ratings import RatedGame, Rating
from bot.games.model.match import Match
from bot.games.store import matches, results
from bot.games.store.results import CountedGame
from bot.storage import members
from bot.storage.database import Database, Reader, Transaction
from bot.storage.timers import Timer
from engine.cards import SEATS, Seat, with_seat

RECOUNT, RERATE = "recount", "rerate"  # kinds of timer, each for a server
_VOIDED = "voided"  # as a career's catalogue: it is to be counted again
# Nobody else is served while these are worked through.
_REPLAYED_AT_ONCE, _RATED_AT_ONCE = 16, 100
_CLOCK_SLACK_SECONDS = 60


def timer(kind: str, guild_id: int) -> Timer:
    return Timer(kind, guild_id, guild_id, lane=guild_id)


async def mark_careers(tx: Transaction, match: Match) -> bool:
    """Mark the careers that hold this game to be counted again, and return whether there are any."""
    guild_id = match.place.guild_id
    user_ids = [match.players[seat].id for seat in SEATS if performance(match, seat)]
    if not user_ids:
        return False
    careers = await store.careers(tx, guild_id, *user_ids)
    marked = {user_id: career._replace(catalogue=_VOIDED) for user_id, career in zip(user_ids, careers, strict=True)}
    await store.save_careers(tx, guild_id, marked)
    return True


async def recount_marked(db: Database, guild_id: int) -> None:
    for user_id in await store.players_marked(db.read(), guild_id, _VOIDED):
        await recount(db, guild_id, user_id)


async def recount(db: Database, guild_id: int, user_id: int) -> Career:
    while True:
        count, games = _Recount(), await results.counted_games(db.read(), guild_id, user_id)
        await count.add(db.read(), games)
        async with db.transaction(guild_id) as tx:
            games_by_now = await results.counted_games(tx, guild_id, user_id)
            if games_by_now[: len(games)] != games:  # another was voided meanwhile, or the player erased
                continue
            await count.add(tx, games_by_now[len(games) :])
            if await members.find(tx, guild_id, user_id) is not None:
                await store.save_careers(tx, guild_id, {user_id: count.career})
            for (match_id, seat), keys in count.earned.items():
                if (match := await matches.match_by_id(tx, match_id)) and match.result:
                    await matches.save(tx, match.with_result(earned=with_seat(match.result.earned, seat, keys)))
            return count.career


async def rerate(db: Database, guild_id: int) -> None:
    """One game moves everybody whom its players met afterwards, so all are rated again.

    A game that is voided meanwhile sets the timer anew.
    """
    while True:
        async with db.snapshot() as snapshot:
            reset_count = await store.reset_count(snapshot, guild_id)
            games = await store.rated_games(snapshot, guild_id, reset_count, since=0)
            rated = (await store.ratings(snapshot, guild_id)).keys()
        count = _Rerating()
        await count.add(games.values())
        async with db.transaction(guild_id) as tx:
            if await store.reset_count(tx, guild_id) != reset_count:
                return
            latest = await store.rated_games(
                tx, guild_id, reset_count, since=min(snapshot.now, tx.now) - _CLOCK_SLACK_SECONDS
            )
            await count.add(game for match_id, game in latest.items() if match_id not in games)
            stored = await store.ratings(tx, guild_id)
            if not rated <= stored.keys():  # somebody was erased meanwhile, so their games are under an alias now
                continue
            changed = {
                user_id: count.ratings[user_id] for user_id, each in stored.items() if count.ratings[user_id] != each
            }
            await store.save_ratings(tx, guild_id, changed)
            return


class _Recount:
    def __init__(self) -> None:
        self.career = Career()
        self.earned: dict[tuple[int, Seat], tuple[str, ...]] = {}  # by game and seat, where that has changed

    async def add(self, db: Reader, games: Sequence[CountedGame]) -> None:
        for start in range(0, len(games), _REPLAYED_AT_ONCE):
            seats = {game.id: game.seat for game in games[start : start + _REPLAYED_AT_ONCE]}
            for match in await matches.by_ids(db, list(seats)):
                seat = seats[match.id]
                if isinstance(match, Match) and match.result and (me := performance(match, seat)):
                    before, result = self.career, match.result
                    self.career = before.after(me, result.credit, result.booked_at or match.clock.since)
                    if self.career.earned_since(before) != result.earned[seat]:
                        self.earned[match.id, seat] = self.career.earned_since(before)


class _Rerating:
    def __init__(self) -> None:
        self.ratings: defaultdict[int, Rating] = defaultdict(Rating)
        self._met: set[frozenset[int]] = set()
        self._meetings: Counter[tuple[frozenset[int], int]] = Counter()  # by pair and month

    async def add(self, games: Iterable[RatedGame]) -> None:
        for number, game in enumerate(games, 1):
            (first, second), pair = game.player_ids, frozenset(game.player_ids)
            before = self.ratings[first], self.ratings[second]
            after = game.rate(before, first_meeting=pair not in self._met, earlier=self._meetings[pair, game.month])
            self.ratings[first], self.ratings[second] = after
            if game.is_a_meeting:
                self._met.add(pair)
                self._meetings[pair, game.month] += 1
            if number % _RATED_AT_ONCE == 0:
                await asyncio.sleep(0.001)

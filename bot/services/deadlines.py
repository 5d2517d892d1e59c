"""What happens when nobody does anything."""

from collections.abc import Collection
from typing import NamedTuple

from bot.models.boards import Subject
from bot.models.deadlines import after_deadline, is_due, pings_owed
from bot.models.jobs import Due, Lane
from bot.models.match import Match, Status
from bot.models.shards import Shards
from bot.services import steps
from bot.services.base import Service
from bot.storage.transaction import Transaction
from engine.cards import SEATS, Seat

# Past the 15 minutes for which an interaction lives.
_REMEMBER_SECONDS = 20 * 60
# More than a lease, and than two hosts' clocks should differ by.
_FUTURE_SECONDS = 30


class Tick(NamedTuple):
    """The clock's move."""

    before: Match
    match: Match

    @property
    def reminds(self) -> bool:
        return self.match.reminded and not self.before.reminded

    @property
    def put_on_auto(self) -> tuple[Seat, ...]:
        if self.match.status is not Status.PLAYING:
            return ()
        return tuple(seat for seat in SEATS if self.match.timed_out[seat] and not self.before.timed_out[seat])


class Deadlines(Service):
    async def due(self, shards: Shards, limit: int, busy: Collection[Lane]) -> list[Due]:
        """The one that has waited longest, so that none starves. Then the newest first, as those are the live games."""
        upkeep, now = self._db.read().upkeep, self._clock.now()
        newest = await upkeep.due(shards, now, limit, busy, newest_first=True)
        if not newest:
            return []
        oldest = await upkeep.due(shards, now, 1, busy, newest_first=False)
        return oldest[:1] + newest

    async def look_at(self, due: Due, hearing_since: float) -> tuple[Match | None, Tick | None]:
        """The match as it is stored, and what `tick` would do to it."""
        match = await self._db.read().matches.by_id(due.id)
        return match, self._owed(match, hearing_since)

    async def tick(self, due: Due, hearing_since: float) -> Tick | None:
        """Make the clock's move, if it is still owed."""

        async def work(tx: Transaction) -> Tick | None:
            if not (tick := self._owed(await tx.matches.by_id(due.id), hearing_since)):
                return None
            if tick.before.slow and tick.before.to_move:
                await _try_posting_again(tx, tick.match)
            return tick._replace(match=await steps.save(tx, tick.match, self._clock.now(), repaint_in=0))

        return await self._db.transact(work, queue=due.lane.channel_id)

    async def to_ping(self, due: Due) -> tuple[Match, tuple[Seat, ...]] | None:
        """A slow game, and the seats that are now to be pinged."""
        now, match = self._clock.now(), await self._db.read().matches.by_id(due.id)
        seats = tuple(seat for seat, at in pings_owed(match).items() if at <= now) if match else ()
        return (match, seats) if match and seats else None

    async def pinged(self, seen: Match, seats: tuple[Seat, ...]) -> None:
        """No board shows this, so none is repainted for it."""

        async def work(tx: Transaction) -> None:
            match = await tx.matches.by_id(seen.id)
            if match and (slow := match.slow):
                for seat in seats:
                    slow = slow.pinged(seat, seen.round_to_announce)
                tx.matches.save(match._replace(slow=slow))

        await self._db.transact(work, queue=seen.channel_id)

    async def channel_lost(self, lost: Subject) -> None:
        """Close a match that nobody can see any more. A tournament needs its result, so that is played out."""

        async def work(tx: Transaction) -> None:
            now, match = self._clock.now(), await tx.matches.by_id(lost.id)
            if match and match.status is Status.PLAYING:
                match = match.played_out(now) if match.fixture else match.closed(Status.VOID, now)
                await steps.save(tx, match, now, repaint_in=0)

        await self._db.transact(work, queue=lost.channel_id)

    async def pull_back(self, shards: Shards) -> None:
        """After the system clock has gone back, nothing may go on waiting for a time that it once claimed."""

        async def work(tx: Transaction) -> None:
            now = self._clock.now()
            tx.upkeep.bring_forward(shards, after=now + _FUTURE_SECONDS, to=now)
            for match_id in await tx.upkeep.matches_waiting_from(shards, now + _FUTURE_SECONDS):
                if match := await tx.matches.by_id(match_id):
                    await steps.save(tx, match.waiting_from(now), now, repaint_in=0)

        await self._db.transact(work)

    async def postpone(self, due: Due, seconds: float) -> None:
        async with self._db.writing() as tx:
            tx.upkeep.postpone(due, self._clock.now() + seconds)

    async def forget_old(self) -> None:
        async with self._db.writing() as tx:
            tx.upkeep.forget_before(self._clock.now() - _REMEMBER_SECONDS)
            tx.daily.forget_closed(self._clock.now() - _REMEMBER_SECONDS)

    async def games_in_play(self, shards: Shards) -> int:
        return await self._db.read().upkeep.games_in_play(shards)

    def _owed(self, match: Match | None, hearing_since: float) -> Tick | None:
        now = self._clock.now()
        if not match or not is_due(match, now):
            return None
        return Tick(match, after_deadline(match, now, hearing_since))


async def _try_posting_again(tx: Transaction, match: Match) -> None:
    """A slow game's players wait for its pings, so one refusal must not silence it. This comes once a day."""
    boards = await tx.boards.of(Subject.of(match))
    if boards.forbidden:
        tx.boards.save(boards._replace(forbidden=False))

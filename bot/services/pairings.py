"""Running a tournament. A pairing is an ordinary match; this only decides which to deal, and when it is over."""

from collections.abc import Callable

from bot.models.boards import Subject
from bot.models.deadlines import IDLE_SECONDS, wait_ends
from bot.models.match import Fixture, Match
from bot.models.progress import Progress, Waiting
from bot.models.terms import Unranked
from bot.models.tournament import TURN_SECONDS, Phase, Tournament
from bot.services import steps
from bot.services.base import Service
from bot.services.clock import LEASE_SECONDS
from bot.services.tournaments import load_tournament
from bot.storage.transaction import Transaction
from engine.bracket import pairing_secret
from engine.dealing import digest

# For what it can only wait for: a busy channel, or a last board that is not yet shown.
_LOOK_AGAIN_SECONDS = 2.0


class Pairings(Service):
    async def take(self, tournament_id: int, hearing_since: float) -> Progress | None:
        """Bring a tournament that is due up to date. Whoever gets it acts on it, then calls `put_back`."""

        async def work(tx: Transaction) -> Progress | None:
            now, tournament = self._clock.now(), await tx.tournaments.by_id(tournament_id)
            if not tournament or tournament.due_at is None or tournament.due_at > now:
                return None
            progress = await tx.tournaments.progress(tournament)
            moved_on = progress.brought_up_to(now, hearing_since)
            saved = tx.tournaments.save(moved_on, now + LEASE_SECONDS)
            # A sign-up that has been deleted is back in time for the reminder to link to it.
            if moved_on != tournament or moved_on.owes_reminder(now):
                tx.boards.changed(Subject.of(saved), saved.version, now)
            if saved.is_over and not tournament.is_over:
                self._open_next(tx, saved, now)
            return progress._replace(tournament=saved)

        return await self._db.transact(work)

    async def put_back(self, attended: Progress, *, cut_short: bool) -> None:
        """Keep which threads the scheduler archived, and say when it must look again."""
        done = attended.tournament

        async def work(tx: Transaction) -> None:
            now, current = self._clock.now(), await load_tournament(tx, done.id)
            moved_on = current.version != done.version
            if cut_short:
                due_at: float | None = now + LEASE_SECONDS
            elif moved_on:
                due_at = now
            elif attended.waiting() or attended.spent_threads():
                due_at = now + _LOOK_AGAIN_SECONDS
            else:
                due_at = done.next_step_at if done.phase is Phase.OPEN else None
            tx.tournaments.save(current._replace(archived=current.archived | done.archived), due_at)

        await self._db.transact(work)

    async def start_on_time(self, tournament: Tournament, salt: int | None) -> None:
        """`salt` is the id of the message that said so. Where that could not be posted, no game could be either."""

        async def work(tx: Transaction) -> None:
            now, current = self._clock.now(), await load_tournament(tx, tournament.id)
            if current.phase is not Phase.OPEN:
                return
            if salt is None or current.has_too_few:
                self._open_next(tx, steps.save_tournament(tx, current._replace(phase=Phase.LAPSED), now), now)
                return
            # If the bot has lost its threads since the field grew, it finds out again, and the games take turns.
            current = current._replace(threads=current.threads or len(current.entrants) > current.capacity)
            tx.tournaments.save_entrants(steps.save_tournament(tx, current.started(salt), now))
            tx.tournaments.wake(current.id, now)  # whatever Discord refused days ago, it has just taken a post

        await self._db.transact(work)

    def _open_next(self, tx: Transaction, ended: Tournament, now: float) -> None:
        """In the transaction that ends a weekly one, so that there is exactly one to follow it."""
        if schedule := ended.next_schedule(now):
            following = Tournament(
                id=_made_up_id(ended.id, "next"),
                guild_id=ended.guild_id,
                channel_id=ended.channel_id,
                opener_id=ended.opener_id,
                secret=self._new_secret(),
                guild_locale=ended.guild_locale,
                settings=ended.settings,
                opened_at=now,
                entrants=(),
                threads=ended.threads,
                name=ended.name,
                mode=ended.mode,
                schedule=schedule,
            )
            steps.save_tournament(tx, following, now, repaint_in=_LOOK_AGAIN_SECONDS)  # below this one's last word

    async def starter_posted(self, tournament: Tournament, pairing: Waiting, message_id: int) -> None:
        """Stored before the thread is asked for, so that however long a restart takes, it makes no second one."""
        starter = pairing.number, message_id
        await self._note(tournament, lambda current: current._replace(starters=(*current.starters, starter)))

    async def reminder_posted(self, tournament: Tournament) -> None:
        await self._note(tournament, lambda current: current._replace(reminded=True))

    async def end_announced(self, tournament: Tournament) -> None:
        """Stored before the threads are archived: a crash during that must not ping the champion again."""
        await self._note(tournament, lambda current: current._replace(announced=True))

    async def thread_refused(self, tournament: Tournament) -> None:
        await self._note(tournament, lambda current: current._replace(threads=False))

    async def _note(self, tournament: Tournament, change: Callable[[Tournament], Tournament]) -> None:
        async def work(tx: Transaction) -> None:
            current = await load_tournament(tx, tournament.id)
            tx.tournaments.save(change(current), current.due_at)

        await self._db.transact(work)

    async def deal(self, tournament: Tournament, pairing: Waiting, channel_id: int) -> bool:
        """Deal a pairing, unless the channel is busy or it no longer waits. False if the tournament is off."""

        async def work(tx: Transaction) -> bool:
            now, current = self._clock.now(), await load_tournament(tx, tournament.id)
            if pairing not in (await tx.tournaments.progress(current)).waiting():
                return current.phase is Phase.RUNNING
            if not pairing.walkover and (in_the_way := await tx.matches.playing_in(channel_id)):
                if (hurried := _hurried(in_the_way, now)) != in_the_way:
                    await steps.save(tx, hurried, now, repaint_in=0)
                return True
            steps.save_tournament(tx, current, now)
            match, salt = _match_for(current, pairing, channel_id, now), int(current.salt or 0)
            if pairing.absent is not None:
                match = match._replace(unranked=Unranked.WALKOVER).dealt(salt, now)
                tx.matches.save(match.left_by(pairing.absent, now))
            else:
                await steps.save(tx, await steps.deal(tx, match, salt, now), now, repaint_in=0)
            return True

        return await self._db.transact(work, queue=channel_id)


def _hurried(match: Match, now: float) -> Match:
    """Neither a day-long clock nor a game that nobody is playing may hold up the evening."""
    if match.turn_seconds > TURN_SECONDS:
        match = match._replace(turn_seconds=TURN_SECONDS).waiting_from(now)
    ends = wait_ends(match)
    if match.on_turn_clock or ends is None or ends <= now + TURN_SECONDS:
        return match
    # An idle game's wait has a fixed length, so it ends sooner by having begun earlier.
    return match.waiting_from(now + TURN_SECONDS - IDLE_SECONDS)


def _made_up_id(*parts: object) -> int:
    """Far below any id that Discord hands out today."""
    return int(digest(":".join(map(str, parts)))[:14], 16)


def _match_for(tournament: Tournament, pairing: Waiting, channel_id: int, now: float) -> Match:
    assert tournament.salt
    fixture = Fixture(tournament.id, pairing.number, pairing.attempt)
    return Match(
        id=_made_up_id(*fixture),
        guild_id=tournament.guild_id,
        channel_id=channel_id,
        challenger=pairing.players[0],
        opponent=pairing.players[1],
        round_limit=tournament.mode.round_limit(None),
        mode=tournament.mode,
        unranked=None,
        secret=pairing_secret(tournament.secret, tournament.salt, pairing.number, pairing.attempt),
        guild_locale=tournament.guild_locale,
        settings=tournament.settings,
        turn_seconds=TURN_SECONDS,
        since=now,
        fixture=fixture,
    )

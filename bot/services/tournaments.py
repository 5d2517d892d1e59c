"""Knockouts. A pairing is an ordinary match; this only decides which to deal, and when it is all over."""

from bot.models.match import Fixture, Match, Status, Unranked
from bot.models.people import Action
from bot.models.refusal import Reason, Refusal
from bot.models.tournament import TURN_SECONDS, Phase, Progress, Tournament, Waiting
from bot.services import steps
from bot.services.base import LEASE_SECONDS, Service
from bot.storage.database import Transaction
from engine.bracket import pairing_secret
from engine.dealing import digest

# Clicks are answered with edits that may land in any order, so the sweeper's edit follows them.
_SETTLE_SECONDS = 1.0
# For what it can only wait for: a busy channel, or a last board that is not yet shown.
_LOOK_AGAIN_SECONDS = 2.0


class Tournaments(Service):
    async def open(self, action: Action, *, threads: bool) -> Tournament:
        async def work(tx: Transaction, now: float) -> Tournament:
            game = await tx.matches.playing_in(action.channel_id)
            if await tx.tournaments.active_in(action.channel_id) or (game and game.fixture):
                raise Refusal(Reason.TOURNAMENT_HERE)
            tournament = Tournament(
                id=action.id,
                guild_id=action.guild_id,
                channel_id=action.channel_id,
                opener_id=action.person.id,
                secret=self._new_secret(),
                guild_locale=action.guild_locale,
                settings=await tx.people.settings(action.guild_id),
                opened_at=now,
                entrants=(action.person,),
                threads=threads,
            )
            tx.people.save_name(action.guild_id, action.person)
            return _save_with_entrants(tx, tournament, now + LEASE_SECONDS)

        return await self._act(action, work, queue=action.channel_id)

    async def join(self, action: Action, tournament_id: int, *, threads: bool) -> Tournament:
        async def work(tx: Transaction, now: float) -> Tournament:
            tournament = (await _signing_up(tx, action, tournament_id, threads, now)).toggled(action.person)
            tx.people.save_name(action.guild_id, action.person)
            return _save_with_entrants(tx, tournament, now + _SETTLE_SECONDS)

        return await self._act(action, work, queue=action.channel_id)

    async def start(self, action: Action, tournament_id: int, *, threads: bool, moderator: bool) -> Tournament:
        async def work(tx: Transaction, now: float) -> Tournament:
            tournament = await _signing_up(tx, action, tournament_id, threads, now)
            if action.person.id != tournament.opener_id and not moderator:
                raise Refusal(Reason.NOT_THE_OPENER)
            return _save_with_entrants(tx, tournament.started(salt=action.id), now)

        return await self._act(action, work, queue=action.channel_id)

    async def call_off(self, action: Action) -> Tournament | None:
        """None if the channel has no tournament."""
        if not (active := await self._db.read().tournaments.active_in(action.channel_id)):
            return None

        async def work(tx: Transaction, now: float) -> Tournament:
            return await _call_off(tx, await _load(tx, active.id), now)

        return await self._act(action, work, queue=action.channel_id)

    async def channel_lost(self, lost: Tournament) -> None:
        async def work(tx: Transaction) -> None:
            await _call_off(tx, (await _load(tx, lost.id))._replace(muted=True), self._clock.now())

        await self._db.transact(work, queue=lost.channel_id)

    async def shown(self, shown: Tournament, message_id: int) -> None:
        """Note the message that the opening was answered with. With 0, the sweeper posts one."""

        async def work(tx: Transaction) -> None:
            tournament = await _load(tx, shown.id)
            if not tournament.message_id:
                untouched = bool(message_id) and tournament.version == shown.version
                due_at = tournament.lapses_at if untouched else self._clock.now()
                tx.tournaments.save(tournament._replace(message_id=message_id, stale=not untouched), due_at)

        await self._db.transact(work, queue=shown.channel_id)

    async def take(self, tournament_id: int) -> Progress | None:
        """Bring a tournament that is due up to date. Whoever gets it acts on it, then calls `put_back`."""

        async def work(tx: Transaction) -> Progress | None:
            now, tournament = self._clock.now(), await _load(tx, tournament_id)
            if tournament.due_at is None or tournament.due_at > now:
                return None
            progress = await tx.tournaments.progress(tournament)
            if tournament.phase is Phase.OPEN and now >= tournament.lapses_at:
                tournament = tournament._replace(phase=Phase.LAPSED, stale=True)
            if tournament.phase is Phase.RUNNING and (champion := progress.bracket.champion):
                tournament = tournament._replace(phase=Phase.FINISHED, champion_id=champion, stale=True)
            return progress._replace(tournament=tx.tournaments.save(tournament, now + LEASE_SECONDS))

        return await self._db.transact(work)

    async def put_back(self, attended: Progress) -> None:
        """Keep what the sweeper did on Discord, and say when it must look again."""
        done = attended.tournament

        async def work(tx: Transaction) -> None:
            now, current = self._clock.now(), await _load(tx, done.id)
            moved_on = current.version != done.version
            if moved_on:
                due_at: float | None = now
            elif attended.waiting() or attended.spent_threads():
                due_at = now + _LOOK_AGAIN_SECONDS
            else:
                due_at = done.lapses_at if done.phase is Phase.OPEN else None
            current = current._replace(
                message_id=done.message_id or current.message_id,
                announced=current.announced or done.announced,
                archived=current.archived | done.archived,
                threads=current.threads and done.threads,
                muted=done.muted,
                stale=moved_on,
            )
            tx.tournaments.save(current, due_at)

        await self._db.transact(work)

    async def deal(self, tournament: Tournament, pairing: Waiting, channel_id: int) -> None:
        """Deal a pairing in a channel, unless that is busy or the pairing no longer waits."""

        async def work(tx: Transaction) -> None:
            now, current = self._clock.now(), await _load(tx, tournament.id)
            if pairing not in (await tx.tournaments.progress(current)).waiting():
                return
            if not pairing.walkover and await tx.matches.playing_in(channel_id):
                return
            tx.tournaments.save(current._replace(stale=True), now)
            match, salt = _match_for(current, pairing, channel_id, now), int(current.salt or 0)
            if pairing.walkover:
                match = match._replace(unranked=Unranked.WALKOVER).dealt(salt, now)
                tx.matches.save(match.resigned_by(int(not match.challenger.erased), now), repaint_at=None)
            else:
                await steps.save(tx, await steps.deal(tx, match, salt, now), now, shown_by_caller=False)

        await self._db.transact(work, queue=tournament.guild_id)


def _match_for(tournament: Tournament, pairing: Waiting, channel_id: int, now: float) -> Match:
    assert tournament.salt
    fixture = Fixture(tournament.id, pairing.number, pairing.attempt)
    return Match(
        id=int(digest(":".join(map(str, fixture)))[:14], 16),  # far below any id that Discord hands out today
        guild_id=tournament.guild_id,
        channel_id=channel_id,
        challenger=pairing.players[0],
        opponent=pairing.players[1],
        round_limit=None,
        unranked=None,
        secret=pairing_secret(tournament.secret, tournament.salt, pairing.number, pairing.attempt),
        guild_locale=tournament.guild_locale,
        settings=tournament.settings,
        turn_seconds=TURN_SECONDS,
        since=now,
        fixture=fixture,
    )


async def _load(tx: Transaction, tournament_id: int) -> Tournament:
    tournament = await tx.tournaments.by_id(tournament_id)
    if not tournament:
        raise Refusal(Reason.TOURNAMENT_CLOSED)
    return tournament


async def _signing_up(tx: Transaction, action: Action, tournament_id: int, threads: bool, now: float) -> Tournament:
    tournament = await _load(tx, tournament_id)
    if tournament.guild_id != action.guild_id or tournament.phase is not Phase.OPEN or now >= tournament.lapses_at:
        raise Refusal(Reason.TOURNAMENT_CLOSED)
    return tournament._replace(threads=threads, muted=False)  # its permissions may have changed


def _save_with_entrants(tx: Transaction, tournament: Tournament, due_at: float) -> Tournament:
    saved = tx.tournaments.save(tournament._replace(stale=True), due_at)
    tx.tournaments.save_entrants(saved)
    return saved


async def _call_off(tx: Transaction, tournament: Tournament, now: float) -> Tournament:
    progress = await tx.tournaments.progress(tournament)
    phase = Phase.VOID if tournament.phase in (Phase.OPEN, Phase.RUNNING) else tournament.phase
    # Saved before its games, whose endings wake it and so move its version on.
    tournament = tx.tournaments.save(tournament._replace(phase=phase, stale=True), now)
    for attempt in progress.latest.values():
        match = await tx.matches.by_id(attempt.match_id) if attempt.playing else None
        if match and match.status is Status.PLAYING:
            await steps.save(tx, match.closed(Status.VOID, now), now, shown_by_caller=False)
    return tournament

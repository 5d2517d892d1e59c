"""What people do with a tournament: open, join, start, withdraw from and call off."""

from bot.models.boards import Subject
from bot.models.match import Match, Status
from bot.models.modes import Mode
from bot.models.people import Action
from bot.models.progress import Progress, Stage
from bot.models.refusal import Reason, Refusal
from bot.models.schedule import When
from bot.models.tournament import REMINDER_SECONDS, Phase, Tournament
from bot.services import bans, steps
from bot.services.base import Service
from bot.services.clock import LEASE_SECONDS
from bot.storage.transaction import Transaction


class Tournaments(Service):
    async def open(self, action: Action, name: str, mode: Mode, when: When | None, *, threads: bool) -> Tournament:
        """With no `when` it is a quick one."""

        async def work(tx: Transaction, now: float) -> Tournament:
            await bans.require_allowed(tx, action)
            settings = await tx.people.settings(action.guild_id)
            schedule = when.schedule(settings.timezone, now) if when else None
            await _require_room(tx, action.channel_id, scheduled=schedule is not None)
            tournament = Tournament(
                id=action.id,
                guild_id=action.guild_id,
                channel_id=action.channel_id,
                opener_id=action.person.id,
                secret=self._new_secret(),
                guild_locale=action.guild_locale,
                settings=settings,
                opened_at=now,
                entrants=(action.person,),
                threads=threads,
                name=name,
                mode=mode,
                schedule=schedule,
                reminded=schedule is not None and schedule.starts_at - now < REMINDER_SECONDS,  # too soon to need it
            )
            steps.expect_answer(tx, action, tournament, now)
            tx.people.save_name(action.guild_id, action.person)
            return _save_with_entrants(tx, tournament, now)

        return await self._act(action, work, queue=action.channel_id)

    async def join(self, action: Action, tournament_id: int, *, threads: bool) -> Tournament:
        async def work(tx: Transaction, now: float) -> Tournament:
            await bans.require_allowed(tx, action)
            tournament = (await _signing_up(tx, action, tournament_id, threads, now)).toggled(action.person)
            tx.people.save_name(action.guild_id, action.person)
            return _save_with_entrants(tx, tournament, now)

        return await self._act(action, work, queue=action.channel_id)

    async def start(self, action: Action, tournament_id: int, *, threads: bool, moderator: bool) -> Tournament:
        async def work(tx: Transaction, now: float) -> Tournament:
            tournament = await _signing_up(tx, action, tournament_id, threads, now)
            if tournament.schedule:
                raise Refusal(Reason.STARTS_BY_ITSELF)
            if action.person.id != tournament.opener_id and not moderator:
                raise Refusal(Reason.NOT_THE_OPENER)
            await bans.require_allowed(tx, action)
            return _save_with_entrants(tx, tournament.started(salt=action.id), now)

        return await self._act(action, work, queue=action.channel_id)

    async def cancel(self, action: Action, tournament_id: int, *, moderator: bool) -> Tournament:
        """Only a sign-up: once games are dealt, an opener who is losing must not be able to stop them."""

        async def work(tx: Transaction, now: float) -> Tournament:
            tournament = await load_tournament(tx, tournament_id)
            _require_signing_up(tournament, action, now)
            if action.person.id != tournament.opener_id and not moderator:
                raise Refusal(Reason.CANNOT_CANCEL)
            return steps.save_tournament(tx, tournament._replace(phase=Phase.VOID), now, repaint_in=LEASE_SECONDS)

        return await self._act(action, work, queue=action.channel_id)

    async def withdraw(self, action: Action, tournament_id: int, *, repaint_in: float = LEASE_SECONDS) -> Progress:
        """Between games. Their next opponent gets a walkover."""

        async def work(tx: Transaction, now: float) -> Progress:
            tournament = await load_tournament(tx, tournament_id)
            progress = await tx.tournaments.progress(tournament)
            pairing = progress.next_pairing_of(action.person.id)
            if not pairing or tournament.guild_id != action.guild_id:
                raise Refusal(Reason.NOT_STILL_IN)
            game = progress.latest.get(pairing.number)
            if game and game.playing and (boards := await tx.boards.by_id(game.match_id)):
                raise Refusal(Reason.GAME_IS_DEALT, link=boards.link)
            place = tournament.entrants.index(tournament.entrant(action.person.id))
            tournament = tournament._replace(withdrawn=tournament.withdrawn | {place})
            return progress._replace(tournament=steps.save_tournament(tx, tournament, now, repaint_in=repaint_in))

        return await self._act(action, work, queue=action.channel_id)

    async def withdraw_here(self, action: Action) -> bool:
        """For `/resign` with no game. False if they are waiting for none in this channel's tournament either."""
        for progress in await self.on_in(action.channel_id):
            if progress.next_pairing_of(action.person.id):
                await self.withdraw(action, progress.tournament.id, repaint_in=0)
                return True
        return False

    async def on_in(self, channel_id: int) -> list[Progress]:
        tx = self._db.read()
        return [await tx.tournaments.progress(each) for each in await tx.tournaments.all_active_in(channel_id)]

    async def stage_of(self, match: Match) -> Stage | None:
        return await stage_of(self._db.read(), match)

    async def call_off(self, action: Action, *, spare_calendar: bool) -> Tournament | None:
        """None if the channel has no tournament, or has an ordinary game, which `/end` takes first.

        Of two it takes the quick one, so that ending that never costs a weekly one its place on the calendar. With
        `spare_calendar` it leaves alone a scheduled one that has not started.
        """
        seen = self._db.read()
        active = await seen.tournaments.active_in(action.channel_id)
        game = await seen.matches.playing_in(action.channel_id)
        if not active or (game and not game.fixture):
            return None
        if spare_calendar and active.schedule and active.phase is Phase.OPEN:
            return None

        async def work(tx: Transaction, now: float) -> Tournament:
            # A weekly one may have ended just now, and then it is the next week's that has to go.
            current = await tx.tournaments.active_in(action.channel_id) if active.schedule else None
            return await _call_off(tx, current or await load_tournament(tx, active.id), now)

        return await self._act(action, work, queue=action.channel_id)

    async def channel_lost(self, lost: Subject) -> None:
        async def work(tx: Transaction) -> None:
            await _call_off(tx, await load_tournament(tx, lost.id), self._clock.now())

        await self._db.transact(work, queue=lost.channel_id)


async def load_tournament(tx: Transaction, tournament_id: int) -> Tournament:
    tournament = await tx.tournaments.by_id(tournament_id)
    if not tournament:
        raise Refusal(Reason.TOURNAMENT_CLOSED)
    return tournament


async def stage_of(tx: Transaction, match: Match) -> Stage | None:
    if not match.fixture:
        return None
    bracket = await tx.boards.by_id(match.fixture.tournament_id)
    entrants = await tx.tournaments.count_entrants(match.fixture.tournament_id)
    return Stage.of(match.fixture.pairing, entrants, bracket.link) if bracket else None


async def _require_room(tx: Transaction, channel_id: int, *, scheduled: bool) -> None:
    """A scheduled one that is still signing up is in nobody's way, and a quick one is never in its way."""
    active = await tx.tournaments.all_active_in(channel_id)
    if scheduled and any(each.schedule for each in active):
        raise Refusal(Reason.ALREADY_SCHEDULED)
    if not scheduled and any(not each.schedule or each.phase is Phase.RUNNING for each in active):
        raise Refusal(Reason.TOURNAMENT_HERE)
    game = await tx.matches.playing_in(channel_id)
    if game and game.slow:  # a tournament would put it on the one-minute clock
        raise Refusal(Reason.SLOW_GAME_HERE)
    if game and game.fixture and not active:  # a pairing's thread
        raise Refusal(Reason.TOURNAMENT_HERE)


async def _signing_up(tx: Transaction, action: Action, tournament_id: int, threads: bool, now: float) -> Tournament:
    tournament = await load_tournament(tx, tournament_id)
    _require_signing_up(tournament, action, now)
    return tournament._replace(threads=threads)  # its permissions may have changed


def _require_signing_up(tournament: Tournament, action: Action, now: float) -> None:
    if tournament.guild_id != action.guild_id or tournament.phase is not Phase.OPEN or now >= tournament.closes_at:
        raise Refusal(Reason.TOURNAMENT_CLOSED)


def _save_with_entrants(tx: Transaction, tournament: Tournament, now: float) -> Tournament:
    saved = steps.save_tournament(tx, tournament, now, repaint_in=LEASE_SECONDS)
    tx.tournaments.save_entrants(saved)
    return saved


async def _call_off(tx: Transaction, tournament: Tournament, now: float) -> Tournament:
    progress = await tx.tournaments.progress(tournament)
    phase = tournament.phase if tournament.is_over else Phase.VOID
    # Saved before its games, whose endings wake it and so move its version on.
    tournament = steps.save_tournament(tx, tournament._replace(phase=phase), now)
    for attempt in progress.latest.values():
        match = await tx.matches.by_id(attempt.match_id) if attempt.playing else None
        if match and match.status is Status.PLAYING:
            await steps.save(tx, match.closed(Status.VOID, now), now, repaint_in=0)
    return tournament

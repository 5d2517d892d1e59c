"""What people do with a tournament, and what other features do to one."""

from enum import StrEnum

from bot.core.clock import LEASE_SECONDS
from bot.core.people import Action, Erasure
from bot.core.places import Place, link
from bot.core.refusals import Refusal
from bot.discord_ui.live import store as live_store
from bot.discord_ui.posted import PostedMessage, Role
from bot.features.tournaments import notices, refusals, store
from bot.features.tournaments.arena import Arena
from bot.features.tournaments.knockout import Knockout
from bot.features.tournaments.model import MOST_WITHOUT_THREADS, REMINDER_SECONDS, Entrant, Phase, Tournament, When
from bot.features.tournaments.progress import seats_that_forfeit
from bot.features.tournaments.views import tournament_view
from bot.games.model.match import Match
from bot.games.model.modes import Mode, usual_mode
from bot.games.model.origin import Fixture, Unranked
from bot.games.model.refusals import ALREADY_OVER, UNREADABLE
from bot.games.model.result import Cause
from bot.games.service import lifecycle
from bot.games.store import barriers, matches
from bot.storage import members, timers
from bot.storage.database import Database, Reader, Transaction


class Entry(StrEnum):
    JOIN = "join"
    EVERY_WEEK = "weekly"
    LEAVE = "leave"
    JOIN_OR_LEAVE = "either"


class ChannelHeld(Refusal):
    """Another tournament is in the way of the one that was asked for."""

    def __init__(self, text: str, holder: Tournament) -> None:
        super().__init__(text)
        self.holder = holder


async def open_(
    db: Database, action: Action, name: str, mode: Mode | None, when: When | None, minutes: int | None, *, threads: bool
) -> Tournament:
    """With no `when` it is a quick one, and with `minutes` an arena."""
    async with db.once(action) as tx:
        await barriers.require_allowed(tx, action)
        settings = await members.settings(tx, action.guild_id)
        schedule = when.schedule(settings.timezone, tx.now) if when else None
        if await store.unreadable_in(tx, action.guild_id, action.channel_id):
            raise Refusal(UNREADABLE)
        await _require_room(tx, action.channel_id, scheduled=schedule is not None)
        is_soon = schedule is not None and schedule.starts_at - tx.now < REMINDER_SECONDS
        tournament = Tournament(
            id=action.id,
            place=Place(action.guild_id, action.channel_id, action.guild_locale, settings),
            opener_id=action.person.id,
            secret=tx.new_secret(),
            opened_at=tx.now,
            entrants=(Entrant(action.person, action.can_use_threads, tx.now, regular=bool(when and when.weekly)),),
            threads=threads,
            name=name,
            mode=mode or usual_mode(settings),
            schedule=schedule,
            reminded=is_soon and not settings.ping_role,  # or else the reminder calls that at once
            minutes=minutes,
        )
        await members.save(tx, action.guild_id, action.person)
        tournament = await save(tx, tournament, repaint_in=LEASE_SECONDS)
        await live_store.expect_answer(
            tx, action, tournament.id, PostedMessage(Role.OVERVIEW, version=tournament.version)
        )
        return tournament


async def enter(db: Database, action: Action, tournament_id: int, entry: Entry, *, threads: bool) -> Tournament:
    """Or leave. The caller shows a sign-up, and the scheduler an arena that is running."""
    async with db.once(action) as tx:
        tournament = await load(tx, tournament_id)
        if tournament.phase is Phase.RUNNING and tournament.time_is_up(tx.now):
            raise Refusal(refusals.TIME_IS_UP)
        if tournament.place.guild_id != action.guild_id or not tournament.takes_entrants(tx.now):
            raise Refusal(refusals.TOURNAMENT_CLOSED)
        tournament, me = tournament._replace(threads=threads), action.person  # its permissions may have changed
        if entry is Entry.LEAVE and not tournament.has_entrant(me.id):
            raise Refusal(refusals.NOT_ENTERED)
        if entry is Entry.LEAVE or (entry is Entry.JOIN_OR_LEAVE and tournament.has_entrant(me.id)):
            tournament = tournament.left_by(me.id)
        else:
            await barriers.require_allowed(tx, action)
            await _require_may_rejoin(tx, tournament, me.id)
            await members.save(tx, action.guild_id, me)
            tournament = tournament.joined_by(Entrant(me, action.can_use_threads, tx.now, entry is Entry.EVERY_WEEK))
        return await save(tx, tournament, repaint_in=LEASE_SECONDS if tournament.phase is Phase.OPEN else 0)


async def start(db: Database, action: Action, tournament_id: int, *, threads: bool, moderator: bool) -> Tournament:
    async with db.once(action) as tx:
        tournament = (await load(tx, tournament_id))._replace(threads=threads)
        _require_signing_up(tournament, action, tx.now)
        if tournament.schedule:
            raise Refusal(refusals.STARTS_BY_ITSELF)
        if action.person.id != tournament.opener_id and not moderator:
            raise Refusal(refusals.NOT_THE_OPENER)
        await barriers.require_allowed(tx, action)
        return await save(tx, tournament.started(salt=action.id, at=tx.now), repaint_in=LEASE_SECONDS)


async def cancel(db: Database, action: Action, tournament_id: int, stamp: str, *, moderator: bool) -> Tournament:
    """Call it off, and return it as it was."""
    async with db.once(action) as tx:
        progress = await store.load_progress(tx, await may_call_off(tx, action, tournament_id, moderator))
        notices.call_off_question(tournament_view(progress)).require_confirmed(stamp, tx.now)
        await call_off(tx, progress.tournament)
        return progress.tournament


async def withdraw(db: Database, action: Action, tournament_id: int, stamp: str) -> Tournament:
    """Take the caller out of it, between games."""
    async with db.once(action) as tx:
        progress = await may_withdraw(tx, action, tournament_id)
        notices.withdraw_question(tournament_view(progress)).require_confirmed(stamp, tx.now)
        return await save(tx, progress.tournament.left_by(action.person.id))


async def load(db: Reader, tournament_id: int) -> Tournament:
    if not (tournament := await store.by_id(db, tournament_id)):
        raise Refusal(refusals.TOURNAMENT_CLOSED)
    return tournament


async def save(tx: Transaction, tournament: Tournament, *, repaint_in: float = 0, act_in: float = 0) -> Tournament:
    """For a change that its message must show, and that its job may have to act on."""
    tournament = tournament._replace(version=tournament.version + 1)
    await store.save(tx, tournament)
    await store.save_entrants(tx, tournament)
    await live_store.mark_changed(tx, store.KIND, tournament.id, tournament.version, tournament.place, repaint_in)
    if tournament.phase is Phase.OPEN:
        await timers.set_to(tx, store.timer(tournament), tournament.next_step_at)
    else:
        await timers.bring_forward(tx, store.timer(tournament), tx.now + act_in)
    if tournament.ends_at and tournament.takes_entrants(tx.now):
        await timers.set_to(tx, store.timer(tournament)._replace(kind=store.TIME_IS_UP), tournament.ends_at)
    return tournament


async def wake(tx: Transaction, tournament: Tournament, seconds_later: float = 0) -> None:
    """What Discord refused gets one more try: the posts, and for a field too large for one channel, threads."""
    threads = tournament.threads or len(tournament.entrants) > MOST_WITHOUT_THREADS
    await save(tx, tournament._replace(threads=threads), repaint_in=seconds_later, act_in=seconds_later)
    await live_store.clear_forbidden(tx, tournament.id)


async def call_off(tx: Transaction, tournament: Tournament) -> None:
    await save(tx, tournament if tournament.is_over else tournament._replace(phase=Phase.VOID))
    for match in await matches.playing_in_tournament(tx, tournament.id):
        await lifecycle.save(tx, match.called_off(None, tx.now), repaint_in=0)


async def on_game_finished(tx: Transaction, match: Match) -> None:
    if not isinstance(match.origin, Fixture):
        return
    tournament = await store.by_id(tx, match.origin.tournament_id)
    if not tournament or tournament.phase is not Phase.RUNNING:
        return
    if match.result and match.result.cause is Cause.LEFT_BEHIND:  # its job decides whether there is anything to show
        await timers.set_to(tx, store.timer(tournament), tx.now)
        return
    if tournament.is_arena and match.result:
        moved = [player.moved for player in match.seats]
        for seat in seats_that_forfeit(match.game.outcome, match.result.credit, match.result.cause, moved):
            tournament = tournament.left_by(match.players[seat].id)
    await wake(tx, tournament, match.interlude_seconds)  # or it would give a last war's result away


async def on_game_voided(tx: Transaction, match: Match) -> None:
    """Work the title and the table of a tournament that has ended out again, and correct what was posted of them."""
    tournament = await store.by_id(tx, match.origin.tournament_id) if isinstance(match.origin, Fixture) else None
    if not tournament or not tournament.is_over:
        return
    if tournament.phase is not Phase.FINISHED:
        await save(tx, tournament)
        return
    progress = await store.load_progress(tx, tournament)
    corrected = await save(tx, tournament.with_champions(progress.champions(tx.now) or ()))
    await timers.set_to(tx, store.timer(tournament)._replace(kind=store.CORRECTION), tx.now)
    if not tournament.is_arena and corrected.champion_id != tournament.champion_id:
        final = await matches.match_by_id(tx, progress.games[-1].match_id)
        if final and final.id != match.id and final.origin.unranked is not Unranked.WALKOVER:  # which has no board
            await lifecycle.show_again(tx, final)


async def on_rankings_changed(tx: Transaction, guild_id: int) -> None:
    """A void or a ban changes an arena's table too."""
    for tournament in await store.running_arenas(tx, guild_id):
        await save(tx, tournament)


async def on_ban(tx: Transaction, guild_id: int, user_id: int) -> list[int]:
    """Take them out of the server's tournaments, and return the ids of those in which that cost them a place."""
    lost = []
    for tournament in await store.active_with(tx, user_id):
        if tournament.place.guild_id == guild_id:
            # Somebody who has paused in an arena still has a place in its table.
            is_knockout_under_way = tournament.phase is Phase.RUNNING and not tournament.is_arena
            if not is_knockout_under_way or (await store.load_progress(tx, tournament)).is_still_in(user_id):
                lost.append(tournament.id)
            await _drop_entrant(tx, tournament, user_id)
    return lost


async def remove_unreadable(tx: Transaction, subject_id: int) -> None:
    """Delete a damaged tournament. If the id is a damaged game's, its tournament is to deal another."""
    await store.remove(tx, subject_id)
    tournament = await store.with_game(tx, subject_id)
    if tournament and not tournament.is_over:
        await wake(tx, tournament)


async def erase(tx: Transaction, erasure: Erasure) -> None:
    for tournament in await store.opened_or_entered_by(tx, erasure.user_id):
        await _drop_entrant(tx, tournament, erasure.user_id)
    await store.rename(tx, erasure)


async def _drop_entrant(tx: Transaction, tournament: Tournament, user_id: int) -> None:
    """Once a knockout runs they keep their seed, and their opponent gets a walkover."""
    if tournament.phase is Phase.OPEN:
        await save(tx, tournament.left_by(user_id))
    elif tournament.phase is Phase.RUNNING:
        await wake(tx, tournament.left_by(user_id))


async def _require_room(db: Reader, channel_id: int, *, scheduled: bool) -> None:
    """A scheduled one that is still signing up is in nobody's way, and a quick one is never in its way."""
    active = await store.active_in(db, channel_id)
    for other in active:
        if scheduled and other.schedule:
            raise ChannelHeld(refusals.ALREADY_SCHEDULED, other)
        if not scheduled and (not other.schedule or other.phase is Phase.RUNNING):
            raise ChannelHeld(refusals.TOURNAMENT_HERE, other)
    game = await matches.playing_in(db, channel_id)
    if game and game.terms.is_slow:  # a tournament would put it on the one-minute clock
        raise Refusal(refusals.SLOW_GAME_HERE)
    if game and game.origin.is_in_tournament and not active:  # a pairing's thread
        raise Refusal(refusals.TOURNAMENT_HERE)


async def _require_may_rejoin(db: Reader, tournament: Tournament, user_id: int) -> None:
    if tournament.has_entrant(user_id) and tournament.entrant(user_id).withdrawn:
        progress = await store.load_progress(db, tournament)
        if isinstance(progress, Arena) and not progress.tallies[user_id].may_rejoin:
            raise Refusal(refusals.FORFEITED_TWICE)


def _require_signing_up(tournament: Tournament, action: Action, now: float) -> None:
    if (
        tournament.place.guild_id != action.guild_id
        or tournament.phase is not Phase.OPEN
        or now >= tournament.closes_at
    ):
        raise Refusal(refusals.TOURNAMENT_CLOSED)


async def may_call_off(db: Reader, action: Action, tournament_id: int, moderator: bool) -> Tournament:
    """An opener may only cancel the sign-up: one who is losing must not be able to stop the games."""
    tournament = await load(db, tournament_id)
    if tournament.is_over or tournament.place.guild_id != action.guild_id:
        raise Refusal(ALREADY_OVER)
    if not moderator:
        _require_signing_up(tournament, action, db.now)
        if action.person.id != tournament.opener_id:
            raise Refusal(refusals.CANNOT_CANCEL)
    return tournament


async def may_withdraw(db: Reader, action: Action, tournament_id: int) -> Knockout | Arena:
    progress = await store.load_progress(db, await load(db, tournament_id))
    if not progress.is_still_in(action.person.id) or progress.tournament.place.guild_id != action.guild_id:
        raise Refusal(refusals.NOT_STILL_IN)
    if game := progress.game_of(action.person.id):
        board = link(action.guild_id, game.channel_id, await live_store.live_id(db, game.match_id))
        raise Refusal(refusals.GAME_IS_DEALT, link=board)
    return progress

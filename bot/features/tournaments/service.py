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
from bot.features.tournaments.model import (
    MOST_WITHOUT_THREADS,
    REMINDER_SECONDS,
    Entrant,
    Phase,
    ScheduleRequest,
    Tournament,
)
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
    """What a button asks to do with the presser's place in a tournament. The values are in posted buttons."""

    JOIN = "join"
    EVERY_WEEK = "weekly"
    LEAVE = "leave"
    JOIN_OR_LEAVE = "either"


class ChannelHeld(Refusal):
    """A refusal to open a tournament because another, the `holder`, is in its way."""

    def __init__(self, text: str, holder: Tournament) -> None:
        super().__init__(text)
        self.holder = holder


async def open_(
    db: Database,
    action: Action,
    name: str,
    mode: Mode | None,
    when: ScheduleRequest | None,
    minutes: int | None,
    *,
    threads: bool,
) -> Tournament:
    """Open a sign-up in the caller's channel, with the caller as its first entrant, and return the tournament.

    With no `when` it is started by hand, and with `minutes` it is an arena. `threads` says whether the bot can make
    threads there.
    """
    async with db.once(action) as tx:
        await barriers.require_allowed(tx, action)
        settings = await members.settings(tx, action.guild_id)
        schedule = when.schedule(settings.timezone, tx.now) if when else None
        if await store.unreadable_in(tx, action.guild_id, action.channel_id):
            raise Refusal(UNREADABLE)
        await _require_free_channel(tx, action.channel_id, scheduled=schedule is not None)

        starts_soon = schedule is not None and schedule.starts_at - tx.now < REMINDER_SECONDS
        opener = Entrant(action.person, action.can_use_threads, tx.now, regular=when is not None and when.weekly)
        tournament = Tournament(
            id=action.id,
            place=Place(action.guild_id, action.channel_id, action.guild_locale, settings),
            opener_id=action.person.id,
            secret=tx.new_secret(),
            opened_at=tx.now,
            entrants=(opener,),
            threads=threads,
            name=name,
            mode=mode or usual_mode(settings),
            schedule=schedule,
            reminded=starts_soon and not settings.ping_role,  # a reminder so soon is of use only to ping the role
            minutes=minutes,
        )
        await members.save(tx, action.guild_id, action.person)
        tournament = await save(tx, tournament, repaint_in=LEASE_SECONDS)
        sign_up = PostedMessage(Role.OVERVIEW, version=tournament.version)
        await live_store.expect_answer(tx, action, tournament.id, sign_up)
        return tournament


async def join_or_leave(db: Database, action: Action, tournament_id: int, entry: Entry, *, threads: bool) -> Tournament:
    """Put the caller into a tournament or take them out of it, as `entry` says, and return it as saved.

    The cog shows a changed sign-up in its answer. The scheduler shows an arena that is running.
    """
    async with db.once(action) as tx:
        tournament = await load(tx, tournament_id)
        if tournament.phase is Phase.RUNNING and tournament.time_is_up(tx.now):
            raise Refusal(refusals.TIME_IS_UP)
        if tournament.place.guild_id != action.guild_id or not tournament.takes_entrants(tx.now):
            raise Refusal(refusals.TOURNAMENT_CLOSED)
        tournament = tournament._replace(threads=threads)  # the bot's permissions may have changed

        person = action.person
        if entry is Entry.LEAVE and not tournament.has_entrant(person.id):
            raise Refusal(refusals.NOT_ENTERED)
        if entry is Entry.LEAVE or (entry is Entry.JOIN_OR_LEAVE and tournament.has_entrant(person.id)):
            tournament = tournament.left_by(person.id)
        else:
            await barriers.require_allowed(tx, action)
            await _require_may_rejoin(tx, tournament, person.id)
            await members.save(tx, action.guild_id, person)
            joiner = Entrant(person, action.can_use_threads, tx.now, regular=entry is Entry.EVERY_WEEK)
            tournament = tournament.joined_by(joiner)
        repaint_in = LEASE_SECONDS if tournament.phase is Phase.OPEN else 0
        return await save(tx, tournament, repaint_in=repaint_in)


async def start(db: Database, action: Action, tournament_id: int, *, threads: bool, moderator: bool) -> Tournament:
    """Start an unscheduled tournament for its opener or a moderator. The id of their click is its salt."""
    async with db.once(action) as tx:
        tournament = await load(tx, tournament_id)
        tournament = tournament._replace(threads=threads)  # the bot's permissions may have changed
        _require_signing_up(tournament, action, tx.now)
        if tournament.schedule:
            raise Refusal(refusals.STARTS_BY_ITSELF)
        if action.person.id != tournament.opener_id and not moderator:
            raise Refusal(refusals.NOT_THE_OPENER)
        await barriers.require_allowed(tx, action)
        return await save(tx, tournament.started(salt=action.id, at=tx.now), repaint_in=LEASE_SECONDS)


async def cancel(db: Database, action: Action, tournament_id: int, stamp: str, *, moderator: bool) -> Tournament:
    """Call off a tournament for the caller, and return it as it was before.

    `stamp` comes from the Confirm button. If what they confirmed is out of date, this raises NeedsConfirming.
    """
    async with db.once(action) as tx:
        tournament = await load_to_call_off(tx, action, tournament_id, moderator)
        progress = await store.load_progress(tx, tournament)
        notices.call_off_question(tournament_view(progress)).require_confirmed(stamp, tx.now)
        await call_off(tx, tournament)
        return tournament


async def withdraw(db: Database, action: Action, tournament_id: int, stamp: str) -> Tournament:
    """Take the caller out of a running tournament, between games, and return it as saved.

    `stamp` comes from the Confirm button. If what they confirmed is out of date, this raises NeedsConfirming.
    """
    async with db.once(action) as tx:
        progress = await load_to_withdraw(tx, action, tournament_id)
        notices.withdraw_question(tournament_view(progress)).require_confirmed(stamp, tx.now)
        return await save(tx, progress.tournament.left_by(action.person.id))


async def load(db: Reader, tournament_id: int) -> Tournament:
    """Return the tournament with this id. Refuse if it is gone or cannot be read."""
    tournament = await store.by_id(db, tournament_id)
    if not tournament:
        raise Refusal(refusals.TOURNAMENT_CLOSED)
    return tournament


async def load_to_call_off(db: Reader, action: Action, tournament_id: int, moderator: bool) -> Tournament:
    """Return the tournament, or refuse if the caller may not call it off.

    A moderator may until it is over. Its opener may only cancel the sign-up: one who is losing must not be able to
    stop the games.
    """
    tournament = await load(db, tournament_id)
    if tournament.is_over or tournament.place.guild_id != action.guild_id:
        raise Refusal(ALREADY_OVER)
    if not moderator:
        _require_signing_up(tournament, action, db.now)
        if action.person.id != tournament.opener_id:
            raise Refusal(refusals.CANNOT_CANCEL)
    return tournament


async def load_to_withdraw(db: Reader, action: Action, tournament_id: int) -> Knockout | Arena:
    """Return the tournament with its games, or refuse unless the caller is still in it and between games."""
    tournament = await load(db, tournament_id)
    progress = await store.load_progress(db, tournament)
    if not progress.is_still_in(action.person.id) or tournament.place.guild_id != action.guild_id:
        raise Refusal(refusals.NOT_STILL_IN)
    if game := progress.game_of(action.person.id):
        board_id = await live_store.live_id(db, game.match_id)
        raise Refusal(refusals.GAME_IS_DEALT, link=link(action.guild_id, game.channel_id, board_id))
    return progress


async def save(tx: Transaction, tournament: Tournament, *, repaint_in: float = 0, run_job_in: float = 0) -> Tournament:
    """Save the tournament as a new version, set the timers that show the change and act on it, and return it.

    The scheduler repaints its message after `repaint_in` seconds, unless an answer has shown the change by then. Its
    job runs within `run_job_in` seconds, or during the sign-up at the next reminder or close.
    """
    tournament = tournament._replace(version=tournament.version + 1)
    await store.save(tx, tournament)
    await store.save_entrants(tx, tournament)
    await live_store.mark_changed(tx, store.KIND, tournament.id, tournament.version, tournament.place, repaint_in)
    if tournament.phase is Phase.OPEN:
        await timers.set_to(tx, store.timer(tournament), tournament.next_step_at)
    else:
        await timers.bring_forward(tx, store.timer(tournament), tx.now + run_job_in)
    if tournament.ends_at and tournament.takes_entrants(tx.now):
        await timers.set_to(tx, store.timer(tournament, store.TIME_IS_UP), tournament.ends_at)
    return tournament


async def save_and_retry(tx: Transaction, tournament: Tournament, seconds_later: float = 0) -> None:
    """Save the tournament, have its job run, and give what Discord has refused one more try.

    That is its posts, and also threads if it has too many entrants for one channel.
    """
    threads = tournament.threads or len(tournament.entrants) > MOST_WITHOUT_THREADS
    await save(tx, tournament._replace(threads=threads), repaint_in=seconds_later, run_job_in=seconds_later)
    await live_store.clear_forbidden(tx, tournament.id)


async def call_off(tx: Transaction, tournament: Tournament) -> None:
    """Make the tournament void, unless it is over already, and call off its games in play."""
    if not tournament.is_over:
        tournament = tournament._replace(phase=Phase.VOID)
    await save(tx, tournament)
    for match in await matches.playing_in_tournament(tx, tournament.id):
        await lifecycle.save(tx, match.called_off(None, tx.now), repaint_in=0)


async def on_game_finished(tx: Transaction, match: Match) -> None:
    """Have the game's tournament, if it has one that is running, act on the result. An arena pauses who forfeited."""
    if not isinstance(match.origin, Fixture):
        return
    tournament = await store.by_id(tx, match.origin.tournament_id)
    if not tournament or tournament.phase is not Phase.RUNNING:
        return
    if match.result and match.result.cause is Cause.LEFT_BEHIND:
        # After a restore, the tournament's job decides whether there is anything to show.
        await timers.set_to(tx, store.timer(tournament), tx.now)
        return
    if tournament.is_arena and match.result:
        moved = [player.moved for player in match.seats]
        for seat in seats_that_forfeit(match.game.outcome, match.result.credit, match.result.cause, moved):
            tournament = tournament.left_by(match.players[seat].id)
    # The bracket or table waits while the board shows a last war, or it would give the result away.
    await save_and_retry(tx, tournament, match.interlude_seconds)


async def on_game_voided(tx: Transaction, match: Match) -> None:
    """Work out the title and the table again if the voided game's tournament has ended, and correct its posts."""
    if not isinstance(match.origin, Fixture):
        return
    tournament = await store.by_id(tx, match.origin.tournament_id)
    if not tournament or not tournament.is_over:
        return
    if tournament.phase is not Phase.FINISHED:  # it gave no title, so only its own message can change
        await save(tx, tournament)
        return

    progress = await store.load_progress(tx, tournament)
    corrected = await save(tx, tournament.with_champions(progress.champions(tx.now) or ()))
    await timers.set_to(tx, store.timer(tournament, store.CORRECTION), tx.now)
    if not tournament.is_arena and corrected.champion_id != tournament.champion_id:
        # The final's board names the champion too. A walkover has no board.
        final = await matches.match_by_id(tx, progress.games[-1].match_id)
        if final and final.id != match.id and final.origin.unranked is not Unranked.WALKOVER:
            await lifecycle.show_again(tx, final)


async def on_rankings_changed(tx: Transaction, guild_id: int) -> None:
    """Have the server's running arenas repainted, since a void or a ban changes their tables too."""
    for tournament in await store.running_arenas(tx, guild_id):
        await save(tx, tournament)


async def on_ban(tx: Transaction, guild_id: int, user_id: int) -> list[int]:
    """Take a banned person out of the server's tournaments, and return the ids of those in which they had a place."""
    lost_ids = []
    for tournament in await store.active_with(tx, user_id):
        if tournament.place.guild_id != guild_id:
            continue
        has_place = True  # even somebody who has paused in an arena has one in its table
        if tournament.phase is Phase.RUNNING and not tournament.is_arena:
            knockout = await store.load_progress(tx, tournament)
            has_place = knockout.is_still_in(user_id)
        if has_place:
            lost_ids.append(tournament.id)
        await _drop_entrant(tx, tournament, user_id)
    return lost_ids


async def remove_unreadable(tx: Transaction, damaged_id: int) -> None:
    """Delete the damaged tournament with this id. If the id is a damaged game's, have its tournament deal another."""
    await store.remove(tx, damaged_id)
    tournament = await store.by_match_id(tx, damaged_id)
    if tournament and not tournament.is_over:
        await save_and_retry(tx, tournament)


async def erase(tx: Transaction, erasure: Erasure) -> None:
    """Take a person who is being erased out of the tournaments that are on, and replace their id in all of them."""
    for tournament in await store.opened_or_entered_by(tx, erasure.user_id):
        await _drop_entrant(tx, tournament, erasure.user_id)
    await store.anonymise(tx, erasure)


async def _drop_entrant(tx: Transaction, tournament: Tournament, user_id: int) -> None:
    """Take a person out of a tournament, unless it is over.

    In a knockout that is running they keep their seed, and their opponent gets a walkover.
    """
    if tournament.phase is Phase.OPEN:
        await save(tx, tournament.left_by(user_id))
    elif tournament.phase is Phase.RUNNING:
        await save_and_retry(tx, tournament.left_by(user_id))


async def _require_free_channel(db: Reader, channel_id: int, *, scheduled: bool) -> None:
    """Refuse if another tournament or a game keeps a new tournament out of this channel.

    A channel can have one scheduled tournament and one that is started by hand. The latter cannot be opened while
    the scheduled one is running.
    """
    active = await store.active_in(db, channel_id)
    for other in active:
        if scheduled and other.schedule:
            raise ChannelHeld(refusals.ALREADY_SCHEDULED, other)
        if not scheduled and (not other.schedule or other.phase is Phase.RUNNING):
            raise ChannelHeld(refusals.TOURNAMENT_HERE, other)
    game = await matches.playing_in(db, channel_id)
    if game and game.terms.is_slow:  # a tournament would put it on the one-minute clock
        raise Refusal(refusals.SLOW_GAME_HERE)
    if game and game.origin.is_in_tournament and not active:  # the channel is a pairing's thread
        raise Refusal(refusals.TOURNAMENT_HERE)


async def _require_may_rejoin(db: Reader, tournament: Tournament, user_id: int) -> None:
    """Refuse somebody who wants to come back to an arena in which they have forfeited too often."""
    if tournament.has_entrant(user_id) and tournament.entrant(user_id).withdrawn:
        progress = await store.load_progress(db, tournament)
        if isinstance(progress, Arena) and not progress.tallies[user_id].may_rejoin:
            raise Refusal(refusals.FORFEITED_TWICE)


def _require_signing_up(tournament: Tournament, action: Action, now: float) -> None:
    """Refuse unless the tournament is on the caller's server, and its sign-up is still open."""
    is_signing_up = tournament.phase is Phase.OPEN and now < tournament.closes_at
    if tournament.place.guild_id != action.guild_id or not is_signing_up:
        raise Refusal(refusals.TOURNAMENT_CLOSED)

"""What happens when nobody does anything: the clock's move, and telling the players of it."""

from dataclasses import replace
from functools import partial

from bot.core.clock import DAY, LEASE_SECONDS
from bot.core.shards import Shards
from bot.discord_ui.client import Bot
from bot.discord_ui.live import store as live_store
from bot.discord_ui.posted import Role
from bot.discord_ui.scheduler import FUTURE_SECONDS
from bot.games.boards import notices
from bot.games.model.challenge import Challenge, ChallengeStatus
from bot.games.model.deadlines import (
    SLOW_RESTART_SECONDS,
    UNSEEN_SECONDS,
    after_deadline,
    after_outage,
    began_after,
    deadline,
    is_due,
    next_attention,
    pings_owed,
    round_to_announce,
    with_new_clock,
)
from bot.games.model.match import AnyGame, Match, Status, scope_of
from bot.games.model.result import Cause, Credit, absence_can_cost
from bot.games.model.visible import match_view
from bot.games.service import challenging, lifecycle
from bot.games.service.accepting import START_PINGS
from bot.games.service.live_messages import MatchSource
from bot.games.store import matches
from bot.storage import backups
from bot.storage.database import Database, Reader, Transaction
from bot.storage.timers import Timer
from engine.cards import SEATS

_STAND_STILL_SECONDS = 60  # before the clock looks again. A board that goes up starts it sooner
_NO_SHOW_SECONDS = 7 * DAY
_PING_AGAIN_SECONDS = 30
_UNREADABLE_SECONDS = 60 * 60  # between looks at a game that was set aside, so that one which is mended goes on


async def run_clock(bot: Bot, timer: Timer) -> float | None:
    db, connected_since = bot.db.read(), bot.scheduler.connection.since(timer.guild_id)
    repaint = partial(bot.scheduler.run_if_due, timer._replace(kind=live_store.REPAINT))
    if not (found := await matches.by_id(db, timer.subject_id)):
        return db.now + _UNREADABLE_SECONDS if await matches.exists(db, timer.subject_id) else None
    match = found if isinstance(found, Match) else None
    if match and await _was_left_behind(db, match):
        until = connected_since + UNSEEN_SECONDS  # its players may still take it up
        return until if db.now < until else await _call_off_in_silence(bot.db, match)
    if match and match.can_stand_still and is_due(match, db.now):
        await repaint()  # nobody's time runs out on a board that has not been tried
        moved = after_deadline(match, db.now, connected_since)
        if not moved.is_open or (match.to_move and moved.next_round > match.next_round):  # neither can be undone
            await bot.live.check_channel(await MatchSource.of(db, match))

    async with bot.db.transaction(scope_of(found)) as tx:
        if not (before := await matches.by_id(tx, timer.subject_id)):
            return tx.now  # the next look finds out what became of it
        game = await _tick(tx, before, connected_since)
    await repaint()
    if isinstance(before, Match) and isinstance(game, Match):
        source = MatchSource(game, match_view(game))
        await _tell_of(bot, before, source)
        if game.terms.is_slow:
            return await _ping(bot, game.id)
    return next_attention(game)


async def send_start_ping(bot: Bot, timer: Timer) -> float | None:
    seat, db = START_PINGS.index(timer.kind), bot.db.read()
    match = await matches.match_by_id(db, timer.subject_id)
    if not match or not match.is_open or match.seats[seat].moved:
        return None
    source = MatchSource(match, match_view(match))
    render = partial(notices.game_has_begun, match=source.view, seat=seat)
    was_taken = await bot.live.post_notice(source, source.notice(Role.TURN_NOTICE, (seat,)), render)
    return None if was_taken else db.now + LEASE_SECONDS


async def close_challenge_to_anyone(bot: Bot, timer: Timer) -> None:
    """Close a challenge to anyone whose challenger has begun a game on another server."""
    if search := await matches.by_id(bot.db.read(), timer.subject_id):
        await challenging.close(bot.db, search, ChallengeStatus.PAIRED)


async def lengthen_slow_turns(tx: Transaction, shards: Shards) -> None:
    """When the bot is back from an outage."""
    for match in await matches.slow_games_due_before(tx, shards, tx.now + SLOW_RESTART_SECONDS):
        if (lengthened := after_outage(match, tx.now)) != match:
            await lifecycle.save(tx, lengthened, repaint_in=0)


async def _was_left_behind(db: Reader, match: Match) -> bool:
    """Return whether a restore has brought back a live game long after its time, which nobody has touched since.

    It was probably finished in the database that was lost, so its board may show a result.
    """
    due = deadline(match)
    if match.version or due is None or match.terms.is_slow or match.place.is_private:
        return False
    return due + UNSEEN_SECONDS < await backups.restored_at(db)


async def _call_off_in_silence(db: Database, match: Match) -> float | None:
    """Call off a game that was left behind, and edit no message. Returns when its clock is next due, if ever."""
    async with db.transaction(scope_of(match)) as tx:
        if await matches.match_by_id(tx, match.id) != match:  # somebody may just have taken it up
            return tx.now
        await lifecycle.save_quietly(
            tx, await lifecycle.run_finish_hooks(tx, match.called_off(Cause.LEFT_BEHIND, tx.now))
        )
        return None


async def _tick(tx: Transaction, game: AnyGame, connected_since: float) -> AnyGame:
    """Make the clock's move, if one is owed."""
    if not game.is_open:
        return game
    if began_after(game.clock, tx.now + FUTURE_SECONDS):  # the system clock has gone back
        return await lifecycle.save(tx, replace(game, clock=game.clock.restarted(tx.now)), repaint_in=0)
    if isinstance(game, Challenge):
        if not game.has_lapsed(tx.now):
            return game
        if game.lapses_at <= await backups.restored_at(tx):  # its message may be a game's last board by now
            await lifecycle.save_quietly(tx, lapsed := game.closed(ChallengeStatus.LAPSED, tx.now))
            return lapsed
        return await lifecycle.save(tx, game.after_deadline(tx.now, connected_since), repaint_in=0)
    if not is_due(game, tx.now):
        return game
    messages = await live_store.find(tx, game.id)
    if game.can_stand_still and messages and messages.unseen_since is not None:
        await lifecycle.save_quietly(tx, waiting := with_new_clock(game, tx.now + _STAND_STILL_SECONDS))
        return waiting
    moved = after_deadline(game, tx.now, connected_since)
    if moved.status is Status.VOID and len(game.absent) == 1 and absence_can_cost(game.terms, game.place):
        [seat] = game.absent
        if await matches.has_kept_waiting(tx, game, seat, since=tx.now - _NO_SHOW_SECONDS):
            moved = game.forfeited_by(seat, Cause.NO_SHOW, Credit.LOSS_ONLY, tx.now)
    return await lifecycle.save(tx, moved, repaint_in=0)


async def _tell_of(bot: Bot, before: Match, source: MatchSource) -> None:
    """The board says the same, so most of these are not tried again."""
    match, view = source.match, source.view
    was_reminded = before.clock.reminded and before.next_round == match.next_round
    if match.clock.reminded and not was_reminded:
        reminder = partial(notices.reminder, match=view)
        was_taken = await bot.live.post_notice(source, source.notice(Role.WAIT_NOTICE), reminder)
        if not was_taken and match.waits_for_somebody_to_come:
            async with bot.db.transaction(source.scope) as tx:
                await live_store.mark_failed(tx, match.id)  # so the wait begins again, and with it the ping
    seats = tuple(seat for seat in SEATS if match.seats[seat].timed_out and not before.seats[seat].timed_out)
    if seats and match.is_open:
        render = partial(notices.put_on_auto, match=view, seats=seats)
        await bot.live.post_notice(source, source.notice(Role.AUTO_NOTICE, seats), render)


async def _ping(bot: Bot, match_id: int) -> float | None:
    """A slow game's players rely on it, so it is noted only once Discord has taken it, or refused it for good."""
    db = bot.db.read()
    if not (seen := await matches.match_by_id(db, match_id)):
        return None
    if not (seats := tuple(seat for seat, at in pings_owed(seen).items() if at <= db.now)):
        return next_attention(seen)
    source = MatchSource(seen, match_view(seen))
    render = partial(notices.your_move if seen.is_open else notices.game_over, match=source.view, seats=seats)
    if not await bot.live.post_notice(source, source.notice(Role.TURN_NOTICE, seats), render):
        return db.now + _PING_AGAIN_SECONDS
    async with bot.db.transaction(source.scope) as tx:
        if match := await matches.match_by_id(tx, match_id):
            for seat in seats:
                match = match.with_player(seat, pinged_in=round_to_announce(seen))
            await lifecycle.save_quietly(tx, match)
    return None

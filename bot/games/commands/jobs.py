"""The jobs that a game's timers run: acting on a deadline, and telling the players.

Each job returns the time at which its timer is next due, or None if the timer is done with.
"""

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

_STAND_STILL_SECONDS = 60  # between looks at a game whose board is not up. A board that goes up restarts its clock
_NO_SHOW_SECONDS = 7 * DAY  # a second no-show within this time is a loss
_PING_AGAIN_SECONDS = 30
_UNREADABLE_SECONDS = 60 * 60  # between looks at a game that cannot be read, so that one which is mended goes on


async def run_clock(bot: Bot, timer: Timer) -> float | None:
    """Act on a game's deadline, show what changed, and tell its players. Return when to look at it again."""
    db = bot.db.read()
    connected_since = bot.scheduler.connection.since(timer.guild_id)
    game = await matches.by_id(db, timer.subject_id)
    if not game:
        is_unreadable = await matches.exists(db, timer.subject_id)
        return db.now + _UNREADABLE_SECONDS if is_unreadable else None

    if isinstance(game, Match):
        if await _was_left_behind(db, game):
            waits_until = connected_since + UNSEEN_SECONDS  # its players may still take it up
            if db.now < waits_until:
                return waits_until
            return await _call_off_left_behind(bot.db, game)
        if game.to_move and is_due(game, db.now) and not await bot.can_hear(timer.guild_id):
            connected_since = db.now  # so the wait counts as having run out in an outage
        if game.can_stand_still and is_due(game, db.now):
            await _repaint_if_due(bot, timer)  # nobody's time runs out on a board that has not been tried
            if _next_step_is_final(game, db.now, connected_since):
                await bot.live.check_channel(await MatchSource.of(db, game))

    async with bot.db.transaction(scope_of(game)) as tx:
        before = await matches.by_id(tx, timer.subject_id)
        if not before:
            return tx.now  # the next look finds out what became of it
        after = await _apply_deadline(tx, before, connected_since)
    await _repaint_if_due(bot, timer)

    if isinstance(before, Match) and isinstance(after, Match):
        await _post_clock_notices(bot, before, after)
        if after.terms.is_slow:
            return await _send_slow_pings(bot, after.id)
    return next_attention(after)


async def send_start_ping(bot: Bot, timer: Timer) -> float | None:
    """Tell a player that their game has begun, unless they have moved already. Return when to try again, if at all."""
    seat = START_PINGS.index(timer.kind)
    db = bot.db.read()
    match = await matches.match_by_id(db, timer.subject_id)
    if not match or not match.is_open or match.seats[seat].moved:
        return None
    source = MatchSource(match, match_view(match))
    render = partial(notices.game_has_begun, match=source.view, seat=seat)
    is_done = await bot.live.post_notice(source, source.notice(Role.TURN_NOTICE, (seat,)), render)
    return None if is_done else db.now + LEASE_SECONDS


async def close_challenge_to_anyone(bot: Bot, timer: Timer) -> None:
    """Close a challenge to anyone whose challenger has begun a game on another server."""
    if challenge := await matches.by_id(bot.db.read(), timer.subject_id):
        await challenging.close(bot.db, challenge, ChallengeStatus.PAIRED)


async def lengthen_slow_turns(tx: Transaction, shards: Shards) -> None:
    """Give more time to each slow turn that is over or nearly over, when the bot is back from an outage."""
    for match in await matches.slow_games_due_before(tx, shards, tx.now + SLOW_RESTART_SECONDS):
        lengthened = after_outage(match, tx.now)
        if lengthened != match:
            await lifecycle.save(tx, lengthened, repaint_in=0)


async def _was_left_behind(db: Reader, match: Match) -> bool:
    """Return whether a restore has brought back a live game long after its time, which nobody has touched since.

    It was probably finished in the database that was lost, so its board may show a result.
    """
    due = deadline(match)
    is_untouched = match.version == 0  # a restore starts each game's version again
    if not is_untouched or due is None or match.terms.is_slow or match.place.is_private:
        return False
    return due + UNSEEN_SECONDS < await backups.restored_at(db)


async def _call_off_left_behind(db: Database, match: Match) -> float | None:
    """Call off a game that a restore left behind, and edit no message. Return when to look at it again, if ever."""
    async with db.transaction(scope_of(match)) as tx:
        if await matches.match_by_id(tx, match.id) != match:  # somebody may just have taken it up
            return tx.now
        called_off = await lifecycle.run_finish_hooks(tx, match.called_off(Cause.LEFT_BEHIND, tx.now))
        await lifecycle.save_quietly(tx, called_off)
        return None


async def _repaint_if_due(bot: Bot, clock_timer: Timer) -> None:
    """Run a game's repaint from within its clock's job, if one is due. The two timers share a lane."""
    await bot.scheduler.run_if_due(clock_timer._replace(kind=live_store.REPAINT))


def _next_step_is_final(match: Match, now: float, connected_since: float) -> bool:
    """Return whether the clock is about to end the match, or to move for a player. Neither can be undone."""
    after = after_deadline(match, now, connected_since)
    moves_for_a_player = bool(match.to_move) and after.next_round > match.next_round
    return not after.is_open or moves_for_a_player


async def _apply_deadline(tx: Transaction, game: AnyGame, connected_since: float) -> AnyGame:
    """Save whatever follows from a game's deadline, if that has passed, and return the game as it then stands."""
    if not game.is_open:
        return game
    if began_after(game.clock, tx.now + FUTURE_SECONDS):  # the system clock has gone back
        restarted = replace(game, clock=game.clock.restarted(tx.now))
        return await lifecycle.save(tx, restarted, repaint_in=0)
    if isinstance(game, Challenge):
        return await _apply_challenge_deadline(tx, game, connected_since)
    return await _apply_match_deadline(tx, game, connected_since)


async def _apply_challenge_deadline(tx: Transaction, challenge: Challenge, connected_since: float) -> Challenge:
    """Close a challenge whose time has run out, or give it longer if nobody could reach the bot to accept it."""
    if not challenge.has_lapsed(tx.now):
        return challenge
    if challenge.lapses_at <= await backups.restored_at(tx):
        # It may have been played in the database that was lost, so its message, perhaps a last board, is left alone.
        lapsed = challenge.closed(ChallengeStatus.LAPSED, tx.now)
        await lifecycle.save_quietly(tx, lapsed)
        return lapsed
    return await lifecycle.save(tx, challenge.after_deadline(tx.now, connected_since), repaint_in=0)


async def _apply_match_deadline(tx: Transaction, match: Match, connected_since: float) -> Match:
    """Make and save the clock's move in a match, if one is due. The clock waits while the board cannot be shown."""
    if not is_due(match, tx.now):
        return match
    messages = await live_store.find(tx, match.id)
    if match.can_stand_still and messages and messages.unseen_since is not None:
        waiting = with_new_clock(match, tx.now + _STAND_STILL_SECONDS)
        await lifecycle.save_quietly(tx, waiting)
        return waiting

    after = after_deadline(match, tx.now, connected_since)
    if after.status is Status.VOID and len(match.absent) == 1 and absence_can_cost(match.terms, match.place):
        # One player never came. That calls the game off, unless they have lately done the same in another.
        [seat] = match.absent
        if await matches.has_kept_waiting(tx, match, seat, since=tx.now - _NO_SHOW_SECONDS):
            after = match.forfeited_by(seat, Cause.NO_SHOW, Credit.LOSS_ONLY, tx.now)
    return await lifecycle.save(tx, after, repaint_in=0)


async def _post_clock_notices(bot: Bot, before: Match, after: Match) -> None:
    """Post a reminder, or word that a player is now on Auto, if the clock's step from `before` to `after` calls for it.

    The board says the same, so a notice that fails is not tried again, unless the game would end for want of it.
    """
    source = MatchSource(after, match_view(after))

    was_reminded = before.clock.reminded and before.next_round == after.next_round
    if after.clock.reminded and not was_reminded:
        reminder = partial(notices.reminder, match=source.view)
        is_done = await bot.live.post_notice(source, source.notice(Role.WAIT_NOTICE), reminder)
        if not is_done and after.waits_for_somebody_to_come:
            async with bot.db.transaction(source.scope) as tx:
                await live_store.mark_failed(tx, after.id)  # so the wait begins again, and with it the reminder

    just_timed_out = tuple(seat for seat in SEATS if after.seats[seat].timed_out and not before.seats[seat].timed_out)
    if just_timed_out and after.is_open:
        render = partial(notices.put_on_auto, match=source.view, seats=just_timed_out)
        await bot.live.post_notice(source, source.notice(Role.AUTO_NOTICE, just_timed_out), render)


async def _send_slow_pings(bot: Bot, match_id: int) -> float | None:
    """Ping a slow game's players who are owed word of their move or of its end.

    They rely on it, so a ping is recorded only once Discord has taken it, or refused it for good. Returns when the
    game's clock is next due, or None if the match is gone or recording the ping has set that timer.
    """
    db = bot.db.read()
    match = await matches.match_by_id(db, match_id)
    if not match:
        return None
    seats = tuple(seat for seat, due_at in pings_owed(match).items() if due_at <= db.now)
    if not seats:
        return next_attention(match)

    source = MatchSource(match, match_view(match))
    if match.is_open:
        render = partial(notices.your_move, match=source.view, seats=seats)
    else:
        render = partial(notices.game_over, match=source.view, seats=seats)
    is_done = await bot.live.post_notice(source, source.notice(Role.TURN_NOTICE, seats), render)
    if not is_done:
        return db.now + _PING_AGAIN_SECONDS

    async with bot.db.transaction(source.scope) as tx:
        if latest := await matches.match_by_id(tx, match_id):  # a player may have moved meanwhile
            for seat in seats:
                latest = latest.with_player(seat, pinged_in=round_to_announce(match))
            await lifecycle.save_quietly(tx, latest)
    return None

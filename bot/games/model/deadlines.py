"""When the clock next steps in, and what it does. Both follow from the stored match alone."""

from bot.games.model.challenge import LONGEST_RESTART_SECONDS, PRIVATE_SECONDS, Challenge
from bot.games.model.match import AnyGame, Match, Status
from bot.games.model.result import Cause, Credit
from bot.games.model.terms import GameClock
from engine.cards import SEATS, Seat

IDLE_SECONDS = 10 * 60
REMIND_FROM_SECONDS = 10 * 60
AUTO_SECONDS = 3.0
AUTO_WAR_SECONDS = 4.5
LAST_CALL_SECONDS = 2 * 60  # what a first move gets after its ping, on top of the usual wait
SLOW_RESTART_SECONDS = 6 * 60 * 60
UNSEEN_SECONDS = 60 * 60
SLOW_UNSEEN_SECONDS = 24 * 60 * 60
JUST_ACTED_SECONDS = 60  # somebody who moved this recently is probably still looking


def wait_ends(match: Match) -> float | None:
    """When the wait for a person runs out. None if the match waits for nobody."""
    if match.origin.day and match.is_open:
        return match.origin.closes_at
    length = _wait_length(match)
    return None if length is None else match.clock.wait_ends(length)


def wait_seconds(match: Match) -> float | None:
    """Return the length of the wait on show: from its start, or from its reminder, to the clock's next step.

    It is None for a long wait that has been drawn out, since an outage gives less than the whole length again.
    """
    length = _wait_length(match) or 0
    if match.is_deserted or match.clock.reminded:
        return _reminder_lead(match.with_clock(reminded=False)) or length
    is_drawn_out = (match.clock.not_before or 0) > match.clock.since + length
    return None if is_drawn_out and length > LONGEST_RESTART_SECONDS else length


def deadline(match: Match) -> float | None:
    if not match.is_open:
        return None
    ends = wait_ends(match)
    if ends is None:  # both are on Auto
        last = match.play.last_round
        return match.clock.wait_ends(AUTO_WAR_SECONDS if last and last.wars else AUTO_SECONDS)
    return ends - _reminder_lead(match)


def round_to_announce(match: Match) -> int:
    """What a slow game's ping is about. The result counts as a round of its own."""
    return match.next_round if match.is_open else match.next_round + 1


def pings_owed(match: Match) -> dict[Seat, float]:
    """Whom a slow game has still to tell of their move or its end, and when. Whoever acted last needs no telling."""
    if not match.terms.is_slow or match.status is Status.VOID:
        return {}
    concerned = match.to_move if match.is_open else [seat for seat in SEATS if not match.players[seat].erased]
    return {
        seat: max(match.clock.since + match.interlude_seconds, match.seats[seat].acted_at + JUST_ACTED_SECONDS)
        for seat in concerned
        if seat != match.clock.last_to_act and match.seats[seat].pinged_in < round_to_announce(match)
    }


def next_attention(game: AnyGame) -> float | None:
    """When the scheduler must next look at it."""
    if isinstance(game, Challenge):
        return game.lapses_at if game.is_open else None
    due, pings = deadline(game), list(pings_owed(game).values())
    return min(pings if due is None else [due, *pings], default=None)


def is_due(match: Match, now: float) -> bool:
    due = deadline(match)
    return due is not None and due <= now


def after_deadline(match: Match, now: float, connected_since: float) -> Match:
    """The clock's move. A wait that ran out before the bot could hear its players starts again."""
    if match.origin.day:  # an outage gives it no more time, since the deal's secret is soon out
        return match.called_off(None, now)
    length = _wait_length(match)
    ends = wait_ends(match)
    if length is None or ends is None:
        return match.handed_to_the_clock().settled(now)
    if match.waits_for_somebody_to_come and _reminder_lead(match):
        return _with_last_call(match, ends, now)
    if now < ends:
        return match.with_clock(reminded=True)
    if ends <= connected_since and match.terms.is_slow:
        return after_outage(match, now)
    if ends <= connected_since and match.waits_for_somebody_to_come:
        return with_new_clock(match, now)
    if ends <= connected_since:
        return match.with_clock(not_before=now + min(length, LONGEST_RESTART_SECONDS))
    if match.origin.is_in_tournament and len(match.absent) == 1:
        return match.forfeited_by(match.absent[0], Cause.NO_SHOW, Credit.UNPLAYED, now)
    if match.absent:
        return match.called_off(Cause.NO_SHOW, now)
    if match.is_deserted:
        return match.called_off(Cause.DESERTED, now)
    if not match.on_turn_clock:
        return match.played_out(now)
    moved = match.handed_to_the_clock().timed_out_for(SEATS if match.awaited is None else (match.awaited,), now)
    # A turn may have been as long as the wait for either player, whose last call is then due at once.
    return after_deadline(moved, now, connected_since) if is_due(moved, now) else moved


def after_outage(match: Match, now: float) -> Match:
    """A slow turn that is nearly over, or over, is lengthened, and its player is to be told."""
    ends = wait_ends(match)
    if ends is None or ends >= now + SLOW_RESTART_SECONDS:
        return match
    return to_ping_again(match).with_clock(not_before=now + SLOW_RESTART_SECONDS)


def to_ping_again(match: Match) -> Match:
    """In a slow game, whoever is to move."""
    for seat in match.to_move:
        match = match.with_player(seat, pinged_in=match.next_round - 1)
    return match.with_clock(last_to_act=None)


def with_new_clock(match: Match, now: float) -> Match:
    """For a board that is about to go up late. `since` stays, as the time of the last move."""
    return match.with_clock(not_before=now + (_wait_length(match) or AUTO_SECONDS), reminded=False)


def began_after(clock: GameClock, time: float) -> bool:
    """Its wait began after that time, or was drawn out further past it than any wait can be."""
    longest = 2 * _idle_seconds(clock) + LAST_CALL_SECONDS
    return clock.since > time or (clock.not_before or 0) > time + longest


def _with_last_call(match: Match, ends: float, now: float) -> Match:
    """Return the match once its players are to be pinged. However late that is, they get their whole time after it."""
    time_to_answer = _idle_seconds(match.clock) if match.is_deserted else LAST_CALL_SECONDS
    called = match.with_clock(reminded=True, not_before=max(ends, now + time_to_answer))
    for seat in SEATS if match.terms.is_slow else ():  # it stands in for the round's own ping
        called = called.with_player(seat, pinged_in=match.next_round)
    return called


def _idle_seconds(clock: GameClock) -> int:
    return max(IDLE_SECONDS, clock.turn_seconds)


def _wait_length(match: Match) -> int | None:
    if match.is_deserted:  # as long after the ping as before it
        return 2 * _idle_seconds(match.clock)
    if match.place.is_private and match.is_open:
        return PRIVATE_SECONDS
    if not match.is_open or all(player.auto for player in match.seats):
        return None
    length = match.clock.turn_seconds if match.on_turn_clock else _idle_seconds(match.clock)
    return length + LAST_CALL_SECONDS if match.absent and not match.terms.is_slow else length


def _reminder_lead(match: Match) -> float:
    """How long before the wait ends its one reminder is due. A slow game has pings of its own."""
    if match.clock.reminded:
        return 0
    if match.is_deserted:
        return _idle_seconds(match.clock)
    if match.terms.is_slow:
        return 0
    if match.on_turn_clock and match.awaited is not None and match.clock.turn_seconds >= REMIND_FROM_SECONDS:
        return match.clock.turn_seconds / 2
    return LAST_CALL_SECONDS if match.absent else 0

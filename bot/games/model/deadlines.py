"""The deadlines of a match: when its clock next steps in, and what it then does.

Both follow from the stored match alone. It waits for one turn if somebody is kept waiting, and for longer if it is
idle. A wait may have one reminder. If the game could end unplayed, that reminder is called its last call.
"""

from bot.games.model.challenge import LONGEST_RESTART_SECONDS, PRIVATE_SECONDS, Challenge
from bot.games.model.match import AnyGame, Match, Status
from bot.games.model.result import Cause, Credit
from bot.games.model.terms import GameClock
from engine.cards import SEATS, Seat

IDLE_SECONDS = 10 * 60  # the least wait when nobody is kept waiting
REMIND_FROM_SECONDS = 10 * 60  # a turn this long or longer gets a reminder halfway through
AUTO_SECONDS = 3.0  # between rounds when both players are on Auto
AUTO_WAR_SECONDS = 4.5  # the same, after a war
LAST_CALL_SECONDS = 2 * 60  # what a first move gets after its ping, on top of the usual wait
SLOW_RESTART_SECONDS = 6 * 60 * 60  # the least that is left of a slow turn after an outage
UNSEEN_SECONDS = 60 * 60  # a game whose board cannot be shown for this long is called off
SLOW_UNSEEN_SECONDS = 24 * 60 * 60
JUST_ACTED_SECONDS = 60  # somebody who moved this recently is probably still looking


def wait_ends(match: Match) -> float | None:
    """Return when the wait for a person runs out, or None if the match waits for nobody."""
    if match.origin.day and match.is_open:
        return match.origin.closes_at
    length = _wait_length(match)
    if length is None:
        return None
    return match.clock.wait_ends(length)


def wait_seconds(match: Match) -> float | None:
    """Return the length of the wait that a board shows: from its start, or its reminder, to the clock's next step.

    Return None for a long wait that has been extended, since an outage gives less than the whole length again.
    """
    length = _wait_length(match) or 0
    if match.is_deserted or match.clock.reminded:
        time_after_reminder = _reminder_lead(match.with_clock(reminded=False))
        return time_after_reminder or length
    is_extended = (match.clock.not_before or 0) > match.clock.since + length
    if is_extended and length > LONGEST_RESTART_SECONDS:
        return None
    return length


def deadline(match: Match) -> float | None:
    """Return when the clock next steps in, with a reminder or a move, or None if the match is over."""
    if not match.is_open:
        return None
    ends = wait_ends(match)
    if ends is not None:
        return ends - _reminder_lead(match)
    # Both players are on Auto, so the next round follows after a pause.
    last_round = match.play.last_round
    if last_round and last_round.wars:
        return match.clock.wait_ends(AUTO_WAR_SECONDS)
    return match.clock.wait_ends(AUTO_SECONDS)


def round_to_announce(match: Match) -> int:
    """Return the number of the round that a slow game's ping is about. The result counts as a round of its own."""
    return match.next_round if match.is_open else match.next_round + 1


def pings_owed(match: Match) -> dict[Seat, float]:
    """Return the seats that a slow game has yet to tell of their move or of its end, each with the time to ping it.

    Whoever acted last needs no telling.
    """
    if not match.terms.is_slow or match.status is Status.VOID:
        return {}
    seats = match.to_move
    if not match.is_open:
        seats = tuple(seat for seat in SEATS if not match.players[seat].erased)
    interlude_ends = match.clock.since + match.interlude_seconds
    pings = {}
    for seat in seats:
        player = match.seats[seat]
        if seat != match.clock.last_to_act and player.pinged_in < round_to_announce(match):
            pings[seat] = max(interlude_ends, player.acted_at + JUST_ACTED_SECONDS)
    return pings


def next_attention(game: AnyGame) -> float | None:
    """Return when the scheduler must next look at this game, for a deadline or a ping, or None if it never must."""
    if isinstance(game, Challenge):
        return game.lapses_at if game.is_open else None
    times = list(pings_owed(game).values())
    due = deadline(game)
    if due is not None:
        times.append(due)
    return min(times, default=None)


def is_due(match: Match, now: float) -> bool:
    """Return whether the time has come for the clock to step in."""
    due = deadline(match)
    return due is not None and due <= now


def after_deadline(match: Match, now: float, connected_since: float) -> Match:
    """Return the match after the clock's step: a reminder, more time, a move for whoever is late, or an ending.

    A wait that ran out before `connected_since`, when the bot could not hear its players, is extended.
    """
    if match.origin.day:  # an outage gives a daily deal no more time, since its secret is soon published
        return match.called_off(None, now)
    length = _wait_length(match)
    ends = wait_ends(match)
    if length is None or ends is None:  # both players are on Auto
        return match.handed_to_the_clock().settled(now)

    # A reminder is due.
    if match.waits_for_somebody_to_come and _reminder_lead(match):
        return _with_last_call(match, ends, now)
    if now < ends:
        return match.with_clock(reminded=True)

    # The wait ran out during an outage.
    if ends <= connected_since:
        if match.terms.is_slow:
            return after_outage(match, now)
        if match.waits_for_somebody_to_come:
            return with_new_clock(match, now)
        return match.with_clock(not_before=now + min(length, LONGEST_RESTART_SECONDS))

    return _after_time_is_up(match, now, connected_since)


def after_outage(match: Match, now: float) -> Match:
    """Return a slow game with more time for a turn that is over or nearly over, and a new ping owed for it."""
    ends = wait_ends(match)
    if ends is None or ends >= now + SLOW_RESTART_SECONDS:
        return match
    return to_ping_again(match).with_clock(not_before=now + SLOW_RESTART_SECONDS)


def to_ping_again(match: Match) -> Match:
    """Return the match with this round's pings forgotten, so that a slow game pings whoever is to move again."""
    for seat in match.to_move:
        match = match.with_player(seat, pinged_in=match.next_round - 1)
    return match.with_clock(last_to_act=None)


def with_new_clock(match: Match, now: float) -> Match:
    """Return the match with a whole wait from `now`, as when its board is about to go up late.

    The clock's `since` stays, as the time of the last move.
    """
    length = _wait_length(match) or AUTO_SECONDS
    return match.with_clock(not_before=now + length, reminded=False)


def began_after(clock: GameClock, time: float) -> bool:
    """Return whether the clock's wait began after this time, or was extended further past it than any wait lasts."""
    longest_wait = 2 * _idle_seconds(clock) + LAST_CALL_SECONDS
    return clock.since > time or (clock.not_before or 0) > time + longest_wait


def _after_time_is_up(match: Match, now: float, connected_since: float) -> Match:
    """Return the match after a wait that its players let run out: ended, or with the late moves made for them."""
    if match.origin.is_in_tournament and len(match.absent) == 1:
        return match.forfeited_by(match.absent[0], Cause.NO_SHOW, Credit.UNPLAYED, now)
    if match.absent:
        return match.called_off(Cause.NO_SHOW, now)
    if match.is_deserted:
        return match.called_off(Cause.DESERTED, now)
    if not match.on_turn_clock:
        return match.played_out(now)

    late_seats = SEATS if match.only_seat_to_move is None else (match.only_seat_to_move,)
    moved = match.handed_to_the_clock().timed_out_for(late_seats, now)
    if is_due(moved, now):
        # The turn was as long as a deserted game's wait, so that game's last call is due at once.
        return after_deadline(moved, now, connected_since)
    return moved


def _with_last_call(match: Match, ends: float, now: float) -> Match:
    """Return the match with its last call made. However late that ping is, players get their whole time after it."""
    time_to_answer = _idle_seconds(match.clock) if match.is_deserted else LAST_CALL_SECONDS
    called = match.with_clock(reminded=True, not_before=max(ends, now + time_to_answer))
    if match.terms.is_slow:  # the last call stands in for the round's own ping
        for seat in SEATS:
            called = called.with_player(seat, pinged_in=match.next_round)
    return called


def _idle_seconds(clock: GameClock) -> int:
    """Return how long a game waits when nobody is kept waiting, which is never less than a turn."""
    return max(IDLE_SECONDS, clock.turn_seconds)


def _wait_length(match: Match) -> int | None:
    """Return how many seconds the present wait for a person lasts, or None if the match waits for nobody."""
    if match.is_deserted:
        return 2 * _idle_seconds(match.clock)  # as long after the last call as before it
    if not match.is_open:
        return None
    if match.place.is_private:
        return PRIVATE_SECONDS
    if all(player.auto for player in match.seats):
        return None
    length = match.clock.turn_seconds if match.on_turn_clock else _idle_seconds(match.clock)
    if match.absent and not match.terms.is_slow:
        return length + LAST_CALL_SECONDS
    return length


def _reminder_lead(match: Match) -> float:
    """Return how many seconds before the end of the wait its one reminder is due, or 0 if none is to come."""
    if match.clock.reminded:
        return 0
    if match.is_deserted:
        return _idle_seconds(match.clock)
    if match.terms.is_slow:  # a slow game has pings of its own
        return 0
    if match.on_turn_clock and match.only_seat_to_move is not None and match.clock.turn_seconds >= REMIND_FROM_SECONDS:
        return match.clock.turn_seconds / 2
    if match.absent:
        return LAST_CALL_SECONDS
    return 0

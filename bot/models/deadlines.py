"""When the clock next steps in, and what it does. Both follow from the stored match alone."""

from bot.models.match import Match, Status
from bot.models.pace import JUST_ACTED_SECONDS, SLOW_OFFER_SECONDS
from engine.cards import SEATS, Seat

OFFER_SECONDS = 15 * 60
IDLE_SECONDS = 10 * 60
REMIND_FROM_SECONDS = 10 * 60
PRIVATE_SECONDS = 7 * 24 * 60 * 60
AUTO_SECONDS = 3.0
AUTO_WAR_SECONDS = 4.5
LONGEST_RESTART_SECONDS = 2 * 60


def wait_ends(match: Match) -> float | None:
    """When the wait for a person runs out. None if the match waits for nobody."""
    if match.day and match.is_open:
        return match.day.closes_at
    length = _wait_length(match)
    return None if length is None else max(match.since + length, match.not_before or 0)


def deadline(match: Match) -> float | None:
    if not match.is_open:
        return None
    ends = wait_ends(match)
    if ends is None:  # both are on Auto
        last = match.play.last_round
        return match.since + (AUTO_WAR_SECONDS if last and last.wars else AUTO_SECONDS)
    return ends - match.turn_seconds / 2 if _owes_reminder(match) else ends


def pings_owed(match: Match) -> dict[Seat, float]:
    """Whom a slow game has still to tell of their move or its end, and when. Whoever acted last needs no telling."""
    slow = match.slow
    if not slow or match.status not in (Status.PLAYING, Status.FINISHED):
        return {}
    concerned = match.to_move if match.is_open else [seat for seat in SEATS if not match.players[seat].erased]
    return {
        seat: max(match.since, slow.seats[seat].acted_at + JUST_ACTED_SECONDS)
        for seat in concerned
        if seat != slow.last_to_act and slow.seats[seat].pinged_in < match.round_to_announce
    }


def next_attention(match: Match) -> float | None:
    """When the scheduler must next look at it."""
    due, pings = deadline(match), list(pings_owed(match).values())
    return min(pings if due is None else [due, *pings], default=None)


def is_due(match: Match, now: float) -> bool:
    due = deadline(match)
    return due is not None and due <= now


def after_deadline(match: Match, now: float, hearing_since: float) -> Match:
    """The clock's move. A wait that ran out before the bot could hear its players starts again."""
    if match.day:  # the deal's secret is out by now, so it gets no more time
        return match.closed(Status.VOID, now)
    length, ends = _wait_length(match), wait_ends(match)
    if length is None or ends is None:
        return match.settled(now)
    if now < ends:
        return match._replace(reminded=True)
    if ends <= hearing_since:
        return match._replace(not_before=now + min(length, LONGEST_RESTART_SECONDS))
    if match.status is Status.OFFERED:
        return match.closed(Status.LAPSED, now)
    if match.on_turn_clock:
        return match.timed_out_for(SEATS if match.awaited is None else (match.awaited,), now)
    return match.played_out(now)


def _wait_length(match: Match) -> int | None:
    if match.private and match.is_open:
        return PRIVATE_SECONDS
    if match.status is Status.OFFERED:
        return SLOW_OFFER_SECONDS if match.slow else OFFER_SECONDS
    if match.status is not Status.PLAYING or all(match.auto):
        return None
    return match.turn_seconds if match.on_turn_clock else max(IDLE_SECONDS, match.turn_seconds)


def _owes_reminder(match: Match) -> bool:
    long_clock = match.on_turn_clock and match.turn_seconds >= REMIND_FROM_SECONDS and not match.slow
    return long_clock and match.awaited is not None and not match.reminded

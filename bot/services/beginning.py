"""From an offer to a game in play, by whichever button or command it is taken up."""

from bot.models.deadlines import is_due, wait_ends
from bot.models.match import Match, Status
from bot.models.people import Action
from bot.models.refusal import Reason, Refusal
from bot.models.rooms import NeedsThread, Room, wants_thread
from bot.services import bans, steps
from bot.storage.transaction import Transaction


async def begin(tx: Transaction, action: Action, offer: Match, room: Room, now: float) -> Match:
    """Seat whoever takes up an offer, find the game a place and deal it. The caller saves it."""
    await bans.require_allowed(tx, action, None if offer.practice else offer.challenger)
    if not offer.practice:
        offer = steps.seated(tx, offer, action.person, 1)
        tx.manners.forget_ping(offer.challenger.id, action.person.id)
    if not offer.private:
        offer = await _placed(tx, offer, room)
    if offer.slow:
        offer = offer._replace(slow=offer.slow.acted(1, now))
    return await steps.deal(tx, offer, action.id, now)


def require_open(offer: Match, now: float) -> Match:
    # The scheduler may be a moment behind the clock.
    if offer.status is Status.LAPSED or is_due(offer, now):
        raise Refusal(Reason.OFFER_LAPSED)
    if offer.status is not Status.OFFERED:
        raise Refusal(Reason.OFFER_CLOSED)
    return offer


async def _placed(tx: Transaction, offer: Match, room: Room) -> Match:
    if room.thread_id and room.offer_id == offer.id:
        offer = offer._replace(channel_id=room.thread_id, parent_id=offer.channel_id)
        if offer.slow:  # the thread's first board pings the challenger
            offer = offer._replace(slow=offer.slow.pinged(0, round_number=1))
    is_busy = await tx.matches.playing_in(offer.channel_id) is not None
    if room.can_make_thread and wants_thread(offer, channel_is_busy=is_busy):
        raise NeedsThread(offer)
    # Only a rematch is offered in a thread, and a tournament there would put it on the one-minute clock.
    if offer.slow and (not offer.parent_id or await tx.tournaments.active_in(offer.channel_id)):
        raise Refusal(Reason.SLOW_NEEDS_THREAD)
    if is_busy:
        raise Refusal(
            Reason.ONE_GAME_HERE if offer.outside_servers else Reason.NO_ROOM, lapses=int(wait_ends(offer) or 0)
        )
    return offer

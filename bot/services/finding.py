"""Which game a typed command means, and what to say if there is none."""

from bot.models.deadlines import is_due
from bot.models.match import Match, Status
from bot.models.people import Action
from bot.models.refusal import Reason, Refusal
from bot.models.tournament import Phase
from bot.services import manners, steps
from bot.storage.transaction import Transaction


async def game_meant(tx: Transaction, action: Action, now: float, *, or_challenge: bool = False) -> Match | None:
    """The caller's game here; with `or_challenge`, one that they could accept here; or their game against the bot."""
    here = await tx.matches.playing_in(action.channel_id)
    if here and here.find_seat(action.person.id) is not None:
        return here
    if or_challenge and (offer := await _challenge_meant(tx, action, now)):
        return offer
    return await tx.matches.private_game(action.guild_id, action.person.id)


async def game_to_show(tx: Transaction, action: Action, now: float) -> Match | None:
    """With no game to flip in: a result that the caller has not seen, or their daily deal, which takes only buttons."""
    return await unseen_result(tx, action) or await tx.matches.open_attempt(action.person.id, now)


async def unseen_result(tx: Transaction, action: Action) -> Match | None:
    """The caller's game that ended here while the bot could not say so."""
    unseen = await tx.matches.unseen_result_in(action.channel_id)
    return unseen if unseen and unseen.find_seat(action.person.id) is not None else None


async def link_elsewhere(tx: Transaction, action: Action) -> str | None:
    """To the caller's game with a person in another channel: on this server if they have one there."""
    games = [
        match
        for match in await tx.matches.open_for(action.person.id)
        if match.status is Status.PLAYING and not match.private and match.channel_id != action.channel_id
    ]
    on_this_server = [match for match in games if match.guild_id == action.guild_id]
    return await steps.link_to_board(tx, (on_this_server or games)[0]) if games else None


async def no_game(tx: Transaction, action: Action, now: float, *, flipping: bool = False) -> Refusal:
    if link := await link_elsewhere(tx, action):
        return Refusal(Reason.GAME_ELSEWHERE, link=link)
    offers = await _open_offers(tx, action, now)
    if flipping and any(offer.challenger.id == action.person.id for offer in offers):
        return Refusal(Reason.OWN_OFFER)
    if flipping and await _waits_in_tournament(tx, action):
        return Refusal(Reason.NOT_YET_DEALT)
    if await tx.matches.playing_in(action.channel_id):
        return Refusal(Reason.NOT_A_PLAYER)
    if not offers and await tx.matches.open_attempt(action.person.id, now):
        return Refusal(Reason.DAILY_GOES_ON)
    return Refusal(Reason.NOT_BEGUN if offers and not flipping else Reason.NO_GAME)


async def _waits_in_tournament(tx: Transaction, action: Action) -> bool:
    me = action.person.id
    for tournament in await tx.tournaments.all_active_in(action.channel_id):
        has_signed_up = tournament.phase is Phase.OPEN and tournament.has_entrant(me)
        if has_signed_up or (await tx.tournaments.progress(tournament)).next_pairing_of(me):
            return True
    return False


async def _open_offers(tx: Transaction, action: Action, now: float) -> list[Match]:
    return [offer for offer in await tx.matches.offers_in(action.channel_id) if not is_due(offer, now)]


async def _challenge_meant(tx: Transaction, action: Action, now: float) -> Match | None:
    """The newest one to this person, or else the newest open one that no block stands in the way of.

    An open one must be Classic and live, since a newcomer who types `/flip` has asked for nothing else.
    """
    me = action.person.id
    newest_first = await _open_offers(tx, action, now)
    for offer in newest_first:
        awaited = offer.challenger if offer.practice else offer.opponent
        if awaited and awaited.id == me:
            return offer
    for offer in newest_first:
        theirs = offer.challenger.id
        if offer.opponent or theirs == me or offer.mode.has_choices or offer.slow:
            continue
        if not await manners.refuses(tx, me, theirs) and not await manners.blocks_by_name(tx, theirs, me):
            return offer
    return None

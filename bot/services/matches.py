"""What players do in a game."""

from functools import partial

from bot.models.match import Match, Status, TooLate, Turn
from bot.models.people import Action
from bot.models.refusal import Reason, Refusal
from bot.services import steps
from bot.services.base import Service
from bot.services.offers import offer_to_flip_on, require_open
from bot.storage.database import Transaction


class _NotDealt(Exception):
    """The flip has to start a game, which it may do only in the server's queue."""


class Matches(Service):
    async def flip(self, action: Action, seen: Turn | None = None) -> Match:
        """A click passes the turn that its button showed; a typed flip passes none."""
        try:
            return await self._act(action, partial(_flip, action, seen, False), queue=action.channel_id)
        except _NotDealt:
            pass
        try:
            return await self._act(action, partial(_flip, action, seen, True), queue=action.guild_id)
        except Refusal as refusal:
            if refusal.reason is not Reason.NO_GAME:
                raise
        return await self.status(action)  # the clock may have ended their game where it could not say so

    async def toggle_auto(self, action: Action, match_id: int) -> Match:
        async def work(tx: Transaction, now: float) -> Match:
            match = await steps.clicked(tx, action, match_id)
            seat = match.seat_of(action.person, Reason.NOT_YOUR_BUTTON)
            if match.status is not Status.PLAYING:
                raise TooLate(match)
            match = steps.greet(tx, match, action.person, seat)
            return await steps.save(tx, match.with_auto(seat, not match.auto[seat], now), now)

        return await self._act(action, work, queue=action.channel_id)

    async def resign(self, action: Action) -> Match:
        async def work(tx: Transaction, now: float) -> Match:
            match = await _playing(tx, action)
            seat = match.seat_of(action.person)
            return await steps.save(tx, steps.greet(tx, match, action.person, seat).resigned_by(seat, now), now)

        return await self._act(action, work, queue=action.channel_id)

    async def end(self, action: Action) -> Match:
        async def work(tx: Transaction, now: float) -> Match:
            return await steps.save(tx, (await _playing(tx, action)).closed(Status.VOID, now), now)

        return await self._act(action, work, queue=action.channel_id)

    async def status(self, action: Action) -> Match:
        matches = self._db.read().matches
        match = await matches.playing_in(action.channel_id) or await matches.unseen_result_in(action.channel_id)
        if not match:
            raise Refusal(Reason.NO_GAME)
        return match

    async def settled_view(self, match: Match) -> Match:
        """The match again, once every note of a newer board that is on its way has been stored."""
        await self._db.caught_up()
        return await self._db.read().matches.by_id(match.id) or match


async def _flip(action: Action, seen: Turn | None, may_deal: bool, tx: Transaction, now: float) -> Match:
    match = await (steps.clicked(tx, action, seen.match_id) if seen else tx.matches.playing_in(action.channel_id))
    if not match or not match.table:
        if not may_deal:
            raise _NotDealt
        match = await _take_up(tx, action, match, now)
    seat = match.seat_of(action.person, Reason.NOT_YOUR_BUTTON if seen else Reason.NOT_A_PLAYER)
    if seen and (match.status is not Status.PLAYING or seen.round != match.next_round):
        raise TooLate(match)
    match = steps.greet(tx, match, action.person, seat).flipped_by(seat, now)
    return await steps.save(tx, match, now)


async def _take_up(tx: Transaction, action: Action, clicked: Match | None, now: float) -> Match:
    offer = require_open(clicked, now) if clicked else await offer_to_flip_on(tx, action, now)
    if not clicked and not offer.practice:
        offer = steps.greet(tx, offer, action.person, 1)
    return await steps.deal(tx, offer, action.id, now)


async def _playing(tx: Transaction, action: Action) -> Match:
    match = await tx.matches.playing_in(action.channel_id)
    if not match:
        raise Refusal(Reason.NO_GAME)
    return match

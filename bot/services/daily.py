"""Taking the daily deal, and looking at how it went."""

import asyncio

from bot.models.daily import Day, Deal
from bot.models.match import Match
from bot.models.people import Action, Person
from bot.models.ranking import PAGE_SIZE, DailyBoard, Page, page_within
from bot.models.refusal import Reason, Refusal
from bot.models.review import Review, review
from bot.models.terms import DAILY_TERMS
from bot.models.views import MatchView, match_view
from bot.services import bans, steps
from bot.services.base import Service
from bot.storage.daily import ticket_of
from bot.storage.transaction import Transaction


class Daily(Service):
    async def take_up(self, action: Action, bot: Person) -> Match:
        """The attempt that is still open, which may be yesterday's, or else today's: finished, or new."""

        async def work(tx: Transaction, now: float) -> Match:
            await bans.require_allowed(tx, action)
            me, today = action.person.id, Day.at(now)
            match = await tx.matches.open_attempt(me, now) or await tx.matches.attempt(me, today)
            match = match or await self._begin(tx, action, bot, now)
            assert match.day
            tx.people.save_name(action.guild_id, action.person)
            if not action.outside_servers:
                tx.daily.note_visit(action.guild_id, match.day, me)
            return match.seating(action.person, 0)

        return await self._act(action, work, queue=action.person.id)

    async def to_share(self, action: Action, match_id: int) -> tuple[MatchView, Review]:
        tx = self._db.read()
        match = await steps.clicked(tx, action, match_id)
        if match.challenger.id != action.person.id or not match.daily_score:
            raise Refusal(Reason.NOT_YOUR_BUTTON)
        await bans.require_allowed(tx, action)
        return match_view(match.seating(action.person, 0)), await asyncio.to_thread(review, match, 0)

    async def board(self, action: Action, page: int) -> DailyBoard:
        tx, now = self._db.read(), self._clock.now()
        results = await tx.daily.results(action.guild_id, Day.at(now))
        page, last = page_within(page, len(results))
        return DailyBoard(
            day=Day.at(now),
            page=Page(results[page * PAGE_SIZE : (page + 1) * PAGE_SIZE], page, last),
            own=next((each for each in results if each.player.id == action.person.id), None),
            revealed=await tx.daily.deal(Day.last_closed(now)),
        )

    async def _begin(self, tx: Transaction, action: Action, bot: Person, now: float) -> Match:
        today = Day.at(now)
        if not (deal := await tx.daily.deal(today)):
            deal = Deal(today, self._new_secret())
            tx.daily.add_deal(deal)
        ticket = ticket_of(deal, action.person.id)
        if await tx.daily.is_used(today, ticket):
            # Another process may have begun it just now. Otherwise its player has erased it.
            if begun := await tx.matches.attempt(action.person.id, today):
                return begun
            raise Refusal(Reason.DAILY_USED, next=int(today.ends_at))
        tx.daily.use_ticket(today, ticket)
        tx.people.save_name(action.guild_id, bot)
        offer = await steps.new_offer(tx, action, bot, DAILY_TERMS, deal.secret, now, practice=True)
        # It goes from server to server, so it belongs to no host.
        return await steps.save(tx, offer._replace(day=today, host_id=None).dealt(today.salt, now), now)

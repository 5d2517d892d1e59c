"""Making, accepting and declining offers."""

from bot.models.deadlines import is_due
from bot.models.match import Match, Offer, Status, TooLate
from bot.models.people import Action, Person
from bot.models.ranking import why_unranked
from bot.models.refusal import Reason, Refusal
from bot.models.rooms import Room
from bot.models.settings import Threads
from bot.models.terms import Terms
from bot.services import bans, beginning, manners, steps
from bot.services.base import Service
from bot.storage.transaction import Transaction
from engine import Level
from engine.cards import other
from engine.game import MAX_ROUNDS

MOST_OPEN_OFFERS = 50  # for each person
# When many close at once their edits are spread out, so as not to use up those that a game needs.
_EDITS_AT_ONCE = 3
_BETWEEN_EDITS_SECONDS = 5


class Offers(Service):
    async def challenge(
        self, action: Action, opponent: Person | None, asked: Terms, room: Room, *, practice: bool
    ) -> Offer:
        async def work(tx: Transaction, now: float) -> Offer:
            if opponent and opponent.id == action.person.id:
                raise Refusal(Reason.SELF_CHALLENGE)
            terms = _completed(asked, practice)
            offer = await steps.new_offer(tx, action, opponent, terms, self._new_secret(), now, practice=practice)
            if offer.slow and not room.can_make_thread:
                raise Refusal(Reason.SLOW_NEEDS_THREAD)
            if offer.slow and offer.settings.threads == Threads.NEVER:
                raise Refusal(Reason.SLOW_THREADS_OFF)
            if opponent:
                tx.people.save_name(action.guild_id, opponent)
            between = await tx.matches.offers_between(action, opponent.id) if opponent else []
            return Offer(await _make(tx, action, offer, between, now), score=None)

        return await self._act(action, work, queue=action.person.id)

    async def rematch(self, action: Action, match_id: int, room: Room) -> Offer:
        """If the rival has asked for it too, the match that is returned has begun."""

        async def work(tx: Transaction, now: float) -> Offer:
            last = await steps.clicked(tx, action, match_id)
            rival = last.players[other(last.seat_of(action.person, Reason.NOT_YOUR_BUTTON))]
            if rival.erased:
                raise Refusal(Reason.OPPONENT_ERASED)
            between = await tx.matches.offers_between(action, rival.id)
            for theirs in between:
                same_terms = (theirs.channel_id, theirs.terms) == (action.channel_id, last.terms)
                if theirs.challenger.id == rival.id and same_terms and not is_due(theirs, now):
                    match = await beginning.begin(tx, action, theirs, room, now)
                    steps.expect_answer(tx, action, match, now)
                    return Offer(await steps.save(tx, match, now), score=None)
            offer = await steps.new_offer(
                tx, action, rival, last.terms, self._new_secret(), now, practice=last.practice
            )
            offer = await _make(tx, action, offer._replace(parent_id=last.parent_id), between, now)
            return Offer(offer, await tx.records.rivalry(action.guild_id, action.person.id, rival.id))

        return await self._act(action, work, queue=action.person.id)

    async def accept(self, action: Action, match_id: int, room: Room) -> Match:
        async def work(tx: Transaction, now: float) -> Match:
            offer = await _still_open(tx, action, match_id, now)
            if offer.challenger.id == action.person.id:
                raise Refusal(Reason.OWN_OFFER)
            if offer.opponent:
                offer.seat_of(action.person, Reason.NOT_YOUR_OFFER)
            elif await manners.blocks_by_name(tx, offer.challenger.id, action.person.id):
                raise Refusal(Reason.NOT_TAKING_CHALLENGES)
            return await steps.save(tx, await beginning.begin(tx, action, offer, room, now), now)

        return await self._act(action, work, queue=action.channel_id)

    async def decline(self, action: Action, match_id: int, *, own_only: bool = False) -> Match:
        """From the challenger it is a withdrawal."""

        async def work(tx: Transaction, now: float) -> Match:
            offer = await _still_open(tx, action, match_id, now)
            if own_only and offer.challenger.id != action.person.id:
                raise Refusal(Reason.NOT_THE_CHALLENGER)
            return await steps.save(tx, offer.left_by(offer.seat_of(action.person, Reason.NOT_YOUR_OFFER), now), now)

        return await self._act(action, work, queue=action.channel_id)

    async def hidden(self, match_id: int) -> None:
        """Close a challenge that Discord showed to nobody but its challenger. Its message will say why."""

        async def work(tx: Transaction) -> None:
            now, offer = self._clock.now(), await tx.matches.by_id(match_id)
            if offer and offer.status is Status.OFFERED:
                if offer.opponent and offer.pings:
                    tx.manners.forget_ping(offer.challenger.id, offer.opponent.id)
                await steps.save(tx, offer.closed(Status.HIDDEN, now), now, repaint_in=0)

        await self._db.transact(work)

    async def clear(self, action: Action) -> int:
        """Close every open challenge in the channel. Returns how many there were."""

        async def work(tx: Transaction) -> int:
            now, offers = self._clock.now(), await tx.matches.offers_in(action.channel_id)
            for number, offer in enumerate(offers):
                batch = number // _EDITS_AT_ONCE
                await steps.save(
                    tx, offer.closed(Status.SUPERSEDED, now), now, repaint_in=batch * _BETWEEN_EDITS_SECONDS
                )
            return len(offers)

        return await self._db.transact(work, queue=action.channel_id)


def _completed(asked: Terms, practice: bool) -> Terms:
    """With the defaults filled in."""
    if asked.round_limit is not None and not 1 <= asked.round_limit <= MAX_ROUNDS:
        raise Refusal(Reason.BAD_OPTION)
    if asked.level and not asked.mode.has_choices:
        raise Refusal(Reason.LEVEL_NEEDS_TACTICS)
    if asked.level and not practice:
        raise Refusal(Reason.LEVEL_NEEDS_BOT)
    level = (asked.level or Level.CAPTAIN) if practice and asked.mode.has_choices else None
    return asked._replace(round_limit=asked.mode.round_limit(asked.round_limit), level=level)


async def _make(tx: Transaction, action: Action, offer: Match, between: list[Match], now: float) -> Match:
    """`between` is the pair's open offers. If another is made after they were read, this loses its race."""
    await bans.require_allowed(tx, action, None if offer.practice else offer.opponent)
    if offer.private:
        await _make_way_for_practice(tx, action, now)
    elif await tx.matches.open_offers_by(action.person.id) >= MOST_OPEN_OFFERS:
        raise Refusal(Reason.TOO_MANY_OFFERS, most=MOST_OPEN_OFFERS)
    elif offer.opponent:
        if await manners.refuses(tx, offer.opponent.id, action.person.id):
            raise Refusal(Reason.NOT_TAKING_CHALLENGES)
        await _require_no_other(tx, action, between, now)
        offer = offer._replace(pings=await manners.claim_ping(tx, action.person.id, offer.opponent.id, now))
    tx.people.save_name(action.guild_id, action.person)
    steps.expect_answer(tx, action, offer, now)
    unranked = why_unranked(offer, await steps.games_today(tx, offer, now))
    offer = await steps.save(tx, offer._replace(unranked=unranked), now)
    if offer.opponent and not offer.private:
        tx.matches.claim_only_offer(offer)
    return offer


async def _make_way_for_practice(tx: Transaction, action: Action, now: float) -> None:
    """A person has one game against the bot. One that has begun is brought back, and one that has not gives way."""
    earlier = await tx.matches.private_game(action.guild_id, action.person.id)
    if earlier and earlier.is_dealt:
        raise TooLate(earlier)
    if earlier:
        await steps.save(tx, earlier.closed(Status.SUPERSEDED, now), now, repaint_in=0)


async def _require_no_other(tx: Transaction, action: Action, between: list[Match], now: float) -> None:
    for earlier in between:
        if not is_due(earlier, now):
            is_own = earlier.challenger.id == action.person.id
            reason = Reason.ALREADY_CHALLENGED if is_own else Reason.CHALLENGED_FIRST
            raise Refusal(reason, link=await steps.link_to_board(tx, earlier), offer=earlier.id)
        await steps.save(tx, earlier.closed(Status.LAPSED, now), now, repaint_in=0)


async def _still_open(tx: Transaction, action: Action, match_id: int, now: float) -> Match:
    match = await steps.clicked(tx, action, match_id)
    if match.is_dealt:
        match.seat_of(action.person, Reason.OFFER_TAKEN)
        raise TooLate(match)
    return beginning.require_open(match, now)

"""What players do in a game."""

from contextlib import suppress

from bot.models.boards import Subject
from bot.models.daily import DAY
from bot.models.match import Match, MustChoose, Status, TooLate, Turn
from bot.models.people import Action
from bot.models.progress import Progress
from bot.models.refusal import Reason, Refusal
from bot.models.rooms import Room
from bot.models.views import MatchView, match_view
from bot.services import bans, beginning, finding, steps
from bot.services.base import Service
from bot.storage.backend import StorageError
from bot.storage.transaction import Transaction
from engine.cards import Seat
from engine.tactics import PLACES, Reserve


class Matches(Service):
    async def flip(self, action: Action, seen: Turn) -> Match:
        """A press of Flip, for the turn that its button showed. In Tactics it only deals a practice game."""

        async def work(tx: Transaction, now: float) -> Match:
            match = await steps.clicked(tx, action, seen.match_id)
            match.seat_of(action.person, Reason.NOT_YOUR_BUTTON)
            if not match.is_dealt:  # a practice game
                match = await beginning.begin(tx, action, beginning.require_open(match, now), Room(), now)
            else:
                _require_turn(match, seen)
                if match.mode.has_choices:
                    raise TooLate(match)
            return await steps.save(tx, _flipped(tx, action, match, now), now)

        return await self._act(action, work, queue=action.channel_id)

    async def hold(self, action: Action, seen: Turn, row: Seat, place: Reserve) -> Match:
        """A press in that seat's row: a card to keep in reserve, or Flip for a deck of three."""

        async def work(tx: Transaction, now: float) -> Match:
            match = await steps.clicked(tx, action, seen.match_id)
            seat = match.seat_of(action.person, Reason.NOT_YOUR_BUTTON)
            _require_turn(match, seen)
            if match.day and now >= match.day.closes_at:  # the scheduler may be behind, and the secret is out
                raise Refusal(Reason.DAILY_CLOSED)
            if row != seat:
                raise Refusal(Reason.NOT_YOUR_ROW)
            if place not in (PLACES if match.must_choose(seat) else [None]):
                raise Refusal(Reason.OUTDATED)
            match = steps.seated(tx, match, action.person, seat)
            return await steps.save(tx, match.flipped_by(seat, now, place), now)

        return await self._act(action, work, queue=action.channel_id)

    async def typed_flip(self, action: Action, room: Room) -> Match:
        """It may accept a challenge on the way. It makes no choice, since others can read a command's options."""

        async def work(tx: Transaction, now: float) -> Match:
            match = await finding.game_meant(tx, action, now, or_challenge=True)
            if not match:
                to_show = await finding.game_to_show(tx, action, now)
                raise TooLate(to_show) if to_show else await finding.no_game(tx, action, now, flipping=True)
            if not match.is_dealt:
                match = await beginning.begin(tx, action, match, room, now)
            elif match.must_choose(match.seat_of(action.person)):
                raise MustChoose
            match = _flipped(tx, action, match, now)
            steps.expect_answer(tx, action, match, now)
            return await steps.save(tx, match, now)

        return await self._act(action, work, queue=action.channel_id)

    async def toggle_auto(self, action: Action, match_id: int) -> Match:
        async def work(tx: Transaction, now: float) -> Match:
            match, seat = await _seated_in_play(tx, action, match_id)
            return await steps.save(tx, match.with_auto(seat, not match.auto[seat], now), now)

        return await self._act(action, work, queue=action.channel_id)

    async def resign(self, action: Action) -> Match:
        async def work(tx: Transaction, now: float) -> Match:
            if not (match := await finding.game_meant(tx, action, now)):
                raise await finding.no_game(tx, action, now)
            seat = match.seat_of(action.person)
            match = steps.seated(tx, match, action.person, seat).left_by(seat, now)
            steps.expect_answer(tx, action, match, now)
            return await steps.save(tx, match, now)

        return await self._act(action, work, queue=action.channel_id)

    async def resign_by_button(self, action: Action, match_id: int) -> Match:
        async def work(tx: Transaction, now: float) -> Match:
            match, seat = await _seated_in_play(tx, action, match_id)
            return await steps.save(tx, match.left_by(seat, now), now)

        return await self._act(action, work, queue=action.channel_id)

    async def end(self, action: Action) -> Match | None:
        """Call off the channel's game, if it has one."""
        if not await self._db.read().matches.playing_in(action.channel_id):
            return None

        async def work(tx: Transaction, now: float) -> Match:
            if not (match := await tx.matches.playing_in(action.channel_id)):
                raise Refusal(Reason.NOTHING_TO_END)
            match = match.closed(Status.VOID, now)
            steps.expect_answer(tx, action, match, now)
            return await steps.save(tx, match, now)

        return await self._act(action, work, queue=action.channel_id)

    async def status(self, action: Action) -> Match | Progress:
        """The caller's own game, or else what is on in the channel, or what ended there unseen."""
        tx, now = self._db.read(), self._clock.now()
        own = await finding.game_meant(tx, action, now) or await finding.unseen_result(tx, action)
        if own and not own.private:
            with suppress(StorageError):  # a player may look at their game while nothing can be written
                async with self._db.writing() as note:
                    steps.expect_answer(note, action, own, now)
            return own
        if own and own.is_dealt:
            return own
        found = await tx.matches.playing_in(action.channel_id) or await self._tournament_in(action.channel_id) or own
        if not (found := found or await tx.matches.open_attempt(action.person.id, now)):
            raise await finding.no_game(tx, action, now)
        return found

    async def link_elsewhere(self, action: Action) -> str | None:
        return await finding.link_elsewhere(self._db.read(), action)

    async def result_to_share(self, action: Action, match_id: int) -> MatchView:
        tx = self._db.read()
        match = await steps.clicked(tx, action, match_id)
        if match.challenger.id != action.person.id or match.status is not Status.FINISHED or match.day:
            raise Refusal(Reason.NOT_YOUR_BUTTON)
        await bans.require_allowed(tx, action)
        return match_view(match)

    async def open_for(self, action: Action) -> list[tuple[MatchView, str]]:
        """A person's games and challenges, each with its link. A private game is found only on its own server."""
        tx, found = self._db.read(), []
        for match in await tx.matches.open_for(action.person.id):
            if not match.private or match.is_found_by(action):
                found.append((match_view(match, action.person.id), await steps.link_to_board(tx, match)))
        return found

    async def _tournament_in(self, channel_id: int) -> Progress | None:
        tx, now = self._db.read(), self._clock.now()
        event = await tx.tournaments.active_in(channel_id) or await tx.tournaments.unseen_in(channel_id, now - DAY)
        if not event:
            return None
        if (await tx.boards.of(Subject.of(event))).forbidden:  # somebody cares, so it is worth one more try
            async with self._db.writing() as retry:
                retry.tournaments.wake(event.id, now)
        return await tx.tournaments.progress(event)


def _flipped(tx: Transaction, action: Action, match: Match, now: float) -> Match:
    """A seat that has to choose only gets to see its hand."""
    seat = match.seat_of(action.person)
    match = steps.seated(tx, match, action.person, seat)
    return match if match.must_choose(seat) else match.flipped_by(seat, now)


async def _seated_in_play(tx: Transaction, action: Action, match_id: int) -> tuple[Match, Seat]:
    """For Auto and Resign, which belong to no one round. The daily deal has neither."""
    match = await steps.clicked(tx, action, match_id)
    seat = match.seat_of(action.person, Reason.NOT_YOUR_BUTTON)
    if match.status is not Status.PLAYING or match.day:
        raise TooLate(match)
    return steps.seated(tx, match, action.person, seat), seat


def _require_turn(match: Match, seen: Turn) -> None:
    if match.status is not Status.PLAYING or seen.round != match.next_round:
        raise TooLate(match)

"""What players do in a game. Each is one transaction, committed before anybody hears of it."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from bot.core.people import Action, Person
from bot.core.questions import NeedsConfirming, Question
from bot.core.refusals import OUTDATED, Refusal
from bot.discord_ui.live import store as live_store
from bot.discord_ui.posted import MessageSet
from bot.games import hooks
from bot.games.boards.modes import BOARDS
from bot.games.boards.own_games import ask_before_leaving, playing_out_question, resigning_question
from bot.games.model import refusals
from bot.games.model.challenge import Challenge
from bot.games.model.match import AnyGame, Match, Status, given_up_by, scope_of, seat_of
from bot.games.model.visible import is_visible_to, match_view
from bot.games.service import accepting, lifecycle, lookup
from bot.games.service.accepting import ThreadOptions
from bot.games.service.lifecycle import Moved
from bot.games.service.lookup import TooLate
from bot.games.store import barriers, matches
from bot.storage.database import Database, Reader, Transaction
from engine.cards import Seat
from engine.tactics import PLACES, Reserve

_EDITING_SECONDS = 1  # for an interlude to go up, and for the board to take its place
_MOST_OFFERED = 5  # games to resign. With their links, these fit one message


class Turn(NamedTuple):
    """The game and the round that a button belongs to."""

    match_id: int
    round: int


class MustChoose(Exception):
    """A typed flip where the move is a choice, which only a button can make in secret. It changes nothing."""


class OpenChallenge(Exception):
    """A typed flip that found nothing but a challenge to anyone, which only its button accepts. It changes nothing."""

    def __init__(self, challenge: Challenge) -> None:
        super().__init__(challenge.id)
        self.challenge = challenge


async def flip(db: Database, action: Action, seen: Turn) -> Moved:
    """A press of Flip, for the turn that its button showed. It also deals a practice game."""
    async with db.once(action) as tx:
        game, messages = await lookup.clicked_with_messages(tx, action, seen.match_id)
        seat = seat_of(game, action.person, refusals.NOT_YOUR_BUTTON)
        if isinstance(game, Challenge):
            if not game.origin.is_against_bot:
                raise Refusal(refusals.NOT_BEGUN)
            game = await accepting.begin(tx, action, game, ThreadOptions())
            messages = None  # they are a challenge's
        elif not game.is_open or seen.round != game.next_round or game.must_choose(seat):
            raise TooLate(game)
        return await _save_move(tx, action, await _flipped(tx, game, action.person, seat), messages)


async def hold(db: Database, action: Action, seen: Turn, row: Seat, place: Reserve) -> Moved:
    """A press in that seat's row: a card to keep in reserve, or Flip for a deck of three."""
    async with db.once(action) as tx:
        game, messages = await lookup.clicked_with_messages(tx, action, seen.match_id)
        match = lookup.begun(game)
        seat = seat_of(match, action.person, refusals.NOT_YOUR_BUTTON)
        if not match.is_open or seen.round != match.next_round:
            raise TooLate(match)
        if tx.now >= match.origin.closes_at:  # the scheduler may be behind
            raise Refusal(refusals.DAILY_CLOSED)
        if row != seat:
            raise Refusal(refusals.NOT_YOUR_ROW)
        if place not in (PLACES if match.must_choose(seat) else [None]):
            raise Refusal(OUTDATED)
        match = await lifecycle.refresh_player_name(tx, match, action.person, seat)
        return await _save_move(tx, action, match.flipped_by(seat, tx.now, place), messages)


async def typed_flip(db: Database, action: Action, thread_options: ThreadOptions) -> Moved:
    """It may accept a challenge on the way. It makes no choice, since others can read a command's options."""
    async with db.once(action) as tx:
        game, messages = await lookup.game_to_flip(tx, action)
        if not game:
            raise await lookup.no_game(tx, action, flipping=True)
        if isinstance(game, Challenge):
            if not game.opponent:
                raise OpenChallenge(game)
            game = await accepting.begin(tx, action, game, thread_options)
        elif not game.is_open or game.origin.day:  # the daily deal takes only buttons
            raise TooLate(game)
        elif game.place.channel_id != action.channel_id and not game.place.is_private:
            raise Refusal(refusals.GAME_ELSEWHERE, link=await lookup.link_to(tx, game))
        elif game.must_choose(seat_of(game, action.person)):
            raise MustChoose
        match = await _flipped(tx, game, action.person, seat_of(game, action.person))
        return await _save_move(tx, action, match, messages, is_typed=True)


async def toggle_auto(db: Database, action: Action, match_id: int, stamp: str | None = None) -> Moved:
    """Against the bot it plays the game out, and so needs confirming."""
    async with db.once(action) as tx:
        match, seat = await own_game_in_play(tx, action, match_id)
        match = await lifecycle.refresh_player_name(tx, match, action.person, seat)
        if match.place.is_private:
            playing_out_question(match.id).require_confirmed(stamp, tx.now)
            return Moved(await lifecycle.save(tx, match.with_auto(seat, True, tx.now)))
        match = match.with_auto(seat, not match.seats[seat].auto, tx.now)
        return await _save_move(tx, action, match, await live_store.find(tx, match.id))


async def resign(db: Database, action: Action) -> AnyGame:
    """Only where there is no doubt which game is meant."""
    async with db.once(action) as tx:
        game = await lookup.game_meant(tx, action, lookup.FOR_RESIGN)
        is_here = game is not None and not game.place.is_private
        if not is_here and (await lookup.games_elsewhere(tx, action) or await hooks.tournaments_awaited_by(tx, action)):
            raise NeedsConfirming(
                partial(ask_before_leaving, resign_options=await _resign_options(tx, action), now=tx.now)
            )
        if not game:
            raise await lookup.no_game(tx, action)
        seat = seat_of(game, action.person)
        if isinstance(game, Match):
            game = await lifecycle.refresh_player_name(tx, game, action.person, seat)
        return await lifecycle.save(tx, given_up_by(game, seat, tx.now), answering=action)


async def resign_by_button(db: Database, action: Action, match_id: int, stamp: str) -> Match:
    game = await lookup.clicked(db.read(), action, match_id)  # outside servers it may be in another chat
    async with db.once(action, scope_of(game)) as tx:
        match, seat = await own_game_in_play(tx, action, match_id)
        question_for_resigning(match, action.person, tx.now).require_confirmed(stamp, tx.now)
        match = await lifecycle.refresh_player_name(tx, match, action.person, seat)
        return await lifecycle.save(tx, match.resigned_by(seat, tx.now))


def question_for_resigning(match: Match, person: Person, now: float) -> Question:
    return resigning_question(match_view(match.resigned_by(seat_of(match, person), now), person.id))


async def share(db: Database, action: Action, match_id: int, *, daily: bool = False) -> Match:
    """From now on anybody may replay this private game. It can be done only once."""
    async with db.once(action) as tx:
        match = await lookup.clicked_match(tx, action, match_id)
        is_own_result = match.players[0].id == action.person.id and match.status is Status.FINISHED
        if not is_own_result or daily != bool(match.origin.day):  # an attempt's board would give the deal away
            raise Refusal(refusals.NOT_YOUR_BUTTON)
        if match.result and match.result.shared:
            raise Refusal(refusals.ALREADY_SHARED)
        await barriers.require_allowed(tx, action)
        match = match.with_result(shared=True)
        await matches.save(tx, match)
        return match


async def unshare(db: Database, shared: Match) -> None:
    """Discord did not take the post, so its player may try again."""
    async with db.transaction(scope_of(shared)) as tx:
        if match := await matches.match_by_id(tx, shared.id):
            await matches.save(tx, match.with_result(shared=False))


async def own_game_in_play(db: Reader, action: Action, match_id: int) -> tuple[Match, Seat]:
    """For Auto and Resign, which belong to no one round. The daily deal has neither."""
    match = await lookup.clicked_match(db, action, match_id)
    seat = seat_of(match, action.person, refusals.NOT_YOUR_BUTTON)
    if not match.is_open or match.origin.day:
        raise TooLate(match)
    return match, seat


async def _save_move(
    tx: Transaction, action: Action, match: Match, messages: MessageSet | None, *, is_typed: bool = False
) -> Moved:
    """Save a person's move. If an interlude will answer it, the clock starts only after that."""
    played = match.play.just_played
    has_interlude = played is not None and played.wars and tx.context.pictures and match.place.settings.pictures
    if has_interlude and (seconds := BOARDS[match.terms.mode].interlude_seconds(match.game)):
        if match.is_open:
            match = match.waiting_from(tx.now + seconds + _EDITING_SECONDS)
        match = replace(match, interlude_seconds=seconds)
    return await lifecycle.save_move(tx, action, match, messages, is_typed=is_typed)


async def _flipped(tx: Transaction, match: Match, person: Person, seat: Seat) -> Match:
    """A seat that has to choose only gets to see its hand."""
    match = await lifecycle.refresh_player_name(tx, match, person, seat)
    return match if match.must_choose(seat) else match.flipped_by(seat, tx.now)


async def _resign_options(db: Reader, action: Action) -> list[Question]:
    """What a `/resign` may have meant on this server. With nothing there, the refusal links to a game on another."""
    games = [match for match in await lookup.games_elsewhere(db, action) if is_visible_to(match, action)]
    if isinstance(practice := await matches.practice_of(db, action.guild_id, action.person.id), Match):
        games.append(practice)
    found = [question_for_resigning(match, action.person, db.now) for match in games[:_MOST_OFFERED]]
    found += [tournament.resign_option() for tournament in await hooks.tournaments_awaited_by(db, action)]
    if not found:
        raise await lookup.no_game(db, action)
    return found

"""What players do in a game. Each action is one transaction, committed before anybody hears of it."""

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
_MOST_RESIGN_OPTIONS = 5  # with their links, this many games fit one message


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


async def flip(db: Database, action: Action, turn: Turn) -> Moved:
    """Play and save a press of Flip, for the turn that its button showed. A practice game's first press deals it.

    Raises TooLate if the game has moved on since the button was drawn.
    """
    async with db.once(action) as tx:
        game, messages = await lookup.clicked_with_messages(tx, action, turn.match_id)
        seat = seat_of(game, action.person, refusals.NOT_YOUR_BUTTON)
        if isinstance(game, Challenge):
            if not game.origin.is_against_bot:
                raise Refusal(refusals.NOT_BEGUN)
            game = await accepting.begin(tx, action, game, ThreadOptions())
            messages = None  # the match is not yet stored as in play, so it needs a full save
        elif not game.is_open or turn.round != game.next_round or game.must_choose(seat):
            raise TooLate(game)
        match = await _apply_flip(tx, game, action.person, seat)
        return await _save_move(tx, action, match, messages)


async def hold(db: Database, action: Action, turn: Turn, row: Seat, reserve: Reserve) -> Moved:
    """Play and save a press in a player's row of buttons in Tactics.

    `reserve` is the place in their hand of the card to keep back, or None for Flip, when they have only three cards.
    """
    async with db.once(action) as tx:
        game, messages = await lookup.clicked_with_messages(tx, action, turn.match_id)
        match = lookup.require_begun(game)
        seat = seat_of(match, action.person, refusals.NOT_YOUR_BUTTON)
        if not match.is_open or turn.round != match.next_round:
            raise TooLate(match)
        if tx.now >= match.origin.closes_at:  # the scheduler may be late in closing a daily deal
            raise Refusal(refusals.DAILY_CLOSED)
        if row != seat:
            raise Refusal(refusals.NOT_YOUR_ROW)
        is_legal = reserve in PLACES if match.must_choose(seat) else reserve is None
        if not is_legal:
            raise Refusal(OUTDATED)
        match = await lifecycle.refresh_player_name(tx, match, action.person, seat)
        match = match.flipped_by(seat, tx.now, reserve)
        return await _save_move(tx, action, match, messages)


async def typed_flip(db: Database, action: Action, thread_options: ThreadOptions) -> Moved:
    """Play and save a typed `/flip` in whichever game it means. A challenge to the caller is accepted first."""
    async with db.once(action) as tx:
        game, messages = await lookup.game_to_flip(tx, action)
        if not game:
            raise await lookup.no_game_refusal(tx, action, flipping=True)
        if isinstance(game, Match):
            await _require_playable_by_typing(tx, action, game)
            match = game
        elif game.opponent:
            match = await accepting.begin(tx, action, game, thread_options)
        else:
            raise OpenChallenge(game)
        seat = seat_of(match, action.person)
        match = await _apply_flip(tx, match, action.person, seat)
        return await _save_move(tx, action, match, messages, is_typed=True)


async def toggle_auto(db: Database, action: Action, match_id: int, stamp: str | None = None) -> Moved:
    """Turn Auto on or off for the caller, and save the match.

    Against the bot, Auto plays the game to its end at once, so it needs the `stamp` of a confirmed question.
    """
    async with db.once(action) as tx:
        match, seat = await own_game_in_play(tx, action, match_id)
        match = await lifecycle.refresh_player_name(tx, match, action.person, seat)
        if match.place.is_private:
            playing_out_question(match.id).require_confirmed(stamp, tx.now)
            played_out = match.with_auto(seat, True, tx.now)
            return Moved(await lifecycle.save(tx, played_out))
        match = match.with_auto(seat, not match.seats[seat].auto, tx.now)
        messages = await live_store.find(tx, match.id)
        return await _save_move(tx, action, match, messages)


async def resign(db: Database, action: Action) -> AnyGame:
    """Resign the caller's game for a typed `/resign`, and return it as saved.

    If they have no game in this channel, and could mean one elsewhere or a tournament, they are asked which.
    """
    async with db.once(action) as tx:
        game = await lookup.game_meant(tx, action, lookup.FOR_RESIGN)
        is_in_this_channel = game is not None and not game.place.is_private
        if not is_in_this_channel and await _is_playing_elsewhere(tx, action):
            options = await _resign_options(tx, action)
            raise NeedsConfirming(partial(ask_before_leaving, resign_options=options, now=tx.now))
        if not game:
            raise await lookup.no_game_refusal(tx, action)
        seat = seat_of(game, action.person)
        if isinstance(game, Match):
            game = await lifecycle.refresh_player_name(tx, game, action.person, seat)
        return await lifecycle.save(tx, given_up_by(game, seat, tx.now), answering=action)


async def resign_by_button(db: Database, action: Action, match_id: int, stamp: str) -> Match:
    """Resign a match for a press of Confirm, and return it as saved. If the question is out of date, ask it again."""
    # The game may be in another chat than the button, so it is read first to learn which scope to hold.
    game = await lookup.clicked_game(db.read(), action, match_id)
    async with db.once(action, scope_of(game)) as tx:
        match, seat = await own_game_in_play(tx, action, match_id)
        question_for_resigning(match, action.person, tx.now).require_confirmed(stamp, tx.now)
        match = await lifecycle.refresh_player_name(tx, match, action.person, seat)
        return await lifecycle.save(tx, match.resigned_by(seat, tx.now))


def question_for_resigning(match: Match, person: Person, now: float) -> Question:
    """Return the question that tells a player what resigning now would cost, and asks them to confirm."""
    if_resigned = match.resigned_by(seat_of(match, person), now)
    return resigning_question(match_view(if_resigned, person.id))


async def share(db: Database, action: Action, match_id: int, *, daily: bool = False) -> Match:
    """Mark the caller's finished private game as shared, so that anybody may replay it. Refuse a second time.

    `daily` says that the press was on the daily deal's own Share button.
    """
    async with db.once(action) as tx:
        match = await lookup.clicked_match(tx, action, match_id)
        is_own_result = match.players[0].id == action.person.id and match.status is Status.FINISHED
        is_right_button = daily == bool(match.origin.day)  # the ordinary one would give a daily deal away
        if not is_own_result or not is_right_button:
            raise Refusal(refusals.NOT_YOUR_BUTTON)
        if match.result and match.result.shared:
            raise Refusal(refusals.ALREADY_SHARED)
        await barriers.require_allowed(tx, action)
        match = match.with_result(shared=True)
        await matches.save(tx, match)
        return match


async def unshare(db: Database, shared: Match) -> None:
    """Mark a game as not shared after Discord has failed to take its post, so that its player may try again."""
    async with db.transaction(scope_of(shared)) as tx:
        if match := await matches.match_by_id(tx, shared.id):
            await matches.save(tx, match.with_result(shared=False))


async def own_game_in_play(db: Reader, action: Action, match_id: int) -> tuple[Match, Seat]:
    """Return the match and the caller's seat for a button that belongs to no one round, such as Auto or Resign.

    Raises TooLate if the match is over, or is a daily deal, which has no such buttons.
    """
    match = await lookup.clicked_match(db, action, match_id)
    seat = seat_of(match, action.person, refusals.NOT_YOUR_BUTTON)
    if not match.is_open or match.origin.day:
        raise TooLate(match)
    return match, seat


async def _apply_flip(tx: Transaction, match: Match, person: Person, seat: Seat) -> Match:
    """Return the match after this player's flip. One who must choose a card makes no move, and only sees their hand."""
    match = await lifecycle.refresh_player_name(tx, match, person, seat)
    if match.must_choose(seat):
        return match
    return match.flipped_by(seat, tx.now)


async def _save_move(
    tx: Transaction, action: Action, match: Match, messages: MessageSet | None, *, is_typed: bool = False
) -> Moved:
    """Save a match after a person's move.

    A round with a war may be answered by an interlude, a picture that stands in for the board for a few seconds. The
    next turn's clock then starts only after it.
    """
    played = match.play.just_played
    has_pictures = tx.context.pictures and match.place.settings.pictures
    if played is not None and played.wars and has_pictures:
        seconds = BOARDS[match.terms.mode].interlude_seconds(match.game)
        if seconds:
            if match.is_open:
                match = match.waiting_from(tx.now + seconds + _EDITING_SECONDS)
            match = replace(match, interlude_seconds=seconds)
    return await lifecycle.save_move(tx, action, match, messages, is_typed=is_typed)


async def _require_playable_by_typing(db: Reader, action: Action, match: Match) -> None:
    """Raise unless a `/flip` typed in this channel can make the caller's move in this match."""
    if not match.is_open or match.origin.day:  # the daily deal takes only buttons
        raise TooLate(match)
    if match.place.channel_id != action.channel_id and not match.place.is_private:
        raise Refusal(refusals.GAME_ELSEWHERE, link=await lookup.link_to(db, match))
    if match.must_choose(seat_of(match, action.person)):  # others could read a choice in a command's options
        raise MustChoose


async def _is_playing_elsewhere(db: Reader, action: Action) -> bool:
    """Return whether the caller has a match in another channel, or is waiting for a tournament's next game."""
    if await lookup.games_elsewhere(db, action):
        return True
    return bool(await hooks.tournaments_awaited_by(db, action))


async def _resign_options(db: Reader, action: Action) -> list[Question]:
    """Return a question for each game or tournament on this server that a `/resign` may have meant.

    If there is none, raise a refusal, which links to the caller's game on another server.
    """
    games = [match for match in await lookup.games_elsewhere(db, action) if is_visible_to(match, action)]
    practice = await matches.practice_of(db, action.guild_id, action.person.id)
    if isinstance(practice, Match):
        games.append(practice)
    options = [question_for_resigning(match, action.person, db.now) for match in games[:_MOST_RESIGN_OPTIONS]]
    for tournament in await hooks.tournaments_awaited_by(db, action):
        options.append(tournament.resign_option())
    if not options:
        raise await lookup.no_game_refusal(db, action)
    return options

"""What every way into and out of a game shares: dealing it, and saving a step with all that follows from it."""

from dataclasses import replace
from typing import NamedTuple, TypeVar, cast

from bot.core.clock import LEASE_SECONDS
from bot.core.people import Action, Person
from bot.core.places import Place, place_of
from bot.discord_ui.live import store as live_store
from bot.discord_ui.posted import MessageSet, PostedMessage, Role
from bot.games.hooks import GameHooks
from bot.games.model.challenge import Challenge
from bot.games.model.deadlines import next_attention
from bot.games.model.match import AnyGame, Match
from bot.games.model.origin import RANKED_GAMES_A_DAY, Fixture, Friendly, Origin, Unranked, why_unranked
from bot.games.model.terms import SLOW_TURN_SECONDS, GameClock, Pace, Terms
from bot.games.store import matches
from bot.storage import members, timers
from bot.storage.database import Reader, Transaction
from bot.storage.timers import Timer
from engine.cards import Seat

KIND = "game"  # of live message
CLOCK, ARCHIVE = "clock", "archive"  # kinds of timer
# The buttons of an archived thread may not work, so its players get this long for Rematch and Details.
ARCHIVE_SECONDS = 10 * 60
G = TypeVar("G", bound=AnyGame)


class Moved(NamedTuple):
    """A match as a person's move has saved it."""

    match: Match
    prepared: live_store.PreparedAnswer | None = None


async def save(tx: Transaction, game: G, *, repaint_in: float = LEASE_SECONDS, answering: Action | None = None) -> G:
    """The caller has `repaint_in` seconds to show it, and after that the scheduler does.

    `answering` is the interaction whose answer will show it as a new message.
    """
    if isinstance(game, Match) and game.result:
        if ended := await matches.ended_match(tx, game.id):  # a game ends once, and is booked once
            return cast(G, ended)
        game = cast(G, await run_finish_hooks(tx, game))
    game = replace(game, version=game.version + 1)
    await matches.save(tx, game)
    async with tx.one_trip():
        await timers.set_to(tx, clock_timer(game), next_attention(game))
        await live_store.mark_changed(tx, KIND, game.id, game.version, game.place, repaint_in)
    if answering:
        await expect_answer(tx, answering, game)
    if game.place.parent_id and not game.is_open:
        await archive_later(tx, game.place, tx.now)
    return game


async def save_move(
    tx: Transaction, action: Action, match: Match, messages: MessageSet | None, *, is_typed: bool
) -> Moved:
    """Save a move that the action's answer will show. `messages` are those of a match that was in play before it."""
    # An interaction's token may be the only way to end its interlude, so it must outlive a crash.
    has_interlude = match.interlude_seconds > 0
    if not match.is_open or not messages:
        match = await save(tx, match)
        if has_interlude:  # even on a private board
            await live_store.expect_answer(tx, action, match.id, as_posted(match))
        elif is_typed:
            await expect_answer(tx, action, match)
        return Moved(match)
    match = replace(match, version=match.version + 1)
    async with tx.one_trip():
        await matches.save_move(tx, match)
        await timers.set_to(tx, clock_timer(match), next_attention(match))
        prepared = await live_store.prepare_answer(
            tx, action, messages, as_posted(match), expects_answer=is_typed or has_interlude
        )
    return Moved(match, prepared)


async def save_quietly(tx: Transaction, game: AnyGame) -> None:
    """For a change that no message shows."""
    await matches.save(tx, game)
    await timers.set_to(tx, clock_timer(game), next_attention(game))


async def show_again(tx: Transaction, match: Match) -> Match:
    """For one that is over and booked, when its last board has something new to say."""
    match = replace(match, version=match.version + 1)
    await matches.save(tx, match)
    await live_store.mark_changed(tx, KIND, match.id, match.version, match.place, repaint_in=0)
    return match


async def run_finish_hooks(tx: Transaction, match: Match) -> Match:
    """A game that has just ended, once each feature has heard of it."""
    for feature in tx.features_with(GameHooks):
        match = await feature.on_game_finished(tx, match) or match
    return match


async def new_challenge(
    tx: Transaction, action: Action, opponent: Person | None, terms: Terms, origin: Origin, secret: str | None = None
) -> Challenge:
    """Not yet checked or saved."""
    settings, private = await members.settings(tx, action.guild_id), origin.is_against_bot
    locale = action.own_locale if private else action.guild_locale
    if private:  # it has no clock anyway
        terms = terms._replace(pace=Pace.LIVE)
    return Challenge(
        id=action.id,
        place=place_of(action.guild_id, action.channel_id, locale, settings, host_id=action.host_id, private=private),
        terms=terms,
        origin=origin,
        challenger=action.person,
        opponent=opponent,
        secret=secret or tx.new_secret(),
        clock=GameClock(SLOW_TURN_SECONDS if terms.is_slow else settings.turn_seconds, tx.now),
        can_use_threads=action.can_use_threads,
    )


async def with_ranking(db: Reader, challenge: Challenge) -> Challenge:
    """Ranked or not, as it would be if it were dealt now."""
    place = challenge.place
    origin = challenge.origin
    if not isinstance(origin, Friendly | Fixture):
        return challenge
    unranked = why_unranked(place, challenge.terms)
    if not unranked and challenge.opponent:
        unranked = await _why_pair_is_unranked(db, place.guild_id, (challenge.challenger.id, challenge.opponent.id))
    return replace(challenge, origin=replace(origin, unranked=unranked))


async def _why_pair_is_unranked(db: Reader, guild_id: int, pair: tuple[int, int]) -> Unranked | None:
    if await matches.dealt_today(db, guild_id, *pair) >= RANKED_GAMES_A_DAY:
        return Unranked.DAILY_LIMIT
    for feature in db.features_with(GameHooks):
        if await feature.keeps_unranked(db, guild_id, pair):
            return Unranked.UNSTATED
    return None


async def refresh_player_name(tx: Transaction, match: Match, person: Person, seat: Seat) -> Match:
    """With that player under the name that they go by now."""
    if person == match.players[seat]:
        return match
    if not match.origin.day:  # which may be going on under another server's name
        await members.save(tx, match.place.guild_id, person)
    return match.with_player(seat, person=person)


async def expect_answer(tx: Transaction, action: Action, game: AnyGame) -> None:
    if not game.place.is_private and game.place.channel_id == action.channel_id:
        await live_store.expect_answer(tx, action, game.id, as_posted(game))


async def archive_later(tx: Transaction, thread: Place, last_used_at: float) -> None:
    timer = Timer(ARCHIVE, thread.channel_id, thread.guild_id, lane=thread.channel_id)
    await timers.set_to(tx, timer, last_used_at + ARCHIVE_SECONDS)


def clock_timer(game: AnyGame) -> Timer:
    return Timer(CLOCK, game.id, game.place.guild_id, lane=game.place.channel_id)


def as_posted(game: AnyGame) -> PostedMessage:
    if isinstance(game, Challenge):
        return PostedMessage(Role.INVITATION, version=game.version)
    return PostedMessage(
        Role.STEP if game.is_open else Role.RESULT, version=game.version, round=game.game.rounds_played
    )

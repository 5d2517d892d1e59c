"""Creating a challenge, and saving each step of a game with the timers and hooks that follow from it."""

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

# Kinds of timer. The values are stored.
CLOCK = "clock"
ARCHIVE = "archive"

# The buttons of an archived thread may not work, so its players get this long for Rematch and Details.
ARCHIVE_SECONDS = 10 * 60

G = TypeVar("G", bound=AnyGame)


class Moved(NamedTuple):
    """A match as it was saved after a person's move."""

    match: Match
    prepared: live_store.PreparedAnswer | None = None  # its messages as saved, which spares the answer a read


async def save(tx: Transaction, game: G, *, repaint_in: float = LEASE_SECONDS, answering: Action | None = None) -> G:
    """Save a challenge or a match as its next version, set its timers, and return it as saved.

    If a match has just ended, the features hear of it first, and may add to its result.
    The caller has `repaint_in` seconds to show the change, and after that the scheduler does.
    `answering` is the interaction whose answer will show it as a new message.
    """
    if isinstance(game, Match) and game.result:
        if already_ended := await matches.ended_match(tx, game.id):  # a result must not be counted twice
            return cast(G, already_ended)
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
    """Save a match after a person's move, which the answer to their action will show.

    `messages` are the match's stored messages, if it was in play before the move. With them, a move that does not end
    the game is written in one trip to the database. Any other goes through `save`.
    """
    # The interaction's token may be the only means of replacing an interlude, so it is stored to outlive a crash.
    has_interlude = match.interlude_seconds > 0

    if match.is_open and messages:
        match = replace(match, version=match.version + 1)
        async with tx.one_trip():
            await matches.save_move(tx, match)
            await timers.set_to(tx, clock_timer(match), next_attention(match))
            prepared = await live_store.prepare_answer(
                tx, action, messages, as_posted(match), expects_answer=is_typed or has_interlude
            )
        return Moved(match, prepared)

    match = await save(tx, match)
    if has_interlude:  # even on a private board, which this module's `expect_answer` skips
        await live_store.expect_answer(tx, action, match.id, as_posted(match))
    elif is_typed:
        await expect_answer(tx, action, match)
    return Moved(match)


async def save_quietly(tx: Transaction, game: AnyGame) -> None:
    """Save a game and set its clock's timer, with no new version, so that none of its messages is edited."""
    await matches.save(tx, game)
    await timers.set_to(tx, clock_timer(game), next_attention(game))


async def show_again(tx: Transaction, match: Match) -> Match:
    """Save a match that ended earlier as a new version, so that its last board is repainted. No finish hook runs."""
    match = replace(match, version=match.version + 1)
    await matches.save(tx, match)
    await live_store.mark_changed(tx, KIND, match.id, match.version, match.place, repaint_in=0)
    return match


async def run_finish_hooks(tx: Transaction, match: Match) -> Match:
    """Tell each feature that a match has ended, and return the match with whatever they add to its result."""
    for feature in tx.features_with(GameHooks):
        if changed := await feature.on_game_finished(tx, match):
            match = changed
    return match


async def new_challenge(
    tx: Transaction, action: Action, opponent: Person | None, terms: Terms, origin: Origin, secret: str | None = None
) -> Challenge:
    """Return a new challenge from the action's person, in the action's channel. It is not yet checked or saved."""
    settings = await members.settings(tx, action.guild_id)
    is_private = origin.is_against_bot
    locale = action.own_locale if is_private else action.guild_locale
    place = place_of(action.guild_id, action.channel_id, locale, settings, host_id=action.host_id, private=is_private)
    if is_private:  # a game against the bot has no turn clock, so it cannot be slow
        terms = terms._replace(pace=Pace.LIVE)
    turn_seconds = SLOW_TURN_SECONDS if terms.is_slow else settings.turn_seconds
    return Challenge(
        id=action.id,
        place=place,
        terms=terms,
        origin=origin,
        challenger=action.person,
        opponent=opponent,
        secret=secret or tx.new_secret(),
        clock=GameClock(turn_seconds, tx.now),
        can_use_threads=action.can_use_threads,
    )


async def with_ranking(db: Reader, challenge: Challenge) -> Challenge:
    """Return the challenge marked as ranked or unranked, as its game would be if it were dealt now."""
    place = challenge.place
    origin = challenge.origin
    if not isinstance(origin, Friendly | Fixture):  # a game against the bot is never ranked
        return challenge
    unranked = why_unranked(place, challenge.terms)
    if not unranked and challenge.opponent:
        unranked = await _why_pair_is_unranked(db, place.guild_id, (challenge.challenger.id, challenge.opponent.id))
    return replace(challenge, origin=replace(origin, unranked=unranked))


async def _why_pair_is_unranked(db: Reader, guild_id: int, pair: tuple[int, int]) -> Unranked | None:
    """Return why a game between these two people would be unranked just now, or None if it would be ranked."""
    if await matches.dealt_today(db, guild_id, *pair) >= RANKED_GAMES_A_DAY:
        return Unranked.DAILY_LIMIT
    for feature in db.features_with(GameHooks):
        if await feature.keeps_unranked(db, guild_id, pair):
            return Unranked.UNSTATED
    return None


async def refresh_player_name(tx: Transaction, match: Match, person: Person, seat: Seat) -> Match:
    """Return the match with this player's current name and avatar, and save those if they have changed."""
    if person == match.players[seat]:
        return match
    if not match.origin.day:  # a daily deal may be continued on another server, where they have another name
        await members.save(tx, match.place.guild_id, person)
    return match.with_player(seat, person=person)


async def expect_answer(tx: Transaction, action: Action, game: AnyGame) -> None:
    """Store the action's token if its answer will be the game's public message, so that a crash cannot lose that."""
    if not game.place.is_private and game.place.channel_id == action.channel_id:
        await live_store.expect_answer(tx, action, game.id, as_posted(game))


async def archive_later(tx: Transaction, thread: Place, last_used_at: float) -> None:
    """Set a timer to archive a thread, `ARCHIVE_SECONDS` after it was last used."""
    timer = Timer(ARCHIVE, thread.channel_id, thread.guild_id, lane=thread.channel_id)
    await timers.set_to(tx, timer, last_used_at + ARCHIVE_SECONDS)


def clock_timer(game: AnyGame) -> Timer:
    """Return the timer by which the scheduler acts on this game's deadlines."""
    return Timer(CLOCK, game.id, game.place.guild_id, lane=game.place.channel_id)


def as_posted(game: AnyGame) -> PostedMessage:
    """Return what is stored about a message that shows the game as it stands, apart from the message's id."""
    if isinstance(game, Challenge):
        return PostedMessage(Role.INVITATION, version=game.version)
    role = Role.STEP if game.is_open else Role.RESULT
    return PostedMessage(role, version=game.version, round=game.game.rounds_played)

"""Which game a button or a typed command means, and what to say if there is none."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import TypeAlias

from bot.core.people import LARGEST_ID, NO_SERVER, Action, Person
from bot.core.refusals import Closed, Refusal
from bot.core.wording import LazyText
from bot.discord_ui.live import store as live_store
from bot.discord_ui.posted import MessageSet
from bot.games import hooks
from bot.games.hooks import GameHooks
from bot.games.model import refusals
from bot.games.model.challenge import Challenge
from bot.games.model.match import AnyGame, Match
from bot.games.model.visible import ChallengeView, MatchView, is_visible_to, match_view, view_of
from bot.games.store import attempts, barriers, matches
from bot.storage import members
from bot.storage.database import Reader

Finder: TypeAlias = Callable[[Reader, Action], Awaitable[AnyGame | None]]
AROUND_AN_ID = "`# "


class TooLate(Exception):
    """A flip or a click for a round or a game that is over. It changes nothing."""

    def __init__(self, match: Match) -> None:
        super().__init__(match.id)
        self.match = match


async def clicked(db: Reader, action: Action, game_id: int) -> AnyGame:
    """Return the challenge or match that a button names."""
    return await _require_found(db, action, game_id, await matches.by_id(db, game_id))


async def clicked_with_messages(db: Reader, action: Action, game_id: int) -> tuple[AnyGame, MessageSet | None]:
    game, messages = await matches.by_id_with_messages(db, game_id)
    return await _require_found(db, action, game_id, game), messages


async def _require_found(db: Reader, action: Action, game_id: int, game: AnyGame | None) -> AnyGame:
    """Return the game, or say why the button leads to none. Closed challenges are forgotten after a while."""
    if not game and await matches.exists(db, game_id):
        raise Refusal(refusals.UNREADABLE)
    if not game or not is_visible_to(game, action):
        raise Closed(refusals.CHALLENGE_CLOSED)
    return game


async def clicked_match(db: Reader, action: Action, match_id: int) -> Match:
    return begun(await clicked(db, action, match_id))


def begun(game: AnyGame) -> Match:
    if isinstance(game, Challenge):
        raise Refusal(refusals.NOT_BEGUN)
    return game


async def view_for(db: Reader, action: Action, match: Match) -> MatchView:
    """For looking back. Somebody else's attempt would show the cards of a deal that can still be played."""
    day, player_id = match.origin.day, match.players[0].id
    if day and db.now < day.revealed_at and player_id != action.person.id:
        raise Refusal(refusals.DAILY_STILL_SECRET, until=int(day.revealed_at))
    if day and match.place.guild_id != action.guild_id:  # where it was begun, and under what name, stays there
        known_here = await members.find(db, action.guild_id, player_id)
        match = replace(match, place=replace(match.place, guild_id=NO_SERVER, channel_id=0))
        match = match.with_player(0, person=known_here or Person(player_id, ""))
    return match_view(match, action.person.id, db.now)


def game_id_in(typed: str) -> int | None:
    number = typed.strip(AROUND_AN_ID)
    return int(number) if number.isdecimal() and len(number) < 20 and int(number) <= LARGEST_ID else None


async def game_meant(db: Reader, action: Action, order: Sequence[Finder]) -> AnyGame | None:
    """By a typed command: the first that exists, in one of the orders at the end of this file."""
    for find in order:
        if game := await find(db, action):
            return game
    return None


async def game_to_flip(db: Reader, action: Action) -> tuple[AnyGame | None, MessageSet | None]:
    """Return the game that a typed flip means. The caller's own in this channel comes with its messages."""
    game, messages = await matches.playing_with_messages(db, action.channel_id)
    if isinstance(game, Match) and _if_own(game, action):
        return game, messages
    return await game_meant(db, action, _FOR_FLIP_OTHERWISE), None


async def no_game(db: Reader, action: Action, *, flipping: bool = False) -> Refusal:
    if link := await link_elsewhere(db, action):
        return Refusal(refusals.GAME_ELSEWHERE, link=link)
    if await unreadable_here(db, action):
        return Refusal(refusals.UNREADABLE)
    challenges = await _challenges_here(db, action)
    if flipping and any(each.challenger.id == action.person.id for each in challenges):
        return Refusal(refusals.OWN_CHALLENGE)
    if flipping and any(
        tournament.has_signed_up(action.person.id)
        for tournament in await hooks.tournaments_on_in(db, action.channel_id)
    ):
        return Refusal(refusals.NOT_YET_DEALT)
    if await matches.playing_in(db, action.channel_id):
        return Refusal(refusals.NOT_A_PLAYER)
    if not challenges and await _daily_deal(db, action):
        return Refusal(refusals.DAILY_GOES_ON)
    return Refusal(refusals.NOT_BEGUN if challenges and not flipping else refusals.NO_GAME)


async def unreadable_here(db: Reader, action: Action) -> list[int]:
    """Return the ids of the channel's open games, challenges and tournaments that cannot be read."""
    found = [
        await feature.unreadable_in(db, action.guild_id, action.channel_id) for feature in db.features_with(GameHooks)
    ]
    return [subject_id for ids in found for subject_id in ids or ()]


async def games_elsewhere(db: Reader, action: Action) -> list[Match]:
    """The caller's games with a person in other channels: the live ones first, and those on this server before all."""
    games = [
        game
        for game in await matches.open_for(db, action.person.id)
        if isinstance(game, Match) and not game.place.is_private and game.place.channel_id != action.channel_id
    ]
    return sorted(games, key=lambda match: (match.place.guild_id != action.guild_id, match.terms.is_slow))


async def link_elsewhere(db: Reader, action: Action) -> str | None:
    games = await games_elsewhere(db, action)
    return await link_to(db, games[0]) if games else None


async def link_to(db: Reader, game: AnyGame) -> str:
    """To its live message, or to its channel while it has none."""
    return game.place.link(await live_store.live_id(db, game.id))


async def open_games(db: Reader, action: Action) -> list[tuple[ChallengeView | MatchView, str]]:
    """The caller's games and challenges, each with its link. A private one is found only on its own server."""
    games = await matches.open_for(db, action.person.id)
    listed = [game for game in games if not game.place.is_private or is_visible_to(game, action)]
    messages = await live_store.find_many(db, [game.id for game in listed]) if listed else {}
    live_ids = {game_id: each.live_id for game_id, each in messages.items()}
    return [(view_of(game, action.person.id), game.place.link(live_ids.get(game.id))) for game in listed]


async def summary_rows(db: Reader, action: Action) -> list[LazyText]:
    """What the features add to that list."""
    return [line for feature in db.features_with(GameHooks) for line in await feature.summary_rows(db, action) or ()]


async def _game_here(db: Reader, action: Action) -> Match | None:
    """With a person."""
    return _if_own(await matches.playing_in(db, action.channel_id), action)


async def _unseen_result(db: Reader, action: Action) -> Match | None:
    """It ended here while the bot could not say so."""
    return _if_own(await matches.unseen_result_in(db, action.channel_id), action)


async def _challenge_to_caller(db: Reader, action: Action) -> Challenge | None:
    for challenge in await _challenges_here(db, action):
        awaited = challenge.challenger if challenge.origin.is_against_bot else challenge.opponent
        if awaited and awaited.id == action.person.id:
            return challenge
    return None


async def _challenge_to_anyone(db: Reader, action: Action) -> Challenge | None:
    """The newest that no block stands in the way of."""
    me = action.person.id
    for challenge in await _challenges_here(db, action):
        theirs = challenge.challenger.id
        if challenge.opponent or theirs == me:
            continue
        if not await barriers.refuses(db, me, theirs) and not await barriers.blocks_by_name(db, theirs, me):
            return challenge
    return None


async def _live_game_in_thread(db: Reader, action: Action) -> Match | None:
    for match in await games_elsewhere(db, action):
        is_below = match.place.parent_id == action.channel_id
        if match.origin.is_in_tournament:
            is_below = any(
                tournament.has_game(match) for tournament in await hooks.tournaments_on_in(db, action.channel_id)
            )
        if is_below and not match.terms.is_slow:
            return match
    return None


async def _game_on_this_server(db: Reader, action: Action) -> Match | None:
    games = await games_elsewhere(db, action)
    return next((match for match in games if match.place.guild_id == action.guild_id), None)


async def _practice(db: Reader, action: Action) -> AnyGame | None:
    return await matches.practice_of(db, action.guild_id, action.person.id)


async def _practice_begun(db: Reader, action: Action) -> Match | None:
    game = await _practice(db, action)
    return game if isinstance(game, Match) else None


async def _refuse_if_waiting(db: Reader, action: Action) -> None:
    """End the search for somebody who is between a tournament's games, by telling them so."""
    if await hooks.tournaments_awaited_by(db, action):
        raise Refusal(refusals.NOT_YET_DEALT)


async def _daily_deal(db: Reader, action: Action) -> Match | None:
    return await attempts.find_open(db, action.person.id)


async def _challenges_here(db: Reader, action: Action) -> list[Challenge]:
    return [each for each in await matches.challenges_in(db, action.channel_id) if not each.has_lapsed(db.now)]


def _if_own(match: Match | None, action: Action) -> Match | None:
    return match if match and match.find_seat(action.person.id) is not None else None


_FOR_FLIP_OTHERWISE: Sequence[Finder] = (
    _challenge_to_caller,
    _live_game_in_thread,
    _practice,
    _unseen_result,
    _refuse_if_waiting,
    _daily_deal,
    _challenge_to_anyone,
)
FOR_STATUS: Sequence[Finder] = (
    _game_here,
    _unseen_result,
    _live_game_in_thread,
    _practice_begun,
    _game_on_this_server,
    _daily_deal,
)
FOR_RESIGN: Sequence[Finder] = (_game_here, _practice)

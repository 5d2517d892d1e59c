"""Finding the game that a button or a typed command means, and what to say if there is none."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from bot.core.people import LARGEST_ID, NO_SERVER, Action, Person
from bot.core.refusals import Closed, Refusal
from bot.core.wording import LazyText
from bot.discord_ui.live import store as live_store
from bot.discord_ui.posted import MessageSet
from bot.games import hooks
from bot.games.hooks import ChannelTournament, GameHooks
from bot.games.model import refusals
from bot.games.model.challenge import Challenge
from bot.games.model.match import AnyGame, Match
from bot.games.model.visible import ChallengeView, MatchView, is_visible_to, match_view, view_of
from bot.games.store import attempts, barriers, matches
from bot.storage import members
from bot.storage.database import Reader

Finder: TypeAlias = Callable[[Reader, Action], Awaitable[AnyGame | None]]
AROUND_AN_ID = "`# "  # characters that may be typed or pasted along with a game's id


class TooLate(Exception):
    """A flip or a click came for a round or a game that is over. Nothing has changed, and the match is shown again."""

    def __init__(self, match: Match) -> None:
        super().__init__(match.id)
        self.match = match


class StatusReport(NamedTuple):
    """What `/status` shows: a game, some tournaments, or both."""

    game: AnyGame | None
    tournaments: list[ChannelTournament]
    is_own_game: bool  # the game was found among the caller's own, and not as a last resort


async def clicked_game(db: Reader, action: Action, game_id: int) -> AnyGame:
    """Return the challenge or match that a button names, or refuse if the caller can see no such game."""
    game = await matches.by_id(db, game_id)
    return await _require_found(db, action, game_id, game)


async def clicked_with_messages(db: Reader, action: Action, game_id: int) -> tuple[AnyGame, MessageSet | None]:
    """Return the game that a button names and its stored messages, from one query. Refuse as `clicked_game` does."""
    game, messages = await matches.by_id_with_messages(db, game_id)
    return await _require_found(db, action, game_id, game), messages


async def _require_found(db: Reader, action: Action, game_id: int, game: AnyGame | None) -> AnyGame:
    """Return the game that was loaded for a button, or refuse if it is damaged, missing or not the caller's to see.

    A missing game is taken for a closed challenge, since those are forgotten after a while.
    """
    if not game and await matches.exists(db, game_id):
        raise Refusal(refusals.UNREADABLE)
    if not game or not is_visible_to(game, action):
        raise Closed(refusals.CHALLENGE_CLOSED)
    return game


async def clicked_match(db: Reader, action: Action, match_id: int) -> Match:
    """Return the match that a button names, or refuse if there is none or it is still a challenge."""
    return require_begun(await clicked_game(db, action, match_id))


def require_begun(game: AnyGame) -> Match:
    """Return the game as a match, or refuse if it is still a challenge."""
    if isinstance(game, Challenge):
        raise Refusal(refusals.NOT_BEGUN)
    return game


async def view_for(db: Reader, action: Action, match: Match) -> MatchView:
    """Return what the caller may see when they look back at a match.

    Somebody else's attempt at a daily deal is refused while that deal can still be played, since it shows the cards.
    """
    day = match.origin.day
    player_id = match.players[0].id
    if day and db.now < day.revealed_at and player_id != action.person.id:
        raise Refusal(refusals.DAILY_STILL_SECRET, until=int(day.revealed_at))
    if day and match.place.guild_id != action.guild_id:  # hide the server where it began, and the player's name there
        known_here = await members.find(db, action.guild_id, player_id)
        match = replace(match, place=replace(match.place, guild_id=NO_SERVER, channel_id=0))
        match = match.with_player(0, person=known_here or Person(player_id, ""))
    return match_view(match, action.person.id, db.now)


def game_id_in(typed: str) -> int | None:
    """Return the game id that somebody has typed or pasted, or None if the text is not an id."""
    digits = typed.strip(AROUND_AN_ID)
    if not digits.isdecimal() or len(digits) >= 20:
        return None
    game_id = int(digits)
    return game_id if game_id <= LARGEST_ID else None


async def game_meant(db: Reader, action: Action, finders: Sequence[Finder]) -> AnyGame | None:
    """Return the game that a typed command means: the first that one of the finders finds, in their order.

    Each command's finders are listed at the end of this file.
    """
    for find in finders:
        if game := await find(db, action):
            return game
    return None


async def game_to_flip(db: Reader, action: Action) -> tuple[AnyGame | None, MessageSet | None]:
    """Return the game that a typed `/flip` means, with its stored messages if it is the caller's game here."""
    game, messages = await matches.playing_with_messages(db, action.channel_id)
    if isinstance(game, Match) and _if_own(game, action):
        return game, messages
    return await game_meant(db, action, _FOR_FLIP_OTHERWISE), None


async def status_report(db: Reader, action: Action) -> StatusReport:
    """Return what `/status` shows the caller, or refuse if there is nothing.

    That is their own game and the tournaments in which they wait, or else the channel's game. The channel's tournaments
    are added. The last resort is a practice game that they have not begun.
    """
    own_game = await game_meant(db, action, _FOR_STATUS)
    tournaments = await hooks.tournaments_awaited_by(db, action)
    if own_game and own_game.place.channel_id == action.channel_id and not own_game.origin.is_in_tournament:
        # Somebody with an ordinary game here has not asked about the channel's tournaments.
        return StatusReport(own_game, tournaments, is_own_game=True)

    game = own_game
    if not game and not tournaments:
        game = await matches.playing_in(db, action.channel_id)

    if game:
        in_channel = await hooks.tournaments_on_in(db, action.channel_id)
    else:  # a tournament that ended unseen is worth showing too
        in_channel = await hooks.tournaments_to_show_in(db, action.channel_id)
    awaited_ids = {tournament.id for tournament in tournaments}
    tournaments += [tournament for tournament in in_channel if tournament.id not in awaited_ids]

    if not game and not tournaments:
        game = await _practice(db, action)
        if not game:
            raise await no_game_refusal(db, action)
    return StatusReport(game, tournaments, is_own_game=own_game is not None)


async def no_game_refusal(db: Reader, action: Action, *, flipping: bool = False) -> Refusal:
    """Return the refusal that best explains why a typed command found no game. `flipping` is for `/flip`."""
    if link := await link_elsewhere(db, action):
        return Refusal(refusals.GAME_ELSEWHERE, link=link)
    if await unreadable_here(db, action):
        return Refusal(refusals.UNREADABLE)
    challenges = await _challenges_here(db, action)
    if flipping:
        if any(challenge.challenger.id == action.person.id for challenge in challenges):
            return Refusal(refusals.OWN_CHALLENGE)
        tournaments = await hooks.tournaments_on_in(db, action.channel_id)
        if any(tournament.has_signed_up(action.person.id) for tournament in tournaments):
            return Refusal(refusals.NOT_YET_DEALT)
    if await matches.playing_in(db, action.channel_id):
        return Refusal(refusals.NOT_A_PLAYER)
    if not challenges and await _daily_deal(db, action):
        return Refusal(refusals.DAILY_GOES_ON)
    if challenges and not flipping:
        return Refusal(refusals.NOT_BEGUN)
    return Refusal(refusals.NO_GAME)


async def unreadable_here(db: Reader, action: Action) -> list[int]:
    """Return the ids of the channel's open games, challenges and tournaments that cannot be read."""
    ids: list[int] = []
    for feature in db.features_with(GameHooks):
        ids += await feature.unreadable_in(db, action.guild_id, action.channel_id) or ()
    return ids


async def games_elsewhere(db: Reader, action: Action) -> list[Match]:
    """Return the caller's matches with people in other channels: this server's first, and live ones before slow."""
    games = [
        game
        for game in await matches.open_for(db, action.person.id)
        if isinstance(game, Match) and not game.place.is_private and game.place.channel_id != action.channel_id
    ]
    return sorted(games, key=lambda match: (match.place.guild_id != action.guild_id, match.terms.is_slow))


async def link_elsewhere(db: Reader, action: Action) -> str | None:
    """Return a link to the first of the caller's matches in other channels, or None if they have none."""
    games = await games_elsewhere(db, action)
    if not games:
        return None
    return await link_to(db, games[0])


async def link_to(db: Reader, game: AnyGame) -> str:
    """Return a link to a game's live message, or to its channel while it has none."""
    return game.place.link(await live_store.live_id(db, game.id))


async def open_games(db: Reader, action: Action) -> list[tuple[ChallengeView | MatchView, str]]:
    """Return the caller's open games and challenges, each with its link. Practice is listed only on its own server."""
    games = await matches.open_for(db, action.person.id)
    listed = [game for game in games if not game.place.is_private or is_visible_to(game, action)]
    if not listed:
        return []
    message_sets = await live_store.find_many(db, [game.id for game in listed])
    live_ids = {game_id: messages.live_id for game_id, messages in message_sets.items()}
    return [(view_of(game, action.person.id), game.place.link(live_ids.get(game.id))) for game in listed]


async def summary_rows(db: Reader, action: Action) -> list[LazyText]:
    """Return the lines that features add to the list of the caller's games, such as their place in a tournament."""
    rows: list[LazyText] = []
    for feature in db.features_with(GameHooks):
        rows += await feature.summary_rows(db, action) or ()
    return rows


async def _game_here(db: Reader, action: Action) -> Match | None:
    """Return the match that the caller is playing with a person in this channel."""
    return _if_own(await matches.playing_in(db, action.channel_id), action)


async def _unseen_result(db: Reader, action: Action) -> Match | None:
    """Return the caller's match that ended in this channel while the bot could not post the result."""
    return _if_own(await matches.unseen_result_in(db, action.channel_id), action)


async def _challenge_to_caller(db: Reader, action: Action) -> Challenge | None:
    """Return the newest challenge in this channel that waits for the caller to begin it."""
    for challenge in await _challenges_here(db, action):
        # Practice waits for its own challenger. It is found here only if an early release offered it, in public.
        awaited = challenge.challenger if challenge.origin.is_against_bot else challenge.opponent
        if awaited and awaited.id == action.person.id:
            return challenge
    return None


async def _challenge_to_anyone(db: Reader, action: Action) -> Challenge | None:
    """Return this channel's newest challenge to anyone that is not the caller's own, and that no block rules out."""
    caller_id = action.person.id
    for challenge in await _challenges_here(db, action):
        challenger_id = challenge.challenger.id
        if challenge.opponent or challenger_id == caller_id:
            continue
        if await barriers.refuses(db, caller_id, challenger_id):
            continue
        if await barriers.blocks_by_name(db, challenger_id, caller_id):
            continue
        return challenge
    return None


async def _live_game_in_thread(db: Reader, action: Action) -> Match | None:
    """Return the caller's match in a thread of this channel or of its tournament, unless that match is slow."""
    for match in await games_elsewhere(db, action):
        if match.origin.is_in_tournament:
            tournaments = await hooks.tournaments_on_in(db, action.channel_id)
            belongs_here = any(tournament.has_game(match) for tournament in tournaments)
        else:
            belongs_here = match.place.parent_id == action.channel_id
        if belongs_here and not match.terms.is_slow:
            return match
    return None


async def _game_on_this_server(db: Reader, action: Action) -> Match | None:
    """Return a match that the caller is playing in another channel of this server."""
    for match in await games_elsewhere(db, action):
        if match.place.guild_id == action.guild_id:
            return match
    return None


async def _practice(db: Reader, action: Action) -> AnyGame | None:
    """Return the caller's game against the bot on this server, whether or not it has begun."""
    return await matches.practice_of(db, action.guild_id, action.person.id)


async def _practice_begun(db: Reader, action: Action) -> Match | None:
    """Return the caller's game against the bot on this server, if it has begun."""
    game = await _practice(db, action)
    return game if isinstance(game, Match) else None


async def _refuse_if_waiting(db: Reader, action: Action) -> None:
    """Raise a refusal if the caller is between a tournament's games, so that no later finder is tried."""
    if await hooks.tournaments_awaited_by(db, action):
        raise Refusal(refusals.NOT_YET_DEALT)


async def _daily_deal(db: Reader, action: Action) -> Match | None:
    """Return the caller's unfinished attempt at a daily deal."""
    return await attempts.find_open(db, action.person.id)


async def _challenges_here(db: Reader, action: Action) -> list[Challenge]:
    """Return this channel's open challenges that have not lapsed, newest first."""
    challenges = await matches.challenges_in(db, action.channel_id)
    return [challenge for challenge in challenges if not challenge.has_lapsed(db.now)]


def _if_own(match: Match | None, action: Action) -> Match | None:
    """Return the match if the caller is one of its players, and otherwise None."""
    if match and match.find_seat(action.person.id) is not None:
        return match
    return None


# Where each typed command looks for its game, in order. `/flip` has first tried the caller's game in this channel.
_FOR_FLIP_OTHERWISE: Sequence[Finder] = (
    _challenge_to_caller,
    _live_game_in_thread,
    _practice,
    _unseen_result,
    _refuse_if_waiting,
    _daily_deal,
    _challenge_to_anyone,
)
_FOR_STATUS: Sequence[Finder] = (
    _game_here,
    _unseen_result,
    _live_game_in_thread,
    _practice_begun,
    _game_on_this_server,
    _daily_deal,
)
FOR_RESIGN: Sequence[Finder] = (_game_here, _practice)

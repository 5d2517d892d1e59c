"""Finding past games. A private one, and any outside servers, is listed only for its own players."""

from collections.abc import Sequence

from bot.core.languages import translatable
from bot.core.paging import PAGE_SIZE, Page, page_within
from bot.core.people import Action
from bot.core.refusals import Refusal
from bot.games.model.match import Match, Status
from bot.games.model.refusals import UNKNOWN_GAME
from bot.games.model.visible import MatchView, is_visible_to, match_view
from bot.games.service import lookup
from bot.games.store import matches
from bot.storage.database import Reader

_GAMES_SEARCHED = 100
NO_FINISHED_GAME = translatable("No game has finished here yet. Start one with `/challenge`.")


async def history(
    db: Reader, action: Action, user_id: int, number: int, *, for_everybody: bool = False
) -> Page[MatchView]:
    """Return a page of a player's games, told from their side: those that the caller may see, or the whole channel."""
    games, args = _games_of(action, user_id, for_everybody=for_everybody)
    number, last = page_within(number, await db.fetch_number(f"SELECT COUNT(*) FROM ({games}) AS games", *args))
    found = await _latest(db, games, args, PAGE_SIZE, skipped=number * PAGE_SIZE)
    return Page([match_view(match, user_id) for match in found], number, last)


async def finished_game(db: Reader, action: Action, typed: str) -> MatchView:
    """By its number, or the latest by players' names."""
    if (match_id := lookup.game_id_in(typed)) is not None:
        match = await matches.match_by_id(db, match_id)
    elif typed.strip(lookup.AROUND_AN_ID):
        match = next(iter(await search(db, action, typed)), None)
    elif not (match := next(iter(await _latest_here(db, action, 1)), None)):
        raise Refusal(NO_FINISHED_GAME)
    if not match or not is_visible_to(match, action) or match.status is not Status.FINISHED:
        raise Refusal(UNKNOWN_GAME)
    return await lookup.view_for(db, action, match)


async def search(db: Reader, action: Action, typed: str) -> list[Match]:
    """Recent games whose id or players' names hold every word typed."""
    words = typed.casefold().split()
    recent = await _latest_here(db, action, _GAMES_SEARCHED)
    return [match for match in recent if all(any(word in text for text in _searchable(match)) for word in words)]


async def _latest_here(db: Reader, action: Action, limit: int) -> list[Match]:
    if action.outside_servers:
        return await _latest(db, *_games_of(action, action.person.id), limit)
    listed = "guild_id = ? AND ending IS NOT NULL AND (NOT private OR ? = challenger_id)"
    games = f"SELECT ended_at, id FROM matches WHERE {listed}"
    return await _latest(db, games, [action.guild_id, action.person.id], limit)


async def _latest(db: Reader, games: str, args: Sequence[int], limit: int, skipped: int = 0) -> list[Match]:
    found = await db.fetch(f"{games} ORDER BY ended_at DESC, id DESC LIMIT ? OFFSET ?", *args, limit, skipped)
    return [game for game in await matches.by_ids(db, [each for _, each in found]) if isinstance(game, Match)]


def _games_of(action: Action, user_id: int, *, for_everybody: bool = False) -> tuple[str, list[int]]:
    """A query and its arguments. The players' indexes hold all that it reads, and in its order."""
    parts, args = [], []
    for own, rival in (("challenger_id", "opponent_id"), ("opponent_id", "challenger_id")):
        parts.append(f"SELECT ended_at, id FROM matches WHERE {own} = ? AND guild_id = ? AND ending IS NOT NULL")
        args += [user_id, action.guild_id]
        if for_everybody and action.outside_servers:
            parts[-1] += " AND NOT private AND channel_id = ?"
            args.append(action.channel_id)
        elif user_id != action.person.id and action.outside_servers:
            parts[-1] += f" AND {rival} = ?"
            args.append(action.person.id)
        elif user_id != action.person.id or for_everybody:
            parts[-1] += " AND NOT private"
    return " UNION ALL ".join(parts), args


def _searchable(match: Match) -> list[str]:
    return [str(match.id), *(player.name.casefold() for player in match.players)]

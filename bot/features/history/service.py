"""Finding past games. A private one, and any outside servers, is listed only for its own players."""

from bot.core.languages import translatable
from bot.core.paging import PAGE_SIZE, Page, page_within
from bot.core.people import Action
from bot.core.refusals import Refusal
from bot.games.model.match import Match, Status
from bot.games.model.refusals import UNKNOWN_GAME
from bot.games.model.visible import MatchView, is_visible_to, match_view
from bot.games.service import lookup
from bot.games.store import matches, results
from bot.storage.database import Reader

_GAMES_SEARCHED = 100
NO_FINISHED_GAME = translatable("No game has finished here yet. Start one with `/challenge`.")


async def history(
    db: Reader, action: Action, user_id: int, number: int, *, for_everybody: bool = False
) -> Page[MatchView]:
    """Return a page of a player's games, told from their side: those that the caller may see, or the whole channel."""
    games = results.history_of(action, user_id, for_everybody=for_everybody)
    number, last = page_within(number, await results.count(db, games))
    found = await results.latest(db, games, PAGE_SIZE, skipped=number * PAGE_SIZE)
    return Page([match_view(match, user_id) for match in found], number, last)


async def finished_game(db: Reader, action: Action, typed: str) -> MatchView:
    """By its number, or the latest by players' names."""
    if (match_id := lookup.game_id_in(typed)) is not None:
        match = await matches.match_by_id(db, match_id)
    elif typed.strip(lookup.AROUND_AN_ID):
        match = next(iter(await search(db, action, typed)), None)
    elif not (match := next(iter(await results.latest(db, results.history_here(action), 1)), None)):
        raise Refusal(NO_FINISHED_GAME)
    if not match or not is_visible_to(match, action) or match.status is not Status.FINISHED:
        raise Refusal(UNKNOWN_GAME)
    return await lookup.view_for(db, action, match)


async def search(db: Reader, action: Action, typed: str) -> list[Match]:
    """Recent games whose id or players' names hold every word typed."""
    words = typed.casefold().split()
    recent = await results.latest(db, results.history_here(action), _GAMES_SEARCHED)
    return [match for match in recent if all(any(word in text for text in _searchable(match)) for word in words)]


def _searchable(match: Match) -> list[str]:
    return [str(match.id), *(player.name.casefold() for player in match.players)]

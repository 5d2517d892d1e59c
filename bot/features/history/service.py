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
NO_FINISHED_GAME = translatable("There's no game to replay here yet. Start one with `/challenge`.")


async def history(
    db: Reader, action: Action, user_id: int, number: int, *, for_everybody: bool = False
) -> Page[MatchView]:
    """Return a page of a player's finished games, each seen from that player's seat.

    It lists those that the caller may see or, with `for_everybody`, only those that the whole channel may.
    """
    query = results.history_of(action, user_id, for_everybody=for_everybody)
    number, last = page_within(number, await results.count(db, query))
    games = await results.latest(db, query, PAGE_SIZE, skipped=number * PAGE_SIZE)
    return Page([match_view(match, user_id) for match in games], number, last)


async def finished_game(db: Reader, action: Action, typed: str) -> MatchView:
    """Return the finished game that the caller means, or raise a Refusal if there is none that they may see.

    `typed` is a game's id, or words to search for, which give the latest game that fits, or empty for the latest here.
    """
    match_id = lookup.game_id_in(typed)
    if match_id is not None:
        match = await matches.match_by_id(db, match_id)
    elif typed.strip(lookup.AROUND_AN_ID):
        fitting = await search(db, action, typed)
        match = fitting[0] if fitting else None
    else:
        latest = await results.latest(db, results.history_here(action), 1)
        if not latest:
            raise Refusal(NO_FINISHED_GAME)
        match = latest[0]
    if not match or not is_visible_to(match, action) or match.status is not Status.FINISHED:
        raise Refusal(UNKNOWN_GAME)
    return await lookup.view_for(db, action, match)


async def search(db: Reader, action: Action, typed: str) -> list[Match]:
    """Return the recent finished games here whose id or players' names hold every word typed, the latest first."""
    search_words = typed.casefold().split()
    recent = await results.latest(db, results.history_here(action), _GAMES_SEARCHED)
    return [match for match in recent if _has_every_word(match, search_words)]


def _has_every_word(match: Match, search_words: list[str]) -> bool:
    """Return whether each of these casefolded words is a part of the game's id or of a player's name."""
    first, second = match.players
    searched = f"{match.id} {first.name} {second.name}".casefold()
    return all(word in searched for word in search_words)

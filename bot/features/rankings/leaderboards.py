"""The queries that read the leaderboards. Banned and erased players are left out, though their rows stay."""

from itertools import zip_longest

from bot.core.paging import PAGE_SIZE, Page, page_within, shared_places
from bot.core.people import Action, Person
from bot.core.periods import Period
from bot.features.rankings import store
from bot.features.rankings.model import Leaderboard, RatingBoard, Season, Standing, Table
from bot.features.rankings.ratings import RIVALS_FOR_A_PLACE, Rated
from bot.features.rankings.store import RATING_COLUMNS
from bot.games.model.modes import MODES, Mode, Ranking
from bot.games.model.result import Score
from bot.games.store import barriers
from bot.storage import members
from bot.storage.backend import Row
from bot.storage.database import Reader

_CHAMPIONS_NAMED = 3

_SELECT_STANDINGS = f"""
    SELECT s.user_id, {members.name_column("s")},
           s.wins, s.losses, s.draws, s.beaten
    FROM standings s
"""
# These three conditions on `standings s` take `_table_args` as their parameters.
_IN_TABLE = f"s.guild_id = ? AND s.period = ? AND s.mode = ? AND {barriers.not_banned('s.user_id', 's.guild_id')}"
# An erased player's id is negative. Their rows stay only so that a past season keeps its result.
_RANKED = f"{_IN_TABLE} AND s.user_id > 0"
# Somebody who erased their data after a month had ended can still be its champion, unnamed.
_RANKED_AT_MONTH_END = f"""
    {_IN_TABLE} AND NOT EXISTS (SELECT 1 FROM dropouts d WHERE d.guild_id = s.guild_id AND d.month = s.period
                                AND d.user_id = s.user_id)
"""

# This condition on `ratings r` takes the server's id as its parameter.
_LISTED = f"""
    r.guild_id = ? AND r.user_id > 0 AND r.wins + r.losses + r.draws > 0
    AND {barriers.not_banned("r.user_id", "r.guild_id")}
"""
_HAS_PLACE = f"r.rivals >= {RIVALS_FOR_A_PLACE}"
_SELECT_RATINGS = f"""
    SELECT r.user_id, {members.name_column("r")}, {RATING_COLUMNS}
    FROM ratings r WHERE {_LISTED}
"""


async def leaderboard(
    db: Reader, action: Action, mode: Mode, period: Period, page_number: int, most_seasons: int
) -> Leaderboard:
    """Return a page of the present period's standings, with the caller's own place and some past months' champions."""
    guild_id = action.guild_id
    caller = action.person
    table = Table.current(guild_id, period, mode, db.now)
    own = await standing(db, table, caller.id)
    wins_to_move_up = None
    if own:
        wins_to_move_up = await _wins_to_move_up(db, table, own)
    _, ends_at = period.span(db.now)
    return Leaderboard(
        mode=mode,
        period=period,
        ends_at=ends_at,
        page=await standings_page(db, table, page_number),
        caller=caller,
        own=own,
        wins_to_move_up=wins_to_move_up,
        seasons=await seasons_before(db, guild_id, Period.MONTH.key(db.now), most_seasons),
        caller_is_banned=await barriers.is_banned(db, guild_id, caller.id),
    )


async def standings_page(db: Reader, table: Table, page_number: int) -> Page[Standing]:
    """Return a page of a table's standings, or the nearest page that exists. Players who are level share a place."""
    page_number, last_page = page_within(page_number, await _count_standings(db, table, _RANKED))
    skipped = page_number * PAGE_SIZE
    rows = await _best_standings(db, table, _RANKED, PAGE_SIZE, skipped)
    first_place = 1
    if skipped and rows:  # the first row may share its place with the end of the page before
        first_place = await _place_in_table(db, table, rows[0])
    places = shared_places([table.rank(row) for row in rows], skipped=skipped, first_place=first_place)
    placed_rows = [row._replace(place=place) for row, place in zip(rows, places, strict=True)]
    return Page(placed_rows, page_number, last_page)


async def standing(db: Reader, table: Table, user_id: int) -> Standing | None:
    """Return a player's score and place in a table, or None if they have no game in it or are banned."""
    row = await db.fetch_one(f"{_SELECT_STANDINGS} WHERE {_IN_TABLE} AND s.user_id = ?", *_table_args(table), user_id)
    if not row:
        return None
    unplaced = _standing_from(row)
    return unplaced._replace(place=await _place_in_table(db, table, unplaced))


async def seasons_before(db: Reader, guild_id: int, month: int, limit: int) -> list[Season]:
    """Return up to `limit` of the months before this one that have a champion, the latest first."""
    if not limit:
        return []
    seasons = []
    for table in await store.season_tables_before(db, guild_id, month):
        if season := await _season_of(db, table):
            seasons.append(season)
        if len(seasons) == limit:
            break
    return seasons


async def champions(db: Reader, season: Season) -> list[Person]:
    """Return all of a season's champions, apart from erased ones. The `Season` itself holds only the first few."""
    is_level = _rank_condition(season.table, "=", season.champions[0])
    rows = await db.fetch(f"{_SELECT_STANDINGS} WHERE {_RANKED} AND {is_level} ORDER BY 1", *_table_args(season.table))
    return [_standing_from(row).player for row in rows]


async def table_with_games(db: Reader, guild_id: int, preferred: Period) -> tuple[Mode, Period] | None:
    """Return the mode and period of a leaderboard that has players, for an empty one to point to.

    The preferred period is tried first, and then all time.
    """
    periods = [preferred]
    if preferred is not Period.ALL:
        periods.append(Period.ALL)
    for period in periods:
        for mode in MODES.values():
            if period is Period.ALL and mode.ranking is Ranking.RATING:
                has_games = bool(await db.fetch(f"{_SELECT_RATINGS} LIMIT 1", guild_id))
            else:
                table = Table.current(guild_id, period, mode, db.now)
                has_games = bool(await _best_standings(db, table, _RANKED, limit=1))
            if has_games:
                return mode, period
    return None


async def rating_board(db: Reader, action: Action, mode: Mode, page_number: int) -> RatingBoard:
    """Return a page of a server's ratings, with the caller's own and the points that they need to move up."""
    guild_id = action.guild_id
    own = await rating_of(db, guild_id, action.person.id)
    points_to_move_up = None
    if own and own.place and own.place > 1:
        sql = f"SELECT MIN(r.points) FROM ratings r WHERE {_LISTED} AND {_HAS_PLACE} AND r.points > ?"
        points_ahead = await db.fetch_number(sql, guild_id, own.rating.points)
        points_to_move_up = points_ahead - own.rating.points
    page = await _ratings_page(db, guild_id, page_number)
    return RatingBoard(mode, page, action.person, own, points_to_move_up)


async def rating_of(db: Reader, guild_id: int, user_id: int) -> Rated | None:
    """Return a player's rating, with its place unless it is provisional, or None if they are not listed."""
    row = await db.fetch_one(f"{_SELECT_RATINGS} AND r.user_id = ?", guild_id, user_id)
    if not row:
        return None
    rated = _rated_from(row)
    if not rated.rating.has_place:
        return rated
    return rated._replace(place=await _place_by_rating(db, guild_id, rated))


async def _ratings_page(db: Reader, guild_id: int, page_number: int) -> Page[Rated]:
    """Return a page of a server's ratings, the highest first. Provisional ones come below the rest, with no place."""
    total = await db.fetch_number(f"SELECT COUNT(*) FROM ratings r WHERE {_LISTED}", guild_id)
    page_number, last_page = page_within(page_number, total)
    skipped = page_number * PAGE_SIZE
    sql = f"{_SELECT_RATINGS} ORDER BY {_HAS_PLACE} DESC, r.points DESC, r.user_id LIMIT ? OFFSET ?"
    rows = [_rated_from(row) for row in await db.fetch(sql, guild_id, PAGE_SIZE, skipped)]

    with_place = [row for row in rows if row.rating.has_place]
    first_place = 1
    if skipped and with_place:  # the first row may share its place with the end of the page before
        first_place = await _place_by_rating(db, guild_id, with_place[0])
    places = shared_places([row.rating.points for row in with_place], skipped=skipped, first_place=first_place)
    # The provisional rows are last, so zip_longest gives them None.
    return Page([row._replace(place=place) for row, place in zip_longest(rows, places)], page_number, last_page)


async def _season_of(db: Reader, table: Table) -> Season | None:
    """Return the champions of a past month's table, or None if nobody who could be its champion won a game."""
    best = await _best_standings(db, table, _RANKED_AT_MONTH_END, _CHAMPIONS_NAMED)
    if not best or not best[0].score.wins:
        return None
    leader = best[0]
    named = [row for row in best if table.rank(row) == table.rank(leader)]
    if len(named) < _CHAMPIONS_NAMED:
        return Season(table, named, more_champions=0)
    total = await _count_standings(db, table, f"{_RANKED_AT_MONTH_END} AND {_rank_condition(table, '=', leader)}")
    return Season(table, named, more_champions=total - len(named))


async def _best_standings(db: Reader, table: Table, where: str, limit: int, skipped: int = 0) -> list[Standing]:
    """Return the standings that meet an SQL condition, the best first. Their places are not yet worked out."""
    order = "s.wins DESC, s.losses, s.user_id"
    if table.by_people:
        order = f"s.beaten DESC, {order}"
    sql = f"{_SELECT_STANDINGS} WHERE {where} ORDER BY {order} LIMIT ? OFFSET ?"
    return [_standing_from(row) for row in await db.fetch(sql, *_table_args(table), limit, skipped)]


async def _wins_to_move_up(db: Reader, table: Table, own: Standing) -> int | None:
    """Return how many new opponents a player must beat to catch the next one up, or None if nobody is ahead."""
    players_ahead = own.place - 1
    if not players_ahead:
        return None
    next_up = await _best_standings(db, table, _RANKED, limit=1, skipped=players_ahead - 1)
    if not next_up:
        return None
    return table.wins_to_reach(own, next_up[0])


async def _place_in_table(db: Reader, table: Table, own: Standing) -> int:
    """Return a standing's place, which is one more than the number of players who are ahead of it."""
    return 1 + await _count_standings(db, table, f"{_RANKED} AND {_rank_condition(table, '>', own)}")


async def _count_standings(db: Reader, table: Table, where: str) -> int:
    return await db.fetch_number(f"SELECT COUNT(*) FROM standings s WHERE {where}", *_table_args(table))


async def _place_by_rating(db: Reader, guild_id: int, rated: Rated) -> int:
    """Return a rating's place on its server. Provisional ratings do not count as being ahead."""
    sql = f"SELECT COUNT(*) FROM ratings r WHERE {_LISTED} AND {_HAS_PLACE} AND r.points > ?"
    return 1 + await db.fetch_number(sql, guild_id, rated.rating.points)


def _rank_condition(table: Table, operator: str, other: Standing) -> str:
    """Return an SQL condition that compares a row's rank with another standing's, in the order of `Table.rank`."""
    beaten = "s.beaten" if table.by_people else "0"
    return f"({beaten}, s.wins, -s.losses) {operator} {table.rank(other)}"


def _table_args(table: Table) -> tuple[int, int, str]:
    """Return the SQL parameters that pick out a table's rows of `standings`."""
    return table.guild_id, table.period, table.mode


def _standing_from(row: Row) -> Standing:
    """Build a standing from a row of `_SELECT_STANDINGS`. Its place is 1 until the caller works it out."""
    user_id, name, wins, losses, draws, beaten = row
    return Standing(1, Person(user_id, name or ""), Score(wins, losses, draws), beaten)


def _rated_from(row: Row) -> Rated:
    """Build a player's rating from a row of `_SELECT_RATINGS`. It has no place until the caller works it out."""
    user_id, name, *columns = row
    return Rated(None, Person(user_id, name or ""), store.rating_from(columns))

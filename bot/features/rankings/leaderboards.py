"""Reading the leaderboards. The banned and the erased are left out, though their rows stay."""

from itertools import zip_longest

from bot.core.paging import PAGE_SIZE, Page, page_within, shared_places
from bot.core.people import Action, Person
from bot.core.periods import Period
from bot.features.rankings import store
from bot.features.rankings.ratings import RIVALS_FOR_A_PLACE, Rated
from bot.features.rankings.standings import Leaderboard, RatingBoard, Season, Standing, Table
from bot.features.rankings.store import RATING
from bot.games.model.modes import MODES, Mode, Ranking
from bot.games.model.result import Score
from bot.games.store import barriers
from bot.storage import members
from bot.storage.backend import Row
from bot.storage.database import Reader

_IN_TABLE = f"s.guild_id = ? AND s.period = ? AND s.mode = ? AND {barriers.not_banned('s.user_id', 's.guild_id')}"
# Erased players leave the ranking. Their rows stay only so that a past season keeps its result.
_RANKED = f"{_IN_TABLE} AND s.user_id > 0"
_AT_ITS_END = f"""
    {_IN_TABLE} AND NOT EXISTS (SELECT 1 FROM dropouts d WHERE d.guild_id = s.guild_id AND d.month = s.period
                                AND d.user_id = s.user_id)
"""
_STANDINGS = f"""
    SELECT s.user_id, {members.name_column("s")},
           s.wins, s.losses, s.draws, s.beaten
    FROM standings s
"""
_CHAMPIONS_NAMED = 3

_NAMED = f"""
    r.guild_id = ? AND r.user_id > 0 AND r.wins + r.losses + r.draws > 0
    AND {barriers.not_banned("r.user_id", "r.guild_id")}
"""
_HAS_PLACE = f"r.rivals >= {RIVALS_FOR_A_PLACE}"
_RATINGS = f"""
    SELECT r.user_id, {members.name_column("r")}, {RATING}
    FROM ratings r WHERE {_NAMED}
"""


async def leaderboard(db: Reader, action: Action, mode: Mode, period: Period, page: int, seasons: int) -> Leaderboard:
    guild_id, caller = action.guild_id, action.person
    table = Table.current(guild_id, period, mode, db.now)
    own = await standing(db, table, caller.id)
    ahead = await _next_ahead(db, table, own) if own else None
    return Leaderboard(
        mode=mode,
        period=period,
        ends_at=period.span(db.now)[1],
        page=await standings_page(db, table, page),
        caller=caller,
        own=own,
        wins_to_move_up=table.wins_to_reach(own, ahead) if own and ahead else None,
        seasons=await seasons_before(db, guild_id, Period.MONTH.key(db.now), seasons),
        caller_is_banned=await barriers.is_banned(db, guild_id, caller.id),
    )


async def standings_page(db: Reader, table: Table, page: int) -> Page[Standing]:
    page, last = page_within(page, await _count(db, table, _RANKED))
    skipped = page * PAGE_SIZE
    lines = await _best(db, table, _RANKED, PAGE_SIZE, skipped)
    first_place = await _place_of(db, table, lines[0]) if skipped and lines else 1
    places = shared_places([table.rank(line) for line in lines], skipped=skipped, first_place=first_place)
    return Page([line._replace(place=place) for line, place in zip(lines, places, strict=True)], page, last)


async def standing(db: Reader, table: Table, user_id: int) -> Standing | None:
    found = await db.fetch_one(f"{_STANDINGS} WHERE {_IN_TABLE} AND s.user_id = ?", *_key(table), user_id)
    return _standing(found)._replace(place=await _place_of(db, table, _standing(found))) if found else None


async def seasons_before(db: Reader, guild_id: int, month: int, limit: int) -> list[Season]:
    seasons: list[Season] = []
    for table in await store.season_tables_before(db, guild_id, month) if limit else ():
        if season := await _season(db, table):
            seasons.append(season)
        if len(seasons) == limit:
            break
    return seasons


async def champions(db: Reader, season: Season) -> list[Person]:
    """All of them, without the erased."""
    level = f"{_RANKED} AND {_compared(season.table, '=', season.champions[0])}"
    return [
        _standing(row).player for row in await db.fetch(f"{_STANDINGS} WHERE {level} ORDER BY 1", *_key(season.table))
    ]


async def table_with_games(db: Reader, guild_id: int, period: Period) -> tuple[Mode, Period] | None:
    """For an empty one to point to: one of the same period if there is any."""
    for each in dict.fromkeys((period, Period.ALL)):
        for mode in MODES.values():
            if each is Period.ALL and mode.ranking is Ranking.RATING:
                has_games = bool(await db.fetch(f"{_RATINGS} LIMIT 1", guild_id))
            else:
                has_games = bool(await _best(db, Table.current(guild_id, each, mode, db.now), _RANKED, 1))
            if has_games:
                return mode, each
    return None


async def rating_board(db: Reader, action: Action, mode: Mode, page: int) -> RatingBoard:
    guild_id, own = action.guild_id, await rating_of(db, action.guild_id, action.person.id)
    to_move_up = None
    if own and own.place and own.place > 1:
        sql = f"SELECT MIN(r.points) FROM ratings r WHERE {_NAMED} AND {_HAS_PLACE} AND r.points > ?"
        to_move_up = await db.fetch_number(sql, guild_id, own.rating.points) - own.rating.points
    return RatingBoard(mode, await rating_ladder(db, guild_id, page), action.person, own, to_move_up)


async def rating_ladder(db: Reader, guild_id: int, page: int) -> Page[Rated]:
    """The provisional ones come below the rest, with no place."""
    page, last = page_within(page, await db.fetch_number(f"SELECT COUNT(*) FROM ratings r WHERE {_NAMED}", guild_id))
    sql, skipped = f"{_RATINGS} ORDER BY {_HAS_PLACE} DESC, r.points DESC, r.user_id LIMIT ? OFFSET ?", page * PAGE_SIZE
    lines = [_rated(row) for row in await db.fetch(sql, guild_id, PAGE_SIZE, skipped)]
    placed = [line for line in lines if line.rating.has_place]
    first_place = await _place_by_rating(db, guild_id, placed[0]) if skipped and placed else 1
    places = shared_places([line.rating.points for line in placed], skipped=skipped, first_place=first_place)
    return Page([line._replace(place=place) for line, place in zip_longest(lines, places)], page, last)


async def rating_of(db: Reader, guild_id: int, user_id: int) -> Rated | None:
    if not (found := await db.fetch_one(f"{_RATINGS} AND r.user_id = ?", guild_id, user_id)):
        return None
    line = _rated(found)
    return line._replace(place=await _place_by_rating(db, guild_id, line)) if line.rating.has_place else line


async def _season(db: Reader, table: Table) -> Season | None:
    """None if nobody who may be named won a game."""
    best = await _best(db, table, _AT_ITS_END, _CHAMPIONS_NAMED)
    if not best or not best[0].score.wins:
        return None
    named = [each for each in best if table.rank(each) == table.rank(best[0])]
    if len(named) < _CHAMPIONS_NAMED:
        return Season(table, named, more_champions=0)
    level = await _count(db, table, f"{_AT_ITS_END} AND {_compared(table, '=', best[0])}")
    return Season(table, named, more_champions=level - len(named))


async def _best(db: Reader, table: Table, where: str, limit: int, skipped: int = 0) -> list[Standing]:
    order = f"{'s.beaten DESC, ' if table.by_people else ''}s.wins DESC, s.losses, s.user_id"
    found = await db.fetch(
        f"{_STANDINGS} WHERE {where} ORDER BY {order} LIMIT ? OFFSET ?", *_key(table), limit, skipped
    )
    return [_standing(row) for row in found]


async def _next_ahead(db: Reader, table: Table, own: Standing) -> Standing | None:
    return next(iter(await _best(db, table, _RANKED, 1, own.place - 2)), None) if own.place > 1 else None


async def _place_of(db: Reader, table: Table, line: Standing) -> int:
    return 1 + await _count(db, table, f"{_RANKED} AND {_compared(table, '>', line)}")


async def _count(db: Reader, table: Table, where: str) -> int:
    return await db.fetch_number(f"SELECT COUNT(*) FROM standings s WHERE {where}", *_key(table))


async def _place_by_rating(db: Reader, guild_id: int, line: Rated) -> int:
    sql = f"SELECT COUNT(*) FROM ratings r WHERE {_NAMED} AND {_HAS_PLACE} AND r.points > ?"
    return 1 + await db.fetch_number(sql, guild_id, line.rating.points)


def _compared(table: Table, sign: str, line: Standing) -> str:
    """`Table.rank` as a condition."""
    return f"({'s.beaten' if table.by_people else 0}, s.wins, -s.losses) {sign} {table.rank(line)}"


def _key(table: Table) -> tuple[int, int, str]:
    return table.guild_id, table.period, table.mode


def _standing(row: Row) -> Standing:
    """In first place, until the caller knows better."""
    user_id, name, wins, losses, draws, beaten = row
    return Standing(1, Person(user_id, name or ""), Score(wins, losses, draws), beaten)


def _rated(row: Row) -> Rated:
    user_id, name, *columns = row
    return Rated(None, Person(user_id, name or ""), store.rating_from(columns))

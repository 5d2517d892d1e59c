"""The sums over finished games: standings, careers and the score between two players."""

from bot.models.career import Career, Score
from bot.models.people import Person
from bot.models.ranking import PAGE_SIZE, Page, Season, Standing, page_within, shared_places
from bot.storage.backend import Queries, Row, placeholders

_CAREER = (*Score._fields, *Career._fields[1:])
_SAVE_CAREER = f"""
    INSERT INTO careers (user_id, guild_id, {", ".join(_CAREER)}, version)
    VALUES ({placeholders(len(_CAREER) + 3)})
    ON CONFLICT (user_id, guild_id) DO UPDATE SET {", ".join(f"{each} = excluded.{each}" for each in _CAREER)},
        version = CASE WHEN careers.version + 1 = excluded.version THEN excluded.version END
"""
_ADD_SCORE = "wins = t.wins + excluded.wins, losses = t.losses + excluded.losses, draws = t.draws + excluded.draws"
_ADD_RIVALRY = f"""
    INSERT INTO rivalries AS t VALUES (?, ?, ?, ?, ?, ?)
    ON CONFLICT (user_id, guild_id, rival_id) DO UPDATE SET {_ADD_SCORE}
"""
_ADD_STANDING = f"""
    INSERT INTO standings AS t VALUES (?, ?, ?, ?, ?, ?, 0)
    ON CONFLICT (user_id, guild_id, period) DO UPDATE SET {_ADD_SCORE}
"""
_COUNT_CONQUEST = """
    UPDATE standings SET beaten = beaten + 1 WHERE user_id = ? AND guild_id = ? AND period = ? AND NOT EXISTS (
        SELECT 1 FROM conquests c
        WHERE c.user_id = standings.user_id AND c.guild_id = standings.guild_id
          AND c.period = standings.period AND c.rival_id = ?
    )
"""
_TAKE_SCORE = "wins = wins - ?, losses = losses - ?, draws = draws - ?"
_NO_GAMES = "wins + losses + draws = 0"
_ONE_RIVALRY = "user_id = ? AND guild_id = ? AND rival_id = ?"
_ONE_STANDING = "user_id = ? AND guild_id = ? AND period = ?"
# A banned player's rows stay as they are, for the day when the ban is lifted.
_LADDER = """
    s.guild_id = ? AND s.period = ?
    AND NOT EXISTS (SELECT 1 FROM bans b WHERE b.user_id = s.user_id AND b.guild_id = s.guild_id)
"""
_STANDINGS = f"""
    SELECT s.user_id, (SELECT name FROM members m WHERE m.user_id = s.user_id AND m.guild_id = s.guild_id),
           s.wins, s.losses, s.draws, s.beaten
    FROM standings s WHERE {_LADDER}
"""
_BEST_FIRST = "ORDER BY s.wins DESC, s.losses, s.user_id LIMIT ? OFFSET ?"
# Erased players leave the ranking. Their rows stay only so that a past season keeps its result.
_RANKED = f"SELECT COUNT(*) FROM standings s WHERE {_LADDER} AND s.user_id > 0"
_LEVEL_WITH = f"SELECT COUNT(*) FROM standings s WHERE {_LADDER} AND s.wins = ? AND s.losses = ?"
_CHAMPIONS_NAMED = 3


class RecordQueries(Queries):
    async def career(self, guild_id: int, user_id: int) -> Career:
        career, _ = await self.career_and_version(guild_id, user_id)
        return career

    async def career_and_version(self, guild_id: int, user_id: int) -> tuple[Career, int]:
        sql = f"SELECT {', '.join(_CAREER)}, version FROM careers WHERE user_id = ? AND guild_id = ?"
        for wins, losses, draws, *figures, earned, catalogue, version in await self._fetch(sql, user_id, guild_id):
            return Career._make((Score(wins, losses, draws), *figures, tuple(earned.split()), catalogue)), version
        return Career(), 0

    def save_career(self, guild_id: int, user_id: int, career: Career, version: int) -> None:
        """`version` is the one that was read."""
        score, *figures, achievements, catalogue = career
        self._write(_SAVE_CAREER, user_id, guild_id, *score, *figures, " ".join(achievements), catalogue, version + 1)

    async def rivalry(self, guild_id: int, user_id: int, rival_id: int) -> Score:
        sql = "SELECT wins, losses, draws FROM rivalries WHERE user_id = ? AND guild_id = ? AND rival_id = ?"
        found = await self._fetch(sql, user_id, guild_id, rival_id)
        return Score(*found[0]) if found else Score()

    def add_to_rivalry(self, guild_id: int, user_id: int, rival_id: int, result: Score) -> None:
        self._write(_ADD_RIVALRY, user_id, guild_id, rival_id, *result)

    def add_to_standings(self, guild_id: int, periods: list[int], user_id: int, result: Score) -> None:
        for period in periods:
            self._write(_ADD_STANDING, user_id, guild_id, period, *result)

    def add_conquest(self, guild_id: int, periods: list[int], user_id: int, rival_id: int) -> None:
        for sql in (_COUNT_CONQUEST, "INSERT INTO conquests VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING"):
            for period in periods:
                self._write(sql, user_id, guild_id, period, rival_id)

    def take_from_rivalry(self, guild_id: int, user_id: int, rival_id: int, result: Score) -> None:
        key = user_id, guild_id, rival_id
        self._write(f"UPDATE rivalries SET {_TAKE_SCORE} WHERE {_ONE_RIVALRY}", *result, *key)
        self._write(f"DELETE FROM rivalries WHERE {_ONE_RIVALRY} AND {_NO_GAMES}", *key)

    def take_from_standings(self, guild_id: int, periods: list[int], user_id: int, result: Score) -> None:
        for period in periods:
            key = user_id, guild_id, period
            self._write(f"UPDATE standings SET {_TAKE_SCORE} WHERE {_ONE_STANDING}", *result, *key)
            self._write(f"DELETE FROM standings WHERE {_ONE_STANDING} AND {_NO_GAMES}", *key)

    def take_conquest(self, guild_id: int, periods: list[int], user_id: int, rival_id: int) -> None:
        """The count goes down even if the row is gone, as it is once the rival has been erased."""
        for period in periods:
            key = user_id, guild_id, period
            self._write(f"UPDATE standings SET beaten = beaten - 1 WHERE {_ONE_STANDING}", *key)
            self._write(f"DELETE FROM conquests WHERE {_ONE_STANDING} AND rival_id = ?", *key, rival_id)

    def clear_standings(self, guild_id: int) -> None:
        # By way of the standings, since no index finds a server's conquests.
        ranked = "SELECT user_id FROM standings WHERE guild_id = ? AND period = 0"
        self._write(f"DELETE FROM conquests WHERE user_id IN ({ranked}) AND guild_id = ?", guild_id, guild_id)
        self._write("DELETE FROM standings WHERE guild_id = ?", guild_id)

    async def ladder(self, guild_id: int, period: int, page: int) -> Page[Standing]:
        page, last = page_within(page, await self._number(_RANKED, guild_id, period))
        skipped = page * PAGE_SIZE
        sql = f"{_STANDINGS} AND s.user_id > 0 {_BEST_FIRST}"
        lines = [_standing(row) for row in await self._fetch(sql, guild_id, period, PAGE_SIZE, skipped)]
        first_place = await self._place_of(guild_id, period, lines[0]) if skipped and lines else 1
        places = shared_places([line.score.for_ranking for line in lines], skipped=skipped, first_place=first_place)
        return Page([line._replace(place=place) for line, place in zip(lines, places, strict=True)], page, last)

    async def standing(self, guild_id: int, period: int, user_id: int) -> Standing | None:
        found = await self._fetch(f"{_STANDINGS} AND s.user_id = ?", guild_id, period, user_id)
        if not found:
            return None
        line = _standing(found[0])
        return line._replace(place=await self._place_of(guild_id, period, line))

    async def seasons_before(self, guild_id: int, month: int, limit: int) -> list[Season]:
        seasons: list[Season] = []
        while len(seasons) < limit:
            sql = "SELECT COALESCE(MAX(period), 0) FROM standings WHERE guild_id = ? AND period < ?"
            month = await self._number(sql, guild_id, month)
            if month <= 0:  # all time and the weeks are stored below the months
                break
            if season := await self._season(guild_id, month):
                seasons.append(season)
        return seasons

    async def _season(self, guild_id: int, month: int) -> Season | None:
        """None if nobody who may be named won a game."""
        found = await self._fetch(f"{_STANDINGS} {_BEST_FIRST}", guild_id, month, _CHAMPIONS_NAMED, 0)
        best = [_standing(row) for row in found]
        if not best or not best[0].score.wins:
            return None
        named = [each for each in best if each.score.for_ranking == best[0].score.for_ranking]
        if len(named) < _CHAMPIONS_NAMED:
            return Season(month, named)
        champions = await self._number(_LEVEL_WITH, guild_id, month, *best[0].score.for_ranking)
        return Season(month, named, more_champions=champions - len(named))

    async def _place_of(self, guild_id: int, period: int, standing: Standing) -> int:
        wins, losses = standing.score.for_ranking
        ahead = await self._number(
            f"SELECT ({_RANKED} AND s.wins > ?) + ({_RANKED} AND s.wins = ? AND s.losses < ?)",
            *(guild_id, period, wins),
            *(guild_id, period, wins, losses),
        )
        return ahead + 1


def _standing(row: Row) -> Standing:
    """In first place, until the caller knows better."""
    user_id, name, wins, losses, draws, beaten = row
    return Standing(1, Person(user_id, name or ""), Score(wins, losses, draws), beaten)

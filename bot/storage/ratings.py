"""Tactics ratings, and the games that they follow from."""

from typing import NamedTuple

from bot.models.career import Score
from bot.models.credit import Credit
from bot.models.modes import Mode
from bot.models.people import Person
from bot.models.ranking import PAGE_SIZE, Page, page_within, shared_places
from bot.models.rating import RIVALS_FOR_A_PLACE, Rated, RatedGame, Rating
from bot.storage.backend import Queries, Row

_COLUMNS = "mu, sigma, wins, losses, draws, rivals"
# As with a match, the version is NULL, and so refused, both if the row has changed and if it is gone.
_REPLACE = """
    INSERT INTO ratings VALUES (
        ?, ?, ?, ?, ?, ?, ?, ?, ?, (SELECT version + 1 FROM ratings WHERE user_id = ? AND guild_id = ? AND version = ?)
    )
    ON CONFLICT (user_id, guild_id) DO UPDATE
    SET mu = excluded.mu, sigma = excluded.sigma, wins = excluded.wins, losses = excluded.losses,
        draws = excluded.draws, rivals = excluded.rivals, points = excluded.points,
        version = CASE WHEN ratings.version + 1 = excluded.version THEN excluded.version END
"""
# Erased players keep their rows, under an alias, so that an import comes to the same ratings for everybody else.
_NAMED = """
    r.guild_id = ? AND r.user_id > 0
    AND NOT EXISTS (SELECT 1 FROM bans b WHERE b.user_id = r.user_id AND b.guild_id = r.guild_id)
"""
_PLACED = f"{_NAMED} AND r.rivals >= {RIVALS_FOR_A_PLACE}"
_LINES = f"""
    SELECT r.user_id, (SELECT name FROM members m WHERE m.user_id = r.user_id AND m.guild_id = r.guild_id), {_COLUMNS}
    FROM ratings r
"""
_RATED = f"era = ? AND mode = '{Mode.TACTICS}' AND status = 'finished' AND unranked IS NULL"
_FOR_BOTH = f"'{Credit.FULL}', '{Credit.PLAIN_WIN}'"
# "+ 0" keeps the planner off a walk through all the server's games.
_HAVE_MET = f"""
    SELECT 1 FROM matches
    WHERE (challenger_id = ? AND opponent_id = ? OR challenger_id = ? AND opponent_id = ?)
      AND guild_id + 0 = ? AND {_RATED} AND credit IN ({_FOR_BOTH})
    LIMIT 1
"""
_GAMES = f"""
    SELECT challenger_id, opponent_id, winner, credit FROM matches
    WHERE guild_id = ? AND {_RATED} AND credit IN ({_FOR_BOTH}, '{Credit.LOSS_ONLY}') AND id <> ?
    ORDER BY COALESCE(booked_at, ended_at), id
"""


class Stored(NamedTuple):
    rating: Rating = Rating()
    version: int = 0


class RatingQueries(Queries):
    async def of(self, guild_id: int, user_id: int) -> Stored:
        sql = f"SELECT {_COLUMNS}, version FROM ratings WHERE user_id = ? AND guild_id = ?"
        for *columns, version in await self._fetch(sql, user_id, guild_id):
            return Stored(_rating(columns), version)
        return Stored()

    async def all_of(self, guild_id: int) -> dict[int, Stored]:
        found = await self._fetch(f"SELECT user_id, {_COLUMNS}, version FROM ratings WHERE guild_id = ?", guild_id)
        return {user_id: Stored(_rating(columns), version) for user_id, *columns, version in found}

    def save(self, guild_id: int, user_id: int, rating: Rating, version: int) -> None:
        """`version` is the one that was read."""
        row = user_id, guild_id, rating.mu, rating.sigma, *rating.score, rating.rivals, rating.points
        if version:
            self._write(_REPLACE, *row, user_id, guild_id, version)
        else:
            self._write("INSERT INTO ratings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 1)", *row)

    def clear(self, guild_id: int) -> None:
        self._write("DELETE FROM ratings WHERE guild_id = ?", guild_id)

    async def have_met(self, guild_id: int, era: int, pair: tuple[int, int]) -> bool:
        """In a rated game that counted for both."""
        return bool(await self._fetch(_HAVE_MET, *pair, *reversed(pair), guild_id, era))

    async def games_without(self, guild_id: int, era: int, match_id: int) -> list[RatedGame]:
        """In the order in which they were rated."""
        found = await self._fetch(_GAMES, guild_id, era, match_id)
        return [RatedGame((first, second), winner, Credit(credit)) for first, second, winner, credit in found]

    async def ladder(self, guild_id: int, page: int) -> Page[Rated]:
        placed = await self._number(f"SELECT COUNT(*) FROM ratings r WHERE {_PLACED}", guild_id)
        page, last = page_within(page, placed)
        sql = f"{_LINES} WHERE {_PLACED} ORDER BY r.points DESC, r.user_id LIMIT ? OFFSET ?"
        skipped = page * PAGE_SIZE
        lines = [_line(row) for row in await self._fetch(sql, guild_id, PAGE_SIZE, skipped)]
        first_place = await self._place_of(guild_id, lines[0]) if skipped and lines else 1
        places = shared_places([line.rating.points for line in lines], skipped=skipped, first_place=first_place)
        return Page([line._replace(place=place) for line, place in zip(lines, places, strict=True)], page, last)

    async def line_of(self, guild_id: int, user_id: int) -> Rated | None:
        for row in await self._fetch(f"{_LINES} WHERE {_NAMED} AND r.user_id = ?", guild_id, user_id):
            line = _line(row)
            if line.rating.score.games:
                return line._replace(place=await self._place_of(guild_id, line)) if line.rating.has_place else line
        return None

    async def _place_of(self, guild_id: int, line: Rated) -> int:
        sql = f"SELECT COUNT(*) FROM ratings r WHERE {_PLACED} AND r.points > ?"
        return 1 + await self._number(sql, guild_id, line.rating.points)


def _rating(columns: Row) -> Rating:
    mu, sigma, wins, losses, draws, rivals = columns
    return Rating(mu, sigma, Score(wins, losses, draws), rivals)


def _line(row: Row) -> Rated:
    user_id, name, *columns = row
    return Rated(None, Person(user_id, name or ""), _rating(columns))

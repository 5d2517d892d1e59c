"""The stored sums over finished games: standings, ratings and careers. Each can be counted again from the games."""

from collections.abc import Mapping, Sequence
from typing import Annotated

from msgspec import Meta

from bot.core.periods import Period
from bot.features.rankings.model import Career, Table
from bot.features.rankings.ratings import RatedGame, Rating
from bot.games.model.modes import CLASSIC, usual_mode
from bot.games.model.result import Score
from bot.games.store import results
from bot.storage import members
from bot.storage.backend import Row, placeholders
from bot.storage.database import Reader, Transaction
from bot.storage.export import Count, ExportRecord, Id, Text

Month = Annotated[int, Meta(ge=200001, le=899912)]  # like 202612

SERVERS_WITH_RESETS = "SELECT guild_id FROM eras"
RATING_COLUMNS = "mu, sigma, wins, losses, draws, rivals"

_CAREER_COLUMNS = (*Score._fields, *Career._fields[1:])  # a career's first field, its score, takes three columns
_SAVE_CAREER = f"""
    INSERT INTO careers (user_id, guild_id, {", ".join(_CAREER_COLUMNS)})
    VALUES ({placeholders(len(_CAREER_COLUMNS) + 2)})
    ON CONFLICT (user_id, guild_id) DO UPDATE SET {", ".join(f"{name} = excluded.{name}" for name in _CAREER_COLUMNS)}
"""
_ADD_STANDING = """
    INSERT INTO standings AS t VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (user_id, guild_id, period, mode) DO UPDATE
    SET wins = t.wins + excluded.wins, losses = t.losses + excluded.losses, draws = t.draws + excluded.draws,
        beaten = t.beaten + excluded.beaten
"""
_SAVE_RATING = """
    INSERT INTO ratings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (user_id, guild_id) DO UPDATE
    SET mu = excluded.mu, sigma = excluded.sigma, wins = excluded.wins, losses = excluded.losses,
        draws = excluded.draws, rivals = excluded.rivals, points = excluded.points
"""


async def reset_count(db: Reader, guild_id: int) -> int:
    """Return how often a server's rankings have been reset. The SQL calls this count `era`."""
    return await db.fetch_number("SELECT era FROM eras WHERE guild_id = ?", guild_id)


async def save_reset(tx: Transaction, guild_id: int, new_reset_count: int) -> None:
    """Save a server's new count of resets, and delete its standings and ratings."""
    sql = "INSERT INTO eras VALUES (?, ?) ON CONFLICT (guild_id) DO UPDATE SET era = excluded.era"
    await tx.execute(sql, guild_id, new_reset_count)
    for table in ("standings", "ratings"):
        await tx.execute(f"DELETE FROM {table} WHERE guild_id = ?", guild_id)


async def season_tables_before(db: Reader, guild_id: int, month: int) -> list[Table]:
    """Return the table that decides the champions, for each earlier month with any standings, the latest first."""
    # This steps from month to month along the index, without reading their rows. All time and the weeks have keys of 0
    # and below.
    sql = """
        WITH RECURSIVE months (period) AS (
            SELECT MAX(period) FROM standings WHERE guild_id = ? AND period < ?
            UNION ALL
            SELECT (SELECT MAX(s.period) FROM standings s WHERE s.guild_id = ? AND s.period < months.period)
            FROM months WHERE period > 0
        )
        SELECT period, mode FROM months LEFT JOIN seasons ON guild_id = ? AND month = period
        WHERE period > 0 ORDER BY period DESC
    """
    rows = await db.fetch(sql, guild_id, month, guild_id, guild_id)
    # A month with no stored mode is from an earlier release, which went by wins in Classic.
    return [Table(guild_id, period, mode or CLASSIC.key, by_people=mode is not None) for period, mode in rows]


async def save_season_mode(tx: Transaction, guild_id: int, month: int) -> None:
    """Save the server's present mode as the one whose table decides this month's champions."""
    mode = usual_mode(await members.settings(tx, guild_id))
    sql = "INSERT INTO seasons VALUES (?, ?, ?) ON CONFLICT (guild_id, month) DO UPDATE SET mode = excluded.mode"
    await tx.execute(sql, guild_id, month, mode.key)


async def careers(db: Reader, guild_id: int, *user_ids: int) -> list[Career]:
    """Return these players' careers on a server, in the order given. Whoever has none gets an empty one."""
    where = f"user_id IN ({placeholders(len(user_ids))}) AND guild_id = ?"
    sql = f"SELECT user_id, {', '.join(_CAREER_COLUMNS)} FROM careers WHERE {where}"
    by_player = {}
    for row in await db.fetch(sql, *user_ids, guild_id):
        user_id, wins, losses, draws, *figures, achievements, catalogue = row
        score = Score(wins, losses, draws)
        by_player[user_id] = Career._make((score, *figures, tuple(achievements.split()), catalogue))
    return [by_player.get(user_id, Career()) for user_id in user_ids]


async def save_careers(tx: Transaction, guild_id: int, by_player: Mapping[int, Career]) -> None:
    """Save careers by user id. The score takes three columns, and the achievements one, with spaces between."""
    rows = []
    for user_id, career in by_player.items():
        score, *figures, achievements, catalogue = career
        rows.append((user_id, guild_id, *score, *figures, " ".join(achievements), catalogue))
    await tx.execute_many(_SAVE_CAREER, rows)


async def players_with_catalogue(db: Reader, guild_id: int, catalogue: str) -> list[int]:
    """Return the ids of the players on a server whose careers have this value as their `catalogue`."""
    rows = await db.fetch("SELECT user_id FROM careers WHERE guild_id = ? AND catalogue = ?", guild_id, catalogue)
    return [user_id for (user_id,) in rows]


async def add_to_standings(tx: Transaction, rows: Sequence[Row]) -> None:
    """Add to players' standings, making any that do not exist.

    A row holds a user id, a server's id, a period's key and a mode's, then the wins, losses, draws and people beaten.
    """
    await tx.execute_many(_ADD_STANDING, rows)


async def rebuild_rated_standings(tx: Transaction, guild_id: int, period: Period) -> None:
    """Count the present week's or month's standings of the rated modes afresh, from the games."""
    key = period.key(tx.now)
    delete = f"DELETE FROM standings WHERE guild_id = ? AND period = ? AND {results.IS_RATED}"
    await tx.execute(delete, guild_id, key)
    scores = results.rated_scores(guild_id, await reset_count(tx, guild_id), period.span(tx.now))
    columns = f"user_id, guild_id, {key}, mode, wins, losses, draws, beaten"
    await tx.execute(f"INSERT INTO standings SELECT {columns} FROM ({scores.sql}) AS scores", *scores.args)


async def drop_empty_standings(tx: Transaction, guild_id: int, user_id: int) -> None:
    """Delete a player's standings that hold no game, as a void can leave them."""
    sql = "DELETE FROM standings WHERE user_id = ? AND guild_id = ? AND wins + losses + draws <= 0"
    await tx.execute(sql, user_id, guild_id)


async def ratings(db: Reader, guild_id: int, *user_ids: int) -> dict[int, Rating]:
    """Return a server's stored ratings by user id: those of these players, or everybody's if none is given."""
    sql = f"SELECT user_id, {RATING_COLUMNS} FROM ratings WHERE guild_id = ?"
    if user_ids:
        sql += f" AND user_id IN ({placeholders(len(user_ids))})"
    rows = await db.fetch(sql, guild_id, *user_ids)
    return {user_id: rating_from(columns) for user_id, *columns in rows}


def rating_from(columns: Row) -> Rating:
    """Build a rating from the values of `RATING_COLUMNS`."""
    mu, sigma, wins, losses, draws, rivals = columns
    return Rating(mu, sigma, Score(wins, losses, draws), rivals)


async def save_ratings(tx: Transaction, guild_id: int, by_player: Mapping[int, Rating]) -> None:
    """Save ratings by user id. Their points are stored too, for the leaderboard to sort by."""
    rows = [
        (user_id, guild_id, rating.mu, rating.sigma, *rating.score, rating.rivals, rating.points)
        for user_id, rating in by_player.items()
    ]
    await tx.execute_many(_SAVE_RATING, rows)


async def rated_games(db: Reader, guild_id: int, reset_count: int, since: float) -> dict[int, RatedGame]:
    """Return a server's rated games since that time by their ids, in the order in which they were rated."""
    return {
        game.id: RatedGame(game.player_ids, game.winner, game.credit, game.discount, Period.MONTH.key(game.ended_at))
        for game in await results.rated_results(db, guild_id, reset_count, since)
    }


async def own_data(db: Reader, user_id: int) -> dict[str, object]:
    """Return a person's profile, career and rating on each server, for the download of their data."""
    servers = []
    for guild_id, profile in (await members.own_profiles(db, user_id)).items():
        [career] = await careers(db, guild_id, user_id)
        server = {**profile, **career._asdict(), "score": career.score._asdict()}
        rating = (await ratings(db, guild_id, user_id)).get(user_id)
        if rating and rating.score.games:
            server["rating"] = {**rating._asdict(), "score": rating.score._asdict(), "points": rating.points}
        servers.append(server)
    return {"servers": servers}


class ExportedResetCount(ExportRecord, tag="era"):
    """The number of times that a server's rankings have been reset."""

    table = "eras"

    guild_id: Id
    era: Count = 0  # the count of resets, under the name that it is stored and exported with


class ExportedSeason(ExportRecord, tag="season"):
    """The mode whose table decides a month's champions on a server."""

    table = "seasons"

    guild_id: Id
    month: Month
    mode: Text

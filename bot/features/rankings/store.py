"""The sums over finished games: standings, ratings and careers. Each can be counted again from the games."""

from collections.abc import Mapping, Sequence
from typing import Annotated, NamedTuple

from msgspec import Meta

from bot.features.rankings.careers import Career
from bot.features.rankings.ratings import NO_WEIGHT, RatedGame, Rating
from bot.features.rankings.standings import Period, Table
from bot.games.model.match import Match
from bot.games.model.modes import CLASSIC, Ranking, keys_ranked_by, usual_mode
from bot.games.model.origin import Unranked
from bot.games.model.result import Credit, Score
from bot.games.store.matches import COUNTS_FOR_BOTH
from bot.storage import members
from bot.storage.backend import Row, placeholders
from bot.storage.database import Reader, Transaction
from bot.storage.export import Count, ExportRecord, Id, Text
from engine.cards import Seat, other

Month = Annotated[int, Meta(ge=200001, le=899912)]

_CAREER = (*Score._fields, *Career._fields[1:])
_SAVE_CAREER = f"""
    INSERT INTO careers (user_id, guild_id, {", ".join(_CAREER)}) VALUES ({placeholders(len(_CAREER) + 2)})
    ON CONFLICT (user_id, guild_id) DO UPDATE SET {", ".join(f"{each} = excluded.{each}" for each in _CAREER)}
"""
_ADD_STANDING = """
    INSERT INTO standings AS t VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (user_id, guild_id, period, mode) DO UPDATE
    SET wins = t.wins + excluded.wins, losses = t.losses + excluded.losses, draws = t.draws + excluded.draws,
        beaten = t.beaten + excluded.beaten
"""
RATING = "mu, sigma, wins, losses, draws, rivals"
_SAVE_RATING = """
    INSERT INTO ratings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (user_id, guild_id) DO UPDATE
    SET mu = excluded.mu, sigma = excluded.sigma, wins = excluded.wins, losses = excluded.losses,
        draws = excluded.draws, rivals = excluded.rivals, points = excluded.points
"""
_RANKED_PAIR = f"""
    challenger_id = ? AND opponent_id = ? AND guild_id = ? AND era = ? AND unranked IS NULL AND {COUNTS_FOR_BOTH}
    AND discount < {NO_WEIGHT}
"""
COUNTED = f"status = 'finished' AND credit IN ('{Credit.FULL}', '{Credit.PLAIN_WIN}', '{Credit.LOSS_ONLY}')"
_IN_ORDER = "COALESCE(booked_at, ended_at)"


class Booked(NamedTuple):
    """As much of a game as a streak needs."""

    id: int
    seat: Seat
    winner: Seat | None
    credit: Credit
    unranked: str | None
    moved: bool


async def reset_count(db: Reader, guild_id: int) -> int:
    return await db.fetch_number("SELECT era FROM eras WHERE guild_id = ?", guild_id)


async def set_reset_count(tx: Transaction, guild_id: int, number: int) -> None:
    sql = "INSERT INTO eras VALUES (?, ?) ON CONFLICT (guild_id) DO UPDATE SET era = excluded.era"
    await tx.execute(sql, guild_id, number)
    for table in ("standings", "ratings"):
        await tx.execute(f"DELETE FROM {table} WHERE guild_id = ?", guild_id)


async def season_tables_before(db: Reader, guild_id: int, month: int) -> list[Table]:
    """Return the table that gives the crown, for each earlier month with any standings, the latest first."""
    # From month to month along the index, without reading their rows. All time and the weeks are stored below them.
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
    found = await db.fetch(sql, guild_id, month, guild_id, guild_id)
    return [Table(guild_id, period, mode or CLASSIC.key, by_people=mode is not None) for period, mode in found]


async def note_season(tx: Transaction, guild_id: int, month: int) -> None:
    """The month's crown is for the server's mode as it is now."""
    sql = "INSERT INTO seasons VALUES (?, ?, ?) ON CONFLICT (guild_id, month) DO UPDATE SET mode = excluded.mode"
    await tx.execute(sql, guild_id, month, usual_mode(await members.settings(tx, guild_id)).key)


async def careers(db: Reader, guild_id: int, *user_ids: int) -> list[Career]:
    where = f"user_id IN ({placeholders(len(user_ids))}) AND guild_id = ?"
    sql = f"SELECT user_id, {', '.join(_CAREER)} FROM careers WHERE {where}"
    found = {
        user_id: Career._make((Score(wins, losses, draws), *figures, tuple(earned.split()), catalogue))
        for user_id, wins, losses, draws, *figures, earned, catalogue in await db.fetch(sql, *user_ids, guild_id)
    }
    return [found.get(user_id, Career()) for user_id in user_ids]


async def save_careers(tx: Transaction, guild_id: int, by_player: Mapping[int, Career]) -> None:
    rows = [
        (user_id, guild_id, *score, *figures, " ".join(achievements), catalogue)
        for user_id, (score, *figures, achievements, catalogue) in by_player.items()
    ]
    await tx.execute_many(_SAVE_CAREER, rows)


async def players_marked(db: Reader, guild_id: int, catalogue: str) -> list[int]:
    found = await db.fetch("SELECT user_id FROM careers WHERE guild_id = ? AND catalogue = ?", guild_id, catalogue)
    return [user_id for (user_id,) in found]


async def games_of(db: Reader, guild_id: int, user_id: int) -> list[Booked]:
    """Those that count, in the order in which they were booked."""
    rest = f"guild_id = ? AND {COUNTED} AND day IS NULL AND COALESCE(unranked, '') <> '{Unranked.WALKOVER}'"
    sql = f"""
        SELECT {_IN_ORDER}, id, 0, winner, credit, unranked, challenger_moved
        FROM matches WHERE challenger_id = ? AND {rest}
        UNION ALL
        SELECT {_IN_ORDER}, id, 1, winner, credit, unranked, opponent_moved
        FROM matches WHERE opponent_id = ? AND {rest}
        ORDER BY 1, 2
    """
    return [
        Booked(match_id, seat, winner, Credit(credit), unranked, bool(moved))
        for _, match_id, seat, winner, credit, unranked, moved in await db.fetch(sql, *[user_id, guild_id] * 2)
    ]


async def add_to_standings(tx: Transaction, rows: Sequence[tuple[int, int, int, str, int, int, int, int]]) -> None:
    """Each has a player, a server, a period and a mode, and then the wins, losses, draws and people beaten to add."""
    await tx.execute_many(_ADD_STANDING, rows)


async def count_rated_standings(tx: Transaction, guild_id: int, period: Period) -> None:
    """The present week's or month's, afresh from the games."""
    rated, key = f"mode IN ({keys_ranked_by(Ranking.RATING)})", period.key(tx.now)
    await tx.execute(f"DELETE FROM standings WHERE guild_id = ? AND period = ? AND {rated}", guild_id, key)
    games = (
        f"guild_id = ? AND ended_at >= ? AND ended_at < ? AND era = ? AND unranked IS NULL AND {COUNTED} AND {rated}"
    )
    sql = f"""
        INSERT INTO standings
        SELECT me, guild_id, {key}, mode, COUNT(CASE WHEN winner = seat THEN 1 END),
               COUNT(CASE WHEN winner <> seat THEN 1 END), COUNT(CASE WHEN winner IS NULL THEN 1 END),
               COUNT(DISTINCT CASE WHEN winner = seat THEN rival END)
        FROM (
            SELECT challenger_id AS me, opponent_id AS rival, 0 AS seat, guild_id, mode, winner, credit
            FROM matches WHERE {games}
            UNION ALL SELECT opponent_id, challenger_id, 1, guild_id, mode, winner, credit FROM matches WHERE {games}
        ) AS results
        WHERE credit <> '{Credit.LOSS_ONLY}' OR winner <> seat GROUP BY me, guild_id, mode
    """
    await tx.execute(sql, *[guild_id, *period.span(tx.now), await reset_count(tx, guild_id)] * 2)


async def drop_empty_standings(tx: Transaction, guild_id: int, user_id: int) -> None:
    sql = "DELETE FROM standings WHERE user_id = ? AND guild_id = ? AND wins + losses + draws <= 0"
    await tx.execute(sql, user_id, guild_id)


async def has_another_win(db: Reader, match: Match, winner: Seat, span: tuple[float, float]) -> bool:
    """In the same mode, over the same opponent, and within that time."""
    assert match.result
    others = "id <> ? AND ended_at >= ? AND ended_at < ?"
    win = f"SELECT 1 FROM matches WHERE {_RANKED_PAIR} AND mode = ? AND {others}"
    pair = match.players[winner].id, match.players[other(winner)].id
    rest = match.place.guild_id, match.result.reset_count, match.terms.mode.key, match.id, *span
    sql = f"{win} AND winner = 0 UNION ALL {win} AND winner = 1 LIMIT 1"
    return bool(await db.fetch(sql, *pair, *rest, *reversed(pair), *rest))


async def ratings(db: Reader, guild_id: int, *user_ids: int) -> dict[int, Rating]:
    """Of everybody who has one, unless some are named."""
    named = f"AND user_id IN ({placeholders(len(user_ids))})" if user_ids else ""
    found = await db.fetch(f"SELECT user_id, {RATING} FROM ratings WHERE guild_id = ? {named}", guild_id, *user_ids)
    return {user_id: rating_from(columns) for user_id, *columns in found}


def rating_from(columns: Row) -> Rating:
    mu, sigma, wins, losses, draws, rivals = columns
    return Rating(mu, sigma, Score(wins, losses, draws), rivals)


async def save_ratings(tx: Transaction, guild_id: int, by_player: Mapping[int, Rating]) -> None:
    rows = [
        (user_id, guild_id, each.mu, each.sigma, *each.score, each.rivals, each.points)
        for user_id, each in by_player.items()
    ]
    await tx.execute_many(_SAVE_RATING, rows)


async def have_met(db: Reader, guild_id: int, reset_count: int, pair: tuple[int, int]) -> bool:
    """In a rated game that counted for both."""
    met = f"SELECT 1 FROM matches WHERE {_RANKED_PAIR} AND mode IN ({keys_ranked_by(Ranking.RATING)})"
    return bool(
        await db.fetch(
            f"{met} UNION ALL {met} LIMIT 1", *pair, guild_id, reset_count, *reversed(pair), guild_id, reset_count
        )
    )


async def meetings_within(
    db: Reader, guild_id: int, reset_count: int, pair: tuple[int, int], span: tuple[float, float]
) -> int:
    """Rated games that counted for both."""
    rated = f"mode IN ({keys_ranked_by(Ranking.RATING)}) AND ended_at >= ? AND ended_at < ?"
    met, rest = f"SELECT COUNT(*) FROM matches WHERE {_RANKED_PAIR} AND {rated}", (guild_id, reset_count, *span)
    return await db.fetch_number(f"SELECT ({met}) + ({met})", *pair, *rest, *reversed(pair), *rest)


async def rated_games(db: Reader, guild_id: int, reset_count: int, since: float) -> dict[int, RatedGame]:
    """By id, in the order in which they were rated."""
    sql = f"""
        SELECT id, challenger_id, opponent_id, winner, credit, discount, ended_at FROM matches
        WHERE guild_id = ? AND ended_at >= ? AND era = ? AND unranked IS NULL AND {COUNTED}
          AND mode IN ({keys_ranked_by(Ranking.RATING)})
        ORDER BY {_IN_ORDER}, id
    """
    found = await db.fetch(sql, guild_id, since, reset_count)
    return {
        match_id: RatedGame((first, second), winner, Credit(credit), discount, Period.MONTH.key(ended_at))
        for match_id, first, second, winner, credit, discount, ended_at in found
    }


async def own_data(db: Reader, user_id: int) -> dict[str, object]:
    servers = []
    for guild_id, profile in (await members.own_profiles(db, user_id)).items():
        [career] = await careers(db, guild_id, user_id)
        server = {
            **profile,
            **career._asdict(),
            "score": career.score._asdict(),
        }
        rating = (await ratings(db, guild_id, user_id)).get(user_id)
        if rating and rating.score.games:
            server["rating"] = {**rating._asdict(), "score": rating.score._asdict(), "points": rating.points}
        servers.append(server)
    return {"servers": servers}


class ExportedResetCount(ExportRecord, tag="era"):
    table = "eras"

    guild_id: Id
    era: Count = 0  # the count of resets, under the name that it is stored and exported with


class ExportedSeason(ExportRecord, tag="season"):
    table = "seasons"
    guild_id: Id
    month: Month
    mode: Text

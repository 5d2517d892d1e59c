"""Looking back over finished games: for the rankings, and for a player's history."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.core.people import Action
from bot.games.model.match import Match
from bot.games.model.modes import MODES, Ranking
from bot.games.model.origin import Unranked
from bot.games.model.result import NO_WEIGHT, Credit, Score
from bot.games.store import matches
from bot.games.store.matches import PAIR
from bot.storage.database import Reader
from engine.cards import Seat, other

_RATED_MODES = ", ".join(f"'{key}'" for key, mode in MODES.items() if mode.ranking is Ranking.RATING)
IS_RATED = f"mode IN ({_RATED_MODES})"  # a condition on any table with a `mode`
_IS_NO_WALKOVER = f"COALESCE(unranked, '') <> '{Unranked.WALKOVER}'"
_COUNTS = f"status = 'finished' AND credit IN ('{Credit.FULL}', '{Credit.PLAIN_WIN}', '{Credit.LOSS_ONLY}')"
_COUNTS_FOR_BOTH = f"status = 'finished' AND credit IN ('{Credit.FULL}', '{Credit.PLAIN_WIN}') AND {_IS_NO_WALKOVER}"
_RANKED_PAIR = f"{PAIR} AND era = ? AND unranked IS NULL AND {_COUNTS_FOR_BOTH} AND discount < {NO_WEIGHT}"
_COUNTED_AT = "COALESCE(booked_at, ended_at)"


class CountedGame(NamedTuple):
    """A game that counts, and one player's seat in it."""

    id: int
    seat: Seat


class RatedResult(NamedTuple):
    """A game of a rated mode, with as much of it as a rating needs."""

    id: int
    player_ids: tuple[int, int]
    winner: Seat | None
    credit: Credit
    discount: float
    ended_at: float


class Query(NamedTuple):
    """A piece of SQL, and the values of its placeholders."""

    sql: str
    args: Sequence[float]


async def score_between(db: Reader, guild_id: int, user_id: int, rival_id: int) -> Score:
    """Return a person's score against a rival on one server.

    One's losses are shown as the other's wins, so a game that counts for only one of them is left out.
    """
    sql = f"SELECT winner, COUNT(*) FROM matches WHERE {PAIR} AND {_COUNTS_FOR_BOTH} GROUP BY winner"
    score = Score()
    for seat, pair in enumerate([(user_id, rival_id), (rival_id, user_id)]):
        games_by_winner = {row[0]: row[1] for row in await db.fetch(sql, *pair, guild_id)}
        wins = games_by_winner.get(seat, 0)
        losses = games_by_winner.get(other(seat), 0)
        draws = games_by_winner.get(None, 0)
        score = score.plus(Score(wins, losses, draws))
    return score


async def latest_modes(db: Reader, guild_id: int, first_id: int, second_id: int, most: int) -> list[str]:
    """Return the keys of the modes of this pair's last finished games, the latest first."""
    one_way = f"SELECT mode, ended_at FROM matches WHERE {PAIR} AND ending IS NOT NULL"
    sql = f"{one_way} UNION ALL {one_way} ORDER BY ended_at DESC LIMIT ?"
    rows = await db.fetch(sql, first_id, second_id, guild_id, second_id, first_id, guild_id, most)
    return [mode for mode, _ in rows]


async def counted_games(db: Reader, guild_id: int, user_id: int) -> list[CountedGame]:
    """Return a person's games on one server that count for either player, in the order in which they were counted."""
    counted = f"guild_id = ? AND {_COUNTS} AND day IS NULL AND {_IS_NO_WALKOVER}"
    sql = f"""
        SELECT {_COUNTED_AT}, id, 0 FROM matches WHERE challenger_id = ? AND {counted}
        UNION ALL SELECT {_COUNTED_AT}, id, 1 FROM matches WHERE opponent_id = ? AND {counted}
        ORDER BY 1, 2
    """
    rows = await db.fetch(sql, user_id, guild_id, user_id, guild_id)
    return [CountedGame(match_id, seat) for _, match_id, seat in rows]


async def has_another_win(db: Reader, match: Match, winner: Seat, span: tuple[float, float]) -> bool:
    """Return whether this game's winner won another ranked one in that time, in its mode and over its loser."""
    assert match.result
    one_way = f"SELECT 1 FROM matches WHERE {_RANKED_PAIR} AND mode = ? AND id <> ? AND ended_at >= ? AND ended_at < ?"
    sql = f"{one_way} AND winner = 0 UNION ALL {one_way} AND winner = 1 LIMIT 1"
    winner_id = match.players[winner].id
    loser_id = match.players[other(winner)].id
    args = match.place.guild_id, match.result.reset_count, match.terms.mode.key, match.id, *span
    return bool(await db.fetch(sql, winner_id, loser_id, *args, loser_id, winner_id, *args))


async def have_met(db: Reader, guild_id: int, reset_count: int, pair: tuple[int, int]) -> bool:
    """Return whether the pair have played a rated game that counted for both, since that reset of the rankings."""
    one_way = f"SELECT 1 FROM matches WHERE {_RANKED_PAIR} AND {IS_RATED}"
    args = guild_id, reset_count
    return bool(await db.fetch(f"{one_way} UNION ALL {one_way} LIMIT 1", *pair, *args, *reversed(pair), *args))


async def count_meetings(
    db: Reader, guild_id: int, reset_count: int, pair: tuple[int, int], span: tuple[float, float]
) -> int:
    """Count the pair's rated games that counted for both, within that time and since that reset of the rankings."""
    one_way = f"SELECT COUNT(*) FROM matches WHERE {_RANKED_PAIR} AND {IS_RATED} AND ended_at >= ? AND ended_at < ?"
    args = guild_id, reset_count, *span
    return await db.fetch_number(f"SELECT ({one_way}) + ({one_way})", *pair, *args, *reversed(pair), *args)


async def rated_results(db: Reader, guild_id: int, reset_count: int, since: float) -> list[RatedResult]:
    """Return a server's rated games since that time and that reset, in the order in which they were rated."""
    sql = f"""
        SELECT id, challenger_id, opponent_id, winner, credit, discount, ended_at FROM matches
        WHERE guild_id = ? AND ended_at >= ? AND era = ? AND unranked IS NULL AND {_COUNTS} AND {IS_RATED}
        ORDER BY {_COUNTED_AT}, id
    """
    rows = await db.fetch(sql, guild_id, since, reset_count)
    return [
        RatedResult(match_id, (first_id, second_id), winner, Credit(credit), discount, ended_at)
        for match_id, first_id, second_id, winner, credit, discount, ended_at in rows
    ]


def rated_scores(guild_id: int, reset_count: int, span: tuple[float, float]) -> Query:
    """Return a query for each player's score in each rated mode, within that time and since that reset.

    Its columns are `user_id`, `guild_id`, `mode`, `wins`, `losses`, `draws`, and `beaten` for different opponents.
    """
    ranked = "guild_id = ? AND ended_at >= ? AND ended_at < ? AND era = ? AND unranked IS NULL"
    games = f"FROM matches WHERE {ranked} AND {_COUNTS} AND {IS_RATED}"
    sql = f"""
        SELECT user_id, guild_id, mode, COUNT(CASE WHEN winner = seat THEN 1 END) AS wins,
               COUNT(CASE WHEN winner <> seat THEN 1 END) AS losses,
               COUNT(CASE WHEN winner IS NULL THEN 1 END) AS draws,
               COUNT(DISTINCT CASE WHEN winner = seat THEN rival END) AS beaten
        FROM (
            SELECT challenger_id AS user_id, opponent_id AS rival, 0 AS seat, guild_id, mode, winner, credit {games}
            UNION ALL SELECT opponent_id, challenger_id, 1, guild_id, mode, winner, credit {games}
        ) AS results
        WHERE credit <> '{Credit.LOSS_ONLY}' OR winner <> seat GROUP BY user_id, guild_id, mode
    """
    return Query(sql, [guild_id, *span, reset_count] * 2)


async def ranked_rivals(db: Reader, user_id: int, since: float) -> list[tuple[int, int]]:
    """Return the server's id and the opponent's for each ranked game of this person since then, without repeats."""
    ranked = f"ended_at >= ? AND unranked IS NULL AND {_COUNTS}"
    sql = f"""
        SELECT guild_id, opponent_id FROM matches WHERE challenger_id = ? AND {ranked}
        UNION SELECT guild_id, challenger_id FROM matches WHERE opponent_id = ? AND {ranked}
    """
    return [(guild_id, rival_id) for guild_id, rival_id in await db.fetch(sql, user_id, since, user_id, since)]


def history_of(action: Action, user_id: int, *, for_everybody: bool = False) -> Query:
    """Return a query for those of a player's finished games that the caller may see.

    With `for_everybody`, it is those that the whole channel may see. A private game, and any outside servers, is
    listed only for its own players. The players' indexes hold all that the query reads, and in its order.
    """
    is_own = user_id == action.person.id
    parts = []
    args = []
    for player, rival in (("challenger_id", "opponent_id"), ("opponent_id", "challenger_id")):
        sql = f"SELECT ended_at, id FROM matches WHERE {player} = ? AND guild_id = ? AND ending IS NOT NULL"
        args += [user_id, action.guild_id]
        if for_everybody and action.outside_servers:
            sql += " AND NOT private AND channel_id = ?"
            args.append(action.channel_id)
        elif not is_own and action.outside_servers:
            sql += f" AND {rival} = ?"
            args.append(action.person.id)
        elif not is_own or for_everybody:
            sql += " AND NOT private"
        parts.append(sql)
    return Query(" UNION ALL ".join(parts), args)


def history_here(action: Action) -> Query:
    """Return a query for the finished games that the caller may see on this server, or outside servers their own."""
    if action.outside_servers:
        return history_of(action, action.person.id)
    listed = "guild_id = ? AND ending IS NOT NULL AND (NOT private OR ? = challenger_id)"
    return Query(f"SELECT ended_at, id FROM matches WHERE {listed}", [action.guild_id, action.person.id])


async def count(db: Reader, history: Query) -> int:
    """Count the games of a query from `history_of` or `history_here`."""
    return await db.fetch_number(f"SELECT COUNT(*) FROM ({history.sql}) AS games", *history.args)


async def latest(db: Reader, history: Query, limit: int, skipped: int = 0) -> list[Match]:
    """Return the latest games of a query from `history_of` or `history_here`, after skipping some."""
    sql = f"{history.sql} ORDER BY ended_at DESC, id DESC LIMIT ? OFFSET ?"
    ids = [game_id for _, game_id in await db.fetch(sql, *history.args, limit, skipped)]
    return [game for game in await matches.by_ids(db, ids) if isinstance(game, Match)]

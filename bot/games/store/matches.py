"""Finding and saving challenges and matches."""

from collections.abc import Sequence

from bot.core.people import Person
from bot.core.shards import Shards
from bot.core.times import UTC
from bot.discord_ui.live import store as live_store
from bot.discord_ui.posted import MessageSet
from bot.games.model.challenge import Challenge
from bot.games.model.day import Day
from bot.games.model.match import AnyGame, Match, Status, scope_of
from bot.games.model.result import Cause
from bot.games.store.rows import COLUMNS, MOVE_COLUMNS, TABLES, GameRow, TournamentRow, from_row, to_row
from bot.storage import timers
from bot.storage.backend import assignments, placeholders
from bot.storage.database import Reader, Transaction
from bot.storage.unreadable import readable
from engine.cards import Seat

TOURNAMENT_ID_OF_GAME = "SELECT tournament_id FROM matches WHERE id = ?"

_SELECT = f"SELECT {COLUMNS} FROM {TABLES}"
_SELECT_WITH_MESSAGES = f"SELECT {COLUMNS}, {live_store.COLUMNS} FROM {TABLES} {live_store.join_on('m.id')}"
_INSERT = f"INSERT INTO matches ({', '.join(GameRow._fields)}) VALUES ({placeholders(len(GameRow._fields))})"
_UPDATE = f"UPDATE matches SET {assignments(GameRow._fields[1:])} WHERE id = ?"
_UPDATE_IN_PLAY = f"UPDATE matches SET {assignments(GameRow._fields[MOVE_COLUMNS])} WHERE id = ? AND status = 'playing'"
PAIR = "challenger_id = ? AND opponent_id = ? AND guild_id = ?"
_OPEN_FOR = """
    SELECT id FROM matches WHERE challenger_id = ? AND ended_at IS NULL
    UNION ALL SELECT id FROM matches WHERE opponent_id = ? AND ended_at IS NULL
"""
_PLAYING_IN = "m.channel_id = ? AND m.status = 'playing' AND NOT m.private"
_PLAYING_IN_TOURNAMENT = "m.tournament_id = ? AND m.status = 'playing'"
_PRACTICE = "m.challenger_id = ? AND m.guild_id = ? AND m.private AND m.ended_at IS NULL AND m.day IS NULL"


async def save(tx: Transaction, game: AnyGame) -> None:
    """Update a challenge's or a match's row, or insert it if it is new.

    A match that was and still is in play has only the columns of a move written, so that no index changes.
    """
    row = _row_to_save(tx, game)
    if game.status is Status.PLAYING:
        changed = list(row)[MOVE_COLUMNS]
        was_in_play = await tx.execute(_UPDATE_IN_PLAY, *changed, game.id)
        if was_in_play:
            return
    was_stored = await tx.execute(_UPDATE, *row[1:], game.id)
    if not was_stored:
        await tx.execute(_INSERT, *row)


async def save_move(tx: Transaction, match: Match) -> None:
    """Save the columns that a move changes, for a match that is stored as in play and still is."""
    row = _row_to_save(tx, match)
    changed = list(row)[MOVE_COLUMNS]  # mypy can slice a tuple only by literal bounds
    await tx.write(_UPDATE_IN_PLAY, *changed, match.id)


def _row_to_save(tx: Transaction, game: AnyGame) -> GameRow:
    """Return the game's row, after checking that the transaction holds the game's scope."""
    assert tx.holds(scope_of(game)), "another transaction may be changing this game"
    return to_row(game)


async def insert(tx: Transaction, game: AnyGame) -> None:
    await tx.execute(_INSERT, *to_row(game))


async def find(db: Reader, where: str, *args: object) -> list[AnyGame]:
    """Return the games that meet a condition, which calls the table `m`, without any that cannot be read."""
    return readable(await db.fetch(f"{_SELECT} WHERE {where}", *args), from_row, "game")


async def exists(db: Reader, game_id: int) -> bool:
    """Return whether a game or challenge with this id is stored, even if it cannot be read."""
    return bool(await db.fetch("SELECT 1 FROM matches WHERE id = ?", game_id))


async def unreadable_in(db: Reader, guild_id: int, channel_id: int) -> list[int]:
    """Return the ids of the channel's open games and challenges that cannot be read."""
    return await _unreadable(db, "m.guild_id = ? AND m.ended_at IS NULL AND m.channel_id = ?", guild_id, channel_id)


async def unreadable_practice(db: Reader, guild_id: int, user_id: int) -> list[int]:
    """Return the ids of a person's open practice games on this server that cannot be read."""
    return await _unreadable(db, _PRACTICE, user_id, guild_id)


async def _unreadable(db: Reader, where: str, *args: object) -> list[int]:
    """Return the ids of the games that meet a condition and cannot be read."""
    rows = await db.fetch(f"{_SELECT} WHERE {where}", *args)
    return [row[0] for row in rows if not readable([row], from_row, "game")]


async def remove(tx: Transaction, game_id: int) -> None:
    """Delete a game, and what is stored of its messages. Its timers then find nothing to do."""
    await tx.execute("DELETE FROM matches WHERE id = ?", game_id)
    await live_store.forget(tx, game_id)


async def find_matches(db: Reader, where: str, *args: object) -> list[Match]:
    """Return the matches that meet a condition, which calls the table `m`, without any challenges."""
    return [game for game in await find(db, where, *args) if isinstance(game, Match)]


async def find_match(db: Reader, where: str, *args: object) -> Match | None:
    """Return the first match that meets a condition, which calls the table `m`, or None."""
    matching = await find_matches(db, where, *args)
    return matching[0] if matching else None


async def by_id(db: Reader, game_id: int) -> AnyGame | None:
    """Return the challenge or match with this id, or None if it is missing or cannot be read."""
    games = await find(db, "m.id = ?", game_id)
    return games[0] if games else None


async def by_id_with_messages(db: Reader, game_id: int) -> tuple[AnyGame | None, MessageSet | None]:
    """Return the game with this id and its stored messages. Either is None if it is missing."""
    return await _with_messages(db, "m.id = ?", game_id)


async def playing_with_messages(db: Reader, channel_id: int) -> tuple[AnyGame | None, MessageSet | None]:
    """Return the public game in play in this channel and its stored messages. Either is None if it is missing."""
    return await _with_messages(db, _PLAYING_IN, channel_id)


async def _with_messages(db: Reader, where: str, *args: object) -> tuple[AnyGame | None, MessageSet | None]:
    """Return the game that meets a condition and its stored messages, in one trip to the database."""
    row = await db.fetch_one(f"{_SELECT_WITH_MESSAGES} WHERE {where}", *args)
    if not row:
        return None, None
    messages_start = len(row) - len(MessageSet._fields)
    games = readable([row[:messages_start]], from_row, "game")
    game = games[0] if games else None
    if not row[messages_start]:  # the join found no messages
        return game, None
    return game, live_store.from_row(row[messages_start:])


async def match_by_id(db: Reader, match_id: int) -> Match | None:
    return await find_match(db, "m.id = ?", match_id)


async def ended_match(db: Reader, match_id: int) -> Match | None:
    """Return the match with this id, but only if it is stored as over."""
    return await find_match(db, "m.id = ? AND m.ended_at IS NOT NULL", match_id)


async def by_ids(db: Reader, ids: Sequence[int]) -> list[AnyGame]:
    """Return the games with these ids, in that order, without any that are gone or cannot be read."""
    if not ids:
        return []
    games = await find(db, f"m.id IN ({placeholders(len(ids))})", *ids)
    game_by_id = {game.id: game for game in games}
    return [game_by_id[game_id] for game_id in ids if game_id in game_by_id]


async def playing_in(db: Reader, channel_id: int) -> Match | None:
    """Return the public game in play in this channel, if there is one."""
    return await find_match(db, _PLAYING_IN, channel_id)


async def is_busy(db: Reader, channel_id: int) -> bool:
    """Return whether a game holds the channel, even one that cannot be read."""
    return bool(await db.fetch(f"SELECT 1 FROM matches m WHERE {_PLAYING_IN}", channel_id))


async def challenges_in(db: Reader, channel_id: int) -> list[Challenge]:
    """Return the channel's open public challenges, newest first."""
    where = "m.channel_id = ? AND m.dealt IS NULL AND m.status = 'offered' AND NOT m.private ORDER BY m.id DESC"
    return [game for game in await find(db, where, channel_id) if isinstance(game, Challenge)]


async def challenges_to_anyone_by(db: Reader, *people: Person) -> list[Challenge]:
    """Return these people's open challenges to anyone, in any channel, oldest first."""
    user_ids = [person.id for person in people]
    is_theirs = f"m.challenger_id IN ({placeholders(len(user_ids))})"
    where = f"{is_theirs} AND m.ended_at IS NULL AND m.opponent_id IS NULL ORDER BY m.id"
    return [game for game in await find(db, where, *user_ids) if isinstance(game, Challenge)]


async def unseen_result_in(db: Reader, channel_id: int) -> Match | None:
    """Return the latest game that finished in this channel while the bot could not post there."""
    where = f"m.id IN ({live_store.REFUSED_IN_CHANNEL}) AND m.ending IS NOT NULL ORDER BY m.ended_at DESC LIMIT 1"
    return await find_match(db, where, channel_id)


async def open_for(db: Reader, user_id: int) -> list[AnyGame]:
    """Return a person's open games and challenges on all servers, the one that last moved first."""
    return await find(db, f"m.id IN ({_OPEN_FOR}) ORDER BY m.since DESC, m.id DESC", user_id, user_id)


async def has_played(db: Reader, user_id: int) -> bool:
    """Return whether this person has ever been dealt a game, of any kind and anywhere."""
    sql = """
        SELECT 1 FROM matches WHERE challenger_id = ? AND dealt IS NOT NULL
        UNION ALL SELECT 1 FROM matches WHERE opponent_id = ? AND dealt IS NOT NULL LIMIT 1
    """
    return bool(await db.fetch(sql, user_id, user_id))


async def practice_of(db: Reader, guild_id: int, user_id: int) -> AnyGame | None:
    """Return a person's open practice game against the bot on this server, begun or not, if they have one."""
    games = await find(db, _PRACTICE, user_id, guild_id)
    return games[0] if games else None


async def dealt_today(db: Reader, guild_id: int, first_id: int, second_id: int) -> int:
    """Count the games dealt to this pair on this server today, by UTC, whichever of them challenged."""
    today = Day.at(db.now, UTC)
    start = today.before.ends_at(UTC)
    end = today.ends_at(UTC)
    one_way = f"SELECT COUNT(*) FROM matches WHERE {PAIR} AND started_at >= ? AND started_at < ?"
    first_challenged = (first_id, second_id, guild_id, start, end)
    second_challenged = (second_id, first_id, guild_id, start, end)
    return await db.fetch_number(f"SELECT ({one_way}) + ({one_way})", *first_challenged, *second_challenged)


async def public_games_on(db: Reader, guild_id: int) -> list[Match]:
    """Return a server's public games that are in play, the one that last moved first."""
    where = "m.guild_id = ? AND m.ended_at IS NULL AND m.status = 'playing' AND NOT m.private ORDER BY m.since DESC"
    return await find_matches(db, where, guild_id)


async def busy_channels(db: Reader, guild_id: int) -> frozenset[int]:
    """Return the ids of the server's channels that have a public game in play."""
    sql = (
        "SELECT channel_id FROM matches WHERE guild_id = ? AND ended_at IS NULL AND status = 'playing' AND NOT private"
    )
    return frozenset(channel_id for (channel_id,) in await db.fetch(sql, guild_id))


async def has_kept_waiting(db: Reader, match: Match, seat: Seat, since: float) -> bool:
    """Return whether the player in this seat has failed to turn up to another game since that time.

    Only a game of the same mode and server counts, and only if their opponent had moved. A tournament's games do
    not, since tournaments have their own rule.
    """
    no_show = f"guild_id = ? AND mode = ? AND ended_at > ? AND cause = '{Cause.NO_SHOW}' AND tournament_id IS NULL"
    sql = f"""
        SELECT 1 FROM matches WHERE challenger_id = ? AND opponent_moved AND {no_show}
        UNION ALL SELECT 1 FROM matches WHERE opponent_id = ? AND challenger_moved AND {no_show}
    """
    args = (match.players[seat].id, match.place.guild_id, match.terms.mode.key, since)
    return bool(await db.fetch(sql, *args, *args))


async def slow_games_due_before(db: Reader, shards: Shards, time: float) -> list[Match]:
    """Return these shards' slow games in play that have a timer due before that time."""
    where = f"m.id IN ({timers.subjects_of(shards)} AND due_at < ?) AND m.slow_turns IS NOT NULL"
    return await find_matches(db, f"{where} AND m.status = 'playing'", time)


async def playing_in_tournament(db: Reader, tournament_id: int) -> list[Match]:
    return await find_matches(db, _PLAYING_IN_TOURNAMENT, tournament_id)


async def refused_in_tournament(db: Reader, tournament_id: int) -> list[Match]:
    """Return a tournament's games in play that Discord refuses to show."""
    return await find_matches(db, f"{_PLAYING_IN_TOURNAMENT} AND {live_store.is_refused('m.id')}", tournament_id)


async def tournament_rows(db: Reader, tournament_id: int) -> list[TournamentRow]:
    """Return the outline of each of a tournament's games, by pairing and attempt. It unpacks no cards."""
    sql = f"SELECT {', '.join(TournamentRow._fields)} FROM matches WHERE tournament_id = ? ORDER BY pairing, attempt"
    return [TournamentRow._make(row) for row in await db.fetch(sql, tournament_id)]

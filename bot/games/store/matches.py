"""Finding and saving challenges and matches."""

from collections.abc import Sequence

from bot.core.people import Person
from bot.core.shards import Shards
from bot.core.timezones import UTC
from bot.discord_ui.live import store as live_store
from bot.discord_ui.posted import MessageSet
from bot.games.model.challenge import Challenge
from bot.games.model.day import Day
from bot.games.model.match import AnyGame, Match, Status, scope_of
from bot.games.model.result import Cause
from bot.games.store.rows import COLUMNS, OF_A_MOVE, TABLES, GameRow, TournamentRow, from_row, to_row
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
_UPDATE_IN_PLAY = f"UPDATE matches SET {assignments(GameRow._fields[OF_A_MOVE])} WHERE id = ? AND status = 'playing'"
_PAIR = "challenger_id = ? AND opponent_id = ? AND guild_id = ?"
_OPEN_FOR = """
    SELECT id FROM matches WHERE challenger_id = ? AND ended_at IS NULL
    UNION ALL SELECT id FROM matches WHERE opponent_id = ? AND ended_at IS NULL
"""
_PLAYING_IN = "m.channel_id = ? AND m.status = 'playing' AND NOT m.private"
_PLAYING_IN_TOURNAMENT = "m.tournament_id = ? AND m.status = 'playing'"
_PRACTICE = "m.challenger_id = ? AND m.guild_id = ? AND m.private AND m.ended_at IS NULL AND m.day IS NULL"


async def save(tx: Transaction, game: AnyGame) -> None:
    row = _row_to_save(tx, game)
    is_in_play = game.status is Status.PLAYING
    if is_in_play and await tx.execute(_UPDATE_IN_PLAY, *list(row)[OF_A_MOVE], game.id):
        return
    if not await tx.execute(_UPDATE, *row[1:], game.id):
        await tx.execute(_INSERT, *row)


async def save_move(tx: Transaction, match: Match) -> None:
    """Save a match that is stored as in play, and still is."""
    await tx.write(_UPDATE_IN_PLAY, *list(_row_to_save(tx, match))[OF_A_MOVE], match.id)


def _row_to_save(tx: Transaction, game: AnyGame) -> GameRow:
    assert tx.holds(scope_of(game)), "another transaction may be changing this game"
    return to_row(game)


async def insert(tx: Transaction, game: AnyGame) -> None:
    await tx.execute(_INSERT, *to_row(game))


async def find(db: Reader, where: str, *args: object) -> list[AnyGame]:
    """Return the games that meet a condition, which calls the table `m`, without any that cannot be read."""
    return readable(await db.fetch(f"{_SELECT} WHERE {where}", *args), from_row, "game")


async def exists(db: Reader, game_id: int) -> bool:
    """Return whether it is stored, even if it cannot be read."""
    return bool(await db.fetch("SELECT 1 FROM matches WHERE id = ?", game_id))


async def unreadable_in(db: Reader, guild_id: int, channel_id: int) -> list[int]:
    """Return the ids of the channel's open games and challenges that cannot be read."""
    return await _unreadable(db, "m.guild_id = ? AND m.ended_at IS NULL AND m.channel_id = ?", guild_id, channel_id)


async def unreadable_practice(db: Reader, guild_id: int, user_id: int) -> list[int]:
    return await _unreadable(db, _PRACTICE, user_id, guild_id)


async def _unreadable(db: Reader, where: str, *args: object) -> list[int]:
    rows = await db.fetch(f"{_SELECT} WHERE {where}", *args)
    return [row[0] for row in rows if not readable([row], from_row, "game")]


async def remove(tx: Transaction, game_id: int) -> None:
    """Delete it, with the notes on its messages. Its timers then find nothing to do."""
    await tx.execute("DELETE FROM matches WHERE id = ?", game_id)
    await live_store.forget(tx, game_id)


async def find_matches(db: Reader, where: str, *args: object) -> list[Match]:
    return [game for game in await find(db, where, *args) if isinstance(game, Match)]


async def find_match(db: Reader, where: str, *args: object) -> Match | None:
    return next(iter(await find_matches(db, where, *args)), None)


async def by_id(db: Reader, game_id: int) -> AnyGame | None:
    return next(iter(await find(db, "m.id = ?", game_id)), None)


async def by_id_with_messages(db: Reader, game_id: int) -> tuple[AnyGame | None, MessageSet | None]:
    return await _with_messages(db, "m.id = ?", game_id)


async def playing_with_messages(db: Reader, channel_id: int) -> tuple[AnyGame | None, MessageSet | None]:
    return await _with_messages(db, _PLAYING_IN, channel_id)


async def _with_messages(db: Reader, where: str, *args: object) -> tuple[AnyGame | None, MessageSet | None]:
    """Return one game and the notes on its messages, in one trip."""
    if not (row := await db.fetch_one(f"{_SELECT_WITH_MESSAGES} WHERE {where}", *args)):
        return None, None
    notes_begin = len(row) - len(MessageSet._fields)
    game = next(iter(readable([row[:notes_begin]], from_row, "game")), None)
    return game, live_store.from_row(row[notes_begin:]) if row[notes_begin] else None


async def match_by_id(db: Reader, match_id: int) -> Match | None:
    return await find_match(db, "m.id = ?", match_id)


async def ended_match(db: Reader, match_id: int) -> Match | None:
    return await find_match(db, "m.id = ? AND m.ended_at IS NOT NULL", match_id)


async def by_ids(db: Reader, ids: Sequence[int]) -> list[AnyGame]:
    """In that order, without any that are gone."""
    found = {game.id: game for game in await find(db, f"m.id IN ({placeholders(len(ids))})", *ids)} if ids else {}
    return [found[each] for each in ids if each in found]


async def playing_in(db: Reader, channel_id: int) -> Match | None:
    return await find_match(db, _PLAYING_IN, channel_id)


async def is_busy(db: Reader, channel_id: int) -> bool:
    """Return whether a game holds the channel, even one that cannot be read."""
    return bool(await db.fetch(f"SELECT 1 FROM matches m WHERE {_PLAYING_IN}", channel_id))


async def challenges_in(db: Reader, channel_id: int) -> list[Challenge]:
    """The open ones, newest first."""
    where = "m.channel_id = ? AND m.dealt IS NULL AND m.status = 'offered' AND NOT m.private ORDER BY m.id DESC"
    return [game for game in await find(db, where, channel_id) if isinstance(game, Challenge)]


async def challenges_to_anyone_by(db: Reader, *people: Person) -> list[Challenge]:
    """Return those of these people that are open, in any channel, oldest first."""
    theirs = f"m.challenger_id IN ({placeholders(len(people))})"
    where = f"{theirs} AND m.ended_at IS NULL AND m.opponent_id IS NULL ORDER BY m.id"
    return [game for game in await find(db, where, *(each.id for each in people)) if isinstance(game, Challenge)]


async def unseen_result_in(db: Reader, channel_id: int) -> Match | None:
    """A game that ended while the bot could not post there."""
    where = f"m.id IN ({live_store.REFUSED_IN_CHANNEL}) AND m.ending IS NOT NULL ORDER BY m.ended_at DESC LIMIT 1"
    return await find_match(db, where, channel_id)


async def open_for(db: Reader, user_id: int) -> list[AnyGame]:
    """A person's games and challenges, newest first."""
    return await find(db, f"m.id IN ({_OPEN_FOR}) ORDER BY m.since DESC, m.id DESC", user_id, user_id)


async def has_played(db: Reader, user_id: int) -> bool:
    """Return whether this person has ever been dealt a game, of any kind and anywhere."""
    seats = (
        f"SELECT 1 FROM matches WHERE {seat} = ? AND dealt IS NOT NULL" for seat in ("challenger_id", "opponent_id")
    )
    return bool(await db.fetch(f"{' UNION ALL '.join(seats)} LIMIT 1", user_id, user_id))


async def practice_of(db: Reader, guild_id: int, user_id: int) -> AnyGame | None:
    """A person's game against the bot, begun or not."""
    return next(iter(await find(db, _PRACTICE, user_id, guild_id)), None)


async def dealt_today(db: Reader, guild_id: int, first_id: int, second_id: int) -> int:
    """To this pair, by UTC."""
    today = Day.at(db.now, UTC)
    one_way = f"SELECT COUNT(*) FROM matches WHERE {_PAIR} AND started_at >= ? AND started_at < ?"
    rest = guild_id, today.before.ends_at(UTC), today.ends_at(UTC)
    return await db.fetch_number(
        f"SELECT ({one_way}) + ({one_way})", first_id, second_id, *rest, second_id, first_id, *rest
    )


async def public_games_on(db: Reader, guild_id: int) -> list[Match]:
    """A server's games between people that are in play, the latest move first."""
    where = "m.guild_id = ? AND m.ended_at IS NULL AND m.status = 'playing' AND NOT m.private ORDER BY m.since DESC"
    return await find_matches(db, where, guild_id)


async def busy_channels(db: Reader, guild_id: int) -> frozenset[int]:
    sql = (
        "SELECT channel_id FROM matches WHERE guild_id = ? AND ended_at IS NULL AND status = 'playing' AND NOT private"
    )
    return frozenset(channel_id for (channel_id,) in await db.fetch(sql, guild_id))


async def has_kept_waiting(db: Reader, match: Match, seat: Seat, since: float) -> bool:
    """Return whether this player never came to another game of its mode and server, in which their opponent had moved.

    Tournaments have their own rule.
    """
    no_show = f"guild_id = ? AND mode = ? AND ended_at > ? AND cause = '{Cause.NO_SHOW}' AND tournament_id IS NULL"
    sql = f"""
        SELECT 1 FROM matches WHERE challenger_id = ? AND opponent_moved AND {no_show}
        UNION ALL SELECT 1 FROM matches WHERE opponent_id = ? AND challenger_moved AND {no_show}
    """
    return bool(await db.fetch(sql, *[match.players[seat].id, match.place.guild_id, match.terms.mode.key, since] * 2))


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

"""Finding and saving tournaments."""

from typing import NamedTuple

import msgspec

from bot.core.people import Erasure
from bot.core.places import Place
from bot.discord_ui.live import store as live_store
from bot.features.tournaments.arena import Arena
from bot.features.tournaments.knockout import Knockout
from bot.features.tournaments.model import Entrant, Phase, Schedule, Tournament
from bot.features.tournaments.progress import Attempt, Forfeit, seats_that_forfeit
from bot.games.model.modes import MODES
from bot.games.model.origin import Unranked
from bot.games.model.result import Cause, Credit, counts_for
from bot.games.store import barriers, matches
from bot.games.store.rows import TournamentRow
from bot.storage.backend import Row, assignments, placeholders
from bot.storage.database import Reader, Transaction
from bot.storage.members import join_profile, join_settings, person_from, profile_columns, unpack_settings
from bot.storage.timers import Timer
from bot.storage.unreadable import DAMAGE, readable, set_aside
from engine.game import Ending, Outcome

KIND = "tournament"  # of timer, and of live message
TIME_IS_UP = "arena_time_is_up"  # a kind of timer
CORRECTION = "tournament_correction"  # and another
RESULTS = "knockout_results"  # and the one that gives a pairing's line its result


class _Row(NamedTuple):
    """The columns of `tournaments`."""

    id: int
    guild_id: int
    channel_id: int
    secret: str
    guild_locale: str
    opened_at: float
    opener_id: int
    threads: bool
    phase: str
    salt: str | None
    champion_id: int | None
    announced: bool
    starters: str
    archived: str
    not_before: float | None
    name: str
    mode: str
    schedule: str | None
    reminded: bool
    withdrawn: str  # places in the list of entrants
    version: int
    minutes: int | None
    started_at: float | None
    announcement_id: int | None
    edition: int


LAST_OPENED_BY_SERVER = "SELECT guild_id, MAX(opened_at) AS opened_at FROM tournaments GROUP BY guild_id"

_INSERT = f"INSERT INTO tournaments ({', '.join(_Row._fields)}) VALUES ({placeholders(len(_Row._fields))})"
_UPDATE = f"UPDATE tournaments SET {assignments(_Row._fields[1:])} WHERE id = ?"
_SELECT = f"""
    SELECT {", ".join(f"t.{column}" for column in _Row._fields)}, g.settings
    FROM tournaments t {join_settings("g", "t.guild_id")}
"""
_ACTIVE_IN = "t.channel_id = ? AND phase IN ('open', 'running')"
_ENTRANTS = f"""
    SELECT e.user_id, e.can_use_threads, e.joined_at, e.regular, e.has_title, {profile_columns("m")}
    FROM entrants e {join_profile("m", "e.user_id", "?")}
    WHERE e.tournament_id = ? ORDER BY e.place
"""
_BANNED = f"""
    SELECT e.user_id FROM entrants e JOIN tournaments t ON t.id = e.tournament_id
    WHERE e.tournament_id = ? AND NOT {barriers.not_banned("e.user_id", "t.guild_id")}
"""
_TITLES = """
    SELECT COUNT(*) FROM entrants e JOIN tournaments t ON t.id = e.tournament_id
    WHERE e.user_id = ? AND e.has_title AND t.guild_id = ?
"""


def timer(tournament: Tournament) -> Timer:
    return Timer(KIND, tournament.id, tournament.place.guild_id, lane=tournament.place.channel_id)


def results_timer(tournament: Tournament) -> Timer:
    """Return the timer that edits a knockout's lines. It has a lane of its own, so that no game waits for it."""
    return Timer(RESULTS, tournament.id, tournament.place.guild_id, lane=tournament.id)


async def find(db: Reader, where: str, *args: object) -> list[Tournament]:
    """Return the tournaments that meet a condition, which calls the table `t`, without any that cannot be read."""
    return [each for each in (await read(db, where, *args)).values() if each]


async def read(db: Reader, where: str, *args: object) -> dict[int, Tournament | None]:
    """Return the tournaments that meet a condition by their ids, with None for any that cannot be read."""
    found: dict[int, Tournament | None] = {}
    for row in await db.fetch(f"{_SELECT} WHERE {where}", *args):
        try:
            found[row[0]] = await _from_row(db, row)
        except DAMAGE as error:
            found[row[0]] = None
            set_aside("tournament", row[0], error)
    return found


async def unreadable_in(db: Reader, guild_id: int, channel_id: int) -> list[int]:
    found = await read(db, _ACTIVE_IN, channel_id)
    return [tournament_id for tournament_id, tournament in found.items() if not tournament]


async def remove(tx: Transaction, tournament_id: int) -> None:
    await tx.execute("DELETE FROM tournaments WHERE id = ?", tournament_id)
    await live_store.forget(tx, tournament_id)


async def with_game(db: Reader, match_id: int) -> Tournament | None:
    return next(iter(await find(db, f"t.id = ({matches.TOURNAMENT_ID_OF_GAME})", match_id)), None)


async def by_id(db: Reader, tournament_id: int) -> Tournament | None:
    return next(iter(await find(db, "t.id = ?", tournament_id)), None)


async def active_in(db: Reader, channel_id: int) -> list[Tournament]:
    """At most a quick one and a scheduled one, in that order."""
    found = await find(db, _ACTIVE_IN, channel_id)
    return sorted(found, key=lambda each: each.schedule is not None)


async def running_arenas(db: Reader, guild_id: int) -> list[Tournament]:
    return await find(db, "t.guild_id = ? AND phase = 'running' AND minutes IS NOT NULL", guild_id)


async def unseen_in(db: Reader, channel_id: int, since: float) -> list[Tournament]:
    """The latest whose last word the bot could not post."""
    found = await find(db, f"t.id IN ({live_store.REFUSED_IN_CHANNEL}) ORDER BY opened_at DESC LIMIT 1", channel_id)
    return [each for each in found if each.closes_at >= since]


async def opened_or_entered_by(db: Reader, user_id: int) -> list[Tournament]:
    opened = "SELECT id FROM tournaments WHERE opener_id = ?"
    entered = "SELECT tournament_id FROM entrants WHERE user_id = ?"
    return await find(db, f"t.id IN ({opened} UNION {entered})", user_id, user_id)


async def active_with(db: Reader, user_id: int) -> list[Tournament]:
    entered = "SELECT tournament_id FROM entrants WHERE user_id = ?"
    return await find(db, f"t.id IN ({entered}) AND phase IN ('open', 'running') ORDER BY t.opened_at", user_id)


async def size_of_knockout(db: Reader, tournament_id: int) -> int:
    """0 for an arena."""
    sql = "SELECT COUNT(*) FROM entrants JOIN tournaments t ON t.id = tournament_id WHERE t.id = ? AND minutes IS NULL"
    return await db.fetch_number(sql, tournament_id)


async def count_titles(db: Reader, guild_id: int, user_id: int) -> int:
    return await db.fetch_number(_TITLES, user_id, guild_id)


async def load_progress(db: Reader, tournament: Tournament) -> Knockout | Arena:
    guild_id = tournament.place.guild_id
    games = readable(await matches.tournament_rows(db, tournament.id), _to_attempt, "game")
    banned = frozenset(user_id for (user_id,) in await db.fetch(_BANNED, tournament.id))
    if not tournament.is_arena:
        return Knockout(tournament, games, banned)
    busy_channels = await matches.busy_channels(db, guild_id)
    return Arena(tournament, games, banned, busy_channels, tournament.time_is_up(db.now))


async def save(tx: Transaction, tournament: Tournament) -> None:
    row = _to_row(tournament)
    if not await tx.execute(_UPDATE, *row[1:], row.id):
        await tx.execute(_INSERT, *row)


async def insert(tx: Transaction, tournament: Tournament) -> None:
    await tx.execute(_INSERT, *_to_row(tournament))


async def save_entrants(tx: Transaction, tournament: Tournament) -> None:
    await tx.execute("DELETE FROM entrants WHERE tournament_id = ?", tournament.id)
    rows = [
        (tournament.id, each.id, place, each.can_use_threads, each.joined_at, each.regular, each.has_title)
        for place, each in enumerate(tournament.entrants)
    ]
    await tx.execute_many(f"INSERT INTO entrants VALUES ({placeholders(7)})", rows)


async def rename(tx: Transaction, erasure: Erasure) -> None:
    await tx.execute("UPDATE tournaments SET name = '' WHERE opener_id = ?", erasure.user_id)  # which they typed
    for table, column in (("tournaments", "opener_id"), ("tournaments", "champion_id"), ("entrants", "user_id")):
        await tx.execute(f"UPDATE {table} SET {column} = ? WHERE {column} = ?", erasure.alias, erasure.user_id)


def _packed(value: object) -> str:
    return msgspec.json.encode(value, order="deterministic").decode()


def _to_row(tournament: Tournament) -> _Row:
    return _Row(
        id=tournament.id,
        guild_id=tournament.place.guild_id,
        channel_id=tournament.place.channel_id,
        secret=tournament.secret,
        guild_locale=tournament.place.locale,
        opened_at=tournament.opened_at,
        opener_id=tournament.opener_id,
        threads=tournament.threads,
        phase=tournament.phase,
        salt=tournament.salt,
        champion_id=tournament.champion_id,
        announced=tournament.announced,
        starters=_packed(tournament.starters),
        archived=_packed(tournament.archived),
        not_before=tournament.not_before,
        name=tournament.name,
        mode=tournament.mode.key,
        schedule=_packed(tournament.schedule) if tournament.schedule else None,
        reminded=tournament.reminded,
        withdrawn=_packed([place for place, each in enumerate(tournament.entrants) if each.withdrawn]),
        version=tournament.version,
        minutes=tournament.minutes,
        started_at=tournament.started_at,
        announcement_id=tournament.announcement_id,
        edition=tournament.edition,
    )


async def _from_row(db: Reader, selected: Row) -> Tournament:
    *columns, settings = selected
    row = msgspec.convert(columns, _Row, strict=False)
    entrants = await db.fetch(_ENTRANTS, row.guild_id, row.id)
    withdrawn = msgspec.json.decode(row.withdrawn, type=frozenset[int])
    return Tournament(
        id=row.id,
        place=Place(row.guild_id, row.channel_id, row.guild_locale, unpack_settings(settings)),
        opener_id=row.opener_id,
        secret=row.secret,
        opened_at=row.opened_at,
        entrants=tuple(_to_entrant(each, withdrawn=place in withdrawn) for place, each in enumerate(entrants)),
        threads=row.threads,
        phase=Phase(row.phase),
        salt=row.salt,
        started_at=row.started_at,
        announced=row.announced,
        announcement_id=row.announcement_id,
        starters=msgspec.json.decode(row.starters, type=tuple[tuple[int, int], ...]),
        archived=msgspec.json.decode(row.archived, type=frozenset[int]),
        not_before=row.not_before,
        name=row.name,
        mode=MODES[row.mode],
        schedule=msgspec.json.decode(row.schedule, type=Schedule) if row.schedule else None,
        reminded=row.reminded,
        minutes=row.minutes,
        edition=row.edition,
        version=row.version,
    )


def _to_entrant(row: Row, *, withdrawn: bool) -> Entrant:
    user_id, can_use_threads, joined_at, regular, has_title, *profile = row
    person = person_from(user_id, profile)
    return Entrant(person, bool(can_use_threads), joined_at, bool(regular), withdrawn, bool(has_title))


def _to_attempt(row: TournamentRow) -> Attempt:
    outcome = Outcome(row.winner, Ending(row.ending)) if row.ending else None
    credit = Credit(row.credit)
    cause = Cause(row.cause) if row.cause else None
    unranked = Unranked(row.unranked) if row.unranked else None
    moved = bool(row.challenger_moved), bool(row.opponent_moved)
    counts = counts_for(outcome, credit, unranked)
    return Attempt(
        match_id=row.id,
        pairing=row.pairing,
        number=row.attempt,
        channel_id=row.channel_id,
        player_ids=(row.challenger_id, row.opponent_id),
        ended_at=row.ended_at,
        winner=row.winner,
        forfeit=_forfeit(row.ending, unranked, cause),
        moved=moved,
        forfeited=seats_that_forfeit(outcome, credit, cause, moved),
        scores=(counts.score(row.winner, 0), counts.score(row.winner, 1)),
        unseen=cause is Cause.UNSEEN,
        left_behind=cause is Cause.LEFT_BEHIND,
    )


def _forfeit(ending: str | None, unranked: str | None, cause: str | None) -> Forfeit | None:
    if unranked == Unranked.WALKOVER:
        return Forfeit.WALKOVER
    if cause == Cause.NO_SHOW:
        return Forfeit.NO_SHOW
    if cause == Cause.BAN:
        return Forfeit.BAN
    return Forfeit.RESIGNED if ending == Ending.RESIGNED else None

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

# The kinds of timer.
KIND = "tournament"  # runs the tournament. It is the kind of its live message too
TIME_IS_UP = "arena_time_is_up"  # repaints an arena when its time runs out
CORRECTION = "tournament_correction"  # edits the announcement of the champion after a game is voided
RESULTS = "knockout_results"  # edits each pairing's result into the message that starts its thread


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
    withdrawn: str  # a JSON list of indexes into the entrants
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


def timer(tournament: Tournament, kind: str = KIND) -> Timer:
    """Return the tournament's timer of this kind. It shares its channel's lane, in which jobs run one at a time."""
    return Timer(kind, tournament.id, tournament.place.guild_id, lane=tournament.place.channel_id)


def results_timer(tournament: Tournament) -> Timer:
    """Return the timer that edits in a knockout's results. It has a lane of its own, so that no game waits for it."""
    return Timer(RESULTS, tournament.id, tournament.place.guild_id, lane=tournament.id)


async def find(db: Reader, where: str, *args: object) -> list[Tournament]:
    """Return the tournaments that meet a condition, which calls the table `t`, without any that cannot be read."""
    tournaments = await read(db, where, *args)
    return [tournament for tournament in tournaments.values() if tournament]


async def read(db: Reader, where: str, *args: object) -> dict[int, Tournament | None]:
    """Return the tournaments that meet a condition by their ids, with None for any that cannot be read."""
    tournaments: dict[int, Tournament | None] = {}
    for row in await db.fetch(f"{_SELECT} WHERE {where}", *args):
        tournament_id = row[0]
        try:
            tournaments[tournament_id] = await _from_row(db, row)
        except DAMAGE as error:
            tournaments[tournament_id] = None
            set_aside("tournament", tournament_id, error)
    return tournaments


async def unreadable_in(db: Reader, guild_id: int, channel_id: int) -> list[int]:
    """Return the ids of the channel's tournaments that are not over and cannot be read."""
    tournaments = await read(db, _ACTIVE_IN, channel_id)
    return [tournament_id for tournament_id, tournament in tournaments.items() if not tournament]


async def remove(tx: Transaction, tournament_id: int) -> None:
    """Delete a tournament, and what is stored about its messages."""
    await tx.execute("DELETE FROM tournaments WHERE id = ?", tournament_id)
    await live_store.forget(tx, tournament_id)


async def by_match_id(db: Reader, match_id: int) -> Tournament | None:
    """Return the tournament that a game belongs to, if any."""
    tournaments = await find(db, f"t.id = ({matches.TOURNAMENT_ID_OF_GAME})", match_id)
    return tournaments[0] if tournaments else None


async def by_id(db: Reader, tournament_id: int) -> Tournament | None:
    """Return the tournament with this id, or None if it is gone or cannot be read."""
    tournaments = await find(db, "t.id = ?", tournament_id)
    return tournaments[0] if tournaments else None


async def active_in(db: Reader, channel_id: int) -> list[Tournament]:
    """Return the channel's tournaments that are not over: at most an unscheduled one and then a scheduled one."""
    tournaments = await find(db, _ACTIVE_IN, channel_id)
    return sorted(tournaments, key=lambda tournament: tournament.schedule is not None)


async def running_arenas(db: Reader, guild_id: int) -> list[Tournament]:
    """Return the server's arenas that are under way."""
    return await find(db, "t.guild_id = ? AND phase = 'running' AND minutes IS NOT NULL", guild_id)


async def refused_in(db: Reader, channel_id: int, since: float) -> list[Tournament]:
    """Return the channel's latest tournament whose posts Discord refuses, unless its sign-up closed before `since`."""
    latest = await find(db, f"t.id IN ({live_store.REFUSED_IN_CHANNEL}) ORDER BY opened_at DESC LIMIT 1", channel_id)
    return [tournament for tournament in latest if tournament.closes_at >= since]


async def opened_or_entered_by(db: Reader, user_id: int) -> list[Tournament]:
    """Return every tournament that this person opened or is an entrant of, on any server, over or not."""
    opened = "SELECT id FROM tournaments WHERE opener_id = ?"
    entered = "SELECT tournament_id FROM entrants WHERE user_id = ?"
    return await find(db, f"t.id IN ({opened} UNION {entered})", user_id, user_id)


async def active_with(db: Reader, user_id: int) -> list[Tournament]:
    """Return the tournaments that are not over and have this person as an entrant, on any server, oldest first."""
    entered = "SELECT tournament_id FROM entrants WHERE user_id = ?"
    return await find(db, f"t.id IN ({entered}) AND phase IN ('open', 'running') ORDER BY t.opened_at", user_id)


async def size_of_knockout(db: Reader, tournament_id: int) -> int:
    """Return how many entrants a knockout has, or 0 if the tournament is an arena."""
    sql = "SELECT COUNT(*) FROM entrants JOIN tournaments t ON t.id = tournament_id WHERE t.id = ? AND minutes IS NULL"
    return await db.fetch_number(sql, tournament_id)


async def count_titles(db: Reader, guild_id: int, user_id: int) -> int:
    """Return how many tournaments this person has won on this server."""
    return await db.fetch_number(_TITLES, user_id, guild_id)


async def load_progress(db: Reader, tournament: Tournament) -> Knockout | Arena:
    """Return the tournament together with its games and bans, from which its bracket or table follows."""
    games = readable(await matches.tournament_rows(db, tournament.id), _to_attempt, "game")
    banned = frozenset(user_id for (user_id,) in await db.fetch(_BANNED, tournament.id))
    if not tournament.is_arena:
        return Knockout(tournament, games, banned)
    busy_channels = await matches.busy_channels(db, tournament.place.guild_id)
    return Arena(tournament, games, banned, busy_channels, tournament.time_is_up(db.now))


async def save(tx: Transaction, tournament: Tournament) -> None:
    """Update the tournament's row, or insert it if it is new. `save_entrants` stores its entrants."""
    row = _to_row(tournament)
    updated = await tx.execute(_UPDATE, *row[1:], row.id)
    if not updated:
        await tx.execute(_INSERT, *row)


async def insert(tx: Transaction, tournament: Tournament) -> None:
    """Insert the tournament's row, failing if its id is taken. `save_entrants` stores its entrants."""
    await tx.execute(_INSERT, *_to_row(tournament))


async def save_entrants(tx: Transaction, tournament: Tournament) -> None:
    """Replace the tournament's stored entrants with those that it has, in their order."""
    await tx.execute("DELETE FROM entrants WHERE tournament_id = ?", tournament.id)
    rows = [
        (
            tournament.id,
            entrant.id,
            place,
            entrant.can_use_threads,
            entrant.joined_at,
            entrant.regular,
            entrant.has_title,
        )
        for place, entrant in enumerate(tournament.entrants)
    ]
    await tx.execute_many(f"INSERT INTO entrants VALUES ({placeholders(7)})", rows)


async def anonymise(tx: Transaction, erasure: Erasure) -> None:
    """Replace an erased person's id with their alias in every tournament, and clear the names that they typed."""
    await tx.execute("UPDATE tournaments SET name = '' WHERE opener_id = ?", erasure.user_id)
    for table, column in (("tournaments", "opener_id"), ("tournaments", "champion_id"), ("entrants", "user_id")):
        await tx.execute(f"UPDATE {table} SET {column} = ? WHERE {column} = ?", erasure.alias, erasure.user_id)


def _to_json(value: object) -> str:
    """Return the text of a JSON column. Sets are sorted, so that equal values are stored alike."""
    return msgspec.json.encode(value, order="deterministic").decode()


def _to_row(tournament: Tournament) -> _Row:
    """Return the tournament as a row of `tournaments`."""
    withdrawn_places = [place for place, entrant in enumerate(tournament.entrants) if entrant.withdrawn]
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
        starters=_to_json(tournament.thread_starters),
        archived=_to_json(tournament.archived),
        not_before=tournament.not_before,
        name=tournament.name,
        mode=tournament.mode.key,
        schedule=_to_json(tournament.schedule) if tournament.schedule else None,
        reminded=tournament.reminded,
        withdrawn=_to_json(withdrawn_places),
        version=tournament.version,
        minutes=tournament.minutes,
        started_at=tournament.started_at,
        announcement_id=tournament.announcement_id,
        edition=tournament.edition,
    )


async def _from_row(db: Reader, selected: Row) -> Tournament:
    """Return the tournament in a row of `_SELECT`, after fetching its entrants. A damaged row raises one of DAMAGE."""
    *columns, settings = selected
    row = msgspec.convert(columns, _Row, strict=False)
    entrant_rows = await db.fetch(_ENTRANTS, row.guild_id, row.id)
    withdrawn_places = msgspec.json.decode(row.withdrawn, type=frozenset[int])
    entrants = []
    for place, entrant_row in enumerate(entrant_rows):
        entrants.append(_to_entrant(entrant_row, withdrawn=place in withdrawn_places))
    return Tournament(
        id=row.id,
        place=Place(row.guild_id, row.channel_id, row.guild_locale, unpack_settings(settings)),
        opener_id=row.opener_id,
        secret=row.secret,
        opened_at=row.opened_at,
        entrants=tuple(entrants),
        threads=row.threads,
        phase=Phase(row.phase),
        salt=row.salt,
        started_at=row.started_at,
        announced=row.announced,
        announcement_id=row.announcement_id,
        thread_starters=msgspec.json.decode(row.starters, type=tuple[tuple[int, int], ...]),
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
    """Return the entrant in a row of `_ENTRANTS`. Whether they have withdrawn is stored with the tournament."""
    user_id, can_use_threads, joined_at, regular, has_title, *profile = row
    person = person_from(user_id, profile)
    return Entrant(person, bool(can_use_threads), joined_at, bool(regular), withdrawn, bool(has_title))


def _to_attempt(row: TournamentRow) -> Attempt:
    """Return what a tournament needs to know of one of its games, from that game's row."""
    outcome = Outcome(row.winner, Ending(row.ending)) if row.ending else None
    credit = Credit(row.credit)
    cause = Cause(row.cause) if row.cause else None
    unranked = Unranked(row.unranked) if row.unranked else None
    moved = (bool(row.challenger_moved), bool(row.opponent_moved))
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


def _forfeit(ending: str | None, unranked: Unranked | None, cause: Cause | None) -> Forfeit | None:
    """Return how a game was forfeited, going by these columns of its row, or None if it was not."""
    if unranked == Unranked.WALKOVER:
        return Forfeit.WALKOVER
    if cause == Cause.NO_SHOW:
        return Forfeit.NO_SHOW
    if cause == Cause.BAN:
        return Forfeit.BAN
    if ending == Ending.RESIGNED:
        return Forfeit.RESIGNED
    return None

"""Finding and saving tournaments."""

import json

from bot.models.people import Person
from bot.models.tournament import MOST_WITHOUT_THREADS, Attempt, Phase, Progress, Tournament
from bot.storage.backend import NEXT_VERSION, Queries, assignments, placeholders
from bot.storage.packing import unpack_settings

_FIXED = ("id", "guild_id", "channel_id", "secret", "guild_locale", "opened_at")
_CHANGING = ("opener_id", "threads", "phase", "salt", "champion_id", "announced", "message_id", "stale", "muted")
_PLAIN = (*_FIXED, *_CHANGING, "due_at", "version")
_SAVED = (*_CHANGING, "starters", "archived", "due_at")
_NEW = (*_FIXED, *_SAVED)
_INSERT = f"INSERT INTO tournaments ({', '.join(_NEW)}) VALUES ({placeholders(len(_NEW))})"
_UPDATE = f"UPDATE tournaments SET {assignments(_SAVED)}, {NEXT_VERSION} WHERE id = ?"
_SELECT = f"""
    SELECT {", ".join(f"t.{column}" for column in _PLAIN)}, t.starters, t.archived, g.settings
    FROM tournaments t LEFT JOIN guilds g ON g.guild_id = t.guild_id
"""
# What Discord refused gets one more try each time: the posts, and for a field too large for one channel, threads.
_WAKE = f"""
    UPDATE tournaments SET due_at = ?, stale = TRUE, muted = FALSE, version = version + 1,
        threads = threads OR (SELECT COUNT(*) FROM entrants WHERE tournament_id = id) > {MOST_WITHOUT_THREADS}
    WHERE id = ?
"""
_ENTRANTS = """
    SELECT e.user_id, m.name FROM entrants e LEFT JOIN members m ON m.user_id = e.user_id AND m.guild_id = ?
    WHERE e.tournament_id = ? ORDER BY e.place
"""
_ATTEMPTS = """
    SELECT id, pairing, attempt, channel_id, status, winner, repaint_at FROM matches
    WHERE tournament_id = ? ORDER BY pairing, attempt
"""


class TournamentQueries(Queries):
    async def by_id(self, tournament_id: int) -> Tournament | None:
        return next(iter(await self._all("t.id = ?", tournament_id)), None)

    async def active_in(self, channel_id: int) -> Tournament | None:
        return next(iter(await self._all("t.channel_id = ? AND phase IN ('open', 'running')", channel_id)), None)

    async def unseen_in(self, channel_id: int, since: float) -> Tournament | None:
        where = "t.channel_id = ? AND muted AND opened_at >= ? ORDER BY t.id DESC LIMIT 1"
        return next(iter(await self._all(where, channel_id, since)), None)

    async def entered_by(self, user_id: int) -> list[Tournament]:
        return await self._all("t.id IN (SELECT tournament_id FROM entrants WHERE user_id = ?)", user_id)

    async def after(self, tournament_id: int, limit: int) -> list[Tournament]:
        return await self._all("t.id > ? ORDER BY t.id LIMIT ?", tournament_id, limit)

    async def titles(self, guild_id: int, user_id: int) -> int:
        sql = "SELECT COUNT(*) FROM tournaments WHERE champion_id = ? AND guild_id = ?"
        return await self._number(sql, user_id, guild_id)

    async def progress(self, tournament: Tournament) -> Progress:
        found = await self._fetch(_ATTEMPTS, tournament.id)
        latest = {
            pairing: Attempt(match_id, pairing, number, channel_id, status == "playing", winner, repaint is None)
            for match_id, pairing, number, channel_id, status, winner, repaint in found
        }
        return Progress(tournament, latest)

    def save(self, tournament: Tournament, due_at: float | None) -> Tournament:
        changing = [getattr(tournament, column) for column in _CHANGING]
        changing += [json.dumps(tournament.starters), json.dumps(sorted(tournament.archived)), due_at]
        if tournament.version:
            self._write(_UPDATE, *changing, tournament.version, tournament.id)
        else:
            self._write(_INSERT, *(getattr(tournament, column) for column in _FIXED), *changing)
        return tournament._replace(version=tournament.version + 1, due_at=due_at)

    def save_entrants(self, tournament: Tournament) -> None:
        self._write("DELETE FROM entrants WHERE tournament_id = ?", tournament.id)
        for place, entrant in enumerate(tournament.entrants):
            self._write("INSERT INTO entrants VALUES (?, ?, ?)", tournament.id, entrant.id, place)

    def wake(self, tournament_id: int, at: float) -> None:
        self._write(_WAKE, at, tournament_id)

    async def _all(self, where: str, *args: object) -> list[Tournament]:
        tournaments = []
        for *plain, starters, archived, settings in await self._fetch(f"{_SELECT} WHERE {where}", *args):
            values = dict(zip(_PLAIN, plain, strict=True))
            entrants = await self._fetch(_ENTRANTS, values["guild_id"], values["id"])
            values |= {flag: bool(values[flag]) for flag in ("threads", "announced", "stale", "muted")}
            values |= {
                "phase": Phase(values["phase"]),
                "starters": tuple(map(tuple, json.loads(starters))),
                "archived": frozenset(json.loads(archived)),
                "settings": unpack_settings(settings),
                "entrants": tuple(Person(user_id, name or "") for user_id, name in entrants),
            }
            tournaments.append(Tournament(**values))
        return tournaments

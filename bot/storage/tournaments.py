"""Finding and saving tournaments."""

from bot.models.people import Person
from bot.models.progress import Attempt, Forfeit, Progress
from bot.models.terms import Unranked
from bot.models.tournament import MOST_WITHOUT_THREADS, Tournament
from bot.storage.backend import NEXT_VERSION, Queries, assignments, placeholders
from bot.storage.packing import unpack_settings
from bot.storage.tournament_rows import TournamentRow, to_row, to_tournament
from engine import Ending

_INSERT = (
    f"INSERT INTO tournaments ({', '.join(TournamentRow._fields)}) VALUES ({placeholders(len(TournamentRow._fields))})"
)
_UPDATE = f"UPDATE tournaments SET {assignments(TournamentRow._fields[1:])}, {NEXT_VERSION} WHERE id = ?"
# For one whose server was forgotten meanwhile: a NULL version is refused, so the save loses its race.
_LOSE_IF_GONE = """
    INSERT INTO guilds (guild_id, settings, version)
    SELECT 0, '', NULL WHERE NOT EXISTS (SELECT 1 FROM tournaments WHERE id = ?)
"""
_SELECT = f"""
    SELECT {", ".join(f"t.{column}" for column in TournamentRow._fields)}, t.version, g.settings
    FROM tournaments t LEFT JOIN guilds g ON g.guild_id = t.guild_id
"""
# What Discord refused gets one more try each time: the posts, and for a field too large for one channel, threads.
_WAKE = f"""
    UPDATE tournaments SET due_at = ?, version = version + 1,
        threads = threads OR (SELECT COUNT(*) FROM entrants WHERE tournament_id = id) > {MOST_WITHOUT_THREADS}
    WHERE id = ?
"""
_WAKE_BOARDS = """
    UPDATE boards SET repaint_at = ?, forbidden = FALSE, version = version + 1,
        wanted = (SELECT version FROM tournaments WHERE id = subject_id)
    WHERE subject_id = ?
"""
_ENTRANTS = """
    SELECT e.user_id, m.name FROM entrants e LEFT JOIN members m ON m.user_id = e.user_id AND m.guild_id = ?
    WHERE e.tournament_id = ? ORDER BY e.place
"""
_BANNED = """
    SELECT e.user_id FROM entrants e JOIN bans b ON b.user_id = e.user_id WHERE e.tournament_id = ? AND b.guild_id = ?
"""
_ATTEMPTS = """
    SELECT m.id, m.pairing, m.attempt, m.channel_id, m.status = 'playing', m.winner,
           b.repaint_at IS NULL AND b.tidy_at IS NULL, m.ending, m.unranked
    FROM matches m LEFT JOIN boards b ON b.subject_id = m.id
    WHERE m.tournament_id = ? ORDER BY m.pairing, m.attempt
"""


class TournamentQueries(Queries):
    async def by_id(self, tournament_id: int) -> Tournament | None:
        return next(iter(await self._all("t.id = ?", tournament_id)), None)

    async def active_in(self, channel_id: int) -> Tournament | None:
        return next(iter(await self.all_active_in(channel_id)), None)

    async def all_active_in(self, channel_id: int) -> list[Tournament]:
        """At most a quick one and a scheduled one, in that order."""
        found = await self._all("t.channel_id = ? AND phase IN ('open', 'running')", channel_id)
        return sorted(found, key=lambda each: each.schedule is not None)

    async def unseen_in(self, channel_id: int, since: float) -> Tournament | None:
        """One whose last word the bot could not post."""
        unseen = "SELECT subject_id FROM boards WHERE channel_id = ? AND forbidden"
        for tournament in await self._all(f"t.id IN ({unseen}) ORDER BY opened_at DESC LIMIT 1", channel_id):
            if tournament.closes_at >= since:
                return tournament
        return None

    async def entered_by(self, user_id: int) -> list[Tournament]:
        return await self._all("t.id IN (SELECT tournament_id FROM entrants WHERE user_id = ?)", user_id)

    async def opened_or_entered_by(self, user_id: int) -> list[Tournament]:
        opened = "SELECT id FROM tournaments WHERE opener_id = ?"
        entered = "SELECT tournament_id FROM entrants WHERE user_id = ?"
        return await self._all(f"t.id IN ({opened} UNION {entered})", user_id, user_id)

    async def count_entrants(self, tournament_id: int) -> int:
        return await self._number("SELECT COUNT(*) FROM entrants WHERE tournament_id = ?", tournament_id)

    async def after(self, tournament_id: int, limit: int) -> list[Tournament]:
        return await self._all("t.id > ? ORDER BY t.id LIMIT ?", tournament_id, limit)

    async def titles(self, guild_id: int, user_id: int) -> int:
        sql = "SELECT COUNT(*) FROM tournaments WHERE champion_id = ? AND guild_id = ?"
        return await self._number(sql, user_id, guild_id)

    async def progress(self, tournament: Tournament) -> Progress:
        found = await self._fetch(_ATTEMPTS, tournament.id)
        latest = {
            pairing: Attempt(match_id, pairing, number, channel_id, bool(playing), winner, bool(shown), _forfeit(*end))
            for match_id, pairing, number, channel_id, playing, winner, shown, *end in found
        }
        banned = await self._fetch(_BANNED, tournament.id, tournament.guild_id)
        return Progress(tournament, latest, frozenset(user_id for (user_id,) in banned))

    def save(self, tournament: Tournament, due_at: float | None) -> Tournament:
        tournament = tournament._replace(due_at=due_at)
        tournament_id, *columns = to_row(tournament)
        if tournament.version:
            self._write(_LOSE_IF_GONE, tournament_id)
            self._write(_UPDATE, *columns, tournament.version, tournament_id)
        else:
            self._write(_INSERT, tournament_id, *columns)
        return tournament._replace(version=tournament.version + 1)

    def save_entrants(self, tournament: Tournament) -> None:
        self._write("DELETE FROM entrants WHERE tournament_id = ?", tournament.id)
        for place, entrant in enumerate(tournament.entrants):
            self._write("INSERT INTO entrants VALUES (?, ?, ?)", tournament.id, entrant.id, place)

    def wake(self, tournament_id: int, at: float) -> None:
        """Have the scheduler look at it and repaint it. This needs no read, so it cannot cost a move its race."""
        self._write(_WAKE, at, tournament_id)
        self._write(_WAKE_BOARDS, at, tournament_id)

    async def _all(self, where: str, *args: object) -> list[Tournament]:
        tournaments = []
        for *columns, version, settings in await self._fetch(f"{_SELECT} WHERE {where}", *args):
            row = TournamentRow._make(columns)
            found = await self._fetch(_ENTRANTS, row.guild_id, row.id)
            entrants = tuple(Person(user_id, name or "") for user_id, name in found)
            tournaments.append(to_tournament(row, entrants, unpack_settings(settings), version))
        return tournaments


def _forfeit(ending: str | None, unranked: str | None) -> Forfeit | None:
    if unranked == Unranked.WALKOVER:
        return Forfeit.WALKOVER
    return Forfeit.RESIGNED if ending == Ending.RESIGNED else None

"""Each day's deal, who has tried it, and how they rank on a server."""

from bot.models.daily import DailyResult, DailyScore, Day, Deal, Streaks
from bot.models.people import Person
from bot.models.ranking import shared_places
from bot.storage.backend import Queries
from engine.dealing import digest

_RESULTS = """
    SELECT v.user_id, n.name, m.daily_score FROM daily_visits v
    JOIN matches m ON m.challenger_id = v.user_id AND m.day = v.day
    LEFT JOIN members n ON n.user_id = v.user_id AND n.guild_id = v.guild_id
    WHERE v.guild_id = ? AND v.day = ? AND m.daily_score IS NOT NULL
      AND NOT EXISTS (SELECT 1 FROM bans b WHERE b.user_id = v.user_id AND b.guild_id = v.guild_id)
    ORDER BY m.daily_score DESC, m.ended_at, v.user_id
"""
_STREAK_TO = "SELECT daily_streak FROM matches WHERE challenger_id = ? AND day = ?"
_BEST_STREAK = "SELECT COALESCE(MAX(daily_streak), 0) FROM matches WHERE challenger_id = ? AND day IS NOT NULL"


def ticket_of(deal: Deal, user_id: int) -> int:
    return int(digest(f"{deal.secret}:{user_id}")[:15], 16)


class DailyQueries(Queries):
    async def deal(self, day: Day) -> Deal | None:
        found = await self._fetch("SELECT secret FROM daily_deals WHERE day = ?", day.since_epoch)
        return Deal(day, found[0][0]) if found else None

    def add_deal(self, deal: Deal) -> None:
        """Of two that are made at once, the second loses its race."""
        self._write("INSERT INTO daily_deals VALUES (?, ?)", deal.day.since_epoch, deal.secret)

    async def is_used(self, day: Day, ticket: int) -> bool:
        sql = "SELECT 1 FROM daily_tickets WHERE day = ? AND ticket = ?"
        return bool(await self._fetch(sql, day.since_epoch, ticket))

    def use_ticket(self, day: Day, ticket: int) -> None:
        self._write("INSERT INTO daily_tickets VALUES (?, ?)", day.since_epoch, ticket)

    def note_visit(self, guild_id: int, day: Day, user_id: int) -> None:
        sql = "INSERT INTO daily_visits VALUES (?, ?, ?) ON CONFLICT DO NOTHING"
        self._write(sql, guild_id, day.since_epoch, user_id)

    async def visits_of(self, user_id: int) -> list[tuple[int, Day]]:
        found = await self._fetch("SELECT guild_id, day FROM daily_visits WHERE user_id = ? ORDER BY day", user_id)
        return [(guild_id, Day(day)) for guild_id, day in found]

    async def streaks(self, user_id: int, today: Day) -> Streaks:
        """A streak is still current if its last day was yesterday."""
        current = 0
        for day in (today.before, today):
            for (streak,) in await self._fetch(_STREAK_TO, user_id, day.since_epoch):
                current = streak or current
        return Streaks(current, await self._number(_BEST_STREAK, user_id))

    async def results(self, guild_id: int, day: Day) -> list[DailyResult]:
        """Best first."""
        found = await self._fetch(_RESULTS, guild_id, day.since_epoch)
        places = shared_places([points for _, _, points in found])
        return [
            DailyResult(place, Person(user_id, name or ""), DailyScore(points))
            for place, (user_id, name, points) in zip(places, found, strict=True)
        ]

    def forget_closed(self, now: float) -> None:
        """The deals stay, so that anybody can check them."""
        for table in ("daily_tickets", "daily_visits"):
            self._write(f"DELETE FROM {table} WHERE day <= ?", Day.last_closed(now).since_epoch)

"""One player's games on one server, as moderation needs them. Each query goes by the players' indexes."""

from bot.models.credit import Credit
from bot.models.match import Match
from bot.models.modes import Mode
from bot.storage.backend import Queries

# "+ 0" keeps the planner off a walk through all the server's games.
_OF_PLAYER = "(challenger_id = ? OR opponent_id = ?) AND guild_id + 0 = ?"
_OTHER_RANKED_WINS = f"""
    SELECT since FROM matches
    WHERE (challenger_id = ? AND opponent_id = ? AND winner = 0 OR challenger_id = ? AND opponent_id = ? AND winner = 1)
      AND guild_id + 0 = ? AND era = ? AND id <> ?
      AND mode = '{Mode.CLASSIC}' AND unranked IS NULL AND credit IN ('{Credit.FULL}', '{Credit.PLAIN_WIN}')
"""


class PlayerGameQueries(Queries):
    async def open_ids(self, guild_id: int, user_id: int) -> list[int]:
        """Of challenges and games in play."""
        return await self._ids("ended_at IS NULL", guild_id, user_id)

    async def finished_ids(self, guild_id: int, user_id: int) -> list[int]:
        """In the order in which they were booked."""
        return await self._ids("status = 'finished' ORDER BY COALESCE(booked_at, ended_at), id", guild_id, user_id)

    async def times_of_other_wins(self, match: Match, winner_id: int, loser_id: int) -> list[float]:
        """When else, in this match's era, the one had a ranked win over the other."""
        players = winner_id, loser_id, loser_id, winner_id
        found = await self._fetch(_OTHER_RANKED_WINS, *players, match.guild_id, match.era, match.id)
        return [since for (since,) in found]

    async def _ids(self, where: str, guild_id: int, user_id: int) -> list[int]:
        found = await self._fetch(f"SELECT id FROM matches WHERE {_OF_PLAYER} AND {where}", user_id, user_id, guild_id)
        return [match_id for (match_id,) in found]

"""What the bot keeps for itself: deadlines, receipts and the commands that Discord already has."""

from collections.abc import Collection

from bot.models.deadlines import Due
from bot.models.ranking import DAY
from bot.models.shards import Shards
from bot.storage.backend import Queries, padded, placeholders

_DEADLINES = (("matches", "move_at"), ("matches", "repaint_at"), ("tournaments", "due_at"))


class UpkeepQueries(Queries):
    async def due(self, shards: Shards, now: float, limit: int, busy: Collection[tuple[int, bool]]) -> list[Due]:
        """The oldest first, of this process's servers. `busy` lanes are left out, or one could fill the list."""
        parts, args = [], []
        for table, column in _DEADLINES:
            skipped = padded([0, *(channel for channel, kind in busy if kind == (table == "tournaments"))])
            args += [now, *skipped]
            parts.append(f"""SELECT * FROM (
                SELECT {column} AS due_at, id, channel_id, '{table}' AS kind FROM {table}
                WHERE {column} <= ? AND {_owned_by(shards)} AND channel_id NOT IN ({placeholders(len(skipped))})
                ORDER BY {column} LIMIT {limit}
            ) AS {column}""")
        found = await self._fetch(f"{' UNION ALL '.join(parts)} ORDER BY due_at", *args)
        return [Due(at, row_id, channel_id, kind == "tournaments") for at, row_id, channel_id, kind in found]

    def postpone(self, due: Due, until: float) -> None:
        for table, column in _DEADLINES:
            if due.is_tournament == (table == "tournaments"):
                self._write(f"UPDATE {table} SET {column} = ? WHERE id = ? AND {column} < ?", until, due.id, until)

    async def games_in_play(self, shards: Shards) -> int:
        return await self._number(f"SELECT COUNT(*) FROM matches WHERE status = 'playing' AND {_owned_by(shards)}")

    def take_receipt(self, interaction_id: int, at: float) -> None:
        self._write("INSERT INTO receipts VALUES (?, ?)", interaction_id, at)

    async def has_receipt(self, interaction_id: int) -> bool:
        return bool(await self._fetch("SELECT 1 FROM receipts WHERE interaction_id = ?", interaction_id))

    def forget_before(self, at: float) -> None:
        self._write("DELETE FROM receipts WHERE taken_at < ?", at)
        self._write("DELETE FROM meetings WHERE day < ?", int(at // DAY))
        self._write("DELETE FROM matches WHERE dealt IS NULL AND ended_at < ?", at)

    async def has_commands(self, application_id: int, digest: str) -> bool:
        sql = "SELECT 1 FROM registered_commands WHERE application_id = ? AND digest = ?"
        return bool(await self._fetch(sql, application_id, digest))

    def save_commands(self, application_id: int, digest: str) -> None:
        self._write(
            "INSERT INTO registered_commands VALUES (?, ?)"
            " ON CONFLICT (application_id) DO UPDATE SET digest = excluded.digest",
            application_id,
            digest,
        )


def _owned_by(shards: Shards) -> str:
    if shards.ids is None:
        return "TRUE"
    return f"(guild_id >> 22) % {shards.total} IN ({', '.join(map(str, shards.ids))})"

"""What the bot keeps for itself: deadlines, receipts and the commands that Discord already has."""

from collections.abc import Collection
from typing import NamedTuple

from bot.models.daily import DAY
from bot.models.deadlines import LONGEST_RESTART_SECONDS
from bot.models.jobs import Due, Job, Lane
from bot.models.shards import Shards
from bot.storage.backend import Queries, padded, placeholders


class _Deadline(NamedTuple):
    """A column that says when a job is due."""

    job: Job
    table: str
    column: str
    key: str
    condition: str = "TRUE"
    lane: str = "channel_id"


_DEADLINES = (
    _Deadline(Job.MATCH, "matches", "move_at", "id"),
    _Deadline(Job.MATCH, "boards", "repaint_at", "subject_id", "NOT is_tournament"),
    _Deadline(Job.TOURNAMENT, "tournaments", "due_at", "id"),
    _Deadline(Job.TOURNAMENT, "boards", "repaint_at", "subject_id", "is_tournament"),
    _Deadline(Job.MATCH, "expected_answers", "due_at", "subject_id", "NOT is_tournament"),
    _Deadline(Job.TOURNAMENT, "expected_answers", "due_at", "subject_id", "is_tournament"),
    _Deadline(Job.TIDY, "boards", "tidy_at", "subject_id"),
    _Deadline(Job.CHAMPIONS, "crownings", "due_at", "guild_id", lane="guild_id"),
)
# A player's clock is part of its match, and is saved with that. A month's end is meant to be far off.
_NEVER_BROUGHT_FORWARD = ("matches", "crownings")
_FORGOTTEN_OFFERS = "FROM matches WHERE dealt IS NULL AND ended_at < ?"


class UpkeepQueries(Queries):
    async def due(
        self, shards: Shards, now: float, limit: int, busy: Collection[Lane], *, newest_first: bool
    ) -> list[Due]:
        """Up to `limit` of each kind. `busy` lanes are left out, or one could fill the list."""
        order = "DESC" if newest_first else "ASC"
        parts, args = [], []
        for job, table, column, key, condition, lane_key in _DEADLINES:
            no_channel = 0  # an IN list may not be empty
            skipped = padded([no_channel, *(lane.channel_id for lane in busy if lane.job is job)])
            args += [now, *skipped]
            parts.append(f"""SELECT * FROM (
                SELECT {column} AS due_at, {key} AS due_id, guild_id, {lane_key} AS lane, '{job.name}' AS job
                FROM {table}
                WHERE {column} <= ? AND {condition} AND {_owned_by(shards)}
                  AND {lane_key} NOT IN ({placeholders(len(skipped))})
                ORDER BY {column} {order} LIMIT {limit}
            ) AS due""")
        found = await self._fetch(f"{' UNION ALL '.join(parts)} ORDER BY due_at {order}", *args)
        return [Due(at, key, guild_id, Lane(Job[job], channel_id)) for at, key, guild_id, channel_id, job in found]

    def postpone(self, due: Due, until: float) -> None:
        for job, table, column, key, *_ in _DEADLINES:
            if job is due.lane.job:
                self._write(f"UPDATE {table} SET {column} = ? WHERE {key} = ? AND {column} < ?", until, due.id, until)

    def bring_forward(self, shards: Shards, after: float, to: float) -> None:
        """The scheduler's own deadlines. A tournament that is looked at too soon just says again when it is due."""
        own = [(each.table, each.column) for each in _DEADLINES if each.table not in _NEVER_BROUGHT_FORWARD]
        for table, column in dict.fromkeys(own):
            self._write(f"UPDATE {table} SET {column} = ? WHERE {column} > ? AND {_owned_by(shards)}", to, after)

    async def matches_waiting_from(self, shards: Shards, after: float) -> list[int]:
        """Those whose wait began after that time, or was drawn out further past it than any wait can be."""
        drawn_out = f"not_before > CAST(? AS DOUBLE PRECISION) + turn_seconds + {LONGEST_RESTART_SECONDS}"
        sql = f"SELECT id FROM matches WHERE move_at > ? AND (since > ? OR {drawn_out}) AND {_owned_by(shards)}"
        return [match_id for (match_id,) in await self._fetch(sql, after, after, after)]

    async def games_in_play(self, shards: Shards) -> int:
        return await self._number(f"SELECT COUNT(*) FROM matches WHERE status = 'playing' AND {_owned_by(shards)}")

    def take_receipt(self, interaction_id: int, at: float) -> None:
        self._write("INSERT INTO receipts VALUES (?, ?)", interaction_id, at)

    async def receipt_taken_at(self, interaction_id: int) -> float | None:
        found = await self._fetch("SELECT taken_at FROM receipts WHERE interaction_id = ?", interaction_id)
        return found[0][0] if found else None

    async def has_receipt(self, interaction_id: int) -> bool:
        return await self.receipt_taken_at(interaction_id) is not None

    def write_on_trial(self) -> None:
        """A real write that leaves nothing behind."""
        no_interaction = 0
        self.take_receipt(no_interaction, at=0)
        self._write("DELETE FROM receipts WHERE interaction_id = ?", no_interaction)

    def forget_before(self, at: float) -> None:
        self._write("DELETE FROM receipts WHERE taken_at < ?", at)
        self._write("DELETE FROM pings WHERE pinged_at < ?", at)
        self._write("DELETE FROM meetings WHERE day < ?", int(at // DAY))
        self._write(f"DELETE FROM boards WHERE subject_id IN (SELECT id {_FORGOTTEN_OFFERS})", at)
        self._write(f"DELETE {_FORGOTTEN_OFFERS}", at)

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
    if not shards.ids:
        return "FALSE"
    return f"(guild_id >> 22) % {shards.total} IN ({', '.join(map(str, shards.ids))})"

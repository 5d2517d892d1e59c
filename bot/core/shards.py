"""Which servers are this process's."""

from typing import NamedTuple


class Shards(NamedTuple):
    """The shards that this process runs, out of all the bot's."""

    total: int | None = None  # None takes Discord's advice
    ids: tuple[int, ...] | None = None  # None is all of them

    @property
    def share(self) -> float:
        """Return this process's fraction of all the shards, which is also its fraction of the bot's rate limit."""
        if self.ids and self.total:
            return len(self.ids) / self.total
        return 1.0

    def of(self, guild_id: int) -> int:
        """Return the id of the shard that a server belongs to, by Discord's formula."""
        return (guild_id >> 22) % (self.total or 1)

    @property
    def lowest(self) -> int:
        """Return the lowest id among this process's shards."""
        return min(self.ids or [0])

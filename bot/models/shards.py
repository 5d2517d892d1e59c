"""Which servers are this process's."""

from typing import NamedTuple


class Shards(NamedTuple):
    total: int | None = None  # None takes Discord's advice
    ids: tuple[int, ...] | None = None  # None is all of them

    @property
    def share(self) -> float:
        """This process's part of the whole bot, and so of its rate limit."""
        return len(self.ids) / self.total if self.ids and self.total else 1.0

    @property
    def lowest(self) -> int:
        return min(self.ids or [0])

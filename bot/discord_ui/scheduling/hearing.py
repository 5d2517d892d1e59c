"""Since when the bot has been able to hear its players. No clock may run out on them before that."""

from bot.models.shards import Shards
from bot.services.clock import Clock

_JUMP_SECONDS = 5


class Hearing:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._shard_count = 1
        self._since: dict[int, float] = {}  # for each shard that is connected
        self._clock_offset = self._offset()

    @property
    def shards(self) -> Shards:
        return Shards(self._shard_count, tuple(sorted(self._since)))

    def since(self, guild_id: int) -> float:
        return self._since.get(self.shards.of(guild_id), self._clock.now())

    def connected(self, shard_id: int, shard_count: int) -> None:
        self._shard_count = shard_count
        self._since[shard_id] = self._clock.now()

    def disconnected(self, shard_id: int) -> None:
        self._since.pop(shard_id, None)

    def interrupted(self) -> None:
        """The database failed, the process stood still, or the time cannot be trusted."""
        self._since = dict.fromkeys(self._since, self._clock.now())

    def clock_has_jumped(self) -> bool:
        """Since this was last asked."""
        before, self._clock_offset = self._clock_offset, self._offset()
        return abs(self._clock_offset - before) > _JUMP_SECONDS

    def _offset(self) -> float:
        return self._clock.now() - self._clock.monotonic()

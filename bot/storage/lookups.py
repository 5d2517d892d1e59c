"""Reads of one row by its key. Those that wait at the same moment share one query."""

from functools import partial

from bot.storage.backend import Reader, Row, padded, placeholders
from bot.storage.batches import Batches

_KEYS_AT_ONCE = 64


class Lookups:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._batches: dict[str, Batches[int, Row | None]] = {}

    async def find(self, sql: str, key: int) -> Row | None:
        """`sql` selects the key as its first column, and says `IN ({keys})` where the keys go."""
        if sql not in self._batches:
            self._batches[sql] = Batches(partial(self._find_all, sql))
        return await self._batches[sql].add(key)

    async def stop(self) -> None:
        for batches in list(self._batches.values()):
            await batches.stop()

    async def _find_all(self, sql: str, keys: list[int]) -> list[Row | None]:
        found: dict[int, Row] = {}
        for start in range(0, len(keys), _KEYS_AT_ONCE):
            some = padded(keys[start : start + _KEYS_AT_ONCE])
            rows = await self._reader.fetch(sql.format(keys=placeholders(len(some))), *some)
            found.update((row[0], row) for row in rows)
        return [found.get(key) for key in keys]

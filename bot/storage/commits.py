"""Transactions that wait at the same moment share one commit, and so one sync of the disk."""

import asyncio
from collections.abc import Iterable
from itertools import zip_longest
from typing import NamedTuple

from bot.storage.backend import Backend, Row, StorageError, Write


class _Waiting(NamedTuple):
    writes: list[Write]
    done: asyncio.Future[None]


class Commits:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._waiting: list[_Waiting] = []
        self._worker: asyncio.Task[None] | None = None

    async def commit(self, writes: list[Write]) -> None:
        """Return once all of `writes` are durable, or raise with none of them made."""
        done = asyncio.get_running_loop().create_future()
        self._waiting.append(_Waiting(writes, done))
        if not self._worker or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        await done

    async def stop(self) -> None:
        if self._worker:
            self._worker.cancel()
            await asyncio.wait([self._worker])

    async def _work(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting, []
            await self._commit_together(batch)

    async def _commit_together(self, batch: list[_Waiting]) -> None:
        failure = None
        try:
            async with self._backend.writer() as writer:
                for sql, rows in merged(each.writes for each in batch):
                    await writer.write(sql, rows)
        except Exception as error:
            if len(batch) > 1 and not isinstance(error, StorageError):
                # One of them is at fault. Halving finds it, and the others still land.
                await self._commit_together(batch[: len(batch) // 2])
                await self._commit_together(batch[len(batch) // 2 :])
                return
            failure = error
        for _, done in batch:
            if done.cancelled():
                continue
            if failure:
                done.set_exception(failure)
            else:
                done.set_result(None)


def merged(transactions: Iterable[list[Write]]) -> list[Write]:
    """Everybody's first writes, then everybody's second: each keeps its order, and equal SQL goes once."""
    writes = []
    for step in zip_longest(*transactions):
        rows_by_sql: dict[str, list[Row]] = {}
        for sql, rows in filter(None, step):
            rows_by_sql.setdefault(sql, []).extend(rows)
        writes += [Write(sql, rows) for sql, rows in rows_by_sql.items()]
    return writes

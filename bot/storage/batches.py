"""Work that waits at the same moment is done in one go: a trip to the database costs more than its SQL."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, TypeVar

T = TypeVar("T")
R = TypeVar("R")


class Batches(Generic[T, R]):
    """An item never joins a batch that has begun, so a read sees all that was committed before it was asked."""

    def __init__(self, run: Callable[[list[T]], Awaitable[Sequence[R | Exception]]]) -> None:
        self._run = run
        self._waiting: list[tuple[T, asyncio.Future[R]]] = []
        self._worker: asyncio.Task[None] | None = None

    def add(self, item: T) -> asyncio.Future[R]:
        result = asyncio.get_running_loop().create_future()
        self._waiting.append((item, result))
        if not self._worker or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        return result

    async def stop(self) -> None:
        if self._worker:
            self._worker.cancel()
            await asyncio.wait([self._worker])

    async def _work(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting, []
            try:
                outcomes = await self._run([item for item, _ in batch])
            except Exception as error:
                outcomes = [error] * len(batch)
            for (_, result), outcome in zip(batch, outcomes, strict=True):
                if result.cancelled():
                    continue
                if isinstance(outcome, Exception):
                    result.set_exception(outcome)
                else:
                    result.set_result(outcome)

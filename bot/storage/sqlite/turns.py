"""Transactions take turns. Those that wait at the same moment share a commit, and so one sync of the disk."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from typing import Protocol

from bot.storage.backend import StorageError, Writer, turn_timeout


class _Writer(Writer, Protocol):
    def open_next_trip_with(self, sql: str | None) -> bool: ...


class _SharedCommit:
    """A transaction of the database's own that is done, and that others may join as savepoints until it commits."""

    def __init__(self, writer: _Writer, ending: AsyncExitStack, turn: asyncio.Lock) -> None:
        self._writer = writer
        self._is_spoilt = False
        self._undoing: asyncio.Task[None] | None = None  # the latest rollback to a savepoint
        self.is_open = True
        self._task = asyncio.create_task(self._commit(ending, turn))

    @asynccontextmanager
    async def savepoint(self) -> AsyncIterator[_Writer]:
        await self._after_undoing()
        if self._is_spoilt:
            raise StorageError("it failed a moment ago")
        self._writer.open_next_trip_with("SAVEPOINT turn")
        try:
            yield self._writer
        except StorageError:  # after which the database may have rolled back the rest too
            self._is_spoilt = True
            raise
        except BaseException:
            has_done_nothing = self._writer.open_next_trip_with(None)
            if not has_done_nothing:
                await self._undo()
            raise
        finally:
            self._writer.open_next_trip_with(None)

    async def outcome(self) -> None:
        if error := await asyncio.shield(self._task):
            raise error

    async def _undo(self) -> None:
        """Roll back to the savepoint, even if the caller is cancelled. Cut short, it would cost all the commit."""

        async def run() -> None:
            await self._writer.execute("ROLLBACK TO SAVEPOINT turn")
            self._is_spoilt = False

        self._is_spoilt = True  # until it is known to have worked
        self._undoing = asyncio.create_task(run())
        await asyncio.shield(self._undoing)

    async def _after_undoing(self) -> None:
        """Wait for a rollback that a cancelled transaction has left under way."""
        if self._undoing and not self._undoing.done():
            await asyncio.wait([self._undoing])

    async def _commit(self, ending: AsyncExitStack, turn: asyncio.Lock) -> StorageError | None:
        """It gets in line behind those who are waiting now, and so they join it."""
        try:
            async with turn, ending:
                self.is_open = False
                await self._after_undoing()
                if self._is_spoilt:
                    raise StorageError("it failed in a transaction that was to share the commit")
        except StorageError as error:
            return error
        return None


class Turns:
    def __init__(self, begin: Callable[[], AbstractAsyncContextManager[_Writer]]) -> None:
        self._begin = begin
        self._turn = asyncio.Lock()
        self._latest: _SharedCommit | None = None

    @asynccontextmanager
    async def take(self) -> AsyncIterator[Writer]:
        """It ends only once the commit has. So not even a refusal tells of a change that is not yet safe."""
        shared = None
        try:
            async with AsyncExitStack() as turn, AsyncExitStack() as ending:
                async with turn_timeout():
                    await turn.enter_async_context(self._turn)
                    shared = self._latest if self._latest and self._latest.is_open else None
                    writer = await ending.enter_async_context(shared.savepoint() if shared else self._begin())
                yield writer
                if not shared:
                    shared = self._latest = _SharedCommit(writer, ending.pop_all(), self._turn)
        except (asyncio.CancelledError, StorageError):
            raise
        except Exception:
            if shared:
                await shared.outcome()
            raise
        await shared.outcome()

    async def finish(self) -> None:
        await asyncio.sleep(0)  # for a commit that has yet to get in line
        async with self._turn:
            pass

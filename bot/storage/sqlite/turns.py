"""Transactions take turns. Those that wait at the same moment share a commit, and so one sync of the disk."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from typing import Protocol

from bot.storage.backend import StorageError, Writer, turn_timeout


class _Writer(Writer, Protocol):
    """A writer that can send a SAVEPOINT along with the next statement, which saves a trip to its thread."""

    def open_next_trip_with(self, sql: str | None) -> bool: ...


class _SharedCommit:
    """A SQLite transaction whose first user is done, and which others may join as savepoints until it commits."""

    def __init__(self, writer: _Writer, ending: AsyncExitStack, turn: asyncio.Lock) -> None:
        """Queue the commit.

        Leaving `ending` commits the transaction, and `turn` is the lock that its users wait for.
        """
        self._writer = writer
        self._is_spoilt = False  # whether it must be rolled back as a whole
        self._undoing: asyncio.Task[None] | None = None  # the latest rollback to a savepoint
        self.is_open = True
        self._task = asyncio.create_task(self._commit(ending, turn))

    @asynccontextmanager
    async def savepoint(self) -> AsyncIterator[_Writer]:
        """Yield the writer inside a savepoint, so that an exception in the block undoes only the block's own writes.

        A StorageError is different: it fails the whole shared commit.
        """
        await self._wait_for_undo()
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

    async def wait_for_commit(self) -> None:
        """Wait for the commit, and raise its StorageError if it failed. Cancelling the caller does not cancel it."""
        if error := await asyncio.shield(self._task):
            raise error

    async def _undo(self) -> None:
        """Roll back to the savepoint, even if the caller is cancelled.

        A rollback that was cut short would fail the commit for all who share it.
        """

        async def run() -> None:
            await self._writer.execute("ROLLBACK TO SAVEPOINT turn")
            self._is_spoilt = False

        self._is_spoilt = True  # until it is known to have worked
        self._undoing = asyncio.create_task(run())
        await asyncio.shield(self._undoing)

    async def _wait_for_undo(self) -> None:
        """Wait for a rollback that a cancelled transaction has left under way."""
        if self._undoing and not self._undoing.done():
            await asyncio.wait([self._undoing])

    async def _commit(self, ending: AsyncExitStack, turn: asyncio.Lock) -> StorageError | None:
        """Wait for a turn and commit, or roll back if a user has spoilt the transaction. Return the error, if any.

        This queues behind the transactions that are already waiting, which is how they come to join it.
        """
        try:
            async with turn, ending:  # leaving `ending` commits, or after an exception rolls back
                self.is_open = False
                await self._wait_for_undo()
                if self._is_spoilt:
                    raise StorageError("it failed in a transaction that was to share the commit")
        except StorageError as error:
            return error
        return None


class Turns:
    """The queue of this process's transactions for SQLite's one writer."""

    def __init__(self, begin: Callable[[], AbstractAsyncContextManager[_Writer]]) -> None:
        self._begin = begin
        self._turn = asyncio.Lock()
        self._latest: _SharedCommit | None = None

    @asynccontextmanager
    async def take(self) -> AsyncIterator[Writer]:
        """Wait for a turn, and yield the writer in a new transaction, or in a savepoint of one that has yet to commit.

        The `async with` ends only once the commit has. That holds even if its block raises a refusal, so that nobody is
        told of a change that is not yet safe.
        """
        shared = None
        try:
            async with AsyncExitStack() as turn, AsyncExitStack() as ending:
                async with turn_timeout():
                    await turn.enter_async_context(self._turn)
                    if self._latest and self._latest.is_open:
                        shared = self._latest
                        writer = await ending.enter_async_context(shared.savepoint())
                    else:
                        writer = await ending.enter_async_context(self._begin())
                yield writer
                if not shared:
                    # The transaction is handed over still open, so that those who are waiting can join it.
                    shared = _SharedCommit(writer, ending.pop_all(), self._turn)
                    self._latest = shared
        except (asyncio.CancelledError, StorageError):
            raise
        except Exception:
            if shared:
                await shared.wait_for_commit()
            raise
        await shared.wait_for_commit()

    async def finish(self) -> None:
        """Wait for the transactions and the commit that are in the queue now."""
        await asyncio.sleep(0)  # for a commit that has yet to get in line
        async with self._turn:
            pass

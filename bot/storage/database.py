"""The one way in: `transact` loads, lets the caller decide, and commits unless somebody else was first."""

import asyncio
import os
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, nullcontext, suppress
from pathlib import Path
from typing import TypeVar
from weakref import WeakValueDictionary

from bot.storage import schema, sqlite_files
from bot.storage.backend import ATTEMPTS, Backend, CommitInDoubt, Conflict, StorageError, TooManyRaces
from bot.storage.commits import Commits
from bot.storage.lookups import Lookups
from bot.storage.patience import Patience
from bot.storage.sqlite import SQLite
from bot.storage.transaction import Transaction

T = TypeVar("T")
# How long to keep asking what became of a commit. It outlasts a lost connection's hold on the write lock.
DOUBT_SECONDS = 15.0
_ASK_AGAIN_SECONDS = 0.25


class Database:
    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self._patience = Patience()
        self._commits = Commits(backend, self._patience)
        self._lookups = Lookups(backend)
        self._queues: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._losers = asyncio.Lock()

    def read(self) -> Transaction:
        """For looking only: nothing commits it."""
        return Transaction(self.backend, self._lookups)

    async def transact(self, work: Callable[[Transaction], Awaitable[T]], queue: int | None = None) -> T:
        """Run `work` and commit its writes; if it loses a race, run it again on what the winner left.

        Work that names the same `queue` takes turns within this process, and so does not race at all.
        A second run holds the write lock, so `work` must wait for nothing but its own reads, one at a time.
        """
        began = time.monotonic()
        async with nullcontext() if queue is None else self._queues.setdefault(queue, asyncio.Lock()):
            attempt = self._in_shared_commit
            for _ in range(ATTEMPTS):
                try:
                    return await attempt(work, began)
                except Conflict as conflict:
                    lost = conflict
                except StorageError:
                    self._patience.note_failure()
                    raise
                attempt = self._under_write_lock
        raise TooManyRaces(lost)

    async def read_after(self, queue: int) -> Transaction:
        """For looking only, once the work that is already in this queue is done."""
        if waiting := self._queues.get(queue):
            async with waiting:
                pass
        return self.read()

    @asynccontextmanager
    async def writing(self) -> AsyncIterator[Transaction]:
        """For writes that depend on no read, and so cannot lose a race."""
        tx = self.read()
        yield tx
        await self._commits.add(tx.writes, time.monotonic())

    async def caught_up(self) -> None:
        """Wait for the commits that are already in line, and for any that still holds the write lock."""
        await self._commits.add([], time.monotonic())

    async def receipt_after_doubt(self, interaction_id: int) -> float | None:
        """When its receipt was taken, if ever. Raises CommitInDoubt again if the database cannot say."""
        with suppress(TimeoutError):
            async with asyncio.timeout(DOUBT_SECONDS):
                while True:
                    with suppress(StorageError):
                        await self.caught_up()  # until then, a COMMIT that is still on its way could land
                        return await self.read().upkeep.receipt_taken_at(interaction_id)
                    await asyncio.sleep(_ASK_AGAIN_SECONDS)
        raise CommitInDoubt("a commit got no answer, and the database cannot be asked whether it landed")

    async def try_a_write(self) -> None:
        """Raises StorageError if a move could not be saved just now."""
        async with self.writing() as tx:
            tx.upkeep.write_on_trial()

    async def close(self) -> None:
        await self._lookups.stop()
        await self._commits.stop()
        await self.backend.close()

    async def _in_shared_commit(self, work: Callable[[Transaction], Awaitable[T]], began: float) -> T:
        tx = self.read()
        async with self._patience.limit(began):
            result = await work(tx)
        if tx.writes:
            await self._commits.add(tx.writes, began)
        return result

    async def _under_write_lock(self, work: Callable[[Transaction], Awaitable[T]], began: float) -> T:
        """Nobody writes between its reads and its commit. If losers just raced again, only one would win each time."""
        # One loser at a time asks for the write lock, so that shared commits get their turn in between.
        async with self._losers, AsyncExitStack() as committing, self._patience.limit(began):
            writer = await committing.enter_async_context(self.backend.writer())
            tx = Transaction(writer)
            result = await work(tx)
            for sql, rows in tx.writes:
                await writer.write(sql, rows)
        self._patience.note_commit()
        return result


@asynccontextmanager
async def open_database(address: Path | str, *, read_only: bool = False, lane: int = 0) -> AsyncIterator[Database]:
    """Open a SQLite file or a PostgreSQL address, creating and migrating it as needed.

    `read_only` is for running beside the bot: it writes only if the format is an older one.
    Processes with the same `lane` take turns to commit.
    """
    with ExitStack() as stack:
        if read_only and isinstance(address, Path):
            if not os.path.exists(address):
                raise schema.EmptyDatabase("there is no such file")
            address = stack.enter_context(sqlite_files.readable(address))
        if read_only:
            async with _connected(address, read_only=True, lane=lane) as database:
                if not await database.backend.has_table(schema.LEDGER):
                    raise schema.EmptyDatabase("the bot has never run on it")
                if not await schema.pending(database.backend):
                    yield database
                    return
        async with _connected(address, read_only=False, lane=lane) as database:
            await schema.migrate(database.backend)
            yield database


async def check_database(address: Path | str, *, lane: int = 0) -> bool:
    """Raise whatever would stop the bot or its first move, and change nothing. False if it is yet to be set up."""
    if isinstance(address, Path):
        sqlite_files.require_writable(address)
        await asyncio.to_thread(sqlite_files.require_sound, address)
        if not os.path.exists(address):
            return False
    async with _connected(address, read_only=True, lane=lane) as database:
        is_set_up = await database.backend.has_table(schema.LEDGER)
        is_current = is_set_up and not await schema.pending(database.backend)
        if not isinstance(address, Path):  # a second process must not write to a SQLite file
            await (database.try_a_write() if is_current else schema.try_creating_a_table(database.backend))
        return is_set_up


@asynccontextmanager
async def _connected(address: Path | str, *, read_only: bool, lane: int) -> AsyncIterator[Database]:
    if isinstance(address, Path):
        database = Database(await SQLite.open(address, read_only=read_only))
    else:
        from bot.storage.postgres import Postgres  # asyncpg is an extra

        database = Database(await Postgres.open(address, lane))
    try:
        yield database
    finally:
        await database.close()

"""The little that the queries need from a database. SQL is written with `?` placeholders."""

import asyncio
from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import Any, Protocol

# How long an action waits for a locked or silent database before the player is told.
TIMEOUT_SECONDS = 5.0
Row = Sequence[Any]
Statement = tuple[str, Row]  # SQL, and the values for its placeholders


class StorageError(Exception):
    """A failure because the database cannot be used just now. Nothing was written."""


class CommitInDoubt(StorageError):
    """A connection that broke during a commit, which may or may not have landed."""


class Locked(StorageError):
    """A wait for a lock that took too long."""


class NeedsAttention(StorageError):
    """A failure that waiting is unlikely to cure. Its message names the cure as well as the cause."""


class BadStatement(Exception):
    """A bug: the database is well, but refuses this SQL or its values. Nothing was written.

    The message never quotes a value, since rows hold the secrets of games in play.
    """

    def __init__(self, cause: str, sql: str) -> None:
        super().__init__(f"{cause}, in: {' '.join(sql.split())}")
        self.cause = cause


class DuplicateKey(BadStatement):
    """A write that would repeat a primary or unique key."""


class Readable(Protocol):
    """Anything that can run a query."""

    async def fetch(self, sql: str, *args: object) -> Sequence[Row]: ...


class Snapshot(Readable, Protocol):
    """A connection that sees the database as it stood at one moment."""

    def stream(self, sql: str) -> AsyncIterator[Row]:
        """Yield a query's rows without holding them all in memory."""


class Writer(Readable, Protocol):
    """A connection inside a transaction."""

    skip_locked: str  # ends a SELECT that locks its rows, and leaves out those which another transaction has locked

    async def execute(self, sql: str, *args: object) -> int:
        """Run a statement, and return the number of rows that it changed."""

    async def execute_many(self, sql: str, rows: Sequence[Row]) -> None:
        """Run a statement once for each row of values."""

    async def execute_together(self, statements: Sequence[Statement]) -> None:
        """Make these writes in one round trip to the database, in any order."""

    async def lock_records(self, user_ids: Collection[int]) -> None:
        """Lock these people's records, waiting for any other transaction that has locked one of them.

        Call it at most once in a transaction.
        """

    async def lock_tables(self, names: Collection[str]) -> None:
        """Let nobody else write to these tables until this transaction ends. Any that does not exist is skipped."""

    async def ask_for_rewrite(self) -> None:
        """Note with this transaction that it erases data, so that `Backend.needs_rewrite` is true until a rewrite."""


class Backend(Readable, Protocol):
    """A SQLite or PostgreSQL database. Its own `fetch` sees only what is committed."""

    def turn(self, scopes: Sequence[int]) -> AbstractAsyncContextManager[Writer]:
        """Begin a durable transaction once no other holds any of these scopes. With none, it waits for every other."""

    def writer(self, *, long: bool = False) -> AbstractAsyncContextManager[Writer]:
        """Begin a durable transaction that is the only one in any process. A `long` one has no time limits."""

    def snapshot(self) -> AbstractAsyncContextManager[Snapshot]:
        """Open a view of the database as it stands at one moment, which holds nobody up."""

    async def has_table(self, name: str) -> bool: ...

    async def scrub(self) -> None:
        """Drop the copies of deleted data that can be dropped."""

    async def needs_rewrite(self) -> bool:
        """Return whether a rewrite might drop stray copies of erased data."""

    async def rewrite(self) -> None:
        """Rebuild the database, to drop even the stray copies that a row leaves as it moves between pages.

        This holds up every other writer.
        """

    async def tables_with(self, column: str) -> list[str]:
        """Return the names of the bot's tables that have this column."""

    async def prepare_to_upgrade(self) -> None:
        """Keep a way to undo an upgrade if there can be one, and log what it is. The caller holds the write lock."""

    async def close(self) -> None: ...


@asynccontextmanager
async def turn_timeout() -> AsyncIterator[None]:
    """Raise Locked if the block, which waits for a turn to write, takes longer than `TIMEOUT_SECONDS`."""
    try:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            yield
    except TimeoutError:
        raise Locked(f"it was locked or did not answer for {TIMEOUT_SECONDS:g} s") from None


def placeholders(count: int) -> str:
    """Return SQL such as `?, ?, ?` for so many values."""
    return ", ".join("?" * count)


def assignments(columns: Sequence[str]) -> str:
    """Return SQL such as `a = ?, b = ?`, to follow SET."""
    return ", ".join(f"{column} = ?" for column in columns)

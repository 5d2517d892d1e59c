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
    """The database cannot be used just now. Nothing was written."""


class CommitInDoubt(StorageError):
    """The connection broke during a commit, which may or may not have landed."""


class Locked(StorageError):
    """The write lock did not come in time."""


class NeedsAttention(StorageError):
    """Waiting is unlikely to help. The message names the cure as well as the cause."""


class BadStatement(Exception):
    """A bug: the database is well, but refuses this SQL or its values. Nothing was written.

    The message never quotes a value, since rows hold the secrets of games in play.
    """

    def __init__(self, cause: str, sql: str) -> None:
        super().__init__(f"{cause}, in: {' '.join(sql.split())}")
        self.cause = cause


class DuplicateKey(BadStatement):
    pass


class Readable(Protocol):
    async def fetch(self, sql: str, *args: object) -> Sequence[Row]: ...


class Snapshot(Readable, Protocol):
    def stream(self, sql: str) -> AsyncIterator[Row]: ...


class Writer(Readable, Protocol):
    skip_locked: str  # ends a SELECT that locks its rows, and leaves out those which another transaction has locked

    async def execute(self, sql: str, *args: object) -> int:
        """Returns the number of rows that it changed."""

    async def execute_many(self, sql: str, rows: Sequence[Row]) -> None: ...

    async def execute_together(self, statements: Sequence[Statement]) -> None:
        """Make these writes in one trip, in any order."""

    async def lock_records(self, user_ids: Collection[int]) -> None:
        """Wait for any other transaction that has asked for one of these people. Call it once at most."""

    async def lock_tables(self, names: Collection[str]) -> None:
        """Let nobody else write to those of them that exist, until this transaction ends."""


class Backend(Readable, Protocol):
    """`fetch` sees only what is committed."""

    def turn(self, scopes: Sequence[int]) -> AbstractAsyncContextManager[Writer]:
        """Begin a durable transaction once no other holds any of these scopes. With none, it waits for every other."""

    def writer(self, *, long: bool = False) -> AbstractAsyncContextManager[Writer]:
        """A durable transaction, and the only one in any process. A `long` one has no time limits."""

    def snapshot(self) -> AbstractAsyncContextManager[Snapshot]:
        """The database as it stood at one moment, without holding anybody up."""

    async def has_table(self, name: str) -> bool: ...

    async def scrub(self) -> None:
        """Drop the copies of deleted data that can be dropped."""

    async def rewrite(self) -> None:
        """Drop even the stray copies that a row leaves as it moves between pages. It holds up every other writer."""

    async def tables_with(self, column: str) -> list[str]: ...

    async def prepare_to_upgrade(self) -> None:
        """Keep a way back if there can be one, and log what it is. The caller holds the write lock."""

    async def close(self) -> None: ...


@asynccontextmanager
async def turn_timeout() -> AsyncIterator[None]:
    """Raise Locked if the wait for a turn takes too long."""
    try:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            yield
    except TimeoutError:
        raise Locked(f"it was locked or did not answer for {TIMEOUT_SECONDS:g} s") from None


def placeholders(count: int) -> str:
    return ", ".join("?" * count)


def assignments(columns: Sequence[str]) -> str:
    return ", ".join(f"{column} = ?" for column in columns)

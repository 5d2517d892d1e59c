"""The little that the queries need from a database. SQL is written with `?` placeholders."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Sequence
from contextlib import AbstractAsyncContextManager
from typing import Any, NamedTuple, Protocol

log = logging.getLogger(__name__)

# How long an action waits for a locked or silent database before the player is told.
PATIENCE_SECONDS = 5.0
# How many races a transaction may lose in a row.
ATTEMPTS = 20

# Stands in a SET clause. Against any other version it writes NULL, which the column refuses. So every
# lost race is a broken constraint, and that both databases report even from an `executemany`.
NEXT_VERSION = "version = CASE WHEN version = ? THEN version + 1 END"

Row = Sequence[Any]


class StorageError(Exception):
    """The database cannot be used just now. Nothing was written."""


class CommitInDoubt(StorageError):
    """The connection broke during a commit, which may or may not have landed."""


class Locked(StorageError):
    """The write lock did not come in time."""


class NeedsAttention(StorageError):
    """Waiting is unlikely to help. The message names the cure as well as the cause."""


class Conflict(Exception):
    """Somebody else wrote first. Nothing was written."""


class TooManyRaces(StorageError):
    def __init__(self, last: Conflict) -> None:
        super().__init__(f"lost {ATTEMPTS} races in a row, the last one to this: {last}")


class BadStatement(Exception):
    """A bug: the database is well, but refuses this SQL or its values. Nothing was written.

    The message never quotes a value, since rows hold the secrets of games in play.
    """

    def __init__(self, cause: str, sql: str) -> None:
        super().__init__(f"{cause}, in: {' '.join(sql.split())}")
        self.cause = cause


class Write(NamedTuple):
    sql: str
    rows: list[Row]


class Reader(Protocol):
    async def fetch(self, sql: str, *args: object) -> Sequence[Row]: ...


class Snapshot(Reader, Protocol):
    def stream(self, sql: str) -> AsyncIterator[Row]: ...


class Writer(Reader, Protocol):
    async def write(self, sql: str, rows: Sequence[Row]) -> None: ...

    async def lock_tables(self, names: Collection[str]) -> None:
        """Let nobody else write to those of them that exist, until this transaction ends."""


class Backend(Reader, Protocol):
    """`fetch` sees only what is committed."""

    def writer(self, *, alone: bool = False) -> AbstractAsyncContextManager[Writer]:
        """A durable transaction. `alone` is for long ones: it takes turns with others of its kind."""

    def snapshot(self) -> AbstractAsyncContextManager[Snapshot]:
        """The database as it stood at one moment, without holding anybody up."""

    async def has_table(self, name: str) -> bool: ...

    async def scrub(self) -> None:
        """Drop the copies of deleted data that can be dropped."""

    async def close(self) -> None: ...


class Queries:
    """A group of queries within one transaction: reads happen at once, writes when it commits."""

    def __init__(self, reader: Reader, writes: list[Write]) -> None:
        self._fetch = reader.fetch
        self._writes = writes

    def _write(self, sql: str, *args: object) -> None:
        if self._writes and self._writes[-1].sql == sql:
            self._writes[-1].rows.append(args)
        else:
            self._writes.append(Write(sql, [args]))

    async def _number(self, sql: str, *args: object) -> int:
        return int((await self._fetch(sql, *args))[0][0])


async def despite_races(attempt: Callable[[], Awaitable[None]]) -> None:
    """For a long transaction of its own, which a running bot may get in the way of."""
    for _ in range(ATTEMPTS):
        try:
            return await attempt()
        except Conflict as conflict:
            log.info("Lost a race to another process, and will try again: %s", conflict)
            lost = conflict
    raise TooManyRaces(lost)


def placeholders(count: int) -> str:
    return ", ".join("?" * count)


def padded(keys: list[int]) -> list[int]:
    """To a power of two, so that an IN list needs a few prepared statements and not one for each length."""
    return keys + keys[:1] * ((1 << (len(keys) - 1).bit_length()) - len(keys))


def assignments(columns: Sequence[str]) -> str:
    return ", ".join(f"{column} = ?" for column in columns)

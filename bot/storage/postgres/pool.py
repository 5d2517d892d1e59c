"""Connections to PostgreSQL, directly or through a pooler. Those that fail are replaced."""

import asyncio
import logging
import re
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

import asyncpg

from bot.storage.backend import TIMEOUT_SECONDS, NeedsAttention, StorageError
from bot.storage.postgres.errors import FAILURES, as_storage_error
from bot.storage.postgres.options import Options, options_for

log = logging.getLogger(__name__)

POOL_SIZE = 5  # small plans allow about 20 connections, and a deploy runs two processes at once
# How long a connection gets to cancel or roll back, before it is cut.
TIDY_SECONDS = 1.0
_FINISH_CONNECTING_SECONDS = 0.25
_CACHED_STATEMENTS = 200
_REFUSED_SETTING = (asyncpg.UndefinedObjectError, asyncpg.CantChangeRuntimeParamError, asyncpg.ProtocolViolationError)


class Pool:
    """A pool of asyncpg's, whose failures are raised as StorageError."""

    def __init__(self, pool: "asyncpg.Pool[Any]") -> None:
        self._pool = pool

    @classmethod
    async def open(cls, address: str) -> "Pool":
        """Return a pool for this address, or raise StorageError if the database cannot be reached.

        A trial connection first finds out which settings the server takes, and whether a pooler stands in between.
        """
        try:
            options = options_for(address)
            trial = await _first_connection(options)
            pooled = await _is_pooled(trial) or options.pooled
        except ssl.SSLCertVerificationError as error:
            raise NeedsAttention(
                f"its certificate is not trusted ({error.verify_message})."
                " Download the provider's root certificate, and add sslrootcert=FILE to DATABASE_URL"
            ) from None
        except asyncpg.ClientConfigurationError as error:
            raise NeedsAttention(f"{as_storage_error(error)}. Correct DATABASE_URL") from None
        except ValueError:
            raise StorageError("its address cannot be read") from None  # the error may quote the password
        except FAILURES as error:
            raise as_storage_error(error) from None
        for warning in options.warnings:
            log.warning(warning)
        # A pooler may run each transaction on another session, which has none of our prepared statements.
        cached_statements = 0 if pooled else _CACHED_STATEMENTS
        pool = await asyncpg.create_pool(
            **options.arguments(),
            connect=_connect,
            min_size=0,
            max_size=POOL_SIZE,
            reset=_nothing_to_reset,
            statement_cache_size=cached_statements,
        )
        return cls(pool)

    @asynccontextmanager
    async def connection(self) -> AsyncIterator[Any]:
        """Lend one of asyncpg's connections for the block.

        If that raises StorageError, have every connection replaced.
        """
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):  # asyncpg's own time-out would cost a task
                raw = await self._pool.acquire()
        except FAILURES as error:
            raise as_storage_error(error) from None
        try:
            yield raw
        except StorageError:
            await self.renew()  # the others are likely to be as dead
            raise
        finally:
            with suppress(*FAILURES):  # then the pool has cut it
                await self._pool.release(raw, timeout=TIDY_SECONDS)

    async def renew(self) -> None:
        """Replace each connection before its next use."""
        await self._pool.expire_connections()

    def close(self) -> None:
        """Cut every connection at once."""
        # Every transaction is over by now, and a polite close would wait on a server that is down.
        self._pool.terminate()


async def _connect(*args: Any, **kwargs: Any) -> Any:
    """Call `asyncpg.connect`, but if the caller is cancelled, give the attempt a moment to finish and then cut it.

    Otherwise asyncpg logs an error when it is cancelled just as its socket opens.
    """
    attempt = asyncio.create_task(asyncpg.connect(*args, **kwargs))
    try:
        await asyncio.wait([attempt])  # from Python 3.14, `shield` would log an error if the attempt then failed
    except asyncio.CancelledError:
        with suppress(*FAILURES):
            connection = await asyncio.wait_for(attempt, _FINISH_CONNECTING_SECONDS)
            connection.terminate()
        raise
    return attempt.result()


async def _first_connection(options: Options) -> Any:
    """Connect, dropping from `options` each setting that the server refuses, since only it knows which it takes."""
    while True:
        try:
            return await _connect(**options.arguments(), statement_cache_size=0)
        except FAILURES as error:
            refused = _refused_setting(error, options)
            if not refused:
                raise
            options.drop(refused)


def _refused_setting(error: Exception, options: Options) -> str | None:
    """Return the name of the setting for which the server refused a connection, or None if that was not the cause."""
    if not isinstance(error, _REFUSED_SETTING) and "startup parameter" not in str(error):
        return None
    words: list[str] = re.findall(r"[\w.-]+", str(error))
    for word in reversed(words):
        if word in options.settings:
            return word
    return None


async def _is_pooled(connection: Any) -> bool:
    """Return whether a connection goes through a pooler, and close the connection.

    A pooler greets its clients with a process id of its own invention, which differs from the session's real one.
    """
    try:
        process_id = await connection.fetchval("SELECT pg_backend_pid()", timeout=TIMEOUT_SECONDS)
        await connection.close(timeout=TIDY_SECONDS)
        return bool(process_id != connection.get_server_pid())
    finally:
        connection.terminate()


async def _nothing_to_reset(connection: object) -> None:
    """Do nothing in place of asyncpg's reset of a returned connection.

    No query here leaves state on a connection, so that round trip is spared.
    """

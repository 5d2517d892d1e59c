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
    def __init__(self, pool: "asyncpg.Pool[Any]") -> None:
        self._pool = pool

    @classmethod
    async def open(cls, address: str) -> "Pool":
        try:
            options = options_for(address)
            pooled = await _is_pooled(await _first_connection(options)) or options.pooled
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
        pool = await asyncpg.create_pool(
            **options.arguments(),
            connect=_connect,
            min_size=0,
            max_size=POOL_SIZE,
            reset=_nothing_to_reset,
            # A pooler may run each transaction on another session, which has none of our prepared statements.
            statement_cache_size=0 if pooled else _CACHED_STATEMENTS,
        )
        return cls(pool)

    @asynccontextmanager
    async def connection(self) -> AsyncIterator[Any]:
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):  # asyncpg's own would cost a task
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
        # Every transaction is over by now, and a polite close would wait on a server that is down.
        self._pool.terminate()


async def _connect(*args: Any, **kwargs: Any) -> Any:
    """asyncpg logs an error if it is cancelled just as its socket opens, so the attempt gets a moment to finish."""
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
    """Only the server knows which settings it takes, so each one that it refuses is dropped in turn."""
    while True:
        try:
            return await _connect(**options.arguments(), statement_cache_size=0)
        except FAILURES as error:
            refused = _refused_setting(error, options)
            if not refused:
                raise
            options.drop(refused)


def _refused_setting(error: Exception, options: Options) -> str | None:
    if not isinstance(error, _REFUSED_SETTING) and "startup parameter" not in str(error):
        return None
    words = re.findall(r"[\w.-]+", str(error))
    return next((word for word in reversed(words) if word in options.settings), None)


async def _is_pooled(connection: Any) -> bool:
    """A pooler greets its clients with a process id of its own invention. This closes the connection."""
    try:
        process_id = await connection.fetchval("SELECT pg_backend_pid()", timeout=TIMEOUT_SECONDS)
        await connection.close(timeout=TIDY_SECONDS)
        return bool(process_id != connection.get_server_pid())
    finally:
        connection.terminate()


async def _nothing_to_reset(connection: object) -> None:
    """No query here leaves state on a connection, so the pool's extra round trip is spared."""

"""Opening a database connection logs no error when a shutdown or a time-out interrupts it."""

import asyncio
import gc

import pytest

from bot.storage.backend import StorageError
from bot.storage.postgres.pool import Pool
from tests.support.marks import through
from tests.support.timeouts import shorten_timeouts


@through("postgres")
async def test_a_read_that_is_cancelled_while_it_connects_logs_nothing(address, caplog):
    gc.collect()
    caplog.clear()  # of whatever earlier tests left
    pool = await Pool.open(address)

    async def read():
        async with pool.connection() as raw:
            return await raw.fetchval("SELECT 1")

    for turns in range(1, 12):
        await pool.renew()
        reading = asyncio.create_task(read())
        for _ in range(turns):
            await asyncio.sleep(0)
        reading.cancel()
        await asyncio.wait([reading])
    assert await read() == 1
    pool.close()
    del reading
    gc.collect()  # which is when asyncio reports an error that nobody heard
    assert caplog.records == []


@through("proxy")
async def test_a_connection_that_times_out_just_after_its_reader_gave_up_logs_nothing(
    address, proxy, monkeypatch, caplog
):
    """By default the two time-outs are equal, so this is how every attempt ends while the network is silent."""
    pool = await Pool.open(f"{address}?connect_timeout=1")
    shorten_timeouts(monkeypatch, 1)
    proxy.silent = True
    with pytest.raises(StorageError):
        async with pool.connection():
            pass
    pool.close()
    assert caplog.records == []

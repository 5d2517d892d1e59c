"""Each reason for which `/health` answers 503."""

import asyncio
import sqlite3
from contextlib import closing

import aiohttp
import pytest

from bot.cli import metrics
from bot.cli.config import Config
from tests.support.marks import through
from tests.support.postgres import free_port

OK = (200, "ok\n")
NO_WRITES = (503, "the database takes no writes\n")


@pytest.fixture(scope="session")
def monitor():
    return metrics.Metrics()  # Prometheus takes each name once in a process


@pytest.fixture
async def health(live, monitor):
    async def ask():
        async with session.get("/health") as response:
            return response.status, await response.text()

    port = free_port()
    monitor.scheduler_is_alive(0)
    async with (
        monitor.serving(live.bot, Config(metrics_port=port)),
        aiohttp.ClientSession(f"http://127.0.0.1:{port}") as session,
    ):
        assert await ask() == OK
        yield ask


async def test_a_scheduler_that_has_stopped(health, monitor, monkeypatch):
    monkeypatch.setattr(metrics, "_SILENT_SCHEDULER_SECONDS", 0.2)
    await asyncio.sleep(0.25)
    assert await health() == (503, "the scheduler is not running\n")
    monitor.scheduler_is_alive(0)
    assert await health() == OK


async def test_a_shard_that_is_not_connected(health, live):
    await live.bot.shards[0].disconnect()
    assert await health() == (503, "not connected to Discord\n")


async def test_a_locked_database(health, address, monkeypatch):
    with monkeypatch.context() as patch, closing(sqlite3.connect(address, isolation_level=None)) as lock:
        patch.setattr(metrics, "_TRIAL_WRITE_SECONDS", 0.1)
        lock.execute("BEGIN IMMEDIATE")
        assert await health() == NO_WRITES
    assert await health() == OK


@through("postgres")
async def test_a_database_that_is_read_but_refuses_writes(health, admin):
    await admin.execute("""
        CREATE FUNCTION fill() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
        CREATE TRIGGER full_disk BEFORE INSERT ON receipts EXECUTE FUNCTION fill()
    """)
    assert await health() == NO_WRITES
    await admin.execute("DROP TRIGGER full_disk ON receipts")
    assert await health() == OK
    assert await admin.fetch("SELECT * FROM receipts") == []

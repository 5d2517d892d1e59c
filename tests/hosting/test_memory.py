"""Causes of growing memory that have been found. The benchmark measures the memory itself."""

import asyncio
import socket
from asyncio import selector_events
from types import SimpleNamespace

import discord

from bot.cli import memory
from bot.core.shards import Shards
from bot.storage import timers
from bot.storage.timers import Timer
from tests.support.marks import both_databases


async def test_a_picture_that_has_been_sent_does_not_wait_for_the_garbage_collector(live, monkeypatch):
    buffers = []

    class NotedFile(discord.File):
        def __init__(self, buffer, *args, **options):
            buffers.append(buffer)
            super().__init__(buffer, *args, **options)

    monkeypatch.setattr(discord, "File", NotedFile)
    challenge = await live.run(live.ann, "challenge", opponent=live.bob)
    await live.press(live.bob, challenge, "Accept")
    assert [buffer.closed for buffer in buffers] == [True]


@both_databases
async def test_the_schedulers_statements_do_not_differ_by_which_lanes_are_busy(live):
    """Each new text would take a place in the caches of statements."""
    async with live.db.transaction() as tx:
        for lane in 1, 2:
            await timers.set_to(tx, Timer("any", lane, live.guild.id, lane), tx.now)
    db = live.db.read()
    statements = set()

    async def fetch(sql, *values):
        statements.add(sql)
        return await db.fetch(sql, *values)

    noting = SimpleNamespace(now=db.now, fetch=fetch)
    for busy, free in (1, 2), (2, 1):
        due = await timers.latest_due(noting, Shards(1, None), [busy], 10)
        assert [timer.lane for timer in due if timer.kind == "any"] == [free]
    assert len(statements) == 1


async def test_asyncio_still_heeds_the_size_of_a_read(monkeypatch):
    transports = selector_events._SelectorTransport
    monkeypatch.setattr(transports, "max_size", transports.max_size)  # to put it back afterwards
    memory.read_sockets_in_small_pieces()
    pieces = asyncio.Queue()

    class Collector(asyncio.Protocol):
        def data_received(self, data):
            pieces.put_nowait(data)

    near, far = socket.socketpair()
    with far:
        far.sendall(bytes(2 * memory.READ_BYTES))
        transport, _ = await asyncio.get_running_loop().create_connection(Collector, sock=near)
        first = await pieces.get()
        transport.close()
    assert len(first) == memory.READ_BYTES

"""Helpers that go to a date with one bot, one that keeps being restarted, or two on one database."""

import asyncio
from contextlib import asynccontextmanager
from copy import copy
from datetime import datetime

from tests.standin import until
from tests.support.stored import open_database, restore

WAYS = ["one bot", "restarted", "two bots"]


def at(text):
    """Return the timestamp of an ISO 8601 time, which is in UTC unless it gives an offset."""
    moment = datetime.fromisoformat(text)
    return int((moment if moment.tzinfo else datetime.fromisoformat(f"{text}Z")).timestamp())


def posts(channel, text):
    return [each for each in channel.messages if text in each.text]


@asynccontextmanager
async def second_bot(live):
    other = copy(live)
    await other.start()
    try:
        await until(lambda: len(live.discord.gateway.connected) == 2)
        yield other
    finally:
        await other._stack.aclose()
        await until(lambda: len(live.discord.gateway.connected) == 1)


async def go_to(live, moment, way="one bot"):
    """Move the clock to `moment`, and run what is due in one of the `WAYS`.

    Discord has forgotten every nonce by then, so only the database can stop a second post.
    """
    await live.settle()
    live.discord.nonces.clear()
    if way == "restarted":
        await live.restart()
        await live.wait(0)
    if way != "two bots":
        await live.wait(moment - live.clock.now())
        return
    async with second_bot(live) as other:
        live.clock.time = moment
        await asyncio.gather(live.bot.scheduler.catch_up(), other.bot.scheduler.catch_up())


async def be_down_until(live, moment):
    await live.stop()
    live.clock.time = moment
    await live.start()
    await live.wait(0)


async def move_by_export(live, address):
    """Move the bot to a new database by export and import, check that nothing changed, and return the lines."""
    lines = await live.export()
    await live.stop()
    async with open_database(address, live.clock) as db:
        await restore(db, enumerate(lines, 1))
    live.address = address
    await live.start()
    assert await live.export() == lines
    return lines

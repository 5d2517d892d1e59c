"""Helpers for races. Transactions take turns, so either of two may come first, and both orders must be valid."""

import asyncio

import pytest

either_order = pytest.mark.parametrize("order", [1, -1], ids=["as written", "reversed"])


async def at_once(live, order, *starts):
    """Call `starts` together, forwards or backwards by `order`, and return their results in the order written."""
    results = await asyncio.gather(*(start() for start in starts[::order]))
    await live.settle()
    return results[::order]


async def cut_short(job, live, once):
    """Stop a job that goes in pieces, as a kill would, as soon as that query finds a row."""
    task = asyncio.create_task(job)
    while not await live.db.read().fetch(once):
        assert not task.done()
    task.cancel()
    await asyncio.wait([task])

"""A bot with nothing to do leaves its database alone, so that a hosted one can sleep."""

import asyncio
from contextlib import asynccontextmanager

from bot.discord_ui.scheduler import IDLE_SECONDS
from tests.support.boards import round_to_play


@asynccontextmanager
async def scheduler_running(live, monkeypatch):
    """Run the scheduler, and yield a function that lets seconds pass and returns when the database was used in them."""
    used_at = []
    asleep = asyncio.Event()
    wake_up = asyncio.Queue()

    async def sleep(seconds):
        if asyncio.current_task() is running:
            asleep.set()
            await wake_up.get()

    def noting(use):
        return lambda *args, **options: used_at.append(live.clock.time) or use(*args, **options)

    async def let_pass(seconds):
        used_at.clear()
        began = live.clock.time
        for _ in range(seconds):
            live.clock.time += 1
            asleep.clear()
            wake_up.put_nowait(None)
            await asleep.wait()
            await asyncio.gather(*live.bot.scheduler.jobs.values())
        return sorted({round(each - began) for each in used_at})

    monkeypatch.setattr(live.clock, "sleep", sleep)
    for name in ("fetch", "writer", "snapshot"):
        monkeypatch.setattr(live.db.backend, name, noting(getattr(live.db.backend, name)))
    running = asyncio.create_task(live.bot.scheduler.run())
    await asleep.wait()
    try:
        yield let_pass
    finally:
        running.cancel()


async def test_with_nothing_due_it_asks_once_in_ten_minutes(live, monkeypatch):
    async with scheduler_running(live, monkeypatch) as let_pass:
        assert await let_pass(2 * IDLE_SECONDS) == [IDLE_SECONDS, 2 * IDLE_SECONDS]


async def test_a_timer_that_is_set_wakes_it_on_time(live, monkeypatch):
    await live.run(live.mod, "settings", turn_seconds=30)
    async with scheduler_running(live, monkeypatch) as let_pass:
        board = await live.begin()
        await live.press(live.ann, board, "Flip")
        await let_pass(29)
        assert round_to_play(board) == 1
        await let_pass(1)
        assert round_to_play(board) == 2

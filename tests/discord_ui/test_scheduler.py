"""A feature's job or hook that fails holds up nothing else."""

import pytest

from bot import app
from bot.core.refusals import Refusal
from bot.feature import Feature
from bot.storage import timers
from bot.storage.timers import Timer


async def plug_in(live, monkeypatch, **hooks):
    monkeypatch.setattr(app, "FEATURES", (Feature(**hooks), *app.FEATURES))
    await live.restart()


async def test_a_job_that_refuses_is_not_run_again(live, monkeypatch):
    calls = []

    async def refuse(bot, timer):
        calls.append(timer)
        raise Refusal("No.")

    await plug_in(live, monkeypatch, jobs={"refusing": refuse})
    async with live.db.transaction() as tx:
        await timers.set_to(tx, Timer("refusing", 1, live.guild.id, 1), tx.now)
    for _ in range(3):
        await live.wait(60)
    assert len(calls) == 1


@pytest.mark.logs_error
async def test_a_hook_that_breaks_stops_no_clock_and_no_other_hook(live, monkeypatch):
    async def broken(tx, _):
        raise RuntimeError

    await plug_in(live, monkeypatch, forget_old=broken, on_back_from_outage=broken)
    challenge = await live.run(live.ann, "challenge")
    await live.wait(15 * 60)
    assert "lapsed" in challenge.text
    await live.wait(3600)
    await live.bot.scheduler.forget_old()
    assert not await live.db.backend.fetch("SELECT 1 FROM matches")

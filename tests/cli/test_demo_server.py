"""The demo's server, without a browser."""

from contextlib import asynccontextmanager
from itertools import product

import discord
import pytest

from bot.cli.demo.crowd import Crowd
from bot.cli.demo.past_week import play_past_week
from bot.cli.demo.simulation import SkippingClock, simulation
from tests.support.live import A_WEDNESDAY_NOON
from tests.support.stored import lines_of


@asynccontextmanager
async def visiting():
    """Yield the demo's simulation and its clock.

    This is no fixture, since simcord must start and stop in one task.
    """
    clock = SkippingClock(A_WEDNESDAY_NOON)
    async with simulation(clock, seed="1", pictures=False, threads=False) as sim:
        yield sim, clock


def text_of(message):
    fields = (each.value for embed in message.embeds for each in embed.fields)
    return "\n".join([message.content, *(each.description or "" for each in message.embeds), *fields]).replace("\\", "")


async def answer(sim, command, **options):
    return text_of((await sim.visitors[0].slash(sim.channel, command, **options)).response.message)


async def games(sim):
    return [line async for line in lines_of(sim.bot.db) if line["kind"] == "game"]


@pytest.mark.slow
async def test_after_the_past_week_every_table_has_rows_and_nothing_is_posted():
    async with visiting() as (sim, clock):
        await play_past_week(sim, clock)
        await sim.bot.scheduler.catch_up()
        assert sim.channel.history() == []
        assert clock.time == A_WEDNESDAY_NOON
        assert [game["status"] for game in await games(sim)] == ["finished"] * 7 * (2 + 4)
        for mode, period in product(("classic", "tactics", "daily"), ("all", "month", "week")):
            assert "(sim)" in await answer(sim, "leaderboard", mode=mode, period=period)


async def test_the_admin_can_try_every_setting():
    async with visiting() as (sim, _):
        roles = sim.channel.guild.roles
        options = {"announcements": sim.channel, "daily_channel": sim.channel, "daily_time": "8pm", "mode": "tactics"}
        shown = await answer(sim, "settings", champion_role=roles["Champion"], ping_role=roles["Players"], **options)
        for name in ("Champion", "Players"):
            assert roles[name].mention in shown
        assert "⚠️" not in shown


@pytest.mark.slow
async def test_the_members_accept_challenges_and_play_an_arena():
    async with visiting() as (sim, clock):
        crowd = Crowd(sim, sim.simulated)

        async def wait(seconds):
            clock.time += seconds
            await sim.bot.scheduler.catch_up()
            await crowd.play_along()

        for options, seconds in ({"opponent": sim.simulated[1]}, 0), ({}, 11):
            await answer(sim, "challenge", **options)
            await wait(seconds)
            assert "Round 1" in (await sim.visitors[0].slash(sim.channel, "flip")).response.content
            await answer(sim, "resign")

        table = (await sim.visitors[0].slash(sim.channel, "tournament", minutes=10)).response.message
        await sim.visitors[0].click(table, label="Leave")
        await wait(1)
        await sim.visitors[0].click(table, label="Start")
        while len(await games(sim)) < 2 + 2:
            await wait(5)
        await wait(5)
        assert "(sim) · **2**" in text_of(discord.utils.get(sim.channel.history(), id=table.id))

"""The demo in a browser, on simcord's page, which listens on loopback only."""

import asyncio
import sys
import time
import webbrowser
from contextlib import suppress

import simcord

from bot.cli.demo_relay import relay
from bot.cli.simulation import Simulation, SkippingClock, simulation
from bot.discord_ui.scheduling.scheduler import EVERY_SECONDS

_WELCOME = (
    "**This is a simulation** on your own machine: the real bot, but not Discord, and nothing is kept.\n"
    "Type `/challenge` and pick the bot to practise. Or pick South, and switch viewer to play both seats.\n"
    "For Tactics, where you choose a card each round, add `level` to play the bot's Recruit, Captain or General,"
    " or `mode` to play South.\n"
    "Type `/tournament` and three of us will join. North is the admin."
)


async def show(*, tournament: bool, seed: str | None) -> None:
    clock = SkippingClock(0)
    # The page shows one channel, so a tournament's games have to stay in it.
    async with simulation(clock, seed, pictures=True, threads=False) as sim:
        visitors, simulated = sim.members[:2], sim.members[2:]
        await _keep_time(sim, clock)
        await simulated[0].send(sim.channel, _WELCOME)
        if tournament:
            await visitors[0].slash(sim.channel, "tournament")
        turn = asyncio.Lock()
        async with (
            sim.env.preview(sim.channel, viewers=visitors, layout="channel") as page,
            relay(page.url, turn) as url,
        ):
            print(f"A simulation of Discord, on this machine only. Ctrl-C ends it.\n{url}", flush=True)
            if sys.stdout.isatty():
                await asyncio.to_thread(webbrowser.open, url)
            closed = asyncio.ensure_future(page.wait_closed())
            pressed: set[tuple[int, int]] = set()
            while not closed.done():
                async with turn:
                    await _keep_time(sim, clock)
                    bot_acted = await sim.bot.scheduler.catch_up()
                    members_acted = await sim.play_along(simulated, pressed)
                    if bot_acted or members_acted:
                        with suppress(simcord.SetupError):  # the visitor has just closed the page
                            await page.refresh()
                await asyncio.wait([closed], timeout=EVERY_SECONDS)


async def _keep_time(sim: Simulation, clock: SkippingClock) -> None:
    """simcord's time stands still unless moved. The browser counts down by the real one."""
    behind = time.time() - sim.env.now().timestamp()
    await sim.env.advance_time(max(behind, 0))
    clock.time = sim.env.now().timestamp()

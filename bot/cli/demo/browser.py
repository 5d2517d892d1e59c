"""The demo in a browser, on simcord's page, which listens on loopback only."""

import asyncio
import sys
import time
import webbrowser
from contextlib import suppress

import simcord

from bot.cli.demo.crowd import Crowd
from bot.cli.demo.past_week import play_past_week
from bot.cli.demo.relay import relay
from bot.cli.demo.simulation import Simulation, SkippingClock, simulation
from bot.discord_ui.scheduler import TICK_SECONDS

_WELCOME = (
    "**This is a simulation** on your own machine: the real bot, but not Discord, and nothing is kept.\n"
    "We four are simulated too. We accept your `/challenge` and join your `/tournament`.\n"
    "You are North, the admin. Switch viewer to play South as well."
)


async def show(*, tournament: bool, seed: str | None) -> None:
    """Serve the demo's page, and keep the bot's timers and the simulated members going until it is closed."""
    clock = SkippingClock(0)
    # The page shows one channel, so a tournament's games have to stay in it.
    async with simulation(clock, seed, pictures=True, threads=False) as sim:
        await _catch_up_with_real_time(sim, clock)
        await play_past_week(sim, clock)
        north = sim.visitors[0]
        crowd = Crowd(sim, sim.simulated)
        await north.slash(sim.channel, "play", post=True)
        if not tournament:
            await crowd.look_for_a_game()
        await sim.simulated[0].send(sim.channel, _WELCOME)
        first_command = "tournament" if tournament else "play"
        await north.slash(sim.channel, first_command)

        turn = asyncio.Lock()  # simcord refuses two things at once, so the visitor and the loop below take turns
        async with (
            sim.env.preview(sim.channel, viewers=sim.visitors, layout="channel") as page,
            relay(page.url, turn) as url,
        ):
            print(f"A simulation of Discord, on this machine only. Ctrl-C ends it.\n{url}", flush=True)
            if sys.stdout.isatty():
                await asyncio.to_thread(webbrowser.open, url)
            closed = asyncio.ensure_future(page.wait_closed())
            while not closed.done():
                async with turn:
                    await _catch_up_with_real_time(sim, clock)
                    bot_acted = await sim.bot.scheduler.catch_up()
                    members_acted = await crowd.play_along()
                    if is_bored := await crowd.is_bored():
                        await crowd.look_for_a_game()
                    if bot_acted or members_acted or is_bored:
                        with suppress(simcord.SetupError):  # the visitor has just closed the page
                            await page.refresh()
                await asyncio.wait([closed], timeout=TICK_SECONDS)


async def _catch_up_with_real_time(sim: Simulation, clock: SkippingClock) -> None:
    """Move simcord's time and the bot's clock up to the real time, by which the browser counts down.

    simcord's time stands still unless it is moved.
    """
    behind = time.time() - sim.env.now().timestamp()
    await sim.env.advance_time(max(behind, 0))
    clock.time = sim.env.now().timestamp()

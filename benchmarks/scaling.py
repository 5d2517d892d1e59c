"""What grows with the number of servers, and with a crowd in one channel."""

import asyncio
from statistics import mean, median

import psutil

from benchmarks.rig import Rig
from tests.hosting.proxy import Proxy
from tests.standin import Permission
from tests.support.releases import VERSION_2, unpacked
from tests.support.stored import open_database

SERVERS = 30
GAMES = 240  # of which one on each server is pressed at a time, on average
ROUND_TRIPS_MS = (2, 10)
TRIES = 15


async def round_trips(stack, new_database, report):
    """Report a press's trips to a distant PostgreSQL, and the presses a second beside release 2.0's."""
    if not isinstance(new_database(), str):
        return
    proxy = await stack.enter_async_context(Proxy())
    ways = {"release": stack.enter_context(unpacked(VERSION_2))}, {}, {"processes": 2}
    rigs = [await Rig.start(stack, new_database(), games=GAMES, servers=SERVERS, proxy=proxy, **way) for way in ways]
    for rig in rigs:
        await rig.post_boards()
        await rig.burst(rig.press_flip, GAMES)  # to prepare the statements on every connection

    proxy.sent.clear()
    await rigs[1].burst(rigs[1].press_flip, GAMES, in_flight=1)
    report("trips to the database for a press", len(proxy.sent) / GAMES, 8)
    report(
        "  commits", sum(b"COMMIT\0" in packet for packet in proxy.sent) / GAMES, note="with results, and the timers"
    )

    for milliseconds in ROUND_TRIPS_MS:
        proxy.round_trip = milliseconds / 1000
        released = await _per_second(rigs[0], 60, in_flight=10)  # with more, a press would wait too long to count
        one, two = [await _per_second(rig, 600, in_flight=SERVERS) for rig in rigs[1:]]
        least_over_release = 5 if milliseconds == 10 else None
        least_over_one = 1.4 if milliseconds == 10 else None
        note = f"{one:.0f} and {released:.0f}"
        report(f"presses a second at {milliseconds} ms, over 2.0", one / released, note=note, least=least_over_release)
        report("  two processes over one", two / one, note=f"{two:.0f}", least=least_over_one)


async def one_process(stack, new_database, report):
    """Report the presses a second of one process with pictures, on a distant PostgreSQL.

    The estimate for 100,000 servers rests on this.
    """
    address = new_database()
    if not isinstance(address, str):
        return
    proxy = await stack.enter_async_context(Proxy())
    rig = await Rig.start(stack, address, games=500, servers=500, pictures="on", proxy=proxy)
    await rig.post_boards()
    await rig.burst(rig.press_flip, 1000)
    async with open_database(address, read_only=True) as db:
        others = "SELECT pid FROM pg_stat_activity WHERE pid <> pg_backend_pid()"
        postgres = [psutil.Process(pid) for (pid,) in await db.read().fetch(others)]
    presses = 3000
    for milliseconds in ROUND_TRIPS_MS:
        proxy.round_trip = milliseconds / 1000
        before = _cpu_seconds(postgres)
        burst = await rig.burst(rig.press_flip, presses, SERVERS)
        note = f"CPU {burst.cpu_ms:.2f} ms, and PostgreSQL's {(_cpu_seconds(postgres) - before) * 1000 / presses:.2f}"
        report(f"presses a second with pictures, at {milliseconds} ms", burst.per_second, note=note)


def _cpu_seconds(processes):
    """Return the user and system CPU time of those of the processes that still run."""
    return sum(sum(process.cpu_times()[:2]) for process in processes if process.is_running())


async def _per_second(rig, presses, in_flight):
    """Return the presses that the bot answers in a second, as the mean of two bursts."""
    return mean([(await rig.burst(rig.press_flip, presses, in_flight)).per_second for _ in range(2)])


async def searches(stack, new_database, report):
    """Report how Find a game slows as more people wait for one channel, where a game is on and threads are off."""
    costs = []
    for waiting in (40, 400):
        rig = await Rig.start(stack, new_database(), games=1, servers=1)
        [guild] = rig.discord.guilds
        channel = rig.busy_channel
        await guild.member("Admin", Permission.MANAGE_GUILD).slash(channel, "settings", threads="never")
        for _ in range(waiting - TRIES // 2):
            await guild.member("Member").slash(channel, "challenge")
        panels = []
        finds = []
        for _ in range(TRIES):
            member = guild.member("Member")
            panels.append(await member.slash(channel, "play"))
            finds.append(await member.click(panels[-1].message, "Find a game"))
            await asyncio.sleep(1.2)  # for its post, under the channel's rate limit
        panel_ms, find_ms = (median(answer.answered_after for answer in answers) * 1000 for answers in (panels, finds))
        report(f"Find a game with {waiting} waiting, ms", find_ms, note=f"/play: {panel_ms:.1f} ms")
        costs.append(find_ms)
        await rig.bot.kill()
    report("  400 over 40", costs[1] / costs[0], 10)

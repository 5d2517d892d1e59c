"""Kill the bot under load, again and again, and hold the database and the boards to what the players were told."""

import asyncio
import random
import time
from contextlib import asynccontextmanager
from functools import partial
from itertools import cycle, islice
from typing import NamedTuple

from bot.core.settings import LONGEST_TURN
from tests.standin import Permission, until
from tests.support import crash_games
from tests.support.crash_audit import Audit, nothing_owed
from tests.support.crash_outages import STALLED_SECONDS, Outages
from tests.support.crash_tournament import Arena, Tournament


class Report(NamedTuple):
    figures: dict  # by kind of game
    broken: list  # promises
    seconds_a_kill: float
    seconds_a_check: float
    kills_in_suspense: int


async def kill_under_load(bot, address, kills, tables, entrants, arena, progress=lambda kills: None):
    """Kill the bot `kills` times while people play, and return a report.

    `tables` play game after game, beside a knockout of `entrants` in each mode and an arena of `arena`. A move that is
    lost or doubled raises at once. What only the end can show is in the report.
    """
    outages = Outages(bot, address, float(bot.env.get("SPEED", 1)))
    dice = random.Random(kills)
    audit = Audit()
    games = []
    tournaments = []
    await outages.start()
    plain, threaded = [await _server(bot.discord, threads) for threads in ("busy", "always")]

    def tournament(mode):
        tournaments.append(Tournament(outages, f"{mode.title()} tournament", plain, mode, entrants))
        return tournaments[-1].play()

    def next_arena():
        mode = "tactics" if sum(isinstance(each, Arena) for each in tournaments) % 2 else "classic"
        tournaments.append(Arena(outages, "arena", plain, mode, arena))
        return tournaments[-1].play_until(last_kill)

    kinds = [
        partial(crash_games.typed, outages, "Classic, typed", plain),
        partial(crash_games.pressed, outages, "Classic, pressed", plain, "classic"),
        partial(crash_games.pressed, outages, "Tactics", plain, "tactics"),
        partial(crash_games.in_a_thread, outages, "Classic in a thread", threaded, "classic"),
        partial(crash_games.in_a_thread, outages, "Tactics in a thread", threaded, "tactics"),
        partial(crash_games.daily, outages, "daily deal", plain),
    ]
    last_kill = asyncio.Event()

    async def keep_playing(play):
        games.extend(await play())
        while not last_kill.is_set():
            games.extend(await play())

    async with _naming_what_stalls(outages) as limit:
        async with asyncio.TaskGroup() as load:
            # These get a head start, since under kills a sign-up outlasts a short run.
            load.create_task(keep_playing(next_arena))
            load.create_task(keep_playing(partial(tournament, "tactics")))
            await until(lambda: len(tournaments) > 1 and all(each.games for each in tournaments[:2]), STALLED_SECONDS)
            for play in [partial(tournament, "classic"), *islice(cycle(kinds), tables)]:
                load.create_task(keep_playing(play))
            began = time.monotonic()
            for number in range(kills):
                longer = 3 if number % 10 == 9 else 1  # so that kills also land late in the scheduler's longer jobs
                await asyncio.sleep(longer * dice.uniform(0.3, 1.0) / outages.speed**0.5)
                await outages.kill_and_check()
                await outages.start()
                progress(number + 1)
            seconds = time.monotonic() - began
            last_kill.set()
            limit.reschedule(asyncio.get_running_loop().time() + STALLED_SECONDS / outages.speed)
        await nothing_owed(outages)
    assert await bot.stop() == 0

    await outages.read(lambda db: audit.take(db, games, tournaments))
    errors = [line for line in bot.output.splitlines() if " ERROR " in line or "Traceback" in line]
    broken = audit.broken + bot.discord.violations + errors
    each = 1 / max(kills, 1)
    return Report(
        dict(audit.figures), broken, seconds * each, outages.seconds_checking * each, outages.kills_in_suspense
    )


@asynccontextmanager
async def _naming_what_stalls(outages):
    try:
        async with asyncio.timeout(None) as limit:
            yield limit
    except TimeoutError:
        raise AssertionError(f"the bot never came to rest. Not seen to end: {outages.watched}") from None


async def _server(discord, threads):
    """Return a new server whose turns last a day, so that every move is a player's."""
    guild = discord.guild()
    admin = guild.member("Admin", Permission.MANAGE_GUILD)
    await admin.slash(guild.channel(), "settings", threads=threads, turn_seconds=LONGEST_TURN)
    return guild

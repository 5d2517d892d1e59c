"""Jobs on a server with 100,000 games, of which one player has 10,000, while other servers play on."""

import asyncio
import json
import os
import sys
import time
from statistics import median
from subprocess import DEVNULL

from benchmarks.bystanders import bystanders_waits
from benchmarks.rig import Rig
from benchmarks.seeding import played_games, seed_a_release
from bot.games.model.modes import TACTICS
from tests.standin import Permission, StandIn
from tests.support.releases import VERSION_1, unpacked
from tests.support.stored import lines_of, open_database, restore

GAMES = 100_000
IMPORTED = 4_000
AN_OLD_GAME = 10**7 + 10  # the id of a game of the regular, the player who has 10,000


async def big_jobs(stack, new_database, report):
    """Report what each heavy job on a big server costs, or how long it makes other servers' players wait."""

    async def report_others_wait(name, job):
        began = time.monotonic()
        running = asyncio.create_task(job)
        waits = await bystanders_waits(rig, running)
        await running
        report(
            f"others' longest Flip, s, during {name}",
            max(waits),
            longest_flip,
            f"it took {time.monotonic() - began:.1f} s",
        )

    address = new_database()
    longest_flip = 0.5 if isinstance(address, str) else 1.5
    rig, guild, admin, regular = await _start_big_server(stack, address)
    channel = guild.channel()
    cpu = rig.cpu_seconds()
    await _confirm(admin, admin.slash(channel, "moderate void", game=str(AN_OLD_GAME)), "Confirm")
    report("CPU of voiding a Classic game of the regular's, s", rig.cpu_seconds() - cpu)

    newcomer = guild.member("Member", id=guild.id + 1)
    long = await _median_history_wait(regular, channel)
    short = await _median_history_wait(newcomer, channel)
    report("the regular's /history, ms", long * 1000, note=f"with 200 games: {short * 1000:.1f} ms")
    await report_others_wait(
        "50 of those", _wait_for_all(guild.member("Fan").slash(channel, "history", player=regular) for _ in range(50))
    )
    await report_others_wait(
        "200 /dailys", _wait_for_all(guild.member("Fan").slash(channel, "daily") for _ in range(200))
    )
    question = (await regular.click((await regular.slash(channel, "privacy")).message, "Erase")).message
    await report_others_wait("an erasure", regular.click(question, "Erase").wait(timeout=120))
    await report_others_wait("a reset", _confirm(admin, admin.slash(channel, "moderate reset"), "Reset"))
    if isinstance(address, str):  # beside the bot, older SQLite refuses it
        await report_others_wait("forget", _run_command_line(address, "forget", str(guild.id), "--yes"))
    await rig.bot.kill()

    address = new_database()
    rig, guild, admin, _ = await _start_big_server(stack, address, mode=TACTICS)
    await report_others_wait("the void of an old rated game", _void_beside_rated_games(address, guild, admin))


async def transfers(stack, new_database, report):
    """Report how long an import takes, and how a migration from release 1.0 grows with the number of games."""
    async with open_database(new_database()) as db:
        await played_games(db, IMPORTED)
        lines = [json.dumps(line) async for line in lines_of(db)]
    async with open_database(new_database()) as db:
        began = time.monotonic()
        await restore(db, enumerate(map(json.loads, lines), 1))
        seconds = time.monotonic() - began
    report("import, ms a game", seconds / IMPORTED * 1000, note=f"{IMPORTED / seconds:.0f} a second")

    folder = stack.enter_context(unpacked(VERSION_1))
    guild = (await stack.enter_async_context(StandIn())).guild()
    tables = [(guild.channel(), (guild.member("Ann"), guild.member("Bob")))]
    seconds = []
    for games in (GAMES // 2, GAMES):
        address = new_database()
        await seed_a_release(folder, address, tables, games, 1000)
        began = time.monotonic()
        async with open_database(address):
            seconds.append(time.monotonic() - began)
    report(f"migrating {GAMES:,} games from 1.0, s", seconds[1])
    report("  over half as many", seconds[1] / seconds[0], 2.4)


async def _start_big_server(stack, address, **seeding):
    """Start a bot whose first server has all the past games. The other servers have only games in play.

    Return the rig, that server, an admin of it, and the regular who played a tenth of its games.
    """
    options = {"games": 400, "servers": 5, "past": GAMES, "members": 1000, "with_a_regular": True}
    rig = await Rig.start(stack, address, **options, **seeding)
    guild = min(rig.discord.guilds, key=lambda server: server.id)
    rig.leave_out(guild)
    await rig.burst(rig.type_flip, 50)  # to warm up
    return rig, guild, guild.member("Admin", Permission.MANAGE_GUILD), guild.member("Member", id=guild.id)


async def _median_history_wait(member, channel):
    """Return the median seconds that the member waits for /history, over 30 tries."""
    answers = [await member.slash(channel, "history") for _ in range(30)]
    return median(answer.answered_after for answer in answers)


async def _confirm(admin, command, label):
    """Await the command's question, press its button with this label, and wait for the answer."""
    await admin.click((await command).message, label).wait(timeout=120)


async def _wait_for_all(interactions):
    await asyncio.gather(*(interaction.wait(timeout=120) for interaction in interactions))


async def _run_command_line(address, *arguments):
    """Run a `casualty-war` command on this PostgreSQL database, and check that it succeeds."""
    env = os.environ | {"DATABASE_URL": address}
    process = await asyncio.create_subprocess_exec(sys.executable, "-m", "bot", *arguments, env=env, stdout=DEVNULL)
    assert await process.wait() == 0


async def _void_beside_rated_games(address, guild, admin):
    """Void an old game, and keep finishing new rated ones until the ratings have been worked out again."""
    await _confirm(admin, admin.slash(guild.channel(), "moderate void", game=str(AN_OLD_GAME)), "Confirm")
    async with open_database(address, read_only=True) as db:
        while await db.read().fetch("SELECT 1 FROM timers WHERE kind IN ('rerate', 'recount')"):
            channel = guild.channel()
            first = guild.member("Ann")
            second = guild.member("Bob")
            challenge = await first.slash(channel, "challenge", opponent=second, mode="tactics")
            await second.click(challenge.message, "Accept")
            await second.slash(channel, "resign")
            await asyncio.sleep(3)

"""`make bench`: measure the bot against its targets, and exit 1 if it misses one."""

import argparse
import asyncio
import gc
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import AsyncExitStack
from functools import partial
from itertools import count
from pathlib import Path
from statistics import mean, median, quantiles

from benchmarks.arena import arena, small_arenas
from benchmarks.big_jobs import big_jobs, transfers
from benchmarks.busy_hour import busy_hour
from benchmarks.everything import everything
from benchmarks.floods import floods
from benchmarks.frames import frames
from benchmarks.rig import IN_FLIGHT, Rig
from benchmarks.scaling import one_process, round_trips, searches
from benchmarks.tactics import tactics
from tests.support import postgres
from tests.support.releases import VERSION_2, unpacked
from tests.support.stored import url_of

WARM_UP = 3
ROUNDS = 30
WAYS = ("as text", "with pictures")
BARE_BOT = [sys.executable, "-m", "benchmarks.bare_bot"]
missed = []


def report(measure, value, target=None, note="", *, least=None, aim=None):
    """Print a figure. It must be no more than any `target`, and no less than any `least`. An `aim` fails nothing."""
    verdict = ""
    if aim:
        verdict = f"aim {aim:g}, missed" if value > aim else f"aim {aim:g}"
    if target is not None or least:
        verdict = f"target {least or target:g}"
        is_missed = (value < least) if least else (value > target)
        if is_missed:
            verdict += " MISSED"
            missed.append(measure)
    print(f"  {measure:<58}{value:8.2f}  {verdict:<19}{note}", flush=True)


async def in_turns(loads, size, rounds=ROUNDS, in_flight=IN_FLIGHT):
    """Run short bursts of each load in turn, and return each load's bursts, but for the first few, which warm up.

    A load is a rig and an act. Taking turns makes a busy moment of the machine fall on all alike.
    """
    bursts = []
    for _ in range(WARM_UP + rounds):
        bursts.append([await rig.burst(act, size, in_flight) for rig, act in loads])
    return list(zip(*bursts[WARM_UP:], strict=True))


def ratio(bursts, baseline):
    """Return the mean CPU of these bursts over that of the baseline's."""
    return mean(burst.cpu_ms for burst in bursts) / mean(burst.cpu_ms for burst in baseline)


def summary(bursts):
    """Describe the bursts by their mean CPU and their median rate."""
    return (
        f"{mean(burst.cpu_ms for burst in bursts):.2f} ms, {median(burst.per_second for burst in bursts):.0f} a second"
    )


async def presses(stack, new_database):
    """Report the CPU of presses that come one at a time, as nearly every server sends them."""
    await _presses(stack, new_database, {"target": 0.85}, games=60, size=100, rounds=10, in_flight=1)


async def presses_at_once(stack, new_database):
    """Report the CPU of presses when many are in flight."""
    await _presses(
        stack, new_database, crowded_text_limit(new_database), games=300, size=400, rounds=12, in_flight=IN_FLIGHT
    )


async def _presses(stack, new_database, text_limit, games, **load):
    """Report a press's CPU, as text and with pictures, over a bare bot's, the floor's and release 2.0's.

    The floor is the bare bot with one synced UPDATE, and with pictures an upload.
    """
    folder = stack.enter_context(unpacked(VERSION_2))
    bare = await Rig.start(stack, games=games, argv=BARE_BOT)
    rigs = []
    for pictures in ("off", "on"):
        floor = [*BARE_BOT, "--database", url_of(new_database()), "--pictures", pictures]
        rigs.append(await Rig.start(stack, games=games, argv=floor))
        rigs.append(await Rig.start(stack, new_database(), games=games, pictures=pictures))
        rigs.append(await Rig.start(stack, new_database(), games=games, pictures=pictures, release=folder))
    for rig in (bare, *rigs):
        await rig.post_boards()
    bare_bursts, *bursts = await in_turns([(rig, rig.press_flip) for rig in (bare, *rigs)], **load)
    what = f"a press, {load['in_flight']} at a time"
    report(f"CPU of the bare answer to {what}", 1, note=summary(bare_bursts))
    limits = text_limit, {"target": 1.6}
    for way, limit, (floor, today, released) in zip(WAYS, limits, (bursts[:3], bursts[3:]), strict=True):
        report(f"the floor {way}, over the bare answer", ratio(floor, bare_bursts), note=summary(floor))
        report(f"a press {way}, over the floor", ratio(today, floor), aim=1.3)
        compare(f"a press {way}", today, released, bare_bursts, limit)


async def flips(stack, new_database):
    """Report the CPU of a typed /flip, over a bare bot's and release 2.0's."""
    folder = stack.enter_context(unpacked(VERSION_2))
    rigs = [await Rig.start(stack, games=700, argv=BARE_BOT)]
    rigs += [await Rig.start(stack, new_database(), games=700, release=release) for release in (None, folder)]
    bare, today, released = await in_turns([(rig, rig.type_flip) for rig in rigs], 500, rounds=10)
    report("CPU of the bare answer to a typed flip", 1, note=summary(bare))
    compare("a typed flip as text, with its tidying", today, released, bare, crowded_text_limit(new_database))


def crowded_text_limit(new_database):
    """Return the limit, as keywords for `report`, on the CPU of many text answers at once over release 2.0's.

    On PostgreSQL it is only an aim: servers that do not wait for each other cannot share a commit.
    """
    if isinstance(new_database(), str):
        return {"aim": 0.75}
    return {"target": 0.75}


def compare(what, today, released, bare, limit):
    """Report the CPU of today's bursts over the release's and the bare bot's, and their longest waits."""
    waits = [wait for burst in today for wait in burst.waits]
    report(f"CPU of {what}, over 2.0", ratio(today, released), note=f"2.0: {summary(released)}", **limit)
    report("  over the bare answer", ratio(today, bare), note=summary(today))
    report("  99th percentile wait, s", quantiles(waits, n=100)[-1], 1)
    report("  longest wait, s", max(waits), 3)


async def growth(stack, new_database):
    """Report how much more a press and some look-ups cost with a million past games than with 100,000."""
    rigs = [await Rig.start(stack, new_database(), games=400, past=past) for past in (100_000, 1_000_000)]
    for rig in rigs:
        await rig.post_boards()
    asked = {"a press of Flip": lambda rig: rig.press_flip, "/stats": lambda rig: rig.asking("stats")}
    for period in ("all", "month", "week"):
        asked[f"/leaderboard {period}"] = lambda rig, period=period: rig.asking("leaderboard", period=period)
    for name, act in asked.items():
        small, large = await in_turns([(rig, act(rig)) for rig in rigs], 250)
        report(f"CPU of {name}, 1,000,000 games over 100,000", ratio(large, small), 1.2, summary(large))
        slower = median(few.per_second / many.per_second for few, many in zip(small, large, strict=True))
        report("  its time, the database's share included", slower, 1.2)


async def crowd(stack, new_database):
    """Report the wait for the leaderboard of a server with 100,000 ranked players."""
    rig = await Rig.start(stack, new_database(), games=1, past=200_000, servers=1, members=100_000)
    ask = rig.asking("leaderboard")
    waits = [(await ask()).answered_after for _ in range(50)]
    report("/leaderboard of 100,000 ranked players, alone, s", median(waits), 1)


async def memory(stack, new_database):
    """Report the bot's resident memory over 80,000 flips with pictures, and its growth over the last half."""
    rig = await Rig.start(stack, new_database(), games=13_000, pictures="on")
    # A look through all of the stand-in's messages would pause it past an interaction's three seconds.
    gc.disable()
    sizes = []
    for _ in range(8):
        await rig.burst(rig.type_flip, 10_000)
        sizes.append(rig.resident_mb)
    report(f"resident MB, {rig.games_in_play:,} or more games in play", max(sizes), 150)
    report(
        "  growth from flip 40,000 to 80,000, MB", sizes[-1] - sizes[3], 5, " ".join(f"{size:.0f}" for size in sizes)
    )


PARTS = {part.__name__: part for part in (presses, presses_at_once, flips, growth, crowd, memory)}
PARTS |= {
    part.__name__: partial(part, report=report)
    for part in (
        round_trips,
        one_process,
        searches,
        everything,
        frames,
        floods,
        big_jobs,
        transfers,
        arena,
        small_arenas,
        busy_hour,
        tactics,
    )
}
SAME_ON_EACH_DATABASE = {"frames", "small_arenas", "busy_hour"}


def main(databases, parts):
    """Run each part in a new process, since collecting an earlier part's garbage would stall the stand-in."""
    all_missed = []
    with ProcessPoolExecutor(max_workers=1, max_tasks_per_child=1) as processes:
        for database in databases:
            print(database, flush=True)
            for part in parts:
                if part not in SAME_ON_EACH_DATABASE or database == databases[0]:
                    all_missed += processes.submit(run_part, part, database).result()
    if all_missed:
        sys.exit(f"Missed: {'; '.join(measure.strip() for measure in all_missed)}")


def run_part(part, database):
    """Run one part, and return the measures that missed their targets."""

    async def run():
        async with AsyncExitStack() as stack:
            await PARTS[part](stack, new_databases(stack, database))

    asyncio.run(run())
    return missed


def new_databases(stack, kind):
    """Return a function that gives the address of a new, empty database of this kind. They last as long as `stack`."""
    if kind == "postgres":
        return stack.enter_context(postgres.PostgresServer(durable=True)).new_database
    # Beside the project, since a temporary folder may be in memory, where a sync costs nothing.
    folder = stack.enter_context(tempfile.TemporaryDirectory(prefix=".bench-", dir="."))
    numbers = count()
    return lambda: Path(folder, f"{next(numbers)}.db").absolute()


def available_databases():
    if not postgres.programs():
        print("PostgreSQL is not installed, so it is left out.")
        return ["sqlite"]
    return ["sqlite", "postgres"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--database", choices=["sqlite", "postgres"], action="append")
    parser.add_argument("--part", choices=PARTS, action="append")
    options = parser.parse_args()
    main(options.database or available_databases(), options.part or PARTS)

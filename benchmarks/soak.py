"""`make soak`: the crash tests at full length. Any broken promise ends it with an assertion."""

import argparse
import asyncio
import sys
from collections import Counter
from contextlib import AsyncExitStack

from benchmarks.speed import available_databases, new_databases
from tests.standin import BotProcess, StandIn
from tests.standin.interactions import TOKEN_LIFE
from tests.support.crashes import kill_under_load
from tests.support.crowd import crowd_through_a_kill
from tests.support.knockout import knockout_through_a_kill
from tests.support.stored import url_of


async def main(databases, kills, tournament, crowd):
    """Kill the bot `kills` times under load on each database, or once in a `tournament` or a `crowd`."""
    for database in databases:
        async with AsyncExitStack() as stack:
            address = new_databases(stack, database)()
            url = url_of(address)
            if tournament:
                print(database, await knockout_through_a_kill(address, url, speed=1, pictures="on"), flush=True)
                continue
            if crowd:
                print(database, await crowd_through_a_kill(address, url, speed=1, pictures="on"), flush=True)
                continue
            discord = await stack.enter_async_context(StandIn(remember=False))
            discord.knows_tokens_for = TOKEN_LIFE  # between kills, the bot may take minutes to ask after an answer
            bot = BotProcess(discord, {"DATABASE_URL": url})
            report = await kill_under_load(bot, address, kills, tables=42, entrants=8, arena=64, progress=show_progress)
            show(database, kills, report)
            assert not report.broken, "\n".join(map(str, report.broken))


def show_progress(kills):
    if kills % 50 == 0:
        print(f"{kills:,} kills", file=sys.stderr, flush=True)


def show(database, kills, report):
    """Print the figures of one database's run, for each kind of game and in all."""
    timing = f"{report.seconds_a_kill:.1f} s each ({report.seconds_a_check:.2f} s of it checking)"
    print(f"{database}: {kills:,} kills, {timing}, no answered move lost or doubled")
    print(f"  {report.kills_in_suspense:,} of the kills came while some board was in a war's suspense")
    total = sum(report.figures.values(), Counter())
    for kind, figures in [*sorted(report.figures.items()), ("all", total)]:
        names = ["games", "moves", *sorted((+figures).keys() - {"games", "moves"})]
        print(f"  {kind:<20}", ", ".join(f"{figures[name]:,} {name}" for name in names))
    strays = sum(number for name, number in total.items() if name.startswith("strays"))
    print(f"  {strays:,} stray messages, {len(report.broken):,} broken promises", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--database", choices=["sqlite", "postgres"], action="append")
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--tournament", action="store_true", help="instead, 64 players in real time")
    parser.add_argument("--crowd", action="store_true", help="instead, 40 pairs from one channel in real time")
    options = parser.parse_args()
    asyncio.run(main(options.database or available_databases(), options.kills, options.tournament, options.crowd))

"""How long an arena's players wait between two games, and how often they get their last opponent again."""

import asyncio
from collections import defaultdict
from itertools import pairwise
from statistics import mean, median
from typing import NamedTuple

from benchmarks.fast_server import FastServer
from tests.support.releases import VERSION_2

FULL = 64
FULL_SECONDS = 240
SMALL_MINUTES = 120
SMALL_SPEED = 30


class Evening(NamedTuple):
    """The figures of one arena."""

    waits: list[float]  # from a result to that player's next board
    rematches: float  # the share of games, after a player's first, that were against their last opponent
    seated_after: float  # from Start to the last first board
    games: int
    threads: int


async def arena(stack, new_database, report):
    """Report the waits and rematches of a full arena, played in real time under Discord's real limits."""
    evening = await _play(await FastServer.start(stack, new_database(), speed=1), FULL, FULL_SECONDS)
    note = f"{len(evening.waits)} waits, {evening.games} games, {evening.threads} threads"
    report(f"an arena of {FULL}: result to next board, median, s", median(evening.waits), note=note)
    report("  the longest, s", max(evening.waits), 15)
    report("  from Start to the last first board, s", evening.seated_after, 15)
    report("  games against the last opponent, %", 100 * evening.rematches)


async def small_arenas(stack, new_database, report):
    """Report the rematches and waits of small arenas over two hours on a fast clock, beside release 2.0's."""
    for size in (4, 6):
        servers = [await FastServer.start(stack, new_database(), SMALL_SPEED, release) for release in (None, VERSION_2)]
        today, released = await asyncio.gather(*(_play(server, size, 60 * SMALL_MINUTES) for server in servers))
        note = f"of {today.games} games; 2.0: {released.rematches:.0%} of {released.games}"
        report(f"an arena of {size}: games against the last opponent, %", 100 * today.rematches, note=note)
        report("  result to next board, median, s", median(today.waits), note=f"2.0: {median(released.waits):.0f}")
        report("  the longest, s", max(today.waits), note=f"2.0: {max(released.waits):.0f}")
        for server in servers:
            await server.bot.kill()


async def _play(server, size, seconds):
    """Run an arena of `size` players for `seconds`, and return its figures. Everybody presses Auto when pinged."""
    channel = server.channel
    members = [server.guild.member(f"Player {number}") for number in range(size)]
    players = {member.id: member for member in members}
    table = (await members[0].slash(channel, "tournament", minutes=SMALL_MINUTES)).message
    await asyncio.gather(*(member.click(table, "Join") for member in members[1:]))
    await members[0].click(table, "Start")

    began = server.now()
    shown_at = {}
    over_at = {}
    boards_of = defaultdict(list)
    while True:
        now = server.now()
        if now >= began + seconds:
            break
        for board in (message for thread in channel.threads for message in thread.messages):
            if board not in shown_at and "Auto" in board.buttons:
                shown_at[board] = now
                for player_id in board.pings:
                    boards_of[player_id].append(board)
                    players[player_id].click(board, "Auto")
            elif board in shown_at and board not in over_at and "Auto" not in board.buttons:
                over_at[board] = now
        await asyncio.sleep(0.02)

    server.assert_no_fault()
    steps = [step for boards in boards_of.values() for step in pairwise(boards)]
    return Evening(
        # A board that came before the last result was shown had no wait.
        waits=[max(shown_at[later] - over_at.get(last, now), 0) for last, later in steps],
        rematches=mean(last.pings == later.pings for last, later in steps),
        seated_after=max(shown_at[boards[0]] for boards in boards_of.values()) - began,
        games=len(shown_at),
        threads=len(channel.threads),
    )

"""What the General's choices cost, and whether anybody waits for them."""

import asyncio
import gc
import time
from statistics import mean

from benchmarks.bystanders import bystanders_waits
from benchmarks.practice import begin_against_the_general, play_a_round
from benchmarks.rig import Rig
from engine import Game, Level, choose, deal, hold
from engine.cards import SEATS
from engine.tactics import TACTICS_ROUNDS, has_choice
from tests.support.tactics import is_in_play

GAMES_TIMED = 50
CHOICES_A_SECOND = 40
SECONDS = 20
PLAYERS = 80


def cpu_of_choices():
    """Yield the CPU, in ms, of each choice in whole games between two Generals."""
    for number in range(GAMES_TIMED):
        game = Game.start(deal("bench", str(number)), TACTICS_ROUNDS)
        while not game.outcome:
            reserves = []
            for seat in SEATS:
                began = time.thread_time()
                reserves.append(choose(Level.GENERAL, game, seat, "bench"))
                if has_choice(game, seat):
                    yield (time.thread_time() - began) * 1000
            game, _ = hold(game, tuple(reserves)).play()


async def tactics(stack, new_database, report):
    """Report the CPU of the General's choices, and the longest waits while many people play it."""
    gc.freeze()  # as the bot does, or one choice pays for a sweep through all that was imported
    costs = list(cpu_of_choices())
    report("CPU of the General's choice, mean, ms", mean(costs), 10, f"{len(costs):,} positions")
    report("  the worst, ms", max(costs), 10)

    rig = await Rig.start(stack, new_database(), games=500, pictures="on")
    await rig.burst(rig.type_flip, 100)  # to warm up
    seats = [(guild.member("Cy"), guild.channel()) for guild in rig.discord.guilds[:PLAYERS]]
    games = [(player, (await begin_against_the_general(player, channel))[-1].message) for player, channel in seats]
    began = time.monotonic()
    cpu_before = rig.cpu_seconds()
    playing = asyncio.create_task(play_at_a_steady_rate(games))
    bystanders = await bystanders_waits(rig, playing)
    seconds = time.monotonic() - began
    cpu = rig.cpu_seconds() - cpu_before
    note = f"{CHOICES_A_SECOND * SECONDS / seconds:.0f} a second answered, on {cpu / seconds:.0%} of a core"
    assert rig.discord.violations == []
    report(f"longest wait, s, at {CHOICES_A_SECOND} General's choices a second", max(await playing), 1, note)
    report("  of bystanders who play Classic", max(bystanders), 1, f"{len(bystanders)} flips")


async def play_at_a_steady_rate(games):
    """Play rounds of these games against the General at a fixed rate, and return every wait.

    A press does not wait for the one before, so a slow bot gets no fewer.
    """
    free = asyncio.Queue()
    waits = []
    for game in games:
        free.put_nowait(game)

    async def press_after(seconds):
        await asyncio.sleep(seconds)
        player, board = await free.get()
        answers = await play_a_round(player, board)
        if not is_in_play(answers[-1].message):
            answers += await begin_against_the_general(player, board.channel)
        waits.extend(answer.answered_after for answer in answers)
        free.put_nowait((player, answers[-1].message))

    await asyncio.gather(*(press_after(number / CHOICES_A_SECOND) for number in range(CHOICES_A_SECOND * SECONDS)))
    return waits

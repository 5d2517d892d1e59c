"""The demo in a terminal: what the channel would show."""

import time

from bot.cli.demo.crowd import Crowd
from bot.cli.demo.screen import Screen
from bot.cli.demo.simulation import Simulation, SkippingClock, button_labels, simulation
from bot.games.model.deadlines import AUTO_WAR_SECONDS


async def show(*, tournament: bool, seed: str | None) -> None:
    clock = SkippingClock(time.time())
    async with simulation(clock, seed, pictures=False) as sim:
        screen = Screen(sim, clock)
        screen.console.print("A simulation: the real bot on a made-up server. Nothing is sent to Discord or kept.")
        await (_tournament(sim, screen, clock) if tournament else _game(sim, screen))
        await screen.type(sim.members[0], "leaderboard")


async def _game(sim: Simulation, screen: Screen) -> None:
    north, south, *_ = sim.members
    offer = await screen.type(north, "challenge", opponent=south)
    board = await screen.press(south, offer, "Accept")
    while "Rematch" not in button_labels(board):
        await screen.type(north, "flip")
        board = await screen.type(south, "flip")
    await screen.press(north, board, "Details")


async def _tournament(sim: Simulation, screen: Screen, clock: SkippingClock) -> None:
    opener, *others = sim.members
    sign_up = await screen.type(opener, "tournament")
    await Crowd(sim, others).play_along()
    screen.console.print(f"\n{', '.join(each.name for each in others)} press Join")
    bracket = await screen.press(opener, sign_up, "Start")
    everybody = Crowd(sim, sim.members)
    # The champion is the only one whom the bot mentions in the channel itself.
    while not (last := sim.channel.history()[-1]).raw_mentions:
        clock.time += AUTO_WAR_SECONDS
        await sim.bot.scheduler.catch_up()
        await everybody.play_along()
        current = next(each for each in sim.channel.history() if each.id == bracket.id)
        if current.embeds != bracket.embeds:
            screen.show(bracket := current)
    screen.show(last)

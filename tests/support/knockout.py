"""Sixty-four players on Auto, with the bot killed on the way."""

import asyncio
import time

from tests.standin import StandIn, until
from tests.support.fast_process import fast_bot
from tests.support.stored import lines_of, open_database


async def knockout_through_a_kill(address, database_url, speed, pictures):
    env = {"DATABASE_URL": database_url, "PICTURES": pictures}
    async with StandIn(speed=speed) as discord, fast_bot(discord, env, speed) as bot:
        guild = discord.guild()
        began = time.monotonic()
        channel = guild.channel()
        players = [guild.member(f"Player {number}") for number in range(64)]
        sign_up = (await players[0].slash(channel, "tournament")).message
        await asyncio.gather(*(each.click(sign_up, "Join") for each in players[1:]))
        await players[0].click(sign_up, "Start")
        pressed = set()

        def press_auto_until(condition):
            for board in (message for thread in channel.threads for message in thread.messages):
                if board.id not in pressed and "Auto" in board.buttons:
                    pressed.add(board.id)
                    for player in players:
                        if player.id in board.pings:
                            player.click(board, "Auto")
            return condition()

        await until(lambda: press_auto_until(lambda: len(channel.threads) > 20), 60 + 300 / speed)
        bot.kill()
        await bot.start()
        announced = await until(
            lambda: press_auto_until(lambda: [each for each in channel.messages if "wins the tournament" in each.text]),
            90 + 1800 / speed,
        )
        assert await bot.stop() == 0

    async with open_database(address, read_only=True) as db:
        games = [line async for line in lines_of(db) if line["kind"] == "game"]
    losers = [int(game["players"][1 - game["winner"]]) for game in games if game["winner"] is not None]
    assert sorted([*losers, *announced[0].pings]) == [each.id for each in players]
    assert len(channel.messages) == 1 + 63 + 1
    assert sum(len(thread.messages) for thread in channel.threads) == len(games)
    assert discord.violations == [], discord.violations
    assert " ERROR " not in bot.output, bot.output
    return {"seconds": round(time.monotonic() - began), "games": len(games), "requests": len(discord.requests)}

"""Forty pairs play at once from one channel, with the bot killed on the way."""

import asyncio
import time
from contextlib import suppress

from engine import Record
from tests.standin import until
from tests.support.fast_process import fast_bot, stand_in_for
from tests.support.stored import lines_of, open_database

PAIRS = 40


async def crowd_through_a_kill(address, database_url, speed, pictures):
    env = {"DATABASE_URL": database_url, "PICTURES": pictures}
    async with stand_in_for(speed) as discord, fast_bot(discord, env, speed) as bot:
        guild = discord.guild()
        began = time.monotonic()
        channel = guild.channel()
        pairs = [(guild.member(f"North {number}"), guild.member(f"South {number}")) for number in range(PAIRS)]
        asked = await asyncio.gather(*(north.slash(channel, "challenge", opponent=south) for north, south in pairs))
        offers = [each.message for each in asked]

        async def play(offer, players):
            """Play a game as people do: press what is on show, and again if nothing comes of it."""
            while "Rematch" not in (board := _newest_board(discord, offer)).buttons:
                label = "Accept" if "Accept" in board.buttons else "Flip"
                for player in players[1:] if label == "Accept" else players:
                    if label in board.buttons and discord.gateway.connected:
                        await _answered_or_killed(player.click(board, label), bot)
                await asyncio.sleep(0.3)

        playing = asyncio.gather(*map(play, offers, pairs))
        await until(lambda: len(channel.threads) > PAIRS / 2, 30 + 60 / speed)
        bot.kill()
        await bot.start()
        await asyncio.wait_for(playing, 60 + 300 / speed)
        # One that was made just before the kill stays empty if its pair then find the channel free.
        used = [thread for thread in channel.threads if thread.messages]
        await until(lambda: not any("went to" in offer.text for offer in offers), 30 + 60 / speed)
        assert await bot.stop() == 0

    async with open_database(address, read_only=True) as db:
        games = [line async for line in lines_of(db) if line["kind"] == "game"]
    assert [game["status"] for game in games] == ["finished"] * PAIRS
    for game in games:
        assert Record.from_json(game).replay().outcome
    assert channel.messages == sorted(offers, key=lambda offer: offer.id)
    for thread in used:
        assert len(thread.messages) == 1
    assert not any("The game is on" in offer.text for offer in offers)
    assert discord.violations == [], discord.violations
    assert " ERROR " not in bot.output, bot.output
    return {"seconds": round(time.monotonic() - began), "threads": len(used)}


def _newest_board(discord, offer):
    thread = discord.channels.get(offer.id)
    boards = [each for each in thread.messages if each.embeds] if thread else []
    return boards[-1] if boards else offer


async def _answered_or_killed(click, bot):
    pid = bot.pid
    with suppress(TimeoutError):
        await until(lambda: click.answered or bot.pid != pid or not bot.running, 90)

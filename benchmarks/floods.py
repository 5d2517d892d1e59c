"""One person asks for all that the rate limit allows, while others play on."""

import asyncio

from benchmarks.bystanders import bystanders_waits
from benchmarks.practice import begin_against_the_general, play_a_round
from benchmarks.rig import Rig
from tests.support.tactics import is_in_play

FLOOD = 590
GAMES = 20_000
SERVERS = 20
STEPS_OF_AN_AUTO_GAME = 4  # /challenge, Flip, Auto and Confirm


async def commands(person, channel, name):
    """Send a flood of one command at once, and return the answers."""
    return await asyncio.gather(*(person.slash(channel, name) for _ in range(FLOOD)))


async def suggestions(person, channel):
    """Ask at once for a flood of /replay's suggestions, and return the answers."""
    return await asyncio.gather(*(person.autocomplete(channel, "replay", game="") for _ in range(FLOOD)))


async def downloads(person, channel, count):
    """Press Download under /privacy `count` times at once, and return the answers."""
    prompt = (await person.slash(channel, "privacy")).message
    answers = await asyncio.gather(*(person.click(prompt, "Download").wait(timeout=120) for _ in range(count)))
    assert any(answer.message.files for answer in answers)
    return answers


async def reviews(person, channel):
    """Play a game against the General, press Review in a flood, and return those answers."""
    *_, answer = await begin_against_the_general(person, channel)
    while is_in_play(answer.message):
        *_, answer = await play_a_round(person, answer.message)
    answers = await asyncio.gather(*(person.click(answer.message, "Review") for _ in range(FLOOD)))
    assert any(answer.message.embeds for answer in answers)
    return answers


async def auto_games(person, channel, servers):
    """Put as many games against the General on Auto as the rate limit allows, and return the answers to Confirm.

    Auto plays a whole game at once. A person has one game against the bot in each server.
    """
    guilds = [channel.guild.world.guild() for _ in range(servers)]
    seats = [(guild.member("Member", id=person.id), guild.channel()) for guild in guilds]
    answers = []
    for _ in range(FLOOD // STEPS_OF_AN_AUTO_GAME // servers):
        begun = [await begin_against_the_general(*seat) for seat in seats]
        for (player, _), (_, board) in zip(seats, begun, strict=True):
            question = await player.click(board.message, "Auto")
            answers.append(player.click(question.message, "Confirm"))
        await asyncio.gather(*(answer.wait(timeout=120) for answer in answers[-servers:]))
    assert any("Review" in answer.message.buttons for answer in answers)
    return answers


FLOODS = {
    f"{FLOOD} /replays": lambda person, channel: commands(person, channel, "replay"),
    f"{FLOOD} /historys": lambda person, channel: commands(person, channel, "history"),
    f"{FLOOD} suggestions": suggestions,
    f"{FLOOD} /privacys": lambda person, channel: commands(person, channel, "privacy"),
    f"{FLOOD} Downloads": lambda person, channel: downloads(person, channel, FLOOD),
    f"a Download of {GAMES:,} games": lambda person, channel: downloads(person, channel, 1),
    f"{FLOOD} Reviews": reviews,
    "Auto against the General": lambda person, channel: auto_games(person, channel, 1),
    f"the same in {SERVERS} servers": lambda person, channel: auto_games(person, channel, SERVERS),
}


async def floods(stack, new_database, report):
    """Report the bystanders' longest wait and the bot's peak memory under each flood."""
    for name, flood in FLOODS.items():
        # A new bot each time, with a fresh rate limit. Its two members have played every past game.
        rig = await Rig.start(stack, new_database(), games=500, past=GAMES, servers=1, members=2, pictures="on")
        [guild] = rig.discord.guilds
        await rig.burst(rig.type_flip, 100)  # to warm up
        flooding = asyncio.create_task(flood(guild.member("Member", id=guild.id), guild.channel()))
        waits, peak_mb = await asyncio.gather(bystanders_waits(rig, flooding), peak_memory(rig, flooding))
        slowest = max(answer.answered_after for answer in await flooding)
        assert rig.discord.violations == []
        note = f"{len(waits)} flips; the last answer took {slowest:.1f} s"
        report(f"bystanders' wait, s, under {name}", max(waits), 1, note)
        report("  peak resident MB", peak_mb, 150)
        await rig.bot.kill()


async def peak_memory(rig, flooding):
    """Return the most resident MB that the bot had until the task `flooding` was done."""
    peak = rig.resident_mb
    while not flooding.done():
        await asyncio.sleep(0.01)
        peak = max(peak, rig.resident_mb)
    return peak

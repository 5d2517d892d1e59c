"""A server on which a little of everything has happened.

`python -m tests.support.samples` stores it as the fixtures of the newest format.
"""

import asyncio
import json

from bot.cli.config import Config
from bot.cli.connecting import point_at_discord
from bot.storage.schema import MIGRATIONS
from engine.cards import digest
from tests.standin import StandIn
from tests.support.decks import FIXTURES
from tests.support.live import Live
from tests.support.tactics import choose, play_rounds


async def a_bit_of_everything(live):
    """Fill the server with games of Classic, tournaments and an erasure.

    Return a board that waits for Bob's flip in round 2, and a challenge that waits for him too.
    """
    ann = live.ann
    bob = live.bob
    cy = live.cy
    new_channel = live.guild.channel
    await live.run(live.mod, "settings", turn_seconds=90, pictures=False)
    ann.avatar = "a_" + "0123456789abcdef" * 2
    bob.server_avatar = "fedcba9876543210" * 2
    gone = live.guild.member("Gone")
    for opponent, rounds in ((bob, 40), (bob, 5), (gone, 500)):
        await live.abandon(ann, opponent, rounds=rounds)
    await live.erase_id(gone.id)
    await live.deal()
    await live.end()
    await live.run(cy, "challenge", opponent=live.discord.bot)
    await live.run(cy, "flip")
    await live.run(cy, "resign")
    for finish in (True, False):
        sign_up = await live.run(ann, "tournament", channel := new_channel())
        await live.press(bob, sign_up, "Join")
        await live.press(ann, sign_up, "Start")
        await live.wait(1)
        if finish:
            await live.flip_rounds(channel.threads[0].messages[0], (ann, bob), 2)
            await live.run(bob, "resign", channel.threads[0])
    await live.wait(5)
    board = await live.deal()
    for player in (ann, bob, ann):
        await live.press(player, board, "Flip")
    return board, await live.run(cy, "challenge", new_channel())


async def the_other_ways_to_play(live):
    """Add Tactics, the daily deal, a slow game, a DM and a weekly tournament, most in the middle of a round."""
    ann = live.ann
    bob = live.bob
    cy = live.cy
    new_channel = live.guild.channel
    await play_rounds(live, await live.deal(ann, cy, new_channel(), mode="tactics"), (ann, cy))
    await choose(live, cy, await live.deal(bob, cy, new_channel(), mode="tactics"), 1, 2)
    await play_rounds(live, await live.run(ann, "daily"), (ann,))
    await play_rounds(live, await live.run(bob, "daily"), (bob,), 3)
    await live.deal(bob, live.mod, new_channel(), pace="slow")
    await live.run(cy, "challenge", live.discord.dm_with_bot(cy), level="general")
    await live.run(live.mod, "settings", timezone="Europe/Berlin", announcements=new_channel())
    await live.run(live.mod, "tournament", new_channel(), name="Friday", day="friday", time="8pm", weekly=True)
    await live.wait(1)


async def store():
    migration = max(MIGRATIONS.iterdir())
    folder = FIXTURES / "formats" / migration.name[:4]
    folder.mkdir(parents=True)  # fails if it is there: a released format's files never change
    async with StandIn(speed=10_000) as discord:
        point_at_discord(Config(api_url=discord.api_url, gateway_url=discord.gateway_url, cdn_url=discord.cdn_url))
        live = Live(discord, folder / "casualty-war.db")
        await live.start()
        await a_bit_of_everything(live)
        await the_other_ways_to_play(live)
        (folder / "export.jsonl").write_text("".join(json.dumps(line) + "\n" for line in await live.export()))
        await live.stop()
    for each in MIGRATIONS.iterdir():
        if not any(folder.parent.glob(f"*/{each.name}.sha256")):
            (folder / f"{each.name}.sha256").write_text(digest(each.read_text()))


if __name__ == "__main__":
    asyncio.run(store())

"""The yardstick: discord.py answering a command or a click with one fixed embed and a button, and nothing else.

With `--database` it is the floor: it also makes one synced UPDATE, and with pictures it uploads 10 kB.
"""

import argparse
import os
from io import BytesIO

import aiosqlite
import asyncpg
import discord

from bot.cli.memory import collect_garbage_less_often
from bot.discord_ui.internals import use_addresses

EMBED = discord.Embed(title="Round 1", description="Ann takes 6 cards")
UPLOAD = os.urandom(10_000)


class BareBot(discord.Client):
    def __init__(self, options):
        super().__init__(intents=discord.Intents.none(), max_messages=None)
        self.options = options
        self.database = None

    async def setup_hook(self):
        if self.options.database:
            self.database = await connect(self.options.database)
            await self.database.execute("CREATE TABLE presses AS SELECT 0 AS count")
        collect_garbage_less_often()

    async def on_interaction(self, interaction):
        """Answer a press with the fixed embed, and with the UPDATE and the upload if the options ask for them."""
        if interaction.type is not discord.InteractionType.component:
            return
        if self.database:
            await self.database.execute("UPDATE presses SET count = count + 1")
        files = []
        if self.options.pictures == "on":
            files.append(discord.File(BytesIO(UPLOAD), "board.bin"))
        await interaction.response.edit_message(embed=EMBED, view=flip_button(), attachments=files)

    async def close(self):
        await super().close()
        if self.database:
            await self.database.close()


async def connect(url):
    """Return a PostgreSQL pool, or a SQLite connection that syncs every commit."""
    if url.startswith("postgres"):
        return await asyncpg.create_pool(url, min_size=1, max_size=5, reset=nothing_to_reset)
    connection = await aiosqlite.connect(url.removeprefix("sqlite:///"), isolation_level=None)
    await connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL")
    return connection


async def nothing_to_reset(connection):
    """Spare the pool's extra round trip, as the bot does."""


def flip_button():
    """Return a view with one button. It is stopped, so that discord.py does not keep it."""
    view = discord.ui.View(timeout=None).add_item(discord.ui.Button(label="Flip", custom_id="flip"))
    view.stop()
    return view


async def flip(interaction: discord.Interaction):
    await interaction.response.send_message(embed=EMBED, view=flip_button())


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--database")
    parser.add_argument("--pictures", choices=["on", "off"])
    client = BareBot(parser.parse_args())
    discord.app_commands.CommandTree(client).command()(flip)
    use_addresses(os.environ["DISCORD_API_URL"], os.environ["DISCORD_GATEWAY_URL"])
    client.run(os.environ["DISCORD_TOKEN"], log_handler=None)

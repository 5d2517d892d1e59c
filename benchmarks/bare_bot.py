"""The limit: discord.py answering `/flip` with one fixed embed and a button, and doing nothing else."""

import os

import discord
import yarl
from discord.gateway import DiscordWebSocket
from discord.http import Route

Route.BASE = os.environ["DISCORD_API_URL"]
DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(os.environ["DISCORD_GATEWAY_URL"])
EMBED = discord.Embed(title="Round 1", description="Ann takes 6 cards")

client = discord.Client(intents=discord.Intents.none(), max_messages=None)
tree = discord.app_commands.CommandTree(client)


@tree.command()
async def flip(interaction: discord.Interaction):
    view = discord.ui.View(timeout=None).add_item(discord.ui.Button(label="Flip", custom_id="flip"))
    view.stop()
    await interaction.response.send_message(embed=EMBED, view=view)


if __name__ == "__main__":
    client.run(os.environ["DISCORD_TOKEN"], log_handler=None)

"""The yardstick: discord.py answering a command or a click with one fixed embed and a button, and nothing else."""

import os

import discord

from bot.cli.memory import collect_garbage_less_often
from bot.discord_ui.internals import use_addresses

EMBED = discord.Embed(title="Round 1", description="Ann takes 6 cards")

client = discord.Client(intents=discord.Intents.none(), max_messages=None)
tree = discord.app_commands.CommandTree(client)


def flip_button():
    view = discord.ui.View(timeout=None).add_item(discord.ui.Button(label="Flip", custom_id="flip"))
    view.stop()
    return view


@tree.command()
async def flip(interaction: discord.Interaction):
    await interaction.response.send_message(embed=EMBED, view=flip_button())


@client.event
async def on_interaction(interaction: discord.Interaction):
    if interaction.type is discord.InteractionType.component:
        await interaction.response.edit_message(embed=EMBED, view=flip_button())


@client.event
async def setup_hook():
    collect_garbage_less_often()


if __name__ == "__main__":
    use_addresses(os.environ["DISCORD_API_URL"], os.environ["DISCORD_GATEWAY_URL"])
    client.run(os.environ["DISCORD_TOKEN"], log_handler=None)

"""A cog as any discord.py developer might write it."""

from __future__ import annotations

import discord
from discord import app_commands

from bot.core.periods import Period
from bot.core.post import Button, Post
from bot.discord_ui.buttons import button
from bot.discord_ui.client import Cog


class Hello(discord.ui.View):
    @discord.ui.button(label="Wave")
    async def wave(self, interaction: discord.Interaction, button: discord.ui.Button):
        await interaction.response.edit_message(content="Waved")


class Plain(Cog):
    @app_commands.command()
    async def count(self, interaction: discord.Interaction):
        await self.next_number(interaction, 0, Period.WEEK)

    @button("count")
    async def next_number(self, interaction: discord.Interaction, number: int, period: Period):
        post = Post(f"{number + 1} {period.name}", buttons=(Button("More", "count", (number + 1, period)),))
        await self.replies.public(interaction, lambda words: post)

    @app_commands.command()
    @app_commands.checks.cooldown(1, 60)
    async def hello(self, interaction: discord.Interaction):
        await interaction.response.send_message("Hello", view=Hello())

    @app_commands.command()
    @app_commands.check(lambda interaction: False)
    async def never(self, interaction: discord.Interaction):
        await interaction.response.send_message("Never")

    @app_commands.command()
    async def clumsy(self, interaction: discord.Interaction):
        await interaction.response.defer(ephemeral=True)
        raise ValueError


async def setup(bot):
    await bot.add_cog(Plain(bot))

"""The daily deal. Once it is dealt, it is played like any private game."""

from functools import partial

import discord
from discord import app_commands
from discord.app_commands import locale_str as _

from bot.discord_ui.actions import action_of, person_of
from bot.discord_ui.client import Bot
from bot.discord_ui.cog import Cog
from bot.discord_ui.interactions.buttons import button
from bot.discord_ui.interactions.places import anywhere
from bot.discord_ui.interactions.workload import REVIEW
from bot.display import daily


class Daily(Cog):
    @app_commands.command(description=_("Today's deal: twelve rounds of Tactics, the same for everybody"))
    @anywhere
    async def daily(self, interaction: discord.Interaction) -> None:
        assert self.bot.user
        self.bot.gate.limit_costly_work(interaction)
        match = await self.services.daily.take_up(action_of(interaction), person_of(self.bot.user))
        await self.boards.show(interaction, match)

    @button("share_daily")
    async def share(self, interaction: discord.Interaction, match_id: int) -> None:
        self.bot.gate.limit_costly_work(interaction, REVIEW)
        match, reviewed = await self.services.daily.to_share(action_of(interaction), match_id)
        await self.replies.announce(interaction, partial(daily.shared, match=match, reviewed=reviewed))


async def setup(bot: Bot) -> None:
    await bot.add_cog(Daily(bot))

"""`/leaderboard`, in each of its modes."""

from functools import partial

import discord
from discord import app_commands
from discord.app_commands import locale_str as _

from bot.discord_ui.actions import action_of
from bot.discord_ui.choices import choices_of
from bot.discord_ui.client import Bot
from bot.discord_ui.cog import Cog
from bot.discord_ui.interactions.buttons import button
from bot.display import daily, leaderboard, ratings
from bot.display.modes import MODES
from bot.models.modes import Mode
from bot.models.ranking import Period

_DAILY = "daily"
_RANKINGS = [*choices_of(MODES), app_commands.Choice(name=_("Daily deal"), value=_DAILY)]


class Leaderboards(Cog):
    @app_commands.command(description=_("This server's leaderboard"))
    @app_commands.describe(
        period=_("All time, unless you pick a month or a week"), mode=_("Classic, unless you pick another leaderboard")
    )
    @app_commands.choices(period=choices_of(leaderboard.PERIODS), mode=_RANKINGS)
    async def leaderboard(
        self, interaction: discord.Interaction, period: str = Period.ALL.value, mode: str = Mode.CLASSIC.value
    ) -> None:
        if mode == Mode.TACTICS:
            await self.ratings_page(interaction, Period(period), 0)
        elif mode == _DAILY:
            await self.daily_page(interaction, Period(period), 0)
        else:
            await self.leaderboard_page(interaction, Period(period), 0)

    @button("daily_ranking")
    async def daily_page(self, interaction: discord.Interaction, period: Period, number: int) -> None:
        self.bot.gate.limit_costly_work(interaction)
        board = await self.services.daily.board(action_of(interaction), number)
        await self.replies.look_up(interaction, partial(daily.ranking, board=board, period=period))

    @button("ratings")
    async def ratings_page(self, interaction: discord.Interaction, period: Period, number: int) -> None:
        self.bot.gate.limit_costly_work(interaction)
        board = await self.services.records.ratings(action_of(interaction), number)
        await self.replies.look_up(interaction, partial(ratings.rating_board, board=board, period=period))

    @button("leaderboard")
    async def leaderboard_page(self, interaction: discord.Interaction, period: Period, number: int) -> None:
        self.bot.gate.limit_costly_work(interaction)
        board = await self.services.records.leaderboard(action_of(interaction), period, number)
        await self.replies.look_up(interaction, partial(leaderboard.leaderboard, board=board))


async def setup(bot: Bot) -> None:
    await bot.add_cog(Leaderboards(bot))

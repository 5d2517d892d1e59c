"""The daily deal. Once it is dealt, it is played like any private game."""

import asyncio
from functools import partial

import discord
from discord import app_commands
from discord.app_commands import locale_str as _

from bot.core import shared_buttons
from bot.core.periods import Period
from bot.core.post import Render
from bot.core.refusals import OUTDATED, Refusal
from bot.discord_ui.actions import action_of, person_of
from bot.discord_ui.buttons import button
from bot.discord_ui.client import Bot, Cog
from bot.discord_ui.registration import anywhere
from bot.features.daily import service, store, views
from bot.games.commands import sharing, showing
from bot.games.model.day import FIRST_ZONE, Day


class Daily(Cog):
    def __init__(self, bot: Bot) -> None:
        super().__init__(bot)
        self._one_pick_at_a_time = asyncio.Lock()

    @app_commands.command(description=_("Today's deal: twelve rounds of Tactics, the same for everybody"))
    @anywhere
    async def daily(self, interaction: discord.Interaction) -> None:
        await self.play(interaction)

    @button(shared_buttons.DAILY)
    async def play(self, interaction: discord.Interaction) -> None:
        assert self.bot.user
        self.bot.gate.limit_costly_work(interaction)
        action = action_of(interaction)
        today = await service.today_on(self.db.read(), action.guild_id)
        if not await store.deal(self.db.read(), today):  # as a rule it is ready
            async with self._one_pick_at_a_time:
                await service.make_deal(self.db, today)
        match = await service.open_attempt(self.db, action, person_of(self.bot.user))
        await showing.show(self.bot, interaction, match, new_message=True)

    @button(shared_buttons.SHARE_DAILY)
    async def share(self, interaction: discord.Interaction, match_id: int) -> None:
        await sharing.share_result(self.bot, interaction, match_id, views.shared, daily=True)

    @button("daily_ranking")
    async def ranking(self, interaction: discord.Interaction, period: Period, number: int) -> None:
        await show_ranking(self.bot, interaction, period, number)

    @button(shared_buttons.OPEN_DAILY_TABLE)
    async def open_table(self, interaction: discord.Interaction, day: int) -> None:
        await self.replies.look_up(interaction, await self._table_of(interaction, day, 0), new_message=True)

    @button("daily_table")
    async def table_page(self, interaction: discord.Interaction, day: int, number: int) -> None:
        await sharing.show_table(self.bot, interaction, await self._table_of(interaction, day, number), f"daily:{day}")

    @button("daily_proof")
    async def proof(self, interaction: discord.Interaction, day: int) -> None:
        db = self.db.read()
        deal = await store.deal(db, Day(day)) if 0 < day <= Day.last_revealed(db.now).since_epoch else None
        if not deal:
            raise Refusal(OUTDATED)
        await self.replies.private(interaction, partial(views.proof, deal=deal))

    async def _table_of(self, interaction: discord.Interaction, day: int, number: int) -> Render:
        self.bot.gate.limit_costly_work(interaction)
        db = self.db.read()
        if not 0 < day <= Day.at(db.now, FIRST_ZONE).since_epoch:
            raise Refusal(OUTDATED)
        board = await service.board(db, action_of(interaction), Day(day), number)
        return partial(views.ranking, board=board)


async def show_ranking(bot: Bot, interaction: discord.Interaction, period: Period, number: int) -> None:
    """Answer with a page of the daily deal's leaderboard. For `Period.ALL` that is today's table."""
    bot.gate.limit_costly_work(interaction)
    db, action = bot.db.read(), action_of(interaction)
    if period is Period.ALL:
        today = await service.today_on(db, action.guild_id)
        render = partial(views.ranking, board=await service.board(db, action, today, number))
    else:
        render = partial(views.tally_ranking, board=await service.tally_board(db, action, period, number))
    await sharing.show_table(bot, interaction, render, f"daily:{period}")

"""The command `/daily` and the daily deal's buttons. Once an attempt is dealt, it is played like any private game."""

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
        self._one_pick_at_a_time = asyncio.Lock()  # picking a deal is slow, and its result serves everybody

    @app_commands.command(description=_("Today's deal: twelve rounds of Tactics, the same for everybody"))
    @anywhere
    async def daily(self, interaction: discord.Interaction) -> None:
        await self.play(interaction)

    @button(shared_buttons.DAILY)
    async def play(self, interaction: discord.Interaction) -> None:
        """Show the caller their attempt at the daily deal, and begin one if they have none."""
        assert self.bot.user
        self.bot.gate.limit_costly_work(interaction)
        action = action_of(interaction)
        today = await service.today_on(self.db.read(), action.guild_id)
        if not await store.find_deal(self.db.read(), today):  # as a rule, a timer has picked it already
            async with self._one_pick_at_a_time:
                await service.make_deal(self.db, today)
        match = await service.open_attempt(self.db, action, person_of(self.bot.user))
        await showing.show(self.bot, interaction, match, new_message=True)

    @button(shared_buttons.SHARE_DAILY)
    async def share(self, interaction: discord.Interaction, match_id: int) -> None:
        """Post a finished attempt's stars, score and streak in the channel."""
        await sharing.share_result(self.bot, interaction, match_id, views.shared_result, daily=True)

    @button("daily_ranking")
    async def ranking(self, interaction: discord.Interaction, period: Period, page_number: int) -> None:
        """Show another page of the daily deal's leaderboard for this period."""
        await show_ranking(self.bot, interaction, period, page_number)

    @button(shared_buttons.OPEN_DAILY_TABLE)
    async def open_table(self, interaction: discord.Interaction, day: int) -> None:
        """Show the server's results for one date, in a new private message."""
        render = await self._load_table(interaction, day, page_number=0)
        await self.replies.look_up(interaction, render, new_message=True)

    @button("daily_table")
    async def table_page(self, interaction: discord.Interaction, day: int, page_number: int) -> None:
        """Show another page of the server's results for one date."""
        render = await self._load_table(interaction, day, page_number)
        await sharing.show_table(self.bot, interaction, render, f"daily:{day}")

    @button("daily_proof")
    async def proof(self, interaction: discord.Interaction, day: int) -> None:
        """Show in private the secret that a date's deal was made from. Refuse until it has closed in every zone."""
        db = self.db.read()
        if not 0 < day <= Day.last_revealed(db.now).since_epoch:
            raise Refusal(OUTDATED)
        deal = await store.find_deal(db, Day(day))
        if not deal:
            raise Refusal(OUTDATED)
        await self.replies.private(interaction, partial(views.proof, deal=deal))

    async def _load_table(self, interaction: discord.Interaction, day: int, page_number: int) -> Render:
        """Load a page of the server's results for one date, and return a function that renders it.

        `day` comes from a button, in days since 1970. A date that has not begun in any zone is refused.
        """
        self.bot.gate.limit_costly_work(interaction)
        db = self.db.read()
        if not 0 < day <= Day.at(db.now, FIRST_ZONE).since_epoch:
            raise Refusal(OUTDATED)
        board = await service.day_board(db, action_of(interaction), Day(day), page_number)
        return partial(views.day_ranking, board=board)


async def show_ranking(bot: Bot, interaction: discord.Interaction, period: Period, page_number: int) -> None:
    """Answer with a page of the daily deal's leaderboard. For `Period.ALL` that is today's table."""
    bot.gate.limit_costly_work(interaction)
    db = bot.db.read()
    action = action_of(interaction)
    if period is Period.ALL:
        today = await service.today_on(db, action.guild_id)
        render = partial(views.day_ranking, board=await service.day_board(db, action, today, page_number))
    else:
        render = partial(views.tally_ranking, board=await service.tally_board(db, action, period, page_number))
    await sharing.show_table(bot, interaction, render, f"daily:{period}")

"""Review, and its pages."""

import asyncio
from functools import partial

import discord

from bot.core.refusals import OUTDATED, Refusal
from bot.discord_ui.actions import action_of
from bot.discord_ui.buttons import button
from bot.discord_ui.client import Cog
from bot.discord_ui.gate import Work
from bot.games.boards.review import review_post
from bot.games.model import refusals
from bot.games.model.match import Status, seat_of
from bot.games.model.review import review
from bot.games.service import lookup
from bot.storage import members

_REVIEW = Work(1)  # it weighs every choice of a game


class Reviews(Cog):
    @button("review")
    async def review(self, interaction: discord.Interaction, match_id: int) -> None:
        await self._show(interaction, match_id, 0, edit=False)

    @button("review_page")
    async def review_page(self, interaction: discord.Interaction, match_id: int, page: int) -> None:
        await self._show(interaction, match_id, page, edit=True)

    async def _show(self, interaction: discord.Interaction, match_id: int, page: int, *, edit: bool) -> None:
        self.bot.gate.limit_costly_work(interaction, _REVIEW)
        db, action = self.db.read(), action_of(interaction)
        match = await lookup.clicked_match(db, action, match_id)
        seat = seat_of(match, action.person, refusals.NOT_YOUR_REVIEW)
        if match.status is not Status.FINISHED or not match.terms.mode.has_review:  # in play, it would be advice
            raise Refusal(OUTDATED)
        settings = await members.settings(db, action.guild_id)
        players = (await lookup.view_for(db, action, match)).players
        reviewed = await asyncio.to_thread(review, match, seat)
        render = partial(review_post, players=players, reviewed=reviewed, page=page)
        await self.replies.private(interaction, render, edit=edit, pictures=settings.pictures)

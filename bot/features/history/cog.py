"""Looking back: `/history` and `/replay`."""

import asyncio
from functools import partial

import discord
from discord import app_commands
from discord.app_commands import locale_str as _

from bot.core.people import Person
from bot.core.refusals import Refusal
from bot.core.wording import Wording
from bot.discord_ui.actions import MOST_CHOICES, action_of, person_of
from bot.discord_ui.buttons import button
from bot.discord_ui.client import Bot, Cog
from bot.discord_ui.registration import anywhere
from bot.discord_ui.sending.response import DEFER_AFTER_SECONDS
from bot.features.history import store, views
from bot.games.counting import CountsFor
from bot.games.refusals import BOT_RECORD, DAILY_STILL_SECRET
from bot.games.visible import match_view
from bot.storage.backend import StorageError


class History(Cog):
    @app_commands.command(description=_("A player's past games"))
    @app_commands.describe(player=_("Leave it out to see your own"))
    @anywhere
    async def history(self, interaction: discord.Interaction, player: discord.User | None = None) -> None:
        if player and player.bot:
            raise Refusal(BOT_RECORD)
        await self._show_history(interaction, person_of(player or interaction.user), 0)

    @button("history")
    async def history_page(self, interaction: discord.Interaction, user_id: int, number: int) -> None:
        await self._show_history(interaction, Person(user_id, ""), number)

    @app_commands.command(description=_("Step through a finished game"))
    @app_commands.describe(game=_("Leave it out for the latest"))
    @anywhere
    async def replay(self, interaction: discord.Interaction, game: app_commands.Range[str, 1, 100] = "") -> None:
        await self._show_replay(interaction, game, 0)

    @button("replay")
    async def replay_step(self, interaction: discord.Interaction, game: str, step: int, _place: int) -> None:
        await self._show_replay(interaction, game, step)

    @button("open_replay")
    async def open_replay(self, interaction: discord.Interaction, game: str) -> None:
        await self._show_replay(interaction, game, 0, new_message=True)

    @button("download_game")
    async def download_game(self, interaction: discord.Interaction, game: str) -> None:
        self.bot.gate.limit_costly_work(interaction)
        match = await store.finished_game(self.db.read(), action_of(interaction), game)
        if match.origin.day and not match.record:
            raise Refusal(DAILY_STILL_SECRET, until=int(match.origin.day.revealed_at))
        await self.replies.private(interaction, partial(views.record_file, match=match))

    @replay.autocomplete("game")
    async def suggest_games(self, interaction: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
        return await game_suggestions(self.bot, interaction, typed)

    async def _show_history(self, interaction: discord.Interaction, player: Person, number: int) -> None:
        self.bot.gate.limit_costly_work(interaction)
        action = action_of(interaction)
        page = await store.history(self.db.read(), action, player.id, number)
        render = partial(views.history, player=player, page=page)
        private = await store.history_is_private(self.db.read(), action, player.id)
        await self.replies.look_up(interaction, render, private=private)

    async def _show_replay(
        self, interaction: discord.Interaction, game: str, step: int, *, new_message: bool = False
    ) -> None:
        self.bot.gate.limit_costly_work(interaction)
        match = await store.finished_game(self.db.read(), action_of(interaction), game)
        render = partial(views.replay, match=match, step=step)
        from_another_chat = (
            match.place.is_outside_servers and match.place.channel_id != interaction.channel_id and not match.origin.day
        )
        private = from_another_chat or match.record is None or (match.place.is_private and not match.result.shared)
        await self.replies.look_up(interaction, render, new_message=new_message, private=private)


async def game_suggestions(
    bot: Bot, interaction: discord.Interaction, typed: str, *, counting_only: bool = False
) -> list[app_commands.Choice[str]]:
    """Suggestions can be neither deferred nor refused in words, so in any trouble there are none."""
    try:
        bot.gate.limit_costly_work(interaction)
        async with asyncio.timeout(DEFER_AFTER_SECONDS):
            found = await store.search(bot.db.read(), action_of(interaction), typed)
    except (Refusal, StorageError, TimeoutError):
        await bot.replies.wait_turn(interaction)
        return []
    if counting_only:
        found = [match for match in found if match.counts_for is not CountsFor.NOBODY and not match.origin.day]
    words = Wording(interaction.locale.value)
    return [
        app_commands.Choice(name=views.choice(words, match_view(match)), value=str(match.id))
        for match in found[:MOST_CHOICES]
    ]

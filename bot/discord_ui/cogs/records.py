"""Looking back: stats, history and replays."""

import asyncio
from functools import partial

import discord
from discord import app_commands
from discord.app_commands import locale_str as _

from bot.discord_ui.actions import action_of, person_of
from bot.discord_ui.choices import MOST_CHOICES
from bot.discord_ui.client import Bot
from bot.discord_ui.cog import Cog
from bot.discord_ui.interactions.buttons import button
from bot.discord_ui.interactions.places import anywhere
from bot.discord_ui.interactions.workload import HISTORY, REVIEW
from bot.discord_ui.sending.response import DEFER_AFTER_SECONDS
from bot.display import replays, review, stats
from bot.display.wording import Wording
from bot.models.people import Person
from bot.models.refusal import Reason, Refusal
from bot.storage.backend import StorageError


class Records(Cog):
    @app_commands.command(description=_("A player's stats and achievements"))
    @app_commands.describe(player=_("Leave it out to see your own"))
    @anywhere
    async def stats(self, interaction: discord.Interaction, player: discord.User | None = None) -> None:
        person = _person_meant(interaction, player)
        self.bot.gate.limit_costly_work(interaction)
        found = await self.services.records.stats(action_of(interaction), person)
        await self.replies.public(interaction, partial(stats.stats, stats=found))

    @button("achievements")
    async def achievements(self, interaction: discord.Interaction) -> None:
        await self.replies.private(interaction, stats.achievements)

    @app_commands.command(description=_("A player's past games"))
    @app_commands.describe(player=_("Leave it out to see your own"))
    @anywhere
    async def history(self, interaction: discord.Interaction, player: discord.User | None = None) -> None:
        await self._show_history(interaction, _person_meant(interaction, player), 0)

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
        match = await self.services.records.game_with_record(action_of(interaction), game)
        await self.replies.private(interaction, partial(replays.record_file, match=match))

    @button("review")
    async def review(self, interaction: discord.Interaction, match_id: int) -> None:
        self.bot.gate.limit_costly_work(interaction, REVIEW)
        reviewed = await self.services.records.review(action_of(interaction), match_id)
        await self.replies.private(interaction, partial(review.review, reviewed=reviewed))

    @replay.autocomplete("game")
    async def suggest_games(self, interaction: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
        return await game_suggestions(self.bot, interaction, typed)

    async def _show_history(self, interaction: discord.Interaction, player: Person, number: int) -> None:
        self.bot.gate.limit_costly_work(interaction, HISTORY)
        action = action_of(interaction)
        page = await self.services.records.history(action, player.id, number)
        render = partial(replays.history, player=player, page=page)
        await self.replies.look_up(interaction, render, private=action.outside_servers)  # it names other chats' players

    async def _show_replay(
        self, interaction: discord.Interaction, game: str, step: int, *, new_message: bool = False
    ) -> None:
        self.bot.gate.limit_costly_work(interaction)
        match = await self.services.records.finished_game(action_of(interaction), game)
        render = partial(replays.replay, match=match, step=step)
        from_another_chat = match.outside_servers and match.channel_id != interaction.channel_id and not match.day
        private = from_another_chat or match.record is None
        await self.replies.look_up(interaction, render, new_message=new_message, private=private)


async def game_suggestions(
    bot: Bot, interaction: discord.Interaction, typed: str, *, counting_only: bool = False
) -> list[app_commands.Choice[str]]:
    """Suggestions can be neither deferred nor refused in words, so in any trouble there are none."""
    try:
        bot.gate.limit_costly_work(interaction)
        async with asyncio.timeout(DEFER_AFTER_SECONDS):
            found = await bot.services.records.suggest_games(
                action_of(interaction), typed, MOST_CHOICES, counting_only=counting_only
            )
    except (Refusal, StorageError, TimeoutError):
        await bot.replies.wait_turn(interaction)
        return []
    words = Wording(interaction.locale.value)
    return [app_commands.Choice(name=replays.choice(words, match), value=str(match.id)) for match in found]


def _person_meant(interaction: discord.Interaction, player: discord.User | None) -> Person:
    if player and player.bot:
        raise Refusal(Reason.BOT_RECORD)
    return person_of(player or interaction.user)


async def setup(bot: Bot) -> None:
    await bot.add_cog(Records(bot))

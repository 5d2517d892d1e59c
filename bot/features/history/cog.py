"""The `/history` and `/replay` commands, their buttons, and the suggestions of a game."""

import asyncio
from functools import partial

import discord
from discord import app_commands
from discord.app_commands import locale_str as _

from bot.core.people import Person
from bot.core.post import Render
from bot.core.refusals import Refusal
from bot.core.wording import Wording
from bot.discord_ui.actions import MOST_CHOICES, action_of, person_of
from bot.discord_ui.buttons import button
from bot.discord_ui.client import Bot, Cog
from bot.discord_ui.registration import anywhere
from bot.discord_ui.sending.response import DEFER_AFTER_SECONDS
from bot.features.history import service, views
from bot.games.commands import sharing
from bot.games.model.refusals import BOT_RECORD, DAILY_STILL_SECRET, NOTHING_TO_SHARE
from bot.games.model.visible import MatchView, match_view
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
        """Turn to this page of a player's past games."""
        await self._show_history(interaction, Person(user_id, ""), number)

    @button("share_history")
    async def share_history(self, interaction: discord.Interaction, user_id: int, number: int) -> None:
        """Post a page of a player's past games to the channel, with only those that everybody there may see."""
        self.bot.gate.limit_costly_work(interaction)
        db = self.db.read()
        action = action_of(interaction)
        player = await sharing.player_to_share(db, action, user_id)
        page = await service.history(db, action, user_id, number, for_everybody=True)
        await sharing.share_look_up(self.bot, interaction, partial(views.history, player=player, page=page))

    @app_commands.command(description=_("Step through a finished game"))
    @app_commands.describe(game=_("Leave it out for the latest"))
    @anywhere
    async def replay(self, interaction: discord.Interaction, game: app_commands.Range[str, 1, 100] = "") -> None:
        await self._show_replay(interaction, game, 0)

    @button("replay")
    async def replay_step(self, interaction: discord.Interaction, game: str, step: int, _place: int) -> None:
        """Show this step of a replay. `_place` only keeps apart the ids of buttons that lead to the same step."""
        await self._show_replay(interaction, game, step)

    @button("open_replay")
    async def open_replay(self, interaction: discord.Interaction, game: str) -> None:
        """Open the replay of a game in a new message, so that the message clicked stays."""
        await self._show_replay(interaction, game, 0, new_message=True)

    @button("share_replay")
    async def share_replay(self, interaction: discord.Interaction, game: str, step: int) -> None:
        """Post this step of a replay to the channel, if everybody there may see the game."""
        self.bot.gate.limit_costly_work(interaction)
        match = await service.finished_game(self.db.read(), action_of(interaction), game)
        if not _may_be_shared(match, interaction.channel_id):
            raise Refusal(NOTHING_TO_SHARE)
        await sharing.share_look_up(self.bot, interaction, partial(views.replay, match=match, step=step))

    @button("download_game")
    async def download_game(self, interaction: discord.Interaction, game: str) -> None:
        """Send the caller a finished game's record as a file, unless it is a daily deal that is still secret."""
        self.bot.gate.limit_costly_work(interaction)
        match = await service.finished_game(self.db.read(), action_of(interaction), game)
        if match.origin.day and not match.record:
            raise Refusal(DAILY_STILL_SECRET, until=int(match.origin.day.revealed_at))
        await self.replies.private(interaction, partial(views.record_file, match=match))

    @replay.autocomplete("game")
    async def suggest_games(self, interaction: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
        return await game_suggestions(self.bot, interaction, typed)

    async def _show_history(self, interaction: discord.Interaction, player: Person, number: int) -> None:
        """Show the caller a page of a player's past games, with a button to share it."""
        self.bot.gate.limit_costly_work(interaction)
        page = await service.history(self.db.read(), action_of(interaction), player.id, number)
        render = partial(views.history, player=player, page=page)
        shareable = sharing.with_share_button(render, "share_history", player.id, page.number)
        await self.replies.look_up(interaction, shareable)

    async def _show_replay(
        self, interaction: discord.Interaction, game: str, step: int, *, new_message: bool = False
    ) -> None:
        """Show the caller a step of a finished game. `game` is what they typed, or the id that a button carries."""
        self.bot.gate.limit_costly_work(interaction)
        match = await service.finished_game(self.db.read(), action_of(interaction), game)
        render: Render = partial(views.replay, match=match, step=step)
        if _may_be_shared(match, interaction.channel_id):
            render = sharing.with_share_button(render, "share_replay", match.id, step)
        await self.replies.look_up(interaction, render, new_message=new_message)


def _may_be_shared(match: MatchView, channel_id: int | None) -> bool:
    """Return whether everybody in that channel could replay the game."""
    place = match.place
    is_from_another_chat = place.is_outside_servers and place.channel_id != channel_id and not match.origin.day
    is_kept_private = place.is_private and not match.result.shared
    is_still_secret = match.record is None
    return not (is_from_another_chat or is_kept_private or is_still_secret)


async def game_suggestions(
    bot: Bot, interaction: discord.Interaction, typed: str, *, voidable_only: bool = False
) -> list[app_commands.Choice[str]]:
    """Return the autocomplete choices for a `game` option: recent games that match what has been typed.

    Autocomplete can be neither deferred nor refused in words, so in any trouble there are no choices.
    """
    try:
        bot.gate.limit_costly_work(interaction)
        async with asyncio.timeout(DEFER_AFTER_SECONDS):
            games = await service.search(bot.db.read(), action_of(interaction), typed)
    except (Refusal, StorageError, TimeoutError):
        await bot.replies.wait_turn(interaction)
        return []
    if voidable_only:
        games = [match for match in games if match.can_be_voided]
    words = Wording(interaction.locale.value)
    return [
        app_commands.Choice(name=views.choice(words, match_view(match)), value=str(match.id))
        for match in games[:MOST_CHOICES]
    ]

"""Playing and leaving a game."""

from functools import partial

import discord
from discord import app_commands
from discord.app_commands import locale_str as _

from bot.discord_ui.actions import action_of
from bot.discord_ui.client import Bot
from bot.discord_ui.cog import Cog
from bot.discord_ui.interactions.audit import log_action
from bot.discord_ui.interactions.buttons import button
from bot.discord_ui.interactions.places import anywhere
from bot.display import games, notices, tournament_notices
from bot.models.match import MustChoose, Turn
from bot.models.progress import Progress
from bot.models.refusal import Reason, Refusal
from bot.models.views import tournament_view


class Games(Cog):
    @app_commands.command(description=_("Flip your three cards, or accept a challenge"))
    @anywhere
    async def flip(self, interaction: discord.Interaction) -> None:
        flip = partial(self.services.matches.typed_flip, action_of(interaction))
        try:
            match = await self.bot.threads.with_room(interaction, flip)
        except MustChoose:
            await self._show_status(interaction)
            return
        await self.boards.show_typed_flip(interaction, match)

    @app_commands.command(description=_("Show your game again, or this channel's"))
    @anywhere
    async def status(self, interaction: discord.Interaction) -> None:
        await self._show_status(interaction)

    @app_commands.command(description=_("Your games and challenges, with links"))
    @anywhere
    async def games(self, interaction: discord.Interaction) -> None:
        self.bot.gate.limit_costly_work(interaction)
        found = await self.services.matches.open_for(action_of(interaction))
        await self.replies.private(interaction, partial(games.own_games, games=found))

    @app_commands.command(description=_("Give up your game, as a loss"))
    @anywhere
    async def resign(self, interaction: discord.Interaction) -> None:
        action = action_of(interaction)
        try:
            match = await self.services.matches.resign(action)
        except Refusal:
            if not await self.services.tournaments.withdraw_here(action):
                raise
            await self.replies.private(interaction, tournament_notices.withdrawn)
        else:
            await self.boards.show(interaction, match)

    @app_commands.command(description=_("Call off this channel's game or tournament, and its challenges (moderators)"))
    @app_commands.default_permissions(manage_messages=True)
    @app_commands.checks.has_permissions(manage_messages=True)  # an admin can override the default, but not this
    async def end(self, interaction: discord.Interaction) -> None:
        action = action_of(interaction)
        cleared = await self.services.offers.clear(action)
        tournament = await self.services.tournaments.call_off(action, spare_calendar=cleared > 0)
        match = None if tournament else await self.services.matches.end(action)
        if not (cleared or tournament or match):
            raise Refusal(Reason.NOTHING_TO_END)
        log_action(interaction, "end")
        if tournament:
            event = tournament_view(Progress(tournament, latest={}))
            await self.replies.public(
                interaction, partial(tournament_notices.called_off, event=event), tournament.settings
            )
        elif match:
            await self.boards.show(interaction, match)
        else:
            await self.replies.public(interaction, partial(notices.cleared, count=cleared))

    @button("flip")
    async def flip_button(self, interaction: discord.Interaction, match_id: int, round_number: int) -> None:
        match = await self.services.matches.flip(action_of(interaction), Turn(match_id, round_number))
        await self.boards.show(interaction, match)

    @button("hold")
    async def hold(
        self, interaction: discord.Interaction, match_id: int, round_number: int, row: int, place: int
    ) -> None:
        match = await self.services.matches.hold(action_of(interaction), Turn(match_id, round_number), row, place)
        await self.boards.show(interaction, match)

    @button("flip_row")
    async def flip_row(self, interaction: discord.Interaction, match_id: int, round_number: int, row: int) -> None:
        match = await self.services.matches.hold(action_of(interaction), Turn(match_id, round_number), row, None)
        await self.boards.show(interaction, match)

    @button("auto")
    async def auto(self, interaction: discord.Interaction, match_id: int) -> None:
        match = await self.services.matches.toggle_auto(action_of(interaction), match_id)
        await self.boards.show(interaction, match)

    @button("resign")
    async def resign_button(self, interaction: discord.Interaction, match_id: int) -> None:
        match = await self.services.matches.resign_by_button(action_of(interaction), match_id)
        await self.boards.show(interaction, match)

    @button("share")
    async def share(self, interaction: discord.Interaction, match_id: int) -> None:
        self.bot.gate.limit_costly_work(interaction)
        match = await self.services.matches.result_to_share(action_of(interaction), match_id)
        await self.replies.announce(interaction, partial(notices.shared_result, match=match))

    async def _show_status(self, interaction: discord.Interaction) -> None:
        found = await self.services.matches.status(action_of(interaction))
        self.bot.gate.limit_costly_work(interaction)
        await self.boards.show_status(interaction, found)


async def setup(bot: Bot) -> None:
    await bot.add_cog(Games(bot))

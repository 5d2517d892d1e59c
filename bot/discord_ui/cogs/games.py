"""Starting, playing and leaving a game."""

from functools import partial

import discord
from discord import app_commands
from discord.app_commands import locale_str as _

from bot.discord_ui.actions import action_of, person_of
from bot.discord_ui.client import Bot
from bot.discord_ui.cog import Cog
from bot.discord_ui.interactions.audit import log_action
from bot.discord_ui.interactions.buttons import button
from bot.display import games, notices, tournament_notices
from bot.models.match import Turn
from bot.models.refusal import Reason, Refusal
from bot.models.tournament import Progress
from bot.models.views import tournament_view
from engine.game import MAX_ROUNDS


class Games(Cog):
    @app_commands.command(description=_("Offer a game in this channel"))
    @app_commands.describe(
        opponent=_("Leave it out to play anyone, or pick me to practise"),
        rounds=_("Stop after this many rounds. Under 40, the game is unranked"),
    )
    async def challenge(
        self,
        interaction: discord.Interaction,
        opponent: discord.User | None = None,
        rounds: app_commands.Range[int, 1, MAX_ROUNDS] | None = None,
    ) -> None:
        practice = opponent is not None and opponent == self.bot.user
        if opponent and opponent.bot and not practice:
            raise Refusal(Reason.BOT_CHALLENGE)
        rival = person_of(opponent) if opponent else None
        offer = await self.services.offers.challenge(action_of(interaction), rival, rounds, practice=practice)
        await self.boards.show_offer(interaction, offer)

    @app_commands.command(description=_("Flip your three cards, or accept a challenge"))
    async def flip(self, interaction: discord.Interaction) -> None:
        flip = partial(self.services.matches.typed_flip, action_of(interaction))
        match = await self.bot.threads.with_room(interaction, flip)
        await self.boards.show_typed_flip(interaction, match)

    @app_commands.command(description=_("Show your game again, or this channel's"))
    async def status(self, interaction: discord.Interaction) -> None:
        found = await self.services.matches.status(action_of(interaction))
        self.bot.gate.limit_costly_work(interaction)
        await self.boards.show_status(interaction, found)

    @app_commands.command(description=_("Your games and challenges, with links"))
    async def games(self, interaction: discord.Interaction) -> None:
        self.bot.gate.limit_costly_work(interaction)
        found = await self.services.matches.open_for(action_of(interaction))
        await self.replies.private(interaction, partial(games.own_games, games=found))

    @app_commands.command(description=_("Give up your game, as a loss"))
    async def resign(self, interaction: discord.Interaction) -> None:
        action = action_of(interaction)
        try:
            match = await self.services.matches.resign(action)
        except Refusal as refusal:
            if refusal.reason is Reason.GAME_ELSEWHERE or not await self.services.tournaments.withdraw_here(action):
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
        tournament = await self.services.tournaments.call_off(action)
        match = None if tournament else await self.services.matches.end(action)
        if not (cleared or tournament or match):
            raise Refusal(Reason.NO_GAME)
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

    @button("accept")
    async def accept(self, interaction: discord.Interaction, match_id: int) -> None:
        accept = partial(self.services.offers.accept, action_of(interaction), match_id)
        match = await self.bot.threads.with_room(interaction, accept)
        await self.boards.show(interaction, match)

    @button("decline")
    async def decline(self, interaction: discord.Interaction, match_id: int) -> None:
        match = await self.services.offers.decline(action_of(interaction), match_id)
        await self.boards.show(interaction, match)

    @button("withdraw")
    async def withdraw(self, interaction: discord.Interaction, match_id: int) -> None:
        match = await self.services.offers.decline(action_of(interaction), match_id, own_only=True)
        await self.boards.show(interaction, match)

    @button("flip")
    async def flip_button(self, interaction: discord.Interaction, match_id: int, round_number: int) -> None:
        match = await self.services.matches.flip(action_of(interaction), Turn(match_id, round_number))
        await self.boards.show(interaction, match)

    @button("auto")
    async def auto(self, interaction: discord.Interaction, match_id: int) -> None:
        match = await self.services.matches.toggle_auto(action_of(interaction), match_id)
        await self.boards.show(interaction, match)

    @button("rematch")
    async def rematch(self, interaction: discord.Interaction, match_id: int) -> None:
        rematch = partial(self.services.offers.rematch, action_of(interaction), match_id)
        offer = await self.bot.threads.with_room(interaction, rematch)
        await self.boards.show_offer(interaction, offer)

    @button("share")
    async def share(self, interaction: discord.Interaction, match_id: int) -> None:
        self.bot.gate.limit_costly_work(interaction)
        match = await self.services.matches.result_to_share(action_of(interaction), match_id)
        await self.replies.announce(interaction, partial(notices.shared_result, match=match))


async def setup(bot: Bot) -> None:
    await bot.add_cog(Games(bot))

"""`/moderate`: an admin's last word on who plays and what counts."""

from functools import partial

import discord
from discord import app_commands
from discord.app_commands import locale_str as _

from bot.discord_ui.actions import action_of, person_of
from bot.discord_ui.client import Bot
from bot.discord_ui.cog import Cog
from bot.discord_ui.cogs.records import game_suggestions
from bot.discord_ui.interactions.audit import log_action
from bot.discord_ui.interactions.buttons import button
from bot.display import moderation
from bot.models.refusal import Reason, Refusal

# An admin can override the group's default permissions, but not this.
_admins_only = app_commands.checks.has_permissions(manage_guild=True)


class Moderation(Cog):
    moderate = app_commands.Group(
        name="moderate",
        description=_("Ban or unban a player, void a game, or reset the leaderboards (admins)"),
        default_permissions=discord.Permissions(manage_guild=True),
    )

    @moderate.command(description=_("Ban a member from playing here, and take them off the leaderboards"))
    @app_commands.describe(player=_("A member, or the user id of somebody who has left"))
    @_admins_only
    async def ban(self, interaction: discord.Interaction, player: discord.User) -> None:
        if player.bot:
            raise Refusal(Reason.CANNOT_BAN)
        person = person_of(player)
        is_new = await self.services.moderation.ban(action_of(interaction), person)
        if is_new:
            log_action(interaction, "ban", player=player.id)
        await self.replies.private(interaction, partial(moderation.banned, player=person, is_new=is_new))

    @moderate.command(description=_("Let a banned member play again, with their place on the leaderboards"))
    @app_commands.describe(player=_("A member, or the user id of somebody who has left"))
    @_admins_only
    async def unban(self, interaction: discord.Interaction, player: discord.User) -> None:
        person = person_of(player)
        await self.services.moderation.unban(action_of(interaction), person)
        log_action(interaction, "unban", player=player.id)
        await self.replies.private(interaction, partial(moderation.unbanned, player=person))

    @moderate.command(description=_("Make a finished game count for nobody"))
    @app_commands.describe(game=_("Pick one from the list, or give its id"))
    @_admins_only
    async def void(self, interaction: discord.Interaction, game: app_commands.Range[str, 1, 100]) -> None:
        self.bot.gate.limit_costly_work(interaction)
        await self.replies.think_in_private(interaction)
        match = await self.services.moderation.void(action_of(interaction), game)
        log_action(interaction, "void", game=match.id)
        await self.replies.private(interaction, partial(moderation.voided, match=match))

    @void.autocomplete("game")
    async def suggest_games(self, interaction: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
        return await game_suggestions(self.bot, interaction, typed, counting_only=True)

    @moderate.command(description=_("Reset this server's leaderboards"))
    @_admins_only
    async def reset(self, interaction: discord.Interaction) -> None:
        era = await self.services.moderation.era(action_of(interaction))
        await self.replies.private(interaction, partial(moderation.confirm_reset, era=era))

    @button("reset_rankings")
    async def reset_rankings(self, interaction: discord.Interaction, era: int) -> None:
        if not interaction.permissions.manage_guild:  # they may have lost it since they were asked
            raise Refusal(Reason.NEEDS_MANAGE_SERVER)
        await self.services.moderation.reset(action_of(interaction), era)
        log_action(interaction, "reset")
        await self.replies.private(interaction, moderation.was_reset, edit=True)

    @button("keep_rankings")
    async def keep_rankings(self, interaction: discord.Interaction) -> None:
        await self.replies.private(interaction, moderation.not_reset, edit=True)


async def setup(bot: Bot) -> None:
    await bot.add_cog(Moderation(bot))

"""The `/moderate` commands, and the buttons that confirm them."""

import asyncio
from functools import partial

import discord
from discord import app_commands
from discord.app_commands import locale_str as _

from bot.core.people import Person
from bot.core.refusals import NEEDS_MANAGE_SERVER, Refusal
from bot.discord_ui.actions import action_of, log_action, person_of
from bot.discord_ui.buttons import button
from bot.discord_ui.client import Cog
from bot.features import rankings
from bot.features.history import game_suggestions
from bot.features.moderation import service, views
from bot.features.moderation.service import CANNOT_BAN
from bot.games.model.visible import match_view
from bot.games.service.lookup import game_id_in
from bot.storage import members

_COUNTING_SECONDS = 2.5  # how long a void waits for the recount, before it answers that this is under way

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
            raise Refusal(CANNOT_BAN)
        await self._ban(interaction, person_of(player), stamp=None)

    @button("ban")
    async def ban_confirmed(self, interaction: discord.Interaction, user_id: int, stamp: str = "") -> None:
        """Ban a player after the admin has pressed Confirm. `stamp` identifies the question that they answered."""
        _require_admin(interaction)
        member = await members.find(self.db.read(), action_of(interaction).guild_id, user_id)
        player = member or Person(user_id, "")
        await self._ban(interaction, player, stamp)

    @moderate.command(description=_("Let a banned member play again, with their place on the leaderboards"))
    @app_commands.describe(player=_("A member, or the user id of somebody who has left"))
    @_admins_only
    async def unban(self, interaction: discord.Interaction, player: discord.User) -> None:
        person = person_of(player)
        await service.unban(self.db, action_of(interaction), person)
        log_action(interaction, "unban", player=player.id)
        await self.replies.private(interaction, partial(views.unbanned, player=person))

    @moderate.command(description=_("Make a finished game count for nobody"))
    @app_commands.describe(game=_("Pick one from the list, or give its id"))
    @_admins_only
    async def void(self, interaction: discord.Interaction, game: app_commands.Range[str, 1, 100]) -> None:
        """Ask the admin to confirm that a game is to count for nobody. The error handler shows the question."""
        match = await service.game_to_void(self.db.read(), action_of(interaction), game_id_in(game))
        raise views.void_question(match_view(match)).asked(self.bot.clock.now())

    @button("void")
    async def void_confirmed(self, interaction: discord.Interaction, match_id: int, stamp: str = "") -> None:
        """Void a game after the admin has pressed Confirm, and wait briefly for the recount of ratings and stats."""
        _require_admin(interaction)
        self.bot.gate.limit_costly_work(interaction)
        match, recount_timers = await service.void(self.db, action_of(interaction), match_id, stamp)
        log_action(interaction, "void", game=match.id)
        try:
            async with asyncio.timeout(_COUNTING_SECONDS):
                for timer in recount_timers:
                    await self.bot.scheduler.run_now(timer)
        except TimeoutError:
            answer = views.still_counting
        else:
            answer = views.voided
        await self.replies.private(interaction, partial(answer, match=match_view(match)), edit=True)

    @void.autocomplete("game")
    async def suggest_games(self, interaction: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
        return await game_suggestions(self.bot, interaction, typed, voidable_only=True)

    @moderate.command(description=_("Reset this server's leaderboards"))
    @_admins_only
    async def reset(self, interaction: discord.Interaction) -> None:
        """Ask the admin to confirm a reset of the leaderboards. The error handler shows the question."""
        reset_count = await rankings.reset_count(self.db.read(), action_of(interaction).guild_id)
        raise views.reset_question(reset_count).asked(self.bot.clock.now())

    @button("reset_rankings")
    async def reset_rankings(self, interaction: discord.Interaction, _reset_count: int, stamp: str = "") -> None:
        """Reset the leaderboards after the admin has pressed Confirm.

        The stamp covers the reset count, so an old question cannot wipe newer rankings.
        """
        _require_admin(interaction)
        await service.reset(self.db, action_of(interaction), stamp)
        log_action(interaction, "reset")
        await self.replies.private(interaction, views.was_reset, edit=True)

    @button("keep_rankings")
    async def keep_rankings(self, interaction: discord.Interaction) -> None:
        await self.replies.private(interaction, views.not_reset, edit=True)

    async def _ban(self, interaction: discord.Interaction, player: Person, stamp: str | None) -> None:
        """Ban a player and tell the admin. `stamp` comes from the Confirm button, and is None for the command."""
        is_new = await service.ban(self.db, action_of(interaction), player, stamp)
        if is_new:
            log_action(interaction, "ban", player=player.id)
        answer = partial(views.banned, player=player, is_new=is_new)
        await self.replies.private(interaction, answer, edit=stamp is not None)


def _require_admin(interaction: discord.Interaction) -> None:
    """Raise a Refusal unless the caller has Manage Server, which they may have lost since they were asked."""
    if not interaction.permissions.manage_guild:
        raise Refusal(NEEDS_MANAGE_SERVER)

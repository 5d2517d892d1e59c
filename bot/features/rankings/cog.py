"""The commands `/leaderboard` and `/stats`, and their buttons."""

from contextlib import suppress
from functools import partial

import discord
from discord import app_commands
from discord.app_commands import locale_str as _

from bot.core import shared_buttons
from bot.core.people import Person
from bot.core.periods import Period
from bot.core.refusals import SERVERS_ONLY, Refusal
from bot.discord_ui.actions import action_of, choices_of, person_of
from bot.discord_ui.buttons import button
from bot.discord_ui.client import Cog
from bot.discord_ui.registration import anywhere
from bot.feature import Feature
from bot.features import daily
from bot.features.rankings import leaderboards, recounting, store, views
from bot.features.rankings.model import Career, Leaderboard, RatingBoard, Stats, Table
from bot.games.boards.tabs import DAILY, PERIODS
from bot.games.commands import sharing
from bot.games.model.achievements import CATALOGUE
from bot.games.model.modes import CLASSIC, MODE_NAMES, TACTICS, Ranking, mode_named, usual_mode
from bot.games.model.refusals import BOT_RECORD
from bot.games.model.result import Score
from bot.games.store import results
from bot.storage import members
from bot.storage.backend import StorageError

_SEASONS_SHOWN = {Period.ALL: 1, Period.MONTH: 12, Period.WEEK: 0}  # how many past months' champions a table lists
_MODE_CHOICES = [*choices_of(MODE_NAMES), app_commands.Choice(name=_("Daily deal"), value=DAILY)]


class Rankings(Cog):
    @app_commands.command(description=_("This server's leaderboard"))
    @app_commands.describe(
        period=_("All time, unless you pick a month or a week"), mode=_("Leave it out for this server's mode")
    )
    @app_commands.choices(period=choices_of(PERIODS), mode=_MODE_CHOICES)
    async def leaderboard(
        self, interaction: discord.Interaction, period: str = Period.ALL.value, mode: str | None = None
    ) -> None:
        await self._show_leaderboard(interaction, mode, Period(period), page_number=0)

    @button(shared_buttons.OPEN_LEADERBOARD)
    async def open_leaderboard(self, interaction: discord.Interaction) -> None:
        """Show the all-time leaderboard of the server's mode, in a new private message."""
        await self._show_leaderboard(interaction, None, Period.ALL, page_number=0, own_copy=True)

    @button(shared_buttons.TABLE)
    async def switch_table(self, interaction: discord.Interaction, mode: str, period: Period, page_number: int) -> None:
        """Show another page, mode or period of the leaderboard."""
        await self._show_leaderboard(interaction, mode, period, page_number)

    @button("leaderboard")
    async def classic_page(self, interaction: discord.Interaction, period: Period, page_number: int) -> None:
        """Show a page of Classic's leaderboard. Only messages of an earlier release have this button."""
        await self._show_leaderboard(interaction, CLASSIC.key, period, page_number)

    @button("ratings")
    async def ratings_page(self, interaction: discord.Interaction, period: Period, page_number: int) -> None:
        """Show a page of Tactics' leaderboard. Only messages of an earlier release have this button."""
        await self._show_leaderboard(interaction, TACTICS.key, period, page_number)

    @app_commands.command(description=_("A player's stats and achievements"))
    @app_commands.describe(player=_("Leave it out to see your own"))
    @anywhere
    async def stats(self, interaction: discord.Interaction, player: discord.User | None = None) -> None:
        if player and player.bot:
            raise Refusal(BOT_RECORD)
        stats = await self._load_stats(interaction, person_of(player or interaction.user))
        render = sharing.with_share_button(partial(views.stats_post, stats=stats), "share_stats", stats.player.id)
        await self.replies.private(interaction, render)

    @button("share_stats")
    async def share_stats(self, interaction: discord.Interaction, user_id: int) -> None:
        """Post a player's stats in the channel, without their head-to-head score, which nobody else can look up."""
        player = await sharing.player_to_share(self.db.read(), action_of(interaction), user_id)
        stats = await self._load_stats(interaction, player)
        without_head_to_head = stats._replace(caller=player)
        await sharing.share_look_up(self.bot, interaction, partial(views.stats_post, stats=without_head_to_head))

    @button("achievements")
    async def achievements(self, interaction: discord.Interaction, user_id: int = 0) -> None:
        """List every achievement in private, with this player's progress, or else that of whoever pressed."""
        stats = await self._load_stats(interaction, Person(user_id or interaction.user.id, ""))
        await self.replies.private(interaction, partial(views.all_achievements, stats=stats))

    async def _load_stats(self, interaction: discord.Interaction, player: Person) -> Stats:
        """Gather all that `/stats` tells of a player, on the server of this interaction."""
        self.bot.gate.limit_costly_work(interaction)
        db = self.db.read()
        action = action_of(interaction)
        guild_id = action.guild_id
        standing = await leaderboards.standing(db, Table.current(guild_id, Period.ALL, CLASSIC, db.now), player.id)
        notes = [await feature.stats_note(db, guild_id, player.id) for feature in db.features_with(Feature)]
        return Stats(
            player=player,
            career=await self._load_career(guild_id, player.id),
            ranked=standing.score if standing else Score(),
            caller=action.person,
            against_caller=await results.score_between(db, guild_id, player.id, action.person.id),
            rated=await leaderboards.rating_of(db, guild_id, player.id),
            notes=[note for note in notes if note],
        )

    async def _load_career(self, guild_id: int, user_id: int) -> Career:
        """Return a player's career, counted again first if a game was voided or the list of achievements changed."""
        [career] = await store.careers(self.db.read(), guild_id, user_id)
        if career.catalogue != CATALOGUE:
            with suppress(StorageError):  # the stored career will do, and the next look-up tries again
                return await recounting.recount(self.db, guild_id, user_id)
        return career

    async def _show_leaderboard(
        self,
        interaction: discord.Interaction,
        mode_key: str | None,
        period: Period,
        page_number: int,
        *,
        own_copy: bool = False,
    ) -> None:
        """Answer with a page of a leaderboard. Without a `mode_key`, it is that of the server's mode.

        With `own_copy`, the answer is a new private message.
        """
        if mode_key == DAILY:
            await daily.show_ranking(self.bot, interaction, period, page_number)
            return
        self.bot.gate.limit_costly_work(interaction)
        db = self.db.read()
        action = action_of(interaction)
        if action.outside_servers:
            raise Refusal(SERVERS_ONLY)
        if mode_key:
            mode = mode_named(mode_key)
        else:
            settings = await members.settings(db, action.guild_id)
            mode = usual_mode(settings)

        board: RatingBoard | Leaderboard
        if mode.ranking is Ranking.RATING and period is Period.ALL:
            board = await leaderboards.rating_board(db, action, mode, page_number)
        else:
            board = await leaderboards.leaderboard(db, action, mode, period, page_number, _SEASONS_SHOWN[period])
        suggestion = None
        if not board.page.rows:
            suggestion = await leaderboards.table_with_games(db, action.guild_id, period)

        render = partial(views.leaderboard, board=board, suggestion=suggestion)
        if own_copy:
            await self.replies.look_up(interaction, render, new_message=True)
        else:
            await sharing.show_table(self.bot, interaction, render, f"{mode.key}:{period}")

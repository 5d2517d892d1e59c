"""`/leaderboard` and `/stats`."""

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
from bot.features.rankings.careers import Career, Stats
from bot.features.rankings.standings import Leaderboard, RatingBoard, Table
from bot.features.rankings.views import all_achievements, stats_post
from bot.games.boards.tabs import DAILY, PERIODS
from bot.games.commands import sharing
from bot.games.model.achievements import CATALOGUE
from bot.games.model.modes import CLASSIC, MODE_NAMES, TACTICS, Ranking, mode_named, usual_mode
from bot.games.model.refusals import BOT_RECORD
from bot.games.model.result import Score
from bot.games.store import results
from bot.storage import members
from bot.storage.backend import StorageError

_SEASONS_SHOWN = {Period.ALL: 1, Period.MONTH: 12, Period.WEEK: 0}
_RANKINGS = [*choices_of(MODE_NAMES), app_commands.Choice(name=_("Daily deal"), value=DAILY)]


class Rankings(Cog):
    @app_commands.command(description=_("This server's leaderboard"))
    @app_commands.describe(
        period=_("All time, unless you pick a month or a week"), mode=_("Leave it out for this server's game")
    )
    @app_commands.choices(period=choices_of(PERIODS), mode=_RANKINGS)
    async def leaderboard(
        self, interaction: discord.Interaction, period: str = Period.ALL.value, mode: str | None = None
    ) -> None:
        await self._show(interaction, mode, Period(period), 0)

    @button(shared_buttons.OPEN_LEADERBOARD)
    async def open_leaderboard(self, interaction: discord.Interaction) -> None:
        await self._show(interaction, None, Period.ALL, 0, own_copy=True)

    @button(shared_buttons.TABLE)
    async def table(self, interaction: discord.Interaction, mode: str, period: Period, number: int) -> None:
        await self._show(interaction, mode, period, number)

    @button("leaderboard")
    async def classic_page(self, interaction: discord.Interaction, period: Period, number: int) -> None:
        await self._show(interaction, CLASSIC.key, period, number)

    @button("ratings")
    async def ratings_page(self, interaction: discord.Interaction, period: Period, number: int) -> None:
        await self._show(interaction, TACTICS.key, period, number)

    @app_commands.command(description=_("A player's stats and achievements"))
    @app_commands.describe(player=_("Leave it out to see your own"))
    @anywhere
    async def stats(self, interaction: discord.Interaction, player: discord.User | None = None) -> None:
        if player and player.bot:
            raise Refusal(BOT_RECORD)
        stats = await self._stats(interaction, person_of(player or interaction.user))
        render = sharing.with_share_button(partial(stats_post, stats=stats), "share_stats", stats.player.id)
        await self.replies.private(interaction, render)

    @button("share_stats")
    async def share_stats(self, interaction: discord.Interaction, user_id: int) -> None:
        player = await sharing.player_to_share(self.db.read(), action_of(interaction), user_id)
        stats = await self._stats(interaction, player)
        without_head_to_head = stats._replace(caller=player)  # which nobody else can look up
        await sharing.share_look_up(self.bot, interaction, partial(stats_post, stats=without_head_to_head))

    @button("achievements")
    async def achievements(self, interaction: discord.Interaction, user_id: int = 0) -> None:
        stats = await self._stats(interaction, Person(user_id or interaction.user.id, ""))
        await self.replies.private(interaction, partial(all_achievements, stats=stats))

    async def _stats(self, interaction: discord.Interaction, player: Person) -> Stats:
        self.bot.gate.limit_costly_work(interaction)
        db = self.db.read()
        action = action_of(interaction)
        guild_id = action.guild_id
        ranked = await leaderboards.standing(db, Table.current(guild_id, Period.ALL, CLASSIC, db.now), player.id)
        notes = [await feature.stats_note(db, guild_id, player.id) for feature in db.features_with(Feature)]
        return Stats(
            player=player,
            career=await self._career(guild_id, player.id),
            ranked=ranked.score if ranked else Score(),
            caller=action.person,
            against_caller=await results.score_between(db, guild_id, player.id, action.person.id),
            rated=await leaderboards.rating_of(db, guild_id, player.id),
            notes=[note for note in notes if note],
        )

    async def _show(
        self, interaction: discord.Interaction, key: str | None, period: Period, number: int, *, own_copy: bool = False
    ) -> None:
        if key == DAILY:
            await daily.show_ranking(self.bot, interaction, period, number)
            return
        self.bot.gate.limit_costly_work(interaction)
        db, action = self.db.read(), action_of(interaction)
        if action.outside_servers:
            raise Refusal(SERVERS_ONLY)
        mode = mode_named(key) if key else usual_mode(await members.settings(db, action.guild_id))
        board: RatingBoard | Leaderboard
        if mode.ranking is Ranking.RATING and period is Period.ALL:
            board = await leaderboards.rating_board(db, action, mode, number)
        else:
            board = await leaderboards.leaderboard(db, action, mode, period, number, _SEASONS_SHOWN[period])
        other = None if board.page.rows else await leaderboards.table_with_games(db, action.guild_id, period)
        render = partial(views.leaderboard, board=board, with_games=other)
        if own_copy:
            await self.replies.look_up(interaction, render, new_message=True)
        else:
            await sharing.show_table(self.bot, interaction, render, f"{mode.key}:{period}")

    async def _career(self, guild_id: int, user_id: int) -> Career:
        """With any achievement that has been added since its games were played."""
        [career] = await store.careers(self.db.read(), guild_id, user_id)
        if career.catalogue != CATALOGUE:
            with suppress(StorageError):  # then the next look counts it again
                return await recounting.recount(self.db, guild_id, user_id)
        return career

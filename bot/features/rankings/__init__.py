"""Leaderboards, ratings and careers: everything that is summed over finished games."""

from bot.feature import Feature
from bot.features.rankings import erasures, recounting, service, store
from bot.features.rankings.cog import Rankings
from bot.features.rankings.leaderboards import champions, seasons_before
from bot.features.rankings.model import Season
from bot.features.rankings.service import announce_change, reset, void
from bot.features.rankings.store import SERVERS_WITH_RESETS, reset_count
from bot.features.rankings.views import season_score

__all__ = [
    "FEATURE",
    "SERVERS_WITH_RESETS",
    "Season",
    "announce_change",
    "champions",
    "reset",
    "reset_count",
    "season_score",
    "seasons_before",
    "void",
]

FEATURE = Feature(
    cogs=[Rankings],
    jobs={
        recounting.RECOUNT: lambda bot, timer: recounting.recount_marked(bot.db, timer.guild_id),
        recounting.RERATE: lambda bot, timer: recounting.rerate(bot.db, timer.guild_id),
        "open_season": lambda bot, timer: service.open_season(bot.db, timer.guild_id),
    },
    export_records=[
        store.ExportedResetCount,
        store.ExportedSeason,
        erasures.ExportedDropout,
        erasures.ExportedHiddenPair,
    ],
    erase=erasures.erase,
    forget_old=erasures.forget_old,
    own_data=store.own_data,
    keeps_unranked=erasures.keeps_unranked,
    on_game_finished=service.record_result,
    on_settings_changed=service.follow_settings,
)

"""The daily deal, and a post about it each day on servers that ask for one."""

from bot.feature import Feature
from bot.features.daily import export, jobs, service, store
from bot.features.daily.cog import Daily, show_ranking
from bot.features.daily.service import month_closes_at, replace_key, winners_of

__all__ = ["FEATURE", "month_closes_at", "replace_key", "show_ranking", "winners_of"]

FEATURE = Feature(
    cogs=[Daily],
    jobs={
        store.DEAL_TIMER_KIND: lambda bot, timer: service.keep_a_deal_ready(bot.db),
        store.POST_TIMER_KIND: jobs.update_post,
    },
    board_heading=service.board_heading,
    summary_rows=service.summary_rows,
    export_records=[
        export.ExportedDeal,
        export.ExportedTicket,
        export.ExportedVisit,
        export.ExportedPostSchedule,
        export.ExportedPostMessage,
    ],
    erase=service.erase,
    own_data=store.own_data,
    forget_old=store.forget_old_tickets,
    on_game_finished=service.record_attempt,
    on_game_imported=service.check_import,
    on_rankings_changed=store.request_post_update,
    on_settings_changed=service.follow_settings,
    settings_note=jobs.settings_note,
    stats_note=service.stats_note,
)

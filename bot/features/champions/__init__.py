"""Each month's champions: an announcement, and a role."""

from bot.feature import Feature
from bot.features.champions import jobs, service, store

FEATURE = Feature(
    jobs={store.TIMER_KIND: jobs.update_champions},
    export_records=[store.ExportedState, store.ExportedRoleHolder],
    erase=store.erase,
    own_data=store.own_data,
    on_rankings_changed=store.request_update,
    on_settings_changed=service.follow_settings,
    settings_note=jobs.settings_note,
)

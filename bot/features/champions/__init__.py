"""Each month's champions: an announcement, and a role."""

from bot.feature import Feature
from bot.features.champions import service, store
from bot.features.champions.jobs import crown, settings_note

FEATURE = Feature(
    jobs={store.KIND: crown},
    export_records=[store.ExportedCrowning, store.ExportedRoleHolder],
    erase=store.erase,
    own_data=store.own_data,
    on_rankings_changed=store.wake,
    on_settings_changed=service.follow_settings,
    settings_note=settings_note,
)

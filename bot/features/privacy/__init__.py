"""A person's own data: a copy of it, and its erasure."""

from bot.feature import Feature
from bot.features.privacy import service
from bot.features.privacy.cog import Privacy
from bot.features.privacy.service import erase, names_of

__all__ = ["FEATURE", "erase", "names_of"]

FEATURE = Feature(
    cogs=[Privacy],
    jobs={service.KIND: lambda bot, timer: service.erase(bot.db, timer.subject_id)},
    export_records=[service.ExportedErasure],
)

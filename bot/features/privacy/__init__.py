"""`/privacy`, with which a person downloads or erases their own data."""

from bot.discord_ui.client import Bot
from bot.feature import Feature
from bot.features.privacy import service
from bot.features.privacy.cog import Privacy
from bot.features.privacy.service import erase, id_with_hash, names_of
from bot.storage.timers import Timer

__all__ = ["FEATURE", "erase", "id_with_hash", "names_of"]


async def _finish_erasure(bot: Bot, timer: Timer) -> None:
    """Finish an erasure that an earlier release left unfinished. The timer's subject is the person."""
    await erase(bot.db, timer.subject_id)


FEATURE = Feature(
    cogs=[Privacy],
    jobs={service.ERASURE_TIMER: _finish_erasure},
    export_records=[service.ExportedErasure],
)

"""Whole servers, as the operator sees them: what is stored of each, which have left, and deleting one."""

from bot.discord_ui.client import Bot
from bot.feature import Feature
from bot.features.servers import store
from bot.features.servers.cog import Departures
from bot.features.servers.store import StoredServer, activity, forget, stored_servers
from bot.storage.timers import Timer

__all__ = ["FEATURE", "StoredServer", "activity", "forget", "stored_servers"]


async def _finish_forgetting(bot: Bot, timer: Timer) -> None:
    """Go on deleting a server's data, after a `forget` that was cut short."""
    await forget(bot.db, timer.guild_id)


FEATURE = Feature(
    cogs=[Departures],
    jobs={store.FORGET_TIMER: _finish_forgetting},
    export_records=[store.ExportedDeparture, store.ExportedForgetting],
)

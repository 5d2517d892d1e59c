"""One line in the log for each hour in which anything was played."""

import logging

from bot.core.shards import Shards
from bot.features.servers import activity
from bot.storage.backend import StorageError
from bot.storage.database import Database

log = logging.getLogger(__name__)

HOUR = 3600


async def log_every_hour(db: Database, shards: Shards) -> None:
    """Log what was played on these shards after each hour in which anything was, until cancelled."""
    clock = db.context.clock
    end = clock.now()
    while True:
        await clock.sleep(HOUR)
        start = end
        end = clock.now()
        try:
            async with db.snapshot() as snapshot:
                played = await activity(snapshot, shards, start, end)
        except StorageError as error:
            log.warning("Could not sum up the last hour: %s", error)
            continue
        if played.games:
            log.info("The last hour: games=%d ended=%d players=%d servers=%d", *played)

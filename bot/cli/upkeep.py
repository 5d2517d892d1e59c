"""What the running bot does by itself, at its start and each hour, so that the right data is kept and the rest goes."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import discord

from bot.cli.config import Config
from bot.cli.summary import HOUR
from bot.core.clock import DAY
from bot.discord_ui.client import Bot
from bot.discord_ui.sending.errors import REQUEST_ERRORS, describe
from bot.features.servers.store import departed_ids, note_departures
from bot.storage.backend import BadStatement, StorageError
from bot.storage.database import Database
from bot.storage.sqlite import files

log = logging.getLogger(__name__)

UPGRADE_COPY_DAYS = 14
# A rewrite holds up every move, for about half a second at this size. A larger file waits for the next start.
_REWRITTEN_IN_PLAY_BYTES = 100_000_000
_SERVERS_IN_A_PAGE = 200  # the most that Discord lists at once


async def every_hour(bot: Bot, config: Config) -> None:
    """Tidy the files and look for servers that have the bot back, after each hour, until cancelled."""
    while True:
        await bot.clock.sleep(HOUR)
        await tidy_files(bot.db, config.database, in_play=True)
        if config.shards.lowest == 0:  # Discord lists the servers of every shard, so one process asks for all
            await note_returns(bot)


async def tidy_files(db: Database, address: Path | str, *, in_play: bool) -> None:
    """Delete an old copy from before an upgrade, and rewrite a SQLite file that may hold traces of erased people."""
    if not isinstance(address, Path):
        return
    with _warn_on_failure("delete the copy from before the upgrade"):
        if files.delete_copy_if_older(address, than=db.context.clock.now() - UPGRADE_COPY_DAYS * DAY):
            log.info("Deleted the copy from before the upgrade, which was over %d days old", UPGRADE_COPY_DAYS)
    with _warn_on_failure("rewrite the database, so traces of erased data may remain"):
        would_stall_play = in_play and address.stat().st_size > _REWRITTEN_IN_PLAY_BYTES
        if not would_stall_play and await db.backend.needs_rewrite():
            await db.backend.rewrite()


async def note_returns(bot: Bot) -> None:
    """Clear the mark of each departed server that has the bot back, so that `forget --departed` spares it.

    With no intents, Discord does not announce that. A failure ends the look, and the next is an hour later.
    """
    with _warn_on_failure("check which servers have the bot back"):
        unchecked = await departed_ids(bot.db.read())
        while unchecked:
            listed = await _page_of_servers(bot, first_id=min(unchecked))
            if returned := unchecked.intersection(listed):
                await note_departures(bot.db, left=(), returned=returned)
            if len(listed) < _SERVERS_IN_A_PAGE:
                break
            checked_up_to = max(min(unchecked), *listed)
            unchecked = {server_id for server_id in unchecked if server_id > checked_up_to}


async def _page_of_servers(bot: Bot, first_id: int) -> list[int]:
    """Fetch a page of the ids of the bot's servers, from this id up. To fetch one that it has left would fail."""
    page = bot.fetch_guilds(limit=_SERVERS_IN_A_PAGE, after=discord.Object(first_id - 1), with_counts=False)
    return [guild.id async for guild in page]


@contextmanager
def _warn_on_failure(what: str) -> Iterator[None]:
    """Log and swallow a failure of the database, the disk or Discord within the block. `what` names the work."""
    try:
        yield
    except (StorageError, BadStatement) as error:
        log.warning("Could not %s: %s", what, error)
    except REQUEST_ERRORS as error:  # among which is any OSError
        log.warning("Could not %s: %s", what, describe(error))

"""`forget` and `erase`."""

import asyncio
import sys
import time
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

from bot.cli import servers, setting_up, terminal
from bot.cli.config import Config
from bot.cli.mistakes import Mistake, counted, printable
from bot.core.clock import DAY
from bot.features import privacy
from bot.features.servers import StoredServer
from bot.features.servers import forget as forget_server
from bot.games.store import bulk
from bot.storage.backend import CommitInDoubt, StorageError
from bot.storage.database import Database
from bot.storage.sqlite import files


def forget(server_id: int | None, departed: int | None, yes: bool) -> int:
    config = setting_up.settings_for_data()
    database, stored = setting_up.database_place(config), servers.stored(config)
    if departed is None:
        chosen = [each for each in stored if each.id == server_id]
        if not chosen:
            raise Mistake(f"{database} holds nothing about server {server_id}. `casualty-war servers` lists the ids.")
    else:
        latest = time.time() - departed * DAY
        chosen = [each for each in stored if each.departed_at is not None and each.departed_at <= latest]
        if not chosen:
            print(f"No server has been without the bot for {counted(departed, 'day')}.")
            return 0
    if not yes:
        setting_up.require_no_other_writer(config)
        if len(chosen) > 1 and sys.stderr.isatty():
            print(servers.table(chosen), file=sys.stderr)
        terminal.confirm(f"Delete all that {database} holds about {_described(chosen)}?")
    work = partial(_forget, chosen, only_departed=departed is not None)
    asyncio.run(
        _delete(config, work, rewrite=not files.allows_several_writers())
    )  # where it can hold up no running bot
    return 0


def erase(user_id: int, yes: bool) -> int:
    config = setting_up.settings_for_data()
    database, names = setting_up.database_place(config), asyncio.run(_names_of(config, user_id))
    if names is None:
        asyncio.run(_delete(config, partial(_nothing_to_erase, user_id), rewrite=True))
        return 0
    if not yes:
        setting_up.require_no_other_writer(config)
        known_as = f" ({', '.join(names[:3])})" if names else ""
        terminal.confirm(f"Erase user {user_id}{known_as} from {database}, and resign their games in play?")
    asyncio.run(_delete(config, partial(_erase, user_id), rewrite=True))
    return 0


async def _forget(chosen: list[StoredServer], db: Database, *, only_departed: bool) -> str:
    deleted = [each for each in chosen if await forget_server(db, each.id, only_departed=only_departed)]
    return f"Forgot {_described(deleted)}."


async def _erase(user_id: int, db: Database) -> str:
    await privacy.erase(db, user_id)
    return f"Erased user {user_id}."


async def _nothing_to_erase(user_id: int, db: Database) -> str:
    """An erasure leaves no trace, so an id that is erased already looks like one that was mistyped."""
    return (
        f"Nothing is stored under user {user_id}, so this only clears stale copies of erased rows."
        " If they were not erased before, check the id: Copy User ID in Discord gives it."
    )


async def _delete(config: Config, work: Callable[[Database], Awaitable[str]], *, rewrite: bool = False) -> None:
    """`work` deletes, and says what. Then the traces go too."""
    async with setting_up.database(config) as db:
        try:
            with terminal.progress("Deleting"):
                done = await work(db)
        except CommitInDoubt:
            raise Mistake("the database did not say whether it deleted anything. Run this again.") from None
        print(done)
        if isinstance(config.database, Path) and (copy := files.copy_path(config.database)).exists():
            print(f"The copy from before the last upgrade is unchanged. Delete it when you can: {printable(str(copy))}")
        try:
            if rewrite:
                await db.backend.rewrite()
            await db.backend.scrub()
        except StorageError as error:
            raise Mistake(
                f"the rows are deleted, but traces may remain in the files of {setting_up.database_name(config)}"
                f" ({error}). They go once nobody is reading it, when the bot is next idle or stops."
            ) from None


async def _names_of(config: Config, user_id: int) -> list[str] | None:
    async with setting_up.database(config, read_only=True) as db:
        if await bulk.is_the_bot(db.read(), user_id):
            raise Mistake(f"{user_id} is the bot's own id. Copy User ID on the person's own profile gives theirs.")
        return await privacy.names_of(db.read(), user_id)


def _described(chosen: list[StoredServer]) -> str:
    which = f"server {chosen[0].id}" if len(chosen) == 1 else f"{len(chosen):,} servers"
    games = sum(each.games for each in chosen)
    in_play = sum(each.in_play for each in chosen)
    players = sum(each.players for each in chosen)
    return f"{which} (games: {games:,}, in play: {in_play:,}, players: {players:,})"

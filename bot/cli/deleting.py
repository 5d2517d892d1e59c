"""`forget` and `erase`: delete what is stored about a server or a person."""

import asyncio
import sys
import time
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

from bot.cli import servers, setting_up, terminal
from bot.cli.config import Config
from bot.cli.mistakes import Mistake, counted, printable
from bot.cli.upkeep import UPGRADE_COPY_DAYS
from bot.core.clock import DAY
from bot.features import privacy
from bot.features.servers import StoredServer
from bot.features.servers import forget as forget_server
from bot.games.store import bulk
from bot.storage.backend import CommitInDoubt, StorageError
from bot.storage.database import Database
from bot.storage.sqlite import files


def forget(server_id: int | None, departed: int | None, yes: bool) -> int:
    """Delete one server's data, or that of all the bot left at least `departed` days ago. Ask first, unless `yes`."""
    config = setting_up.load_config_for_data()
    database = setting_up.database_place(config)
    stored = servers.read_servers(config)
    if departed is None:
        chosen = [server for server in stored if server.id == server_id]
        if not chosen:
            raise Mistake(f"{database} holds nothing about server {server_id}. `casualty-war servers` lists the ids.")
    else:
        cutoff = time.time() - departed * DAY
        chosen = [server for server in stored if server.departed_at is not None and server.departed_at <= cutoff]
        if not chosen:
            print(f"No server has been without the bot for {counted(departed, 'day')}.")
            return 0
    if not yes:
        setting_up.require_no_other_writer(config)
        if len(chosen) > 1 and sys.stderr.isatty():
            print(servers.format_table(chosen), file=sys.stderr)
        terminal.confirm(f"Delete all that {database} holds about {_describe_servers(chosen)}?")
    work = partial(_forget_servers, chosen, only_departed=departed is not None)
    # A rewrite holds up every other writer, so it is done only where no bot can be running meanwhile.
    asyncio.run(_delete_and_scrub(config, work, rewrite=not files.allows_several_writers()))
    return 0


def erase(user_id: int, yes: bool) -> int:
    """Erase one person, as /privacy does. Ask first, unless `yes`. A negative `user_id` is an id's keyed hash."""
    config = setting_up.load_config_for_data()
    database = setting_up.database_place(config)
    if user_id < 0:
        user_id = asyncio.run(_id_with_hash(config, user_id))
    names = asyncio.run(_names_of(config, user_id))
    if names is None:
        raise Mistake(
            f"{database} holds nothing about user {user_id}."
            " If they are not erased already, check the id: Copy User ID in Discord gives it."
        )
    if not yes:
        setting_up.require_no_other_writer(config)
        known_as = f" ({', '.join(names[:3])})" if names else ""
        terminal.confirm(f"Erase user {user_id}{known_as} from {database}, and resign their games in play?")
    asyncio.run(_delete_and_scrub(config, partial(_erase_user, user_id), rewrite=True))
    return 0


async def _forget_servers(chosen: list[StoredServer], db: Database, *, only_departed: bool) -> str:
    """Delete the servers' data, and return the line to print. `only_departed` spares any that got the bot back."""
    deleted = []
    for server in chosen:
        if await forget_server(db, server.id, only_departed=only_departed):
            deleted.append(server)
    return f"Forgot {_describe_servers(deleted)}."


async def _erase_user(user_id: int, db: Database) -> str:
    """Erase the person, and return the line to print."""
    await privacy.erase(db, user_id)
    return f"Erased user {user_id}."


async def _delete_and_scrub(
    config: Config, work: Callable[[Database], Awaitable[str]], *, rewrite: bool = False
) -> None:
    """Run `work`, which deletes rows, and print the line that it returns. Then clear their traces from the files.

    With `rewrite`, the database is rewritten too, which drops the stray copies that a scrub leaves.
    """
    async with setting_up.open_database(config) as db:
        try:
            with terminal.progress("Deleting"):
                report = await work(db)
        except CommitInDoubt:
            raise Mistake("the database did not say whether it deleted anything. Run this again.") from None
        print(report)
        if isinstance(config.database, Path):
            _mention_upgrade_copy(config.database)
        try:
            if rewrite:
                await db.backend.rewrite()
            await db.backend.scrub()
        except StorageError as error:
            raise Mistake(
                f"the rows are deleted, but traces may remain in the files of {setting_up.database_name(config)}"
                f" ({error}). They go once nobody is reading it, when the bot is next idle or stops."
            ) from None


def _mention_upgrade_copy(database: Path) -> None:
    """Point out the copy that an upgrade left of this SQLite file, if any, since a deletion does not reach it."""
    copy = files.copy_path(database)
    if copy.exists():
        print(
            "The copy from before the last upgrade is unchanged."
            f" The bot deletes it once it is {UPGRADE_COPY_DAYS} days old: {printable(str(copy))}"
        )


async def _id_with_hash(config: Config, hashed_id: int) -> int:
    """Return the stored id that has this keyed hash, or raise a Mistake."""
    async with setting_up.open_database(config, read_only=True) as db:
        user_id = await privacy.id_with_hash(db, hashed_id)
    if user_id is None:
        database = setting_up.database_place(config)
        raise Mistake(f"{database} holds nobody with the hash {hashed_id}. They are erased already, or came later.")
    return user_id


async def _names_of(config: Config, user_id: int) -> list[str] | None:
    """Return the names stored for this user, or None if the id is unknown. Raise a Mistake if it is the bot's own."""
    async with setting_up.open_database(config, read_only=True) as db:
        if await bulk.is_the_bot(db.read(), user_id):
            raise Mistake(f"{user_id} is the bot's own id. Copy User ID on the person's own profile gives theirs.")
        return await privacy.names_of(db.read(), user_id)


def _describe_servers(chosen: list[StoredServer]) -> str:
    """Name the server, or count the servers, with the totals of their games and players."""
    name = f"server {chosen[0].id}" if len(chosen) == 1 else f"{len(chosen):,} servers"
    games = sum(server.games for server in chosen)
    in_play = sum(server.in_play for server in chosen)
    players = sum(server.players for server in chosen)
    return f"{name} (games: {games:,}, in play: {in_play:,}, players: {players:,})"

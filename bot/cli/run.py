"""`run`: connect to Discord and serve until told to stop."""

import asyncio
import logging
import signal
import sys
from contextlib import AsyncExitStack, suppress
from pathlib import Path

from bot import __version__
from bot.cli import connecting, memory, setting_up, summary, upkeep
from bot.cli.config import Config, ConfigError
from bot.cli.mistakes import Mistake, complain, counted, printable, require_extra
from bot.core.clock import Clock
from bot.discord_ui import internals
from bot.discord_ui.client import Bot
from bot.discord_ui.monitor import Monitor
from bot.discord_ui.permissions import invite_link
from bot.games.store import bulk
from bot.storage import keys

log = logging.getLogger(__name__)

HEROKU_WARNING = (
    "YOUR DATA WILL BE LOST: Heroku wipes its disk at least once a day, and this SQLite file with it."
    " Add Heroku Postgres, which sets DATABASE_URL."
)
_HEROKU_REFUSAL = (
    "DATABASE_URL is not set, and Heroku would wipe the default SQLite file every day. Add Heroku Postgres, which sets"
    " it. If this host keeps its disk, set DATABASE_URL=sqlite:///casualty-war.db."
)
# With hanging up and closing, this stays under ten seconds.
_FINISH_SECONDS = 6.5
_CLOSE_SECONDS = 1
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def main(or_demo: bool = False, clock: Clock | None = None) -> int:
    """Serve until a signal stops the bot. With `or_demo` and no token, show the demo instead."""
    config = setting_up.load_config()
    if not config.token:
        if not or_demo:
            raise Mistake(connecting.no_token_message(config))
        from bot.cli import demo

        complain(f"{connecting.no_token_message(config)} Until then, here is the demo.")
        is_interactive = sys.stdin.isatty() and sys.stdout.isatty()
        status = demo.main(text=not is_interactive)
        print(f"\nThat was the demo. {connecting.no_token_message(config)}")  # the first line has scrolled away by now
        return status
    if config.on_heroku and not config.names_database:
        raise Mistake(_HEROKU_REFUSAL)
    setting_up.start_logging(config)
    if config.on_heroku and isinstance(config.database, Path):
        log.critical(HEROKU_WARNING)
    with suppress(asyncio.CancelledError):
        asyncio.run(_serve(config, config.token, clock or Clock()))
    for number in _STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)  # Python drops its own handlers while it exits
    log.info("Stopped")
    return 0


def wants_demo() -> bool:
    """Return whether the settings are valid but have no token. `make run` installs the demo's packages only then."""
    with suppress(ConfigError):
        return not setting_up.load_config().token
    return False


async def _serve(config: Config, token: str, clock: Clock) -> None:
    """Open the database, log in, and run the bot and its background tasks until this task is cancelled."""
    _cancel_on_signal()
    memory.read_sockets_in_small_pieces()
    connecting.point_at_discord(config)
    async with AsyncExitStack() as stack:
        # All that can fail here does so before Discord counts a login.
        db = await stack.enter_async_context(setting_up.open_database(config, clock))
        await keys.make_missing(db)
        await upkeep.tidy_files(db, config.database, in_play=False)
        contents = f"holds {counted(await bulk.count_dealt(db.read()), 'game')}"
        if config.metrics_port:
            require_extra("metrics", "METRICS_PORT", "prometheus_client")
            from bot.cli.metrics import Metrics

            metrics = Metrics()
            bot = Bot(db, config.shards, metrics, avatars=config.fetches_avatars)
            await stack.enter_async_context(metrics.serving(bot, config))
        else:
            bot = Bot(db, config.shards, Monitor(), avatars=config.fetches_avatars)
        stack.push_async_callback(_close, bot)

        with connecting.explain_discord_errors(config):
            await bot.login(token)
            log.info("casualty-war %s: %s %s", __version__, printable(setting_up.database_place(config)), contents)
            log.info("Logged in. Invite the bot with %s", invite_link(bot.application_id or 0))
            for doubt in config.doubts:
                log.warning(doubt)
            if config.gateway_url and not bot.shard_count:
                bot.shard_count = await internals.advised_shard_count(bot)
            memory.collect_garbage_less_often()
            stack.callback(asyncio.create_task(bot.scheduler.run()).cancel)
            stack.callback(asyncio.create_task(summary.log_every_hour(db, config.shards)).cancel)
            stack.callback(asyncio.create_task(upkeep.every_hour(bot, config)).cancel)
            connection = asyncio.create_task(bot.connect())
            stack.callback(connection.cancel)
            # Without the shield, `connect` could swallow a stop that comes just as its socket opens.
            await asyncio.shield(connection)


async def _close(bot: Bot) -> None:
    """Let the work under way finish, and then disconnect, each within a time limit."""
    await bot.finish_work(_FINISH_SECONDS)
    with suppress(TimeoutError):
        await asyncio.wait_for(bot.close(), _CLOSE_SECONDS)


def _cancel_on_signal() -> None:
    """Cancel the current task at the first SIGINT or SIGTERM. Ignore later ones, which would cut the shutdown short."""
    loop = asyncio.get_running_loop()
    task = asyncio.current_task()
    assert task

    def stop(*_: object) -> None:
        for number in _STOP_SIGNALS:
            signal.signal(number, lambda *_: None)
        loop.call_soon_threadsafe(task.cancel)

    for number in _STOP_SIGNALS:
        signal.signal(number, stop)

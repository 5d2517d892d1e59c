"""What several commands need first: the settings, the database and the log."""

import logging
import os
import stat
from collections.abc import AsyncIterator, Iterator
from contextlib import AbstractContextManager, asynccontextmanager, contextmanager, nullcontext
from pathlib import Path

from bot import app
from bot.cli import config
from bot.cli.config import Config, ConfigError
from bot.cli.mistakes import Mistake, complain, require_extra
from bot.core import private_files
from bot.core.clock import Clock
from bot.storage import opening
from bot.storage.backend import BadStatement, NeedsAttention, StorageError
from bot.storage.database import Database
from bot.storage.schema import EmptyDatabase, NewerDatabase, OlderDatabase
from bot.storage.sqlite import files

ENV_FILE_VARIABLE = "CASUALTY_WAR_ENV_FILE"


def settings() -> Config:
    named = os.environ.get(ENV_FILE_VARIABLE)
    if named and not os.path.isfile(named):
        raise ConfigError(f"{ENV_FILE_VARIABLE} names no file that this user can see. Correct it, or unset it.")
    env_file = Path(named or ".env")
    _make_private(env_file)
    return config.load(os.environ, env_file)


def _make_private(env_file: Path) -> None:
    """It holds the token. A file that its owner shares with one group, as systemd may, is no cause for a warning."""
    try:
        private_files.restrict(env_file)
    except OSError as error:
        if os.path.isfile(env_file) and env_file.stat().st_mode & stat.S_IROTH:
            complain(f"other users can read {env_file} ({error.strerror}). As its owner, run chmod 600 on it.")


def settings_for_data() -> Config:
    """The wrong database looks like any other, so a doubt about which one is meant is said aloud."""
    loaded = settings()
    for doubt in loaded.doubts:
        if "DATABASE_URL" in doubt:
            complain(doubt)
    return loaded


def database_name(config: Config) -> str:
    """Never the URL, which holds the password."""
    return f"the database {config.database}" if isinstance(config.database, Path) else "the PostgreSQL database"


def database_place(config: Config) -> str:
    """With the full path, for where the wrong folder could go unnoticed."""
    return f"the database {config.database.absolute()}" if isinstance(config.database, Path) else database_name(config)


@asynccontextmanager
async def database(config: Config, clock: Clock | None = None, *, read_only: bool = False) -> AsyncIterator[Database]:
    """Unless `read_only`, this makes or upgrades it."""
    with plain_database_errors(config), nullcontext() if read_only else _as_a_writer(config):
        async with app.open_database(config.database, clock, pictures=config.pictures, read_only=read_only) as db:
            yield db


@asynccontextmanager
async def database_of_any_format(config: Config) -> AsyncIterator[Database]:
    with plain_database_errors(config):
        async with opening.open_any_format(config.database, app.context()) as db:
            yield db


def require_no_other_writer(config: Config) -> None:
    """So that nobody is asked a question only to be refused."""
    with plain_database_errors(config), _as_a_writer(config):
        pass


def _as_a_writer(config: Config) -> AbstractContextManager[None]:
    return files.writer_lock(config.database) if isinstance(config.database, Path) else nullcontext()


@contextmanager
def plain_database_errors(config: Config) -> Iterator[None]:
    name = database_name(config)
    if isinstance(config.database, Path):
        cure = "Check that it is this bot's, in a writable folder that exists, or set DATABASE_URL to another file."
    else:
        cure = (
            "Check that the server is running, and the host, user, password and name in DATABASE_URL."
            " In a URL's password, write % as %25 and @ as %40."
        )
        require_extra("postgres", "a PostgreSQL DATABASE_URL", "asyncpg")
    try:
        yield
    except EmptyDatabase as error:
        cure = "Run this in the bot's folder, or set DATABASE_URL."
        raise Mistake(f"cannot read {database_place(config)}: {error}. {cure}") from None
    except OlderDatabase as error:
        cure = "Start the bot once with `casualty-war run`, which upgrades it, and then run this again."
        raise Mistake(f"cannot use {name}: {error}. {cure}") from None
    except NewerDatabase as error:
        raise Mistake(f"cannot use {name}: {error}. Upgrade casualty-war.") from None
    except NeedsAttention as error:
        raise Mistake(f"cannot use {name}: {error}.") from None
    except (StorageError, BadStatement) as error:
        raise Mistake(f"cannot use {name}: {error}. {cure}") from None


class _WithoutToken(logging.Formatter):
    def __init__(self, token: str | None) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        return text.replace(self._token, "[token]") if self._token else text


def start_logging(config: Config) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_WithoutToken(config.token))
    handler.setLevel(config.log_level)
    # Libraries never log at DEBUG: discord.py would print tokens there, and aiosqlite the secrets and decks.
    logging.basicConfig(level=logging.INFO if config.log_level == "DEBUG" else logging.WARNING, handlers=[handler])
    logging.getLogger("bot").setLevel(config.log_level)
    quiet_discord_warnings()


def quiet_discord_warnings() -> None:
    """discord.py warns of no voice support and no guilds intent. The bot wants neither."""
    for name in ("discord.client", "discord.state"):
        logging.getLogger(name).setLevel(logging.ERROR)

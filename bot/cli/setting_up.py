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


def load_config() -> Config:
    """Load the settings from the environment and from `.env`, or the file named in its place."""
    named_file = os.environ.get(ENV_FILE_VARIABLE)
    if named_file and not os.path.isfile(named_file):
        raise ConfigError(f"{ENV_FILE_VARIABLE} names no file that this user can see. Correct it, or unset it.")
    env_file = Path(named_file or ".env")
    _make_private(env_file)
    return config.load(os.environ, env_file)


def _make_private(env_file: Path) -> None:
    """Make the file readable only by its owner, since it holds the token.

    If that fails, warn only if everybody can read it. Its owner may share it with one group, as under systemd.
    """
    try:
        private_files.restrict(env_file)
    except OSError as error:
        if os.path.isfile(env_file) and env_file.stat().st_mode & stat.S_IROTH:
            complain(f"other users can read {env_file} ({error.strerror}). As its owner, run chmod 600 on it.")


def load_config_for_data() -> Config:
    """Load the settings for a command that works on the data, and print any doubt about DATABASE_URL.

    The wrong database looks like any other, so the mistake would otherwise go unnoticed.
    """
    loaded = load_config()
    for doubt in loaded.doubts:
        if "DATABASE_URL" in doubt:
            complain(doubt)
    return loaded


def database_name(config: Config) -> str:
    """Name the database for a message. A PostgreSQL URL is never shown, since it holds the password."""
    if isinstance(config.database, Path):
        return f"the database {config.database}"
    return "the PostgreSQL database"


def database_place(config: Config) -> str:
    """Name the database with a file's full path, for messages where the wrong folder could go unnoticed."""
    if isinstance(config.database, Path):
        return f"the database {config.database.absolute()}"
    return database_name(config)


@asynccontextmanager
async def open_database(
    config: Config, clock: Clock | None = None, *, read_only: bool = False
) -> AsyncIterator[Database]:
    """Open the database, and turn its errors into Mistakes. Unless `read_only`, make or upgrade it as needed."""
    lock = nullcontext() if read_only else _writer_lock(config)
    with explain_database_errors(config), lock:
        async with app.open_database(config.database, clock, pictures=config.pictures, read_only=read_only) as db:
            yield db


@asynccontextmanager
async def open_any_format(config: Config) -> AsyncIterator[Database]:
    """Open the database to read it, or a migrated copy if its format is older. Turn its errors into Mistakes."""
    with explain_database_errors(config):
        async with opening.open_any_format(config.database, app.context()) as db:
            yield db


def require_no_other_writer(config: Config) -> None:
    """Raise a Mistake if another process keeps this one from writing to the SQLite file.

    Call it before asking a question, so that nobody answers only to be refused.
    """
    with explain_database_errors(config), _writer_lock(config):
        pass


def _writer_lock(config: Config) -> AbstractContextManager[None]:
    """Return the lock to hold while writing to a SQLite file. PostgreSQL needs none."""
    if isinstance(config.database, Path):
        return files.writer_lock(config.database)
    return nullcontext()


@contextmanager
def explain_database_errors(config: Config) -> Iterator[None]:
    """Turn a database error within the block into a Mistake that names the cure.

    For PostgreSQL, first check that its driver is installed.
    """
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


class _TokenHidingFormatter(logging.Formatter):
    """A log formatter that writes `[token]` wherever the bot's token would appear."""

    def __init__(self, token: str | None) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        if self._token:
            return text.replace(self._token, "[token]")
        return text


def start_logging(config: Config) -> None:
    """Log to standard error at the configured level, with the token hidden."""
    handler = logging.StreamHandler()
    handler.setFormatter(_TokenHidingFormatter(config.token))
    handler.setLevel(config.log_level)
    # Libraries never log at DEBUG: discord.py would print tokens there, and aiosqlite the secrets and decks.
    library_level = logging.INFO if config.log_level == "DEBUG" else logging.WARNING
    logging.basicConfig(level=library_level, handlers=[handler])
    logging.getLogger("bot").setLevel(config.log_level)
    quiet_discord_warnings()


def quiet_discord_warnings() -> None:
    """Silence discord.py's warnings of no voice support and no guilds intent. The bot wants neither."""
    for name in ("discord.client", "discord.state"):
        logging.getLogger(name).setLevel(logging.ERROR)

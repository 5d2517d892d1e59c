"""A helper that shortens the bot's waits for its database."""

from bot.storage import backend
from bot.storage.postgres import connection as postgres
from bot.storage.postgres import pool
from bot.storage.sqlite import connection as sqlite


def shorten_timeouts(monkeypatch, seconds):
    """Set how long everything waits for a locked or silent database."""
    for module in (backend, postgres, pool, sqlite):
        monkeypatch.setattr(module, "TIMEOUT_SECONDS", seconds)
    for module in (postgres, pool):
        monkeypatch.setattr(module, "TIDY_SECONDS", seconds / 5)

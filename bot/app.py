"""The features that the bot is made of."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from pathlib import Path

from bot.core.clock import Clock
from bot.core.context import Context, secure_secret
from bot.features import (
    blocks,
    champions,
    daily,
    help,
    history,
    lobby,
    moderation,
    privacy,
    rankings,
    servers,
    settings,
    tournaments,
)
from bot.games import feature as games
from bot.storage.database import Database
from bot.storage.opening import connect

# Hooks run in this order, and so do the lines of an export: the games go last, since they rest on the others.
FEATURES = (
    blocks.FEATURE,
    moderation.FEATURE,
    rankings.FEATURE,
    history.FEATURE,
    tournaments.FEATURE,
    daily.FEATURE,
    champions.FEATURE,
    privacy.FEATURE,
    settings.FEATURE,
    servers.FEATURE,
    help.FEATURE,
    lobby.FEATURE,
    games.FEATURE,
)


def context(clock: Clock | None = None, new_secret: Callable[[], str] = secure_secret) -> Context:
    return Context(FEATURES, clock or Clock(), new_secret)


def open_database(
    address: Path | str,
    clock: Clock | None = None,
    new_secret: Callable[[], str] = secure_secret,
    *,
    read_only: bool = False,
) -> AbstractAsyncContextManager[Database]:
    """It is made and migrated as needed. `read_only` does neither, and refuses an older format."""
    return connect(address, context(clock, new_secret), read_only=read_only)

"""The features that the bot is made of."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from pathlib import Path

from bot.core.clock import Clock
from bot.core.context import Context, secure_secret
from bot.feature import Feature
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
from bot.games.commands.challenge_cog import Challenges
from bot.games.commands.game_cog import Games
from bot.games.commands.jobs import close_challenge_to_anyone, lengthen_slow_turns, run_clock, send_start_ping
from bot.games.commands.threads import archive, pair_up
from bot.games.export import ExportedChallenge, ExportedGame
from bot.games.service import lifecycle, pairing
from bot.games.service.accepting import CLOSE_CHALLENGE_TO_ANYONE, START_PINGS
from bot.games.service.live_messages import GameSource
from bot.games.store import barriers, bulk, matches
from bot.storage.database import Database, Transaction
from bot.storage.opening import connect


async def _forget_old_pings_and_challenges(tx: Transaction, before: float) -> None:
    await barriers.forget_pings(tx, before)
    await bulk.forget_closed_challenges(tx, before)


# The games lie below `Feature`, and so are plugged in from here.
GAMES = Feature(
    cogs=[Challenges, Games],
    jobs={
        lifecycle.CLOCK: run_clock,
        lifecycle.ARCHIVE: archive,
        pairing.KIND: pair_up,
        CLOSE_CHALLENGE_TO_ANYONE: close_challenge_to_anyone,
        **dict.fromkeys(START_PINGS, send_start_ping),
    },
    live_sources=[GameSource],
    export_records=[ExportedGame, ExportedChallenge],
    forget_old=_forget_old_pings_and_challenges,
    unreadable_in=matches.unreadable_in,
    remove_unreadable=matches.remove,
    on_back_from_outage=lengthen_slow_turns,
)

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
    GAMES,
)


def context(
    clock: Clock | None = None, new_secret: Callable[[], str] = secure_secret, *, pictures: bool = True
) -> Context:
    """Return the context of a bot that has all the features."""
    return Context(FEATURES, clock or Clock(), new_secret, pictures)


def open_database(
    address: Path | str,
    clock: Clock | None = None,
    new_secret: Callable[[], str] = secure_secret,
    *,
    pictures: bool = True,
    read_only: bool = False,
) -> AbstractAsyncContextManager[Database]:
    """Open the database, and make or migrate it as needed. `read_only` does neither, and refuses an older format."""
    return connect(address, context(clock, new_secret, pictures=pictures), read_only=read_only)

"""What the games themselves plug in."""

from bot.core.context import Feature
from bot.games.commands.challenge_cog import Challenges
from bot.games.commands.game_cog import Games
from bot.games.commands.jobs import call_player, close_search, lengthen_slow_turns, run_clock
from bot.games.commands.review_cog import Reviews
from bot.games.commands.threads import archive, pair_up
from bot.games.export import ExportedChallenge, ExportedGame
from bot.games.service import lifecycle, pairing
from bot.games.service.accepting import CALLS, CLOSE_SEARCH
from bot.games.service.live_messages import GameSource
from bot.games.store import barriers, matches
from bot.storage.database import Transaction


async def _forget_old(tx: Transaction, before: float) -> None:
    await barriers.forget_pings(tx, before)
    await matches.forget_closed_challenges(tx, before)


FEATURE = Feature(
    cogs=[Challenges, Games, Reviews],
    jobs={
        lifecycle.CLOCK: run_clock,
        lifecycle.ARCHIVE: archive,
        pairing.KIND: pair_up,
        CLOSE_SEARCH: close_search,
        **dict.fromkeys(CALLS, call_player),
    },
    subjects=[GameSource],
    lines=[ExportedGame, ExportedChallenge],
    forget_old=_forget_old,
    unreadable_in=matches.unreadable_in,
    remove_unreadable=matches.remove,
    on_back_from_outage=lengthen_slow_turns,
)

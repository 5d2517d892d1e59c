"""What a server's admins can do: ban and unban a member, void a game, and reset the rankings."""

from bot.core.languages import translatable
from bot.core.people import Action, Person
from bot.core.refusals import Refusal
from bot.discord_ui.live import store as live_store
from bot.discord_ui.posted import PostedMessage, Role
from bot.feature import Feature
from bot.features import rankings
from bot.features.moderation import views
from bot.games.model.challenge import Challenge, ChallengeStatus
from bot.games.model.match import AnyGame, Match, Status, seat_of
from bot.games.model.refusals import UNKNOWN_GAME
from bot.games.model.result import Cause, Credit
from bot.games.model.visible import is_visible_to, match_view
from bot.games.service import lifecycle
from bot.games.store import barriers, matches
from bot.storage.database import Database, Reader, Transaction
from bot.storage.export import ExportRecord, Id, UserId
from bot.storage.timers import Timer

CANNOT_VOID_DAILY = translatable(
    "The daily deal counts everywhere, so no server can void it. `/moderate ban` takes a player off your leaderboards."
)
CANNOT_BAN = translatable("You can't ban a bot. Pick a person.")
NOT_BANNED = translatable("That person isn't banned here. Pick one who is, or paste their user id.")
NOTHING_TO_VOID = translatable("That game already counts for nobody. Pick another from the list.")


async def ban(db: Database, action: Action, player: Person, stamp: str | None) -> bool:
    """Ban a player from the caller's server, and end their games there. Return False if they were banned already.

    If that costs them a game or a tournament place, raise NeedsConfirming unless `stamp` confirms it. Nothing goes on
    their record, so lifting the ban leaves no trace of it.
    """
    guild_id = action.guild_id
    async with db.once(action) as tx:
        is_new = not await barriers.is_banned(tx, guild_id, player.id)
        # The cost is found by carrying the ban out. Raising the question rolls all that back.
        tournament_ids: list[int] = []
        for feature in tx.features_with(Feature):
            tournament_ids += await feature.on_ban(tx, guild_id, player.id) or ()
        game_ids = await _end_open_games(tx, guild_id, player)
        has_a_cost = bool(game_ids or tournament_ids)
        was_asked = stamp is not None
        if is_new and (has_a_cost or was_asked):
            views.ban_question(player, game_ids, tournament_ids).require_confirmed(stamp, tx.now)
        await barriers.ban(tx, guild_id, player.id)
        await rankings.announce_change(tx, guild_id)
        return is_new


async def unban(db: Database, action: Action, player: Person) -> None:
    """Lift a player's ban from the caller's server, or raise a Refusal if there is none."""
    async with db.once(action) as tx:
        if not await barriers.unban(tx, action.guild_id, player.id):
            raise Refusal(NOT_BANNED)
        await rankings.announce_change(tx, action.guild_id)


async def game_to_void(db: Reader, action: Action, match_id: int | None) -> Match:
    """Return the finished game with this id, or raise a Refusal if this server's admin cannot void it.

    Only an id will do: names could mean another game than the admin thinks, and a void cannot be undone.
    """
    match = await matches.match_by_id(db, match_id) if match_id else None
    if not match or match.place.guild_id != action.guild_id or match.status is not Status.FINISHED:
        raise Refusal(UNKNOWN_GAME)
    if match.origin.day:
        raise Refusal(CANNOT_VOID_DAILY)
    if not is_visible_to(match, action):  # somebody's private game
        raise Refusal(UNKNOWN_GAME)
    if not match.can_be_voided:
        raise Refusal(NOTHING_TO_VOID)
    return match


async def void(db: Database, action: Action, match_id: int, stamp: str) -> tuple[Match, list[Timer]]:
    """Make a game count for nobody, if `stamp` confirms it.

    Return the voided game, and the timers whose jobs will count the ratings and stats again.
    """
    async with db.once(action) as tx:
        match = await game_to_void(tx, action, match_id)
        views.void_question(match_view(match)).require_confirmed(stamp, tx.now)
        match, recount_timers = await rankings.void(tx, match)
        match = await lifecycle.show_again(tx, match)
        for feature in tx.features_with(Feature):
            await feature.on_game_voided(tx, match)
        await _track_thread_starter(tx, match)
        return match, recount_timers


async def reset(db: Database, action: Action, stamp: str) -> None:
    """Reset the rankings of the caller's server, if `stamp` confirms it."""
    async with db.once(action) as tx:
        reset_count = await rankings.reset_count(tx, action.guild_id)
        views.reset_question(reset_count).require_confirmed(stamp, tx.now)
        await rankings.reset(tx, action.guild_id)


async def own_data(db: Reader, user_id: int) -> dict[str, object]:
    """Return the ids of the servers that have banned this person, for the download of their data."""
    guild_ids = await barriers.banned_on(db, user_id)
    return {"banned_on": [str(guild_id) for guild_id in guild_ids]}


class ExportedBan(ExportRecord, tag="ban"):
    table = "bans"

    user_id: UserId
    guild_id: Id


async def _end_open_games(tx: Transaction, guild_id: int, player: Person) -> list[int]:
    """End a banned player's games and challenges on this server, and return the ids of the games that were in play.

    An attempt at the daily deal goes on, since it counts everywhere and is no one server's to take away.
    """
    game_ids = []
    for game in await matches.open_for(tx, player.id):
        if game.place.guild_id != guild_id or game.origin.day:
            continue
        await lifecycle.save(tx, _ended_by_ban(game, player, tx.now), repaint_in=0)
        if isinstance(game, Match):
            game_ids.append(game.id)
    return game_ids


def _ended_by_ban(game: AnyGame, player: Person, now: float) -> AnyGame:
    """Return the challenge closed, or the game called off. A tournament needs a winner, so its game is forfeited."""
    if isinstance(game, Challenge):
        return game.closed(ChallengeStatus.SUPERSEDED, now)
    if game.origin.is_in_tournament:
        return game.forfeited_by(seat_of(game, player), Cause.BAN, Credit.VOIDED, now)
    return game.called_off(Cause.BAN, now)


async def _track_thread_starter(tx: Transaction, match: Match) -> None:
    """Add the message that a game's thread hangs on to the game's stored messages, so that it is brought up to date.

    That message was the challenge, and gives the result too. It has the same id as the thread.
    """
    thread_id = match.place.channel_id
    messages = await live_store.find(tx, match.id)
    # Ids grow with time. A rematch is younger than its thread, which hangs on an earlier game's challenge.
    has_own_thread = match.place.parent_id and thread_id > match.id
    if messages and has_own_thread and not messages.find(thread_id):
        starter = PostedMessage(Role.THREAD_LINK, thread_id)
        await live_store.save(tx, messages.with_message(starter, before=messages))

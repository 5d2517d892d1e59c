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
from bot.storage.database import Database, Reader
from bot.storage.export import ExportRecord, Id, UserId
from bot.storage.timers import Timer

CANNOT_VOID_DAILY = translatable(
    "The daily deal counts everywhere, so no server can void it. `/moderate ban` takes a player off your leaderboards."
)
CANNOT_BAN = translatable("You can't ban a bot. Pick a person.")
NOT_BANNED = translatable("That person isn't banned here. Pick one who is, or paste their user id.")
NOTHING_TO_VOID = translatable("That game already counts for nobody. Pick another from the list.")


async def ban(db: Database, action: Action, player: Person, stamp: str | None) -> bool:
    """False if they were banned already. Nothing goes on a record, so lifting the ban leaves no trace of it."""
    guild_id = action.guild_id
    async with db.once(action) as tx:
        is_new = not await barriers.is_banned(tx, guild_id, player.id)
        # The features say what it costs by doing it, and a question rolls all that back.
        tournament_ids: list[int] = []
        for feature in tx.features_with(Feature):
            tournament_ids += await feature.on_ban(tx, guild_id, player.id) or ()
        game_ids = []
        for game in await matches.open_for(tx, player.id):
            if game.place.guild_id == guild_id and not game.origin.day:  # which is no one server's to take away
                await lifecycle.save(tx, _without(game, player, tx.now), repaint_in=0)
                if isinstance(game, Match):
                    game_ids.append(game.id)
        if is_new and (game_ids or tournament_ids or stamp is not None):
            views.ban_question(player, game_ids, tournament_ids).require_confirmed(stamp, tx.now)
        await barriers.ban(tx, guild_id, player.id)
        await rankings.announce_change(tx, guild_id)
        return is_new


async def unban(db: Database, action: Action, player: Person) -> None:
    async with db.once(action) as tx:
        if not await barriers.unban(tx, action.guild_id, player.id):
            raise Refusal(NOT_BANNED)
        await rankings.announce_change(tx, action.guild_id)


async def voidable(db: Reader, action: Action, match_id: int | None) -> Match:
    """By its id alone: names could mean another game than the admin thinks, and there is no way back."""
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
    """With the timers of what is still to be counted again."""
    async with db.once(action) as tx:
        match = await voidable(tx, action, match_id)
        views.void_question(match_view(match)).require_confirmed(stamp, tx.now)
        match, work = await rankings.void(tx, match)
        match = await lifecycle.show_again(tx, match)
        for feature in tx.features_with(Feature):
            await feature.on_game_voided(tx, match)
        # The challenge on which its thread hangs gives the result too. A rematch is younger than its thread.
        thread_id, messages = match.place.channel_id, await live_store.find(tx, match.id)
        if messages and match.place.parent_id and thread_id > match.id and not messages.find(thread_id):
            await live_store.save(
                tx, messages.with_message(PostedMessage(Role.THREAD_LINK, thread_id), before=messages)
            )
        return match, work


async def reset(db: Database, action: Action, stamp: str) -> None:
    async with db.once(action) as tx:
        views.reset_question(await rankings.reset_count(tx, action.guild_id)).require_confirmed(stamp, tx.now)
        await rankings.reset(tx, action.guild_id)


async def own_data(db: Reader, user_id: int) -> dict[str, object]:
    return {"banned_on": [str(guild_id) for guild_id in await barriers.banned_on(db, user_id)]}


class ExportedBan(ExportRecord, tag="ban"):
    table = "bans"

    user_id: UserId
    guild_id: Id


def _without(game: AnyGame, player: Person, now: float) -> AnyGame:
    if isinstance(game, Challenge):
        return game.closed(ChallengeStatus.SUPERSEDED, now)
    if game.origin.is_in_tournament:  # which needs a winner
        return game.forfeited_by(seat_of(game, player), Cause.BAN, Credit.VOIDED, now)
    return game.called_off(Cause.BAN, now)

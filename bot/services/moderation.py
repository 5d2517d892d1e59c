"""What a server's admins can do: ban and unban a member, void a game, and reset the rankings."""

from contextlib import suppress
from functools import partial

from bot.models.credit import Credit
from bot.models.match import Match, Status
from bot.models.people import Action, Person
from bot.models.performances import performance
from bot.models.refusal import Reason, Refusal
from bot.models.views import MatchView, match_view
from bot.services import bans
from bot.services.base import Service
from bot.services.ratings import rerate_without, save_rerated
from bot.services.records import game_id_in
from bot.services.recounting import OutOfDate, Recount, recount, save_recounts
from bot.services.results import take_back_result
from bot.storage.backend import ATTEMPTS, Conflict, StorageError, TooManyRaces
from bot.storage.ratings import Stored
from bot.storage.transaction import Transaction
from engine.cards import SEATS


class Moderation(Service):
    async def ban(self, action: Action, player: Person) -> bool:
        """False if they were banned already."""

        async def work(tx: Transaction, now: float) -> bool:
            tx.moderation.ban(action.guild_id, player.id)
            await bans.take_out_of_play(tx, action.guild_id, player, now)
            return not await tx.moderation.is_banned(action.guild_id, player.id)

        async def catch_latecomers(tx: Transaction) -> None:
            """What they began between the ban's reads and its commit."""
            if await tx.moderation.is_banned(action.guild_id, player.id):
                await bans.take_out_of_play(tx, action.guild_id, player, self._clock.now())

        is_new = await self._act(action, work, queue=action.guild_id)
        with suppress(StorageError):  # the ban has landed, so the admin must not hear that it did not count
            await self._db.transact(catch_latecomers, queue=action.guild_id)
        return is_new

    async def unban(self, action: Action, player: Person) -> None:
        async def work(tx: Transaction, now: float) -> None:
            if not await tx.moderation.is_banned(action.guild_id, player.id):
                raise Refusal(Reason.NOT_BANNED)
            tx.moderation.unban(action.guild_id, player.id)
            tx.champions.wake(action.guild_id, now)

        await self._act(action, work, queue=action.guild_id)

    async def void(self, action: Action, typed: str) -> MatchView:
        """By its id alone: names could mean another game than the admin thinks, and there is no way back."""
        match_id = game_id_in(typed)
        if match_id is None:
            raise Refusal(Reason.UNKNOWN_GAME)
        for _ in range(ATTEMPTS):
            reader = self._db.read()
            match = await _voidable(reader, action, match_id)
            with_careers = [match.players[seat] for seat in SEATS if performance(match, seat)]
            recounts = [await recount(reader, match.guild_id, each.id, without=match.id) for each in with_careers]
            rerated = await rerate_without(reader, match)
            with suppress(OutOfDate):
                work = partial(_void, action, match, recounts, rerated)
                return match_view(await self._act(action, work, queue=action.guild_id))
        raise TooManyRaces(Conflict("a player of the game kept finishing others"))

    async def era(self, action: Action) -> int:
        return await self._db.read().moderation.era(action.guild_id)

    async def reset(self, action: Action, era: int) -> None:
        """`era` is the one that the admin was asked about, so that an old question wipes no new rankings."""

        async def work(tx: Transaction, now: float) -> None:
            if await tx.moderation.era(action.guild_id) != era:
                raise Refusal(Reason.ALREADY_RESET)
            tx.moderation.begin_era(action.guild_id, era + 1)
            tx.records.clear_standings(action.guild_id)
            tx.ratings.clear(action.guild_id)
            tx.champions.wake(action.guild_id, now)

        await self._act(action, work, queue=action.guild_id)


async def _voidable(tx: Transaction, action: Action, match_id: int) -> Match:
    match = await tx.matches.by_id(match_id)
    if not match or match.guild_id != action.guild_id or match.status is not Status.FINISHED:
        raise Refusal(Reason.UNKNOWN_GAME)
    if match.day:
        raise Refusal(Reason.CANNOT_VOID_DAILY)
    if not match.counts:
        raise Refusal(Reason.NOTHING_TO_VOID)
    return match


async def _void(
    action: Action, seen: Match, recounts: list[Recount], rerated: dict[int, Stored], tx: Transaction, now: float
) -> Match:
    """The game keeps its status and its winner, so a tournament's bracket stands."""
    match = await _voidable(tx, action, seen.id)
    if match.version != seen.version:
        raise OutOfDate
    await save_recounts(tx, match.guild_id, recounts)
    await save_rerated(tx, match.guild_id, rerated)
    await take_back_result(tx, match)
    tx.champions.wake(match.guild_id, now)
    return tx.matches.save(match._replace(credit=Credit.VOIDED, earned=((), ()), rating_changes=None))

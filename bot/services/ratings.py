"""Rating a game of Tactics, and working a server's ratings out again without one."""

import asyncio
from collections import defaultdict

from bot.models.credit import Credit
from bot.models.match import Match
from bot.models.rating import Change, RatedGame, Rating
from bot.services.recounting import OutOfDate
from bot.storage.ratings import Stored
from bot.storage.transaction import Transaction
from engine.cards import SEATS

_GAMES_AT_ONCE = 100  # nobody else is served while these are rated


async def book_ratings(tx: Transaction, match: Match) -> Match:
    """Returns the match with the changes that it made."""
    assert match.game.outcome
    ids = match.players[0].id, match.players[1].id
    stored = [await tx.ratings.of(match.guild_id, user_id) for user_id in ids]
    before = stored[0].rating, stored[1].rating
    both_placed = all(rating.has_place for rating in before)
    first_meeting = not both_placed and not await tx.ratings.have_met(match.guild_id, match.era, ids)
    after = RatedGame(ids, match.game.outcome.winner, match.credit).rate(before, first_meeting=first_meeting)
    for seat in SEATS:
        if after[seat] != before[seat]:
            tx.ratings.save(match.guild_id, ids[seat], after[seat], stored[seat].version)
    first, second = (Change(before[seat].points, after[seat].points) for seat in SEATS)
    return match._replace(rating_changes=(first, second))


async def rerate_without(reader: Transaction, left_out: Match) -> dict[int, Stored]:
    """The ratings that differ, each with the version that it replaces.

    One game moves everybody whom its players met afterwards, so all are rated again. That can take seconds, and runs
    before the transaction that saves it.
    """
    guild_id = left_out.guild_id
    if not left_out.is_rated or left_out.era != await reader.moderation.era(guild_id):
        return {}
    stored = await reader.ratings.all_of(guild_id)
    fresh = await _rate_all(await reader.ratings.games_without(guild_id, left_out.era, left_out.id))
    return {
        user_id: Stored(fresh[user_id], version)
        for user_id, (rating, version) in stored.items()
        if fresh[user_id] != rating
    }


async def save_rerated(tx: Transaction, guild_id: int, rerated: dict[int, Stored]) -> None:
    stored = await tx.ratings.all_of(guild_id) if rerated else {}
    for user_id, (rating, version) in rerated.items():
        if stored.get(user_id, Stored()).version != version:
            raise OutOfDate
        tx.ratings.save(guild_id, user_id, rating, version)


async def _rate_all(games: list[RatedGame]) -> defaultdict[int, Rating]:
    ratings: defaultdict[int, Rating] = defaultdict(Rating)
    met: set[frozenset[int]] = set()
    for number, game in enumerate(games):
        first, second = game.player_ids
        pair = frozenset(game.player_ids)
        ratings[first], ratings[second] = game.rate((ratings[first], ratings[second]), first_meeting=pair not in met)
        if game.credit is not Credit.LOSS_ONLY:
            met.add(pair)
        if number % _GAMES_AT_ONCE == 0:
            await asyncio.sleep(0)
    return ratings

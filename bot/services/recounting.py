"""Counting a career again from its games. Streaks and achievements depend on the order, so nothing less will do."""

import asyncio
from typing import NamedTuple

from bot.models.career import Career
from bot.models.match import Match
from bot.models.performances import performance
from bot.storage.transaction import Transaction
from engine.cards import Seat, with_seat

_GAMES_AT_ONCE = 16  # nobody else is served while these are replayed


class Recount(NamedTuple):
    user_id: int
    career: Career
    version: int  # of the stored career, when the counting began
    earned: dict[tuple[int, Seat], tuple[str, ...]]  # by game and seat, where an achievement has come or gone


class OutOfDate(Exception):
    """A career or a rating has changed since it was counted."""


async def recount(reader: Transaction, guild_id: int, user_id: int, *, without: int | None = None) -> Recount:
    """A long career takes seconds, so this runs before the transaction that saves it. `without` is a game's id."""
    _, version = await reader.records.career_and_version(guild_id, user_id)
    ids = await reader.player_games.finished_ids(guild_id, user_id)
    career, earned = Career(), {}
    for start in range(0, len(ids), _GAMES_AT_ONCE):
        for match in await asyncio.gather(*map(reader.matches.by_id, ids[start : start + _GAMES_AT_ONCE])):
            if not match or match.id == without:
                continue
            seat = match.find_seat(user_id)
            if seat is None or not (me := performance(match, seat)):
                continue
            before = career
            career = before.after(me, match.credit, match.booked_at or match.since)
            if career.earned_since(before) != match.earned[seat]:
                earned[match.id, seat] = career.earned_since(before)
    return Recount(user_id, career, version, earned)


async def save_recounts(tx: Transaction, guild_id: int, recounts: list[Recount]) -> None:
    changed: dict[int, Match] = {}  # a game of both players must be saved only once
    for each in recounts:
        _, version = await tx.records.career_and_version(guild_id, each.user_id)
        if version != each.version:
            raise OutOfDate
        tx.records.save_career(guild_id, each.user_id, each.career, version)
        for (match_id, seat), keys in each.earned.items():
            if match := changed.get(match_id) or await tx.matches.by_id(match_id):
                changed[match_id] = match._replace(earned=with_seat(match.earned, seat, keys))
    for match in changed.values():
        tx.matches.save(match)

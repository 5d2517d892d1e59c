"""Gathering a person's own data, and erasing it."""

import logging
from collections.abc import AsyncIterator, Mapping
from typing import Annotated, Any

from msgspec import Meta

from bot.core.people import LARGEST_ID, NO_SERVER, Erasure, Person
from bot.discord_ui.live import store as live_store
from bot.feature import Feature
from bot.games.export import line_for_player
from bot.games.model.match import given_up_by, seat_of
from bot.games.model.visible import view_of
from bot.games.service import lifecycle
from bot.games.store import barriers, bulk, matches
from bot.storage import keys, members, timers
from bot.storage.backend import StorageError
from bot.storage.database import Database, Reader, Transaction
from bot.storage.export import ExportRecord, Id
from bot.storage.keys import Purpose
from bot.storage.timers import Timer

log = logging.getLogger(__name__)
audit = logging.getLogger("bot.audit")

ERASURE_TIMER = "erasure"  # a kind of timer, set for a person
_UNPACKED_AT_ONCE = 32  # games. Few, since nobody else is served while they are unpacked


async def own_summary(db: Reader, user_id: int) -> dict[str, Any]:
    """Return all of a person's data but their games: their profile on each server, and what each feature adds."""
    profiles = await members.own_profiles(db, user_id)
    summary: dict[str, Any] = {"user_id": str(user_id), "servers": list(profiles.values())}
    for feature in db.features_with(Feature):
        summary |= await feature.own_data(db, user_id) or {}
    return summary


async def has_data(db: Reader, user_id: int) -> bool:
    """Return whether anything is stored about this person, which is so if any list in their summary has an entry."""
    summary = await own_summary(db, user_id)
    return any(isinstance(value, list) and len(value) > 0 for value in summary.values())


async def names_of(db: Reader, user_id: int) -> list[str] | None:
    """Return the names stored for this id, or None if an erasure would find nothing of it.

    The list is empty for somebody who is known only from a ban or a block.
    """
    profiles = await members.on_each_server(db, user_id)
    if not profiles and not await barriers.has_ban_or_block(db, user_id):
        return None
    return sorted({person.name for person in profiles.values()})


async def id_with_hash(db: Database, hashed_id: int) -> int | None:
    """Return the stored id that has this keyed hash, as an erasure logs it, or None if there is none."""
    key = await keys.find(db.read(), Purpose.ERASURE)
    if not key:
        return None
    stored_ids: set[int] = set()
    for column in ("user_id", "blocked_id"):
        for table in await db.backend.tables_with(column):
            rows = await db.read().fetch(f"SELECT DISTINCT {column} FROM {table} WHERE {column} > 0")
            stored_ids.update(user_id for (user_id,) in rows)
    return next((user_id for user_id in stored_ids if keys.erased_id(key, user_id) == hashed_id), None)


async def own_games(db: Reader, user_id: int, after_id: int) -> AsyncIterator[list[dict[str, Any]]]:
    """Yield a person's games and challenges after this id as JSON, a few at a time, in the order of their ids.

    Each holds only what that person may see.
    """
    all_ids = await bulk.ids_with_player(db, user_id)
    ids = [game_id for game_id in all_ids if game_id > after_id]
    for start in range(0, len(ids), _UNPACKED_AT_ONCE):
        batch_ids = ids[start : start + _UNPACKED_AT_ONCE]
        messages = await live_store.find_many(db, batch_ids)
        batch = []
        for game in await matches.by_ids(db, batch_ids):
            if game.find_seat(user_id) is None:  # they have been erased since the ids were read
                continue
            view = view_of(game, user_id, db.now)
            batch.append(line_for_player(view, messages.get(game.id)))
        yield batch


async def erase(db: Database, user_id: int) -> None:
    """Erase a person's data in one transaction. They resign their open games, and an alias takes their place in all."""
    async with db.transaction() as tx:
        alias = await _take_unfinished_alias(tx, user_id) or _new_alias(tx)
        for game in await matches.open_for(tx, user_id):
            seat = seat_of(game, Person(user_id, ""))
            await lifecycle.save(tx, given_up_by(game, seat, tx.now), repaint_in=0)
        await bulk.replace_player(tx, user_id, alias)
        key = await keys.find_or_make(tx, Purpose.ERASURE)
        erasure = Erasure(user_id, alias, hashed_id=keys.erased_id(key, user_id))
        for feature in tx.features_with(Feature):
            await feature.erase(tx, erasure)
        await members.erase(tx, user_id)
        await tx.ask_for_rewrite()
    audit.info("erase hash=%d", erasure.hashed_id)  # by which the operator repeats it after a restore
    try:
        await db.backend.scrub()
    except StorageError as error:
        log.warning("Erased data stays in the database's log until its next checkpoint: %s", error)


class ExportedErasure(ExportRecord, tag="erasure"):
    """An erasure that an earlier release, which erased in pieces, left unfinished. A timer finishes it."""

    table = "erasures"

    user_id: Id
    alias_id: Annotated[int, Meta(ge=-LARGEST_ID, le=-1)]

    async def restore(self, tx: Transaction, as_written: Mapping[str, Any]) -> None:
        """Store the unfinished erasure, and set its timer so that it is finished at once."""
        await super().restore(tx, as_written)
        await timers.set_to(tx, _erasure_timer(self.user_id), tx.now)


async def _take_unfinished_alias(tx: Transaction, user_id: int) -> int:
    """Delete any unfinished erasure of this person, and return the alias that it gave some of their games, or 0."""
    alias = await tx.fetch_number("SELECT alias_id FROM erasures WHERE user_id = ?", user_id)
    await tx.execute("DELETE FROM erasures WHERE user_id = ?", user_id)
    await timers.set_to(tx, _erasure_timer(user_id), None)
    return alias


def _new_alias(tx: Transaction) -> int:
    """Return a random id to stand for an erased person. It is negative, and so nobody's real id."""
    return -1 - int(tx.new_secret()[:15], 16)


def _erasure_timer(user_id: int) -> Timer:
    return Timer(ERASURE_TIMER, user_id, NO_SERVER, lane=user_id)

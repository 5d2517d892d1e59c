"""A person's blocks. The games read them through `barriers`."""

from typing import NamedTuple

from bot.core.languages import translatable
from bot.core.people import Action, Erasure, Person
from bot.core.refusals import Refusal
from bot.games.model.challenge import Challenge
from bot.games.service import lifecycle, pairing
from bot.games.store import barriers, matches
from bot.games.store.barriers import EVERYBODY
from bot.storage import keys
from bot.storage.database import EVERYTHING, Database, Reader, Transaction
from bot.storage.export import ExportRecord, Id, UserId

MOST_BLOCKS = 100
TOO_MANY_BLOCKS = translatable(
    "You block {most} people, which is the limit. Allow one again, or type `/block` alone to block everybody."
)


class BlockList(NamedTuple):
    everybody: bool
    people: list[Person]
    erased: int  # how many more are known only by a hash


async def change(db: Database, action: Action, target: int, *, block: bool | None = None) -> BlockList:
    """Block one person or `EVERYBODY`, or allow them again. Without `block`, whichever is a change."""
    me = action.person.id
    async with db.once(action, EVERYTHING) as tx:
        ids = await keys.ids_of(tx, target)
        was_blocked = await tx.execute("DELETE FROM blocks WHERE user_id = ? AND blocked_id IN (?, ?)", me, *ids)
        if block or (block is None and not was_blocked):
            if target != EVERYBODY and len((await block_list(tx, action)).people) >= MOST_BLOCKS:
                raise Refusal(TOO_MANY_BLOCKS, most=MOST_BLOCKS)
            await tx.execute("INSERT INTO blocks VALUES (?, ?)", me, target)
            await _close_challenges(tx, me, target)
        else:
            for game in await matches.open_for(tx, me):
                if isinstance(game, Challenge) and not game.opponent:
                    await pairing.look_for_pairs(tx, game.place)
        return await block_list(tx, action)


async def block_list(db: Reader, action: Action) -> BlockList:
    sql = """
        SELECT b.blocked_id, m.name FROM blocks b LEFT JOIN members m ON m.user_id = b.blocked_id AND m.guild_id = ?
        WHERE b.user_id = ? ORDER BY b.blocked_id
    """
    blocked = [Person(user_id, name or "") for user_id, name in await db.fetch(sql, action.guild_id, action.person.id)]
    return BlockList(
        everybody=any(each.id == EVERYBODY for each in blocked),
        people=[each for each in blocked if each.id > 0],
        erased=sum(each.erased for each in blocked),
    )


async def erase(tx: Transaction, erasure: Erasure) -> None:
    await tx.execute("DELETE FROM blocks WHERE user_id = ?", erasure.user_id)
    copy = (
        "INSERT INTO blocks SELECT user_id, CAST(? AS BIGINT) FROM blocks WHERE blocked_id = ? ON CONFLICT DO NOTHING"
    )
    await tx.execute(copy, erasure.hashed_id, erasure.user_id)
    await tx.execute("DELETE FROM blocks WHERE blocked_id = ?", erasure.user_id)


async def own_data(db: Reader, user_id: int) -> dict[str, object]:
    return {"blocks": [str(each) for each in await barriers.blocked_by(db, user_id)]}


class ExportedBlock(ExportRecord, tag="block"):
    table = "blocks"

    user_id: Id
    blocked_id: UserId


async def _close_challenges(tx: Transaction, user_id: int, blocked_id: int) -> None:
    for game in await matches.open_for(tx, user_id):
        if isinstance(game, Challenge) and game.opponent:
            is_from_blocked = game.opponent.id == user_id and blocked_id in (EVERYBODY, game.challenger.id)
            if is_from_blocked or game.opponent.id == blocked_id:
                await lifecycle.save(tx, game.closed_by(1 if is_from_blocked else 0, tx.now), repaint_in=0)

"""A person's blocks. The games read them through `barriers`."""

from typing import NamedTuple

from bot.core.languages import translatable
from bot.core.people import Action, Person
from bot.core.refusals import Refusal
from bot.games.model.challenge import Challenge
from bot.games.service import lifecycle, pairing
from bot.games.store import barriers, matches
from bot.games.store.barriers import EVERYBODY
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
        was_blocked = await barriers.unblock(tx, me, target)
        if block or (block is None and not was_blocked):
            if target != EVERYBODY and len((await block_list(tx, action)).people) >= MOST_BLOCKS:
                raise Refusal(TOO_MANY_BLOCKS, most=MOST_BLOCKS)
            await barriers.block(tx, me, target)
            await _close_challenges(tx, me, target)
        else:
            for game in await matches.open_for(tx, me):
                if isinstance(game, Challenge) and not game.opponent:
                    await pairing.look_for_pairs(tx, game.place)
        return await block_list(tx, action)


async def block_list(db: Reader, action: Action) -> BlockList:
    blocked = await barriers.people_blocked_by(db, action.person.id, action.guild_id)
    return BlockList(
        everybody=any(each.id == EVERYBODY for each in blocked),
        people=[each for each in blocked if each.id > 0],
        erased=sum(each.erased for each in blocked),
    )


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

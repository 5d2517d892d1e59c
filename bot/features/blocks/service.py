"""Changing and listing a person's blocks. The SQL is in `barriers`, since the games read it too."""

from typing import NamedTuple

from bot.core.languages import translatable
from bot.core.people import Action, Person
from bot.core.refusals import Refusal
from bot.games.model.challenge import Challenge, ChallengeStatus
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
    """Whose challenges one person refuses."""

    everybody: bool
    people: list[Person]
    erased: int  # how many more have erased their data, and are known only by a hash


async def change_block(db: Database, action: Action, target_id: int, *, block: bool | None = None) -> BlockList:
    """Block or unblock one person or `EVERYBODY` for the caller, and return the caller's blocks.

    If `block` is None, toggle the block.
    """
    user_id = action.person.id
    async with db.once(action, EVERYTHING) as tx:
        was_blocked = await barriers.unblock(tx, user_id, target_id)
        if block is None:
            block = not was_blocked
        if block:
            if target_id != EVERYBODY:
                await _require_room_for_a_block(tx, action)
            await barriers.block(tx, user_id, target_id)
            await _close_blocked_challenges(tx, user_id, target_id)
        else:
            await _look_for_pairs_again(tx, user_id)
        return await block_list(tx, action)


async def block_list(db: Reader, action: Action) -> BlockList:
    """Return whom the caller blocks, with the names that they have on this server."""
    blocked = await barriers.people_blocked_by(db, action.person.id, action.guild_id)
    return BlockList(
        everybody=any(person.id == EVERYBODY for person in blocked),
        people=[person for person in blocked if person.id != EVERYBODY and not person.erased],
        erased=len([person for person in blocked if person.erased]),
    )


async def own_data(db: Reader, user_id: int) -> dict[str, object]:
    """Return the ids that this person blocks, for the download of their data."""
    blocked_ids = await barriers.blocked_by(db, user_id)
    return {"blocks": [str(blocked_id) for blocked_id in blocked_ids]}


class ExportedBlock(ExportRecord, tag="block"):
    table = "blocks"

    user_id: Id
    blocked_id: UserId


async def _require_room_for_a_block(db: Reader, action: Action) -> None:
    """Raise a Refusal if the caller already blocks as many people as they may."""
    blocks = await block_list(db, action)
    if len(blocks.people) >= MOST_BLOCKS:
        raise Refusal(TOO_MANY_BLOCKS, most=MOST_BLOCKS)


async def _close_blocked_challenges(tx: Transaction, user_id: int, blocked_id: int) -> None:
    """Decline the open challenges to this person from whomever they have blocked, and withdraw theirs to that one."""
    for game in await matches.open_for(tx, user_id):
        if not isinstance(game, Challenge) or not game.opponent:
            continue
        if game.opponent.id == user_id and blocked_id in (EVERYBODY, game.challenger.id):
            await lifecycle.save(tx, game.closed(ChallengeStatus.DECLINED, tx.now), repaint_in=0)
        elif game.opponent.id == blocked_id:
            await lifecycle.save(tx, game.closed(ChallengeStatus.WITHDRAWN, tx.now), repaint_in=0)


async def _look_for_pairs_again(tx: Transaction, user_id: int) -> None:
    """Look for an opponent for each of this person's challenges to anyone, since a block may have kept one away."""
    for game in await matches.open_for(tx, user_id):
        if isinstance(game, Challenge) and not game.opponent:
            await pairing.look_for_pairs(tx, game.place)

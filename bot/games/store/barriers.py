"""Bans, blocks, and the limits on a challenge's pings.

A ban or a block of somebody who has erased their data holds a hash of their id, so look-ups try both.
"""

from collections.abc import Sequence
from typing import TypeAlias

from bot.core.people import Action, Erasure, Person
from bot.core.refusals import Refusal
from bot.games.model.refusals import BANNED, OPPONENT_BANNED
from bot.storage import keys, members
from bot.storage.backend import placeholders
from bot.storage.database import Reader, Transaction
from engine.cards import digest

SERVERS_WITH_BANS = "SELECT guild_id FROM bans"
EVERYBODY = 0  # stands for the blocked id, when a person blocks everybody
PING_SECONDS = 10 * 60
MOST_PINGED = 5  # different people, within that time
Blocks: TypeAlias = frozenset[frozenset[int]]  # pairs of people


async def is_banned(db: Reader, guild_id: int, user_id: int) -> bool:
    """Return whether this server has banned this person, even if they have erased their data since."""
    ids = await keys.ids_of(db, user_id)
    return bool(await db.fetch("SELECT 1 FROM bans WHERE user_id IN (?, ?) AND guild_id = ?", *ids, guild_id))


async def require_allowed(db: Reader, action: Action, opponent: Person | None = None) -> None:
    """Raise a Refusal if the caller or the opponent is banned here. Call it before a challenge is made or taken."""
    if await is_banned(db, action.guild_id, action.person.id):
        raise Refusal(BANNED)
    if opponent and await is_banned(db, action.guild_id, opponent.id):
        raise Refusal(OPPONENT_BANNED)


def not_banned(user_id: str, guild_id: str) -> str:
    """Return a condition in SQL: this person is not banned on this server. The ids are SQL too."""
    return f"NOT EXISTS (SELECT 1 FROM bans b WHERE b.user_id = {user_id} AND b.guild_id = {guild_id})"


async def banned_on(db: Reader, user_id: int) -> list[int]:
    """Return the ids of the servers that have banned this person."""
    sql = "SELECT DISTINCT guild_id FROM bans WHERE user_id IN (?, ?) ORDER BY guild_id"
    ids = await keys.ids_of(db, user_id)
    return [guild_id for (guild_id,) in await db.fetch(sql, *ids)]


async def ban(tx: Transaction, guild_id: int, user_id: int) -> None:
    await tx.execute("INSERT INTO bans VALUES (?, ?, 1) ON CONFLICT DO NOTHING", user_id, guild_id)


async def unban(tx: Transaction, guild_id: int, user_id: int) -> bool:
    """Lift a ban, and return whether there was one."""
    ids = await keys.ids_of(tx, user_id)
    return bool(await tx.execute("DELETE FROM bans WHERE user_id IN (?, ?) AND guild_id = ?", *ids, guild_id))


async def erase_bans(tx: Transaction, erasure: Erasure) -> None:
    """Move an erased person's bans from their id to their hashed id and to their alias.

    The hash keeps them banned if they come back. The alias would otherwise turn up among past champions.
    """
    copy = "INSERT INTO bans SELECT CAST(? AS BIGINT), guild_id, 1 FROM bans WHERE user_id = ? ON CONFLICT DO NOTHING"
    await tx.execute(copy, erasure.alias, erasure.user_id)
    await tx.execute(copy, erasure.hashed_id, erasure.user_id)
    await tx.execute("DELETE FROM bans WHERE user_id = ?", erasure.user_id)


async def block(tx: Transaction, user_id: int, blocked_id: int) -> None:
    await tx.execute("INSERT INTO blocks VALUES (?, ?)", user_id, blocked_id)


async def unblock(tx: Transaction, user_id: int, blocked_id: int) -> bool:
    """Lift a block, and return whether there was one."""
    ids = await keys.ids_of(tx, blocked_id)
    return bool(await tx.execute("DELETE FROM blocks WHERE user_id = ? AND blocked_id IN (?, ?)", user_id, *ids))


async def erase_blocks(tx: Transaction, erasure: Erasure) -> None:
    """Delete a person's own blocks, and move others' blocks of them to their hashed id."""
    await tx.execute("DELETE FROM blocks WHERE user_id = ?", erasure.user_id)
    copy = """
        INSERT INTO blocks SELECT user_id, CAST(? AS BIGINT) FROM blocks WHERE blocked_id = ? ON CONFLICT DO NOTHING
    """
    await tx.execute(copy, erasure.hashed_id, erasure.user_id)
    await tx.execute("DELETE FROM blocks WHERE blocked_id = ?", erasure.user_id)


async def has_ban_or_block(db: Reader, user_id: int) -> bool:
    """Return whether this id, unhashed, is banned anywhere, blocks anybody, or is blocked."""
    sql = "SELECT 1 FROM blocks WHERE user_id = ? OR blocked_id = ? UNION SELECT 1 FROM bans WHERE user_id = ?"
    return bool(await db.fetch(sql, user_id, user_id, user_id))


async def people_blocked_by(db: Reader, user_id: int, guild_id: int) -> list[Person]:
    """Return all whom this person blocks, `EVERYBODY` and the erased included, with any names on this server."""
    sql = f"""
        SELECT b.blocked_id, m.name FROM blocks b {members.join_profile("m", "b.blocked_id", "?")}
        WHERE b.user_id = ? ORDER BY b.blocked_id
    """
    return [Person(blocked_id, name or "") for blocked_id, name in await db.fetch(sql, guild_id, user_id)]


async def blocked_by(db: Reader, user_id: int) -> list[int]:
    """Return the ids that this person blocks. They may include `EVERYBODY`, and the hashed ids of erased people."""
    rows = await db.fetch("SELECT blocked_id FROM blocks WHERE user_id = ? ORDER BY blocked_id", user_id)
    return [blocked_id for (blocked_id,) in rows]


async def blockers_of(db: Reader, user_id: int) -> set[int]:
    """Return the ids of those who block this person in particular, and not by blocking everybody."""
    ids = await keys.ids_of(db, user_id)
    rows = await db.fetch("SELECT user_id FROM blocks WHERE blocked_id IN (?, ?)", *ids)
    return {blocker_id for (blocker_id,) in rows}


async def refuses(db: Reader, user_id: int, challenger_id: int) -> bool:
    """Return whether a person refuses this challenger's challenges, by blocking either them or everybody."""
    if EVERYBODY in await blocked_by(db, user_id):
        return True
    return await blocks_by_name(db, user_id, challenger_id)


async def blocks_by_name(db: Reader, user_id: int, other_id: int) -> bool:
    """Return whether a person blocks this other one in particular. A block of everybody does not count.

    Use it for a person's own challenge to anyone, which shows that they do want to play somebody.
    """
    blocked_ids = await blocked_by(db, user_id)
    if not blocked_ids:
        return False
    plain_id, hashed_id = await keys.ids_of(db, other_id)
    return plain_id in blocked_ids or hashed_id in blocked_ids


async def blocks_among(db: Reader, user_ids: Sequence[int]) -> Blocks:
    """Return the pairs of these people in which either blocks the other in particular.

    A block of everybody does not count, since these people have all asked for a game.
    """
    if not user_ids:
        return frozenset()
    sql = f"SELECT user_id, blocked_id FROM blocks WHERE user_id IN ({placeholders(len(user_ids))})"
    blocks = await db.fetch(sql, *user_ids)
    if not blocks:
        return frozenset()
    key = await keys.find(db, keys.Purpose.ERASURE)
    user_by_stored_id = {}
    for user_id in user_ids:
        for stored_id in keys.both_ids(key, user_id):
            user_by_stored_id[stored_id] = user_id
    pairs = set()
    for blocker_id, blocked_id in blocks:
        if blocked_id in user_by_stored_id:
            pairs.add(frozenset((blocker_id, user_by_stored_id[blocked_id])))
    return frozenset(pairs)


async def claim_ping(tx: Transaction, challenger_id: int, opponent_id: int) -> bool:
    """Return whether a new challenge may ping its opponent. If so, count the ping until the challenge is accepted.

    Within `PING_SECONDS` a challenger may ping each person once, and at most `MOST_PINGED` people.
    """
    challenger = _hashed(challenger_id)
    opponent = _hashed(opponent_id)
    await tx.execute("DELETE FROM pings WHERE challenger = ? AND pinged_at <= ?", challenger, tx.now - PING_SECONDS)
    rows = await tx.fetch("SELECT opponent FROM pings WHERE challenger = ?", challenger)
    pinged = [hashed_id for (hashed_id,) in rows]
    if opponent in pinged or len(pinged) >= MOST_PINGED:
        return False
    await tx.execute("INSERT INTO pings VALUES (?, ?, ?)", challenger, opponent, tx.now)
    return True


async def forget_ping(tx: Transaction, challenger_id: int, opponent_id: int) -> None:
    """Stop counting this challenger's ping of this opponent against the limits."""
    sql = "DELETE FROM pings WHERE challenger = ? AND opponent = ?"
    await tx.execute(sql, _hashed(challenger_id), _hashed(opponent_id))


async def forget_pings(tx: Transaction, before: float) -> None:
    """Delete the records of all pings from before that time."""
    await tx.execute("DELETE FROM pings WHERE pinged_at < ?", before)


def _hashed(user_id: int) -> int:
    """Return the 60-bit hash that the `pings` table holds in place of a user's id."""
    return int(digest(str(user_id))[:15], 16)

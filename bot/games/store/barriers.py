"""Who may not play, or not with whom: bans, blocks, and the limits on pings."""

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
EVERYBODY = 0  # as whom a person blocks
PING_SECONDS = 10 * 60
MOST_PINGED = 5  # different people, within that time
Blocks: TypeAlias = frozenset[frozenset[int]]  # pairs of people


async def is_banned(db: Reader, guild_id: int, user_id: int) -> bool:
    ids = await keys.ids_of(db, user_id)
    return bool(await db.fetch("SELECT 1 FROM bans WHERE user_id IN (?, ?) AND guild_id = ?", *ids, guild_id))


async def require_allowed(db: Reader, action: Action, opponent: Person | None = None) -> None:
    """Call it before anybody makes or takes a challenge."""
    for person, refusal in ((action.person, BANNED), (opponent, OPPONENT_BANNED)):
        if person and await is_banned(db, action.guild_id, person.id):
            raise Refusal(refusal)


def not_banned(user_id: str, guild_id: str) -> str:
    """Return a condition in SQL: this person is not banned on this server. The ids are SQL too."""
    return f"NOT EXISTS (SELECT 1 FROM bans b WHERE b.user_id = {user_id} AND b.guild_id = {guild_id})"


async def banned_on(db: Reader, user_id: int) -> list[int]:
    """Return the ids of the servers that have banned this person."""
    sql = "SELECT DISTINCT guild_id FROM bans WHERE user_id IN (?, ?) ORDER BY guild_id"
    return [guild_id for (guild_id,) in await db.fetch(sql, *await keys.ids_of(db, user_id))]


async def ban(tx: Transaction, guild_id: int, user_id: int) -> None:
    await tx.execute("INSERT INTO bans VALUES (?, ?, 1) ON CONFLICT DO NOTHING", user_id, guild_id)


async def unban(tx: Transaction, guild_id: int, user_id: int) -> bool:
    """Lift a ban, and return whether there was one."""
    ids = await keys.ids_of(tx, user_id)
    return bool(await tx.execute("DELETE FROM bans WHERE user_id IN (?, ?) AND guild_id = ?", *ids, guild_id))


async def erase_bans(tx: Transaction, erasure: Erasure) -> None:
    """Move a person's bans to their hashed id, and to their alias, or that would turn up among past champions."""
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
    """Return whether any ban or block holds this id as it is."""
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
    found = await db.fetch("SELECT blocked_id FROM blocks WHERE user_id = ? ORDER BY blocked_id", user_id)
    return [blocked_id for (blocked_id,) in found]


async def blockers_of(db: Reader, user_id: int) -> set[int]:
    """Return the ids of those who block this person by name."""
    found = await db.fetch("SELECT user_id FROM blocks WHERE blocked_id IN (?, ?)", *await keys.ids_of(db, user_id))
    return {blocker_id for (blocker_id,) in found}


async def refuses(db: Reader, user_id: int, challenger_id: int) -> bool:
    return EVERYBODY in await blocked_by(db, user_id) or await blocks_by_name(db, user_id, challenger_id)


async def blocks_by_name(db: Reader, user_id: int, other_id: int) -> bool:
    """For a person's own open challenge, which shows that they do want to play somebody."""
    blocked = await blocked_by(db, user_id)
    return bool(blocked) and any(each in blocked for each in await keys.ids_of(db, other_id))


async def blocks_among(db: Reader, user_ids: Sequence[int]) -> Blocks:
    """The pairs of whom either blocks the other by name, for people who have all asked for a game."""
    sql = f"SELECT user_id, blocked_id FROM blocks WHERE user_id IN ({placeholders(len(user_ids))})"
    if not user_ids or not (blocks := await db.fetch(sql, *user_ids)):
        return frozenset()
    key = await keys.find(db, keys.Purpose.ERASURE)
    named = {alias: user_id for user_id in user_ids for alias in keys.both_ids(key, user_id)}
    return frozenset(frozenset((user_id, named[blocked_id])) for user_id, blocked_id in blocks if blocked_id in named)


async def claim_ping(tx: Transaction, challenger_id: int, opponent_id: int) -> bool:
    """Whether a new challenge may ping. If so it counts against the limits, until it is accepted."""
    challenger, opponent = _hashed(challenger_id), _hashed(opponent_id)
    await tx.execute("DELETE FROM pings WHERE challenger = ? AND pinged_at <= ?", challenger, tx.now - PING_SECONDS)
    pinged = [each for (each,) in await tx.fetch("SELECT opponent FROM pings WHERE challenger = ?", challenger)]
    if opponent in pinged or len(pinged) >= MOST_PINGED:
        return False
    await tx.execute("INSERT INTO pings VALUES (?, ?, ?)", challenger, opponent, tx.now)
    return True


async def forget_ping(tx: Transaction, challenger_id: int, opponent_id: int) -> None:
    sql = "DELETE FROM pings WHERE challenger = ? AND opponent = ?"
    await tx.execute(sql, _hashed(challenger_id), _hashed(opponent_id))


async def forget_pings(tx: Transaction, before: float) -> None:
    await tx.execute("DELETE FROM pings WHERE pinged_at < ?", before)


def _hashed(user_id: int) -> int:
    return int(digest(str(user_id))[:15], 16)

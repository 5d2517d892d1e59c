"""The bot's own long-lived secrets. They are exported, and never shown or logged."""

import hmac
from enum import StrEnum

from bot.storage.database import Database, Reader, Transaction
from bot.storage.export import ExportRecord, Secret


class Purpose(StrEnum):
    DAILY = "daily"  # each day's deal follows from it, so a restored backup deals the same
    ERASURE = "erasure"  # never replaced: bans and blocks of erased people would stop working


def keyed_hash(key: str, text: str) -> str:
    return hmac.new(key.encode(), text.encode(), "sha256").hexdigest()


def erased_id(key: str, user_id: int) -> int:
    """What stands for an erased person in bans and blocks. It is negative, and so nobody's id."""
    return -1 - int(keyed_hash(key, str(user_id))[:15], 16)


async def find(db: Reader, purpose: Purpose) -> str | None:
    found = await db.fetch_one("SELECT secret FROM secret_keys WHERE purpose = ?", purpose.value)
    return found[0] if found else None


async def find_or_make(tx: Transaction, purpose: Purpose) -> str:
    return await find(tx, purpose) or await save(tx, purpose, tx.new_secret())


async def make_missing(db: Database) -> None:
    """At the start, so that a backup has them before anything rests on them."""
    async with db.transaction() as tx:
        for purpose in Purpose:
            await find_or_make(tx, purpose)


async def save(tx: Transaction, purpose: Purpose, secret: str) -> str:
    """In the place of any earlier one."""
    sql = "INSERT INTO secret_keys VALUES (?, ?) ON CONFLICT (purpose) DO UPDATE SET secret = excluded.secret"
    await tx.execute(sql, purpose.value, secret)
    return secret


async def ids_of(db: Reader, user_id: int) -> tuple[int, int]:
    return both_ids(await find(db, Purpose.ERASURE), user_id)


def both_ids(key: str | None, user_id: int) -> tuple[int, int]:
    """Return both ways in which a ban or a block may name a person: as they are, and as erased."""
    return user_id, erased_id(key, user_id) if key else user_id


class ExportedKey(ExportRecord, tag="key"):
    table = "secret_keys"
    purpose: Purpose
    secret: Secret

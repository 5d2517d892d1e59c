"""The bot's own long-lived secrets. They are exported, and never shown or logged."""

import hmac
from enum import StrEnum

from bot.storage.database import Database, Reader, Transaction
from bot.storage.export import ExportRecord, Secret


class Purpose(StrEnum):
    """What a secret key is for. The database holds one key for each purpose."""

    DAILY = "daily"  # each day's deal follows from it, so a restored backup deals the same
    ERASURE = "erasure"  # never replaced: bans and blocks of erased people would stop working


def keyed_hash(key: str, text: str) -> str:
    """Return the HMAC-SHA256 of a text under a key, in hexadecimal."""
    return hmac.new(key.encode(), text.encode(), "sha256").hexdigest()


def erased_id(key: str, user_id: int) -> int:
    """Return the number that stands for an erased person in bans and blocks. It is negative, and so nobody's id."""
    hashed = keyed_hash(key, str(user_id))
    return -1 - int(hashed[:15], 16)  # 60 bits, which fit a database's integer


async def find(db: Reader, purpose: Purpose) -> str | None:
    """Return the secret key for this purpose, or None if there is none yet."""
    row = await db.fetch_one("SELECT secret FROM secret_keys WHERE purpose = ?", purpose.value)
    return row[0] if row else None


async def find_or_make(tx: Transaction, purpose: Purpose) -> str:
    """Return the secret key for this purpose, first making and saving one if there is none."""
    secret = await find(tx, purpose)
    if secret:
        return secret
    return await save(tx, purpose, tx.new_secret())


async def make_missing(db: Database) -> None:
    """Make each secret key that does not exist yet.

    The bot does this as it starts, so that a backup has the keys before anything rests on them.
    """
    async with db.transaction() as tx:
        for purpose in Purpose:
            await find_or_make(tx, purpose)


async def save(tx: Transaction, purpose: Purpose, secret: str) -> str:
    """Save the secret key for this purpose in place of any earlier one, and return it."""
    sql = "INSERT INTO secret_keys VALUES (?, ?) ON CONFLICT (purpose) DO UPDATE SET secret = excluded.secret"
    await tx.execute(sql, purpose.value, secret)
    return secret


async def ids_of(db: Reader, user_id: int) -> tuple[int, int]:
    """Return both ids by which a ban or a block may name a person: their own, and the one they have once erased."""
    key = await find(db, Purpose.ERASURE)
    return both_ids(key, user_id)


def both_ids(key: str | None, user_id: int) -> tuple[int, int]:
    """Return a person's own id, and the id that bans and blocks have for them once they are erased.

    `key` is the erasure key. Without one nobody has been erased, and both ids are the person's own.
    """
    if not key:
        return user_id, user_id
    return user_id, erased_id(key, user_id)


class ExportedKey(ExportRecord, tag="key"):
    """A secret key, as a line of an export."""

    table = "secret_keys"
    purpose: Purpose
    secret: Secret

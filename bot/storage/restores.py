"""When the database was filled from a backup.

Whatever fell due between the backup and then was probably done by the database that was lost, so the bot says nothing
about it.
"""

from bot.storage.database import Reader, Transaction

_CLOCKS_DIFFER_SECONDS = 60  # between the machine that restores and the bot's


async def note(tx: Transaction) -> None:
    await tx.execute("DELETE FROM restores")
    await tx.execute("INSERT INTO restores VALUES (?)", tx.now)


async def restored_at(db: Reader) -> float:
    """Return the time, or 0 if there was no restore. One by a clock that was far ahead silences nothing."""
    found = await db.fetch_one(
        "SELECT restored_at FROM restores WHERE restored_at <= ?", db.now + _CLOCKS_DIFFER_SECONDS
    )
    return found[0] if found else 0

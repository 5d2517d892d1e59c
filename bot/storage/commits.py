"""Transactions that wait at the same moment share one commit, and so one sync of the disk."""

from itertools import zip_longest

from bot.storage.backend import Backend, Row, StorageError, Write


async def commit_together(backend: Backend, transactions: list[list[Write]]) -> list[Exception | None]:
    """Each lands whole and durably, or gets its error and leaves nothing."""
    try:
        async with backend.writer() as writer:
            for sql, rows in _merged(transactions):
                await writer.write(sql, rows)
    except Exception as error:
        if len(transactions) == 1 or isinstance(error, StorageError):
            return [error] * len(transactions)
        # One of them is at fault. Halving finds it, and the others still land.
        half = len(transactions) // 2
        return await commit_together(backend, transactions[:half]) + await commit_together(backend, transactions[half:])
    return [None] * len(transactions)


def _merged(transactions: list[list[Write]]) -> list[Write]:
    """Everybody's first writes, then everybody's second: each keeps its order, and equal SQL goes once."""
    writes = []
    for step in zip_longest(*transactions):
        rows_by_sql: dict[str, list[Row]] = {}
        for sql, rows in filter(None, step):
            rows_by_sql.setdefault(sql, []).extend(rows)
        writes += [Write(sql, rows) for sql, rows in rows_by_sql.items()]
    return writes

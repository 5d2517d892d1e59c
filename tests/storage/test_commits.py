"""Transactions are ordinary, though on SQLite those that wait together share a commit."""

import asyncio
import traceback
from contextlib import suppress

import pytest

from bot.storage.backend import BadStatement, StorageError
from tests.support.decks import LONG_GAME
from tests.support.marks import both_databases, on_postgres
from tests.support.stored import open_database


async def take(db, receipt, *, then=None):
    async with db.transaction() as tx:
        await tx.execute("INSERT INTO receipts VALUES (?, 0)", receipt)
        if then:
            await then(tx)


async def taken(db):
    return [receipt for (receipt,) in await db.read().fetch("SELECT interaction_id FROM receipts ORDER BY 1")]


@both_databases
async def test_a_read_sees_its_own_transactions_writes_and_nobody_else_does(address):
    async def look(tx):
        assert len(await tx.fetch("SELECT * FROM receipts")) == 1
        assert await taken(db) == []

    async with open_database(address) as db:
        await take(db, 1, then=look)
        assert await taken(db) == [1]


async def test_waiting_transactions_share_a_commit_and_one_that_fails_spoils_no_other(address):
    async def refuse(tx):
        raise ValueError

    async def be_cancelled(tx):
        asyncio.current_task().cancel()
        await tx.fetch("SELECT 1")

    async with open_database(address) as db:
        statements = []
        await db.backend._writing.raw.set_trace_callback(statements.append)
        ways = take(db, 1), take(db, 2, then=refuse), take(db, 1), take(db, 3, then=be_cancelled), take(db, 4)
        results = await asyncio.gather(*ways, return_exceptions=True)
        assert [each is None for each in results] == [True, False, False, False, True]
        assert await taken(db) == [1, 4]
        assert statements.count("COMMIT") == 1


@pytest.mark.parametrize("statement", ["INSERT INTO receipts VALUES (?, 0)", "ROLLBACK TO SAVEPOINT turn"])
async def test_one_that_is_cancelled_at_its_savepoint_spoils_no_other(address, monkeypatch, statement):
    async def refuse(tx):
        raise ValueError

    async with open_database(address) as db:
        async with db.backend.writer() as writer:
            execute = type(writer).execute

        async def cancelling(connection, sql, *args):
            if sql == statement and args in ((), (2,)):
                second.cancel()
            return await execute(connection, sql, *args)

        monkeypatch.setattr(type(writer), "execute", cancelling)
        first, second, third = map(asyncio.create_task, (take(db, 1), take(db, 2, then=refuse), take(db, 3)))
        await asyncio.gather(first, third)
        assert second.cancelled()
        assert await taken(db) == [1, 3]


async def test_when_the_database_fails_nobody_in_that_commit_hears_of_success(address):
    async def fail(tx):
        await tx.execute("ROLLBACK")  # as SQLite does by itself when the disk is full
        raise StorageError

    async with open_database(address) as db:
        results = await asyncio.gather(take(db, 1), take(db, 2, then=fail), take(db, 3), return_exceptions=True)
        for result in results:
            assert isinstance(result, StorageError)
        await take(db, 4)
        assert await taken(db) == [4]


@both_databases
async def test_a_refusal_waits_until_what_it_saw_is_safe(address):
    async def refuse():
        with suppress(ValueError):
            async with db.transaction():
                raise ValueError
        return await taken(db)

    async with open_database(address) as db:
        assert await asyncio.gather(take(db, 1), refuse()) == [None, [1]]


@both_databases
@pytest.mark.parametrize(
    ("sql", "row", "cause"),
    [
        ("INSRET INTO guilds VALUES (?, ?)", (1, "s3cret"), "INSRET"),
        ("INSERT INTO guilds (guild_id, setings) VALUES (?, ?)", (1, "s3cret"), "setings"),
        ("INSERT INTO guilds (guild_id, settings) VALUES (?, ?)", ("s3cret",), "2"),
        ("INSERT INTO guilds (guild_id, settings) VALUES (?, ?)", (["s3cret"], ""), "list|does not fit"),
        ("INSERT INTO members (user_id, guild_id, name) VALUES (1, ?, ?)", (None, "s3cret"), "guild_id"),
    ],
    ids=["syntax", "column", "too few values", "wrong type", "null"],
)
async def test_a_bad_statement_is_a_bug_of_its_own_transaction_only(address, sql, row, cause):
    async with open_database(address) as db:
        bad = asyncio.create_task(take(db, 9, then=lambda tx: tx.execute(sql, *row)))
        await asyncio.gather(*(take(db, receipt) for receipt in range(4)))
        with pytest.raises(BadStatement, match=cause) as caught:
            await bad
        assert await taken(db) == [0, 1, 2, 3]
    assert "s3cret" not in "".join(traceback.format_exception(caught.value))


@pytest.mark.logs_error
async def test_a_player_hears_of_a_bad_statement_as_a_bug(live, caplog):
    async with live.db.transaction() as tx:
        await tx.execute("DROP TABLE bans")
    assert "Something went wrong on my side" in (await live.run(live.ann, "challenge")).text
    assert "no such table: bans" in caplog.text


@both_databases
@pytest.mark.slow
async def test_fifty_opponents_of_one_player_resign_at_once(live, rig):
    rig(*[LONG_GAME] * 50)
    await live.restart(pictures=False)
    tables = [(live.guild.member(f"Rival {number}"), live.guild.channel()) for number in range(50)]
    boards = await asyncio.gather(*(live.deal(rival, live.ann, channel) for rival, channel in tables))
    seated = zip(boards, tables, strict=True)
    await asyncio.gather(*(live.flip_rounds(board, (rival, live.ann), 2) for board, (rival, _) in seated))
    await asyncio.gather(*(live.answer(rival.slash(channel, "resign")) for rival, channel in tables))
    assert [game["status"] for game in await live.export("game")] == ["finished"] * 50
    assert "**50** wins" in (await live.run(live.ann, "stats")).text


@on_postgres
async def test_two_processes_that_read_and_then_write_lose_no_update(address):
    async def count(db):
        async with db.transaction() as tx:
            [(so_far,)] = await tx.fetch("SELECT COUNT(*) FROM receipts")
            await tx.execute("INSERT INTO receipts VALUES (?, 0)", so_far)

    async with open_database(address) as first, open_database(address) as second:
        await asyncio.gather(*map(count, (first, second) * 25))
        assert await taken(first) == list(range(50))

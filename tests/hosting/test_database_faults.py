"""Poolers, broken connections, read-only spells and locks, as a player meets them."""

import asyncio
import sqlite3
from contextlib import asynccontextmanager, closing

import pytest

from bot.storage import database
from bot.storage.backend import StorageError
from bot.storage.postgres import connection as postgres
from bot.storage.postgres import locks
from tests.standin import until
from tests.support.decks import LONG_GAME
from tests.support.marks import through
from tests.support.stored import open_database
from tests.support.texts import TEXTS
from tests.support.timeouts import shorten_timeouts


@pytest.fixture
async def half_flipped(live, rig):
    """Deal a game in which Ann has flipped, so that Bob's flip will finish the first round."""
    rig(LONG_GAME)
    await live.press(live.ann, await live.deal(), "Flip")


@pytest.fixture
def impatient(half_flipped, monkeypatch):
    shorten_timeouts(monkeypatch, 0.5)
    monkeypatch.setattr(locks, "ORPHAN_SECONDS", 0.3)


@pytest.fixture(autouse=True)
def watchful(monkeypatch):
    monkeypatch.setattr(postgres, "_LOOK_FOR_ORPHANS_SECONDS", 0.1)


async def flip(live):
    return (await live.run(live.bob, "flip")).text


async def flips_stored(live):
    game = await live.game()
    return 2 * game["rounds_played"] + (game["flipped"] is not None)


@through("pooler")
async def test_thirty_games_and_their_backup_through_a_pooler(live, address, cli, tmp_path, postgres_server):
    await live.restart(pictures=False)
    tables = [(live.guild.member("Ann"), live.guild.member("Bob"), live.guild.channel()) for _ in range(30)]
    results = await asyncio.gather(*(live.win(*table) for table in tables))
    assert len(results) == 30
    for result in results:
        assert "Rematch" in result.buttons

    exported = await cli("export", DATABASE_URL=address)
    (tmp_path / "backup").write_text(exported.out)
    copy = address.rpartition("/")[0] + "/" + postgres_server.new_database().rpartition("/")[2]
    assert (await cli("import", "backup", DATABASE_URL=copy)).out == "Imported 30 games.\n"
    assert await cli("export", DATABASE_URL=copy) == exported


@through("pooler")
async def test_nothing_is_left_in_a_poolers_sessions(live):
    await live.deal()
    await live.export()
    for _ in range(2):  # one for each session
        assert await live.db.backend.fetch("SELECT name FROM pg_prepared_statements") == []


@through("proxy")
async def test_a_direct_commit_takes_a_trip_to_begin_one_for_each_statement_and_one_to_end(address, proxy, monkeypatch):
    monkeypatch.setattr(postgres, "_LOOK_FOR_ORPHANS_SECONDS", 60)
    async with open_database(address) as db:
        for receipt in (1, 2):  # the first prepares the statement
            proxy.sent.clear()
            async with db.transaction() as tx:
                await tx.execute("INSERT INTO receipts VALUES (?, 0)", receipt)
        assert len(proxy.sent) == 3


@through("proxy", "proxy and pooler")
@pytest.mark.parametrize("bot_hears", ["reset", "nothing"])
async def test_a_move_whose_commit_landed_unanswered_is_shown(live, impatient, proxy, bot_hears):
    proxy.break_at("COMMIT\0", arrives=True, bot_hears=bot_hears)
    assert "Round 1" in await flip(live)
    assert await flips_stored(live) == 2


@through("proxy", "proxy and pooler")
async def test_a_move_whose_commit_never_arrived_did_not_count_and_the_next_does(live, impatient, proxy):
    proxy.break_at("COMMIT\0", arrives=False, bot_hears="reset")
    assert await flip(live) == TEXTS.NOT_SAVED
    assert await flips_stored(live) == 1
    assert "Round 1" in await flip(live)


@through("proxy")
async def test_a_commit_that_is_still_on_its_way_is_waited_for(live, impatient, proxy, admin):
    await admin.execute("""
        CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(0.4); RETURN NULL; END';
        CREATE CONSTRAINT TRIGGER slow_disk AFTER INSERT ON receipts INITIALLY DEFERRED
            FOR EACH ROW EXECUTE FUNCTION dawdle()
    """)
    proxy.break_at("COMMIT\0", arrives=True, bot_hears="reset")
    assert "Round 1" in await flip(live)


@through("proxy")
async def test_if_the_database_cannot_be_asked_the_player_hears_that_it_may_have_counted(
    live, impatient, proxy, monkeypatch
):
    monkeypatch.setattr(database, "DOUBT_SECONDS", 0.7)
    proxy.break_at("COMMIT\0", arrives=True, bot_hears="nothing", everything=True)
    answer = await live.run(live.bob, "flip")
    assert answer.text == TEXTS.MAYBE_SAVED
    assert answer.private
    proxy.silent = False
    assert await flips_stored(live) == 2


@through("proxy")
async def test_a_move_that_counted_is_shown_though_the_database_fails_right_after(live, impatient, proxy, monkeypatch):
    @asynccontextmanager
    async def then_silence(*args, **options):
        async with transaction(*args, **options) as tx:
            yield tx
        proxy.silent = True

    transaction = live.db.transaction
    with monkeypatch.context() as patch:
        patch.setattr(live.db, "transaction", then_silence)
        answer = await live.bob.slash(live.channel, "flip")
    proxy.silent = False
    assert "Round 1" in answer.message.text


@through("proxy")
async def test_a_writer_cut_off_within_a_statement_is_ended(address, proxy, monkeypatch, caplog):
    """The server's own time-out does not run there."""
    monkeypatch.setattr(locks, "ORPHAN_SECONDS", 0.2)
    async with open_database(address) as db:
        proxy.break_at("INSERT INTO receipts", arrives=True, bot_hears="reset")
        with pytest.raises(StorageError):
            await db.try_a_write()
        await db.try_a_write()
        await until(lambda: "Ended a session" in caplog.text)  # the write may be over before that is logged


@through("postgres")
async def test_a_start_gets_past_the_orphan_of_an_earlier_process(address, admin, monkeypatch):
    monkeypatch.setattr(locks, "ORPHAN_SECONDS", 0.2)
    await admin.execute(locks.begin(long=True))
    async with open_database(address) as db:
        await db.try_a_write()
    assert admin.is_closed()


@through("postgres", "pooler")
async def test_the_first_move_after_a_read_only_spell_counts(live, half_flipped, admin, address, cli):
    name = await admin.fetchval("SELECT current_database()")
    await admin.execute(f"ALTER DATABASE {name} SET default_transaction_read_only = on")
    others = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = $1 AND pid <> pg_backend_pid()"
    while await admin.fetch(others, name):  # noqa: ASYNC110
        await asyncio.sleep(0.02)
    assert await flip(live) == TEXTS.NOT_SAVED
    assert "it is read-only" in (await cli("doctor", DATABASE_URL=address)).err
    assert await flips_stored(live) == 1  # which leaves a read-only session open

    await admin.execute(f"ALTER DATABASE {name} RESET default_transaction_read_only")
    assert "Round 1" in await flip(live)


@pytest.fixture
def lock(address):
    with closing(sqlite3.connect(address, isolation_level=None)) as connection:
        yield connection


async def test_with_the_database_locked_each_action_waits_its_own_time_from_when_it_came(
    live, half_flipped, lock, monkeypatch
):
    shorten_timeouts(monkeypatch, 1)
    lock.execute("BEGIN IMMEDIATE")
    early = [live.bob.slash(live.channel, "flip") for _ in range(8)]
    await asyncio.sleep(0.9)
    late = live.bob.slash(live.channel, "flip")
    await asyncio.gather(*early)
    lock.rollback()
    assert [each.message.text for each in early] == [TEXTS.NOT_SAVED] * 8
    assert "Round 1" in (await live.answer(late)).text
    assert await flips_stored(live) == 2


@through("postgres")
@pytest.mark.parametrize(
    "locking",
    [locks.begin(long=True).rpartition("; ")[2], "LOCK matches IN EXCLUSIVE MODE", "LOCK matches"],
    ids=["the write lock", "a table", "even reads"],
)
async def test_actions_do_not_wait_in_turn_for_postgres_either(live, half_flipped, admin, monkeypatch, locking):
    shorten_timeouts(monkeypatch, 0.4)
    await admin.execute(f"BEGIN; {locking}")
    asked = [live.bob.slash(live.channel, "flip") for _ in range(8)]
    # Had they waited in turn, the lock would be gone before the last one's turn, and that one would count.
    await asyncio.wait([asyncio.ensure_future(each) for each in asked], timeout=2)
    await admin.execute("ROLLBACK")
    assert [(await live.answer(each)).text for each in asked] == [TEXTS.NOT_SAVED] * 8
    assert "Round 1" in await flip(live)

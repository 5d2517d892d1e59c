"""On PostgreSQL a transaction waits only for those that hold one of its scopes, or all of them."""

import asyncio

import pytest

from bot.core.people import NO_SERVER
from bot.features.rankings import store as rankings
from bot.storage.postgres.pool import POOL_SIZE
from tests.support.decks import CHALLENGER_WINS, LONG_GAME
from tests.support.marks import both_databases, on_postgres
from tests.support.stored import open_database, stored_career

LONG_ENOUGH = 0.3  # for a transaction that nothing holds up


async def hold(db, *scopes):
    async with db.transaction(*scopes) as tx:
        await tx.fetch("SELECT 1")


@on_postgres
@pytest.mark.parametrize(
    ("held", "asked"), [((7,), (7,)), ((7, 9), (8, 9)), ((), (7,)), ((7,), ()), ((7,), (8, NO_SERVER))], ids=str
)
async def test_a_transaction_waits_for_one_that_shares_a_scope_or_names_none(address, held, asked):
    async with open_database(address) as first, open_database(address) as second:
        async with first.transaction(*held):
            waiting = asyncio.create_task(hold(second, *asked))
            await asyncio.wait([waiting], timeout=LONG_ENOUGH)
            assert not waiting.done()
        await waiting


@on_postgres
async def test_a_crowd_that_waits_for_one_server_holds_up_no_other(address):
    async with open_database(address) as db:
        async with db.transaction(7):
            crowd = [asyncio.create_task(hold(db, 7)) for _ in range(3 * POOL_SIZE)]
            await hold(db, 8)
            assert not any(each.done() for each in crowd)
        await asyncio.gather(*crowd)


@on_postgres
async def test_scopes_named_in_opposite_orders_do_not_deadlock(address):
    async def count(db, *scopes):
        async with db.transaction(*scopes) as tx:
            so_far = await tx.fetch_number("SELECT COUNT(*) FROM receipts")
            await tx.execute("INSERT INTO receipts VALUES (?, 0)", so_far)

    async with open_database(address) as first, open_database(address) as second:
        await asyncio.gather(*(each for _ in range(25) for each in (count(first, 7, 8), count(second, 8, 7))))
        assert await first.read().fetch_number("SELECT COUNT(*) FROM receipts") == 50


@pytest.fixture
async def installed(live):
    live.discord.user_install = True
    await live.restart(pictures=False)
    live.ann.install()


@on_postgres
async def test_games_elsewhere_go_on_while_a_server_and_a_chat_are_held(live, installed, rig):
    rig(LONG_GAME, LONG_GAME)
    places = live.discord.guild().channel(), live.discord.dm(live.ann, live.bob)
    boards = [await live.deal(channel=place) for place in places]
    other_chat = live.discord.dm(live.ann, live.cy)
    async with live.db.transaction(live.guild.id, other_chat.id):
        for board in boards:
            assert "Ann flips" in (await live.press(live.ann, board, "Flip")).text


@on_postgres
async def test_games_that_end_together_in_different_chats_all_reach_one_career(live, installed, rig, monkeypatch):
    async def read_slowly(*args):
        found = await careers(*args)
        await asyncio.sleep(0.05)
        return found

    rig(*[CHALLENGER_WINS] * 4)
    rivals = [live.discord.person("Rival") for _ in range(4)]
    boards = [await live.deal(live.ann, rival, live.discord.dm(live.ann, rival)) for rival in rivals]
    for board in boards:
        await live.press(live.ann, board, "Flip")
    careers = rankings.careers
    monkeypatch.setattr(rankings, "careers", read_slowly)
    await asyncio.gather(*(rival.click(board, "Flip") for rival, board in zip(rivals, boards, strict=True)))
    assert (await stored_career(live.db, NO_SERVER, live.ann.id)).score.wins == 4


@both_databases
async def test_a_game_closes_its_players_search_on_another_server(live):
    search = await live.run(live.ann, "challenge", live.discord.guild().channel())
    await live.deal()
    await live.wait(0)
    assert "Accept" not in search.buttons

"""`servers` and `forget`, beside a running bot."""

import asyncio
import io
import json
from pathlib import Path
from subprocess import PIPE

import pytest

from bot.models.champions import Holder
from bot.storage import schema, servers
from tests.conftest import both_databases
from tests.standin import until

# Receipts are bare ids of interactions, which the bot drops after 20 minutes. Blocks, pings and the daily deal
# span servers.
OF_NO_SERVER = {schema.LEDGER, "registered_commands", "receipts", "blocks", "pings", "daily_deals", "daily_tickets"}


@pytest.fixture
def operate(cli, database_url):
    return lambda *argv: cli(*argv, DATABASE_URL=database_url)


async def contents(live):
    """Every table that the database itself lists, so that a new one cannot be overlooked."""
    if isinstance(live.address, Path):
        catalogue = "SELECT name FROM sqlite_master WHERE type = 'table'"
    else:
        catalogue = "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"
    fetch = live.db.backend.fetch
    tables = {name for (name,) in await fetch(catalogue)} - OF_NO_SERVER
    return {name: {tuple(row) for row in await fetch(f"SELECT * FROM {name}")} for name in tables}


async def is_empty(live):
    assert {name: rows for name, rows in (await contents(live)).items() if rows} == {}
    return True


async def fill(live, guild, name):
    """Something in every table. Returns the board of a game in play."""
    first, second = guild.member(f"{name} One"), guild.member(f"{name} Two")
    await live.run(live.mod, "settings", guild.channel(), turn_seconds=300, announcements=guild.channel())
    async with live.db.writing() as tx:
        tx.champions.add_holder(guild.id, Holder(role_id=1, user_id=first.id), given=True)
    await live.press(live.mod, await live.run(live.mod, "moderate reset", guild.channel()), "Reset")
    await live.run(live.mod, "moderate ban", guild.channel(), player=live.cy)
    await live.win(first, second, guild.channel())
    await live.deal(first, second, channel := guild.channel(), mode="tactics")
    await live.run(second, "resign", channel)
    await live.run(first, "daily", guild.channel())
    await live.run(first, "tournament", guild.channel())
    channel = guild.channel()
    board = await live.deal(first, second, channel)
    refusal = live.discord.fail("POST", "/callback", code=10062)  # so that an answer is still expected
    first.slash(channel, "status")
    await until(lambda: not refusal.times)
    await live.settle()
    return first, board


@both_databases
async def test_servers_are_listed(live, operate):
    assert (await operate("servers")).out == "Nothing is stored about any server.\n"
    assert json.loads((await operate("servers", "--json")).out) == []
    quiet = live.discord.guild()
    await live.run(live.mod, "settings", quiet.channel(), pictures=False)
    await live.win(live.ann, live.bob)
    await live.wait(120)
    await live.deal(live.ann, live.cy)

    assert json.loads((await operate("servers", "--json")).out) == [
        {"id": str(live.guild.id), "games": 2, "in_play": 1, "players": 3, "last_activity": "2027-03-10T12:02:00Z"},
        {"id": str(quiet.id), "games": 0, "in_play": 0, "players": 0, "last_activity": None},
    ]
    assert [line.split() for line in (await operate("servers")).out.splitlines()[1:]] == [
        [str(live.guild.id), "2", "1", "3", "2027-03-10", "12:02"],
        [str(quiet.id), "0", "0", "0", "none"],
    ]


@both_databases
async def test_forget_leaves_nothing_of_one_server_and_all_of_another(live, operate):
    stayer, staying_board = await fill(live, live.discord.guild(), "Staying")
    before = await contents(live)
    leaver, board = await fill(live, live.guild, "Leaving")
    untouched = [name for name, rows in (await contents(live)).items() if rows == before[name]]
    assert untouched == [], "let `fill` write to it, or add it to OF_NO_SERVER"

    ran = await operate("forget", live.guild.id, "--yes")
    assert ran == (0, f"Forgot server {live.guild.id} (games: 4, in play: 2, players: 3).\n", "")
    assert await contents(live) == before
    if isinstance(live.address, Path):
        # Not read here: closing a file drops this process's locks on it, which are the running bot's.
        reader = await asyncio.create_subprocess_exec("cat", *live.address.parent.glob("war.db*"), stdout=PIPE)
        files, _ = await reader.communicate()
        traces = [b"Leaving", *(each.to_bytes(8) for each in (live.guild.id, board.channel.id, leaver.id))]
        assert ([each for each in traces if each in files], b"Staying" in files) == ([], True)

    assert (await live.press(leaver, board, "Flip")).private
    assert not (await live.press(stayer, staying_board, "Flip")).private


@both_databases
@pytest.mark.parametrize("move", ["flip", "resign", "accept", "join"])
async def test_a_move_under_way_brings_nothing_back(live, operate, monkeypatch, move):
    board = await live.deal()
    offer = await live.run(live.ann, "challenge", live.guild.channel(), opponent=live.cy)
    sign_up = await live.run(live.ann, "tournament", live.guild.channel())
    commit = live.db._commits.add

    async def forget_first(writes, began):
        monkeypatch.setattr(live.db._commits, "add", commit)
        assert (await operate("forget", live.guild.id, "--yes")).status == 0
        await commit(writes, began)

    monkeypatch.setattr(live.db._commits, "add", forget_first)
    moves = {
        "flip": lambda: live.ann.click(board, "Flip"),
        "resign": lambda: live.ann.slash(live.channel, "resign"),
        "accept": lambda: live.cy.click(offer, "Accept"),
        "join": lambda: live.cy.click(sign_up, "Join"),
    }
    await live.answer(moves[move]())
    await live.wait(60)
    assert await is_empty(live)


@both_databases
async def test_a_note_under_way_brings_nothing_back(live, operate, monkeypatch):
    board, note = await live.deal(), live.bot.services.boards.shown

    async def forget_first(*args, **options):
        assert (await operate("forget", live.guild.id, "--yes")).status == 0
        await note(*args, **options)

    monkeypatch.setattr(live.bot.services.boards, "shown", forget_first)
    await live.press(live.ann, board, "Flip")
    assert await is_empty(live)


@both_databases
async def test_forget_is_all_or_nothing(live, operate, monkeypatch):
    await live.win(live.ann, live.bob)
    before = await contents(live)
    monkeypatch.setattr(servers, "_FORGET", (*servers._FORGET, "DELETE FROM nowhere WHERE guild_id = ?"))
    assert (await operate("forget", live.guild.id, "--yes")).complains_of("cannot use")
    assert await contents(live) == before


class Terminal(io.StringIO):
    def isatty(self):
        return True


async def test_forget_asks_first(live, operate, monkeypatch):
    await live.deal()
    before = await contents(live)
    monkeypatch.setattr("sys.stdin", io.StringIO("y\n"))
    assert (await operate("forget", live.guild.id)).complains_of("no terminal", "--yes")
    for answer in ("n\n", "\n", ""):
        monkeypatch.setattr("sys.stdin", Terminal(answer))
        assert (await operate("forget", live.guild.id)).complains_of("in play: 1", "[y/N]", "nothing was deleted")
    assert await contents(live) == before

    monkeypatch.setattr("sys.stdin", Terminal("Y\n"))
    assert (await operate("forget", live.guild.id)).status == 0
    assert await is_empty(live)
    assert (await operate("forget", live.guild.id)).complains_of("holds nothing", "casualty-war servers")


async def test_traces_that_a_reader_keeps_in_the_log_are_reported(live, operate, monkeypatch):
    monkeypatch.setattr(servers, "PATIENCE_SECONDS", 0.5)
    await live.deal()
    async with live.db.backend.snapshot() as backup:
        await backup.fetch("SELECT * FROM members")
        assert (await operate("forget", live.guild.id, "--yes")).complains_of("traces may remain", "VACUUM")
    assert await is_empty(live)


async def test_mistakes_make_no_database(cli, tmp_path):
    for text in ("Cards", "0", "9" * 19):
        assert (await cli("forget", text)).complains_of("server's id")
    assert (await cli("forget", 1, "--yes")).complains_of("no such file")
    assert (await cli("servers")).complains_of("no such file")
    assert list(tmp_path.iterdir()) == []

"""`servers` and `forget`. Beside a running bot, `forget` is tried on PostgreSQL."""

import io
import json
import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

from bot.features.servers import forget
from bot.storage import schema
from bot.storage.sqlite import connection as sqlite
from bot.storage.sqlite import files
from tests.standin import until
from tests.storage.contents import all_rows
from tests.support.command_line import Terminal
from tests.support.marks import both_databases, on_postgres
from tests.support.races import at_once, cut_short, either_order
from tests.support.stored import as_export

# Receipts are bare ids of interactions, which the bot drops after 20 minutes. Blocks, pings and the daily deal
# span servers.
OF_NO_SERVER = {
    "erasures",
    "restores",
    *(schema.LEDGER, "registered_commands", "secret_keys"),
    *("receipts", "blocks", "pings", "daily_deals", "daily_tickets"),
}


async def contents(live):
    return {name: rows for name, rows in (await all_rows(live.address)).items() if name not in OF_NO_SERVER}


async def is_empty(live):
    assert {name: rows for name, rows in (await contents(live)).items() if rows} == {}
    return True


async def fill(live, guild, name):
    """Put something of this server's in every table, and return the board of a game in play."""
    first = guild.member(f"{name} One")
    second = guild.member(f"{name} Two")
    news = guild.channel()
    await live.run(live.mod, "settings", guild.channel(), turn_seconds=300, announcements=news, daily_channel=news)
    async with live.db.transaction() as tx:
        await tx.execute("INSERT INTO crownings VALUES (?, 'en-US', 202703, '', NULL) ON CONFLICT DO NOTHING", guild.id)
        await tx.execute("INSERT INTO role_holders VALUES (?, 1, ?, TRUE)", guild.id, first.id)
        await tx.execute("INSERT INTO daily_post_messages VALUES (?, 1, 1, 1, TRUE, '', 0)", guild.id)
        await tx.execute("INSERT INTO departures VALUES (?, ?)", guild.id, live.clock.now())
    await live.press(live.mod, await live.run(live.mod, "moderate reset", guild.channel()), "Reset")
    await live.run(live.mod, "moderate ban", guild.channel(), player=live.cy)
    await live.win(first, second, guild.channel())
    await live.win(first, gone := guild.member("Gone"), guild.channel())
    await live.erase_id(gone.id)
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

    listed = json.loads((await operate("servers", "--json")).out)
    assert [each.pop("departed_at") for each in listed] == [None, None]
    assert listed == [
        {"id": str(live.guild.id), "games": 2, "in_play": 1, "players": 3, "last_activity": "2027-03-10T12:02:00Z"},
        {"id": str(quiet.id), "games": 0, "in_play": 0, "players": 0, "last_activity": None},
    ]
    assert [line.split() for line in (await operate("servers")).out.splitlines()[1:]] == [
        [str(live.guild.id), "2", "1", "3", "2027-03-10", "12:02"],
        [str(quiet.id), "0", "0", "0", "none"],
    ]


@both_databases
@pytest.mark.slow
async def test_forget_leaves_nothing_of_one_server_and_all_of_another(live, operate):
    stayer, staying_board = await fill(live, live.discord.guild(), "Staying")
    before = await contents(live)
    leaver, board = await fill(live, live.guild, "Leaving")
    untouched = [name for name, rows in (await contents(live)).items() if rows == before[name]]
    assert untouched == [], "let `fill` write to it, or add it to OF_NO_SERVER"

    await live.stop()
    ran = await operate("forget", live.guild.id, "--yes")
    assert ran == (0, f"Forgot server {live.guild.id} (games: 5, in play: 2, players: 3).\n", "")
    assert await contents(live) == before
    if isinstance(live.address, Path):
        on_disk = b"".join(each.read_bytes() for each in live.address.parent.glob("war.db*"))
        traces = [b"Leaving", *(each.to_bytes(8) for each in (live.guild.id, board.channel.id, leaver.id))]
        assert [each for each in traces if each in on_disk] == []
        assert b"Staying" in on_disk

    await live.start()
    assert (await live.press(leaver, board, "Flip")).private
    assert not (await live.press(stayer, staying_board, "Flip")).private


@on_postgres
@pytest.mark.parametrize("move", ["flip", "resign", "accept", "join"])
@either_order
async def test_a_move_under_way_brings_nothing_back(live, operate, move, order):
    board = await live.deal()
    offer = await live.run(live.ann, "challenge", live.guild.channel(), opponent=live.cy)
    sign_up = await live.run(live.ann, "tournament", live.guild.channel())
    moves = {
        "flip": lambda: live.ann.click(board, "Flip"),
        "resign": lambda: live.ann.slash(live.channel, "resign"),
        "accept": lambda: live.cy.click(offer, "Accept"),
        "join": lambda: live.cy.click(sign_up, "Join"),
    }
    await at_once(live, order, moves[move], partial(operate, "forget", live.guild.id, "--yes"))
    await live.wait(60)
    assert await is_empty(live)


@on_postgres
async def test_a_note_under_way_brings_nothing_back(live, operate, monkeypatch):
    board = await live.deal()
    send = live.bot.replies.send

    async def forget_first(*args, **options):
        assert (await operate("forget", live.guild.id, "--yes")).status == 0
        return await send(*args, **options)

    monkeypatch.setattr(live.bot.replies, "send", forget_first)
    await live.press(live.ann, board, "Flip")
    assert await is_empty(live)


async def test_forgetting_that_is_cut_short_is_finished_by_the_bot(live, monkeypatch):
    for _ in range(3):
        await live.win(live.ann, live.bob)
    monkeypatch.setattr("bot.features.servers.store._GAMES_AT_ONCE", 1)
    await cut_short(forget(live.db, live.guild.id), live, once="SELECT 1 FROM timers WHERE kind = 'forget'")
    assert await live.export("game")
    await live.wait(10)
    assert await is_empty(live)


async def test_forget_asks_first(live, operate, monkeypatch):
    await live.deal()
    await live.stop()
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
    monkeypatch.setattr(sqlite, "TIMEOUT_SECONDS", 0.5)
    await live.deal()
    await live.stop()
    with closing(sqlite3.connect(f"file:{live.address}?mode=ro", uri=True)) as backup:
        backup.executescript("BEGIN; SELECT * FROM members")
        assert (await operate("forget", live.guild.id, "--yes")).complains_of("traces may remain", "nobody is reading")
    assert await is_empty(live)


async def test_mistakes_make_no_database(cli, tmp_path):
    for text in ("Cards", "0", "9" * 19):
        assert (await cli("forget", text)).complains_of("server's id")
    assert (await cli("forget", 1, "--yes")).complains_of("no such file")
    for argv in (["servers"], ["forget", "--departed", 0], ["erase", 1, "--yes"], ["replace-daily-key"], ["backup"]):
        assert (await cli(*argv)).complains_of(f"{tmp_path / 'casualty-war.db'}: there is no such file")
    for argv in ([], [1, "--departed", 1], ["--departed", "-1"], ["--departed", "soon"]):
        assert (await cli("forget", *argv)).complains_of("--departed")
    assert (await cli("erase", "Ann")).complains_of("Copy User ID")
    assert list(tmp_path.iterdir()) == []


async def test_where_no_bot_can_be_running_forget_rewrites_the_file(operate, address, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "allows_several_writers", lambda: False)
    members = [{"kind": "member", "user_id": each, "guild_id": 5, "name": "Somebody" * 4} for each in range(1, 2001)]
    (tmp_path / "export").write_text(as_export(members))
    await operate("import", "export")
    before = address.stat().st_size
    await operate("forget", 5, "--yes")
    assert address.stat().st_size < before

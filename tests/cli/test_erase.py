"""`erase`: the operator's way to do what /privacy does."""

import io
import logging
from pathlib import Path

import pytest

from bot.storage import keys
from tests.storage.contents import all_rows
from tests.support.command_line import Terminal
from tests.support.marks import both_databases, on_postgres
from tests.support.samples import a_bit_of_everything, the_other_ways_to_play


@both_databases
@pytest.mark.slow
async def test_the_id_and_the_name_are_nowhere_afterwards(live, operate):
    await a_bit_of_everything(live)
    await the_other_ways_to_play(live)
    await live.run(live.cy, "block", player=live.bob)
    await live.run(live.mod, "moderate ban", live.discord.guild().channel(), player=live.bob)
    games = len(await live.export("game"))
    await live.stop()

    assert await operate("erase", live.bob.id, "--yes") == (0, f"Erased user {live.bob.id}.\n", "")
    exported = (await operate("export")).out
    everything = exported + str(await all_rows(live.address))
    assert [each for each in (str(live.bob.id), "Bob", "Ann") if each in everything] == ["Ann"]
    assert exported.count('"kind": "game"') == games
    if isinstance(live.address, Path):
        files = b"".join(each.read_bytes() for each in live.address.parent.glob("war.db*"))
        assert [each for each in (live.bob.id.to_bytes(8), b"Bob", b"Ann") if each in files] == [b"Ann"]


async def test_an_id_that_is_not_stored_is_refused(live, operate):
    await live.win(live.ann, live.bob)
    await live.erase_id(live.bob.id)
    assert (await operate("erase", live.bob.id, "--yes")).complains_of("holds nothing about user", "erased already")


@on_postgres
async def test_a_running_bot_shows_that_their_game_is_over(live, operate, monkeypatch):
    monkeypatch.setattr("bot.app.Clock", lambda: live.clock)
    board = await live.deal()
    assert (await operate("erase", live.bob.mention, "--yes")).status == 0
    await live.wait(1)
    assert "Erased player" in board.text
    assert "Bob" not in board.text
    assert "Flip" not in board.buttons


async def test_it_reaches_somebody_who_is_only_blocked(live, operate):
    await live.run(live.ann, "block", player=live.bob)
    await live.stop()
    assert (await operate("erase", live.bob.id, "--yes")).status == 0
    assert str(live.bob.id) not in (await operate("export")).out


async def test_it_asks_first_and_says_whom(live, operate, monkeypatch):
    await live.deal(live.ann, odd := live.guild.member("\x1b[2JOdd"))
    await live.stop()
    before = await all_rows(live.address)
    monkeypatch.setattr("sys.stdin", io.StringIO("y\n"))
    assert (await operate("erase", odd.id)).complains_of("no terminal", "--yes")
    monkeypatch.setattr("sys.stdin", Terminal("\n"))
    assert (await operate("erase", odd.id)).complains_of("(\\x1b[2JOdd)", "[y/N]", "nothing was deleted")
    assert await all_rows(live.address) == before
    monkeypatch.setattr("sys.stdin", Terminal("y\n"))
    assert (await operate("erase", odd.id)).status == 0
    assert "Odd" not in (await operate("export")).out


async def test_the_bots_own_id_is_refused(live, operate):
    await live.run(live.ann, "daily")
    await live.stop()
    assert (await operate("erase", live.discord.bot.id, "--yes")).complains_of("the bot's own id")
    assert '"status": "playing"' in (await operate("export")).out


@both_databases
@pytest.mark.parametrize("known_from", ["a game", "a block"])
async def test_the_logged_hash_repeats_an_erasure_after_a_restore(live, operate, cli, caplog, known_from):
    caplog.set_level(logging.INFO, "bot")
    if known_from == "a game":
        await live.win(live.ann, live.bob)
    else:
        await live.run(live.ann, "block", player=live.bob)
    await keys.make_missing(live.db)
    backup = (await operate("backup")).out.strip()
    question = await live.press(live.bob, await live.run(live.bob, "privacy"), "Erase my data")
    await live.press(live.bob, question, "Erase everything")
    [line] = [record.getMessage() for record in caplog.records if record.name == "bot.audit"]
    assert str(live.bob.id) not in line
    logged = line.removeprefix("erase hash=")

    assert "repeat the erasures" in (await cli("restore", backup)).err
    assert (await cli("erase", logged, "--yes")).out == f"Erased user {live.bob.id}.\n"
    assert str(live.bob.id) not in (await cli("export")).out
    assert (await cli("erase", logged, "--yes")).complains_of("holds nobody with the hash")

"""One row that cannot be read stops nothing else."""

import pytest

from bot.core.clock import DAY
from tests.support.boards import rest, with_buttons
from tests.support.calendar import posts
from tests.support.marks import both_databases
from tests.support.tactics import match_id
from tests.support.texts import TEXTS
from tests.support.tournaments import start

pytestmark = pytest.mark.logs_error


async def damage(live, table, change, row_id, key="id"):
    async with live.db.transaction() as tx:
        assert await tx.execute(f"UPDATE {table} SET {change} WHERE {key} = ?", row_id)


async def another_servers_clock_runs(live):
    challenge = await live.run(live.cy, "challenge", live.discord.guild().channel())
    await live.wait(15 * 60)
    return "lapsed" in challenge.text


@both_databases
@pytest.mark.parametrize("column", ["messages", "expected"])
async def test_damaged_notes_stop_no_clock_and_the_game_goes_on(live, caplog, column):
    board = await live.begin()
    await damage(live, "live_messages", f"{column} = '[{{'", match_id(board), key="subject_id")
    assert len(await live.export("game")) == 1
    live.clock.time += 15 * 60
    await live.bot.scheduler.forget_old()
    assert await another_servers_clock_runs(live)
    assert "I played it out" in live.boards()[-1].text
    assert str(match_id(board)) in caplog.text


@both_databases
async def test_a_damaged_slow_game_stops_no_clock_at_a_start_and_goes_on_once_mended(live, caplog):
    await live.deal(pace="slow")
    await live.wait(10)
    await live.wait(DAY - 3600)
    game = await live.game()
    await damage(live, "matches", "mode = 'nonsense'", int(game["id"]))
    await live.restart()
    assert await another_servers_clock_runs(live)
    assert game["id"] in caplog.text

    await live.wait(3600)
    await damage(live, "matches", "mode = 'classic'", int(game["id"]))
    await live.wait(3600)
    assert (await live.game())["cause"] == "no_show"


@pytest.mark.parametrize(
    "change",
    [
        "decks = 'nonsense'",
        "decks = '/'",
        "decks = CAST(x'5bff' AS TEXT)",
        "mode = 'chess'",
        "since = 'noon'",
        "flipped = 7",
        "choices = '9'",
    ],
)
async def test_a_damaged_game_breaks_no_other_command(live, caplog, change):
    board = await live.deal()
    await damage(live, "matches", change, match_id(board))
    elsewhere = live.guild.channel()
    for member in (live.ann, live.cy):
        assert "Learn" in (await live.run(member, "play", elsewhere)).buttons
    assert "You have no games" in (await live.run(live.ann, "games")).text
    assert (await live.press(live.ann, board, "Flip")).text == TEXTS.UNREADABLE
    assert (await live.run(live.ann, "flip")).text == TEXTS.UNREADABLE
    await live.deal()
    await rest(live)
    assert "Flip" in live.channel.threads[0].messages[0].buttons
    assert "Unexpected" not in caplog.text


@both_databases
async def test_end_removes_a_damaged_game_after_asking(live):
    board = await live.deal()
    await damage(live, "matches", "decks = 'nonsense'", match_id(board))
    assert await live.export("unreadable") == [{"kind": "unreadable", "what": "game", "id": str(match_id(board))}]
    question = await live.run(live.mod, "end")
    assert str(match_id(board)) in question.text
    await live.press(live.mod, question, "Confirm")
    assert posts(live.channel, "Mod removed the damaged game")
    assert await live.export("unreadable") == []
    assert "Flip" in (await live.deal()).buttons


async def test_a_damaged_practice_game_gives_way_to_the_next(live):
    dm = live.discord.dm_with_bot(live.ann)
    board = await live.press(live.ann, await live.run(live.ann, "challenge", dm), "Flip")
    await damage(live, "matches", "decks = 'nonsense'", match_id(board))
    assert "Flip" in (await live.run(live.ann, "challenge", dm)).buttons


@both_databases
async def test_a_knockout_deals_again_for_a_damaged_game_that_is_removed(live):
    await start(live, live.bob)
    [thread] = live.channel.threads
    await damage(live, "matches", "decks = 'nonsense'", match_id(thread.messages[0]))
    live.discord.nonces.clear()
    await live.end(thread)
    await rest(live)
    assert "flips" in (await live.press(live.ann, with_buttons(thread)[-1], "Flip")).text


@both_databases
async def test_a_damaged_tournament_is_set_aside_and_can_be_removed(live):
    await live.run(live.ann, "tournament")
    [tournament] = await live.export("tournament")
    await damage(live, "tournaments", "starters = 'nonsense'", int(tournament["id"]))
    assert "Learn" in (await live.run(live.ann, "play")).buttons
    assert (await live.run(live.bob, "tournament")).text == TEXTS.UNREADABLE
    assert [each["id"] for each in await live.export("unreadable")] == [tournament["id"]]
    await live.end()
    assert "Start" in (await live.run(live.bob, "tournament")).buttons


async def test_a_server_with_damaged_settings_has_the_defaults(live):
    await live.run(live.mod, "settings", turn_seconds=90)
    board = await live.deal()
    await damage(live, "guilds", "settings = '[]'", live.guild.id, key="guild_id")
    assert "flips" in (await live.press(live.ann, board, "Flip")).text


async def test_a_damaged_game_outside_servers_gives_way_to_the_next(live):
    live.discord.user_install = True
    await live.restart()
    live.ann.install()
    chat = live.discord.dm(live.ann, live.bob)
    await damage(live, "matches", "decks = 'nonsense'", match_id(await live.deal(channel=chat)))
    assert "Flip" in (await live.deal(channel=chat)).buttons

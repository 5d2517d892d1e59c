"""A war's suspense in Classic, and its result in Tactics: each is shown for a moment, and changes no game."""

import asyncio
from collections import Counter

import pytest

from bot.games.boards.modes import SUSPENSE_SECONDS, WAR_ON_SHOW_SECONDS
from tests.standin import until
from tests.support.boards import alt_text, crash_after_the_answer, rest, round_to_play, with_buttons
from tests.support.marks import both_databases
from tests.support.positions import PLAIN, longer, wars
from tests.support.tactics import choose, is_in_play, labels
from tests.support.texts import TEXTS
from tests.support.tournaments import start

WAR = longer(wars(1, "1"))
RESULT = "Bob wins **30** to **20** and takes 12"
# Whoever keeps their first card gets the war of Classic's `WAR`.
TACTICS_WAR = tuple((deck[6], *deck[:6], *deck[7:]) for deck in WAR)


@pytest.fixture(autouse=True)
def moves_return_at_once(live):
    live.watches_interludes = False


async def in_suspense(live, rig, decks=WAR, **options):
    rig(decks)
    board = await live.deal(**options)
    await live.flip_rounds(board, (live.ann, live.bob), 1)
    return board


async def after_a_tactics_war(live, rig, decks=TACTICS_WAR, **options):
    rig(decks)
    board = await live.deal(mode="tactics", **options)
    for seat, player in enumerate((live.ann, live.bob)):
        await choose(live, player, board, seat)
    return board


@both_databases
async def test_a_war_is_committed_then_shown_face_down_then_edited_once_by_its_token(live, rig):
    board = await in_suspense(live, rig)
    token = live.discord.requests[-1].path.split("/")[3]
    assert (await live.game())["rounds_played"] == 1
    assert labels(board) == [["Flip", "Auto", "Details"]]
    assert board.is_in_suspense
    assert "war of 10s" in board.content

    sent = len(live.discord.requests)
    await live.wait(SUSPENSE_SECONDS - 0.1)
    assert board.is_in_suspense
    await live.wait(0.1)
    await rest(live)
    [edit] = live.discord.requests[sent:]
    assert edit.path.endswith(f"/{token}/messages/@original")
    assert list(edit.files) == ["table.png"]
    assert RESULT in board.text
    assert round_to_play(board) == 2


async def test_the_suspense_depends_only_on_the_opening_and_the_decks(live, rig):
    def frame(board):
        return board.content, board.embeds, board.files, labels(board)

    won = wars(1, "0", (6, 9))
    lost = wars(1, "1", (6, 9))
    tied = wars(1, "=1", (0, 3))
    tied_into_a_knockout = wars(1, "==", (0, 3))
    boards = [
        await in_suspense(live, rig, decks, channel=live.guild.channel())
        for decks in (won, lost, tied, tied_into_a_knockout)
    ]
    assert Counter(game["status"] for game in await live.export("game")) == {"playing": 2, "finished": 2}
    assert [frame(board) for board in boards] == [frame(boards[0])] * 4


async def test_a_war_that_ends_the_game_is_followed_by_the_last_board(live, rig):
    board = await in_suspense(live, rig, wars(1, "", (20, 4)))
    assert board.is_in_suspense
    await live.wait(SUSPENSE_SECONDS)
    assert "wins by knockout" in board.content
    assert "Rematch" in board.buttons


@pytest.mark.parametrize("move", ["typed", "Auto"])
async def test_any_move_of_a_person_has_suspense(live, rig, move):
    rig(WAR)
    board = await live.deal()
    await live.press(live.ann, board, "Flip")
    board = await (live.run(live.bob, "flip") if move == "typed" else live.press(live.bob, board, move))
    assert board.is_in_suspense
    await rest(live)
    assert with_buttons(live.channel) == [board]
    assert RESULT in board.text


async def test_a_plain_round_and_the_clocks_round_have_none(live, rig):
    assert not (await in_suspense(live, rig, longer(PLAIN), channel=live.guild.channel())).is_in_suspense
    rig(WAR)
    board = await live.begin()
    await live.press(live.ann, board, "Flip")
    await live.wait(60)
    assert RESULT in board.text


@pytest.mark.parametrize("why", ["the server's setting", "the operator's"])
@pytest.mark.parametrize("play", [in_suspense, after_a_tactics_war])
async def test_a_text_board_has_none_and_needs_no_second_edit(live, rig, play, why):
    if why == "the server's setting":
        await live.run(live.mod, "settings", pictures=False)
    else:
        await live.restart(pictures=False)
    board = await play(live, rig)
    assert RESULT in board.text
    assert round_to_play(board) == 2
    sent = len(live.discord.requests)
    await rest(live)
    assert live.discord.requests[sent:] == []


async def test_a_refused_upload_gives_the_result_at_once(live, rig):
    rig(WAR)
    board = await live.press(live.ann, await live.deal(), "Flip")
    live.discord.fail("POST", "/callback", status=403, code=400001)
    assert RESULT in (await live.press(live.bob, board, "Flip")).text


async def test_nobody_loses_time_by_it(live, rig):
    rig(WAR)
    board = await live.begin()
    await live.press(live.bob, board, "Auto")
    await live.press(live.ann, board, "Flip")
    await live.wait(SUSPENSE_SECONDS)
    await live.wait(60)
    assert (await live.game())["rounds_played"] == 1
    await live.wait(1)
    assert (await live.game())["rounds_played"] == 2


async def test_a_move_that_arrives_meanwhile_counts_and_is_not_overwritten(live, rig):
    board = await in_suspense(live, rig)
    await live.press(live.ann, board, custom_id=board.components[0]["components"][0]["custom_id"])
    assert "Round 2: 🔵 Ann flips" in board.content
    sent = len(live.discord.requests)
    await rest(live)
    assert live.discord.requests[sent:] == []


async def test_a_board_that_is_retired_meanwhile_stays_so(live, rig):
    board = await in_suspense(live, rig)
    last = await live.run(live.bob, "resign")
    await rest(live)
    assert with_buttons(live.channel) == [last]
    assert board.components == []
    assert RESULT in board.text


async def test_a_late_edit_that_overtakes_a_move_is_put_right(live, rig):
    board = await in_suspense(live, rig)
    held_back = live.discord.delay("PATCH", "/webhooks", 0.1)
    late_edit = asyncio.create_task(live.wait(SUSPENSE_SECONDS))
    await until(lambda: not held_back.times)
    await live.press(live.ann, board, custom_id=board.components[0]["components"][0]["custom_id"])
    await late_edit
    await rest(live)
    assert "Round 2: 🔵 Ann flips" in board.content


@pytest.mark.parametrize("channel_failures", [0, 1])
async def test_after_a_failed_edit_the_board_still_gets_its_buttons(live, rig, channel_failures):
    board = await in_suspense(live, rig)
    live.discord.fail("PATCH", "/webhooks", code=50027)
    live.discord.fail("PATCH", "/channels", status=503, times=channel_failures)
    await live.wait(SUSPENSE_SECONDS)
    assert board.is_in_suspense == bool(channel_failures)
    await live.wait(10)
    assert round_to_play(board) == 2


async def test_after_a_restart_the_board_still_gets_its_buttons(live, rig):
    board = await in_suspense(live, rig)
    await live.restart()
    await live.wait(SUSPENSE_SECONDS)
    assert round_to_play(board) == 2


@pytest.mark.parametrize("typed", [False, True])
@pytest.mark.parametrize("is_private", [False, True])
async def test_so_it_does_after_a_crash_with_no_earlier_token_alive(live, rig, monkeypatch, is_private, typed):
    rig(tuple(plain + war for plain, war in zip(PLAIN, WAR, strict=True)))
    await live.run(live.mod, "settings", turn_seconds=3600)
    if is_private:
        board = await live.run(live.ann, "challenge", opponent=live.discord.bot)
    else:
        board = await live.press(live.bob, await live.deal(), "Auto")
    await live.press(live.ann, board, "Flip")
    await live.wait(20 * 60)
    move = live.ann.slash(live.channel, "flip") if typed else live.ann.click(board, "Flip")
    await crash_after_the_answer(live, monkeypatch, live.answer(move))
    assert move.message.is_in_suspense
    await live.wait(10)
    assert round_to_play(move.message) == 3


async def test_so_it_does_where_the_bot_cannot_edit_by_channel(live, rig, monkeypatch):
    rig(WAR)
    await live.run(live.mod, "settings", turn_seconds=3600)
    board = await live.press(live.ann, await live.deal(channel=live.guild.channel(permissions=0)), "Flip")
    await live.wait(20 * 60)
    await crash_after_the_answer(live, monkeypatch, live.press(live.bob, board, "Flip"))
    await live.wait(10)
    assert round_to_play(board) == 2


async def test_the_process_that_answered_makes_the_late_edit_and_needs_no_scheduler(live, rig, monkeypatch):
    async def sleep(seconds):
        live.clock.time += seconds

    monkeypatch.setattr(live.clock, "sleep", sleep)
    assert round_to_play(await in_suspense(live, rig)) == 2


@pytest.mark.parametrize("kind", ["slow", "tournament"])
async def test_no_other_message_gives_the_ending_away_meanwhile(live, rig, kind):
    rig(wars(1, "", (20, 4)))
    if kind == "slow":
        await live.deal(pace="slow")
        await rest(live)
    else:
        await start(live, live.bob)
    [thread] = live.channel.threads
    [board] = with_buttons(thread)
    await live.press(live.ann, board, "Flip")
    await live.wait(61)

    def others():
        return [each.text for each in live.channel.messages + thread.messages if each is not board]

    before = others()
    await live.press(live.bob, board, "Flip")
    await live.wait(SUSPENSE_SECONDS - 0.1)
    assert board.is_in_suspense
    assert others() == before
    await rest(live)
    assert " wins " in " ".join(others())


async def test_a_tactics_war_stays_for_five_seconds_and_then_the_hands_come(live, rig):
    board = await after_a_tactics_war(live, rig)
    assert labels(board) == [["Continue", "Details"]]
    assert RESULT in board.text
    assert "Ann kept 3♦" in alt_text(board)
    await live.wait(WAR_ON_SHOW_SECONDS - 0.1)
    assert not is_in_play(board)
    await live.wait(0.1)
    assert round_to_play(board) == 2
    assert RESULT in board.text


async def test_continue_is_for_the_players_and_ends_the_wait(live, rig):
    board = await after_a_tactics_war(live, rig)
    go_on = board.buttons["Continue"]
    assert (await live.press(live.cy, board, "Continue")).text == TEXTS.NOT_YOUR_BUTTON
    await live.press(live.ann, board, "Continue")
    await choose(live, live.ann, board, 0)
    await live.press(live.bob, board, custom_id=go_on)
    assert "🔵 has chosen" in board.text
    sent = len(live.discord.requests)
    await rest(live)
    assert live.discord.requests[sent:] == []


async def test_a_tactics_war_that_ends_the_game_is_the_last_board_at_once(live, rig):
    board = await after_a_tactics_war(live, rig, rounds=1)
    assert "Rematch" in board.buttons
    assert "Ann kept 3♦" in alt_text(board)

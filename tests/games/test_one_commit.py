"""An ordinary press notes its edit with its move. Only a timer remembers that the edit may not have landed."""

import asyncio

import pytest

from bot.discord_ui.live.updater import LiveMessages
from bot.games.commands import jobs
from bot.games.service import lifecycle
from bot.games.service.accepting import START_PINGS
from tests.standin import until
from tests.support import tactics
from tests.support.boards import round_to_play
from tests.support.decks import LONG_GAME
from tests.support.marks import both_databases
from tests.support.practice import practice
from tests.support.stored import stored_game

MINUTE = 60


@pytest.fixture
async def live(live, rig):
    rig(LONG_GAME)
    live.discord.user_install = True
    live.discord.follow(live.clock)
    await live.restart(pictures=False)
    live.ann.install()
    return live


async def press_unanswered(live, monkeypatch, member, board):
    """Press a button so that the move is committed but never answered, as in a crash."""
    reached = asyncio.Event()

    async def never_sent(*args, **options):
        reached.set()

    with monkeypatch.context() as crash:
        crash.setattr(LiveMessages, "answer", never_sent)
        member.click(board, "Flip").hindered = True
        await reached.wait()
        await live.settle()


async def crash_before_the_answer(live, monkeypatch, member, board):
    await press_unanswered(live, monkeypatch, member, board)
    await live.restart(pictures=False)


def edits(live):
    return [each for each in live.discord.requests if each.method == "PATCH"]


@pytest.mark.parametrize("mode", ["classic", "tactics"])
async def test_a_press_is_one_commit(live, mode):
    board = await live.deal(mode=mode)
    statements = []
    await live.db.backend._writing.raw.set_trace_callback(statements.append)
    for seat, player in enumerate((live.ann, live.bob)):
        await (live.press(player, board, "Flip") if mode == "classic" else tactics.choose(live, player, board, seat))
    assert round_to_play(board) == 2
    assert statements.count("COMMIT") == 2


@both_databases
async def test_a_press_that_was_answered_is_not_repainted(live):
    board = await live.deal()
    await live.flip_rounds(board, (live.ann, live.bob), 1)
    await live.wait(15)
    assert edits(live) == []


@both_databases
@pytest.mark.parametrize("outside_servers", [False, True])
async def test_presses_that_a_crash_left_unanswered_are_shown(live, monkeypatch, outside_servers):
    board = await live.deal(channel=live.discord.dm(live.ann, live.bob) if outside_servers else None)
    for player in (live.ann, live.bob):
        await crash_before_the_answer(live, monkeypatch, player, board)
    assert round_to_play(board) == 1
    await live.wait(10)
    assert round_to_play(board) == 2


async def test_a_notice_does_not_pass_for_the_edit_that_a_crash_prevented(live, monkeypatch):
    board = await live.deal()
    await crash_before_the_answer(live, monkeypatch, live.ann, board)
    match = await stored_game(live.db, tactics.match_id(board))
    await jobs.send_start_ping(live.bot, lifecycle.clock_timer(match)._replace(kind=START_PINGS[1]))
    assert live.channel.messages[-1].pings
    await live.wait(10)
    assert "Ann flips" in board.text


@both_databases
async def test_deleting_an_earlier_presss_timer_spares_that_of_a_later_press(live, monkeypatch):
    board = await live.deal()
    await live.press(live.ann, board, "Flip")
    await live.wait(2)
    await press_unanswered(live, monkeypatch, live.bob, board)  # as by another process, which is then killed
    await live.wait(10)
    assert round_to_play(board) == 2


async def test_the_last_presss_token_shows_the_result_once_the_first_token_is_dead(live):
    board = await live.deal(channel=live.discord.dm(live.ann, live.bob))
    await live.flip_rounds(board, (live.ann, live.bob), 1)
    await live.wait(6 * MINUTE)
    await live.flip_rounds(board, (live.ann, live.bob), 1)
    await live.wait(9 * MINUTE)
    await live.bot.scheduler.forget_old()
    await live.wait(MINUTE)
    assert "Rematch" in board.buttons


async def test_no_token_is_kept_past_its_time(live):
    board = await live.deal(channel=live.discord.dm(live.ann, live.bob))
    press = live.ann.click(board, "Flip")
    await live.answer(press)
    [(before,)] = await live.db.read().fetch("SELECT messages FROM live_messages")
    live.clock.time += 15 * MINUTE
    await live.bot.scheduler.forget_old()
    [(after,)] = await live.db.read().fetch("SELECT messages FROM live_messages")
    assert press.token in before
    assert "token" not in after


async def test_presses_that_overlap_are_repainted_at_once(live):
    board = await live.deal()
    live.discord.delay("POST", "/callback", 0.2)
    older = live.ann.click(board, "Flip")
    await until(lambda: str(older.id) in live.discord.requests[-1].path)
    await asyncio.gather(older, live.bob.click(board, "Flip"))
    await live.wait(1)
    assert round_to_play(board) == 2


@both_databases
async def test_a_token_is_deleted_once_it_has_expired(live):
    async def stored_tokens():
        await live.bot.scheduler.forget_old()
        return sum(
            messages.count('"token"')
            for (messages,) in await live.db.backend.fetch("SELECT messages FROM live_messages")
        )

    await live.run(live.ann, "tournament")
    await practice(live, live.ann, "Flip")
    assert await stored_tokens() == 2
    await live.wait(15 * 60)
    assert await stored_tokens() == 0

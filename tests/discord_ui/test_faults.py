"""Discord's faults, a slow or failing database, and floods."""

import asyncio
import math
import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest

from bot.discord_ui import scheduler
from bot.discord_ui.sending import own_requests, response
from bot.games.service.challenging import MOST_OPEN_CHALLENGES
from tests.standin import until
from tests.support.boards import round_to_play
from tests.support.decks import LONG_GAME
from tests.support.texts import TEXTS
from tests.support.timeouts import shorten_timeouts

pytestmark = pytest.mark.usefixtures("dead_tokens")

EDIT = "PATCH", r"^/channels/\d+/messages/"
ANSWER = "POST", "/callback"


@pytest.fixture
async def board(live, rig):
    """Return a board on which Ann has flipped, so that Bob's flip or a minute on the clock settles round 1."""
    rig(LONG_GAME)
    return await live.press(live.ann, await live.begin(), "Flip")


async def unanswered(live, interaction):
    await until(lambda: any(str(interaction.id) in each.path and each.status for each in live.discord.requests))
    await live.settle()


@pytest.mark.parametrize("code", [10003, 10004])
async def test_a_lost_channel_closes_the_game(live, board, code):
    live.discord.fail("*", "^/channels/", code=code, times=math.inf)
    await live.wait(60)
    await live.wait(3600)
    assert (await live.game())["status"] == "void"
    assert len(live.own_requests()) == 1


@pytest.mark.parametrize("fault", [{"code": 10008}, {"code": 50083}, {"code": 30046, "retry_after": 3000}])
async def test_a_board_that_cannot_be_edited_is_posted_again(live, board, fault):
    live.discord.fail(*EDIT, **fault)
    await live.wait(60)
    posted = live.boards()[-1]
    assert posted is not board
    assert "Round 1" in posted.text
    await live.wait(60)
    assert "Round 2" in posted.text


@pytest.mark.parametrize("fault", [{}, {"retry_after": 20}, {"times": 5}], ids=["short", "longer", "repeated"])
async def test_a_limit_on_edits_of_old_messages_is_waited_out(live, board, fault):
    live.discord.fail(*EDIT, code=30046, **fault)
    await live.wait(60)
    await live.wait(60)
    assert live.boards() == [board]
    assert "Round" in board.text


async def test_a_deleted_offer_is_not_posted_again_to_say_that_it_lapsed(live):
    (await live.run(live.ann, "challenge")).delete()
    await live.wait(900)
    await live.wait(900)
    assert live.channel.messages == []
    assert len(live.own_requests()) == 1


@pytest.mark.parametrize("code", [50001, 50013, 160005])
async def test_after_a_refused_post_the_game_stands_still_and_that_is_explained(live, board, code):
    for player in (live.bob, live.ann):
        await live.press(player, board, "Auto")
    live.discord.fail("*", "^/channels/", code=code, times=99)
    for _ in range(5):
        await live.wait(20)
    assert len(live.own_requests()) == (3 if code == 50013 else 2)  # a missing permission may be Attach Files
    status = await live.run(live.ann, "status")
    assert "wouldn't let me post" in status.content
    assert "Round 2" in status.text


@pytest.mark.logs_error
@pytest.mark.parametrize("code", [50035, 50006, 40005])
async def test_a_bad_request_is_logged_and_not_retried(live, code):
    await live.run(live.ann, "challenge")
    live.discord.fail(*EDIT, code=code, times=99)
    await live.wait(15 * 60)
    for _ in range(3):
        await live.wait(60)
    assert len(live.own_requests()) == 1


async def test_a_post_that_automod_blocks_goes_again_without_names(live, board):
    live.discord.fail(*EDIT, code=200000)
    await live.wait(60)
    live.discord.fail(*ANSWER, code=200000)
    for message in (board, await live.run(live.ann, "status")):
        assert "Round 1" in message.text
        assert "Ann" not in message.text


@pytest.mark.parametrize(("status", "code"), [(None, 10062), (None, 10015), (None, 50027), (None, 40094), (400, 50007)])
async def test_a_move_whose_answer_fails_counts_once_and_is_shown_by_channel(live, board, status, code):
    live.discord.fail(*ANSWER, status=status, code=code)
    await unanswered(live, live.bob.slash(live.channel, "flip"))
    await live.wait(0)
    assert "Round 1" in board.text
    game = await live.game()
    assert game["rounds_played"] == 1
    assert game["flipped"] is None


async def test_an_offer_whose_answer_fails_is_posted_by_channel(live):
    live.discord.fail(*ANSWER, code=10062)
    await unanswered(live, live.ann.slash(live.channel, "challenge", opponent=live.bob))
    await live.wait(0)
    assert [each.pings for each in live.channel.messages] == [{live.bob.id}]


async def test_a_dead_token_sends_public_answers_by_channel_and_private_ones_nowhere(live):
    for command in ("leaderboard", "privacy"):
        live.discord.fail(*ANSWER, code=50027)
        await unanswered(live, live.ann.slash(live.channel, command))
    [post] = live.channel.messages
    assert "Leaderboard" in post.text


@pytest.mark.parametrize(("status", "landed"), [(502, True), (502, False), (429, False)])
@pytest.mark.slow
async def test_an_answer_that_is_retried_is_shown_once(live, board, status, landed):
    live.discord.fail(*ANSWER, status=status, after_landing=landed)
    settled = await live.run(live.bob, "flip")
    await live.wait(30)
    assert live.channel.messages == [board, settled]
    assert (await live.game())["message_id"] == str(settled.id)
    assert [each.path.rpartition("/")[2] for each in live.own_requests()] == [str(board.id)]  # to retire it


async def test_a_post_that_meets_a_passing_fault_is_tried_again_later(live, board):
    live.discord.fail(*EDIT, status=503)
    await live.wait(60)
    assert round_to_play(board) == 1
    await live.wait(10)
    assert "Round 1" in board.text
    assert (await live.game())["rounds_played"] == 1


async def test_a_post_that_landed_unheard_is_not_made_twice(live, board):
    board.delete()
    live.discord.fail("POST", "/messages$", status=503, after_landing=True)
    await live.wait(60)
    await live.wait(10)
    assert len(live.boards()) == 1


async def test_a_typed_first_flip_does_not_hide_a_round_that_was_never_shown(live, board):
    live.discord.fail(*ANSWER, code=10062)
    await unanswered(live, live.bob.slash(live.channel, "flip"))
    await live.run(live.ann, "flip")
    await live.wait(3)
    assert "Round 1" in board.text


async def test_an_edit_that_lands_late_and_unheard_is_painted_over(live, board):
    live.clock.time += 60
    live.discord.delay(*EDIT, 0.3)
    live.discord.fail(*EDIT, status=503, after_landing=True)
    sweep = asyncio.create_task(live.bot.scheduler.catch_up())
    await until(live.own_requests)
    await live.press(live.ann, board, custom_id=board.buttons["Flip"][:-1] + "2")
    await sweep
    await live.wait(10)
    assert "Round 2" in board.text


@pytest.mark.parametrize("fault", [{"retry_after": 3000}, {"retry_after": 0.01}], ids=["long", "endless"])
async def test_a_rate_limit_is_not_run_into_again_and_again(live, board, fault):
    board.delete()
    live.discord.fail("POST", "/messages$", status=429, times=999, **fault)
    await live.wait(60)
    tries = sum(each.method == "POST" for each in live.own_requests())
    for _ in range(5):
        await live.wait(10)
    assert sum(each.method == "POST" for each in live.own_requests()) == tries


async def test_a_backlog_in_one_channel_holds_up_no_other(live, board, monkeypatch):
    monkeypatch.setattr(scheduler, "_LOOK_AHEAD", 3)
    crowded = live.guild.channel()
    live.clock.time -= 900
    for _ in range(9):
        await live.run(live.cy, "challenge", crowded)
    live.clock.time += 900 + 60
    live.discord.delay("PATCH", f"/channels/{crowded.id}/", 0.5)
    monkeypatch.setattr(live.clock, "sleep", lambda seconds: asyncio.sleep(0.01))
    sweeping = asyncio.create_task(live.bot.scheduler.run())
    await until(lambda: "Round 1" in board.text)
    assert not any("lapsed." in each.text for each in crowded.messages)
    sweeping.cancel()
    await asyncio.gather(*live.bot.scheduler.jobs.values())


async def test_a_post_that_is_found_again_by_its_nonce_is_brought_up_to_date(live, board, monkeypatch):
    board.delete()
    live.discord.fail("POST", "/messages$", status=503, after_landing=True)
    await live.wait(60)
    await live.run(live.mod, "settings", language="de")
    monkeypatch.setattr(own_requests, "_JUST_POSTED", timedelta(days=-50 * 365))
    await live.wait(10)
    [shown] = live.boards()
    assert "Runde 1" in shown.text


async def test_an_offer_accepted_by_a_flip_whose_answer_fails_becomes_the_board(live):
    offer = await live.run(live.ann, "challenge", opponent=live.bob)
    live.discord.fail(*ANSWER, code=10062)
    await unanswered(live, live.bob.slash(live.channel, "flip"))
    await live.wait(0)
    assert "Bob flips" in offer.text
    assert len(live.own_requests()) == 1


async def test_a_slow_private_answer_to_a_click_keeps_its_buttons(live, monkeypatch):
    answer = await live.run(live.ann, "privacy")
    monkeypatch.setattr(response.Response, "defer_if_slow", lambda self, task: self._start_deferring())
    assert "Erase everything" in (await live.press(live.ann, answer, "Erase")).buttons


async def test_a_dropped_gateway_loses_no_click(live, board):
    await live.discord.drop_gateway()
    await live.press(live.bob, board, "Flip")
    assert "Round 1" in board.text
    assert live.discord.gateway.resumes


@pytest.mark.logs_error
async def test_one_broken_game_does_not_stop_the_scheduler(live, board):
    other = await live.begin(channel=live.guild.channel())
    with closing(sqlite3.connect(live.address)) as db, db:
        db.execute("UPDATE matches SET decks = 'nonsense' WHERE flipped IS NOT NULL")
    await live.wait(600)
    assert "Rematch" in other.buttons


@pytest.mark.logs_error
async def test_an_unexpected_error_is_answered_and_the_move_is_still_shown(live, board, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr("bot.games.service.live_messages.board", lambda *args: 1 / 0)
        answer = await live.press(live.bob, board, "Flip")
    assert answer.text == TEXTS.BROKEN
    assert answer.private
    await live.wait(10)
    assert "Round 1" in board.text


@pytest.fixture
def lock(live):
    with closing(sqlite3.connect(live.address, isolation_level=None)) as db:
        yield db


@pytest.mark.slow
async def test_a_slow_move_is_acknowledged_in_time_and_its_board_is_public(live, board, lock):
    lock.execute("BEGIN IMMEDIATE")
    flip = live.bob.slash(live.channel, "flip")
    await until(lambda: flip.deferred)
    assert "takes" not in "".join(each.text for each in live.channel.messages)
    lock.execute("ROLLBACK")
    await live.answer(flip)
    [answer] = flip.messages
    assert "Round 1" in answer.text
    assert not answer.private


async def test_a_slow_click_edits_the_board_and_its_slow_twin_is_refused_in_private(live, board, lock, monkeypatch):
    await live.press(live.bob, board, "Flip")
    monkeypatch.setattr(response, "DEFER_AFTER_SECONDS", 0.05)
    lock.execute("BEGIN IMMEDIATE")
    asked = [live.ann.click(board, "Flip"), live.ann.click(board, "Flip"), live.cy.slash(live.channel, "resign")]
    await asyncio.sleep(0.2)
    lock.execute("ROLLBACK")
    await asyncio.gather(*asked)
    assert [(each.deferred, each.private) for each in asked[:2]] == [(True, False), (True, True)]
    assert asked[2].private
    assert "Ann flips" in board.text
    assert live.channel.messages == [board]


@pytest.mark.parametrize("trouble", ["locked", "full"])
async def test_a_move_that_cannot_be_stored_does_not_count_and_the_bot_recovers(
    live, board, lock, monkeypatch, trouble
):
    async def pragma(setting):
        async with live.db.backend.writer() as writer:
            await writer.fetch(f"PRAGMA {setting}")

    shorten_timeouts(monkeypatch, 0.1)
    monkeypatch.setattr(response, "DEFER_AFTER_SECONDS", 0.05)
    if trouble == "locked":
        lock.execute("BEGIN IMMEDIATE")
    else:  # every write now needs pages that the file may not have
        lock.execute("CREATE TABLE ballast (bytes)")
        lock.execute(
            "CREATE TRIGGER fill AFTER INSERT ON receipts BEGIN INSERT INTO ballast VALUES (zeroblob(99999)); END"
        )
        await pragma("max_page_count = 1")
    answer = await live.run(live.bob, "flip")
    assert answer.text == TEXTS.NOT_SAVED
    assert answer.private
    assert (await live.game())["rounds_played"] == 0

    lock.rollback()
    await pragma("max_page_count = 1000000")
    monkeypatch.setattr(response, "DEFER_AFTER_SECONDS", 2)
    assert "Round 1" in (await live.run(live.bob, "flip")).text


@pytest.mark.slow
async def test_a_burst_passes_but_a_flood_is_refused_for_that_person_only(live):
    answers = []
    for _ in range(7):
        answers += await asyncio.gather(*(live.ann.slash(live.channel, "status") for _ in range(100)))
    assert [each.message.text for each in answers].count(TEXTS.NO_GAME) == 600
    assert answers[-1].message.text == TEXTS.TOO_FAST
    assert answers[-1].private
    assert (await live.run(live.bob, "status")).text == TEXTS.NO_GAME
    await live.wait(1)
    assert (await live.run(live.ann, "status")).text == TEXTS.NO_GAME


async def test_open_offers_have_a_limit(live):
    limits = range(1, MOST_OPEN_CHALLENGES + 6)
    asked = [live.ann.slash(live.channel, "challenge", rounds=each) for each in limits]
    answers = await asyncio.gather(*map(live.answer, asked))
    assert sum(each.text == TEXTS.TOO_MANY_CHALLENGES.format(most=MOST_OPEN_CHALLENGES) for each in answers) == 5
    assert len(await live.export("offer")) == MOST_OPEN_CHALLENGES
    await live.press(live.ann, live.channel.messages[0], "Withdraw")
    assert not (await live.run(live.ann, "challenge")).private

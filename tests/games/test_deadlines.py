"""Every deadline, on a clock that the test moves, with and without a restart while it runs."""

import pytest

from engine import Record
from tests.support.boards import round_to_play
from tests.support.decks import LONG_GAME
from tests.support.marks import both_databases


@pytest.fixture(params=["running", "restarted"])
def wait(request, live):
    async def wait(seconds):
        if request.param == "restarted":
            await live.restart()
        await live.wait(seconds)

    return wait


async def test_an_offer_says_that_it_has_lapsed(live, wait):
    offer = await live.run(live.ann, "challenge", opponent=live.bob)
    await wait(15 * 60 - 1)
    assert offer.buttons
    await wait(1)
    assert "lapsed" in offer.text
    assert list(offer.buttons) == ["Challenge back"]


@both_databases
async def test_the_bot_flips_for_an_absent_player_and_puts_them_on_auto(live, wait, rig):
    rig(LONG_GAME)
    board = await live.begin()
    await live.press(live.ann, board, "Flip")
    assert f"<t:{int(live.clock.now()) + 60}:R>" in board.text
    await wait(59)
    assert round_to_play(board) == 1
    await wait(1)
    assert round_to_play(board) == 2
    assert "🔶 is on Auto" in board.text
    await live.press(live.ann, board, "Flip")
    assert round_to_play(board) == 3
    await live.press(live.bob, board, "Flip")
    assert "on Auto" not in board.text


@pytest.mark.parametrize(("turn_seconds", "idle"), [(60, 600), (3600, 3600)])
async def test_an_abandoned_game_is_played_out(live, wait, turn_seconds, idle):
    await live.run(live.mod, "settings", turn_seconds=turn_seconds)
    board = await live.begin()
    await wait(idle - 1)
    for _ in range(2):  # toying with Auto does not put it off
        await live.press(live.ann, board, "Auto")
    assert "Flip" in board.buttons
    await wait(1)
    game = await live.game()
    assert "I played it out" in board.text
    assert Record.from_json(game).replay().outcome == (game["winner"], game["ending"])


@pytest.mark.parametrize(("turn_seconds", "reminders"), [(599, 0), (600, 1)])
async def test_a_long_clock_gives_one_reminder(live, wait, turn_seconds, reminders):
    await live.run(live.mod, "settings", turn_seconds=turn_seconds)
    board = await live.begin()
    await live.press(live.ann, board, "Flip")
    for _ in range(2):
        await wait(200)
    assert [each.pings for each in live.channel.messages[1:]] == [{live.bob.id}] * reminders
    await wait(200)
    assert round_to_play(board) == 2


async def test_a_player_whose_opponent_is_on_auto_is_reminded_too(live):
    await live.run(live.mod, "settings", turn_seconds=3600)
    await live.press(live.ann, await live.begin(), "Auto")
    await live.wait(1800)
    assert [each.pings for each in live.channel.messages[1:]] == [{live.bob.id}]


async def test_whoever_is_awaited_is_on_the_clock_also_against_auto(live, wait, rig):
    rig(LONG_GAME)
    board = await live.begin()
    await wait(300)
    await live.press(live.ann, board, "Auto")
    await wait(59)
    assert (await live.game())["rounds_played"] == 0
    await wait(1)
    assert (await live.game())["timed_out"] == [False, True]
    assert "Round 1" in board.text
    assert [each.pings for each in live.channel.messages[1:]] == [{live.bob.id}]


async def test_with_both_on_auto_the_game_plays_itself(live, wait, rig):
    rig(LONG_GAME)
    board = await live.deal()
    for player in (live.ann, live.bob):
        await live.press(player, board, "Auto")
    await wait(3)
    for played in Record(LONG_GAME).play().rounds[:-1]:
        await live.wait(4 if played.wars else 2.5)
        assert round_to_play(board) == played.number + 1
        await live.wait(0.5)
    assert "Rematch" in board.buttons
    assert live.channel.messages == [board]


async def test_auto_answers_a_waiting_flip_and_can_be_turned_off(live, rig):
    rig(LONG_GAME)
    board = await live.deal()
    await live.press(live.ann, board, "Flip")
    await live.press(live.bob, board, "Auto")
    assert round_to_play(board) == 2
    await live.press(live.bob, board, "Auto")
    await live.press(live.ann, board, "Flip")
    assert "🔶 Bob to **Flip**" in board.text


@both_databases
async def test_closed_offers_and_receipts_are_forgotten(live):
    await live.begin(channel=live.guild.channel())
    await live.press(live.bob, await live.run(live.ann, "challenge", opponent=live.bob), "Decline")
    await live.wait(3600)
    await live.bot.scheduler.forget_old()
    assert [tuple(row) for row in await live.db.backend.fetch("SELECT status FROM matches")] == [("finished",)]
    assert not await live.db.backend.fetch("SELECT 1 FROM receipts")

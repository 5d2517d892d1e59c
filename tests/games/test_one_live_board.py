"""Once things are quiet a game has one board with buttons, and no message says what is no longer true."""

import random

import pytest

from bot.core.wording import hand
from bot.discord_ui import posted
from engine import Record
from tests.standin import BOT_PERMISSIONS, Permission, until
from tests.support.boards import crash_after_the_answer, rest, with_buttons
from tests.support.decks import LONG_GAME
from tests.support.marks import both_databases


@pytest.fixture(params=["by token", "by channel"])
def means(request):
    if request.param == "by channel":
        request.getfixturevalue("dead_tokens")
    return request.param


@pytest.fixture
async def board(live, rig):
    rig(LONG_GAME)
    return await live.begin()


async def test_a_typed_game_leaves_one_line_a_round(live, rig, means):
    rig(LONG_GAME)
    offer = await live.run(live.ann, "challenge", opponent=live.bob)
    commitment = offer.embeds[0]["footer"]["text"]
    for _ in range(4):
        for player in (live.bob, live.ann):
            await live.run(player, "flip")
        await rest(live)
    *log, newest = live.channel.messages[1:]
    assert offer.buttons == {}
    assert commitment in offer.text
    assert len(log) == 3
    for number, entry in enumerate(log, 1):
        assert f"Round {number}" in entry.text
    assert [(len(entry.embeds), entry.files, entry.buttons) for entry in log] == [(0, {}, {})] * 3
    rounds = Record(LONG_GAME).replay().rounds
    for entry, played in zip(log, rounds[:3], strict=True):
        first, second = (hand(each.card for each in cards) for cards in played.opening)
        assert entry.text.startswith(f"**Round {played.number}** {first} – {second} · ")
    assert with_buttons(live.channel) == [newest]
    assert bool(live.own_requests()) == (means == "by channel")


async def test_a_typed_first_flip_is_one_request_and_the_board_follows(live, board):
    before = len(live.discord.requests)
    line = await live.run(live.ann, "flip")
    assert len(live.discord.requests) - before == 1
    assert line.embeds == []
    assert line.buttons == {}
    await rest(live)
    assert "Ann flips" in board.text
    assert not line.deleted
    await live.press(live.bob, board, "Flip")
    await rest(live)
    assert live.channel.messages == [board]


async def test_every_edit_uploads_its_picture(live, board):
    presses = [(live.ann, "Flip"), (live.bob, "Flip"), (live.bob, "Auto"), (live.bob, "Auto"), (live.bob, "Flip")]
    for player, label in presses:
        await live.press(player, board, label)
        assert list(live.discord.requests[-1].files) == ["table.png"]


async def test_status_from_a_player_moves_the_board_down(live, board, means):
    for player in (live.ann, live.bob):
        await live.press(player, board, "Flip")
    first, second = [await live.run(live.ann, "status") for _ in range(2)]
    await rest(live)
    assert live.channel.messages == [board, second]
    assert first.deleted
    assert with_buttons(live.channel) == [second]


async def test_status_from_anybody_else_is_private_and_moves_nothing(live, board):
    copy = await live.run(live.cy, "status")
    assert copy.private
    assert copy.buttons == {}
    assert f"/{board.id})" in copy.text
    await live.press(live.ann, board, "Flip")
    await rest(live)
    assert live.channel.messages == with_buttons(live.channel) == [board]


@pytest.mark.parametrize("command", ["resign", "end"])
async def test_an_ending_retires_the_board_and_the_line(live, board, means, command):
    for player in (live.ann, live.bob, live.ann):
        await live.run(player, "flip")
    await live.confirm(live.mod if command == "end" else live.bob, command)
    await rest(live)
    [last] = with_buttons(live.channel)
    assert ("Game over" if command == "resign" else "called off") in last.text
    assert not any("<t:" in each.text for each in live.channel.messages)


async def test_a_time_out_takes_the_line_away_and_pings_once(live, board, means):
    line = await live.run(live.ann, "flip")
    await live.wait(60)
    await rest(live)
    [notice] = live.channel.messages[1:]
    assert line.deleted
    assert notice.pings == {live.bob.id}
    assert "**Flip**" in notice.text
    await live.press(live.ann, board, "Flip")
    await rest(live)
    assert live.channel.messages == [board, notice]
    await live.press(live.bob, board, "Flip")
    await rest(live)
    assert live.channel.messages == [board]


async def test_a_spent_reminder_goes(live):
    await live.run(live.mod, "settings", turn_seconds=3600)
    board = await live.press(live.ann, await live.begin(), "Flip")
    await live.wait(1800)
    assert len(live.channel.messages) == 2
    await live.press(live.bob, board, "Flip")
    await rest(live)
    assert live.channel.messages == [board]


async def test_a_click_on_an_earlier_board_counts_or_points_to_the_live_one(live, board):
    flip = board.buttons["Flip"]
    newer = await live.run(live.bob, "status")
    await live.press(live.ann, board, custom_id=flip)
    await rest(live)
    assert "Ann flips" in newer.text
    assert with_buttons(live.channel) == [newer]
    await live.press(live.bob, newer, "Flip")
    answer = await live.press(live.bob, board, custom_id=flip)
    assert answer.private
    assert f"/{newer.id})" in answer.text


async def test_a_token_that_discord_has_dropped_gives_way_to_the_channel(live, board):
    live.discord.fail("*", "^/webhooks/", code=50027, times=99)
    newer = await live.run(live.ann, "status")
    await rest(live)
    assert with_buttons(live.channel) == [newer]


async def test_tidying_needs_no_permission(live, board):
    live.channel.permissions = BOT_PERMISSIONS & ~Permission.VIEW_CHANNEL
    for player in (live.ann, live.bob):
        newest = await live.run(player, "flip")
    await rest(live)
    assert live.channel.messages == [board, newest]
    assert with_buttons(live.channel) == [newest]


@pytest.mark.slow
async def test_slow_tidying_holds_up_no_answer_and_no_move(live, board):
    newer = await live.run(live.ann, "status")
    live.discord.delay("PATCH", "^/webhooks/", 1.5)
    await live.bot.scheduler._start_jobs()
    await until(lambda: live.discord.requests[-1].method == "PATCH")
    held = live.discord.requests[-1]
    await live.press(live.ann, newer, "Flip")
    live.clock.time += 60
    await live.bot.scheduler._start_jobs()
    await until(lambda: "Round 1" in newer.text)
    assert held.status is None
    await until(lambda: not live.bot.scheduler.jobs)


async def test_tokens_stay_out_of_exports_and_logs_and_go_with_the_game(live, board, caplog):
    live.discord.fail("*", "^/webhooks/", code=50027)
    await live.run(live.ann, "flip")
    await rest(live)
    assert "interaction-" not in str(await live.export()) + caplog.text
    await live.run(live.ann, "resign")
    await rest(live)
    assert "interaction-" not in str(await live.db.backend.fetch("SELECT * FROM live_messages"))


@pytest.mark.parametrize("command", ["flip", "status", "resign"])
async def test_a_board_that_was_posted_just_before_a_crash_is_found_again(live, board, monkeypatch, command):
    await live.press(live.ann, board, "Flip")
    await crash_after_the_answer(live, monkeypatch, live.run(live.bob, command))
    await rest(live)
    assert with_buttons(live.channel) == [live.channel.messages[1]] == live.channel.messages[1:]


@pytest.mark.parametrize("command", ["challenge", "tournament"])
async def test_what_was_opened_just_before_a_crash_is_not_posted_again(live, monkeypatch, command):
    await crash_after_the_answer(live, monkeypatch, live.run(live.ann, command))
    await rest(live)
    assert len(live.channel.messages) == 1


@both_databases
@pytest.mark.parametrize("seed", range(5))
@pytest.mark.slow
async def test_random_play_ends_with_one_live_board(live, monkeypatch, seed):
    dice = random.Random(seed)
    monkeypatch.setattr(posted, "TOKEN_SECONDS", 90)  # so that some die on the way
    await live.run(live.mod, "settings", pictures=False)
    await live.deal()

    def click(player, label):
        """Press any button with this label that is still on show, on the live board or not."""
        message = dice.choice([each for each in live.channel.messages if label in each.buttons])
        return live.press(player, message, label)

    steps = {
        lambda player: live.run(player, "flip"): 8,
        lambda player: click(player, "Flip"): 6,
        lambda player: click(player, "Auto"): 1,
        lambda player: live.run(dice.choice([player, live.cy]), "status"): 3,
        lambda player: live.wait(dice.choice([0, 1, 1, 5, 61])): 4,
        lambda player: live.restart(pictures=False): 1,
        lambda player: crash_after_the_answer(live, monkeypatch, live.run(player, "flip")): 1,
    }
    for step in dice.choices(list(steps), list(steps.values()), k=30):
        if (await live.game())["status"] != "playing":
            break
        await step(dice.choice([live.ann, live.bob]))
    for _ in range(3):
        await rest(live)

    game = await live.game()
    [board] = with_buttons(live.channel)
    assert game["message_id"] == str(board.id)
    assert ("Flip" in board.buttons) == (game["status"] == "playing")
    if "Flip" in board.buttons:
        assert board.buttons["Flip"].endswith(f":{game['rounds_played'] + 1}")
    lines = [each for each in live.channel.messages if not each.embeds]
    assert sum(" flips " in each.text for each in lines) <= (game["flipped"] is not None)
    assert sum("on Auto" in each.text for each in lines) <= sum(game["timed_out"])
    log = [each.text for each in live.channel.messages if each.embeds and each is not board]
    assert len(set(log)) == len(log)
    assert not any("<t:" in text for text in log)

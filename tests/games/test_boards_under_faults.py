"""One live board, and no needless refusal, when Discord is slow or fails at the worst moment."""

import asyncio

import pytest

from bot.discord_ui.sending import response
from bot.games.service import challenging, moves
from tests.standin import Permission
from tests.standin.interactions import THINK
from tests.support.boards import crash_after_the_answer, rest, with_buttons
from tests.support.decks import LONG_GAME


@pytest.fixture
async def board(live, rig):
    rig(LONG_GAME)
    return await live.deal()


def slow(monkeypatch, owner, name):
    real = getattr(owner, name)

    async def slowly(*args, **options):
        await asyncio.sleep(0.3)
        return await real(*args, **options)

    monkeypatch.setattr(owner, name, slowly)


def refused(live, since=0):
    return [(each.method, each.status) for each in live.discord.requests[since:] if (each.status or 0) >= 400]


async def _no_network():
    raise OSError("no network")


@pytest.mark.parametrize("we_defer_too", [True, False])
@pytest.mark.slow
async def test_a_board_is_public_though_another_process_deferred_first(live, board, monkeypatch, we_defer_too):
    await live.press(live.ann, board, "Flip")
    if we_defer_too:
        monkeypatch.setattr(response, "DEFER_AFTER_SECONDS", 0.05)
    slow(monkeypatch, moves, "typed_flip")
    flip = live.bob.slash(live.channel, "flip")
    flip.respond(THINK, {"flags": 64}, {})  # the other process
    await asyncio.sleep(0.8)
    await rest(live)
    assert [each.private for each in flip.messages] == [False], (flip.messages, with_buttons(live.channel))


@pytest.mark.slow
async def test_one_process_whose_deferral_landed_unheard_keeps_a_public_board(live, board, monkeypatch):
    await live.press(live.ann, board, "Flip")
    monkeypatch.setattr(response, "DEFER_AFTER_SECONDS", 0.05)
    slow(monkeypatch, moves, "typed_flip")
    live.discord.fail("POST", "/callback", status=502, after_landing=True)
    await live.run(live.bob, "flip")
    await rest(live)
    assert [each for each in with_buttons(live.channel) if not each.private]


@pytest.mark.slow
async def test_a_line_noted_after_the_game_ended_goes(live):
    board = await live.deal(rounds=1)
    live.discord.delay("POST", "/callback", 0.5, after_landing=True)
    line = (await live.ann.slash(live.channel, "flip")).message
    await live.press(live.bob, board, "Flip")
    await rest(live)
    await live.wait(3600)
    assert "Rematch" in board.buttons
    assert line.deleted, line.text


async def test_a_dead_token_is_tried_once(live, board):
    for player in (live.ann, live.bob):
        await live.press(player, board, "Auto")
    live.discord.fail("*", "^/webhooks/", code=50027, times=99)
    for _ in range(8):
        await live.wait(5)
    paths = [each.path for each in live.discord.requests if each.status == 401]
    assert paths
    assert len(paths) == len(set(paths))


async def test_refused_uploads_are_not_tried_each_round_by_token(live, board):
    for player in (live.ann, live.bob):
        await live.press(player, board, "Auto")
    live.discord.fail("PATCH", "^/webhooks/", code=400001, status=403)
    for _ in range(6):
        since = len(live.discord.requests)
        await live.wait(5)
    assert not live.discord.requests[since].files, refused(live)


async def test_a_notices_link_survives_status(live, board):
    for player in (live.ann, live.bob):
        await live.press(player, board, "Flip")
    second = await live.run(live.ann, "status")
    await live.press(live.ann, second, "Flip")
    await live.wait(60)
    await live.run(live.ann, "status")
    await rest(live)
    assert second.deleted
    assert not [each.text for each in live.channel.messages if f"/{second.id})" in each.text]


async def test_a_tournament_does_not_end_a_long_game_on_the_spot(live, rig):
    rig(LONG_GAME)
    await live.run(live.mod, "settings", turn_seconds=86400)
    board = await live.deal()
    await live.wait(1200)
    live.channel.permissions &= ~Permission.CREATE_PUBLIC_THREADS
    sign_up = await live.run(live.cy, "tournament")
    for name in "DEF":
        await live.press(live.guild.member(name), sign_up, "Join")
    await live.press(live.cy, sign_up, "Start")
    await live.wait(1)
    assert "Flip" in board.buttons, board.text


async def test_a_board_too_old_to_edit_loses_its_buttons(live, dead_tokens, rig):
    rig(LONG_GAME)
    board = await live.deal()
    live.discord.fail("PATCH", f"/messages/{board.id}", code=30046, retry_after=3000, times=99)
    await live.run(live.ann, "flip")
    await rest(live)
    assert len(with_buttons(live.channel)) == 1


@pytest.mark.slow
async def test_a_slow_rematch_whose_answer_fails_leaves_the_result_alone(live, monkeypatch):
    last = await live.win(live.ann, live.bob)
    await rest(live)
    text = last.text
    monkeypatch.setattr(response, "DEFER_AFTER_SECONDS", 0.05)
    slow(monkeypatch, challenging, "rematch")
    live.discord.fail("POST", "^/webhooks/", code=40094)
    live.ann.click(last, "Rematch")
    await asyncio.sleep(0.8)
    await rest(live)
    await rest(live)
    assert not last.deleted
    assert last.text == text


async def test_a_board_posted_before_a_crash_is_looked_for_again(live, board, monkeypatch):
    await live.press(live.ann, board, "Flip")
    await crash_after_the_answer(live, monkeypatch, live.run(live.bob, "flip"))
    with monkeypatch.context() as outage:
        outage.setattr("discord.Webhook.fetch_message", lambda *args: _no_network())
        await rest(live)
    await rest(live)
    assert len(with_buttons(live.channel)) == 1


async def test_an_offer_that_a_crash_left_unnoted_still_gets_its_thread(live, monkeypatch):
    await live.run(live.mod, "settings", threads="always")
    await crash_after_the_answer(live, monkeypatch, live.run(live.ann, "challenge", opponent=live.bob))
    await live.press(live.bob, live.channel.messages[-1], "Accept")
    assert live.channel.threads

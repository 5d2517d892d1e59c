"""What a tournament shows, and the ways out of one."""

import re

import pytest

from bot.features.tournaments.knockout import field_of
from engine.bracket import Bracket
from tests.standin import BOT_PERMISSIONS, Permission
from tests.support.boards import rest
from tests.support.brackets import resign_a_played_game, sign_up, start
from tests.support.calendar import move_by_export, posts
from tests.support.marks import both_databases
from tests.support.texts import TEXTS


async def by_seed(live, entrants):
    [event] = await live.export("tournament")
    return [entrants[each] for each in event["entrants"]]


def test_a_stage_follows_from_the_pairings_number():
    for size in range(2, 65):
        pairings = Bracket(tuple(range(1, size + 1))).pairings()
        assert [field_of(each.number, size) for each in pairings] == [each.field for each in pairings]


@both_databases
@pytest.mark.parametrize("how", ["button", "command"])
async def test_a_resignation_and_a_withdrawal_show_as_such(live, how, tmp_path):
    bracket, entrants = await start(live, 3)
    waiting, upper, lower = await by_seed(live, entrants)
    [thread] = live.channel.threads
    assert f"{thread.id}/{thread.messages[0].id})" in (await live.press(upper, bracket, "Withdraw")).text
    assert (await live.press(live.cy, bracket, "Withdraw")).text == TEXTS.NOT_STILL_IN
    await (live.press_and_confirm(waiting, bracket, "Withdraw") if how == "button" else live.confirm(waiting, "resign"))
    await live.wait(1)
    assert f"⏳ ~~{waiting.name}~~ (withdrew) – ?" in bracket.text
    assert (await live.press(waiting, bracket, "Withdraw")).text == TEXTS.NOT_STILL_IN
    await move_by_export(live, tmp_path / "moved.db")
    await resign_a_played_game(live, entrants, upper, thread)
    await live.wait(5)
    assert f"✅ **{lower.name}** – ~~{upper.name}~~ (resigned)" in bracket.text
    assert f"✅ **{lower.name}** – ~~{waiting.name}~~ (walkover)" in bracket.text
    assert (await live.export("tournament"))[0]["champion_id"] == str(lower.id)


async def test_every_board_names_its_stage_and_links_to_the_bracket(live):
    bracket, entrants = await start(live, 3)
    first, upper, lower = await by_seed(live, entrants)
    link = f"https://discord.com/channels/{live.guild.id}/{live.channel.id}/{bracket.id}"
    heading = f"🏆 [Semi-finals]({link})"
    [thread] = live.channel.threads
    [board] = thread.messages
    assert board.content == f"{heading}\n{upper.mention} {lower.mention}"
    assert (await live.press(upper, board, "Flip")).content.endswith(heading)
    await live.press(lower, board, "Auto")
    assert re.fullmatch(f".*Round 1.*\n.*takes.*\n{re.escape(heading)}", board.content)
    assert (await live.run(live.cy, "status", thread)).content.count(heading) == 1
    assert (await live.run(lower, "resign", thread)).content.endswith(f"{heading} · 🔵 goes through.")
    await live.wait(5)
    last = await resign_a_played_game(live, entrants, first, live.channel.threads[1])
    assert last.content.endswith(f"[Final]({link}) · 🔶 is the champion!")


@pytest.mark.parametrize("slow", [False, True])
async def test_without_threads_status_shows_the_bracket_too(live, monkeypatch, slow):
    live.channel.permissions = BOT_PERMISSIONS & ~Permission.CREATE_PUBLIC_THREADS
    await start(live, 2)
    if slow:
        monkeypatch.setattr("bot.discord_ui.sending.response.DEFER_AFTER_SECONDS", 0)
    for member in (live.ann, live.cy):
        status = member.slash(live.channel, "status")
        await live.answer(status)
        board, bracket = status.messages
        assert "cards are dealt" in board.text
        assert board.private == (member is live.cy)
        assert "[watch]" in bracket.text
        assert bracket.private


@pytest.mark.parametrize("command", ["status", "tournament"])
async def test_a_deleted_sign_up_comes_back(live, command):
    (await live.run(live.ann, "tournament")).delete()
    await live.wait(1200)
    await live.run(live.bob, command)
    await live.wait(0)
    [again] = live.channel.messages
    await live.press(live.bob, again, "Join")
    assert "Under way" in (await live.press(live.ann, again, "Start")).text


async def test_a_private_copy_of_the_sign_up_works_and_does_not_take_its_place(live):
    message = await live.run(live.ann, "tournament")
    copy = await live.run(live.bob, "status")
    await live.press(live.bob, copy, "Join")
    await live.wait(0)
    assert copy.private
    assert "2 players" in copy.text
    assert "2 players" in message.text
    await live.press(live.ann, await live.run(live.ann, "status"), "Start")
    await live.wait(0)
    assert "[watch]" in message.text
    assert live.boards() == [message]


async def test_its_opener_can_cancel_a_sign_up_but_not_a_running_one(live):
    message, _ = await sign_up(live, 2)
    assert (await live.press(live.bob, message, "Cancel")).text == TEXTS.CANNOT_CANCEL
    await live.press_and_confirm(live.ann, message, "Cancel")
    await live.wait(0)
    assert "called off" in message.text
    assert list(message.buttons) == ["Details"]
    message, _ = await sign_up(live, 2)
    cancel = message.buttons["Cancel"]
    await live.press(live.ann, message, "Start")
    assert (await live.press(live.ann, message, custom_id=cancel)).text == TEXTS.TOURNAMENT_CLOSED


async def test_a_lapsed_sign_up_tells_its_entrants_once(live):
    _, entrants = await sign_up(live, 2)
    await live.wait(3600)
    live.discord.nonces.clear()
    await live.restart()
    await live.wait(60)
    assert [each.pings for each in posts(live.channel, "sign-up has lapsed")] == [set(map(int, entrants))]


@pytest.mark.parametrize("turn_seconds", [60, 86_400])
async def test_an_idle_game_holds_it_up_for_one_minute(live, turn_seconds):
    live.channel.permissions = BOT_PERMISSIONS & ~Permission.CREATE_PUBLIC_THREADS
    await live.run(live.mod, "settings", turn_seconds=turn_seconds)
    board = await live.begin(live.bob, live.cy)
    await start(live, 2)
    assert f"I'll play it out <t:{int(live.clock.now()) + 60}:R>" in board.text
    await live.wait(59)
    assert [game["status"] for game in await live.export("game")] == ["playing"]
    for seconds in (1, 2):
        await live.wait(seconds)
    assert [game["status"] for game in await live.export("game")] == ["finished", "playing"]


async def test_withdraw_works_only_on_the_tournaments_own_server(live):
    bracket, entrants = await start(live, 3)
    waiting, *_ = await by_seed(live, entrants)
    abroad = await live.run(waiting, "leaderboard", live.discord.guild().channel())
    [withdraw] = [custom_id for label, custom_id in bracket.buttons.items() if label.startswith("Withdraw")]
    refused = await live.press(waiting, abroad, custom_id=withdraw)
    assert refused.text == TEXTS.NOT_STILL_IN


@pytest.mark.parametrize("begin", [sign_up, start])
async def test_entrants_hear_that_their_tournament_is_off(live, begin):
    _, entrants = await begin(live, 3)
    question = await live.run(live.mod, "end")
    second_question = await live.run(live.mod, "end")
    assert "3 entrants" in question.text
    await live.press(live.mod, question, "Confirm")
    await rest(live)
    notice = live.channel.messages[-1]
    assert "called off" in notice.text
    assert notice.pings == set(map(int, entrants))
    assert (await live.press(live.mod, second_question, "Confirm")).text == TEXTS.ALREADY_OVER

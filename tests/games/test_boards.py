"""Offers, buttons and what a board shows."""

import re

import pytest

from bot.core.wording import faces
from bot.games.commands.game_cog import Games
from bot.games.pictures.canvas import Canvas
from engine import Record
from tests.standin import BOT_PERMISSIONS, Permission
from tests.support.boards import alt_text
from tests.support.decks import CHALLENGER_WINS, LONG_GAME
from tests.support.marks import both_databases
from tests.support.texts import TEXTS


@both_databases
@pytest.mark.slow
async def test_a_game_by_buttons_is_one_message_with_a_request_for_each_click_and_each_war(live):
    before = len(live.discord.requests)
    board = await live.play()
    await live.wait(60)
    played = Record.from_json(await live.game()).replay().rounds
    assert live.channel.messages == [board]
    assert len(live.discord.requests) - before == 2 + 2 * len(played) + sum(bool(each.wars) for each in played)
    assert len(board.files) == 1


async def test_a_first_flip_is_pictured_and_the_last_result_stays_in_words(live, rig):
    rig(LONG_GAME)
    board = await live.deal()
    late = board.buttons["Flip"]
    for player in (live.ann, live.bob):
        await live.press(player, board, "Flip")
    result = board.content.splitlines()[1]
    await live.press(live.bob, board, "Flip")
    assert board.content.splitlines()[1] == f"Round 1: {result}"
    assert "Round 2: 🔶 Bob flips" in board.content
    assert alt_text(board).startswith("Bob flips")

    assert await live.press(live.ann, board, custom_id=late) is board
    assert (await live.game())["rounds_played"] == 1


async def test_no_card_is_shown_before_it_is_laid(live):
    board = await live.deal()
    games = Record.from_json(await live.game() | {"status": None, "rounds_played": None}).replay().games
    assert not re.search("[♣♦♥♠]", board.text + alt_text(board))
    await live.press(live.bob, board, "Flip")
    assert re.findall(r"\w+[♣♦♥♠].", board.text + alt_text(board)) == faces(games[0].opening(1)).split()


async def test_pictures_can_be_turned_off_by_the_server_or_the_operator(live):
    board = await live.deal()
    assert live.discord.requests[-1].json["data"]["attachments"][0]["description"]
    await live.run(live.mod, "settings", pictures=False)
    assert not (await live.press(live.ann, board, "Flip")).files
    await live.run(live.mod, "settings", pictures=True)
    assert (await live.run(live.ann, "status")).files
    await live.restart(pictures=False)
    assert not (await live.run(live.ann, "status")).files


@pytest.mark.logs_error
async def test_a_round_is_posted_even_if_drawing_fails(live, monkeypatch):
    monkeypatch.setattr(Canvas, "png", lambda *args, **options: 1 / 0)
    board = await live.play(rounds=1)
    assert "Round 1" in board.text
    assert "table.png" not in board.files


async def test_decline_and_withdraw(live):
    for player, label, words in (
        (live.bob, "Decline", "Bob declined Ann's challenge"),
        (live.ann, "Decline", "Ann withdrew"),
        (live.ann, "Withdraw", "Ann withdrew"),
    ):
        offer = await live.run(live.ann, "challenge", opponent=live.bob)
        assert (await live.press(live.bob, offer, "Withdraw")).text == TEXTS.NOT_THE_CHALLENGER
        await live.press(player, offer, label)
        assert words in offer.text
        assert not offer.buttons


@both_databases
async def test_a_typed_flip_takes_the_newest_offer_and_the_others_stay_open(live):
    older = await live.run(live.ann, "challenge", opponent=live.bob)
    newer = await live.run(live.cy, "challenge", opponent=live.bob)
    await live.run(live.mod, "challenge")
    assert "🔵 Cy **52**" in (await live.run(live.bob, "flip")).text
    await live.wait(0)
    assert "Accept" in older.buttons
    assert newer.buttons == {}
    assert len(await live.export("offer")) == 2


@pytest.mark.parametrize("typed", [True, False])
async def test_an_open_challenge_goes_to_the_first_taker(live, typed):
    offer = await live.run(live.ann, "challenge")
    accept = offer.buttons["Accept"]
    assert not offer.pings
    await live.press(live.cy, await live.run(live.cy, "flip") if typed else offer, "Accept")
    await live.wait(0)
    assert "Flip" in offer.buttons
    assert (await live.game())["players"] == [str(live.ann.id), str(live.cy.id)]
    assert (await live.press(live.bob, offer, custom_id=accept)).text == TEXTS.CHALLENGE_TAKEN


async def test_a_practice_game_is_an_offer_until_its_first_flip(live):
    board = await live.run(live.ann, "challenge", opponent=live.discord.bot)
    assert await live.export("game") == []
    assert (await live.press(live.bob, board, "Flip")).private
    flips = 0
    while "Flip" in board.buttons:
        await live.press(live.ann, board, "Flip")
        flips += 1
    game = await live.game()
    assert game["rounds_played"] == flips
    assert game["ranked"] is False
    assert "No ranked games" in (await live.run(live.ann, "leaderboard")).text
    assert "practice" in (await live.press(live.ann, board, "Rematch")).text
    assert "Round 1" in (await live.run(live.ann, "flip")).text


@both_databases
async def test_a_rematch_is_a_new_offer_with_the_running_score(live, rig):
    rig(CHALLENGER_WINS)
    last = await live.play()
    assert (await live.press(live.cy, last, "Rematch")).text == TEXTS.NOT_YOUR_BUTTON
    offer = await live.press(live.bob, last, "Rematch")
    assert offer.pings == {live.ann.id}
    assert "Bob **0–1** Ann" in offer.text


async def test_one_person_plays_in_several_channels_and_threads(live):
    for channel in (live.channel, live.guild.channel(type=11)):
        await live.deal(channel=channel)
    assert [game["status"] for game in await live.export("game")] == ["playing"] * 2


async def test_end_counts_for_nobody_and_the_bot_checks_permissions(live):
    board = await live.deal()
    assert (await live.run(live.ann, "end")).text == TEXTS.NEEDS_MANAGE_MESSAGES
    assert (await live.run(live.ann, "settings", turn_seconds=5)).text == TEXTS.NEEDS_MANAGE_SERVER
    assert (await live.run(live.mod, "settings", turn_seconds=4)).text == TEXTS.BAD_OPTION
    await live.end()
    ended = board.text
    assert "called off" in ended
    assert "It counts for nobody." in ended
    assert "Ranked" not in ended
    assert ended.count("counts") == 1
    assert (await live.game())["status"] == "void"
    assert "No ranked games" in (await live.run(live.ann, "leaderboard")).text


async def test_a_missing_permission_is_named_and_the_game_still_works(live, rig, dead_tokens):
    rig(CHALLENGER_WINS)
    live.channel.permissions = BOT_PERMISSIONS & ~Permission.VIEW_CHANNEL
    assert "View Channel" in (await live.deal()).content
    await live.run(live.ann, "flip")
    await live.wait(60)
    assert "Ann wins" in (await live.run(live.bob, "flip")).text
    assert (await live.run(live.bob, "flip")).text == TEXTS.NO_GAME


async def test_an_unknown_command_or_button_is_answered(live):
    board = await live.deal()
    assert (await live.run(live.ann, "shuffle")).text == TEXTS.OUTDATED
    for custom_id in ("cw:gone:1", "cw:flip:x:1", "cw:flip:1"):
        assert (await live.press(live.ann, board, custom_id=custom_id)).text == TEXTS.OUTDATED


async def test_commands_are_registered_only_when_they_change(live, monkeypatch):
    def registrations():
        return sum(each.method == "PUT" for each in live.discord.requests)

    await live.restart()
    assert registrations() == 1
    monkeypatch.setattr(Games.status, "description", "Show it again")
    await live.restart()
    assert registrations() == 2

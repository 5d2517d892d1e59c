"""Practice games against the bot: how they start and end, and that they stay private until shared."""

import asyncio
from dataclasses import replace

import pytest

from bot.core.clock import DAY
from bot.core.places import Place
from bot.core.settings import Settings
from bot.games.service import lifecycle
from tests.support.boards import rest
from tests.support.calendar import move_by_export
from tests.support.decks import CHALLENGER_WINS, LONG_GAME
from tests.support.marks import both_databases
from tests.support.practice import practice
from tests.support.records import statuses
from tests.support.stored import open_database, restore
from tests.support.tactics import match_id
from tests.support.texts import TEXTS


async def test_a_game_against_the_bot_is_private_and_in_nobodys_way(live, rig):
    rig(LONG_GAME)
    live.channel.permissions = 0
    first = await live.run(live.ann, "challenge", opponent=live.discord.bot)
    await live.press(live.ann, first, "Flip")
    assert first.private
    assert "Round 1" in first.text
    assert "⚠" not in first.text
    await live.deal(live.bob, live.cy)
    await live.wait(DAY)

    elsewhere = live.guild.channel()
    again = await live.run(live.ann, "status", elsewhere)
    flipped = await live.run(live.ann, "flip", elsewhere)
    asked_anew = await live.run(live.ann, "challenge", elsewhere, opponent=live.discord.bot)
    await live.press(live.ann, asked_anew, "Carry on")
    assert "Round 1" in again.text
    assert "Round 2" in flipped.text
    assert "Round 2" in asked_anew.text
    assert again.private
    assert flipped.private
    assert asked_anew.private
    assert elsewhere.messages == []

    await live.press(live.ann, first, "Flip")  # an earlier board is brought up to date, and becomes the live one
    await rest(live)
    assert first.buttons
    assert not first.deleted
    for retired in (again, flipped, asked_anew):
        assert retired.deleted or not retired.buttons
    assert not any(str(elsewhere.id) in each.path for each in live.own_requests())


async def test_auto_plays_a_private_game_out_at_once_and_share_posts_its_result(live, rig):
    rig(LONG_GAME)
    board = await live.run(live.ann, "challenge", opponent=live.discord.bot)
    board = await live.press_and_confirm(live.ann, await live.press(live.ann, board, "Flip"), "Auto")
    assert "Ann wins" in board.text
    assert "Nobody flipped" not in board.text
    assert live.channel.messages == []
    share = f"cw:share:{(await live.game())['id']}"
    assert (await live.press(live.bob, board, custom_id=share)).private
    await live.press(live.ann, board, "Share")
    [shared] = live.channel.messages
    assert "Ann wins" in shared.text
    assert shared.buttons == {}


async def test_a_private_game_left_for_a_week_is_played_out_without_a_word(live):
    await live.turn_suspense_off()
    await live.run(live.ann, "challenge", opponent=live.discord.bot)
    await live.run(live.ann, "flip")
    await live.wait(7 * DAY - 1)
    assert (await live.game())["status"] == "playing"
    await live.wait(1)
    assert (await live.game())["status"] == "finished"
    assert live.own_requests() == []


async def test_a_second_practice_game_offers_both_ways_on(live, rig):
    rig(LONG_GAME)
    await practice(live, live.ann, "Flip")
    question = await live.run(live.ann, "challenge", level="general", rounds=45)
    assert question.private
    assert list(question.buttons) == ["Confirm new game", "Carry on"]
    await live.press(live.ann, await live.press(live.ann, question, "Confirm"), "Flip")
    games = [(game["status"], game.get("level"), game["round_limit"]) for game in await live.export("game")]
    assert games == [("finished", None, None), ("playing", "general", 45)]


async def test_auto_asks_before_it_plays_a_practice_game_out(live, rig):
    rig(LONG_GAME)
    board = await practice(live, live.ann, "Flip")
    question = await live.press(live.ann, board, "Auto")
    assert question.private
    assert "Flip" in board.buttons
    assert await statuses(live) == ["playing"]


@both_databases
async def test_a_practice_game_is_private_until_its_player_shares_it(live, tmp_path):
    board = await live.press_and_confirm(live.ann, await practice(live, live.ann, "Flip"), "Auto")
    game = str(match_id(board))
    for command, options in (("history", {}), ("replay", {}), ("replay", {"game": game})):
        assert (await live.run(live.ann, command, **options)).private
    for command in ("replay", "moderate void"):
        assert (await live.run(live.mod, command, game=game)).text == TEXTS.UNKNOWN_GAME
    assert live.channel.messages == []
    await live.press(live.ann, board, "Share")
    await move_by_export(live, tmp_path / "moved.db")
    assert "Replay" in (await live.run(live.bob, "replay", game=game)).text


async def public_practice(live, monkeypatch):
    """Begin a practice game in public, as an earlier release did, and return its board."""
    new_challenge = lifecycle.new_challenge

    async def as_released(*args, **kwargs):
        made = await new_challenge(*args, **kwargs)
        return replace(made, place=Place(live.guild.id, live.channel.id, "en-US", Settings()))

    with monkeypatch.context() as patch:
        patch.setattr(lifecycle, "new_challenge", as_released)
        return await practice(live, live.ann, "Flip")


async def test_a_typed_flip_begins_a_public_practice_challenge_in_its_own_channel(live, rig, tmp_path):
    rig(LONG_GAME)
    await live.run(live.mod, "settings", threads="always")
    await live.run(live.ann, "challenge", opponent=live.discord.bot)
    lines = await live.export()
    for line in lines:
        line.pop("private", None)  # as in an export from before practice was private
    await live.stop()
    live.address = tmp_path / "imported.db"
    async with open_database(live.address, live.clock) as db:
        await restore(db, enumerate(lines, 1))
    await live.start()

    board = await live.run(live.ann, "flip")
    assert "Round 1" in board.text
    assert not board.private
    assert not any(request.path.endswith("/threads") for request in live.own_requests())


async def test_rematch_on_a_public_practice_board_keeps_the_private_game_private(live, rig, monkeypatch):
    rig(CHALLENGER_WINS, LONG_GAME)
    old = await public_practice(live, monkeypatch)
    await practice(live, live.ann, "Flip")
    before = old.text
    answer = await live.press(live.ann, old, "Rematch")
    await live.run(live.ann, "flip")
    await rest(live)
    assert answer.private
    assert old.text == before


async def test_a_private_game_is_not_shown_to_the_server_without_share(live):
    await live.win(live.cy, live.bob)
    await live.wait(1)
    await practice(live, live.ann, "Flip", "Auto")
    replay = await live.run(live.bob, "replay")
    history = await live.run(live.bob, "history", player=live.ann)
    choices = (await live.mod.autocomplete(live.channel, "moderate void", game="")).choices
    assert "Ann" not in replay.text
    assert "Practice" not in history.text
    assert len(choices) == 1


async def test_resigning_practice_says_nothing_counts(live, rig):
    rig(LONG_GAME)
    await practice(live, live.ann, "Flip")
    answer = await live.run(live.ann, "resign")
    assert "counts" not in answer.text


@pytest.mark.slow
async def test_a_private_game_outlives_its_channel(live, rig):
    rig(LONG_GAME)
    gone = live.guild.channel()
    await practice(live, live.ann, "Flip", channel=gone)
    gone.delete()
    live.discord.fail("POST", "/callback$", code=10062)
    live.ann.slash(live.channel, "flip")
    await asyncio.sleep(0.5)
    await rest(live)
    assert (await live.game())["status"] == "playing"

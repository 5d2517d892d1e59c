"""Which game `/flip`, `/resign` and `/status` mean, and how a player finds their games."""

import pytest

from bot.core.clock import DAY
from tests.support.boards import rest
from tests.support.brackets import start
from tests.support.decks import CHALLENGER_WINS, LONG_GAME
from tests.support.marks import both_databases
from tests.support.practice import practice
from tests.support.records import statuses


async def test_a_flip_in_the_channel_only_links_to_the_game_in_its_thread(live, in_thread):
    await practice(live, live.ann, "Flip")
    await live.run(live.guild.member("Dee"), "challenge")
    before = await live.export()
    answer = await live.run(live.ann, "flip")
    assert answer.private
    assert f"/{in_thread.id})" in answer.text
    assert await live.export() == before


async def test_a_flip_in_a_tournaments_channel_links_to_the_pairing(live):
    await start(live, 2)
    await practice(live, live.ann, "Flip")
    assert f"/{live.channel.threads[0].id}/" in (await live.run(live.ann, "flip")).text


async def test_one_flip_too_many_only_offers_an_open_challenge(live, rig):
    rig(CHALLENGER_WINS)
    await live.play()
    offer = await live.run(live.cy, "challenge")
    assert "/flip" not in offer.text
    answer = await live.run(live.ann, "flip")
    assert answer.private
    assert list(answer.buttons) == ["Accept"]
    assert await statuses(live) == ["finished"]
    await live.press(live.ann, answer, "Accept")
    await live.wait(0)
    assert f"/{offer.id})" in answer.text
    assert answer.buttons == {}
    assert "Flip" in offer.buttons


async def test_status_shows_ones_own_game_before_the_channels(live, in_thread):
    answer = await live.run(live.ann, "status")
    assert answer.private
    assert "Bob" in answer.text
    assert "Cy" not in answer.text
    assert f"/{in_thread.id})" in answer.text


@pytest.mark.parametrize(("choice", "left"), [("1", ["finished", "playing"]), ("2", ["playing", "finished"])])
async def test_resign_asks_which_game_is_meant(live, rig, in_thread, choice, left):
    rig(LONG_GAME)
    await practice(live, live.ann, "Flip")
    question = await live.run(live.ann, "resign")
    assert question.private
    assert await statuses(live) == ["playing"] * 3
    await live.press(live.ann, question, f"Confirm {choice}")
    await rest(live)
    assert (await statuses(live))[1:] == left
    assert ("Flip" in in_thread.buttons) == (choice == "2")


async def test_a_typed_flip_means_the_first_that_exists(live, rig):
    async def flips_against():
        await live.run(live.bob, "flip")
        games = [game for game in await live.export("game") if game["status"] == "playing"]
        return [game["players"] for game in games if game["flipped"] is not None or game["rounds_played"]]

    await live.run(live.bob, "challenge", opponent=live.discord.bot)
    await live.run(live.cy, "challenge", opponent=live.bob)
    await live.run(live.ann, "challenge")
    bob, cy, bot = (str(each.id) for each in (live.bob, live.cy, live.discord.bot))
    for expected in ([cy, bob], [bob, bot]):
        assert await flips_against() == [expected]
        await live.run(live.bob, "resign")


@pytest.mark.parametrize("command", ["flip", "status", "resign"])
async def test_a_command_in_the_wrong_place_links_to_the_game(live, command):
    board = await live.deal()
    sign_up = await live.run(live.cy, "tournament", live.guild.channel())
    watched = await live.deal(live.cy, live.mod, live.guild.channel())
    for channel in (live.guild.channel(), sign_up.channel, watched.channel):
        answer = await live.run(live.ann, command, channel)
        assert answer.private
        assert f"/{live.channel.id}" in answer.text
        assert "Flip" in board.buttons


@both_databases
async def test_games_lists_those_that_wait_for_the_caller_first(live):
    assert "no games" in (await live.run(live.ann, "games")).text
    to_ann = await live.run(live.cy, "challenge", live.guild.channel(), opponent=live.ann)
    await live.wait(1)
    flipped = await live.press(live.ann, await live.deal(), "Flip")
    await live.wait(1)
    await live.run(live.ann, "challenge", opponent=live.discord.bot)
    answer = await live.run(live.ann, "games")
    practice, first, second = answer.embeds[0]["description"].splitlines()
    assert answer.private
    assert "/status" in practice
    assert "Cy challenges you" in first
    assert str(to_ann.id) in first
    assert str(flipped.id) in second


async def test_a_long_list_of_games_fits(live):
    live.ann.name = "*" * 32
    for _ in range(20):
        await live.run(live.guild.member("_" * 32), "challenge", opponent=live.bob)
    assert "5 more" in (await live.run(live.bob, "games")).text


@pytest.mark.parametrize("command", ["flip", "resign"])
async def test_a_tournament_player_with_a_practice_game_is_pointed_to_their_thread(live, rig, command):
    rig(LONG_GAME)
    await practice(live, live.ann, "Flip")
    await start(live, 2)
    await rest(live)
    answer = await live.run(live.ann, command)
    assert str(live.channel.threads[0].id) in answer.text


async def test_status_shows_the_channels_game_despite_an_unbegun_practice(live):
    await practice(live, live.cy)
    await live.wait(3 * DAY)
    board = await live.deal()
    answer = await live.run(live.cy, "status")
    assert str(board.id) in answer.text

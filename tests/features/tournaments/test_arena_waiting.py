"""Whom an arena's players meet, how long they wait, and what they are told meanwhile."""

import pytest

from tests.support.arena import TIME_IS_UP, beat, boards, pairs, seconds, start
from tests.support.calendar import posts
from tests.support.texts import TEXTS


async def test_blocks_do_not_steer_the_pairing(live):
    await live.run(live.bob, "block", player=live.ann)
    await start(live, live.bob)
    assert pairs(live, live.ann, live.bob) == {"Ann+Bob"}


async def four_of_whom_two_have_finished(live):
    """Start an arena in which Ann has beaten Bob while Cy and Mod still play, and return all four."""
    everybody = live.ann, live.bob, live.cy, live.mod
    await start(live, *everybody[1:])
    await beat(live, live.ann, live.bob)
    return everybody


async def test_the_last_opponent_comes_again_after_45_seconds_while_a_game_is_in_play(live):
    everybody = await four_of_whom_two_have_finished(live)
    await live.wait(44)
    assert pairs(live, *everybody) == {"Cy+Mod"}
    await live.wait(1)
    assert pairs(live, *everybody) == {"Ann+Bob", "Cy+Mod"}


async def test_a_game_that_ends_within_that_time_brings_new_opponents(live):
    everybody = await four_of_whom_two_have_finished(live)
    await seconds(live, 40)
    await beat(live, live.cy, live.mod)
    await seconds(live, 5)
    assert pairs(live, *everybody) == {"Ann+Cy", "Bob+Mod"}


async def test_with_no_game_in_play_there_is_nobody_to_wait_for(live):
    await start(live, live.bob)
    await beat(live, live.ann, live.bob)
    await live.wait(4)
    assert pairs(live, live.ann, live.bob) == {"Ann+Bob"}


@pytest.mark.parametrize("where", ["its channel", "their last thread", "another pair's thread", "another channel"])
async def test_a_waiting_player_is_told_so(live, where):
    await live.run(live.ann, "daily")
    await live.run(live.guild.member("Dee"), "challenge")
    await four_of_whom_two_have_finished(live)
    own_thread, other_thread = live.channel.threads
    places = {"its channel": live.channel, "their last thread": own_thread, "another pair's thread": other_thread}
    place = places.get(where) or live.guild.channel()
    for player in (live.ann, live.bob):
        assert (await live.run(player, "flip", place)).text == TEXTS.NOT_YET_DEALT
        assert "Waiting for your next game" in (await live.run(player, "games", place)).text
        status = player.slash(place, "status")
        await live.answer(status)
        [table] = [each for each in status.messages if "Points" in each.text]
        assert table.text.startswith(f"⏳ {TEXTS.NOT_YET_DEALT}")
        assert "Join" not in table.buttons
    assert "keep your points" in (await live.run(live.bob, "resign", place)).text


async def test_nobody_else_is_told_to_wait(live):
    await four_of_whom_two_have_finished(live)
    elsewhere = live.discord.guild().channel()
    assert (await live.run(live.ann, "flip", elsewhere)).text == TEXTS.NO_GAME
    assert "Waiting" not in (await live.run(live.cy, "games")).text
    assert "Press **Join**" in (await live.run(live.guild.member("Dee"), "status")).text
    live.clock.time += TIME_IS_UP
    assert (await live.run(live.ann, "flip")).text == TEXTS.NO_GAME


async def test_threads_are_numbered_and_join_stays_below_their_lines(live):
    table = await start(live, live.bob, live.cy, live.mod)
    [first_call] = posts(live.channel, "is under way")
    for name in ("Dee", "Eve"):
        await live.press(live.guild.member(name), first_call, "Join")
    await live.restart()
    await seconds(live, 20)
    assert [each.name for each in live.channel.threads] == ["⚔️ Arena 1", "⚔️ Arena 2", "⚔️ Arena 3"]
    assert len(boards(live)) == 6

    [call] = posts(live.channel, "is under way")
    assert live.channel.messages == [table, call]
    assert call.id > live.channel.threads[-1].id
    assert call.silent
    await live.wait(TIME_IS_UP)
    await seconds(live, 20)
    assert call.deleted

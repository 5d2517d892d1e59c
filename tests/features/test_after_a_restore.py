"""The bot says nothing about what fell due between a backup and its restore, and all that falls due later."""

import pytest

from bot.core.clock import DAY
from tests.support.boards import rest, with_buttons
from tests.support.calendar import at, go_to, posts
from tests.support.marks import both_databases
from tests.support.stored import open_database, restore

FRIDAY = at("2027-03-12T20:00")


async def restore_now(live, backup, tmp_path):
    """Lose the database, go on from the backup, and return what the bot then sends to Discord."""
    await live.stop()
    live.address = tmp_path / "restored.db"
    async with open_database(live.address, live.clock) as db:
        await restore(db, enumerate(backup, 1))
    live.discord.nonces.clear()
    await live.start()
    before = len(live.discord.requests)
    await rest(live)
    return [each for each in live.discord.requests[before:] if "/messages" in each.path]


@both_databases
async def test_the_daily_post_is_not_made_again(live, tmp_path):
    await live.run(live.mod, "settings", daily_channel=live.channel)
    backup = await live.export()
    await live.wait(DAY)
    assert await restore_now(live, backup, tmp_path) == []
    await live.wait(DAY)
    assert len(posts(live.channel, "is ready")) == 2


async def test_the_months_champions_are_not_announced_again(live, tmp_path):
    await live.run(live.mod, "settings", announcements=live.channel)
    await live.win(live.ann, live.bob)
    backup = await live.export()
    await go_to(live, at("2027-04-02T12:00"))
    assert await restore_now(live, backup, tmp_path) == []
    await live.win(live.bob, live.ann)
    await go_to(live, at("2027-05-01T01:01"))
    assert len(posts(live.channel, "is the champion of")) == 2


@pytest.mark.parametrize("weekly", [False, True])
async def test_a_finished_bracket_stays_as_it_is(live, tmp_path, weekly):
    bracket = await live.run(live.mod, "tournament", day="friday", time="8pm", weekly=weekly)
    await live.press(live.ann, bracket, "Join")
    backup = await live.export()
    await go_to(live, FRIDAY)
    [thread] = live.channel.threads
    await live.flip_rounds(thread.messages[0], (live.mod, live.ann), 2)
    await live.run(live.mod, "resign", thread)
    await rest(live)
    await live.wait(DAY)
    sent = await restore_now(live, backup, tmp_path)
    assert "is the champion" in bracket.text
    assert len(sent) == weekly, "only next week's sign-up is posted"
    assert sorted(each["phase"] for each in await live.export("tournament")) == ["lapsed", "open"][: 1 + weekly]


async def test_a_reminder_is_not_repeated_and_the_start_still_comes(live, tmp_path):
    sign_up = await live.run(live.mod, "tournament", day="friday", time="8pm")
    await live.press(live.ann, sign_up, "Join")
    backup = await live.export()
    await go_to(live, FRIDAY - 300)
    await restore_now(live, backup, tmp_path)
    await go_to(live, FRIDAY)
    assert len(posts(live.channel, "The tournament starts <t:")) == 1
    assert len(posts(live.channel, "The tournament starts now")) == 1


async def test_an_arena_whose_time_was_up_gets_no_second_podium(live, tmp_path):
    await live.press(live.ann, await live.run(live.ann, "tournament", format="arena"), "Start")
    await rest(live)
    backup = await live.export()
    await live.wait(DAY)
    assert await restore_now(live, backup, tmp_path) == []
    assert [each["phase"] for each in await live.export("tournament")] == ["finished"]


async def test_a_last_board_is_not_overwritten_by_its_challenge(live, tmp_path):
    challenge = await live.run(live.ann, "challenge", opponent=live.bob)
    backup = await live.export()
    await live.press(live.bob, challenge, "Accept")
    await live.wait(3600)
    assert await restore_now(live, backup, tmp_path) == []
    assert await live.export("offer") == []


@pytest.mark.parametrize("minutes_later", [30, 600])
async def test_a_game_that_was_in_play_goes_on(live, tmp_path, minutes_later):
    await live.turn_suspense_off()
    await live.press(live.ann, await live.begin(), "Flip")
    backup = await live.export()
    live.clock.time += minutes_later * 60
    await restore_now(live, backup, tmp_path)
    assert "Round 1" in (await live.press(live.bob, with_buttons(live.channel)[-1], "Flip")).text
    await live.wait(600)
    assert (await live.game())["status"] == "finished"


@both_databases
@pytest.mark.parametrize("event", [None, "knockout", "arena"])
async def test_what_was_in_play_long_ago_is_called_off_without_a_word(live, tmp_path, event):
    if event:
        sign_up = await live.run(live.ann, "tournament", format=event)
        await live.press(live.bob, sign_up, "Join")
        await live.press(live.ann, sign_up, "Start")
    else:
        await live.deal(mode="tactics")
    await rest(live)
    backup = await live.export()
    live.clock.time += DAY
    assert await restore_now(live, backup, tmp_path) == []
    before = len(live.discord.requests)
    for _ in range(7):
        await live.wait(600)
    assert [each for each in live.discord.requests[before:] if "/messages" in each.path] == []
    assert (await live.game())["cause"] == "left_behind"
    assert [each["phase"] for each in await live.export("tournament")] == (["void"] if event else [])

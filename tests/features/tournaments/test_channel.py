"""What a tournament says as people sign up, what it leaves in its channel, and when it gives the channel up."""

import pytest

from tests.standin import BOT_PERMISSIONS, Permission
from tests.support import arena
from tests.support.boards import rest
from tests.support.calendar import posts
from tests.support.texts import TEXTS
from tests.support.tournaments import sign_up, start

FRIDAY_EVENING = {"day": "friday", "time": "8pm"}


@pytest.mark.parametrize("when", [{}, FRIDAY_EVENING], ids=["quick", "scheduled"])
@pytest.mark.parametrize("format_", ["knockout", "arena"])
async def test_every_sign_up_says_that_blocks_do_not_hold(live, format_, when):
    assert "even if you block them" in (await live.run(live.mod, "tournament", format=format_, **when)).text


async def test_so_does_every_way_into_an_arena_that_is_under_way(live):
    await arena.start(live, live.bob)
    ways_in = [each for each in live.channel.messages if "Join" in each.buttons]
    assert len(ways_in) == 2
    for message in ways_in:
        assert "even if you block them" in message.text


@pytest.mark.parametrize("weekly", [True, False])
async def test_whoever_schedules_a_weekly_one_is_entered_for_every_week(live, weekly):
    await live.run(live.mod, "tournament", weekly=weekly, **FRIDAY_EVENING)
    [event] = await live.export("tournament")
    assert event["regulars"] == [str(live.mod.id)] * weekly


@pytest.mark.slow
async def test_each_line_of_a_knockout_of_24_gets_its_result(live):
    await live.run(live.mod, "settings", pictures=False)
    players = {each.id: each for each in [live.ann, *(live.guild.member(f"P{number}") for number in range(23))]}
    await start(live, *list(players.values())[1:])
    while not posts(live.channel, "The tournament is over"):
        for board in set(arena.boards(live).values()):
            await live.run(players[max(board.pings)], "resign", board.channel)
        await live.restart()
        await rest(live)
    for _ in range(10):
        await rest(live)
    lines = [live.channel.by_id[thread.id] for thread in live.channel.threads]
    assert len(lines) == 23
    for line in lines:
        assert line.text.endswith("~~ (resigned)")
    assert lines[-1].text.startswith("**Final** · ✅ **Ann** – ~~P")


async def test_a_line_whose_thread_was_refused_gets_its_result_too(live):
    live.discord.fail("POST", "/threads", code=50013)
    await start(live, live.bob)
    [line] = posts(live.channel, "**Final**")
    await live.run(live.bob, "resign")
    await rest(live)
    assert line.text == "**Final** · ✅ **Ann** – ~~Bob~~ (resigned)"


async def test_a_line_says_if_its_tournament_was_called_off_and_a_deleted_one_holds_up_no_other(live):
    await start(live, live.bob, live.cy, live.mod)
    deleted, kept = posts(live.channel, "**Semi-finals**")
    deleted.delete()
    await live.end()
    await rest(live)
    assert kept.text.startswith("**Semi-finals** · 🛑 ")
    assert (await live.export("tournament"))[0]["starters"] == {}


async def a_members_sign_up(live):
    await sign_up(live, live.bob)


async def an_arena_for_one(live):
    await arena.start(live)


async def an_arena_that_all_have_left(live):
    table = await arena.start(live, live.bob)
    await live.press(live.ann, table, "Leave")
    await live.run(live.bob, "resign", live.channel.threads[0])


@pytest.mark.parametrize("hold", [a_members_sign_up, an_arena_for_one, an_arena_that_all_have_left])
async def test_a_moderator_is_offered_to_call_off_what_holds_the_channel(live, hold):
    await hold(live)
    assert (await live.run(live.cy, "tournament")).text == TEXTS.TOURNAMENT_HERE
    question = await live.run(live.mod, "tournament")
    assert question.private
    assert "another channel" not in question.text
    assert [each["phase"] for each in await live.export("tournament")] != ["void"]

    await live.press(live.mod, question, "Confirm")
    assert "Start" in (await live.run(live.mod, "tournament")).buttons
    assert [each["phase"] for each in await live.export("tournament")] == ["void", "open"]


@pytest.mark.parametrize("begin", [start, arena.start], ids=["knockout", "arena"])
async def test_one_in_which_people_are_playing_is_not_offered(live, begin):
    live.channel.permissions = BOT_PERMISSIONS & ~Permission.CREATE_PUBLIC_THREADS
    await begin(live, live.bob)
    assert (await live.run(live.mod, "tournament")).text == TEXTS.TOURNAMENT_HERE

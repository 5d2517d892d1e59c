"""Slow games, in which a player has a day for each move."""

import pytest

from bot.core.clock import DAY
from tests.standin import Permission
from tests.support.boards import rest, with_buttons
from tests.support.decks import LONG_GAME
from tests.support.marks import both_databases
from tests.support.stored import lines_of, open_database, restore

HOUR = 3600


@pytest.fixture
async def live(live):
    live.discord.follow(live.clock)
    return live


async def begin(live, **options):
    """Deal a slow game, and return its thread."""
    await live.deal(pace="slow", **options)
    await live.wait(10)
    return live.channel.threads[-1]


async def flip(live, player, thread):
    await live.press(player, with_buttons(thread)[-1], "Flip")


class Pings:
    def __init__(self, thread):
        self._thread = thread
        self._seen = set()

    def new(self):
        fresh = [each for each in self._thread.messages if each.id not in self._seen]
        self._seen.update(each.id for each in fresh)
        return sorted(user_id for each in fresh for user_id in each.pings)


async def test_the_challenge_stays_open_for_three_days(live):
    offer = await live.run(live.ann, "challenge", pace="slow")
    assert "a day for each move" in offer.text
    assert (await live.run(live.bob, "flip")).private
    await live.wait(3 * DAY - 1)
    assert "its own thread" in (await live.press(live.bob, offer, "Accept")).text
    lapsing = await live.run(live.cy, "challenge", pace="slow")
    await live.wait(3 * DAY)
    assert "lapsed" in lapsing.text


async def test_it_is_refused_where_there_can_be_no_thread(live):
    offer = await live.run(live.ann, "challenge", pace="slow")
    live.channel.permissions &= ~Permission.CREATE_PUBLIC_THREADS
    for refused in (await live.press(live.bob, offer, "Accept"), await live.run(live.cy, "challenge", pace="slow")):
        assert refused.private
        assert "needs a thread" in refused.text
    await live.run(live.mod, "settings", threads="never")
    assert "threads off" in (await live.run(live.cy, "challenge", live.guild.channel(), pace="slow")).text


async def test_the_awaited_player_is_pinged_once_unless_they_have_just_acted(live, rig):
    rig(LONG_GAME)
    thread = await begin(live)
    ann = live.ann
    bob = live.bob
    pings = Pings(thread)
    assert pings.new() == sorted([ann.id, bob.id])
    await live.wait(HOUR)
    await flip(live, ann, thread)
    await live.wait(0)
    assert pings.new() == [bob.id]
    await live.wait(23 * HOUR)
    assert pings.new() == []

    await flip(live, bob, thread)
    await live.wait(0)
    assert pings.new() == [ann.id]
    await flip(live, bob, thread)
    await live.wait(HOUR)
    assert pings.new() == []
    assert any(ann.id in each.pings and "your move" in each.text for each in thread.messages)

    for player in (ann, bob, ann, bob, ann, bob):  # both are here now
        await flip(live, player, thread)
        await live.wait(5)
    assert [each for each in pings.new() if each == ann.id] == []
    await live.wait(60)
    assert pings.new() == [ann.id]


async def test_a_ping_that_discord_fails_to_take_is_sent_again(live):
    thread = await begin(live)
    await live.wait(HOUR)
    pings = Pings(thread)
    pings.new()
    await flip(live, live.ann, thread)
    live.discord.fail("POST", "/messages", status=503)
    await live.wait(0)
    assert pings.new() == []
    await live.wait(30)
    assert pings.new() == [live.bob.id]


async def test_a_missed_turn_is_played_and_only_a_second_in_a_row_means_auto(live, rig):
    rig(LONG_GAME)
    thread = await begin(live)
    await live.come_to(with_buttons(thread)[-1], live.bob)

    async def bob_misses():
        await flip(live, live.ann, thread)
        await live.wait(DAY)
        return (await live.game())["auto"][1]

    assert not await bob_misses()
    assert "missed turn" in thread.messages[-1].text
    await flip(live, live.bob, thread)
    await flip(live, live.ann, thread)
    assert not await bob_misses()
    assert await bob_misses()
    assert (await live.game())["rounds_played"] == 4


async def test_a_game_to_which_nobody_came_is_called_off_after_a_day(live):
    await begin(live)
    await live.wait(DAY)
    assert (await live.game())["cause"] == "no_show"


@both_databases
@pytest.mark.slow
async def test_it_lasts_two_weeks_through_archiving_old_messages_and_a_restart_every_day(live, rig):
    rig(LONG_GAME)
    live.discord.old_edits_allowed = 0
    thread = await begin(live, rounds=14)
    for day in range(14):
        await live.restart()
        await live.wait(3 * HOUR)
        assert not thread.archived
        thread.archived = True  # as Discord does early on a server with many threads
        await flip(live, live.ann, thread)
        await rest(live)
        if day % 3 == 1:
            await live.wait(DAY)
        else:
            await live.wait(21 * HOUR)
            await flip(live, live.bob, thread)
        await rest(live)
        [board] = with_buttons(thread)
        assert f"Round {day + 1}" in board.text
    game = await live.game()
    assert game["status"] == "finished"
    assert game["auto"] == [False, False]


async def test_no_tournament_can_hurry_it(live):
    assert "belongs to a slow game" in (await live.run(live.cy, "tournament", await begin(live))).text


async def test_a_rematch_is_slow_too_and_stays_in_the_thread(live):
    thread = await begin(live)
    await live.run(live.ann, "resign", thread)
    await rest(live)
    offer = await live.press(live.ann, with_buttons(thread)[-1], "Rematch")
    await live.wait(HOUR)
    pings = Pings(thread)
    pings.new()
    await live.press(live.bob, offer, "Accept")
    await live.wait(0)
    assert pings.new() == [live.ann.id]
    assert (await live.export("game"))[-1]["pace"] == "slow"


async def test_its_turns_come_back_from_an_export(live, rig, tmp_path):
    thread = await begin(live)
    await live.come_to(with_buttons(thread)[-1], live.bob)
    await flip(live, live.ann, thread)
    await live.wait(DAY)
    [game] = await live.export("game")
    assert game["turns"][1]["missed"]
    async with open_database(tmp_path / "copy.db") as copy:
        await restore(copy, enumerate(await live.export()))
        assert [line async for line in lines_of(copy) if line["kind"] == "game"] == [game]


async def test_one_refused_post_does_not_silence_it(live, rig):
    rig(LONG_GAME)
    thread = await begin(live)
    allowed = live.channel.permissions
    live.channel.permissions &= ~Permission.VIEW_CHANNEL
    await live.wait(DAY)
    live.channel.permissions = allowed
    pings = Pings(thread)
    pings.new()
    await live.wait(DAY)
    assert live.bob.id in pings.new()


async def test_the_other_player_hears_once_that_it_is_over(live):
    thread = await begin(live)
    await live.wait(HOUR)
    pings = Pings(thread)
    pings.new()
    await live.run(live.ann, "resign", thread)
    await rest(live)
    await live.wait(DAY)
    assert pings.new() == [live.bob.id]


@pytest.mark.parametrize("who", ["ann", "bob"])
async def test_a_challenge_that_is_in_the_way_can_be_closed(live, who):
    await live.run(live.ann, "challenge", opponent=live.bob, pace="slow")
    asker, other = (live.ann, live.bob) if who == "ann" else (live.bob, live.ann)
    await live.press(asker, await live.run(asker, "challenge", opponent=other), "Close")
    assert "Accept" in (await live.run(asker, "challenge", opponent=other)).buttons


async def test_a_rematch_does_not_begin_beside_a_tournament(live):
    thread = await begin(live)
    offer = await live.press(live.ann, await live.run(live.ann, "resign", thread), "Rematch")
    await live.run(live.cy, "tournament", thread)
    assert "needs a thread of its own" in (await live.press(live.bob, offer, "Accept")).text

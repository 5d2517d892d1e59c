"""Two open challenges to anyone are paired into one game."""

import asyncio
from collections import Counter

import pytest

from tests.standin import BOT_PERMISSIONS, Permission, until
from tests.standin.roles import Roles
from tests.support.boards import rest
from tests.support.calendar import move_by_export, posts, second_bot
from tests.support.marks import both_databases, on_postgres
from tests.support.texts import TEXTS


async def pairs(live):
    return [tuple(map(int, game["players"])) for game in await live.export("game") if game["status"] == "playing"]


@both_databases
async def test_a_typed_one_and_a_pressed_one_meet_at_once(live):
    first = await live.run(live.ann, "challenge")
    answer = await live.press(live.bob, await live.run(live.bob, "play"), "Find a game")
    assert await pairs(live) == [(live.ann.id, live.bob.id)]
    assert answer.private
    await rest(live)
    _, board = live.channel.messages
    assert "Flip" in board.buttons
    assert board.interaction_metadata is None, "or it would look like a reply to a deleted message"
    assert first.buttons == {}


async def test_whoever_waits_is_offered_the_bot_and_is_pinged_once(live):
    asked = live.ann.slash(live.channel, "challenge")
    await live.answer(asked)
    assert "practice game" in (await live.press(live.ann, asked.messages[-1], "Play the bot")).text
    await live.wait(31)
    board = await live.run(live.bob, "challenge")
    await rest(live)
    [ping] = posts(live.channel, "has begun")
    assert ping.pings == {live.ann.id}
    await live.press(live.ann, board, "Flip")
    await rest(live)
    assert ping.deleted


async def test_a_challenge_by_name_that_is_accepted_late_pings_too(live):
    challenge = await live.run(live.ann, "challenge", opponent=live.bob)
    await live.wait(31)
    await live.press(live.bob, challenge, "Accept")
    await live.restart()
    await rest(live)
    assert [each.pings for each in posts(live.channel, "has begun")] == [{live.ann.id}]


@pytest.mark.parametrize("options", [{"mode": "tactics"}, {"rounds": 5}, {"pace": "slow"}])
async def test_other_terms_and_other_channels_do_not_meet(live, options):
    await live.run(live.ann, "challenge")
    await live.run(live.bob, "challenge", **options)
    await live.run(live.cy, "challenge", live.guild.channel())
    await rest(live)
    assert await pairs(live) == []


async def test_the_oldest_whom_no_block_rules_out_goes_first(live):
    await live.run(live.ann, "block", player=live.bob)
    await live.run(live.cy, "block", player=live.ann)
    await live.run(live.cy, "block", player=live.bob)
    for player in (live.ann, live.bob, live.cy, live.mod):
        await live.run(player, "challenge")
    await rest(live)
    assert await pairs(live) == [(live.ann.id, live.mod.id)]


async def test_a_banned_member_finds_nobody(live):
    await live.run(live.ann, "challenge")
    await live.run(live.mod, "moderate ban", player=live.bob)
    assert (await live.run(live.bob, "challenge")).text == TEXTS.BANNED
    assert await pairs(live) == []


async def test_asking_twice_makes_one_challenge(live):
    await live.run(live.ann, "challenge")
    assert "already" in (await live.run(live.ann, "challenge")).text
    assert len(await live.export("offer")) == 1


async def test_without_threads_a_pair_waits_for_the_channel(live):
    live.channel.permissions = BOT_PERMISSIONS & ~Permission.CREATE_PUBLIC_THREADS
    await live.deal()
    for player in (live.cy, live.mod):
        await live.run(player, "challenge")
    await live.wait(20)
    await live.run(live.bob, "resign")
    await live.wait(20)
    await rest(live)
    assert await pairs(live) == [(live.cy.id, live.mod.id)]
    assert [each.pings for each in posts(live.channel, "has begun")] in (
        [{live.cy.id}, {live.mod.id}],
        [{live.mod.id}, {live.cy.id}],
    )
    assert not any("/threads" in each.path for each in live.discord.requests)


async def crowd_asks(live):
    crowd = [live.guild.member(f"Player {number}") for number in range(21)]
    await asyncio.gather(*(each.slash(live.channel, "challenge") for each in crowd))


async def assert_each_has_one_game(live):
    await rest(live)
    games = Counter(player for pair in await pairs(live) for player in pair)
    assert len(games) == 20
    assert set(games.values()) == {1}
    assert len(await live.export("offer")) == 1
    assert [len(thread.messages) for thread in live.channel.threads] == [1] * 9


@both_databases
async def test_a_crowd_is_paired_though_the_bot_stops_on_the_way(live):
    await crowd_asks(live)
    pairing = asyncio.create_task(live.bot.scheduler.catch_up())
    await until(lambda: len(live.channel.threads) > 2)
    for task in (pairing, *live.bot.scheduler.jobs.values()):
        task.cancel()
    await asyncio.wait([pairing])
    await live.restart()
    await assert_each_has_one_game(live)


@on_postgres
async def test_two_processes_pair_a_crowd_once(live):
    await crowd_asks(live)
    await live.settle()
    async with second_bot(live) as other:
        await asyncio.gather(live.bot.scheduler.catch_up(), other.bot.scheduler.catch_up())
    await assert_each_has_one_game(live)


@pytest.mark.parametrize("pace", ["live", "slow"])
async def test_a_deleted_challenge_holds_up_nobody(live, pace):
    await live.run(live.mod, "settings", threads="always")
    (await live.run(live.ann, "challenge", pace=pace)).delete()
    for player in (live.bob, live.cy):
        await live.run(player, "challenge", pace=pace)
    await rest(live)
    assert await pairs(live) == [(live.bob.id, live.cy.id)]
    assert await live.export("offer") == []


async def test_a_pair_that_finds_no_room_holds_up_nobody_who_would(live):
    live.channel.deny(Permission.SEND_MESSAGES_IN_THREADS, live.ann)
    await live.deal(live.mod, dee := live.guild.member("Dee"))
    for player in (live.ann, live.bob, live.cy):
        await live.run(player, "challenge")
    await rest(live)
    assert set(await pairs(live)) == {(live.mod.id, dee.id), (live.bob.id, live.cy.id)}


async def test_a_pair_that_waits_for_the_channel_is_told_and_calls_no_role(live, tmp_path):
    role = Roles(live.guild).add(mentionable=True)
    await live.answer(live.guild.roles.slash(live.mod, live.channel, "settings", ping_role=role))
    await live.run(live.mod, "settings", threads="never")
    await live.deal(live.cy, live.mod)
    await live.run(live.ann, "challenge")
    await live.answer(asked := live.bob.slash(live.channel, "challenge"))
    assert "when this channel is free" in asked.messages[-1].text
    await live.wait(61)
    assert posts(live.channel, "is looking for a game") == []
    await move_by_export(live, tmp_path / "new.db")
    await live.run(live.cy, "resign")
    await live.wait(20)
    assert await pairs(live) == [(live.ann.id, live.bob.id)]


async def test_lifting_a_block_pairs_those_whom_it_kept_apart(live):
    await live.run(live.ann, "block", player=live.bob)
    for player in (live.ann, live.bob):
        await live.run(player, "challenge")
    assert "Bob" not in (await live.run(live.ann, "play")).text
    await live.run(live.ann, "block", player=live.bob)
    await rest(live)
    assert await pairs(live) == [(live.ann.id, live.bob.id)]


async def test_a_thread_that_discord_refuses_is_not_asked_for_again_and_again(live):
    live.discord.fail("POST", "/threads$", code=50013, times=99)
    for player in (live.ann, live.bob):
        await live.run(player, "challenge", pace="slow")
    for _ in range(10):
        await live.wait(15)
    assert sum(each.path.endswith("/threads") for each in live.discord.requests) == 1


async def test_the_role_is_not_called_from_a_thread_and_keeps_its_call(live):
    role = Roles(live.guild).add(mentionable=True)
    await live.answer(live.guild.roles.slash(live.mod, live.channel, "settings", ping_role=role))
    thread = live.guild.channel(type=11)
    for member, channel in ((live.ann, thread), (live.bob, live.channel)):
        await live.run(member, "challenge", channel)
        await live.wait(61)
    assert posts(thread, "is looking for a game") == []
    assert len(posts(live.channel, "is looking for a game")) == 1

"""Which posts notify, how a challenge from a private message reaches the channel, and what a lapsed one offers."""

import asyncio

import pytest

from bot.core.clock import DAY
from bot.discord_ui.sending.response import Response
from tests.standin import BOT_PERMISSIONS, Permission
from tests.support.boards import rest
from tests.support.calendar import posts
from tests.support.marks import both_databases
from tests.support.texts import TEXTS

LAPSE_SECONDS = 15 * 60


@pytest.mark.parametrize("deferred", [False, True], ids=["at once", "deferred"])
async def test_a_post_is_silent_unless_it_pings_or_invites_everybody(live, deferred, monkeypatch):
    if deferred:
        monkeypatch.setattr(Response, "defer_if_slow", lambda self, task: self._start_deferring())
    await live.run(live.mod, "settings", daily_channel=live.channel, daily_time="12:01")
    await live.run(live.ann, "challenge", opponent=live.bob)
    for player in (live.bob, live.ann, live.bob):
        await live.run(player, "flip")
    await live.run(live.cy, "challenge")
    await live.run(live.cy, "leaderboard")
    await live.run(live.cy, "tournament")
    for _ in range(3):
        await live.wait(60)

    posted = live.channel.ever_posted
    for_everybody = posts(live.channel, "will play anyone") + posts(live.channel, "is ready")
    assert len(for_everybody) == 2
    assert any(each.silent for each in posted)
    assert [each for each in posted if not each.silent] == [
        each for each in posted if each.pings or each in for_everybody
    ]


async def find_a_game(live, member):
    return await live.press(member, await live.run(member, "play"), "Find a game")


@both_databases
async def test_find_a_game_answers_the_panel_in_private_and_posts_by_channel(live):
    answer = await find_a_game(live, live.ann)
    assert answer.private
    assert list(answer.buttons) == ["Play the bot"]
    await rest(live)
    [challenge] = live.channel.messages
    assert challenge.interaction_metadata is None, "or it would look like a reply to a deleted message"
    assert not challenge.silent
    assert "Flip" in (await live.press(live.bob, challenge, "Accept")).buttons


async def test_if_discord_refuses_the_board_the_waiting_challenge_becomes_it(live):
    challenge = await live.run(live.ann, "challenge")
    live.discord.fail("POST", f"/channels/{live.channel.id}/messages", code=50001)
    await find_a_game(live, live.bob)
    await live.wait(0)
    assert "Flip" in challenge.buttons


async def test_a_crowd_that_presses_find_a_game_is_all_seated(live):
    crowd = [live.guild.member(f"Player {number}") for number in range(12)]
    await asyncio.gather(*(find_a_game(live, each) for each in crowd))
    await rest(live)
    places = live.channel, *live.channel.threads
    assert sum("Flip" in each.buttons for place in places for each in place.messages) == 6
    assert not any("Accept" in each.buttons for each in live.channel.messages)


async def test_a_member_who_may_not_post_makes_no_challenge(live):
    live.channel.deny(Permission.SEND_MESSAGES, live.ann)
    assert (await find_a_game(live, live.ann)).text == TEXTS.NOT_POSTED
    assert await live.export("offer") == []


@pytest.mark.parametrize("is_known", [True, False], ids=["by its permissions", "by a refusal"])
async def test_where_only_the_bot_may_not_post_the_challenge_is_a_public_answer(live, is_known):
    if is_known:
        live.channel.permissions = BOT_PERMISSIONS & ~Permission.SEND_MESSAGES
    else:
        live.discord.fail("POST", f"/channels/{live.channel.id}/messages", code=50001)
    await find_a_game(live, live.ann)
    await rest(live)
    [challenge] = live.channel.messages
    assert challenge.interaction_metadata
    assert "Accept" in challenge.buttons


@pytest.mark.parametrize("terms", [{}, {"mode": "tactics", "rounds": 7}, {"pace": "slow", "rounds": 500}])
async def test_a_lapsed_challenge_is_returned_on_its_terms_long_after_it_is_forgotten(live, terms):
    lapsed = await live.run(live.ann, "challenge", opponent=live.bob, **terms)
    [first] = await live.export("offer")
    for _ in range(2):
        await live.wait(3 * DAY)
        await live.bot.scheduler.forget_old()
    for stranger in (live.ann, live.cy):
        assert (await live.press(stranger, lapsed, "Challenge back")).text == TEXTS.NOT_YOUR_CHALLENGE

    back = await live.press(live.bob, lapsed, "Challenge back")
    [second] = await live.export("offer")
    assert back.pings == {live.ann.id}
    assert second["players"] == first["players"][::-1]
    for key in ("mode", "round_limit", "pace"):
        assert second.get(key) == first.get(key)
    assert "already have a challenge" in (await live.press(live.bob, lapsed, "Challenge back")).text


async def test_challenge_back_heeds_a_block_and_an_erasure(live):
    lapsed = await live.run(live.ann, "challenge", opponent=live.bob)
    await live.wait(LAPSE_SECONDS)
    await live.run(live.ann, "block", player=live.bob)
    assert (await live.press(live.bob, lapsed, "Challenge back")).text == TEXTS.NOT_TAKING_CHALLENGES
    await live.erase_id(live.ann.id)
    assert (await live.press(live.bob, lapsed, "Challenge back")).text == TEXTS.OPPONENT_ERASED


async def test_no_other_closed_challenge_offers_it(live):
    declined = await live.press(live.bob, await live.run(live.ann, "challenge", opponent=live.bob), "Decline")
    to_anyone = await live.run(live.ann, "challenge")
    await live.wait(LAPSE_SECONDS)
    assert declined.buttons == {}
    assert to_anyone.buttons == {}

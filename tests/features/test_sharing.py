"""Look-ups are private, and what Share and `/leaderboard` may put in the channel."""

import asyncio

import pytest

from bot.core.clock import DAY
from tests.standin import BOT_PERMISSIONS, Permission
from tests.support.daily import finish
from tests.support.marks import both_databases
from tests.support.tactics import match_id
from tests.support.texts import TEXTS

LOOK_UPS = ["stats", "history", "replay"]


async def practice_result(live, player):
    challenge = await live.run(player, "challenge", opponent=live.discord.bot)
    return await live.press_and_confirm(player, await live.press(player, challenge, "Flip"), "Auto")


@pytest.fixture(params=[*LOOK_UPS, "practice", "daily"])
async def private(request, live):
    """Return a private message of Ann's that has Share, in a channel that is still empty."""
    await live.win(live.ann, live.bob, live.guild.channel())
    if request.param == "practice":
        return await practice_result(live, live.ann)
    if request.param == "daily":
        return await finish(live, live.ann)
    return await live.run(live.ann, request.param)


@both_databases
async def test_share_posts_once_and_by_channel(live, private):
    assert private.private
    assert live.channel.messages == []
    share = private.buttons["Share"]
    await asyncio.gather(*(live.press(live.ann, private, custom_id=share) for _ in range(3)))
    [shared] = live.channel.messages
    assert shared.interaction_metadata is None, "or it would look like a reply to a deleted message"
    assert shared.silent
    assert "Ann" in shared.content
    assert "Share" not in shared.buttons
    assert "Share" not in private.buttons
    await live.restart()
    assert (await live.press(live.ann, private, custom_id=share)).text == TEXTS.ALREADY_SHARED


async def test_a_banned_member_shares_nothing(live, private):
    await live.confirm(live.mod, "moderate ban", live.guild.channel(), player=live.ann)
    assert (await live.press(live.ann, private, "Share")).text == TEXTS.BANNED
    assert live.channel.messages == []


async def test_a_member_who_may_not_post_is_told_so(live, private):
    live.channel.deny(Permission.SEND_MESSAGES, live.ann)
    assert (await live.press(live.ann, private, "Share")).text == TEXTS.NOT_POSTED
    assert live.channel.messages == []
    assert "Share" in private.buttons


@pytest.mark.parametrize("is_known", [True, False], ids=["by its permissions", "by a refusal"])
async def test_where_only_the_bot_may_not_post_it_answers_in_public(live, private, is_known):
    if is_known:
        live.channel.permissions = BOT_PERMISSIONS & ~Permission.SEND_MESSAGES
    else:
        live.discord.fail("POST", f"/channels/{live.channel.id}/messages", code=50001)
    shared = await live.press(live.ann, private, "Share")
    assert live.channel.messages == [shared]
    assert (await live.press(live.ann, private, "Share")).text == TEXTS.ALREADY_SHARED


async def test_a_post_that_may_have_landed_is_not_made_twice(live, private):
    live.discord.fail("POST", f"/channels/{live.channel.id}/messages", status=501, after_landing=True)
    assert (await live.press(live.ann, private, "Share")).text == TEXTS.SHARE_FAILED
    await live.press(live.ann, private, "Share")
    assert len(live.channel.messages) == 1


async def test_where_discord_hides_the_answer_it_says_that_nothing_was_posted(live):
    live.discord.user_install = True
    live.ann.install()
    channel = live.discord.guild(has_bot=False).channel()
    channel.deny(Permission.USE_EXTERNAL_APPS)
    await live.restart()
    share = live.ann.click(await live.run(live.ann, "stats", channel), "Share")
    await live.answer(share)
    assert share.messages[-1].text == TEXTS.NOT_POSTED


async def test_a_shared_history_has_no_practice_game_and_no_daily_deal(live):
    await live.win(live.ann, live.bob)
    await practice_result(live, live.ann)
    await finish(live, live.ann)
    own = await live.run(live.ann, "history")
    assert list(own.buttons) == ["1", "2", "3", "Share"]
    await live.press(live.ann, own, "Share")
    others_see = await live.run(live.cy, "history", player=live.ann)
    assert live.channel.messages[-1].text == f"Ann shares this.\n{others_see.text}"


async def test_shared_stats_have_no_head_to_head(live):
    await live.win(live.ann, live.bob)
    stats = await live.run(live.bob, "stats", player=live.ann)
    assert "Head to head" in stats.text
    await live.press(live.bob, stats, "Share")
    assert live.channel.messages[-1].text.startswith("Bob shares this.\n**Ann**: **1** win")
    assert "Head to head" not in live.channel.messages[-1].text


@pytest.mark.parametrize("command", ["stats", "history"])
async def test_somebody_with_no_record_here_is_not_shared(live, command):
    await live.win(live.ann, live.bob, live.guild.channel())
    look_up = await live.run(live.cy, command, player=live.ann)
    await live.erase_id(live.ann.id)
    assert (await live.press(live.cy, look_up, "Share")).text == TEXTS.NOTHING_TO_SHARE
    assert live.channel.messages == []


async def can_share_replay(live, board):
    replay = await live.run(live.ann, "replay", game=str(match_id(board)))
    is_offered = "Share" in replay.buttons
    answer = await live.press(live.ann, replay, custom_id=f"cw:share_replay:{match_id(board)}:1")
    assert is_offered == (answer.text != TEXTS.NOTHING_TO_SHARE)
    return is_offered


async def test_a_daily_deal_is_replayed_in_public_only_once_it_is_shared_and_closed_everywhere(live):
    board = await finish(live, live.ann)
    assert not await can_share_replay(live, board)
    await live.press(live.ann, board, "Share")
    assert not await can_share_replay(live, board)
    await live.wait(2 * DAY)
    assert await can_share_replay(live, board)


async def test_a_practice_game_is_replayed_in_public_only_once_its_result_is_shared(live):
    board = await practice_result(live, live.ann)
    assert not await can_share_replay(live, board)
    await live.press(live.ann, board, "Share")
    assert await can_share_replay(live, board)


async def test_stats_name_the_mode_of_the_rating(live):
    board = await live.deal(mode="tactics")
    for player in (live.ann, live.bob):
        await live.press(player, board, "Auto")
    while "Rematch" not in board.buttons:
        await live.wait(5)
    assert "Tactics · Rating **" in (await live.run(live.ann, "stats")).text


@pytest.mark.parametrize("mode", ["classic", "tactics", "daily"])
async def test_the_same_table_again_within_a_minute_is_private(live, mode):
    async def is_public(member, channel=None, **options):
        return not (await live.run(member, "leaderboard", channel, mode=mode, **options)).private

    assert sorted(await asyncio.gather(is_public(live.ann), is_public(live.bob))) == [False, True]
    assert await is_public(live.ann, period="week")
    assert await is_public(live.ann, live.guild.channel())
    await live.wait(59)
    assert not await is_public(live.cy)
    await live.wait(1)
    assert await is_public(live.cy)


@pytest.mark.parametrize("mode", ["classic", "daily"])
async def test_a_table_that_the_channel_did_not_get_holds_no_other_back(live, mode):
    await live.confirm(live.mod, "moderate ban", player=live.ann)
    live.channel.deny(Permission.SEND_MESSAGES, live.bob)
    for member in (live.ann, live.bob):
        assert (await live.run(member, "leaderboard", mode=mode)).private
    assert not (await live.run(live.cy, "leaderboard", mode=mode)).private

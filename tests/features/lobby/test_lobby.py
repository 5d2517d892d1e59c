"""`/play`, the server's game, the role that is called, and the step after a game."""

import pytest

from tests.standin.roles import Roles
from tests.support.boards import rest
from tests.support.calendar import posts
from tests.support.decks import CHALLENGER_WINS
from tests.support.tactics import is_in_play, play_rounds

DOORS = ["Daily", "Find a game", "Play the bot", "Learn", "Leaderboard"]


async def test_the_panel_shows_this_channel_and_the_viewers_own_games(live):
    secret = live.guild.channel()
    dee = live.guild.member("Dee")
    await live.deal(live.guild.member("Hidden"), live.guild.member("Unseen"), secret)
    await live.run(dee, "challenge", secret, mode="tactics")
    await live.deal(live.bob, live.cy)
    await live.deal(live.mod, live.guild.member("Threaded"))
    await live.run(live.guild.member("Seeker"), "challenge")
    await live.run(dee, "challenge", secret, opponent=live.ann)
    await live.run(live.mod, "tournament", name="Cup", day="friday", time="8pm")
    await live.press(live.ann, live.channel.messages[-1], "Join")

    panel = await live.run(live.ann, "play")
    assert panel.private
    shown = (
        "Dee challenges you",
        "Time is up <t:",
        "You have joined",
        "Seeker · Classic",
        "Bob – Cy",
        "Mod – Threaded",
        "Cup",
    )
    assert [each for each in shown if each not in panel.text] == []
    assert "Hidden" not in panel.text
    assert "Tactics" not in panel.text
    assert "You have joined" in (await live.run(live.ann, "games")).text


async def test_the_posted_one_works_for_everybody_for_good_and_never_changes(live):
    assert (await live.run(live.ann, "play", post=True)).private
    door = await live.run(live.mod, "play", post=True)
    text = door.text
    await live.restart()
    await live.wait(40 * 86_400)
    for member in (live.mod, live.bob):
        for label in (*DOORS, "Play"):
            answer = await live.press(member, door, label)
            assert answer is not door
            assert answer.private == (label != "Find a game")
    assert not door.private
    assert door.text == text
    assert list(door.buttons) == [*DOORS, "Play"]


async def test_the_bots_own_dm_offers_only_what_works_there(live):
    panel = await live.run(live.ann, "play", live.discord.dm_with_bot(live.ann))
    assert list(panel.buttons) == ["Learn", "Daily", "Play the bot"]


async def test_the_apps_menu_challenges(live):
    challenge = await live.answer(live.ann.use_apps_menu(live.channel, "Challenge", live.bob))
    assert "Flip" in (await live.press(live.bob, challenge, "Accept")).buttons


async def test_the_servers_mode_is_the_default_everywhere(live):
    assert "mode: Tactics" in (await live.run(live.mod, "settings", mode="tactics")).text
    panel = await live.run(live.ann, "play")
    answers = [
        await live.run(live.ann, "challenge", opponent=live.bob),
        await live.run(live.ann, "tournament"),
        await live.run(live.ann, "leaderboard"),
        *[await live.press(live.ann, panel, label) for label in ("Play the bot", "Leaderboard")],
    ]
    await live.press(live.ann, panel, "Find a game")
    answers += posts(live.channel, "will play anyone")
    assert len(answers) == 6
    assert [each for each in answers if "Tactics" not in each.text] == []
    assert "Tactics" not in (await live.run(live.cy, "challenge", mode="classic")).text


async def set_role(live, role):
    return await live.answer(live.guild.roles.slash(live.mod, live.channel, "settings", ping_role=role))


async def test_the_role_is_called_after_a_minute_and_once_an_hour(live):
    role = Roles(live.guild).add(mentionable=True)
    assert "⚠️" not in (await set_role(live, role)).text
    await live.press(live.cy, await live.run(live.cy, "challenge"), "Withdraw")
    await live.run(live.ann, "challenge")
    await live.wait(59)
    assert posts(live.channel, "is looking") == []
    await live.wait(1)
    assert [each.pings for each in posts(live.channel, "Ann is looking")] == [{f"<@&{role.id}>"}]
    for pause, calls in ((3000, 1), (540, 2)):
        await live.restart()
        await live.wait(pause)
        await live.run(live.bob, "challenge", rounds=pause // 10)
        await live.wait(60)
        assert sum(f"<@&{role.id}>" in each.pings for each in live.channel.ever_posted) == calls


async def accept_in_the_channel(live, challenge):
    await live.press(live.bob, challenge, "Accept")


async def accept_in_a_thread(live, challenge):
    await live.deal(live.cy, live.mod)
    await live.press(live.bob, challenge, "Accept")
    assert live.channel.threads


async def withdraw(live, challenge):
    await live.press(live.ann, challenge, "Withdraw")


async def let_it_lapse(live, challenge):
    await live.wait(15 * 60)


async def delete_it_and_let_it_lapse(live, challenge):
    challenge.delete()
    await live.wait(15 * 60)


@pytest.mark.parametrize(
    "end", [accept_in_the_channel, accept_in_a_thread, withdraw, let_it_lapse, delete_it_and_let_it_lapse]
)
async def test_the_call_goes_when_its_challenge_does(live, end):
    await set_role(live, Roles(live.guild).add(mentionable=True))
    challenge = await live.run(live.ann, "challenge")
    await live.wait(60)
    await live.restart()
    await rest(live)
    [call] = posts(live.channel, "is looking")
    await end(live, challenge)
    await rest(live)
    assert call.deleted


async def test_a_deleted_role_is_named_by_the_settings_and_not_called(live):
    roles = Roles(live.guild)
    role = roles.add(mentionable=True)
    await set_role(live, role)
    assert "has been deleted" not in (await live.run(live.mod, "settings")).text
    del roles.by_id[role.id]
    assert "has been deleted" in (await live.run(live.mod, "settings")).text

    await live.run(live.ann, "challenge")
    await live.run(live.mod, "tournament", time="12:20")
    for _ in range(11):
        await live.wait(60)
    assert posts(live.channel, "starts <t:")
    assert posts(live.channel, "<@&") == []

    assert "has been deleted" not in (await set_role(live, roles.add(mentionable=True))).text
    await live.run(live.bob, "challenge", mode="tactics")
    await live.wait(60)
    assert posts(live.channel, "Bob is looking"), "the deleted role used up no call"


async def test_learn_comes_first_until_somebody_has_played(live):
    await live.run(live.ann, "challenge", opponent=live.cy)
    assert list((await live.run(live.ann, "play")).buttons) == ["Learn", *DOORS[:3], "Leaderboard"]
    await live.deal(channel=live.discord.guild().channel())
    for player in (live.ann, live.bob):
        assert list((await live.run(player, "play")).buttons) == DOORS


async def test_the_panel_lists_nobody_who_blocks_the_viewer(live):
    dee = live.guild.member("Dee")
    await live.run(dee, "challenge")
    await live.deal(live.bob, live.cy)
    for blocker in (dee, live.cy):
        await live.run(blocker, "block", player=live.ann)
    for name in ("Dee", "Cy"):
        assert name in (await live.run(live.mod, "play")).text
        assert name not in (await live.run(live.ann, "play")).text


async def test_everyone_is_refused_and_a_role_that_cannot_be_pinged_is_pointed_out(live):
    roles = Roles(live.guild)
    assert "never ping @everyone" in (await set_role(live, roles.everyone)).text
    assert await live.export("settings") == []
    assert "may not mention" in (await set_role(live, roles.add())).text


async def test_after_three_games_of_classic_the_next_step_is_tactics(live, rig):
    rig(*[CHALLENGER_WINS] * 3)
    boards = [await live.play() for _ in range(3)]
    assert [list(each.buttons)[-1] for each in boards] == ["Rematch", "Rematch", "Next: Tactics"]
    await live.press(live.ann, boards[-1], "Next")
    assert is_in_play(await live.press(live.bob, boards[-1], "Next"))


async def test_after_beating_a_level_the_next_step_is_the_next_level(live, rig):
    rig(CHALLENGER_WINS)
    board = await live.press(live.ann, await live.run(live.ann, "challenge", level="recruit"), "Flip")
    await play_rounds(live, board, (live.ann,))
    assert "against 🔶 Captain" in (await live.press(live.ann, board, "Next: Captain")).text


async def test_after_a_game_with_no_rematch_the_next_step_is_todays_deal(live):
    board = await live.deal()
    await live.end()
    assert is_in_play(await live.press(live.ann, board, "Daily"))


async def test_the_panel_gives_unusual_terms_and_lists_a_tournament_once(live):
    await live.run(live.bob, "challenge", rounds=10, pace="slow")
    await live.run(live.ann, "tournament", name="Cup")
    for member in (live.ann, live.cy):
        shown = (await live.run(member, "play")).text
        assert "Bob · Classic · 10 rounds · Slow" in shown
        assert shown.count("Cup") == 1


async def test_practice_in_the_other_mode_is_one_press_away(live):
    classic = await live.press(live.ann, await live.run(live.ann, "play"), "Play the bot")
    board = await live.press(live.ann, await live.press(live.ann, classic, "Switch to Tactics"), "Flip")
    assert "Captain" in board.text
    assert "**tap to keep**" in board.text


async def test_the_panel_lists_three_of_those_who_wait_and_three_games(live):
    for number in range(5):
        await live.deal(live.guild.member("First"), live.guild.member("Second"))
        await live.run(live.guild.member("Seeker"), "challenge", rounds=10 + number)
    panel = await live.run(live.ann, "play")
    assert panel.text.count("🙋") == 3
    assert panel.text.count("[watch]") == 3

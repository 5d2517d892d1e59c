"""The bot asks before a loss, and Confirm holds for five minutes and only while the question is true."""

import pytest

from tests.standin import Permission
from tests.support.calendar import posts
from tests.support.decks import LONG_GAME
from tests.support.marks import both_databases
from tests.support.texts import TEXTS
from tests.support.tournaments import sign_up, start

OUT_OF_DATE = "My question was out of date"


async def practice(live):
    return await live.press(live.ann, await live.run(live.ann, "challenge", opponent=live.discord.bot), "Flip")


# Each of these returns who is asked, and the question.


async def end_game(live):
    await live.deal()
    await live.run(live.cy, "challenge")
    return live.mod, await live.run(live.mod, "end")


async def end_tournament(live):
    await sign_up(live)
    await live.run(live.cy, "challenge")
    return live.mod, await live.run(live.mod, "end")


async def cancel(live):
    return live.mod, await live.press(live.mod, await sign_up(live), "Cancel")


async def ban(live):
    await live.deal()
    return live.mod, await live.run(live.mod, "moderate ban", player=live.ann)


async def void(live):
    await live.win(live.ann, live.bob)
    return live.mod, await live.run(live.mod, "moderate void", game=(await live.game())["id"])


async def reset(live):
    return live.mod, await live.run(live.mod, "moderate reset")


async def erase(live):
    await live.win(live.ann, live.bob)
    return live.ann, await live.press(live.ann, await live.run(live.ann, "privacy"), "Erase")


async def resign(live):
    await live.deal(channel=live.guild.channel())
    return live.ann, await live.run(live.ann, "resign")


async def play_out(live):
    return live.ann, await live.press(live.ann, await practice(live), "Auto")


async def new_practice(live):
    await practice(live)
    return live.ann, await live.run(live.ann, "challenge", level="general")


async def leave_arena(live):
    await start(live, format="arena")
    return live.ann, await live.run(live.ann, "resign")


FOR_MODERATORS = [end_game, end_tournament, cancel, ban, void, reset]
EVERY_QUESTION = [*FOR_MODERATORS, erase, resign, play_out, new_practice, leave_arena]


async def confirm(live, member, question):
    return await live.press(member, question, next(iter(question.buttons)))


@pytest.mark.parametrize("ask", EVERY_QUESTION)
async def test_a_question_holds_for_five_minutes_and_then_confirm_asks_afresh(live, ask):
    member, question = await ask(live)
    assert question.private
    before = await live.export()
    live.clock.time += 301
    assert await confirm(live, member, question) is question
    assert OUT_OF_DATE in question.text
    assert await live.export() == before

    live.clock.time += 300
    assert OUT_OF_DATE not in (await confirm(live, member, question)).text
    assert await live.export() != before


@pytest.mark.parametrize("ask", [each for each in EVERY_QUESTION if each not in (end_game, end_tournament)])
async def test_a_confirm_that_an_earlier_release_posted_asks_afresh(live, ask):
    member, question = await ask(live)
    before = await live.export()
    without_stamp = next(iter(question.buttons.values())).rpartition(":")[0]
    assert OUT_OF_DATE in (await live.press(member, question, custom_id=without_stamp)).text
    assert await live.export() == before


@pytest.mark.parametrize("ask", FOR_MODERATORS)
async def test_confirm_checks_the_permission_again(live, ask):
    _, question = await ask(live)
    before = await live.export()
    needed = Permission.MANAGE_GUILD if ask in (ban, void, reset) else Permission.MANAGE_MESSAGES
    live.mod.permissions &= ~needed
    refused = await confirm(live, live.mod, question)
    assert refused.text in (TEXTS.NEEDS_MANAGE_SERVER, TEXTS.NEEDS_MANAGE_MESSAGES, TEXTS.CANNOT_CANCEL)
    assert await live.export() == before


@pytest.mark.parametrize("ask", [resign, play_out, new_practice, leave_arena])
async def test_a_players_confirm_does_nothing_for_anybody_else(live, ask):
    _, question = await ask(live)
    before = await live.export()
    board = await live.run(live.cy, "help")
    await live.press(live.cy, board, custom_id=next(iter(question.buttons.values())))
    assert await live.export() == before


@both_databases
@pytest.mark.parametrize("ask", [end_game, end_tournament])
async def test_end_closes_challenges_only_at_confirm_and_names_the_moderator(live, ask):
    _, question = await ask(live)
    assert "It also closes 1 challenge here" in question.text
    assert len(await live.export("offer")) == 1
    assert not posts(live.channel, "Mod")
    await confirm(live, live.mod, question)
    assert await live.export("offer") == []
    [line] = posts(live.channel, "Mod called off the")
    assert not line.pings


async def test_the_moderator_is_named_also_where_the_bot_cannot_post(live):
    _, question = await end_game(live)
    live.discord.fail("POST", "^/channels/", code=50013)
    await confirm(live, live.mod, question)
    assert posts(live.channel, "Mod called off the game of 🔵 Ann against 🔶 Bob")


async def test_challenges_can_be_cleared_without_losing_a_weekly_tournament(live):
    await live.run(live.mod, "tournament", day="friday", time="8pm", weekly=True)
    await live.run(live.cy, "challenge", pace="slow")
    end = live.mod.slash(live.channel, "end")
    await live.answer(end)
    await live.press(live.mod, end.messages[-1], "Confirm")
    assert await live.export("offer") == []
    assert [each["phase"] for each in await live.export("tournament")] == ["open"]


async def test_a_question_about_a_game_calls_off_no_rematch(live):
    await live.deal()
    question = await live.run(live.mod, "end")
    await live.run(live.bob, "resign")
    await live.deal()
    assert OUT_OF_DATE in (await confirm(live, live.mod, question)).text
    assert [game["status"] for game in await live.export("game")] == ["finished", "playing"]


async def test_a_question_closes_no_challenge_that_was_made_since(live):
    _, question = await end_game(live)
    await live.run(live.ann, "challenge", opponent=live.mod)
    assert "It also closes 2 challenges" in (await confirm(live, live.mod, question)).text
    assert len(await live.export("offer")) == 2


@pytest.mark.parametrize("way", ["/end", "Cancel"])
async def test_a_question_about_a_sign_up_calls_off_no_running_tournament(live, way):
    overview = await sign_up(live, live.bob)
    question = await (live.run(live.mod, "end") if way == "/end" else live.press(live.mod, overview, "Cancel"))
    await live.press(live.ann, overview, "Start")
    assert "that is under way" in (await confirm(live, live.mod, question)).text
    assert [each["phase"] for each in await live.export("tournament")] == ["running"]
    await confirm(live, live.mod, question)
    assert posts(live.channel, "Mod called off the tournament")


async def test_a_free_resignation_that_has_become_a_loss_is_asked_about_again(live):
    board = await live.deal(channel=live.guild.channel())
    question = await live.run(live.ann, "resign")
    assert "It counts for nobody" in question.text
    await live.press(live.bob, board, "Flip")
    assert "It is a loss" in (await confirm(live, live.ann, question)).text
    assert (await live.game())["status"] == "playing"


async def test_more_rounds_and_a_new_name_leave_a_question_true(live, rig):
    rig(LONG_GAME)
    board = await live.begin(channel=live.guild.channel())
    question = await live.run(live.ann, "resign")
    await live.flip_rounds(board, (live.ann, live.guild.member("Robert", id=live.bob.id)), 3)
    await confirm(live, live.ann, question)
    assert (await live.game())["ending"] == "resigned"


@pytest.mark.parametrize("place", ["a sign-up", "between an arena's games", "paused in an arena"])
async def test_a_ban_asks_whenever_it_costs_a_place(live, place):
    overview = await (sign_up(live) if place == "a sign-up" else start(live, format="arena"))
    if place == "paused in an arena":
        await live.press(live.ann, overview, "Leave")
    before = await live.export()
    question = await live.run(live.mod, "moderate ban", player=live.ann)
    assert "It removes them from 1 tournament" in question.text
    assert await live.export() == before


async def test_a_ban_that_has_come_to_cost_more_is_asked_about_again(live):
    _, question = await ban(live)
    await sign_up(live, channel=live.guild.channel())
    assert "1 game in play. It removes them from 1 tournament" in (await confirm(live, live.mod, question)).text
    assert await live.export("ban") == []

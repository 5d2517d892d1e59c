"""Threads for a busy channel, private games against the bot, and finding one's game."""

import asyncio

import pytest

from bot.core.clock import DAY
from tests.standin import BOT_PERMISSIONS, Permission
from tests.support.boards import rest, until_archived
from tests.support.decks import CHALLENGER_WINS, LONG_GAME
from tests.support.marks import both_databases
from tests.support.stored import restore
from tests.support.texts import TEXTS


@pytest.fixture
async def busy(live):
    """The channel holds a game between two others."""
    return await live.begin(live.cy, live.mod)


@both_databases
@pytest.mark.parametrize("typed", [False, True], ids=["pressed", "typed"])
async def test_in_a_busy_channel_a_game_gets_a_thread_from_its_offer(live, busy, rig, typed):
    rig(CHALLENGER_WINS)
    offer = await live.run(live.ann, "challenge", opponent=live.bob)
    answer = await (live.run(live.bob, "flip") if typed else live.press(live.bob, offer, "Accept"))
    await rest(live)
    [thread] = live.channel.threads
    [board] = thread.messages
    assert (thread.id, thread.type, board.pings) == (offer.id, 11, {live.ann.id, live.bob.id})
    assert (f"/{thread.id})" in offer.text, f"/{thread.id})" in answer.text, offer.buttons) == (True, True, {})

    for player in (live.ann,) if typed else (live.ann, live.bob):
        await live.press(player, board, "Flip")
    await rest(live)
    assert ("Ann wins" in offer.text, thread.archived) == (True, False)
    await until_archived(live)
    assert thread.archived
    assert live.channel.messages == [busy, offer]


async def test_the_offer_gives_the_result_after_a_move_to_another_database(live, busy, dead_tokens, tmp_path):
    offer = await live.deal()
    await rest(live)
    lines, live.address = await live.export(), tmp_path / "new.db"
    await live.restart()
    await restore(live.db, enumerate(lines))
    await live.run(live.bob, "resign", live.channel.threads[0])
    await until_archived(live)
    assert ("Bob resigned" in offer.text, live.channel.threads[0].archived) == (True, True)


async def test_a_rematch_stays_in_its_thread_which_is_archived_again(live, busy, rig):
    rig(CHALLENGER_WINS, CHALLENGER_WINS)
    await live.deal()
    await rest(live)
    [thread] = live.channel.threads
    result = await live.run(live.bob, "resign", thread)
    await rest(live)
    board = await live.press(live.ann, await live.press(live.bob, result, "Rematch"), "Accept")
    await rest(live)
    assert ("Flip" in board.buttons, thread.archived) == (True, False)
    await live.wait(300)
    await live.run(live.bob, "resign", thread)
    await live.wait(300)  # by which the first game's last board is old enough
    assert not thread.archived
    await until_archived(live)
    assert (live.channel.threads, thread.archived) == ([thread], True)


async def test_a_deleted_thread_voids_its_game_and_the_offer_says_so(live, busy):
    offer = await live.deal()
    await rest(live)
    live.channel.threads[0].delete()
    await live.wait(600)
    await rest(live)
    assert "called off" in offer.text


async def test_threads_always(live):
    await live.run(live.mod, "settings", threads="always")
    await live.deal()
    assert len(live.channel.threads) == 1
    assert "Flip" in (await live.deal(channel=live.guild.channel(type=11))).buttons  # a thread can have no thread
    await live.run(live.mod, "settings", clear="threads")
    assert "Flip" in (await live.deal(live.cy, live.mod)).buttons


@pytest.mark.parametrize("why", ["never", "no permission", "too many"])
async def test_without_a_thread_accept_says_when_and_where_and_the_offer_stays(live, busy, why):
    if why == "never":
        await live.run(live.mod, "settings", threads="never")
    elif why == "no permission":
        live.channel.permissions = BOT_PERMISSIONS & ~Permission.CREATE_PUBLIC_THREADS
    else:
        live.discord.fail("POST", "/threads$", code=160006, times=2)
    offer = await live.run(live.ann, "challenge", opponent=live.bob)
    for answer in (await live.press(live.bob, offer, "Accept"), await live.run(live.bob, "flip")):
        assert (answer.text, answer.private) == (TEXTS.NO_ROOM.format(lapses=int(live.clock.now()) + 900), True)
    await live.run(live.cy, "resign")
    assert "Flip" in (await live.press(live.bob, offer, "Accept")).buttons


@both_databases
async def test_six_challenges_in_one_channel_make_six_games(live):
    pairs = [(live.guild.member(f"A{number}"), live.guild.member(f"B{number}")) for number in range(6)]
    offers = [await live.run(first, "challenge", opponent=second) for first, second in pairs]
    clicks = [second.click(offer, "Accept") for (_, second), offer in zip(pairs, offers, strict=True) for _ in range(2)]
    await asyncio.gather(*clicks)
    await rest(live)
    assert [game["status"] for game in await live.export("game")] == ["playing"] * 6
    assert [len(thread.messages) for thread in live.channel.threads] == [1] * 5
    assert sum(bool(each.buttons) for each in live.channel.messages) == 1


async def test_a_game_against_the_bot_is_private_and_in_nobodys_way(live, rig):
    rig(LONG_GAME)
    live.channel.permissions = 0
    first = await live.run(live.ann, "challenge", opponent=live.discord.bot)
    await live.press(live.ann, first, "Flip")
    assert (first.private, "Round 1" in first.text, "⚠" in first.text) == (True, True, False)
    await live.deal(live.bob, live.cy)
    await live.wait(DAY)

    elsewhere = live.guild.channel()
    again = await live.run(live.ann, "status", elsewhere)
    flipped = await live.run(live.ann, "flip", elsewhere)
    asked_anew = await live.run(live.ann, "challenge", elsewhere, opponent=live.discord.bot)
    await live.press(live.ann, asked_anew, "Carry on")
    assert ("Round 1" in again.text, "Round 2" in flipped.text, "Round 2" in asked_anew.text) == (True, True, True)
    assert (again.private, flipped.private, asked_anew.private, elsewhere.messages) == (True, True, True, [])

    await live.press(live.ann, first, "Flip")  # an earlier board is brought up to date, and becomes the live one
    await rest(live)
    assert [bool(each.buttons) and not each.deleted for each in (first, again, flipped, asked_anew)] == [
        True,
        False,
        False,
        False,
    ]
    assert not any(str(elsewhere.id) in each.path for each in live.own_requests())


async def test_auto_plays_a_private_game_out_at_once_and_share_posts_its_result(live, rig):
    rig(LONG_GAME)
    board = await live.run(live.ann, "challenge", opponent=live.discord.bot)
    board = await live.press_and_confirm(live.ann, await live.press(live.ann, board, "Flip"), "Auto")
    assert ("Ann wins" in board.text, "Nobody flipped" in board.text, live.channel.messages) == (True, False, [])
    share = f"cw:share:{(await live.game())['id']}"
    assert (await live.press(live.bob, board, custom_id=share)).private
    await live.press(live.ann, board, "Share")
    [shared] = live.channel.messages
    assert "Ann wins" in shared.text
    assert shared.buttons == {}


async def test_a_private_game_left_for_a_week_is_played_out_without_a_word(live):
    await live.run(live.ann, "challenge", opponent=live.discord.bot)
    await live.run(live.ann, "flip")
    await live.wait(7 * DAY - 1)
    assert (await live.game())["status"] == "playing"
    await live.wait(1)
    assert ((await live.game())["status"], live.own_requests()) == ("finished", [])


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
        assert (answer.private, f"/{live.channel.id}" in answer.text, "Flip" in board.buttons) == (True, True, True)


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
    assert (answer.private, "/status" in practice) == (True, True)
    assert ("Cy challenges you" in first, str(to_ann.id) in first, str(flipped.id) in second) == (True, True, True)


async def test_a_long_list_of_games_fits(live):
    live.ann.name = "*" * 32
    for _ in range(20):
        await live.run(live.guild.member("_" * 32), "challenge", opponent=live.bob)
    assert "5 more" in (await live.run(live.bob, "games")).text


@both_databases
@pytest.mark.parametrize("at_once", [False, True])
async def test_when_both_press_rematch_the_game_begins(live, rig, at_once):
    rig(CHALLENGER_WINS)
    last = await live.play()
    if at_once:
        await asyncio.gather(live.ann.click(last, "Rematch"), live.bob.click(last, "Rematch"))
    else:
        for player in (live.ann, live.bob):
            await live.press(player, last, "Rematch")
    await rest(live)
    assert ([game["status"] for game in await live.export("game")], await live.export("offer")) == (
        ["finished", "playing"],
        [],
    )
    assert [list(each.buttons)[:1] for each in live.channel.messages[1:] if each.buttons] == [["Flip"]]

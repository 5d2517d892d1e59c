"""When a game gets a thread, what its challenge then shows, and when the thread is archived."""

import asyncio

import pytest

from tests.standin import BOT_PERMISSIONS, Permission
from tests.support.boards import rest, until_archived, with_buttons
from tests.support.brackets import sign_up, start
from tests.support.calendar import move_by_export
from tests.support.decks import CHALLENGER_WINS
from tests.support.marks import both_databases
from tests.support.stored import restore
from tests.support.texts import TEXTS


@pytest.fixture
async def busy(live):
    """Fill the channel with a game between Cy and Mod, and return its board."""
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
    assert thread.id == offer.id
    assert thread.type == 11
    assert board.pings == {live.ann.id, live.bob.id}
    assert f"/{thread.id})" in offer.text
    assert f"/{thread.id})" in answer.text
    assert offer.buttons == {}

    for player in (live.ann,) if typed else (live.ann, live.bob):
        await live.press(player, board, "Flip")
    await rest(live)
    assert "Ann wins" in offer.text
    assert not thread.archived
    await until_archived(live)
    assert thread.archived
    assert live.channel.messages == [busy, offer]


async def test_the_offer_gives_the_result_after_a_move_to_another_database(live, busy, dead_tokens, tmp_path):
    offer = await live.deal()
    await rest(live)
    lines = await live.export()
    live.address = tmp_path / "new.db"
    await live.restart()
    await restore(live.db, enumerate(lines))
    await live.run(live.bob, "resign", live.channel.threads[0])
    await until_archived(live)
    assert "Bob resigned" in offer.text
    assert live.channel.threads[0].archived


async def test_a_rematch_stays_in_its_thread_which_is_archived_again(live, busy, rig):
    rig(CHALLENGER_WINS, CHALLENGER_WINS)
    await live.deal()
    await rest(live)
    [thread] = live.channel.threads
    result = await live.run(live.bob, "resign", thread)
    await rest(live)
    board = await live.press(live.ann, await live.press(live.bob, result, "Rematch"), "Accept")
    await rest(live)
    assert "Flip" in board.buttons
    assert not thread.archived
    await live.wait(300)
    await live.run(live.bob, "resign", thread)
    await live.wait(300)  # by which the first game's last board is old enough
    assert not thread.archived
    await until_archived(live)
    assert live.channel.threads == [thread]
    assert thread.archived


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
        assert answer.text == TEXTS.NO_ROOM.format(lapses=int(live.clock.now()) + 900)
        assert answer.private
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


async def test_void_tells_two_games_apart_and_repaints_the_board_and_its_challenge(live, rig, in_thread):
    thread = in_thread.channel
    await live.press(live.ann, in_thread, "Flip")
    await live.run(live.bob, "resign", thread)
    await until_archived(live)
    await live.win(live.ann, live.bob, live.guild.channel())
    await live.win(live.ann, live.bob, live.guild.channel())
    choices = (await live.mod.autocomplete(live.channel, "moderate void", game="ann")).choices
    assert len({choice["name"] for choice in choices}) == 3
    await live.confirm(live.mod, "moderate void", game=choices[-1]["value"])
    await rest(live)
    for message in (thread.messages[-1], live.channel.by_id[thread.id]):
        assert "An admin voided this game" in message.text


@pytest.mark.parametrize("who", ["ann", "bob"])
async def test_no_thread_is_made_that_a_player_cannot_use(live, who):
    live.channel.deny(Permission.SEND_MESSAGES_IN_THREADS, getattr(live, who))
    await live.run(live.mod, "settings", threads="always")
    assert "Flip" in (await live.deal()).buttons
    assert (await live.deal()).text == TEXTS.PLAYER_LACKS_THREADS
    assert live.channel.threads == []


@both_databases
async def test_an_entrant_who_cannot_use_threads_plays_in_the_channel(live, tmp_path):
    live.channel.deny(Permission.SEND_MESSAGES_IN_THREADS, live.ann)
    message, _ = await sign_up(live, 4)
    await move_by_export(live, tmp_path / "moved.db")
    await live.press(live.ann, message, "Start")
    await live.wait(0)
    assert len(live.channel.threads) == 1
    assert live.ann.id in live.channel.messages[-1].pings | live.channel.messages[-2].pings


async def test_the_offer_does_not_crown_a_win_that_counts_for_nobody(live):
    await live.deal(live.cy, live.mod)
    offer = await live.deal()
    await rest(live)
    await live.run(live.bob, "resign", live.channel.threads[0])
    await rest(live)
    assert "counts for nobody" in offer.text


async def test_a_thread_with_a_sign_up_is_not_archived(live):
    await live.deal(live.cy, live.mod)
    await live.deal()
    await rest(live)
    [thread] = live.channel.threads
    await live.run(live.ann, "tournament", thread)
    await live.run(live.bob, "resign", thread)
    await rest(live)
    assert not thread.archived


async def test_a_tournaments_thread_is_not_archived_over_a_game(live):
    await start(live, 2)
    await rest(live)
    [thread] = live.channel.threads
    offer = await live.run(live.bob, "challenge", thread, opponent=live.cy)
    await live.press(live.cy, offer, "Accept")
    await live.run(live.ann, "resign", thread)
    await live.press(live.cy, offer, "Accept")
    await rest(live)
    assert not thread.archived


async def test_no_thread_is_made_where_no_board_can_be_posted(live):
    live.channel.permissions = BOT_PERMISSIONS & ~Permission.EMBED_LINKS
    await live.deal(live.cy, live.mod)
    offer = await live.deal()
    await rest(live)
    assert offer.private
    assert live.channel.threads == []


async def test_flip_in_an_archived_thread_is_answered(live):
    await live.run(live.mod, "settings", threads="always", turn_seconds=86_400)
    await live.deal()
    await rest(live)
    [thread] = live.channel.threads
    thread.archived = True
    board = await live.press(live.ann, thread.messages[0], "Flip")
    await rest(live)
    assert "Ann flips" in board.text
    assert with_buttons(thread) == [board]

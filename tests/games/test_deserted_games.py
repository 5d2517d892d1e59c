"""A game counts only if its players came to it, and ranked Tactics only while one of them stays."""

import pytest

from bot.core.clock import DAY
from bot.features.rankings.model import Career
from tests.standin import BOT_PERMISSIONS, Permission
from tests.support.boards import rest, with_buttons
from tests.support.calendar import be_down_until, move_by_export, posts
from tests.support.decks import LONG_GAME
from tests.support.marks import both_databases
from tests.support.records import career, ranking
from tests.support.stored import stored_ratings
from tests.support.tactics import choose, is_in_play, play_rounds

CALL = "one of you must move"


async def minutes(live, count):
    for _ in range(count):
        await live.wait(60)


async def after_one_round_of_tactics(live, **options):
    return await play_rounds(live, await live.deal(mode="tactics", **options), (live.ann, live.bob), 1)


async def two_in_a_tournament(live):
    """Start a Tactics tournament of two, and return their board and the players by seat."""
    sign_up = await live.run(live.ann, "tournament", mode="tactics")
    await live.press(live.bob, sign_up, "Join")
    await live.press(live.ann, sign_up, "Start")
    await live.wait(0)
    by_id = {str(each.id): each for each in (live.ann, live.bob)}
    return live.channel.threads[0].messages[0], [by_id[each] for each in (await live.game())["players"]]


@both_databases
async def test_classic_is_called_off_without_a_first_move_and_never_costs_a_loss(live):
    for _ in range(2):
        await live.press(live.ann, await live.run(live.ann, "play"), "Find a game")
        await live.press(live.bob, await live.run(live.bob, "play"), "Find a game")
        board = live.channel.messages[-1]
        await live.press(live.bob, board, "Flip")
        await minutes(live, 3)
        assert "Ann made no first move" in board.text
        assert "second time" not in board.text
    assert await ranking(live) == {}
    assert await career(live, live.ann) == Career()


async def test_an_absence_from_classic_is_no_first_absence_from_tactics(live):
    await live.press(live.ann, await live.deal(), "Flip")
    await minutes(live, 3)
    await choose(live, live.ann, await live.deal(mode="tactics"), 0)
    await minutes(live, 3)
    assert [game["status"] for game in await live.export("game")] == ["void", "void"]


async def test_whoever_came_is_offered_find_a_game(live):
    board = await live.press(live.ann, await live.deal(), "Flip")
    await minutes(live, 3)
    assert "Ann will play anyone" in (await live.press(live.ann, board, "Find a game")).text


@pytest.mark.parametrize("somebody_waits", [False, True])
async def test_from_a_thread_find_a_game_looks_in_the_channel(live, somebody_waits):
    await live.run(live.mod, "settings", threads="always")
    await live.deal()
    await live.wait(1)
    board = await live.press(live.ann, live.channel.threads[0].messages[0], "Flip")
    await minutes(live, 3)
    await live.run(live.mod, "settings", threads="busy")
    if somebody_waits:
        await live.run(live.cy, "challenge")
    answer = await live.press(live.ann, board, "Find a game")
    await rest(live)
    assert answer.private
    [shown] = with_buttons(live.channel)
    assert ("Flip" if somebody_waits else "Accept") in shown.buttons
    assert "Ann" in shown.text


@both_databases
@pytest.mark.parametrize("ann_chooses_again", [False, True])
async def test_when_both_leave_ranked_tactics_they_are_pinged_and_then_it_is_off(live, rig, ann_chooses_again):
    rig(LONG_GAME)
    board = await after_one_round_of_tactics(live)
    if ann_chooses_again:
        await choose(live, live.ann, board, 0)
    off_at = int(live.clock.now()) + 20 * 60
    await minutes(live, 9)
    assert f"I'll ping you <t:{off_at - 600}:R>" in board.text
    assert not posts(live.channel, CALL)
    await minutes(live, 1)
    assert f"I'll call it off <t:{off_at}:R>" in board.text
    assert [each.pings for each in posts(live.channel, CALL)] == [{live.ann.id, live.bob.id}]
    await minutes(live, 9)
    assert is_in_play(board)
    await minutes(live, 1)
    await rest(live)
    assert "Both players were away" in board.text
    assert not posts(live.channel, CALL)
    assert (await live.game())["rounds_played"] == 1 + ann_chooses_again
    assert await stored_ratings(live.db, live.guild.id) == {}


async def test_both_are_pinged_also_right_after_a_long_turns_own_reminder(live, rig):
    rig(LONG_GAME)
    await live.run(live.mod, "settings", turn_seconds=600)
    await choose(live, live.ann, await after_one_round_of_tactics(live), 0)
    await minutes(live, 10)
    assert [each.pings for each in posts(live.channel, CALL)] == [{live.ann.id, live.bob.id}]


@pytest.mark.parametrize("press", ["a card", "Auto on and off"])
async def test_any_press_after_the_ping_gives_them_the_whole_time_again(live, rig, press):
    rig(LONG_GAME)
    board = await after_one_round_of_tactics(live)
    await minutes(live, 19)
    await (choose(live, live.bob, board, 1) if press == "a card" else live.come_to(board, live.bob))
    await minutes(live, 19)
    assert is_in_play(board)


@pytest.mark.parametrize("minutes_before", [0, 15])
async def test_whoever_pressed_auto_is_present(live, rig, minutes_before):
    rig(LONG_GAME)
    board = await after_one_round_of_tactics(live)
    await choose(live, live.ann, board, 0)
    await minutes(live, 1 + minutes_before)
    await live.press(live.ann, board, "Auto")
    for _ in range(40):
        await live.wait(5)
    assert (await live.game())["status"] == "finished"
    assert len(await stored_ratings(live.db, live.guild.id)) == 2


async def test_an_outage_calls_off_no_game_before_its_players_have_had_their_ping(live):
    board = await after_one_round_of_tactics(live)
    await be_down_until(live, live.clock.now() + 8 * 3600)
    assert len(posts(live.channel, CALL)) == 1
    await minutes(live, 9)
    assert is_in_play(board)


async def test_a_slow_game_has_a_day_before_the_ping_and_a_day_after(live, rig):
    rig(LONG_GAME)
    live.discord.follow(live.clock)
    await live.deal(mode="tactics", pace="slow")
    await live.wait(10)
    [thread] = live.channel.threads
    board = await play_rounds(live, thread.messages[0], (live.ann, live.bob), 1)
    await choose(live, live.ann, board, 0)
    await live.wait(61)
    seen = thread.messages[-1].id
    await live.wait(DAY - 61)
    await rest(live)
    [ping] = [each for each in thread.messages if each.id > seen and each.pings]
    assert ping.pings == {live.ann.id, live.bob.id}
    await live.wait(DAY - 60)
    assert (await live.game())["status"] == "playing"
    await live.wait(60)
    assert (await live.game())["cause"] == "deserted"
    assert (await live.game())["rounds_played"] == 2


async def test_unranked_tactics_is_played_out_and_earns_nothing_for_the_bots_choices(live):
    await live.turn_suspense_off()
    board = await after_one_round_of_tactics(live, rounds=39)
    await minutes(live, 10)
    assert "I played it out" in board.text
    assert "Ambush" not in (await live.press(live.ann, board, "Details")).text


@both_databases
async def test_a_tournament_plays_it_out_unranked(live, tmp_path):
    board, players = await two_in_a_tournament(live)
    await play_rounds(live, board, players, 1)
    await minutes(live, 1)
    await move_by_export(live, tmp_path / "moved.db")
    for _ in range(45):
        await live.wait(5)
    assert "Unranked: I chose for both" in board.text
    assert "is the champion" in board.text
    assert await stored_ratings(live.db, live.guild.id) == {}


async def test_a_tournaments_game_stays_ranked_while_one_player_is_present(live):
    board, players = await two_in_a_tournament(live)
    await play_rounds(live, board, players, 1)
    await live.press(players[0], board, "Auto")
    for _ in range(60):
        await live.wait(5)
    assert len(await stored_ratings(live.db, live.guild.id)) == 2


async def test_a_deserted_game_does_not_keep_a_tournament_out_of_its_channel_for_good(live):
    live.channel.permissions = BOT_PERMISSIONS & ~Permission.CREATE_PUBLIC_THREADS
    await after_one_round_of_tactics(live)
    sign_up = await live.run(live.cy, "tournament")
    await live.press(live.mod, sign_up, "Join")
    await live.press(live.cy, sign_up, "Start")
    await minutes(live, 13)
    assert [game["status"] for game in await live.export("game")] == ["void", "playing"]


@both_databases
@pytest.mark.parametrize("how", ["accepts", "is accepted", "is paired", "tournament"])
async def test_a_live_game_closes_its_players_challenges_to_anyone(live, how):
    search = await live.run(live.ann, "challenge", live.discord.guild().channel(), mode="tactics")
    if how == "tournament":
        await two_in_a_tournament(live)
    elif how == "is paired":
        for player in (live.ann, live.bob):
            await live.run(player, "challenge")
    else:
        await live.deal(*((live.bob, live.ann) if how == "accepts" else (live.ann, live.bob)))
    await live.wait(0)
    assert search.text == "Ann has found an opponent."
    assert await live.export("offer") == []


@pytest.mark.parametrize("game", ["practice", "daily", "slow"])
async def test_any_other_game_leaves_them_open(live, game):
    search = await live.run(live.ann, "challenge")
    if game == "practice":
        await live.press(live.ann, await live.run(live.ann, "challenge", opponent=live.discord.bot), "Flip")
    else:
        await (live.run(live.ann, "daily") if game == "daily" else live.deal(pace="slow"))
    await live.wait(0)
    assert "Accept" in search.buttons


async def test_a_challenge_to_anyone_lapses_during_an_outage(live):
    search = await live.run(live.ann, "challenge")
    await be_down_until(live, live.clock.now() + 8 * 3600)
    assert "has lapsed" in search.text
    assert "Bob will play anyone" in (await live.run(live.bob, "challenge")).text

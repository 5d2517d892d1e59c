"""A result needs players who came, and a game that they could see."""

import math

import pytest

from bot.core.clock import DAY
from tests.standin import BOT_PERMISSIONS
from tests.standin.roles import Roles
from tests.support.boards import with_buttons
from tests.support.brackets import come, run_to_the_end, start
from tests.support.calendar import be_down_until, go_to, move_by_export, posts
from tests.support.decks import CHALLENGER_WINS, LONG_GAME, OPPONENT_WINS
from tests.support.marks import both_databases
from tests.support.records import career, ranking, ratings
from tests.support.scheduled import FRIDAY, WEEK, open_sign_up, phases, schedule
from tests.support.tactics import choose

HOUR = 3600


async def minutes(live, count):
    for _ in range(count):
        await live.wait(60)


async def bob_stays_away(live):
    board = await live.deal(mode="tactics")
    await choose(live, live.ann, board, 0)
    await minutes(live, 3)
    return board


async def nobody_has_a_record(live, people):
    careers = [await career(live, each) for each in people]
    return not (any(each.score.games or each.achievements for each in careers) or await ratings(live.db, live))


@pytest.mark.parametrize("turn_seconds", [5, 60, 3600])
async def test_a_first_move_gets_a_ping_and_two_minutes_more_and_then_the_game_is_off(live, turn_seconds):
    await live.run(live.mod, "settings", turn_seconds=turn_seconds)
    board = await live.deal(mode="tactics")
    await choose(live, live.ann, board, 0)
    assert f"If not, I'll call it off <t:{int(live.clock.now()) + turn_seconds + 120}:R>" in board.text
    await live.wait(turn_seconds)
    assert [each.pings for each in live.channel.messages[1:]] == [{live.bob.id}]
    await live.wait(119)
    assert (await live.game())["status"] == "playing"
    await live.wait(1)
    assert (await live.game())["status"] == "void"
    assert "Bob made no first move" in board.text
    assert await nobody_has_a_record(live, (live.ann, live.bob))


async def test_a_first_move_whose_ping_is_lost_gets_another(live):
    await choose(live, live.ann, await live.deal(mode="tactics"), 0)
    live.discord.fail("POST", "/messages$", status=503)
    await minutes(live, 3)
    assert (await live.game())["status"] == "playing"
    assert live.channel.messages[-1].pings == {live.bob.id}


@both_databases
async def test_a_second_time_within_a_week_is_that_players_loss_alone(live, tmp_path):
    await bob_stays_away(live)
    await live.wait(7 * DAY)
    await bob_stays_away(live)
    assert await nobody_has_a_record(live, (live.ann, live.bob))
    await move_by_export(live, tmp_path / "moved.db")
    board = await bob_stays_away(live)
    assert "Bob didn't come" in board.text
    assert "they get a loss" in board.text
    assert (await career(live, live.ann)).score.games == 0
    assert (await career(live, live.bob)).score.losses == 1
    assert list(await ratings(live.db, live)) == [live.bob.id]
    assert "resign" not in board.text + (await live.run(live.bob, "history")).text


async def test_being_kept_waiting_is_no_first_time(live):
    await bob_stays_away(live)
    await choose(live, live.bob, await live.deal(mode="tactics"), 1)
    await minutes(live, 3)
    assert [game["status"] for game in await live.export("game")] == ["void", "void"]


@pytest.mark.parametrize("mode", ["classic", "tactics"])
async def test_a_tournament_to_which_nobody_comes_gives_nothing(live, mode):
    sign_up = await live.run(live.ann, "tournament", mode=mode)
    await live.press(live.bob, sign_up, "Join")
    await live.press(live.ann, sign_up, "Start")
    await live.wait(0)
    await minutes(live, 3)
    [event] = await live.export("tournament")
    assert event["phase"] == "finished"
    assert event["champion_id"] is None
    assert await ranking(live) == {}
    assert "no champion" in sign_up.text
    assert "no champion" in live.channel.messages[-1].text
    assert await nobody_has_a_record(live, (live.ann, live.bob))


async def test_three_minutes_from_the_board_a_missing_player_forfeits_and_gives_no_title(live):
    bracket, entrants = await start(live, 2)
    [board] = live.channel.threads[0].messages
    await live.wait(60)
    await live.wait(119)
    await live.press(live.ann, board, "Flip")
    await live.wait(1)
    assert f"**{live.ann.name}** – ~~Player 1~~ (didn't come)" in bracket.text
    assert "champion!" not in board.text
    assert (await live.export("tournament"))[0]["champion_id"] is None
    assert await nobody_has_a_record(live, entrants.values())


@both_databases
async def test_when_both_stay_away_the_winner_of_the_other_half_has_the_title(live, rig):
    rig(CHALLENGER_WINS, CHALLENGER_WINS)
    bracket, entrants = await start(live, 4)
    [board] = live.channel.threads[0].messages
    for player in sorted(board.pings):
        await live.press(entrants[str(player)], board, "Flip")
    await minutes(live, 3)
    [event] = await live.export("tournament")
    assert int(event["champion_id"]) in board.pings
    assert len(live.channel.threads) == 2
    assert "❌" in bracket.text
    assert "?" not in bracket.text


async def test_if_everybody_left_is_banned_nobody_is_crowned(live, rig):
    rig(CHALLENGER_WINS)
    bracket, entrants = await start(live, 3)
    playing = (await live.game())["players"]
    [waiting] = entrants.keys() - set(playing)
    await come(live, entrants)
    for player in (waiting, *playing):
        await live.confirm(live.mod, "moderate ban", player=entrants[player])
    event = await run_to_the_end(live, entrants)
    assert event["champion_id"] is None
    assert "resigned" not in bracket.text + live.channel.threads[0].messages[0].text
    history = (await live.run(live.mod, "history", player=entrants[playing[0]])).text
    assert "Walkover" in history
    assert "Lost to" not in history


async def test_the_last_board_says_whose_time_ran_out(live, rig):
    rig(OPPONENT_WINS)
    board = await live.press(live.ann, await live.begin(), "Flip")
    await live.wait(60)
    assert "Bob wins" in board.text
    assert "I moved for 🔶" in board.text


async def in_a_thread(live, **options):
    await live.run(live.mod, "settings", threads="always")
    await live.deal(**options)
    await live.wait(10)
    thread = live.channel.threads[-1]
    await live.come_to(with_buttons(thread)[-1], live.ann, live.bob)
    return thread


@pytest.mark.parametrize("decks", [LONG_GAME, OPPONENT_WINS], ids=["long", "one round"])
@pytest.mark.parametrize("trouble", ["locked", "removed"])
async def test_a_game_that_cannot_be_shown_stands_still_and_is_called_off_after_an_hour(live, rig, decks, trouble):
    rig(decks)
    live.discord.follow(live.clock)
    thread = await in_a_thread(live)
    await live.press(live.ann, thread.messages[0], "Flip")
    if trouble == "locked":
        thread.locked = True
    else:
        live.channel.permissions = 0
    await minutes(live, 59)
    assert (await live.game())["status"] == "playing"
    await minutes(live, 20)  # with a token, the board could be edited for the first 14
    assert (await live.game())["status"] == "void"
    assert await ranking(live) == {}
    assert sum(each.status == 403 for each in live.discord.requests) < 45


async def test_once_it_can_be_shown_again_its_player_has_a_whole_turn(live, rig):
    rig(OPPONENT_WINS)
    thread = await in_a_thread(live)
    board = await live.press(live.ann, thread.messages[0], "Flip")
    thread.locked = True
    await minutes(live, 5)
    thread.locked = False
    await live.wait(60)
    assert f"<t:{int(live.clock.now()) + 60}:R>" in board.text
    await live.wait(59)
    assert (await live.game())["status"] == "playing"


async def test_a_slow_game_stands_still_for_a_day(live, rig):
    rig(LONG_GAME)
    thread = await in_a_thread(live, pace="slow")
    thread.locked = True
    for hours in range(48):
        assert (await live.game())["status"] == "playing", hours
        await live.wait(HOUR)
    await live.wait(HOUR)
    assert (await live.game())["status"] == "void"


async def test_a_pairing_whose_thread_is_locked_is_played_again_in_the_channel(live):
    _, entrants = await start(live, 2)
    live.channel.threads[0].locked = True
    await minutes(live, 63)
    event = await run_to_the_end(live, entrants)
    games = [(game["status"], game["channel_id"]) for game in await live.export("game")]
    assert games[0][0] == "void"
    assert games[-1] == ("finished", str(live.channel.id))
    assert event["champion_id"] in entrants


async def test_a_tournament_from_which_the_bot_is_removed_is_called_off(live):
    live.discord.follow(live.clock)
    _, entrants = await start(live, 4)
    await come(live, entrants)
    live.channel.permissions = 0
    await minutes(live, 80)
    assert [each["phase"] for each in await live.export("tournament")] == ["void"]
    assert {game["status"] for game in await live.export("game")} == {"void"}
    assert await ranking(live) == {}


async def test_a_clock_starts_when_its_board_is_up(live):
    await live.run(live.mod, "settings", threads="always")
    offer = await live.deal(mode="tactics")
    outage = live.discord.fail("POST", f"/channels/{offer.id}/messages", status=503, times=math.inf)
    await minutes(live, 30)
    outage.cancel()
    await live.wait(10)
    [board] = live.channel.threads[0].messages
    assert board.pings == {live.ann.id, live.bob.id}
    assert f"<t:{int(live.clock.now()) + 720}:R>" in board.text


@pytest.mark.parametrize(("back_after", "is_lengthened"), [(17, False), (23, True), (30, True)])
async def test_after_an_outage_a_slow_turn_has_six_hours_and_its_player_is_told(live, rig, back_after, is_lengthened):
    rig(LONG_GAME)
    thread = await in_a_thread(live, pace="slow")
    await live.press(live.ann, with_buttons(thread)[-1], "Flip")
    await live.wait(61)
    before = len(posts(thread, "your move"))
    live.discord.nonces.clear()
    await be_down_until(live, live.clock.now() + back_after * HOUR)
    assert [each.pings for each in posts(thread, "your move")[before:]] == [{live.bob.id}] * is_lengthened
    await live.wait(6 * HOUR - 1)
    assert (await live.game())["rounds_played"] == 0
    await live.wait(HOUR)
    assert (await live.game())["rounds_played"] == 1


async def test_a_dropped_connection_lengthens_no_slow_turn(live, rig):
    rig(LONG_GAME)
    await in_a_thread(live, pace="slow")
    await live.wait(23 * HOUR)
    live.bot.scheduler.connection.disconnected(0)
    live.bot.scheduler.connection.connected(0, 1)
    await live.wait(1)
    await live.wait(HOUR)
    assert (await live.game())["rounds_played"] == 1


@pytest.mark.parametrize(("hours", "phase"), [(0.5, "running"), (7, "lapsed")])
async def test_a_start_that_discord_holds_up_for_over_an_hour_is_off(live, hours, phase):
    await schedule(live, live.ann)
    outage = live.discord.fail("*", "^/channels/", status=503, times=math.inf)
    for moment in (FRIDAY, FRIDAY + hours * HOUR):
        await go_to(live, moment)
    outage.cancel()
    await live.wait(10)
    assert await phases(live) == [phase]


async def test_next_weeks_sign_up_is_posted_when_it_can_be(live):
    await schedule(live, weekly=True)
    await go_to(live, FRIDAY - 60)
    live.channel.permissions = 0
    await minutes(live, 10)
    live.channel.permissions = BOT_PERMISSIONS
    await minutes(live, 2)
    assert f"<t:{FRIDAY + WEEK}:F>" in with_buttons(live.channel)[-1].text


async def test_a_tournament_at_short_notice_pings_its_entrants(live):
    await live.wait(55 * 60)
    await live.press(live.ann, await live.run(live.mod, "tournament", time="13:00"), "Join")
    assert "I'll ping you" in open_sign_up(live).text
    await live.wait(5 * 60)
    assert [each.pings for each in posts(live.channel, "starts now")] == [{live.ann.id, live.mod.id}]


async def test_a_locked_thread_costs_nobody_a_turn(live, rig):
    rig(LONG_GAME)
    live.discord.follow(live.clock)
    thread = await in_a_thread(live)
    await live.press(live.ann, thread.messages[0], "Flip")
    thread.locked = True
    await minutes(live, 3)
    game = await live.game()
    assert game["rounds_played"] == 0
    assert game["auto"] == [False, False]


async def test_a_first_move_whose_time_ran_out_in_an_outage_gets_its_whole_wait_and_a_ping(live):
    await choose(live, live.ann, await live.deal(mode="tactics"), 0)
    await live.wait(61)
    [before] = posts(live.channel, "first move")
    live.discord.nonces.clear()
    await be_down_until(live, live.clock.now() + 5 * HOUR)
    for seconds in (60, 119):
        await live.wait(seconds)
    [ping] = [each for each in posts(live.channel, "first move") if each is not before]
    assert ping.pings == {live.bob.id}
    assert (await live.game())["status"] == "playing"


async def test_where_nobody_can_be_pinged_a_missed_first_move_is_never_a_loss(live):
    live.discord.user_install = True
    await live.restart()
    live.ann.install()
    for _ in range(2):
        board = await live.deal(channel=live.discord.dm(live.ann, live.bob), mode="tactics")
        await choose(live, live.bob, board, 1)
        await minutes(live, 4)
    assert [game["status"] for game in await live.export("game")] == ["void"] * 2
    assert "second time" not in board.text


@pytest.mark.parametrize("is_running", [False, True])
async def test_an_outage_costs_a_weekly_tournament_one_week_and_its_entrants_hear_of_it(live, is_running):
    live.discord.follow(live.clock)
    sign_up = await schedule(live, live.ann, weekly=True)
    await go_to(live, FRIDAY + 5 if is_running else FRIDAY - 60)
    live.channel.permissions = 0
    for _ in range(18):
        await live.wait(5 * 60)
    live.channel.permissions = BOT_PERMISSIONS
    for _ in range(4):
        await live.wait(5 * 60)
    assert sorted(await phases(live)) == (["open", "void"] if is_running else ["lapsed", "open"])
    [notice] = posts(live.channel, f"The next is <t:{FRIDAY + WEEK}:F>")
    assert notice.pings == {live.ann.id, live.mod.id}
    assert list(sign_up.buttons) == ["Details"]


async def test_a_tournament_at_short_notice_calls_the_role_at_once(live):
    role = Roles(live.guild).add(mentionable=True)
    await live.answer(live.guild.roles.slash(live.mod, live.channel, "settings", ping_role=role))
    await live.wait(55 * 60)
    await live.run(live.mod, "tournament", time="13:00")
    await live.wait(0)
    assert len(live.channel.messages) == 1  # the call waits until the sign-up is sure to be there
    await minutes(live, 6)
    assert sum(f"<@&{role.id}>" in each.pings for each in live.channel.messages) == 1


async def test_lifting_a_ban_brings_nobody_back_into_a_knockout(live, rig):
    rig(CHALLENGER_WINS)
    _, entrants = await start(live, 3)
    [waiting] = entrants.keys() - set((await live.game())["players"])
    for command in ("moderate ban", "moderate unban"):
        await live.confirm(live.mod, command, player=entrants[waiting])
    await run_to_the_end(live, entrants)
    assert {game["unranked_because"] for game in await live.export("game")} == {None, "walkover"}

"""Knockout tournaments from sign-up to champion, also through faults and lost channels."""

import asyncio
from hashlib import sha256

import pytest

from engine import Record, commitment
from tests.standin import BOT_PERMISSIONS, Permission, until
from tests.support.boards import until_archived
from tests.support.brackets import come, resign_a_played_game, run_to_the_end, sign_up, start
from tests.support.decks import CHALLENGER_WINS, DRAW
from tests.support.marks import both_databases
from tests.support.texts import TEXTS


def announcements(live):
    return [each for each in live.channel.messages if "wins the tournament" in each.text]


@both_databases
@pytest.mark.slow
async def test_a_field_on_auto_reaches_a_champion_and_all_of_it_can_be_checked(live):
    await live.run(live.mod, "settings", turn_seconds=86_400, pictures=False)
    message, entrants = await start(live, 5)
    promised = message.text + (await live.press(live.cy, message, "Details")).text
    assert promised.count("[watch]") == 2
    event = await run_to_the_end(live, entrants)

    def digest(*parts):
        return sha256(":".join(map(str, (event["secret"], event["salt"], *parts))).encode()).hexdigest()

    assert commitment(event["secret"]) in promised
    assert event["secret"] not in promised
    assert event["secret"] in (await live.press(live.cy, message, "Details")).text
    assert event["entrants"] == sorted(entrants, key=lambda user: digest("seed", user))
    games = await live.export("game")
    for game in games:
        assert game["secret"] == digest("pairing", game["pairing"], game["attempt"])
        assert game["salt"] == event["salt"]
        assert Record.from_json(game).replay().outcome
    losers = [game["players"][1 - game["winner"]] for game in games if game["winner"] is not None]
    assert sorted([*losers, event["champion_id"]]) == sorted(entrants)

    assert [thread.archived for thread in live.channel.threads] == [True] * 4
    for thread in live.channel.threads:
        assert len(thread.messages[0].pings) == 2
        assert "Rematch" not in thread.messages[-1].buttons
    assert [each.pings for each in announcements(live)] == [{int(event["champion_id"])}]
    assert "titles: **1**" in (await live.run(entrants[event["champion_id"]], "stats")).text


async def test_the_sign_up(live):
    message = await live.run(live.ann, "tournament")
    assert (await live.run(live.bob, "tournament")).text == TEXTS.TOURNAMENT_HERE
    assert (await live.press(live.ann, message, "Start")).text == TEXTS.TOO_FEW_ENTRANTS
    for member in (live.bob, live.cy, live.cy):
        await live.press(member, message, "Join")
    assert "2 players\n🃏 Ann · Bob" in message.text
    assert (await live.press(live.bob, message, "Start")).text == TEXTS.NOT_THE_OPENER
    join = message.buttons["Join or leave"]
    assert "Under way" in (await live.press(live.mod, message, "Start")).text
    assert (await live.press(live.cy, message, custom_id=join)).text == TEXTS.TOURNAMENT_CLOSED


@both_databases
async def test_sixty_four_is_full(live):
    message, _ = await sign_up(live, 64)
    await live.wait(1)
    assert "64 players\n" in message.text
    assert "full" in (await live.press(live.bob, message, "Join")).text


async def test_one_that_is_never_started_lapses(live):
    message, _ = await sign_up(live, 2)
    await live.wait(3599)
    assert message.buttons
    await live.wait(1)
    assert "lapsed" in message.text
    assert not (await live.run(live.bob, "tournament")).private


@pytest.mark.slow
async def test_without_threads_eight_take_turns_in_the_channel(live, rig):
    async def one_at_a_time():
        assert [game["status"] for game in await live.export("game")].count("playing") <= 1

    rig(*[CHALLENGER_WINS] * 7)
    live.channel.permissions = BOT_PERMISSIONS & ~Permission.CREATE_PUBLIC_THREADS
    message, entrants = await sign_up(live, 8)
    assert "Create Public Threads" in (await live.press(live.bob, message, "Join")).text
    await live.press(live.ann, message, "Start")
    await run_to_the_end(live, entrants, one_at_a_time)
    assert {game["channel_id"] for game in await live.export("game")} == {str(live.channel.id)}


async def test_too_many_threads_moves_the_games_to_the_channel(live, rig):
    rig(*[CHALLENGER_WINS] * 3)
    live.discord.fail("POST", "/threads$", code=160006, times=99)
    _, entrants = await start(live, 4)
    await run_to_the_end(live, entrants)
    assert sum(each.path.endswith("/threads") for each in live.own_requests()) == 1


async def test_a_draw_and_an_ended_pairing_are_played_again_in_the_same_thread(live, rig):
    rig(DRAW, CHALLENGER_WINS, CHALLENGER_WINS)
    _, entrants = await start(live, 2)
    [thread] = live.channel.threads
    await come(live, entrants)
    await live.wait(5)
    await live.confirm(live.mod, "end", thread)
    await run_to_the_end(live, entrants)
    assert sorted((game["attempt"], game["status"], game["winner"]) for game in await live.export("game")) == [
        (1, "finished", None),
        (2, "void", None),
        (3, "finished", 0),
    ]
    assert live.channel.threads == [thread]


@both_databases
@pytest.mark.slow
async def test_a_resignation_an_erasure_and_a_lost_thread_move_it_on(live):
    await live.run(live.mod, "settings", pictures=False)
    _, entrants = await start(live, 6)
    first, second = live.channel.threads
    resigner = entrants[str(min(first.messages[0].pings))]
    await live.run(resigner, "resign", first)
    second.delete()
    [event] = await live.export("tournament")
    with_a_bye = entrants[event["entrants"][1]]
    await live.press(with_a_bye, await live.press(with_a_bye, await live.run(with_a_bye, "privacy"), "Erase"), "Erase")
    event = await run_to_the_end(live, entrants)
    games = await live.export("game")
    assert sorted(game["pairing"] for game in games if game["winner"] is not None) == [1, 2, 3, 4, 5]
    assert [game["unranked_because"] for game in games].count("walkover") == 1
    assert [game["channel_id"] for game in games if game["status"] == "void"] == [str(second.id)]
    assert str(with_a_bye.id) not in str(await live.export())


@pytest.mark.parametrize("route", ["/messages$", "/threads$"])
async def test_a_visit_that_is_cut_short_posts_nothing_twice(live, rig, route):
    rig(*[CHALLENGER_WINS] * 3)
    live.discord.fail("POST", route, status=503, after_landing=True, times=2)
    _, entrants = await start(live, 4)
    if route == "/threads$":
        live.discord.nonces.clear()  # as after a long time down
    await run_to_the_end(live, entrants, live.restart)
    assert [len(thread.messages) for thread in live.channel.threads] == [1, 1, 1]
    assert len(live.channel.messages) == 1 + 3 + 1


@both_databases
async def test_end_calls_it_off_with_its_games(live):
    message, _ = await start(live, 4)
    await live.confirm(live.mod, "end")
    await until_archived(live)
    assert "called off" in message.text
    assert [game["status"] for game in await live.export("game")] == ["void"] * 2
    assert [thread.archived for thread in live.channel.threads] == [True] * 2


async def test_a_lost_channel_calls_it_off_and_is_left_alone(live):
    message, _ = await sign_up(live, 4)
    await live.press(live.ann, message, "Start")
    live.channel.delete()
    for _ in range(3):
        await live.wait(60)
    assert [event["phase"] for event in await live.export("tournament")] == ["void"]
    assert len(live.own_requests()) == 1


async def test_one_refused_edit_does_not_silence_it(live, rig, dead_tokens):
    rig(CHALLENGER_WINS)
    live.discord.fail("PATCH", f"/channels/{live.channel.id}/messages/", code=50013)
    message, entrants = await start(live, 2)
    assert "[watch]" in (await live.run(live.cy, "status")).text
    event = await run_to_the_end(live, entrants)
    assert event["secret"] in (await live.press(live.cy, message, "Details")).text
    assert len(announcements(live)) == 1


async def test_a_slow_click_does_not_leave_the_sign_up_on_show(live):
    message, _ = await sign_up(live, 2)
    live.discord.delay("POST", "/callback", 0.3)
    late = live.cy.click(message, "Join")
    await until(lambda: str(late.id) in live.discord.requests[-1].path)
    await live.ann.click(message, "Start")
    await live.bot.scheduler.catch_up()
    await late
    await live.wait(1)
    assert "[watch]" in message.text


async def test_it_is_refused_where_the_bot_cannot_post(live):
    live.channel.permissions = BOT_PERMISSIONS & ~Permission.SEND_MESSAGES
    assert (await live.run(live.ann, "tournament")).text == TEXTS.CANNOT_HOST


@pytest.mark.parametrize("ended", [True, False])
async def test_a_slow_game_in_its_channel_does_not_hold_it_up(live, ended):
    live.channel.permissions = BOT_PERMISSIONS & ~Permission.CREATE_PUBLIC_THREADS
    await live.run(live.mod, "settings", turn_seconds=86_400)
    await live.begin(live.bob, live.cy)
    await start(live, 2)
    await (live.end() if ended else live.wait(600))
    await live.wait(2)
    assert [game["status"] for game in await live.export("game")] == ["void" if ended else "finished", "playing"]


async def test_status_gives_a_refused_last_word_another_try(live, dead_tokens):
    message, entrants = await start(live, 2)
    await resign_a_played_game(live, entrants, live.ann, live.channel.threads[0])
    refusals = live.discord.fail("*", f"/channels/{live.channel.id}/messages", code=50013, times=9)
    await live.wait(5)
    refusals.cancel()
    assert not announcements(live)
    assert "champion" in (await live.run(live.cy, "status")).text
    await live.wait(0)
    assert "champion" in message.text
    assert len(announcements(live)) == 1
    assert (await live.run(live.cy, "status")).text == TEXTS.NO_GAME


@both_databases
async def test_a_large_field_gets_its_threads_back_after_a_fault(live, rig):
    rig(*[CHALLENGER_WINS] * 9)
    live.discord.fail("POST", "/threads$", code=160006)
    _, entrants = await start(live, 10)
    await run_to_the_end(live, entrants)
    assert len(live.channel.threads) >= 7  # of nine; a second game may take the channel just as the first ends


async def test_calling_it_off_while_threads_are_being_made_leaves_none_open(live):
    message, _ = await sign_up(live, 8)
    await live.press(live.ann, message, "Start")
    live.discord.delay("POST", "/threads$", 0.3)
    sweep = asyncio.create_task(live.bot.scheduler.catch_up())
    await until(lambda: live.discord.requests[-1].path.endswith("/threads"))
    await live.confirm(live.mod, "end")
    await sweep
    assert [thread.archived for thread in live.channel.threads] == [True]


async def test_it_does_not_start_where_the_bot_can_no_longer_post(live):
    message, _ = await sign_up(live, 2)
    live.channel.permissions = BOT_PERMISSIONS & ~Permission.SEND_MESSAGES
    assert (await live.press(live.ann, message, "Start")).text == TEXTS.CANNOT_HOST

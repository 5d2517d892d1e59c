"""Arenas from sign-up to podium: pairing, scoring, leaving and threads."""

import asyncio
import random
from hashlib import sha256
from itertools import pairwise

import pytest

from bot.core.people import Person
from bot.core.places import Place
from bot.core.settings import Settings
from bot.features.tournaments.arena import Arena
from bot.features.tournaments.model import Entrant, Tournament
from bot.features.tournaments.progress import Attempt
from bot.games.model.result import Score
from engine import Record, commitment
from tests.standin import BOT_PERMISSIONS, Permission
from tests.standin.roles import Roles
from tests.support.arena import TIME_IS_UP, beat, boards, pairs, seconds, start
from tests.support.boards import until_archived
from tests.support.calendar import WAYS, go_to, move_by_export, posts
from tests.support.decks import DRAW
from tests.support.marks import both_databases
from tests.support.records import erase
from tests.support.scheduled import FRIDAY, WEEK, schedule
from tests.support.texts import TEXTS


@both_databases
@pytest.mark.slow
async def test_an_evening_from_the_start_to_the_podium(live):
    table = await start(live, live.bob)
    promised = (await live.press(live.cy, table, "Details")).text
    for _ in range(3):
        last = await beat(live, live.ann, live.bob)
        await live.wait(10)
        assert last.text.count(f"[Your next game](https://discord.com/channels/{live.guild.id}/{last.channel.id})") == 2
    assert "`1` Ann · **7** 🔥\n`2` Bob · **0**" in table.text
    assert "Place 1: 7 points" in (await live.run(live.ann, "play")).text

    await live.run(live.mod, "settings", pictures=True)
    for _ in range(TIME_IS_UP // 20):
        for player in (live.ann, live.bob):
            if (board := boards(live).get(player.id)) and not any(await moved(live)):
                await live.press(player, board, "Flip")
        live.clock.time += 20
    assert (await live.press(live.cy, table, "Join")).text == TEXTS.TIME_IS_UP
    assert not posts(live.channel, "wins the arena")  # a game is still in play
    await live.run(live.bob, "resign", live.channel.threads[0])
    await until_archived(live)
    [podium] = posts(live.channel, "🥇")
    assert podium.pings == {live.ann.id}
    assert podium.files
    assert "**Ann** wins the arena!" in table.text
    assert [thread.archived for thread in live.channel.threads] == [True]
    assert "titles: **1**" in (await live.run(live.ann, "stats")).text
    assert "#1 Ann" in (await live.run(live.ann, "leaderboard")).text
    [event] = await live.export("tournament")
    assert commitment(event["secret"]) in promised
    assert event["secret"] not in promised


async def moved(live):
    return [game["took_part"] for game in await live.export("game") if game["status"] == "playing"]


@pytest.mark.parametrize("mode", ["classic", "tactics"])
async def test_every_deal_follows_from_the_one_code(live, mode):
    await start(live, live.bob, live.cy, live.mod, mode=mode)
    [event] = await live.export("tournament")
    games = await live.export("game")
    for game in games:
        recipe = f"{event['secret']}:{event['salt']}:pairing:{game['pairing']}:1"
        assert game["secret"] == sha256(recipe.encode()).hexdigest()
        assert game["salt"] == event["salt"]
    assert [game.get("mode", "classic") for game in games] == [mode] * 2
    assert mode != "classic" or all(Record.from_json(game).replay() for game in games)


async def test_a_latecomer_plays_next_and_the_odd_one_out_after_that(live):
    table = await start(live, live.bob)
    assert (await live.press(live.cy, table, "Join")).private
    await live.wait(20)
    await beat(live, live.ann, live.bob)
    first = pairs(live, live.ann, live.bob, live.cy)
    assert first == {"Bob+Cy"}  # who have no points either
    await beat(live, live.cy, live.bob)
    assert pairs(live, live.ann, live.bob, live.cy) == set()  # nobody has had the time to read a result
    await live.wait(4)
    assert pairs(live, live.ann, live.bob, live.cy) == {"Ann+Cy"}
    assert len(live.channel.threads) == 1


async def test_leaving_keeps_the_points_and_the_game_in_play(live):
    table = await start(live, live.bob)
    assert (await live.press(live.cy, table, "Leave")).text == TEXTS.NOT_ENTERED
    await live.press(live.ann, table, "Leave")
    await beat(live, live.ann, live.bob)
    await live.wait(30)
    assert boards(live) == {}
    assert "`1` Ann · **2** ⏸️" in table.text
    question = await live.run(live.bob, "resign")
    assert "keep your points" in question.text
    await live.press(live.bob, question, "Confirm")
    for member in (live.ann, live.bob):
        await live.press(member, table, "Join")
    await live.wait(10)
    assert pairs(live, live.ann, live.bob) == {"Ann+Bob"}


async def test_whoever_does_not_come_is_paused(live):
    table = await start(live, live.bob)
    board = boards(live)[live.ann.id]
    await live.press(live.ann, board, "Flip")
    for _ in range(5):
        await live.wait(60)
    assert f"Bob · ⏸️ Paused. To come back, press [Join]({link_to(live, table)})" in board.text
    assert "Paused" in (await live.run(live.bob, "play")).text
    assert boards(live) == {}
    assert "`1` Ann · **2** (no played win)\n`2` Bob · **0** ⏸️" in table.text
    await live.wait(TIME_IS_UP)
    assert posts(live.channel, "with no champion")


def link_to(live, message):
    return f"https://discord.com/channels/{live.guild.id}/{message.channel.id}/{message.id}"


async def test_a_draw_is_a_point(live, rig):
    rig(DRAW)
    table = await start(live, live.bob)
    board = boards(live)[live.ann.id]
    for member in (live.ann, live.bob):
        await live.press(member, boards(live)[live.ann.id], "Flip")
    await live.wait(5)
    assert "`1` Ann · **1** (no played win)\n`1` Bob · **1**" in table.text
    assert not posts(board.channel, "deal again")


async def test_bans_and_erasures_keep_people_out(live):
    table = await start(live, live.cy, live.bob)
    assert pairs(live, live.ann, live.bob, live.cy) == {"Ann+Cy"}
    await live.press(live.bob, table, "Leave")
    await live.confirm(live.mod, "moderate ban", player=live.cy)
    await erase(live, live.bob)
    await live.wait(30)
    assert boards(live) == {}
    assert "Cy" not in table.text
    assert "Bob" not in table.text
    assert (await live.press(live.cy, table, "Join")).text == TEXTS.BANNED
    assert str(live.bob.id) not in str(await live.export("tournament"))


async def test_sixty_four_are_seated_at_once_and_the_table_rests_between_edits(live):
    table = await start(live)
    crowd = [live.guild.member(f"Player {number}") for number in range(63)]
    edits = []
    for batch in range(9):
        await asyncio.gather(*(each.click(table, "Join") for each in crowd[7 * batch : 7 * batch + 7]))
        before = table.text
        await live.wait(2)
        edits += [live.clock.now()] * (table.text != before)
    await live.wait(5)
    assert min(later - earlier for earlier, later in pairwise(edits)) >= 5
    assert len(boards(live)) == 64
    assert len(live.channel.threads) == 32
    assert live.channel.messages == [table, posts(live.channel, "is under way")[-1]]
    assert "full" in (await live.press(live.bob, table, "Join")).text
    assert (await live.press(live.bob, table, "Whole table")).text.count("**0**") == 64


async def test_without_threads_it_says_so_and_the_games_take_turns(live):
    live.channel.permissions = BOT_PERMISSIONS & ~Permission.CREATE_PUBLIC_THREADS
    table = await start(live, live.bob, live.cy, live.mod)
    everybody = (live.ann, live.bob, live.cy, live.mod)
    assert "take turns" in table.text
    assert pairs(live, *everybody) == {"Ann+Bob"}
    await beat(live, live.ann, live.bob)
    assert pairs(live, *everybody) == {"Cy+Mod"}


async def test_a_thread_that_is_taken_or_deleted_is_passed_over(live):
    await start(live, live.bob)
    await beat(live, live.ann, live.bob)
    await live.deal(live.cy, live.mod, live.channel.threads[0])
    await live.wait(10)
    second = boards(live)[live.ann.id].channel
    await beat(live, live.ann, live.bob)
    second.delete()
    for _ in range(3):
        await live.wait(10)
    assert boards(live)[live.ann.id].channel not in (second, live.channel.threads[0])


async def test_it_goes_on_after_an_export(live, tmp_path):
    table = await start(live, live.bob, live.cy)
    await live.press(live.cy, table, "Leave")
    board = boards(live)[live.ann.id]
    await live.flip_rounds(board, (live.ann, live.bob), 2)
    await move_by_export(live, tmp_path / "moved.db")
    await live.run(live.bob, "resign", board.channel)
    await live.wait(10)
    assert pairs(live, live.ann, live.bob) == {"Ann+Bob"}


async def test_minutes_mean_an_arena(live):
    assert (
        await live.run(live.ann, "tournament", format="knockout", minutes=20)
    ).text == TEXTS.ONLY_AN_ARENA_HAS_MINUTES
    assert "For 20 minutes" in (await live.run(live.ann, "tournament", minutes=20)).text
    assert "For 30 minutes" in (await live.run(live.ann, "tournament", live.guild.channel(), format="arena")).text


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("format_", ["knockout", "arena"])
async def test_the_role_is_called_once_ten_minutes_before(live, format_, way):
    role = Roles(live.guild).add(mentionable=True)
    await live.answer(live.guild.roles.slash(live.mod, live.channel, "settings", ping_role=role))
    await schedule(live, format=format_)
    for before in (601, 600, 300):
        await go_to(live, FRIDAY - before, way)
    assert [each.pings for each in posts(live.channel, "starts <t:")] == [{live.mod.id, f"<@&{role.id}>"}]


@pytest.mark.parametrize("format_", ["knockout", "arena"])
async def test_regulars_stay_entered_until_they_miss_one(live, format_):
    await live.run(live.mod, "settings", pictures=False)
    sign_up = await schedule(live, weekly=True, format=format_)
    await live.press(live.mod, sign_up, "Leave" if format_ == "arena" else "Join or leave")
    for member in (live.ann, live.bob):
        await live.press(member, sign_up, "Join every week")
    assert "Ann 🔁 · Bob 🔁" in sign_up.text
    await go_to(live, FRIDAY)
    await live.press(live.ann, boards(live)[live.ann.id], "Flip")
    for pause in (60, 120, 30 * 60, 5):
        await live.wait(pause)
    [following] = [each for each in await live.export("tournament") if each["phase"] == "open"]
    assert following["entrants"] == following["regulars"] == [str(live.ann.id)]
    assert following["format"] == format_
    assert following["schedule"]["starts_at"] == FRIDAY + WEEK


async def test_a_weekly_arena_says_when_it_stops_for_being_empty(live):
    await schedule(live, weekly=True, format="arena")
    for week in range(3):
        await go_to(live, FRIDAY + week * WEEK)
        for pause in (30 * 60, 5):
            await live.wait(pause)
    ends = [each.text for each in posts(live.channel, "See the table")]
    assert ["3 empty weeks" in text for text in ends] == [False, False, True]


@pytest.mark.parametrize("size", [3, 4, 9, 64])
def test_over_an_evening_the_pairing_keeps_its_promises(size):
    dice = random.Random(size)
    entrants = tuple(Entrant(Person(number, "")) for number in range(1, size + 1))
    place = Place(1, 1, "en-US", Settings())
    event = Tournament(1, place, 1, "secret", 0, entrants, True, minutes=10).started(1, 0)
    games = []
    for now in range(4, TIME_IS_UP, 2):
        for at, game in enumerate(games):
            if game.playing and dice.random() < 0.04:
                games[at] = game._replace(ended_at=now, scores=tuple(dice.sample([Score(1), Score(0, 1)], 2)))
        arena = Arena(event, tuple(games), busy_channels=frozenset(each.channel_id for each in games if each.playing))
        due = arena.due_games(now)
        for pairing in due:
            ids = tuple(each.id for each in pairing.players)
            is_rematch = any(
                set(arena.last_games[each].player_ids) == set(ids) for each in ids if each in arena.last_games
            )
            assert not is_rematch or len(due) == 1
            games.append(Attempt(pairing.number, pairing.number, 1, pairing.channel_id or 1 + pairing.number, ids))
        seated = [user_id for game in games if game.playing for user_id in game.player_ids]
        assert len(set(seated)) == len(seated)
        free_since = [
            arena.last_games[each.id].ended_at if each.id in arena.last_games else 0
            for each in entrants
            if each.id not in seated
        ]
        assert sum(now - since > (12 if size == 64 else 46) for since in free_since) <= size % 2
    assert len({game.channel_id for game in games}) == size // 2


@pytest.mark.parametrize("in_play", [False, True])
async def test_a_locked_thread_does_not_hold_its_players_and_is_not_used_again(live, in_play):
    await start(live, live.bob)
    [locked] = live.channel.threads
    if in_play:
        for member in (live.ann, live.bob):
            await live.press(member, locked.messages[0], "Auto")
    else:
        await beat(live, live.ann, live.bob)
    live.discord.follow(live.clock)
    locked.locked = True
    await seconds(live, 180)
    assert [each.messages[0].pings for each in live.channel.threads[1:]] == [{live.ann.id, live.bob.id}]
    assert [game.get("cause") for game in await live.export("game")].count("unseen") == 1


async def test_a_void_changes_the_table_at_once(live):
    table = await start(live, live.bob)
    await beat(live, live.ann, live.bob)
    await seconds(live, 20)
    await live.confirm(live.mod, "moderate void", game=(await live.export("game"))[0]["id"])
    await seconds(live, 5)
    assert "`1` Ann · **0**" in table.text


async def test_those_who_wait_for_the_channel_hold_up_nobody_who_can_use_a_thread(live):
    live.channel.deny(Permission.SEND_MESSAGES_IN_THREADS, live.ann, live.cy)
    dee = live.guild.member("Dee")
    await start(live, live.bob, live.cy, live.mod, dee)
    assert pairs(live, live.ann, live.bob, live.mod, dee) == {"Ann+Bob", "Dee+Mod"}


async def test_the_table_says_when_time_is_up_and_a_late_no_show_is_offered_no_way_back(live):
    table = await start(live, live.bob)
    await beat(live, live.ann, live.bob)
    await live.wait(TIME_IS_UP - 30)
    await live.press(live.ann, board := boards(live)[live.ann.id], "Flip")
    await seconds(live, 40)
    assert table.text.startswith(TEXTS.TIME_IS_UP)
    assert list(table.buttons) == ["Details"]
    await seconds(live, 180)
    assert "Bob didn't come" in board.text
    assert "Paused" not in board.text


async def test_a_forfeit_ends_a_run_and_an_erased_leader_takes_no_title(live):
    table = await start(live, live.bob)
    for _ in range(2):
        await beat(live, live.ann, live.bob)
        await live.wait(10)
    await live.press(live.bob, boards(live)[live.bob.id], "Auto")
    await seconds(live, 190)
    await live.press(live.ann, table, "Join")
    await seconds(live, 5)
    assert "`1` Ann · **4**\n" in table.text
    await erase(live, live.ann)
    await seconds(live, TIME_IS_UP)
    assert posts(live.channel, "with no champion")


async def test_the_post_that_starts_a_scheduled_one_lets_latecomers_in(live):
    await schedule(live, format="arena")
    await go_to(live, FRIDAY)
    await live.press(live.ann, posts(live.channel, "starts now")[0], "Join")
    await seconds(live, 10)
    assert pairs(live, live.ann, live.mod) == {"Ann+Mod"}


async def test_a_few_minutes_without_permissions_cost_no_game(live):
    await start(live, live.bob)
    live.discord.follow(live.clock)
    live.channel.permissions = 0
    await seconds(live, 240)
    live.channel.permissions = BOT_PERMISSIONS
    await seconds(live, 60)
    assert (await live.game())["status"] == "playing"


async def test_a_reminder_in_a_thread_calls_no_role(live):
    role = Roles(live.guild).add(mentionable=True)
    await live.answer(live.guild.roles.slash(live.mod, live.channel, "settings", ping_role=role))
    live.channel = live.guild.channel(type=11)
    await schedule(live)
    await go_to(live, FRIDAY - 600)
    assert [each.pings for each in posts(live.channel, "starts <t:")] == [{live.mod.id}]


@pytest.mark.parametrize(("channel_type", "thread_type"), [(0, 11), (5, 10)], ids=["text", "announcements"])
async def test_its_threads_are_of_the_type_that_the_channel_takes(live, channel_type, thread_type):
    live.channel = live.guild.channel(type=channel_type)
    await start(live, live.bob)
    assert [each.type for each in live.channel.threads] == [thread_type]

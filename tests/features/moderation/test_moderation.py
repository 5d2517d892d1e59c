"""`/moderate`: bans, voiding and resets."""

import asyncio
import json
import logging
import random
from functools import partial

import pytest

from bot.core.clock import DAY
from bot.features import servers
from bot.features.rankings.model import Career
from tests.standin import world
from tests.support.boards import rest
from tests.support.brackets import come, run_to_the_end, sign_up, start
from tests.support.decks import CHALLENGER_WINS, OPPONENT_WINS
from tests.support.marks import both_databases
from tests.support.practice import practice
from tests.support.races import at_once, either_order
from tests.support.records import assert_a_backup_gives_the_same, career, erase, ranking, reset
from tests.support.texts import TEXTS


async def ban(live, member, channel=None):
    return await live.confirm(live.mod, "moderate ban", channel, player=member)


async def void(live, number, channel=None):
    """Void the game at this index among the exported games, and return the answer."""
    game = (await live.export("game"))[number]
    return await live.confirm(live.mod, "moderate void", channel, game=game["id"])


async def win(live, winner, loser):
    await live.wait(1)
    await live.win(winner, loser)


async def champions(live):
    return (await live.run(live.mod, "leaderboard", period="month")).text


async def test_it_is_for_manage_server_alone(live):
    await live.win(live.ann, live.bob)
    asked = {"ban": {"player": live.ann}, "unban": {"player": live.ann}, "reset": {}}
    for name, options in (asked | {"void": {"game": (await live.game())["id"]}}).items():
        assert (await live.run(live.bob, f"moderate {name}", **options)).text == TEXTS.NEEDS_MANAGE_SERVER
    question = await live.run(live.mod, "moderate reset")
    live.mod.permissions = 0
    assert (await live.press(live.mod, question, "Reset")).text == TEXTS.NEEDS_MANAGE_SERVER
    assert list(await ranking(live)) == ["Ann", "Bob"]
    assert "`/moderate` Ban or unban" in (await live.press(live.bob, await live.run(live.bob, "help"), "More")).text


@both_databases
async def test_it_reaches_no_other_server(live):
    elsewhere = live.discord.guild().channel()
    await live.win(live.ann, live.bob)
    board = await live.deal()
    before = await ranking(live)
    await ban(live, live.ann, elsewhere)
    assert (await void(live, 0, elsewhere)).text == TEXTS.UNKNOWN_GAME
    await live.press(live.mod, await live.run(live.mod, "moderate reset", elsewhere), "Reset")
    await live.wait(1)
    assert await ranking(live) == before
    assert "Flip" in board.buttons


async def test_each_action_is_logged_and_forgotten_with_its_server(live, caplog):
    caplog.set_level(logging.INFO, "bot.audit")
    await live.win(live.ann, live.bob)
    await ban(live, live.ann)
    await ban(live, live.bob)
    await live.run(live.mod, "moderate unban", player=live.bob)
    await void(live, 0)
    await reset(live)
    logged = [each.getMessage().split()[0] for each in caplog.records if each.name == "bot.audit"]
    assert logged == ["ban", "ban", "unban", "void", "reset"]
    await servers.forget(live.db, live.guild.id)
    assert [line["kind"] for line in await live.export()] == ["export", "end"]


async def test_mistakes_are_explained(live):
    assert (await ban(live, live.guild.member("Robot", bot=True))).text == TEXTS.CANNOT_BAN
    assert (await live.run(live.mod, "moderate unban", player=live.ann)).text == TEXTS.NOT_BANNED
    await live.win(live.ann, live.bob)
    await live.deal()
    for typed in ("Ann", "#", "9" * 30, (await live.export("game"))[1]["id"]):
        assert (await live.confirm(live.mod, "moderate void", game=typed)).text == TEXTS.UNKNOWN_GAME
    assert len((await live.mod.autocomplete(live.channel, "moderate void", game="ann")).choices) == 1
    await void(live, 0)
    assert (await void(live, 0)).text == TEXTS.NOTHING_TO_VOID
    assert (await live.mod.autocomplete(live.channel, "moderate void", game="ann")).choices == []
    await ban(live, live.ann)
    assert "already banned" in (await ban(live, live.ann)).text


@both_databases
async def test_a_ban_hides_a_player_from_rankings_and_champions_until_it_is_lifted(live):
    for winner, loser in ((live.ann, live.bob), (live.ann, live.cy), (live.bob, live.cy)):
        await live.win(winner, loser)
    await live.wait(31 * DAY)
    await live.win(live.ann, live.bob)
    await live.wait(31 * DAY)
    ranking_before = await ranking(live)
    champions_before = await champions(live)
    await ban(live, live.ann)
    assert "**#1 Bob**" in (await live.run(live.cy, "leaderboard")).text
    assert list(await ranking(live)) == ["Bob", "Cy"]
    assert "Past champions\n👑 `2027-03` Bob · 1 opponent beaten\nRanked" in await champions(live)
    await live.run(live.mod, "moderate unban", player=live.ann)
    assert await ranking(live) == ranking_before
    assert await champions(live) == champions_before


async def test_somebody_who_has_left_can_be_banned(live, monkeypatch):
    await live.win(live.ann, live.bob)
    command_data = world._command_data

    def without_members(*args, **options):
        data = command_data(*args, **options)
        data["resolved"].pop("members", None)
        return data

    monkeypatch.setattr(world, "_command_data", without_members)
    assert "Ann is banned" in (await ban(live, live.ann)).text
    assert list(await ranking(live)) == ["Bob"]


@both_databases
async def test_erasing_lifts_no_ban(live):
    await live.win(live.ann, live.bob)
    await live.wait(31 * DAY)
    await ban(live, live.ann)
    await erase(live, live.ann)
    assert (await live.run(live.ann, "tournament")).text == TEXTS.BANNED
    assert "Erased player" not in await champions(live)
    answer = await live.press(live.ann, await live.run(live.ann, "privacy"), "Download")
    assert json.loads(answer.files["casualty-war-data.json"])["banned_on"] == [str(live.guild.id)]


@both_databases
async def test_a_ban_closes_challenges_games_and_sign_ups(live):
    await live.run(live.ann, "challenge", live.guild.channel())
    await live.run(live.cy, "challenge", live.guild.channel(), opponent=live.ann)
    sign_up = await live.run(live.cy, "tournament", live.guild.channel())
    await live.press(live.ann, sign_up, "Join")
    board = await live.deal()
    await live.press(live.ann, board, "Flip")
    await ban(live, live.ann)
    await live.wait(1)
    assert "called off" in board.text
    assert await live.export("offer") == []
    assert await ranking(live) == {}
    assert (await live.press(live.ann, sign_up, "Join")).text == TEXTS.BANNED
    assert [each["entrants"] for each in await live.export("tournament")] == [[str(live.cy.id)]]


async def test_a_banned_member_can_neither_make_nor_take_an_offer(live):
    last_board = await live.win(live.ann, live.bob)
    await ban(live, live.ann)
    offer = await live.run(live.cy, "challenge")
    refused = [
        await live.run(live.ann, "challenge"),
        await live.run(live.ann, "challenge", opponent=live.bob),
        await live.run(live.ann, "challenge", opponent=live.discord.bot),
        await live.press(live.ann, offer, "Accept"),
        await live.press(live.ann, await live.run(live.ann, "flip"), "Accept"),
        await live.press(live.ann, last_board, "Rematch"),
    ]
    assert [each.text for each in refused] == [TEXTS.BANNED] * len(refused)
    refused = [
        await live.run(live.bob, "challenge", opponent=live.ann),
        await live.press(live.bob, last_board, "Rematch"),
    ]
    assert [each.text for each in refused] == [TEXTS.OPPONENT_BANNED] * len(refused)


async def test_a_ban_puts_a_tournament_opponent_through(live):
    _, entrants = await start(live, 2)
    await ban(live, live.ann)
    event = await run_to_the_end(live, entrants)
    assert event["phase"] == "finished"
    assert event["champion_id"] is None  # they have won no game
    assert (await live.game())["credit"] == "voided"
    assert await ranking(live) == {}


async def test_a_banned_player_who_waits_for_their_next_pairing_gives_a_walkover(live):
    _, entrants = await start(live, 3)
    [waiting] = entrants.keys() - set((await live.game())["players"])
    await ban(live, entrants[waiting])
    event = await run_to_the_end(live, entrants)
    assert event["champion_id"] != waiting
    assert [each["unranked_because"] for each in await live.export("game") if waiting in each["players"]] == [
        "walkover"
    ]


@both_databases
async def test_voiding_mends_streaks_and_moves_achievements(live, rig):
    rig(*[CHALLENGER_WINS] * 3, OPPONENT_WINS, *[CHALLENGER_WINS] * 3)
    boards = []
    for _ in range(7):
        await live.wait(1)
        boards.append(await live.play())
    assert "now counts for nobody" in (await void(live, 3)).text
    await void(live, 0)
    ann = await career(live, live.ann)
    assert ann.streak == 5
    assert "on_a_roll" in ann.achievements
    assert (await career(live, live.bob)).achievements == ()
    assert await ranking(live) == {"Ann": (5, 0, 1), "Bob": (0, 5, 0)}
    assert "Ann **5–0** Bob" in (await live.run(live.bob, "stats", player=live.ann)).text
    assert "First Victory" in (await live.press(live.cy, boards[1], "Details")).text
    assert "counts for nobody" in (await live.press(live.cy, boards[0], "Details")).text
    assert (await live.run(live.ann, "history")).text.count("Voided") == 2


@both_databases
async def test_an_opponent_stays_beaten_in_the_periods_that_hold_another_win(live):
    await win(live, live.ann, live.bob)
    await live.wait(7 * DAY)
    await win(live, live.ann, live.bob)
    await win(live, live.ann, live.cy)
    await erase(live, live.bob)
    await void(live, 1)
    assert [(await ranking(live, each))["Ann"] for each in ("all", "month", "week")] == [(2, 0, 2)] * 2 + [(1, 0, 1)]
    assert await career(live, live.bob) == Career()


async def test_a_voided_tournament_game_is_not_played_again(live, rig):
    rig(*[CHALLENGER_WINS] * 2)
    _, entrants = await start(live, 3)
    await come(live, entrants)
    while (await live.export("game"))[0]["status"] == "playing":
        await live.wait(60)
    await void(live, 0)
    await run_to_the_end(live, entrants)
    assert [each["credit"] for each in await live.export("game")] == ["voided", "full"]


@both_databases
async def test_a_reset_empties_the_rankings_and_keeps_the_games(live):
    await live.win(live.ann, live.bob)
    await live.wait(31 * DAY)
    await live.press(live.mod, await live.run(live.mod, "moderate reset"), "Keep")
    old_question = await live.run(live.mod, "moderate reset")
    assert "Ann" in await champions(live)
    assert "afresh" in (await reset(live)).text
    assert await ranking(live) == {}
    assert "Ann" not in await champions(live)
    assert "Beat Bob" in (await live.run(live.ann, "history")).text

    await win(live, live.ann, live.bob)
    assert "out of date" in (await live.press(live.mod, old_question, "Reset")).text
    await void(live, 0)
    assert await ranking(live) == {"Ann": (1, 0, 1), "Bob": (0, 1, 0)}
    assert (await career(live, live.ann)).score.wins == 1


@both_databases
@either_order
async def test_a_game_that_ends_during_a_void_is_kept(live, tmp_path, order):
    await win(live, live.ann, live.bob)
    question = await live.run(live.mod, "moderate void", game=(await live.game())["id"])
    board = await live.deal()
    await live.flip_rounds(board, (live.ann, live.bob), 2)
    await at_once(
        live, order, partial(live.press, live.mod, question, "Confirm"), partial(live.run, live.bob, "resign")
    )
    assert await ranking(live) == {"Ann": (1, 0, 1), "Bob": (0, 1, 0)}
    await assert_a_backup_gives_the_same(live, tmp_path / "copy.db", [live.ann, live.bob])


@both_databases
@either_order
async def test_a_game_that_ends_during_a_reset_is_wholly_in_the_old_rankings_or_the_new(live, tmp_path, order):
    await win(live, live.cy, live.bob)
    question = await live.run(live.mod, "moderate reset")
    board = await live.deal()
    await live.flip_rounds(board, (live.ann, live.bob), 2)
    await at_once(live, order, partial(live.press, live.mod, question, "Reset"), partial(live.run, live.bob, "resign"))
    assert await ranking(live) in ({}, {"Ann": (1, 0, 1), "Bob": (0, 1, 0)})
    await assert_a_backup_gives_the_same(live, tmp_path / "copy.db", [live.ann, live.bob, live.cy])


@both_databases
@either_order
async def test_a_sign_up_opened_during_a_ban_is_refused_or_loses_its_entrant(live, order):
    ban = partial(live.confirm, live.mod, "moderate ban", player=live.ann)
    await at_once(live, order, ban, partial(live.run, live.ann, "tournament"))
    assert [each["entrants"] for each in await live.export("tournament")] in ([], [[]])


@both_databases
async def test_two_admins_void_one_game_once(live):
    for _ in range(2):
        await win(live, live.ann, live.bob)
    game = (await live.export("game"))[0]["id"]
    questions = [await live.run(live.mod, "moderate void", game=game) for _ in range(2)]
    await asyncio.gather(*(live.mod.click(question, "Confirm") for question in questions))
    await live.settle()
    assert await ranking(live) == {"Ann": (1, 0, 1), "Bob": (0, 1, 0)}


@pytest.mark.slow
@both_databases
@pytest.mark.parametrize("seed", [1, 2])
async def test_after_any_mix_an_export_and_import_gives_the_same_records(live, request, tmp_path, address, seed):
    dice = random.Random(seed)
    banned = set()
    members = [live.ann, live.bob, live.cy, live.guild.member("Di")]
    await live.run(live.mod, "settings", pictures=False)

    async def game(ending):
        first, second = dice.sample([each for each in members if each not in banned], 2)
        board = await live.deal(first, second, rounds=dice.choice([5, 40, 40, 40]))
        if ending != "unplayed":
            await live.flip_rounds(board, (first, second), dice.choice([1, 2]))
        if ending == "resigned" or (ending == "unplayed" and dice.random() < 0.5):
            await live.run(second, "resign")
        elif ending == "erased":
            await erase(live, second)
        elif ending == "banned":
            await ban_or_unban(second)
        while await live.db.backend.fetch("SELECT 1 FROM matches WHERE status = 'playing'"):
            await live.wait(600)

    async def ban_or_unban(member):
        if member in banned or len(banned) == 2:
            member = member if member in banned else min(banned, key=members.index)
            await live.run(live.mod, "moderate unban", player=member)
        else:
            await ban(live, member)
        banned.symmetric_difference_update({member})

    async def void_any():
        await void(live, dice.randrange(len(await live.export("game"))))

    steps = [
        *[lambda: game("played")] * 9,
        *[lambda: game("resigned")] * 6,
        *[lambda: game("unplayed")] * 2,
        lambda: game("erased"),
        lambda: game("banned"),
        *[lambda: ban_or_unban(dice.choice(members))] * 3,
        *[void_any] * 6,
        lambda: erase(live, dice.choice(members)),
    ]
    await game("played")
    for part in range(3):
        for step in dice.sample(steps, 20):
            await step()
            await live.wait(dice.choice([0, 0, 1, DAY, 8 * DAY]))
        on_postgres = isinstance(address, str)
        copy = request.getfixturevalue("postgres_server").new_database() if on_postgres else tmp_path / f"{part}.db"
        await assert_a_backup_gives_the_same(live, copy, members)
        if part == seed - 1:
            await reset(live)
    credits = {each.get("credit") for each in await live.export("game")}
    assert credits >= {"full", "loss_only", "unplayed", "voided"}


async def test_a_ban_leaves_a_sign_up_on_another_server_alone(live):
    await live.press(live.bob, await live.run(live.ann, "tournament"), "Join")
    await ban(live, live.bob, live.discord.guild().channel())
    [event] = await live.export("tournament")
    assert str(live.bob.id) in event["entrants"]


async def test_a_ban_asks_only_if_it_would_end_a_game_and_the_leaderboard_says_so(live):
    await live.win(live.ann, live.bob)
    assert "is banned" in (await live.run(live.mod, "moderate ban", player=live.ann)).text
    text = (await live.run(live.ann, "leaderboard")).text
    assert "left off" in text
    assert "no ranked game" not in text


@pytest.mark.slow
async def test_a_walkover_does_not_say_that_it_counts(live):
    _, entrants = await start(live, 3)
    await rest(live)
    [playing] = await live.export("game")
    [bye] = [each for key, each in entrants.items() if key not in playing["players"]]
    await live.confirm(live.mod, "moderate ban", player=bye)
    await run_to_the_end(live, entrants)
    history = await live.run(live.mod, "history", player=bye)
    assert "Walkover" in history.text
    assert "Lost to" not in history.text
    assert "resign" not in history.text


async def test_a_banned_opener_cannot_start(live):
    message, _ = await sign_up(live, 3)
    await live.confirm(live.mod, "moderate ban", player=live.ann)
    answer = await live.press(live.ann, message, "Start")
    assert answer.private


async def test_a_ban_closes_challenges_as_a_moderators_doing_and_stops_share(live):
    board = await live.press_and_confirm(live.ann, await practice(live, live.ann, "Flip"), "Auto")
    offers = [await live.run(live.cy, "challenge", opponent=live.ann), await live.run(live.ann, "challenge")]
    await live.confirm(live.mod, "moderate ban", player=live.ann)
    await rest(live)
    for offer in offers:
        assert "A moderator closed" in offer.text
    assert (await live.press(live.ann, board, "Share")).text == TEXTS.BANNED

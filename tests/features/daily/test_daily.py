"""The daily deal: one deal, one attempt, and no card for anybody who could still use it."""

import asyncio
import json
import re

import pytest

from bot.core.clock import DAY
from bot.core.people import Action, Person
from bot.features import servers
from bot.features.daily.service import make_deal, open_attempt
from bot.games.model.day import Day
from bot.storage.backups import BackupError
from engine import Ending, Game, Outcome, TacticsRecord, commitment, deal
from engine.daily import DailyScore
from tests.standin import until
from tests.support.daily import finish
from tests.support.marks import both_databases, on_postgres
from tests.support.stored import open_database, restore, stored_game
from tests.support.tactics import choose, is_in_play, labels, match_id, play_rounds
from tests.support.texts import TEXTS

HOUR = 3600


async def ranking(live, channel=None):
    return (await live.run(live.mod, "leaderboard", channel, mode="daily")).text


@both_databases
async def test_everybody_gets_one_deal_in_private_against_a_captain_whose_rule_is_on_the_board(live):
    anns = await live.run(live.ann, "daily")
    bobs = await live.run(live.bob, "daily", live.discord.guild().channel())
    assert anns.private
    assert labels(anns) == labels(bobs)
    assert labels(anns)[1:] == [["Details"]]
    first, second = await live.export("game")
    assert first["secret"] == second["secret"]
    assert first["salt"] == "2027-03-10"
    assert first["round_limit"] == 12
    assert commitment(first["secret"]) in (await live.press(live.ann, anns, "Details")).text
    assert "One attempt" in anns.text
    for _ in range(2):
        assert "will keep" in anns.text
        await choose(live, live.ann, anns, 0)
    assert "Captain" in anns.text
    assert "Casualty War" not in anns.text
    assert "%" not in anns.text


@on_postgres
async def test_two_processes_make_one_deal(live):
    bot = Person(live.discord.bot.id, "Bot")
    async with open_database(live.address, live.clock) as second:
        both = live.db, second
        await asyncio.gather(*(make_deal(each, Day.at(live.clock.now(), "UTC")) for each in both))
        attempts = await asyncio.gather(
            *(
                open_attempt(both[number % 2], Action(number, 1, 1, Person(1 + number // 2, "P"), "en-US"), bot)
                for number in range(2, 10)
            )
        )
    assert len({each.play.secret for each in attempts}) == 1
    assert len({each.id for each in attempts}) == 4


@both_databases
async def test_an_attempt_goes_with_its_player_and_is_ranked_wherever_they_opened_it(live):
    elsewhere = live.discord.guild().channel()
    never = live.discord.guild().channel()
    await choose(live, live.ann, await live.run(live.ann, "daily"), 0)
    await live.restart()
    board = await live.run(live.ann, "daily", elsewhere)
    assert "Round 2 of 12" in board.text
    assert "Ann" not in await ranking(live)
    await finish(live, live.ann, board)
    assert (await live.run(live.ann, "daily")).text == board.text
    assert len(await live.export("game")) == 1
    assert "#1 Ann" in await ranking(live)
    assert "#1 Ann" in await ranking(live, elsewhere)
    assert "Ann" not in await ranking(live, never)
    await live.run(live.mod, "moderate ban", player=live.ann)
    assert "Ann" not in await ranking(live)
    assert "banned you" in (await live.run(live.ann, "daily")).text


def test_a_knockout_ranks_above_any_lead_the_sooner_the_better_and_being_knocked_out_below():
    def score(cards, rounds, winner, ending):
        return DailyScore.of(
            Game(((None,) * cards[0], (None,) * cards[1]), 12, rounds, (0, 0), Outcome(winner, ending))
        )

    best_first = [
        score((9, 8), 7, 0, Ending.TOO_FEW_CARDS),
        score((60, 0), 12, 0, Ending.OUT_OF_CARDS),
        score((101, 3), 12, 0, Ending.ROUND_LIMIT),
        score((5, 5), 9, None, Ending.TOO_FEW_CARDS),
        score((3, 101), 12, 1, Ending.ROUND_LIMIT),
        score((2, 9), 12, 1, Ending.TOO_FEW_CARDS),
        score((8, 9), 7, 1, Ending.TOO_FEW_CARDS),
    ]
    assert best_first == sorted(set(best_first), reverse=True)
    assert [each.knockout_round for each in best_first] == [7, 12, None, None, None, 12, 7]


async def test_share_is_two_lines_and_play(live):
    board = await finish(live, live.ann)
    share = board.buttons["Share"]
    await live.press(live.ann, board, "Share")
    [shared] = live.channel.messages
    assert "Share" not in board.buttons
    assert re.fullmatch(r"\*\*📅 Daily deal #434\*\* · Ann\n\*\*⭐ [\w ]+\*\* · 🔥 Streak: 1 day", shared.text)
    assert list(shared.buttons) == ["Play"]
    assert not shared.files
    assert (await live.press(live.ann, board, custom_id=share)).text == TEXTS.ALREADY_SHARED
    bobs = await live.press(live.bob, shared, "Play")
    assert bobs.private
    assert is_in_play(bobs)


async def test_a_share_that_discord_refuses_can_be_tried_again(live):
    board = await finish(live, live.ann)
    live.discord.fail("POST", "/messages", code=50013)
    fault = live.discord.fail("POST", "/interactions", code=50013)
    live.ann.click(board, "Share")
    await until(lambda: not fault.times)
    await live.settle()
    assert live.channel.messages == []
    await live.press(live.ann, board, "Share")
    assert len(live.channel.messages) == 1


@pytest.mark.slow
async def test_the_deal_stays_secret_until_it_has_closed_in_every_zone(live):
    board = await finish(live, live.ann)
    shared = await live.press(live.ann, board, "Share")
    secret = (await live.game())["secret"]
    replay_button = f"cw:open_replay:{match_id(board)}"  # as under a result that an earlier release shared
    await live.wait(25 * HOUR - 1)
    own_replays = [await live.run(live.ann, "replay"), await live.press(live.ann, shared, custom_id=replay_button)]
    own_replays.append(await live.press(live.ann, await live.run(live.ann, "history"), "1"))
    for replay in own_replays:
        assert replay.private
        assert "Replay" in replay.text
    refused = [
        await live.press(live.bob, shared, custom_id=replay_button),
        await live.run(live.bob, "replay", game=str(match_id(board))),
        await live.press(live.bob, shared, custom_id=board.buttons["Details"]),
        await live.press(live.ann, own_replays[0], "Download"),
    ]
    for refusal in refused:
        assert "would give away" in refusal.text
        assert not refusal.files
    [own_data] = (await live.press(live.ann, await live.run(live.ann, "privacy"), "Download")).files.values()
    assert b"decks" not in own_data
    seen = [(await live.press(live.ann, board, "Details")).text, own_replays[0].text, await ranking(live)]
    proof = f"cw:daily_proof:{Day.at(live.clock.now(), 'UTC').before.since_epoch}"
    seen.append((await live.press(live.bob, shared, custom_id=proof)).text)
    assert secret not in " ".join([*seen, str(own_data)])

    await live.wait(1)
    table = await live.run(live.mod, "leaderboard", mode="daily")
    assert secret in (await live.press(live.bob, table, "Check")).text
    replay = await live.press(live.bob, shared, custom_id=replay_button)
    [file] = (await live.press(live.bob, replay, "Download")).files.values()
    record = TacticsRecord.from_json(json.loads(file))
    assert record.secret == secret
    assert record.replay().outcome


@both_databases
@pytest.mark.slow
async def test_an_attempt_begun_before_midnight_has_an_hour_more(live):
    await live.wait(12 * HOUR - 1)
    anns, bobs, cys = [await live.run(each, "daily") for each in (live.ann, live.bob, live.cy)]
    await live.wait(HOUR)
    await live.restart()
    again = await live.run(live.ann, "daily")
    assert match_id(again) == match_id(anns)
    assert "A new deal is ready" in (await finish(live, live.ann, again)).text
    assert "Streak: 2 days" in (await finish(live, live.ann)).text

    live.clock.time += 1  # and the scheduler has not looked yet
    assert "has closed" in (await choose(live, live.bob, bobs, 0)).text
    await live.restart()
    await live.wait(0)
    assert "no score" in (await choose(live, live.cy, cys, 0)).text
    assert "Streak: 1 day" in (await finish(live, live.cy)).text


@pytest.mark.slow
async def test_a_streak_needs_finished_days_and_earns_an_achievement(live):
    for _ in range(3):
        last = await finish(live, live.ann)
        await live.wait(DAY)
    assert "On Duty" in last.text
    assert "Daily streak: **3**, best **3**" in (await live.run(live.ann, "stats")).text
    await live.run(live.ann, "daily")
    await live.wait(2 * DAY)
    assert "Streak: 1 day" in (await finish(live, live.ann)).text
    stats = await live.run(live.ann, "stats", live.discord.guild().channel())
    assert "**On Duty**" in stats.text
    assert "14 days. **1/14**" in (await live.press(live.ann, stats, "All achievements")).text


@pytest.mark.parametrize("how", ["erase", "forget"])
@pytest.mark.slow
async def test_losing_ones_data_gives_no_second_attempt_even_after_an_import(live, tmp_path, how):
    await finish(live, live.ann)
    if how == "erase":
        await live.erase_id(live.ann.id)
    else:
        await servers.forget(live.db, live.guild.id)
    lines = await live.export()
    assert str(live.ann.id) not in json.dumps(lines)
    live.address = tmp_path / "copy.db"
    async with open_database(live.address) as copy:
        await restore(copy, enumerate(lines))
    await live.restart()
    assert "had your attempt" in (await live.run(live.ann, "daily")).text
    await live.wait(DAY + 2 * HOUR)
    assert is_in_play(await live.run(live.ann, "daily"))
    await live.bot.scheduler.forget_old()
    assert [each["day"] for each in await live.export("daily_ticket")] == ["2027-03-11"]


@both_databases
@pytest.mark.slow
async def test_streaks_and_the_ranking_come_back_from_an_export(live, tmp_path):
    await finish(live, live.ann)
    await live.wait(DAY)
    await finish(live, live.ann)
    await finish(live, live.bob, place=3)
    await live.run(live.cy, "daily")
    ranking_before = await ranking(live)
    stats_before = (await live.run(live.ann, "stats")).text
    live.address = tmp_path / "copy.db"
    async with open_database(live.address) as copy:
        await restore(copy, enumerate(await live.export()))
    await live.restart()
    assert await ranking(live) == ranking_before
    assert (await live.run(live.ann, "stats")).text == stats_before
    await finish(live, live.cy)


@pytest.mark.slow
async def test_it_stands_beside_a_practice_game_and_no_admin_can_take_it_away(live):
    await live.run(live.ann, "challenge", level="recruit")
    board = await live.run(live.ann, "daily")
    assert "/daily" in (await live.run(live.ann, "games")).text
    await live.press(live.ann, board, custom_id=f"cw:auto:{match_id(board)}")
    await live.run(live.mod, "moderate ban", player=live.ann)
    await live.run(live.mod, "moderate unban", player=live.ann)
    assert "One attempt" in (await live.run(live.ann, "flip")).text
    await finish(live, live.ann)
    await finish(live, live.mod)
    assert (await live.mod.autocomplete(live.channel, "moderate void", game="")).choices == []
    assert "no server can void it" in (await live.run(live.mod, "moderate void", game=str(match_id(board)))).text


async def test_no_resignation_spends_the_attempt_and_status_shows_it_before_a_strangers_game(live):
    await live.run(live.ann, "daily", live.discord.guild().channel())
    assert "can't resign a daily deal" in (await live.run(live.ann, "resign")).text
    await live.deal(live.bob, live.cy)
    assert "Daily deal" in (await live.run(live.ann, "status")).text
    await live.deal(channel=live.guild.channel())
    assert "against Bob" in (await live.run(live.ann, "resign")).text
    assert {each["status"] for each in await live.export("game")} == {"playing"}


async def test_the_streak_stands_while_yesterdays_attempt_is_open(live):
    await finish(live, live.ann)
    await live.wait(DAY + 12 * HOUR - 60)
    await live.run(live.ann, "daily")
    await live.wait(120)
    assert "Daily streak: **1**" in (await live.run(live.ann, "stats")).text


async def test_a_shared_replay_tells_nothing_of_the_server_where_it_was_begun(live):
    other = live.discord.guild()
    await live.run(other.member("Nick", id=live.ann.id), "daily", there := other.channel())
    board = await finish(live, live.ann)
    shared = await live.press(live.ann, board, "Share")
    await live.wait(25 * HOUR)
    replay = await live.press(live.bob, shared, custom_id=f"cw:open_replay:{match_id(board)}")
    [file] = (await live.press(live.bob, replay, "Download")).files.values()
    assert "Ann" in replay.text
    assert not re.search(f"Nick|{other.id}|{there.id}", replay.text + file.decode())


@pytest.mark.parametrize(
    ("kind", "change"),
    [
        ("daily_deal", {"secret": ""}),
        ("daily_deal", {"secret": "another"}),
        ("game", {"private": False}),
        ("game", {"closes_at": 4e9}),
    ],
)
async def test_an_export_whose_daily_deal_was_edited_is_refused(live, tmp_path, kind, change):
    await live.run(live.ann, "daily")
    lines = [each | change if each["kind"] == kind else each for each in await live.export()]
    async with open_database(tmp_path / "copy.db") as copy:
        with pytest.raises(BackupError, match=r"secret|daily_deal|private"):
            await restore(copy, enumerate(lines))


async def test_each_day_has_a_secret_and_a_ranking_of_its_own(live):
    await finish(live, live.ann)
    await live.wait(DAY)
    await live.run(live.bob, "daily")
    assert "Ann" not in await ranking(live)
    assert len({each["secret"] for each in await live.export("game")}) == 2


async def test_the_best_score_is_first_and_equal_scores_share_a_place(live, rig):
    rig(*[deal("57", "2027-03-10")] * 3)
    boards = [await finish(live, player, place=place) for player, place in ((live.ann, 0), (live.bob, 3), (live.cy, 0))]
    anns, bobs, _ = [(await stored_game(live.db, match_id(each))).daily_score for each in boards]
    assert anns > bobs
    assert re.findall(r"#\d (?:Ann|Bob|Cy)", await ranking(live)) == ["#1 Ann", "#1 Cy", "#3 Bob"]


async def test_only_its_player_shares_an_attempt_once_it_has_a_score_and_only_without_its_cards(live):
    board = await live.run(live.ann, "daily")
    public = await live.run(live.bob, "leaderboard")
    share = f"cw:share_daily:{match_id(board)}"
    refused = [await live.press(live.ann, board, custom_id=share)]
    await finish(live, live.ann, board)
    refused.append(await live.press(live.bob, public, custom_id=share))
    refused.append(await live.press(live.ann, board, custom_id=f"cw:share:{match_id(board)}"))
    reasons = TEXTS.NOT_YOUR_BUTTON, TEXTS.CHALLENGE_CLOSED, TEXTS.NOT_YOUR_BUTTON  # for Bob there is no such game
    assert [each.text for each in refused] == list(reasons)


async def test_a_ban_stops_share_and_the_ranking_on_its_own_server_alone(live):
    board = await finish(live, live.ann)
    elsewhere = live.discord.guild().channel()
    await live.run(live.ann, "daily", elsewhere)
    await live.run(live.mod, "moderate ban", player=live.ann)
    assert (await live.press(live.ann, board, "Share")).text == TEXTS.BANNED
    assert "#1 Ann" in await ranking(live, elsewhere)


async def test_a_resign_button_does_not_spend_the_attempt(live):
    board = await live.run(live.ann, "daily")
    await live.press(live.ann, board, custom_id=f"cw:resign:{match_id(board)}")
    assert (await live.game())["status"] == "playing"


async def test_a_closed_attempt_is_not_taken_up_though_the_scheduler_is_behind(live):
    yesterdays = await live.run(live.ann, "daily")
    live.clock.time += 13 * HOUR
    assert match_id(await live.run(live.ann, "daily")) != match_id(yesterdays)


async def test_the_tickets_of_two_days_cannot_be_matched_to_one_person(live):
    for _ in range(2):
        await live.run(live.ann, "daily")
        await live.wait(14 * HOUR)
    first, second = await live.export("daily_ticket")
    assert first["ticket"] != second["ticket"]


async def test_an_attempt_is_no_practice_game_to_resign_and_an_erasure_gives_it_no_score(live):
    board = await live.run(live.ann, "daily")
    assert "can't resign a daily deal" in (await live.run(live.ann, "resign")).text
    await live.erase_id(live.ann.id)
    assert (await stored_game(live.db, match_id(board))).daily_score is None


async def test_a_daily_deal_that_was_not_shared_stays_private_after_its_day(live):
    board = await play_rounds(live, await live.run(live.ann, "daily"), (live.ann,))
    await live.wait(2 * 86_400)
    assert (await live.run(live.bob, "replay", game=str(match_id(board)))).text == TEXTS.UNKNOWN_GAME

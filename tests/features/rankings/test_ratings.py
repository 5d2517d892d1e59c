"""The Tactics rating, and how moderation, erasure and import bear on it."""

import re
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.features.rankings import recounting
from bot.features.rankings.ratings import RatedGame, Rating
from bot.games.model.deadlines import IDLE_SECONDS
from bot.games.model.result import Credit
from tests.support.marks import both_databases
from tests.support.records import ranking as standings
from tests.support.records import ratings, reset
from tests.support.stored import open_database, restore
from tests.support.tactics import match_id, play_rounds, rated_win


async def imported(live, tmp_path):
    async with open_database(tmp_path / "copy.db") as copy:
        await restore(copy, enumerate(await live.export()))
        return await ratings(copy, live)


async def ranking(live, who=None):
    return (await live.run(who or live.ann, "leaderboard", mode="tactics")).text


@both_databases
async def test_a_place_needs_three_different_people_and_classic_is_left_alone(live):
    for loser in (live.bob, live.bob, live.cy):
        last = await rated_win(live, live.ann, loser)
    assert "Rating: 🔵" in last.text
    assert "#1" not in await ranking(live)
    assert "1 more opponent" in await ranking(live)
    await rated_win(live, live.ann, live.mod)
    assert "#1 Ann" in await ranking(live, live.bob)
    assert "See **Tactics · All time**" in (await live.run(live.ann, "leaderboard")).text
    assert "3 opponents beaten" in (await live.run(live.ann, "leaderboard", mode="tactics", period="week")).text


@pytest.mark.parametrize("rounds", [0, 1])
async def test_a_resignation_before_round_three_raises_nobody(live, rounds):
    last = await rated_win(live, live.ann, live.bob, rounds)
    assert "Ann gets no win" in last.text
    [(user_id, rating)] = (await ratings(live.db, live)).items()
    assert user_id == live.bob.id
    assert rating.rivals == 0
    assert rating.points < Rating().points


@given(st.tuples(*[st.builds(Rating, st.floats(-20, 70), st.floats(0.5, 25 / 3))] * 2), st.sampled_from(Credit))
def test_no_loss_raises_a_rating_and_no_win_lowers_one(before, credit):
    winner, loser = RatedGame((1, 2), 0, credit).rate(before, first_meeting=True)
    assert winner.points >= before[0].points
    assert loser.points <= before[1].points


async def test_only_games_that_would_be_ranked_are_rated(live):
    await live.deal(mode="tactics", rounds=39)
    await live.run(live.bob, "resign")
    for _ in range(10):
        last = await rated_win(live, live.ann, live.bob)
    assert "Rating" not in last.text
    assert (await ratings(live.db, live))[live.ann.id].score.wins == 9


@both_databases
async def test_void_erasure_and_import_agree_with_the_games(live, tmp_path):
    ann = live.ann
    bob = live.bob
    cy = live.cy
    first = await rated_win(live, ann, bob)
    for winner, loser, rounds in ((bob, cy, 2), (cy, live.mod, 2), (ann, cy, 0), (ann, live.mod, 2)):
        await rated_win(live, winner, loser, rounds)
    before = await ratings(live.db, live)
    await live.confirm(live.mod, "moderate void", game=str(match_id(first)))
    after = await ratings(live.db, live)
    for user_id in before:
        assert after[user_id] != before[user_id]
    assert after[bob.id].rivals == 1
    await live.erase_id(cy.id)
    assert cy.id not in await ratings(live.db, live)
    assert await imported(live, tmp_path) == await ratings(live.db, live)


async def test_a_ban_hides_a_rating_and_a_reset_clears_them(live, tmp_path):
    for loser in (live.bob, live.cy, live.mod):
        await rated_win(live, live.ann, loser)
    await live.confirm(live.mod, "moderate ban", player=live.ann)
    assert "Ann" not in await ranking(live)
    await live.run(live.mod, "moderate unban", player=live.ann)
    assert "#1 Ann" in await ranking(live)
    await live.press(live.mod, await live.run(live.mod, "moderate reset"), "Reset")
    await rated_win(live, live.ann, live.bob)
    assert (await ratings(live.db, live))[live.ann.id].rivals == 1
    assert await imported(live, tmp_path) == await ratings(live.db, live)


async def void(live, board):
    await live.confirm(live.mod, "moderate void", game=str(match_id(board)))


async def win_elsewhere(live, channel, winner, loser):
    await play_rounds(live, await live.deal(winner, loser, channel, mode="tactics"), (winner, loser), 2)
    await live.run(loser, "resign", channel)


async def test_the_highest_rating_is_first_and_an_erased_player_has_no_place(live):
    for winner, loser in combinations((live.cy, live.ann, live.bob, live.mod), 2):
        await rated_win(live, winner, loser)
    assert re.findall(r"#\d \w+", await ranking(live)) == ["#1 Cy", "#2 Ann", "#3 Bob", "#4 Mod"]
    await live.erase_id(live.cy.id)
    assert re.findall(r"#\d \w+", await ranking(live)) == ["#1 Ann", "#2 Bob", "#3 Mod"]


async def test_another_servers_games_bans_and_resets_leave_a_rating_alone(live):
    elsewhere = live.discord.guild().channel()
    await win_elsewhere(live, elsewhere, live.ann, live.bob)
    await rated_win(live, live.ann, live.bob)
    before = await ratings(live.db, live)
    assert before[live.ann.id].rivals == 1
    await void(live, await rated_win(live, live.ann, live.bob))
    await live.press(live.mod, await live.run(live.mod, "moderate reset", elsewhere), "Reset")
    await live.confirm(live.mod, "moderate ban", elsewhere, player=live.ann)
    assert await ratings(live.db, live) == before
    assert "Ann" in await ranking(live)
    assert "Bob" not in (await live.run(live.bob, "leaderboard", elsewhere, mode="tactics")).text


async def test_a_void_rates_again_only_the_rated_games_and_each_as_it_was_rated(live):
    await live.win(live.ann, live.bob)  # Classic
    await play_rounds(live, await live.deal(mode="tactics", rounds=1), (live.ann, live.bob))
    for rounds in (0, 2, 2):
        await rated_win(live, live.ann, live.bob, rounds)
    before = await ratings(live.db, live)
    classic = await standings(live)
    assert before[live.ann.id].rivals == 1
    for _ in range(2):  # the second must not bring back the first
        await void(live, await rated_win(live, live.ann, live.bob))
        assert await ratings(live.db, live) == before
        assert await standings(live) == classic


async def test_voiding_a_game_from_before_a_reset_changes_no_rating(live):
    earlier = await rated_win(live, live.ann, live.bob)
    await reset(live)
    await rated_win(live, live.bob, live.ann)
    before = await ratings(live.db, live)
    await void(live, earlier)
    assert await ratings(live.db, live) == before


async def test_a_game_that_others_finish_during_a_void_keeps_its_rating(live, monkeypatch, tmp_path):
    first = await rated_win(live, live.ann, live.bob)
    await rated_win(live, live.bob, live.cy)
    await play_rounds(live, await live.deal(live.mod, live.cy, mode="tactics"), (live.mod, live.cy), 2)
    add = recounting._Rerating.add
    resignations = [live.cy]

    async def resign_meanwhile(self, games):
        await add(self, games)
        if resignations:
            await resignations.pop().slash(live.channel, "resign")

    monkeypatch.setattr(recounting._Rerating, "add", resign_meanwhile)
    await void(live, first)
    assert live.ann.id not in await ratings(live.db, live)
    assert await imported(live, tmp_path) == await ratings(live.db, live)


async def test_a_thrown_game_leaves_the_doubt_and_a_rating_has_no_place_too_soon(live):
    await rated_win(live, live.ann, live.bob, 0)
    assert (await ratings(live.db, live))[live.bob.id].sigma == Rating().sigma
    assert "**Bob**" in await ranking(live, live.bob)


async def test_a_game_that_nobody_played_is_not_rated(live):
    await live.deal(mode="tactics")
    for seconds in (IDLE_SECONDS, 120):
        await live.wait(seconds)
    assert (await live.game())["status"] == "void"
    assert await ratings(live.db, live) == {}

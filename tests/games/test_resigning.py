"""What a resignation counts for."""

import json

import pytest

from bot.features.rankings.model import Career
from bot.games.model.result import Score
from tests.support.decks import LONG_GAME
from tests.support.marks import both_databases
from tests.support.records import assert_a_backup_gives_the_same, career, erase, ranking
from tests.support.stored import open_database, restore
from tests.support.tactics import play_rounds, rated_win


async def resign_after(live, rounds, mode="classic", loser=None):
    """Play so many rounds, have Bob or `loser` resign, and return the last board."""
    board = await live.deal(mode=mode)
    if mode == "classic":
        await live.flip_rounds(board, (live.ann, live.bob), rounds)
    else:
        await play_rounds(live, board, (live.ann, live.bob), rounds)
    return await live.run(loser or live.bob, "resign")


async def go_on_from_an_older_export(live, address, **changes):
    """Import the games with these keys changed, and without those that later releases added."""
    lines = json.loads(json.dumps(await live.export()))
    for game in (each for each in lines if each["kind"] == "game"):
        del game["edition"]
        game.update(changes)
    await go_on_from(live, address, lines)


async def go_on_from(live, address, lines):
    live.address = address
    async with open_database(address) as db:
        await restore(db, enumerate(lines, 1))
    await live.restart()


@both_databases
@pytest.mark.parametrize("mode", ["classic", "tactics"])
@pytest.mark.parametrize("decks", [LONG_GAME, LONG_GAME[::-1]], ids=["as dealt", "mirrored"])
async def test_after_two_rounds_it_is_an_ordinary_win_whatever_the_cards(live, rig, decks, mode):
    rig(decks)
    board = await resign_after(live, 2, mode)
    assert "Ann wins" in board.content
    assert await ranking(live, "week", mode) == {"Ann": (1, 0, 1), "Bob": (0, 1, 0)}
    ann = await career(live, live.ann)
    assert ann.streak == 1
    assert "first_win" in ann.achievements
    assert "blitz" not in ann.achievements, "nobody was left short of cards"


@pytest.mark.slow
async def test_resignations_add_up_to_a_streak_that_a_backup_keeps(live, tmp_path):
    for _ in range(5):
        board = await live.win(live.ann, live.bob)
    assert "On a Roll" in board.text
    await assert_a_backup_gives_the_same(live, tmp_path / "copy.db", [live.ann, live.bob])


@pytest.mark.parametrize(("mode", "rounds"), [("classic", 1), ("tactics", 1), ("tactics", 0)])
async def test_before_that_only_the_loss_counts(live, mode, rounds):
    board = await resign_after(live, rounds, mode)
    assert board.content.endswith("Bob resigned**")
    assert "Ann gets no win" in board.text
    assert await ranking(live, "week", mode) == {"Bob": (0, 1, 0)}
    assert await career(live, live.ann) == Career()
    assert "Beat Bob" not in (await live.run(live.ann, "history")).text
    assert "Lost to Ann" in (await live.run(live.bob, "history")).text


@pytest.mark.parametrize(("who_flips", "losses"), [(None, 0), ("bob", 0), ("ann", 1)])
async def test_in_classic_nothing_counts_before_the_opponents_first_move(live, who_flips, losses):
    board = await live.deal()
    if who_flips:
        await live.press(getattr(live, who_flips), board, "Flip")
    board = await live.run(live.bob, "resign")
    assert ("counts for nobody" in board.text) == (not losses)
    assert (await career(live, live.bob)).score == Score(losses=losses)
    assert await career(live, live.ann) == Career()


async def test_an_early_resignation_leaves_the_other_players_streak_alone(live):
    await live.win(live.ann, live.bob)
    await resign_after(live, 1)
    assert (await career(live, live.ann)).streak == 1


@pytest.mark.parametrize(("rounds", "credit"), [(1, "loss_only"), (2, "full")])
async def test_an_erasure_is_a_resignation(live, rounds, credit):
    await live.flip_rounds(await live.deal(), (live.ann, live.bob), rounds)
    await erase(live, live.bob)
    assert (await live.game())["credit"] == credit


@pytest.mark.parametrize(("credit", "wins", "streak"), [(None, 1, 1), ("plain_win", 1, 0), ("loss_only", 0, 0)])
async def test_a_stored_resignation_keeps_what_it_counted_for(live, tmp_path, credit, wins, streak):
    await live.win(live.ann, live.bob)
    await go_on_from_an_older_export(live, tmp_path / "older.db", credit=credit)
    ann = await career(live, live.ann)
    assert ann.score.wins == wins
    assert ann.streak == streak
    assert "first_win" not in ann.achievements
    assert "before round 3" not in (await live.run(live.ann, "replay")).text


@pytest.mark.slow
async def test_ambush_needs_an_ace_kept_by_hand_but_a_stored_game_keeps_it(live, tmp_path):
    while "ambush" not in (await career(live, live.ann)).achievements:
        await rated_win(live, live.ann, live.bob, rounds=6)
    lines = json.loads(json.dumps(await live.export()))
    for game in (each for each in lines if each["kind"] == "game"):
        game["by_hand"] = [[False, False]] * game["rounds_played"]
    await go_on_from(live, tmp_path / "on auto.db", lines)
    assert "ambush" not in (await career(live, live.ann)).achievements

    await go_on_from_an_older_export(live, tmp_path / "older.db")
    assert "ambush" in (await career(live, live.ann)).achievements


async def test_details_says_what_the_game_counts_for_as_it_stands(live):
    async def details(board):
        return (await live.press(live.cy, board, "Details")).embeds[-1]["description"]

    board = await live.deal()
    assert await details(board) == "It counts for the leaderboard."
    await live.end()
    assert await details(board) == "It counts for nobody."
    assert "gets no win" in await details(await resign_after(live, 1))
    await live.wait(1)
    board = await live.win(live.ann, live.bob)
    assert await details(board) == "It counts for the leaderboard."
    await live.confirm(live.mod, "moderate void", game=(await live.export("game"))[-1]["id"])
    assert await details(board) == "It counts for nobody."


async def test_a_download_gives_no_credit_and_no_winner_while_the_game_is_on(live):
    await live.press(live.ann, await live.deal(), "Flip")
    answer = await live.press(live.ann, await live.run(live.ann, "privacy"), "Download")
    [game] = json.loads(answer.files["casualty-war-data.json"])["games"]
    assert "credit" not in game
    assert game["winner"] is None

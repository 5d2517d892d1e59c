"""A title needs a win that is on the record."""

import pytest

from tests.support.boards import rest, with_buttons
from tests.support.calendar import move_by_export, posts
from tests.support.marks import both_databases
from tests.support.tactics import match_id, play_rounds
from tests.support.tournaments import start


def board_in_play(live):
    [board] = [each for thread in live.channel.threads for each in with_buttons(thread) if "Auto" in each.buttons]
    return board


async def seated(live, board):
    [game] = [each for each in await live.export("game") if each["id"] == str(match_id(board))]
    by_id = {str(each.id): each for each in (live.ann, live.bob, live.cy)}
    return [by_id[each] for each in game["players"]]


async def resign(live, loser, rounds=2):
    """Have `loser` resign the game of Classic that is in play, and return its last board."""
    board = board_in_play(live)
    await live.flip_rounds(board, await seated(live, board), rounds)
    last = await live.run(loser, "resign", board.channel)
    await live.wait(0)
    return last


async def void(live, board):
    question = await live.run(live.mod, "moderate void", game=str(match_id(board)))
    assert "any title are worked out again" in question.text
    await live.press(live.mod, question, "Confirm")
    await rest(live)


async def has_title(live, member):
    return "Tournament titles" in (await live.run(member, "stats")).text


@pytest.mark.parametrize(("rounds", "is_a_title"), [(1, False), (2, True)])
async def test_a_resigned_final_gives_the_title_only_with_the_win(live, rounds, is_a_title):
    bracket = await start(live, live.bob, mode="tactics")
    board = board_in_play(live)
    await play_rounds(live, board, await seated(live, board), rounds)
    last = await live.run(live.bob, "resign", board.channel)
    await rest(live)
    assert ("is the champion" in last.text) == is_a_title
    assert ("gets no win" in last.text) != is_a_title
    assert ("is the champion" in bracket.text) == is_a_title
    assert await has_title(live, live.ann) == is_a_title


@both_databases
async def test_voiding_the_champions_only_win_takes_the_title_and_keeps_the_bracket(live, tmp_path):
    bracket = await start(live, live.bob, live.cy)
    champion, loser = await seated(live, board_in_play(live))
    semi_final = await resign(live, loser)
    await rest(live)
    [runner_up] = {live.ann, live.bob, live.cy} - {champion, loser}
    final = await resign(live, runner_up, rounds=1)
    await rest(live)
    assert "is the champion" in final.text
    [announcement] = posts(live.channel, "wins the tournament")
    pairings = bracket.embeds[0]["fields"]

    await move_by_export(live, tmp_path / "moved.db")
    await void(live, semi_final)
    assert not await has_title(live, champion)
    assert "no champion" in bracket.text
    assert "no champion" in announcement.text
    assert "champion" not in final.text
    assert bracket.embeds[0]["fields"] == pairings


@both_databases
async def test_a_void_works_a_finished_arenas_table_title_and_podium_out_again(live):
    table = await start(live, live.bob, format="arena", minutes=10)
    games = []
    for loser in (live.bob, live.bob, live.ann):
        await live.wait(10)
        if loser is live.ann:
            live.clock.time += 600
        games.append(await resign(live, loser))
    await rest(live)
    [podium] = posts(live.channel, "🥇")
    assert "**Ann** wins the arena" in podium.text

    for game in games[:2]:
        await void(live, game)
    assert "`1` Bob · **2**\n`2` Ann · **0**" in table.text
    assert "**Bob** wins the arena" in podium.text
    assert await has_title(live, live.bob)
    assert not await has_title(live, live.ann)

    await void(live, games[2])
    assert "no champion" in podium.text
    assert not podium.embeds
    assert not await has_title(live, live.bob)


@pytest.mark.parametrize("format_", ["knockout", "arena"])
async def test_a_void_while_the_champion_is_banned_leaves_them_a_title_that_they_still_earn(live, format_):
    if format_ == "arena":
        await start(live, live.bob, format="arena", minutes=10)
        voided = await resign(live, live.bob)
        await live.wait(10)
        live.clock.time += 600
        champion = live.ann
        loser = live.bob
    else:
        await start(live, live.bob, live.cy)
        loser, out = await seated(live, board_in_play(live))
        voided = await resign(live, out)
        await rest(live)
        [champion] = {live.ann, live.bob, live.cy} - {loser, out}
    await resign(live, loser)
    await rest(live)
    await live.run(live.mod, "moderate ban", player=champion)
    await void(live, voided)
    await live.run(live.mod, "moderate unban", player=champion)
    assert await has_title(live, champion)

"""Presses and endings that arrive at the same moment each count once."""

import asyncio

import pytest

from tests.standin import until
from tests.support.boards import round_to_play
from tests.support.decks import CHALLENGER_WINS, LONG_GAME
from tests.support.marks import both_databases

pytestmark = both_databases


async def test_ten_offers_accepted_at_once_make_one_game(live):
    await live.run(live.mod, "settings", threads="never")
    takers = [live.guild.member(f"Taker {number}") for number in range(10)]
    offers = [await live.run(live.ann, "challenge", opponent=each) for each in takers]
    clicks = await asyncio.gather(*(each.click(offer, "Accept") for each, offer in zip(takers, offers, strict=True)))
    assert sum(not each.private for each in clicks) == 1
    assert (await live.game())["status"] == "playing"


async def test_fifty_clicks_play_one_round(live, rig):
    rig(LONG_GAME)
    board = await live.deal()
    await asyncio.gather(*(player.click(board, "Flip") for player in (live.ann, live.bob) * 25))
    await live.wait(1)
    game = await live.game()
    assert game["rounds_played"] == 1
    assert game["flipped"] is None
    assert round_to_play(board) == 2


@pytest.mark.parametrize("rival", ["clock", "auto", "resign", "end"])
async def test_a_click_that_meets_another_ending_counts_once(live, rig, rival):
    rig(CHALLENGER_WINS)
    board = await live.begin()
    await live.press(live.ann, board, "Flip")
    live.clock.time += 60
    question = await live.run(live.mod, "end")
    confirm = question.buttons["Confirm"]
    rivals = {
        "clock": live.bot.scheduler.catch_up,
        "auto": lambda: live.bob.click(board, "Auto"),
        "resign": lambda: live.bob.slash(live.channel, "resign"),
        "end": lambda: live.mod.click(question, custom_id=confirm),
    }
    await asyncio.gather(live.bob.click(board, "Flip"), rivals[rival](), rivals[rival]())
    await live.wait(1)
    wins = int((await live.game())["status"] == "finished")
    ranking = (await live.run(live.ann, "leaderboard")).text
    assert ("**1** win · 0 losses" if wins else "No ranked games") in ranking
    assert not any("Flip" in each.buttons for each in live.channel.messages)


async def test_one_player_finishing_many_games_at_once_loses_none(live, rig):
    rig(*[CHALLENGER_WINS] * 8)
    boards = [await live.deal(channel=live.guild.channel()) for _ in range(8)]
    for board in boards:
        await live.press(live.ann, board, "Flip")
    await asyncio.gather(*(live.bob.click(board, "Flip") for board in boards))
    assert "Win streak: **8**" in (await live.run(live.ann, "stats")).text
    assert "**8** wins · 0 losses · 0 draws · 100%\n1 opponent" in (await live.run(live.ann, "leaderboard")).text


async def test_twelve_deals_at_once_rank_only_ten(live):
    offers = [await live.extra_offer(live.guild.channel()) for _ in range(12)]
    await asyncio.gather(*(live.bob.click(each, custom_id=f"cw:accept:{each.id}") for each in offers))
    assert sorted(game["ranked"] for game in await live.export("game")) == [False] * 2 + [True] * 10


@pytest.mark.parametrize("first_answered", ["the newer edit", "the older edit"])
async def test_edits_that_land_out_of_order_end_on_the_stored_game(live, rig, first_answered):
    rig(LONG_GAME)
    board = await live.deal()
    live.discord.delay("POST", "/callback", 0.2)
    older = live.ann.click(board, "Flip")
    await until(lambda: str(older.id) in live.discord.requests[-1].path)
    if first_answered == "the older edit":
        live.discord.delay("POST", "/callback", 0.4, after_landing=True)
    await asyncio.gather(older, live.bob.click(board, "Flip"))
    assert round_to_play(board) == 1
    await live.settle()
    await live.run(live.ann, "flip")  # its short line must not pass for the repaint
    await live.wait(3)
    assert round_to_play(board) == 2

"""Helpers that open a knockout among numbered players and play it to its end."""

import asyncio

from tests.support.boards import until_archived, with_buttons
from tests.support.tactics import match_id


async def sign_up(live, players):
    """Open a knockout of Ann and new members, and return its message and the entrants by id."""
    others = [live.guild.member(f"Player {number}") for number in range(1, players)]
    message = await live.run(live.ann, "tournament")
    await asyncio.gather(*(each.click(message, "Join") for each in others))
    await live.settle()
    return message, {str(each.id): each for each in (live.ann, *others)}


async def start(live, players):
    """Open and start a knockout, and return its message and the entrants by id."""
    message, entrants = await sign_up(live, players)
    await live.press(live.ann, message, "Start")
    await live.wait(0)
    return message, entrants


async def come(live, entrants):
    """Press Auto for both players of every game that waits for its first move."""
    for game in await live.export("game"):
        boards = game["status"] == "playing" and live.discord.channels.get(int(game["channel_id"]))
        if boards and not game["took_part"] and (board := boards.by_id.get(int(game["message_id"]))):
            for player in game["players"]:
                await live.press(entrants[player], board, "Auto")


async def resign_a_played_game(live, entrants, loser, thread):
    board = with_buttons(thread)[-1]
    [game] = [each for each in await live.export("game") if each["id"] == str(match_id(board))]
    await live.flip_rounds(board, [entrants[each] for each in game["players"]], 2)
    return await live.run(loser, "resign", thread)


async def run_to_the_end(live, entrants, each_step=None):
    """Play the only tournament on Auto until its result is announced, and return its exported line."""
    for _ in range(600):
        [tournament] = await live.export("tournament")
        if tournament["announced"]:
            [event] = await live.export("tournament")
            await until_archived(live)
            return event
        await come(live, entrants)
        if each_step:
            await each_step()
        await live.wait(60)
    raise AssertionError("it never ended")

"""Helpers that play an arena of ten minutes, which Ann opens."""

TIME_IS_UP = 10 * 60


async def start(live, *others, **options):
    """Open an arena as Ann, have the others join, deal the first games, and return its table."""
    await live.run(live.mod, "settings", pictures=False)
    table = await live.run(live.ann, "tournament", format="arena", minutes=10, **options)
    for member in others:
        await live.press(member, table, "Join")
    await live.wait(5)
    await live.press(live.ann, table, "Start")
    await live.wait(0)
    return table


def boards(live):
    """Return the boards in play, by each player's id."""
    shown = (each for place in (live.channel, *live.channel.threads) for each in place.messages)
    return {user_id: board for board in shown if "Auto" in board.buttons for user_id in board.pings}


def pairs(live, *members):
    """Return who is playing whom, as a set of strings such as "Ann+Bob"."""
    names = {each.id: each.name for each in members}
    return {"+".join(sorted(names[user_id] for user_id in board.pings)) for board in boards(live).values()}


async def beat(live, winner, loser):
    """Have `loser` resign to `winner` after two rounds, and return the last board."""
    board = boards(live)[winner.id]
    await live.flip_rounds(board, (winner, loser), 2)
    last = await live.run(loser, "resign", board.channel)
    await live.wait(0)
    return last


async def seconds(live, count):
    """Let `count` seconds pass, five at a time."""
    for _ in range(count // 5):
        await live.wait(5)


async def wait_in_vain(live, player):
    """Have this player come to their game while the opponent stays away, and return its board."""
    board = boards(live)[player.id]
    await live.press(player, board, "Flip")
    for pause in (60, 120, 5):
        await live.wait(pause)
    return board

"""Playing Tactics by its buttons. Two hands may hold the same card, so a button is found by its row."""


def rows(board):
    return [row["components"] for row in board.components]


def labels(board):
    return [[button["label"] for button in row] for row in rows(board)]


def is_in_play(board):
    return any(each.startswith(("cw:hold:", "cw:flip_row:")) for each in board.buttons.values())


def match_id(board):
    return int(board.buttons["Details"].split(":")[2])


async def choose(live, player, board, seat, place=0):
    """Keep the card at `place` in this seat's hand, or press Flip if the deck has only three."""
    row = rows(board)[seat]
    return await live.press(player, board, custom_id=row[min(place, len(row) - 1)]["custom_id"])


async def play_rounds(live, board, players, most=500):
    for number in range(most):
        for seat, player in enumerate(players):
            if is_in_play(board):
                await choose(live, player, board, seat, (number + seat) % 4)
    return board


async def rated_win(live, winner, loser, rounds=2):
    """Have `loser` resign a game of Tactics after so many rounds, and return the last board."""
    board = await live.deal(winner, loser, mode="tactics")
    await play_rounds(live, board, (winner, loser), rounds)
    return await live.run(loser, "resign")

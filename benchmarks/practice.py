"""Playing the General by the buttons."""

from tests.support.tactics import rows


async def begin_against_the_general(player, channel):
    """Challenge the General and begin the game. Return both answers, of which the last has the board."""
    offer = await player.slash(channel, "challenge", level="general")
    return [offer, await player.click(offer.message, "Flip")]


async def play_a_round(player, board):
    """Keep the first card, go on past any war's result, and return the answers."""
    answers = [await player.click(board, custom_id=rows(board)[0][0]["custom_id"])]
    if "Continue" in board.buttons:
        answers.append(await player.click(board, "Continue"))
    return answers

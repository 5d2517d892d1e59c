"""Playing the General by the buttons."""

from tests.support.tactics import rows


async def begin_against_the_general(player, channel):
    """Returns both answers. The last is the board."""
    offer = await player.slash(channel, "challenge", level="general")
    return [offer, await player.click(offer.message, "Flip")]


def keep_a_card(player, board):
    return player.click(board, custom_id=rows(board)[0][0]["custom_id"])

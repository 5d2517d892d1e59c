"""A helper that starts a practice game against the bot."""


async def practice(live, member, *labels, channel=None):
    """Have `member` challenge the bot and press the buttons with these labels, and return the board."""
    board = await live.run(member, "challenge", channel, opponent=live.discord.bot)
    for label in labels:
        await live.press(member, board, label)
    return board

import re

from bot.discord_ui.live import store as live_store
from bot.games.service.lifecycle import ARCHIVE_SECONDS


async def rest(live):
    """Long enough for tidying that has to wait for the channel's rate limit, and too short for any player's clock."""
    for _ in range(4):
        await live.wait(3)


async def until_archived(live):
    await rest(live)
    await live.wait(ARCHIVE_SECONDS)


def round_to_play(board):
    """The round for which its buttons are. None if it has no move to offer."""
    found = re.search(r"cw:(?:flip|flip_row|hold):\d+:(\d+)", " ".join(board.buttons.values()))
    return found and int(found[1])


def alt_text(board):
    return board.embeds[0]["image"]["description"]


def with_buttons(channel):
    return [message for message in channel.messages if message.buttons]


async def crash_after_the_answer(live, monkeypatch, act):
    """The answer reaches Discord, and the bot stops before it has noted that."""

    async def never_noted(*args, **options):
        pass

    with monkeypatch.context() as crash:
        crash.setattr(live_store, "shown", never_noted)
        await act
    await live.restart(pictures=live.db.context.pictures)

"""Helpers that read boards, and wait for the bot to tidy them."""

import re

from bot.discord_ui.live import store as live_store
from bot.games.service.lifecycle import ARCHIVE_SECONDS


async def rest(live):
    """Wait long enough for tidying that the channel's rate limit holds up, but too briefly for any player's clock."""
    for _ in range(4):
        await live.wait(3)


async def until_archived(live):
    await rest(live)
    await live.wait(ARCHIVE_SECONDS)


def round_to_play(board):
    """Return the round that the board's buttons are for, or None if it offers no move."""
    found = re.search(r"cw:(?:flip|flip_row|hold):\d+:(\d+)", " ".join(board.buttons.values()))
    return found and int(found[1])


def alt_text(board):
    return board.embeds[0]["image"]["description"]


def with_buttons(channel):
    return [message for message in channel.messages if message.buttons]


async def crash_after_the_answer(live, monkeypatch, act):
    """Await `act`, and restart the bot as if it had crashed between answering and noting the answer."""

    async def never_noted(*args, **options):
        pass

    with monkeypatch.context() as crash:
        crash.setattr(live_store, "mark_shown", never_noted)
        await act
    await live.restart(pictures=live.db.context.pictures)

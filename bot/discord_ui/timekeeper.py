"""A match whose deadline has come: make the clock's move, and show the board."""

from contextlib import suppress
from functools import partial

from bot.discord_ui.courier import Courier, Undelivered
from bot.discord_ui.faults import Fault
from bot.display import boards
from bot.models.deadlines import Due
from bot.models.match import Match, Status
from bot.services import Services


async def attend(services: Services, courier: Courier, due: Due) -> None:
    if not (tick := await services.clocks.tick(due)):
        return
    match = tick.match
    if match.muted:
        await services.clocks.leave_board(match, muted=True)
        return
    try:
        if message_id := await _show(courier, match):
            await services.clocks.shown(match, message_id)
        else:
            await services.clocks.leave_board(match)
    except Undelivered as error:
        if error.fault is Fault.CHANNEL_GONE:
            await services.clocks.channel_lost(match)
        elif error.fault is not Fault.PASSING:  # a passing one is tried again when the lease runs out
            await services.clocks.leave_board(match, muted=error.fault is not Fault.OUR_BUG)
        return
    if tick.remind:
        with suppress(Undelivered):
            shown = match._replace(message_id=message_id)
            await courier.send(match, partial(boards.reminder, match=shown), once=f"reminder:{match.next_round}")


async def _show(courier: Courier, match: Match) -> int:
    """Returns the message on show, or 0 for a closed offer whose message is gone: that is not worth another."""
    render = partial(boards.first_board if match.fixture and not match.message_id else boards.board, match=match)
    if match.table or match.status is Status.OFFERED:
        return await courier.keep_current(match, render, once=f"board:{match.status}:{match.next_round}")
    try:
        if match.message_id:
            await courier.edit(match, render)
    except Undelivered as error:
        if error.fault is not Fault.NEEDS_NEW_MESSAGE:
            raise
        return 0
    return match.message_id

"""A tournament that needs attention: keep its message current, seat its pairings and clear up after them.

Each step is safe to repeat, so after a crash or a fault the whole visit is simply made again.
"""

from functools import partial

from bot.discord_ui.courier import Courier, Undelivered
from bot.discord_ui.faults import Fault
from bot.discord_ui.pacer import PER_ROUTE
from bot.display import tournaments
from bot.models.deadlines import Due
from bot.models.tournament import Phase, Progress, Tournament, Waiting
from bot.services import Services


async def attend(services: Services, courier: Courier, due: Due) -> None:
    if not (progress := await services.tournaments.take(due.id)):
        return
    try:
        event = await _tell(courier, progress)
        # A few at a time, so that the bracket shows each batch while the next waits for the rate limit.
        for pairing in progress.waiting()[:PER_ROUTE]:
            event = await _seat(services, courier, event, pairing)
        for game in progress.spent_threads():
            if game.shown:
                event = await _archive(courier, event, game.channel_id)
    except Undelivered as error:
        if error.fault is Fault.CHANNEL_GONE:
            await services.tournaments.channel_lost(progress.tournament)
        return  # or else it was passing, and is tried again when the lease runs out
    await services.tournaments.put_back(progress._replace(tournament=event))


async def _tell(courier: Courier, progress: Progress) -> Tournament:
    event = progress.tournament
    try:
        if event.stale and not event.muted:
            render = partial(tournaments.tournament, progress=progress)
            event = event._replace(message_id=await courier.keep_current(event, render, once="bracket"))
        if event.phase is Phase.FINISHED and not event.announced and not event.muted:
            await courier.send(event, partial(tournaments.champion, event=event), once="champion")
    except Undelivered as error:
        _raise_unless_refused(error)
        event = event._replace(muted=True)
    return event._replace(announced=event.phase is Phase.FINISHED)


async def _seat(services: Services, courier: Courier, event: Tournament, pairing: Waiting) -> Tournament:
    channel_id = pairing.channel_id
    if not channel_id and event.threads and not pairing.walkover:
        try:
            starter = partial(tournaments.thread_starter, pairing=pairing)
            channel_id = await courier.send(event, starter, once=f"pairing:{pairing.number}")
            await courier.open_thread(event, channel_id, partial(tournaments.thread_name, pairing=pairing))
        except Undelivered as error:
            _raise_unless_refused(error)
            channel_id, event = None, event._replace(threads=False)
    await services.tournaments.deal(event, pairing, channel_id or event.channel_id)
    return event


async def _archive(courier: Courier, event: Tournament, thread_id: int) -> Tournament:
    try:
        await courier.archive(event, thread_id)
    except Undelivered as error:
        if error.fault is Fault.PASSING:
            return event
    return event._replace(archived=event.archived | {thread_id})


def _raise_unless_refused(error: Undelivered) -> None:
    if error.fault in (Fault.PASSING, Fault.CHANNEL_GONE):
        raise error

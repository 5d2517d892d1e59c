"""A tournament that needs attention: keep its message current, seat its pairings and clear up after them.

Each step is safe to repeat, so after a crash or a fault the whole visit is simply made again.
"""

from functools import partial

from bot.discord_ui.courier import Courier
from bot.discord_ui.faults import Fault, Undelivered
from bot.discord_ui.pacer import PER_ROUTE
from bot.display import tournaments
from bot.models.deadlines import Due
from bot.models.tournament import Phase, Progress, Waiting
from bot.services import Services

_STOPS_THE_VISIT = (Fault.PASSING, Fault.CHANNEL_GONE)


async def attend(services: Services, courier: Courier, due: Due) -> None:
    if progress := await services.pairings.take(due.id):
        await _Visit(services, courier, progress).make()


class _Visit:
    def __init__(self, services: Services, courier: Courier, progress: Progress) -> None:
        self._services = services
        self._courier = courier
        self._progress = progress
        self._event = progress.tournament  # gains what is done on Discord, until it is put back

    async def make(self) -> None:
        fault = None
        try:
            await self._tell()
            # A few at a time, so that the bracket shows each batch while the next waits for the rate limit.
            for pairing in self._progress.waiting()[:PER_ROUTE]:
                channel_id = pairing.channel_id or await self._thread_for(pairing) or self._event.channel_id
                if not await self._services.pairings.deal(self._event, pairing, channel_id):
                    if channel_id != self._event.channel_id:
                        await self._archive(channel_id)
                    break
            for game in self._progress.spent_threads():
                if game.shown:
                    await self._archive(game.channel_id)
        except Undelivered as error:
            fault = error.fault
        if fault is Fault.CHANNEL_GONE:
            await self._services.tournaments.channel_lost(self._event)
        else:
            await self._services.pairings.put_back(
                self._progress._replace(tournament=self._event), cut_short=bool(fault)
            )

    async def _tell(self) -> None:
        event = self._event
        try:
            if event.stale and not event.muted:
                render = partial(tournaments.tournament, progress=self._progress)
                self._event = event._replace(message_id=await self._courier.keep_current(event, render, once="bracket"))
            if event.phase is Phase.FINISHED and not event.announced and not event.muted:
                await self._courier.send(event, partial(tournaments.champion, event=self._event), once="champion")
                self._event = self._event._replace(announced=True)
        except Undelivered as error:
            if error.fault in _STOPS_THE_VISIT:
                raise
            self._event = self._event._replace(muted=True)

    async def _thread_for(self, pairing: Waiting) -> int | None:
        event = self._event
        if not event.threads or pairing.walkover:
            return None
        try:
            if not (starter_id := dict(event.starters).get(pairing.number)):
                starter = partial(tournaments.thread_starter, pairing=pairing)
                starter_id = await self._courier.send(event, starter, once=f"pairing:{pairing.number}")
                await self._services.pairings.starter_posted(event, pairing, starter_id)
            await self._courier.open_thread(event, starter_id, partial(tournaments.thread_name, pairing=pairing))
        except Undelivered as error:
            if error.fault in _STOPS_THE_VISIT:
                raise
            self._event = event._replace(threads=False)
            await self._services.pairings.thread_refused(event)
            return None
        return starter_id

    async def _archive(self, thread_id: int) -> None:
        try:
            await self._courier.archive(self._event, thread_id)
        except Undelivered as error:
            if error.fault is Fault.PASSING:
                raise
        self._event = self._event._replace(archived=self._event.archived | {thread_id})

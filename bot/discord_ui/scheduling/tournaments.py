"""A tournament that needs attention: keep its message current, start it, seat its pairings and clear up after them.

Each step is safe to repeat, so after a crash or a failed request the whole visit is simply made again.
"""

from functools import partial

from bot.discord_ui.sending.boards.repainting import Repainter
from bot.discord_ui.sending.channels import ChannelSender
from bot.discord_ui.sending.delivery import wording_for
from bot.discord_ui.sending.errors import ErrorKind, SendFailed, refusal_of
from bot.discord_ui.sending.messages import Render
from bot.discord_ui.sending.rate_limits import PER_BUCKET
from bot.display import tournament_notices
from bot.models.boards import Subject
from bot.models.jobs import Due
from bot.models.progress import Progress, Waiting
from bot.models.tournament import Phase
from bot.models.views import tournament_view
from bot.services import Services

_STOPS_THE_VISIT = (ErrorKind.PASSING, ErrorKind.CHANNEL_GONE)


class TournamentJob:
    def __init__(self, services: Services, repainter: Repainter, channels: ChannelSender) -> None:
        self._services = services
        self._repainter = repainter
        self._channels = channels

    async def run(self, due: Due, hearing_since: float) -> None:
        # Read before the tournament is brought up to date, so that the visit acts on no moment that it has not seen.
        now = self._services.clock.now()
        progress = await self._services.pairings.take(due.id, hearing_since)
        await self._repainter.repaint(due.id)
        if not progress:
            return
        visit = _Visit(self._services, self._channels, progress, now)
        try:
            await visit.make()
        except SendFailed as failure:
            if failure.kind is ErrorKind.CHANNEL_GONE:
                await self._repainter.channel_lost(Subject.of(progress.tournament))
            else:
                await self._services.pairings.put_back(visit.progress, cut_short=True)
        else:
            await self._services.pairings.put_back(visit.progress, cut_short=False)


class _Visit:
    def __init__(self, services: Services, channels: ChannelSender, progress: Progress, taken_at: float) -> None:
        self._taken_at = taken_at
        self._services = services
        self._channels = channels
        self._taken = progress
        self._tournament = progress.tournament  # gains what is done on Discord, until it is put back
        self._view = tournament_view(progress)
        self._words = wording_for(self._tournament)

    @property
    def progress(self) -> Progress:
        return self._taken._replace(tournament=self._tournament)

    async def make(self) -> None:
        if self._tournament.owes_reminder(self._taken_at):
            await self._remind()
        elif self._tournament.owes_start(self._taken_at):
            await self._start()
        elif self._tournament.phase in (Phase.FINISHED, Phase.LAPSED) and not self._tournament.announced:
            await self._announce_end()
        # A few at a time, so that the bracket shows each batch while the next waits for the rate limit.
        for pairing in self.progress.waiting()[:PER_BUCKET]:
            channel_id = pairing.channel_id or await self._thread_for(pairing) or self._tournament.channel_id
            still_on = await self._services.pairings.deal(self._tournament, pairing, channel_id)
            if not still_on:
                if channel_id != self._tournament.channel_id:
                    await self._archive(channel_id)
                break
        for game in self.progress.spent_threads():
            if game.shown:
                await self._archive(game.channel_id)

    async def _remind(self) -> None:
        tournament = self._tournament
        if tournament.entrants:
            link = (await self._services.boards.of(Subject.of(tournament))).link
            await self._post(partial(tournament_notices.reminder, event=self._view, link=link), "reminder")
        await self._services.pairings.reminder_posted(tournament)

    async def _start(self) -> None:
        """Discord numbers the message, and that is the salt: like a click's id, nobody knows it beforehand."""
        link = (await self._services.boards.of(Subject.of(self._tournament))).link
        message_id = await self._post(partial(tournament_notices.starting, event=self._view, link=link), "start")
        await self._services.pairings.start_on_time(self._tournament, salt=message_id)

    async def _announce_end(self) -> None:
        tournament = self._tournament
        boards = await self._services.boards.of(Subject.of(tournament))
        if boards.forbidden:
            return
        if tournament.phase is Phase.FINISHED:
            render = partial(tournament_notices.champion, event=self._view, bracket_id=boards.live_id)
            message_id = await self._post(render, "champion")
        else:
            following = tournament.next_schedule(self._taken_at)
            message_id = await self._post(
                partial(tournament_notices.lapsed, event=self._view, following=following), "lapsed"
            )
        if message_id:
            await self._services.pairings.end_announced(tournament)
        else:
            await self._services.boards.give_up(boards, forbidden=True)

    async def _post(self, render: Render, what: str) -> int | None:
        """The message's id, or None if Discord refuses it for good."""
        tournament = self._tournament
        try:
            sent = await self._channels.send(tournament.channel_id, render, self._words, once=f"{tournament.id}:{what}")
        except SendFailed as failure:
            if failure.kind in _STOPS_THE_VISIT:
                raise
            return None
        return sent.message_id

    async def _thread_for(self, pairing: Waiting) -> int | None:
        tournament = self._tournament
        if not tournament.threads or pairing.walkover:
            return None
        try:
            starter_id = dict(tournament.starters).get(pairing.number) or await self._post_starter(pairing)
            name = partial(tournament_notices.thread_name, pairing=pairing)
            await self._channels.open_thread(tournament.channel_id, starter_id, name, self._words)
        except SendFailed as failure:
            if failure.kind in _STOPS_THE_VISIT:
                raise
            self._tournament = tournament._replace(threads=False)
            await self._services.pairings.thread_refused(tournament)
            return None
        return starter_id

    async def _post_starter(self, pairing: Waiting) -> int:
        tournament, render = self._tournament, partial(tournament_notices.thread_starter, pairing=pairing)
        once = f"{tournament.id}:pairing:{pairing.number}"
        sent = await self._channels.send(tournament.channel_id, render, self._words, once=once)
        await self._services.pairings.starter_posted(tournament, pairing, sent.message_id)
        return sent.message_id

    async def _archive(self, thread_id: int) -> None:
        if await self._services.boards.channel_is_idle(thread_id):  # or else Discord will, once it is
            await refusal_of(self._channels.archive(thread_id))
        self._tournament = self._tournament._replace(archived=self._tournament.archived | {thread_id})

"""A tournament that needs attention: keep its message current, start it, seat its pairings and clear up after them.

Each step is safe to repeat, so after a crash or a failed request the whole visit is simply made again.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from bot.core.clock import DAY, LEASE_SECONDS
from bot.core.post import Post, Render
from bot.core.wording import Wording
from bot.discord_ui.client import Bot
from bot.discord_ui.live import store as live_store
from bot.discord_ui.ping_role import role_to_call
from bot.discord_ui.posted import MessageSet, PostedMessage, Role
from bot.discord_ui.sending.errors import ErrorKind, SendFailed, refusal_of
from bot.discord_ui.sending.rate_limits import PER_BUCKET
from bot.features.tournaments import arena_views, job_steps, knockout_views, notices, store
from bot.features.tournaments.arena import Arena
from bot.features.tournaments.knockout import Knockout, field_of
from bot.features.tournaments.live_message import TournamentSource
from bot.features.tournaments.model import Phase, Tournament
from bot.features.tournaments.progress import DueGame
from bot.games.service.live_messages import MatchSource
from bot.games.store import matches
from bot.storage.timers import Timer

_STOPS_THE_VISIT = (ErrorKind.PASSING, ErrorKind.CHANNEL_GONE)
_AFTER_REFUSAL_SECONDS = 60
_BETWEEN_RESULTS_SECONDS = 3
_LAST_WORD_AGAIN_SECONDS = 15 * 60


async def run_tournament(bot: Bot, timer: Timer) -> float | None:
    # Read before the tournament is brought up to date, so that the visit acts on no moment that it has not seen.
    now = bot.clock.now()
    progress = await job_steps.bring_up_to_date(bot.db, timer, bot.scheduler.connection.since(timer.guild_id))
    if not progress:
        return None
    tournament = progress.tournament
    if tournament.owes_reminder(now):  # a sign-up that has been deleted is back in time for the reminder to link to it
        await bot.live.repaint_soon(tournament.id, even_if_current=True)
    await bot.scheduler.run_if_due(timer._replace(kind=live_store.REPAINT))
    try:
        tournament = await _Visit(bot, progress, now).make()
    except SendFailed as failure:
        if failure.kind is not ErrorKind.CHANNEL_GONE:
            return now + (LEASE_SECONDS if failure.kind is ErrorKind.PASSING else _AFTER_REFUSAL_SECONDS)
        await bot.live.abandon(TournamentSource(progress))
        return None
    began = tournament.started_at or tournament.closes_at
    if tournament.is_over and not tournament.announced and began <= now < began + DAY:
        return now + _LAST_WORD_AGAIN_SECONDS
    if tournament.phase is Phase.OPEN:
        return tournament.next_step_at
    return progress.next_look_at(now)


async def show_that_time_is_up(bot: Bot, timer: Timer) -> None:
    await bot.live.repaint_soon(timer.subject_id, even_if_current=True)


async def correct_announcement(bot: Bot, timer: Timer) -> float | None:
    """Edit the post that named the champion or gave the podium, after a void. It pings nobody this time."""
    db = bot.db.read()
    tournament = await store.by_id(db, timer.subject_id)
    if not tournament or not tournament.announcement_id:
        return None
    place = tournament.place
    event = TournamentSource(await store.load_progress(db, tournament))
    link = place.link(await live_store.live_id(db, tournament.id))

    def render(words: Wording) -> Post:
        return event.last_word(words, link)._replace(pings=())

    try:
        await refusal_of(bot.channels.edit(place.channel_id, tournament.announcement_id, render, place.words))
    except SendFailed:
        return db.now + LEASE_SECONDS
    return None


async def give_results(bot: Bot, timer: Timer) -> float | None:
    """Edit the line of each of a knockout's pairings that is over to give its result, while the channel is quiet."""
    db = bot.db.read()
    tournament = await store.by_id(db, timer.subject_id)
    if not tournament or not isinstance(knockout := await store.load_progress(db, tournament), Knockout):
        return None
    place = tournament.place
    view = TournamentSource(knockout).view
    for pairing, message_id in knockout.lines_owed_a_result():
        if not bot.channels.has_time_to_spare(place.channel_id):
            return bot.clock.now() + _BETWEEN_RESULTS_SECONDS
        render = partial(knockout_views.result_line, event=view, pairing=pairing)
        try:
            await refusal_of(bot.channels.edit(place.channel_id, message_id, render, place.words))
        except SendFailed:
            return bot.clock.now() + LEASE_SECONDS
        await job_steps.note(bot.db, tournament, partial(Tournament.without_starter, pairing=pairing.number))
    return None


class _Visit:
    def __init__(self, bot: Bot, progress: Knockout | Arena, now: float) -> None:
        self._bot = bot
        self._now = now
        self._progress = progress
        self._tournament = progress.tournament
        self._event = TournamentSource(progress)
        self._view = self._event.view
        self._place = progress.tournament.place
        self._newest_thread = 0  # the number of the last that it has made for an arena

    async def make(self) -> Tournament:
        tournament = self._tournament
        if tournament.owes_reminder(self._now):
            await self._remind()
        elif tournament.owes_start(self._now):
            await self._start()
        elif tournament.is_over and not tournament.announced:
            await self._announce_end()
        elif tournament.is_arena:
            await self._give_up_locked_threads()
        await job_steps.hand_over_threads(self._bot.db, self._progress)
        try:
            await self._deal()
        except SendFailed:  # Discord may have made many threads before it refused one
            await self._call_to_join()
            raise
        await self._call_to_join()
        return self._tournament

    async def _deal(self) -> None:
        tournament = self._tournament
        waiting = self._progress.due_games(self._now)
        # A knockout posts for each, so it takes a few at a time, and its bracket shows them while the next wait.
        for pairing in waiting if tournament.is_arena else waiting[:PER_BUCKET]:
            if pairing.unseen_in and not await self._has_room_to_replay(pairing):
                await job_steps.abandon(self._bot.db, tournament)
                break
            channel_id = pairing.channel_id or await self._thread_for(pairing) or self._place.channel_id
            if not await job_steps.deal(self._bot.db, tournament, pairing, channel_id):
                break

    async def _call_to_join(self) -> None:
        """Post an arena's Join below the lines that any new threads have left. The last such post then goes."""
        if not self._newest_thread:
            return
        link = self._place.link((await self._messages()).live_id)
        render = partial(arena_views.call_to_join, event=self._view, table_link=link)
        call = PostedMessage(Role.CALL_NOTICE, round=self._newest_thread)
        await self._bot.live.post_notice(self._event, call, render)

    async def _remind(self) -> None:
        role = await role_to_call(self._bot, self._place)
        if self._tournament.entrants or role:
            link = self._place.link((await self._messages()).live_id)
            render = partial(notices.reminder, event=self._view, link=link, role=role)
            await self._post_unless_refused(render, "reminder")
        await self._note(lambda current: current._replace(reminded=True))

    async def _start(self) -> None:
        """Discord numbers the message, and that is the salt: like a click's id, nobody knows it beforehand."""
        render = partial(notices.starting, event=self._view, link=self._place.link((await self._messages()).live_id))
        await job_steps.start_on_time(self._bot.db, self._tournament, salt=await self._post(render, "start"))

    async def _give_up_locked_threads(self) -> None:
        """In an arena, players lose less by a new game than by waiting. Any other refusal may well pass."""
        db = self._bot.db.read()
        with suppress(SendFailed):
            for match in await matches.refused_in_tournament(db, self._tournament.id):
                if await self._bot.channels.is_locked(match.place.channel_id):
                    await self._bot.live.abandon(await MatchSource.of(db, match))

    async def _has_room_to_replay(self, pairing: DueGame) -> bool:
        """A game that could not be shown is played again in the tournament's channel, unless that is no better."""
        return not (await self._messages()).forbidden and pairing.unseen_in != self._place.channel_id

    async def _announce_end(self) -> None:
        tournament, messages = self._tournament, await self._messages()
        following = await job_steps.following(self._bot.db.read(), tournament)
        render: Render
        if tournament.phase is Phase.FINISHED:
            if self._place.settings.pictures:
                people = (each.entrant.person for each in arena_views.on_the_podium(self._view))
                await self._bot.avatars.wait_for(people)
            render = partial(self._event.last_word, link=self._place.link(messages.live_id))
        elif tournament.phase is Phase.VOID:
            render = partial(notices.called_off, event=self._view, following=following)
        else:
            render = partial(notices.lapsed, event=self._view, following=following)
        if message_id := await self._post_unless_refused(render, "end"):
            await self._note(lambda current: current._replace(announced=True, announcement_id=message_id))
            if messages.forbidden:  # and so its own message is behind
                async with self._bot.db.transaction(self._place.scope) as tx:
                    await self._event.try_again(tx)
        else:
            async with self._bot.db.transaction(self._place.scope) as tx:
                await live_store.give_up(tx, messages, forbidden=True)

    async def _thread_for(self, pairing: DueGame) -> int | None:
        if not self._tournament.threads or pairing.absent:
            return None
        try:
            if isinstance(self._progress, Arena):
                return await self._numbered_thread(self._progress)
            return await self._thread_on_a_post(pairing)
        except SendFailed as failure:
            if failure.kind in _STOPS_THE_VISIT:
                raise
            await self._note(lambda current: current._replace(threads=False))
            return None

    async def _numbered_thread(self, arena: Arena) -> int:
        number = (self._newest_thread or arena.thread_count) + 1
        name = arena_views.thread_name(self._place.words, number)
        thread_id = await self._bot.channels.open_bare_thread(self._place.channel_id, name)
        self._newest_thread = number
        return thread_id

    async def _thread_on_a_post(self, pairing: DueGame) -> int:
        """The post is noted first, so that however long a restart takes, it makes no second thread."""
        field = field_of(pairing.number, len(self._tournament.entrants))
        if not (starter_id := dict(self._tournament.starters).get(pairing.number, 0)):
            starter = partial(knockout_views.thread_starter, players=pairing.players, field=field)
            starter_id = await self._post(starter, f"pairing:{pairing.number}")
            noted = pairing.number, starter_id
            await self._note(lambda current: current._replace(starters=(*current.starters, noted)))
        name = partial(knockout_views.thread_name, players=pairing.players, field=field)
        await self._bot.channels.open_thread(self._place.channel_id, starter_id, name, self._place.words)
        return starter_id

    async def _post_unless_refused(self, render: Render, what: str) -> int | None:
        try:
            return await self._post(render, what)
        except SendFailed as failure:
            if failure.kind in _STOPS_THE_VISIT:
                raise
            return None

    async def _post(self, render: Render, what: str) -> int:
        once = f"{self._tournament.id}:{what}"
        return (await self._bot.channels.send(self._place.channel_id, render, self._place.words, once=once)).message_id

    async def _note(self, change: Callable[[Tournament], Tournament]) -> None:
        self._tournament = await job_steps.note(self._bot.db, self._tournament, change)

    async def _messages(self) -> MessageSet:
        return await self._bot.live.messages_of(self._event)

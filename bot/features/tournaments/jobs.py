"""The scheduler's jobs for a tournament: remind, start it, deal its games, announce its end, and edit its posts.

Each step is safe to repeat, so after a crash or a failed request the whole job is simply run again. A job returns the
time at which it wants to run again, or None.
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
from bot.features.tournaments.views import tournament_view
from bot.games.service.live_messages import MatchSource
from bot.games.store import matches
from bot.storage.timers import Timer

_ERRORS_THAT_STOP_THE_RUN = (ErrorKind.PASSING, ErrorKind.CHANNEL_GONE)
_AFTER_REFUSAL_SECONDS = 60
_BETWEEN_RESULTS_SECONDS = 3
_ANNOUNCE_AGAIN_SECONDS = 15 * 60


async def run_tournament(bot: Bot, timer: Timer) -> float | None:
    """Do whatever is due in the timer's tournament, and return when to run again, or None if no time is needed."""
    # Read before the tournament is brought up to date, so that the run acts on no moment that it has not seen.
    now = bot.clock.now()
    connected_since = bot.scheduler.connection.since(timer.guild_id)
    progress = await job_steps.bring_up_to_date(bot.db, timer, connected_since)
    if not progress:
        return None
    if progress.tournament.is_reminder_due(now):
        # If the sign-up's message has been deleted, this posts it again in time for the reminder to link to it.
        await bot.live.repaint_soon(progress.tournament.id, even_if_current=True)
    await bot.scheduler.run_if_due(timer._replace(kind=live_store.REPAINT))

    try:
        tournament = await _TournamentRun(bot, progress, now).do_what_is_due()
    except SendFailed as failure:
        if failure.kind is ErrorKind.CHANNEL_GONE:
            await bot.live.abandon(TournamentSource(progress))
            return None
        if failure.kind is ErrorKind.PASSING:
            return now + LEASE_SECONDS
        return now + _AFTER_REFUSAL_SECONDS

    began_at = tournament.started_at or tournament.closes_at
    if tournament.is_over and not tournament.announced and began_at <= now < began_at + DAY:
        return now + _ANNOUNCE_AGAIN_SECONDS  # Discord refused the announcement, which is tried for up to a day
    if tournament.phase is Phase.OPEN:
        return tournament.next_step_at
    return progress.next_look_at(now)


async def show_that_time_is_up(bot: Bot, timer: Timer) -> None:
    """Repaint an arena's message when its time runs out. Nothing is saved at that moment, so nothing else would."""
    await bot.live.repaint_soon(timer.subject_id, even_if_current=True)


async def correct_announcement(bot: Bot, timer: Timer) -> float | None:
    """Edit the post that named the champion or gave the podium, after a game is voided. It pings nobody this time.

    Return when to try again, if Discord failed in a way that may pass.
    """
    db = bot.db.read()
    tournament = await store.by_id(db, timer.subject_id)
    if not tournament or not tournament.announcement_id:
        return None
    place = tournament.place
    source = TournamentSource(await store.load_progress(db, tournament))
    link = place.link(await live_store.live_id(db, tournament.id))

    def render(words: Wording) -> Post:
        return source.announcement(words, link)._replace(pings=())

    try:
        await refusal_of(bot.channels.edit(place.channel_id, tournament.announcement_id, render, place.words))
    except SendFailed:
        return db.now + LEASE_SECONDS
    return None


async def show_pairing_results(bot: Bot, timer: Timer) -> float | None:
    """Edit the result of each of a knockout's finished pairings into the message that starts its thread.

    It edits only while that holds up no other request in the channel. Return when to go on, if any are left.
    """
    db = bot.db.read()
    tournament = await store.by_id(db, timer.subject_id)
    if not tournament:
        return None
    knockout = await store.load_progress(db, tournament)
    if not isinstance(knockout, Knockout):
        return None

    place = tournament.place
    view = tournament_view(knockout)
    for pairing, message_id in knockout.thread_starters_to_edit():
        if not bot.channels.has_time_to_spare(place.channel_id):
            return bot.clock.now() + _BETWEEN_RESULTS_SECONDS
        render = partial(knockout_views.thread_starter_with_result, view=view, pairing=pairing)
        try:
            await refusal_of(bot.channels.edit(place.channel_id, message_id, render, place.words))
        except SendFailed:
            return bot.clock.now() + LEASE_SECONDS
        forget_starter = partial(Tournament.without_thread_starter, pairing_number=pairing.number)
        await job_steps.record(bot.db, tournament, forget_starter)
    return None


class _TournamentRun:
    """One run of a tournament's job, which makes the posts, threads and games that are due."""

    def __init__(self, bot: Bot, progress: Knockout | Arena, now: float) -> None:
        self._bot = bot
        self._now = now
        self._progress = progress
        self._tournament = progress.tournament
        self._source = TournamentSource(progress)
        self._view = self._source.view
        self._place = progress.tournament.place
        self._newest_thread_number = 0  # of those that this run has made for an arena

    async def do_what_is_due(self) -> Tournament:
        """Post any reminder, start or ending, and deal the due games. Return the tournament with what was recorded."""
        tournament = self._tournament
        if tournament.is_reminder_due(self._now):
            await self._remind()
        elif tournament.is_start_due(self._now):
            await self._start()
        elif tournament.is_over and not tournament.announced:
            await self._announce_end()
        elif tournament.is_arena:
            await self._abandon_games_in_locked_threads()
        await job_steps.archive_spent_threads(self._bot.db, self._progress)
        try:
            await self._deal_due_games()
        except SendFailed:  # Discord may have made many threads before it refused one
            await self._post_call_to_join()
            raise
        await self._post_call_to_join()
        return self._tournament

    async def _deal_due_games(self) -> None:
        """Deal each game that is due: where it is meant to be, or in a new thread, or else in the channel itself."""
        tournament = self._tournament
        due_games = self._progress.due_games(self._now)
        if not tournament.is_arena:
            # A knockout posts for each, so it takes a few at a time, and its bracket shows them while the next wait.
            due_games = due_games[:PER_BUCKET]
        for due in due_games:
            if due.unseen_in and not await self._can_replay_in_channel(due):
                await job_steps.abandon(self._bot.db, tournament)
                return
            channel_id = due.channel_id
            if not channel_id:
                thread_id = await self._open_thread_for(due)
                channel_id = thread_id or self._place.channel_id
            is_still_on = await job_steps.deal(self._bot.db, tournament, due, channel_id)
            if not is_still_on:
                return

    async def _post_call_to_join(self) -> None:
        """Post an arena's Join button again if this run has made threads, for each of which Discord writes a line.

        The previous such post is then removed.
        """
        if not self._newest_thread_number:
            return
        render = partial(arena_views.call_to_join, view=self._view, table_link=await self._link())
        call = PostedMessage(Role.CALL_NOTICE, round=self._newest_thread_number)
        await self._bot.live.post_notice(self._source, call, render)

    async def _remind(self) -> None:
        """Ping the entrants, and the server's role if it has one, to say that the tournament starts soon."""
        role_id = await role_to_call(self._bot, self._place)
        if self._tournament.entrants or role_id:
            render = partial(notices.reminder, view=self._view, link=await self._link(), role_id=role_id)
            await self._post_unless_refused(render, "reminder")
        await self._record(lambda current: current._replace(reminded=True))

    async def _start(self) -> None:
        """Announce that a scheduled tournament starts, and start it.

        The announcement's id is the salt that fixes the deals: like a click's id, nobody knows it beforehand.
        """
        render = partial(notices.starting, view=self._view, link=await self._link())
        message_id = await self._post(render, "start")
        await job_steps.start_scheduled(self._bot.db, self._tournament, salt=message_id)

    async def _abandon_games_in_locked_threads(self) -> None:
        """Call off each of an arena's games that cannot be shown because its thread is locked.

        Its players lose less by a new game than by waiting. Any other refusal may well pass.
        """
        db = self._bot.db.read()
        with suppress(SendFailed):
            for match in await matches.refused_in_tournament(db, self._tournament.id):
                if await self._bot.channels.is_locked(match.place.channel_id):
                    await self._bot.live.abandon(await MatchSource.of(db, match))

    async def _can_replay_in_channel(self, due: DueGame) -> bool:
        """Return whether a game that could not be shown has a better chance in the tournament's own channel."""
        messages = await self._messages()
        return not messages.forbidden and due.unseen_in != self._place.channel_id

    async def _announce_end(self) -> None:
        """Post that the tournament was won, was called off or has lapsed, and record whether Discord accepted that."""
        tournament = self._tournament
        messages = await self._messages()
        following = await job_steps.successor_schedule(self._bot.db.read(), tournament)
        render: Render
        if tournament.phase is Phase.FINISHED:
            if self._place.settings.pictures:
                people = (standing.entrant.person for standing in arena_views.on_the_podium(self._view))
                await self._bot.avatars.wait_for(people)
            render = partial(self._source.announcement, link=self._place.link(messages.live_id))
        elif tournament.phase is Phase.VOID:
            render = partial(notices.called_off, view=self._view, following=following)
        else:
            render = partial(notices.lapsed, view=self._view, following=following)

        message_id = await self._post_unless_refused(render, "end")
        if not message_id:
            async with self._bot.db.transaction(self._place.scope) as tx:
                await live_store.give_up(tx, messages, forbidden=True)
            return
        await self._record(lambda current: current._replace(announced=True, announcement_id=message_id))
        if messages.forbidden:  # Discord refused the bracket or table earlier, so that is out of date
            async with self._bot.db.transaction(self._place.scope) as tx:
                await self._source.try_again(tx)

    async def _open_thread_for(self, due: DueGame) -> int | None:
        """Open a thread for a game and return its id, or None if the game is a walkover or the bot can make none.

        If Discord refuses, the tournament goes on without threads.
        """
        if not self._tournament.threads or due.absent:
            return None
        try:
            if isinstance(self._progress, Arena):
                return await self._open_arena_thread(self._progress)
            return await self._open_knockout_thread(due)
        except SendFailed as failure:
            if failure.kind in _ERRORS_THAT_STOP_THE_RUN:
                raise
            await self._record(lambda current: current._replace(threads=False))
            return None

    async def _open_arena_thread(self, arena: Arena) -> int:
        """Open the arena's next numbered thread, which has no starter message, and return its id."""
        last_number = self._newest_thread_number or arena.thread_count
        number = last_number + 1
        name = arena_views.thread_name(self._place.words, number)
        thread_id = await self._bot.channels.open_bare_thread(self._place.channel_id, name)
        self._newest_thread_number = number
        return thread_id

    async def _open_knockout_thread(self, due: DueGame) -> int:
        """Post a pairing's starter message, open a thread on it, and return the id that the two share.

        The message is recorded first, so that however long a restart takes, it makes no second thread.
        """
        field = field_of(due.number, len(self._tournament.entrants))
        starter_id = dict(self._tournament.thread_starters).get(due.number)
        if not starter_id:
            render = partial(knockout_views.thread_starter, players=due.players, field=field)
            starter_id = await self._post(render, f"pairing:{due.number}")
            await self._record(
                partial(Tournament.with_thread_starter, pairing_number=due.number, message_id=starter_id)
            )
        name = partial(knockout_views.thread_name, players=due.players, field=field)
        await self._bot.channels.open_thread(self._place.channel_id, starter_id, name, self._place.words)
        return starter_id

    async def _post_unless_refused(self, render: Render, key: str) -> int | None:
        """Post in the tournament's channel, and return the message's id, or None if Discord refuses it.

        A fault that may pass is raised, and so is the loss of the channel.
        """
        try:
            return await self._post(render, key)
        except SendFailed as failure:
            if failure.kind in _ERRORS_THAT_STOP_THE_RUN:
                raise
            return None

    async def _post(self, render: Render, key: str) -> int:
        """Post in the tournament's channel, and return the message's id. `key` keeps a retry from posting it twice."""
        once = f"{self._tournament.id}:{key}"
        sent = await self._bot.channels.send(self._place.channel_id, render, self._place.words, once=once)
        return sent.message_id

    async def _record(self, change: Callable[[Tournament], Tournament]) -> None:
        """Apply a change to the stored tournament, and keep the result for the rest of this run."""
        self._tournament = await job_steps.record(self._bot.db, self._tournament, change)

    async def _messages(self) -> MessageSet:
        """Return what is stored about the tournament's messages on Discord."""
        return await self._bot.live.messages_of(self._source)

    async def _link(self) -> str:
        """Return a link to the tournament's own message: its sign-up, bracket or table."""
        messages = await self._messages()
        return self._place.link(messages.live_id)

"""Sending a source's messages: as an answer, as a repaint when a timer says so, and retiring the outdated ones."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial

import discord

from bot.core.post import Post, Render
from bot.core.wording import Wording
from bot.discord_ui.actions import guild_id_of
from bot.discord_ui.live import plans
from bot.discord_ui.live import store as live_store
from bot.discord_ui.live.source import Interlude, LiveMessageSource
from bot.discord_ui.permissions import with_warning
from bot.discord_ui.posted import ExpectedAnswer, MessageSet, PostedMessage, Role, Token
from bot.discord_ui.sending.delivery import Sent
from bot.discord_ui.sending.errors import ErrorKind, SendFailed, refusal_of
from bot.discord_ui.sending.own_requests import ChannelSender
from bot.discord_ui.sending.replies import Replies
from bot.discord_ui.sending.response import Answer, Response
from bot.discord_ui.sending.tokens import TokenSender
from bot.storage import timers
from bot.storage.backend import StorageError
from bot.storage.database import Database
from bot.storage.timers import NeedlessTimers, Timer

_TIDY_AGAIN_SECONDS = 3
_LONGEST_REST_SECONDS = 10  # a rest that ends any later was recorded before the system clock went back


class LiveMessages:
    """The service that keeps a message in step with each source. Cogs reach it as `bot.live`."""

    def __init__(
        self,
        db: Database,
        sources: Iterable[type[LiveMessageSource]],
        replies: Replies,
        channels: ChannelSender,
        tokens: TokenSender,
        needless_timers: NeedlessTimers,
    ) -> None:
        self._db = db
        self._replies = replies
        self._channels = channels
        self._tokens = tokens
        self._needless_timers = needless_timers
        self._source_classes = {source.kind: source for source in sources}

    async def messages_of(self, source: LiveMessageSource) -> MessageSet:
        """Return the record of the messages that show a source, such as a game. It is empty if there is none.

        It is also empty if this read fails: the player's move is saved by now, and they must get their answer.
        """
        with suppress(StorageError):
            if messages := await live_store.find(self._db.read(), source.id):
                return messages
        return source.empty_message_set()

    async def answer(
        self,
        interaction: discord.Interaction,
        source: LiveMessageSource,
        render: Render | None = None,
        *,
        new_message: bool = False,
        notice: PostedMessage | None = None,
        warn: bool = False,
        interlude: Interlude | None = None,
        prepared: live_store.PreparedAnswer | None = None,
    ) -> PostedMessage | None:
        """Answer an interaction by showing a source: a click in place, and a command with a new message.

        Return the message's record, or None if it could not be sent or is only a private copy of a public source.

        `render` replaces the source's own, and `new_message` answers even a click with a new message.
        `notice` is what to record the message as, if it is not to be the live one.
        `warn` adds which permissions the bot lacks here, as is done anyway after a post has been refused.
        An `interlude` is shown first, unless the answer has no picture, is a private copy, or follows a refused post.
        `prepared` is what a move has saved for this answer, and may leave nothing to record afterwards.
        """
        if prepared:
            before = prepared.messages
        else:
            before = await self.messages_of(source)
        place = source.place
        message = notice or source.as_posted
        render = render or source.render
        # An earlier press may have queued the timer for deletion, but it is needed until this answer has landed.
        repaint_timer = live_store.repaint_timer(before)
        self._needless_timers.keep(repaint_timer)

        # Decide how to answer, and with what.
        clicked = None if new_message else interaction.message
        clicked_is_private = clicked is not None and clicked.flags.ephemeral
        is_private_copy = clicked_is_private and not place.is_private
        how = plans.choose_answer(source, clicked=clicked is not None, clicked_is_private=clicked_is_private)
        if before.forbidden or is_private_copy:
            interlude = None
        to_send = render
        if interlude:
            to_send = partial(_render_interlude, render=render, interlude=interlude)
        if (warn or before.forbidden) and not place.has_only_tokens:
            to_send = partial(with_warning, render=to_send, interaction=interaction, refused_before=before.forbidden)

        try:
            sent = await self._replies.send(interaction, to_send, place.words, how)
        except SendFailed as failure:
            if how is Answer.EDIT and failure.kind is ErrorKind.NEEDS_NEW_MESSAGE and not notice:
                # The clicked message is gone, or its thread is archived. A new message also reopens the thread.
                return await self.answer(interaction, source, render, new_message=True, warn=warn, interlude=interlude)
            async with self._db.transaction(source.scope) as tx:
                await live_store.mark_failed(tx, source.id)
            return None

        # An ordinary press ends here: its edit is recorded already, and an unchanged record means no other overlapped.
        if prepared and prepared.has_edit_ahead:
            after = await self.messages_of(source)
            if after == before:
                self._needless_timers.add(repaint_timer, prepared.saved_at)
                return before.live

        response = Response.to(interaction)
        now = self._db.context.clock.now()
        token = Token.issued(
            interaction.token, now, for_original=not response.followed_up, guild_id=guild_id_of(interaction)
        )
        message = message.replace(message_id=sent.message_id, token=token)
        if interlude and sent.has_picture:
            message = message.replace(version=None, rests_until=now + interlude.seconds)

        # An answer that only its caller sees is not recorded, so the message that everybody sees stays the live one.
        was_hidden_by_discord = response.forced_private and message.role is not Role.INVITATION
        if was_hidden_by_discord or is_private_copy:
            if message.rests_until:  # it shows an interlude, which no repaint will come to replace
                with suppress(SendFailed):
                    await self._tokens.edit(place.channel_id, message, render, place.words)
            await self.repaint_soon(source.id)
            return None

        async with self._db.transaction(source.scope) as tx:
            await live_store.mark_shown(tx, source, message, before, answer_to=interaction.id)
        return message

    async def post_anew(self, source: LiveMessageSource) -> None:
        """Post a new live message in a source's channel, below any earlier one. Raise SendFailed if that fails."""
        before = await self.messages_of(source)
        once = plans.plan_repaint(source, before).once
        sent = await self._channels.send(source.place.channel_id, source.render, source.place.words, once=once)
        await self._record_sent(source, sent, before)

    async def repaint_soon(self, source_id: int, *, even_if_current: bool = False) -> None:
        """Have the scheduler repaint a source's live message at once, if that is out of date.

        Call it after a change that you have no way to show. A repaint also finds out if the message has been deleted,
        which is what `even_if_current` is for.
        """
        messages = await live_store.find(self._db.read(), source_id)
        if messages and (even_if_current or not messages.is_current):
            timer = live_store.repaint_timer(messages)
            async with self._db.transaction(timer.lane) as tx:
                await timers.bring_forward(tx, timer, tx.now)

    async def repaint(self, timer: Timer) -> float | None:
        """Bring a live message up to date, after looking for any answer that a crash has left unrecorded.

        This is the job of a `repaint` timer. Return when to run again if the message must not be edited yet.
        """
        loaded = await self._load(timer.subject_id)
        if not loaded:
            return None
        source, before = loaded
        if await self._recover_lost_answers(source, before):
            loaded = await self._load(timer.subject_id)
            if not loaded:
                return None
            source, before = loaded

        now = self._db.context.clock.now()
        if before.live and now < before.live.rests_until <= now + _LONGEST_REST_SECONDS:
            return before.live.rests_until

        source = await source.before_repaint(self._db, before)
        try:
            if source.is_waited_for and before.forbidden:  # people are waiting, so try again despite the refusal
                await self._require_open_channel(source)
                before = before._replace(forbidden=False)
            sent = await self._edit_or_post(source, before)
        except SendFailed as failure:
            await self._handle_failure(source, before, failure.kind)
        else:
            await self._record_sent(source, sent, before)
        return None

    async def post_notice(self, source: LiveMessageSource, notice: PostedMessage, render: Render) -> bool:
        """Post a side message about a source, such as a reminder, and record it so that it goes once it is untrue.

        Return False only if it failed in a way that is worth another try. Where the bot cannot post, nothing is sent.
        """
        before = await self.messages_of(source)
        place = source.place
        if before.forbidden or place.has_only_tokens:
            return True
        once = f"{source.id}:{notice.role}:{notice.round}:{notice.seats}:{source.is_over}"
        try:
            sent = await self._channels.send(place.channel_id, render, place.words, once=once)
        except SendFailed as failure:
            return failure.kind is not ErrorKind.PASSING
        if not source.is_over:  # news of the end stays true, so it is never retired
            async with self._db.transaction(source.scope) as tx:
                await live_store.mark_shown(tx, source, notice.replace(message_id=sent.message_id), before)
        return True

    async def check_channel(self, source: LiveMessageSource) -> None:
        """Treat it as a failure to show a source if its channel is locked or cannot be fetched.

        The bot has to ask, since with no intents it is told of no such change.
        """
        before = await self.messages_of(source)
        if before.unseen_since is None:
            try:
                await self._require_open_channel(source)
            except SendFailed as failure:
                await self._handle_failure(source, before, failure.kind)

    async def abandon(self, source: LiveMessageSource) -> None:
        """End a source that can no longer be shown, and stop trying to repaint it."""
        async with self._db.transaction(source.scope) as tx:
            await source.abandon(tx)
            if messages := await live_store.find(tx, source.id):
                await live_store.give_up(tx, messages, forbidden=True)

    async def tidy(self, timer: Timer) -> float | None:
        """Delete or cut down a source's earlier messages, and every notice that is no longer true.

        This is the job of a `tidy` timer. Return when to run again, or None if nothing is left to do.
        """
        loaded = await self._load(timer.subject_id)
        if not loaded:
            return None
        source, before = loaded

        retired = []
        was_cut_short = False
        try:
            for retirement in plans.plan_retirements(source, before):
                # A refusal counts as done: the message is gone, or its buttons still lead to the live message.
                await refusal_of(self._retire(source, retirement))
                retired.append(retirement.message)
        except SendFailed:
            was_cut_short = True

        async with self._db.transaction(source.scope) as tx:
            stored = await live_store.find(tx, source.id)
            if not stored:
                return None
            remaining = stored.without_retired(retired, is_over=source.is_over)
            await live_store.save(tx, remaining)

        if was_cut_short:
            return tx.now + _TIDY_AGAIN_SECONDS
        if stored.wanted != before.wanted or source.messages_to_retire(remaining):
            return tx.now  # the source or its messages changed meanwhile, so more may be out of date
        return None

    async def _load(self, source_id: int) -> tuple[LiveMessageSource, MessageSet] | None:
        """Return a source and the record of its messages, or None if either is gone or no feature knows its kind."""
        db = self._db.read()
        messages = await live_store.find(db, source_id)
        if not messages or messages.kind not in self._source_classes:
            return None
        source = await self._source_classes[messages.kind].load(db, source_id)
        if not source:
            return None
        return source, messages

    async def _edit_or_post(self, source: LiveMessageSource, before: MessageSet) -> Sent:
        """Edit the live message by its token, or else by channel, or else post a new one. Raise SendFailed if not."""
        plan = plans.plan_repaint(source, before)
        channel_id = source.place.channel_id
        words = source.place.words
        if plan.to_edit:
            try:
                if sent := await self._tokens.edit(channel_id, plan.to_edit, plan.render, words):
                    return sent
                if plan.may_edit_by_channel:
                    return await self._channels.edit(channel_id, plan.to_edit.message_id, plan.render, words)
            except SendFailed as failure:
                if failure.kind is not ErrorKind.NEEDS_NEW_MESSAGE:
                    raise

        if plan.why_not_post:
            raise SendFailed(plan.why_not_post)
        if await live_store.live_id(self._db.read(), source.id) != before.live_id:
            raise SendFailed(ErrorKind.PASSING)  # somebody has just posted a newer one
        return await self._channels.send(channel_id, plan.render, words, once=plan.once)

    async def _record_sent(self, source: LiveMessageSource, sent: Sent, before: MessageSet) -> None:
        """Record that a message which the bot sent or edited by itself shows this version of the source."""
        async with self._db.transaction(source.scope) as tx:
            await live_store.mark_shown(tx, source, source.as_posted.replace(message_id=sent.message_id), before)

    async def _retire(self, source: LiveMessageSource, retirement: plans.Retirement) -> None:
        """Delete or cut down one outdated message, by its token if that works and otherwise by channel.

        Going by channel uses the bot's own rate limit. If that could hold up a move, raise SendFailed to try later.
        """
        message, remains, channel_id = retirement
        place = source.place
        if remains:
            sent = await self._tokens.edit(place.channel_id, message, remains, place.words)
            is_done = sent is not None
        else:
            is_done = await self._tokens.delete(message)
        if is_done or not channel_id:
            return

        if not self._channels.has_time_to_spare(channel_id):
            raise SendFailed(ErrorKind.PASSING)
        if remains:
            refusal = await refusal_of(self._channels.edit(channel_id, message.message_id, remains, place.words))
            # A message that is too old to edit is deleted, so that its buttons go, unless it is the thread's starter.
            is_in_parent_channel = channel_id != place.channel_id
            if refusal is not ErrorKind.NEEDS_NEW_MESSAGE or is_in_parent_channel:
                return
        await self._channels.delete(channel_id, message.message_id)

    async def _recover_lost_answers(self, source: LiveMessageSource, messages: MessageSet) -> bool:
        """Ask Discord about each answer that should have been recorded by now, and return whether there was any."""
        now = self._db.context.clock.now()
        overdue = [answer for answer in messages.expected if answer.due_at <= now]
        for answer in overdue:
            try:
                message = await self._fetch_lost_answer(answer, source, messages)
            except SendFailed:
                async with self._db.transaction(source.scope) as tx:
                    await live_store.postpone_expected_answer(tx, source.id, answer)
            else:
                async with self._db.transaction(source.scope) as tx:
                    await live_store.resolve_expected_answer(tx, source.id, answer, message)
        return bool(overdue)

    async def _fetch_lost_answer(
        self, answer: ExpectedAnswer, source: LiveMessageSource, messages: MessageSet
    ) -> PostedMessage | None:
        """Return a record for an answer that was sent but never recorded, or None if it does not show the source."""
        fetched = await self._tokens.fetch_answer(answer.message)
        if fetched is None or fetched.flags.ephemeral != source.place.is_private:
            return None
        # Ids grow with time, so a message that is older than the interaction is the one that was clicked.
        # Unless it is one of the source's own, it shows something else.
        is_the_message_clicked = fetched.id < answer.interaction_id
        if is_the_message_clicked and not messages.find(fetched.id):
            return None
        # Without an embed it is taken for a notice, which is retired and never becomes the live message.
        role = answer.message.role if fetched.embeds else Role.WAIT_NOTICE
        return answer.message.replace(message_id=fetched.id, role=role, version=None)

    async def _require_open_channel(self, source: LiveMessageSource) -> None:
        """Raise SendFailed if the source's channel is a locked thread, or cannot be fetched."""
        if await self._channels.is_locked(source.place.channel_id):
            raise SendFailed(ErrorKind.REFUSED)

    async def _handle_failure(self, source: LiveMessageSource, before: MessageSet, kind: ErrorKind) -> None:
        """Abandon a source that could not be shown, stop repainting it, or set a time for another try."""
        setback = plans.plan_after_failure(source, before, kind, self._db.context.clock.now())
        if setback.abandon:
            await self.abandon(source)
            return
        async with self._db.transaction(source.scope) as tx:
            if setback.retry_in is None:
                await live_store.give_up(tx, before, forbidden=setback.forbidden)
            else:
                await live_store.mark_failed(tx, source.id, setback.retry_in, forbidden=setback.forbidden)


def _render_interlude(words: Wording, render: Render, interlude: Interlude) -> Post:
    """Render the interlude, which is a picture, or fall back on `render` if the message must go without pictures."""
    if words.pictures:
        return interlude.render(words)
    return render(words)

"""Sending a subject's messages: as an answer, as a repaint when a timer says so, and retiring the spent ones."""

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
_LONGEST_REST_SECONDS = 10  # a rest that ends any later was noted before the system clock went back


class LiveMessages:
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
        self._kinds = {source.kind: source for source in sources}

    async def messages_of(self, source: LiveMessageSource) -> MessageSet:
        """A change is stored before it is answered, so its answer goes out even if the database has failed since."""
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
        """Answer a click in place, and a command with a new message. Returns the message, if it is now noted.

        With `warn` it says which permissions the bot lacks here. So it does after a post has been refused.
        `prepared` is what a move has noted for this answer, and may leave nothing to note afterwards.
        An `interlude` is shown first, unless the answer has no picture, or has such a refusal to explain.
        """
        before = prepared.messages if prepared else await self.messages_of(source)
        message = notice or source.as_posted
        render = render or source.render
        self._needless_timers.keep(live_store.repaint_timer(before))
        clicked = None if new_message else interaction.message
        on_own_copy = clicked is not None and clicked.flags.ephemeral
        how = plans.answer(source, clicked=clicked is not None, clicked_is_private=on_own_copy)
        if before.forbidden or (on_own_copy and not source.place.is_private):
            interlude = None
        shown = partial(_interlude_or, render=render, interlude=interlude) if interlude else render
        if (warn or before.forbidden) and not source.place.has_only_tokens:
            shown = partial(with_warning, render=shown, interaction=interaction, refused_before=before.forbidden)
        try:
            sent = await self._replies.send(interaction, shown, source.place.words, how)
        except SendFailed as failure:
            if how is Answer.EDIT and failure.kind is ErrorKind.NEEDS_NEW_MESSAGE and not notice:
                # Which also reopens an archived thread.
                return await self.answer(interaction, source, render, new_message=True, warn=warn, interlude=interlude)
            async with self._db.transaction(source.scope) as tx:
                await live_store.mark_failed(tx, source.id)
            return None
        if (
            prepared and prepared.has_edit_ahead and await self.messages_of(source) == before
        ):  # so it overlapped no other
            self._needless_timers.add(live_store.repaint_timer(before), prepared.saved_at)
            return before.live
        response = Response.to(interaction)
        now = self._db.context.clock.now()
        token = Token.issued(
            interaction.token, now, for_original=not response.followed_up, guild_id=guild_id_of(interaction)
        )
        message = message.replace(message_id=sent.message_id, token=token)
        if interlude and sent.has_picture:
            message = message.replace(version=None, rests_until=now + interlude.seconds)
        is_hidden = response.forced_private and message.role is not Role.INVITATION
        if is_hidden or (on_own_copy and not source.place.is_private):
            if message.rests_until:  # no repaint will come to this copy
                with suppress(SendFailed):
                    await self._tokens.edit(source.place.channel_id, message, render, source.place.words)
            await self.repaint_soon(source.id)  # the message that everybody sees stays the live one
            return None
        async with self._db.transaction(source.scope) as tx:
            await live_store.mark_shown(tx, source, message, before, answer_to=interaction.id)
        return message

    async def post_anew(self, source: LiveMessageSource) -> None:
        """Post its live message by channel, below any earlier one. Raises SendFailed if Discord does not take it."""
        before = await self.messages_of(source)
        once = plans.repaint(source, before).once
        sent = await self._channels.send(source.place.channel_id, source.render, source.place.words, once=once)
        await self._note_sent(source, sent, before)

    async def repaint_soon(self, subject_id: int, *, even_if_current: bool = False) -> None:
        """For a change that its maker has no way to show. A repaint also finds out if the message has been deleted."""
        messages = await live_store.find(self._db.read(), subject_id)
        if messages and (even_if_current or not messages.is_current):
            timer = live_store.repaint_timer(messages)
            async with self._db.transaction(timer.lane) as tx:
                await timers.bring_forward(tx, timer, tx.now)

    async def repaint(self, timer: Timer) -> float | None:
        """Bring the live message up to date. First look for any that a crash has left unnoted."""
        found = await self._load(timer.subject_id)
        if found and await self._find_lost_answers(*found):
            found = await self._load(timer.subject_id)
        if not found:
            return None
        source, before = found
        now = self._db.context.clock.now()
        if before.live and now < before.live.rests_until <= now + _LONGEST_REST_SECONDS:
            return before.live.rests_until
        source = await source.before_repaint(self._db, before)
        try:
            if source.is_waited_for and before.forbidden:
                await self._require_open_channel(source)
                before = before._replace(forbidden=False)
            sent = await self._send(source, before)
        except SendFailed as failure:
            await self._after_failure(source, before, failure.kind)
        else:
            await self._note_sent(source, sent, before)
        return None

    async def post_notice(self, source: LiveMessageSource, notice: PostedMessage, render: Render) -> bool:
        """False if it failed in a way that may pass."""
        before, place = await self.messages_of(source), source.place
        if before.forbidden or place.has_only_tokens:
            return True
        once = f"{source.id}:{notice.role}:{notice.round}:{notice.seats}:{source.is_over}"
        try:
            sent = await self._channels.send(place.channel_id, render, place.words, once=once)
        except SendFailed as failure:
            return failure.kind is not ErrorKind.PASSING
        if not source.is_over:  # word of the end stays true, so it is never retired
            async with self._db.transaction(source.scope) as tx:
                await live_store.mark_shown(tx, source, notice.replace(message_id=sent.message_id), before)
        return True

    async def check_channel(self, source: LiveMessageSource) -> None:
        """Note it as unseen if people cannot be using its channel. The bot is told of no such change."""
        before = await self.messages_of(source)
        if before.unseen_since is None:
            try:
                await self._require_open_channel(source)
            except SendFailed as failure:
                await self._after_failure(source, before, failure.kind)

    async def abandon(self, source: LiveMessageSource) -> None:
        async with self._db.transaction(source.scope) as tx:
            await source.abandon(tx)
            if messages := await live_store.find(tx, source.id):
                await live_store.give_up(tx, messages, forbidden=True)

    async def tidy(self, timer: Timer) -> float | None:
        """Retire every earlier message, and every notice that is no longer true."""
        if not (found := await self._load(timer.subject_id)):
            return None
        (source, before), retired, retry_in = found, [], None
        try:
            for retirement in plans.retirements(source, before):
                # If it is gone, or Discord will not let it be changed, its buttons still lead to the live message.
                await refusal_of(self._retire(source, retirement))
                retired.append(retirement.message)
        except SendFailed:
            retry_in = _TIDY_AGAIN_SECONDS
        async with self._db.transaction(source.scope) as tx:
            if not (messages := await live_store.find(tx, source.id)):
                return None
            await live_store.save(tx, left := messages.without(retired, is_over=source.is_over))
        if retry_in is None and (messages.wanted != before.wanted or source.messages_to_retire(left)):
            retry_in = 0  # the subject has moved on, and a notice may have been spent since
        return None if retry_in is None else tx.now + retry_in

    async def _load(self, subject_id: int) -> tuple[LiveMessageSource, MessageSet] | None:
        db = self._db.read()
        messages = await live_store.find(db, subject_id)
        if not messages or messages.kind not in self._kinds:
            return None
        source = await self._kinds[messages.kind].load(db, subject_id)
        return (source, messages) if source else None

    async def _send(self, source: LiveMessageSource, before: MessageSet) -> Sent:
        plan, channel_id, words = plans.repaint(source, before), source.place.channel_id, source.place.words
        try:
            if live := plan.to_edit:
                if sent := await self._tokens.edit(channel_id, live, plan.render, words):
                    return sent
                if plan.may_edit_by_channel:
                    return await self._channels.edit(channel_id, live.message_id, plan.render, words)
        except SendFailed as failure:
            if failure.kind is not ErrorKind.NEEDS_NEW_MESSAGE:
                raise
        if plan.why_not_post:
            raise SendFailed(plan.why_not_post)
        if await live_store.live_id(self._db.read(), source.id) != before.live_id:
            raise SendFailed(ErrorKind.PASSING)  # somebody has just posted a newer one
        return await self._channels.send(channel_id, plan.render, words, once=plan.once)

    async def _note_sent(self, source: LiveMessageSource, sent: Sent, before: MessageSet) -> None:
        async with self._db.transaction(source.scope) as tx:
            await live_store.mark_shown(tx, source, source.as_posted.replace(message_id=sent.message_id), before)

    async def _retire(self, source: LiveMessageSource, retirement: plans.Retirement) -> None:
        """By its token if that lives. The bot's own rate limit is used only where a move would not miss it."""
        (message, remains, channel_id), place = retirement, source.place
        if remains:
            done = await self._tokens.edit(place.channel_id, message, remains, place.words) is not None
        else:
            done = await self._tokens.delete(message)
        if done or not channel_id:
            return
        if not self._channels.has_time_to_spare(channel_id):
            raise SendFailed(ErrorKind.PASSING)
        if remains:
            refused = await refusal_of(self._channels.edit(channel_id, message.message_id, remains, place.words))
            # One that is too old to edit must not keep its buttons, unless the thread hangs on it.
            if refused is not ErrorKind.NEEDS_NEW_MESSAGE or channel_id != place.channel_id:
                return
        await self._channels.delete(channel_id, message.message_id)

    async def _find_lost_answers(self, source: LiveMessageSource, messages: MessageSet) -> bool:
        """Ask Discord about each answer that should have been noted by now. Returns whether there was any."""
        now = self._db.context.clock.now()
        due = [each for each in messages.expected if each.due_at <= now]
        for answer in due:
            try:
                found = await self._find_answer(answer, source, messages)
            except SendFailed:
                async with self._db.transaction(source.scope) as tx:
                    await live_store.postpone_expected_answer(tx, source.id, answer)
            else:
                async with self._db.transaction(source.scope) as tx:
                    await live_store.resolve_expected_answer(tx, source.id, answer, found)
        return bool(due)

    async def _find_answer(
        self, answer: ExpectedAnswer, source: LiveMessageSource, messages: MessageSet
    ) -> PostedMessage | None:
        """Return the message of an answer that was sent, but never noted."""
        found = await self._tokens.fetch_answer(answer.message)
        if found is None or found.flags.ephemeral != source.place.is_private:
            return None
        is_the_message_clicked = found.id < answer.interaction_id
        if is_the_message_clicked and not messages.find(found.id):  # and so it shows something else
            return None
        role = answer.message.role if found.embeds else Role.WAIT_NOTICE
        return answer.message.replace(message_id=found.id, role=role, version=None)

    async def _require_open_channel(self, source: LiveMessageSource) -> None:
        if await self._channels.is_locked(source.place.channel_id):
            raise SendFailed(ErrorKind.REFUSED)

    async def _after_failure(self, source: LiveMessageSource, before: MessageSet, kind: ErrorKind) -> None:
        setback = plans.after_failure(source, before, kind, self._db.context.clock.now())
        if setback.is_lost:
            await self.abandon(source)
            return
        async with self._db.transaction(source.scope) as tx:
            if setback.retry_in is None:
                await live_store.give_up(tx, before, forbidden=setback.forbidden)
            else:
                await live_store.mark_failed(tx, source.id, setback.retry_in, forbidden=setback.forbidden)


def _interlude_or(words: Wording, render: Render, interlude: Interlude) -> Post:
    return interlude.render(words) if words.pictures else render(words)

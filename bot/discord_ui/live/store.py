"""The stored record of what Discord is showing, and the timers that make it catch up with each source.

A `repaint` timer brings a live message up to date, and a `tidy` timer retires the messages that it has left behind.
The column `subject_id` holds a source's id.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

import msgspec

from bot.core.clock import LEASE_SECONDS
from bot.core.people import Action
from bot.core.places import Place
from bot.discord_ui.live.source import LiveMessageSource
from bot.discord_ui.posted import ExpectedAnswer, MessageSet, PostedMessage, Token
from bot.storage import timers
from bot.storage.backend import Row, assignments, placeholders
from bot.storage.database import Database, Reader, Transaction
from bot.storage.timers import Timer
from bot.storage.unreadable import DAMAGE, set_aside

T = TypeVar("T")

REPAINT = "repaint"
TIDY = "tidy"
# This is long enough for an edit that is still on its way to land first.
REPAINT_SECONDS = 0.5
# A notice has given the news already, and a quick next step spares the edit.
REPAINT_AFTER_NOTICE_SECONDS = 3
_SETS_AT_ONCE = 200
MESSAGES_COLUMN = "live_messages.messages"
REFUSED_IN_CHANNEL = "SELECT subject_id FROM live_messages WHERE channel_id = ? AND forbidden"
COLUMNS = ", ".join(f"live_messages.{column}" for column in MessageSet._fields)

_SELECT = f"SELECT {COLUMNS} FROM live_messages"
_SET_WANTED_VERSION = """
    INSERT INTO live_messages (subject_id, kind, guild_id, channel_id, wanted) VALUES (?, ?, ?, ?, ?)
    ON CONFLICT (subject_id) DO UPDATE SET channel_id = excluded.channel_id, wanted = excluded.wanted
"""
_STATE_COLUMNS = ("wanted", "messages", "expected", "forbidden", "unseen_since", "token_expires_at")
_UPDATE = f"UPDATE live_messages SET {assignments(_STATE_COLUMNS)} WHERE subject_id = ?"
_INSERT = f"""
    INSERT INTO live_messages (subject_id, kind, guild_id, channel_id, {", ".join(_STATE_COLUMNS)})
    VALUES ({placeholders(4 + len(_STATE_COLUMNS))})
"""
_decode_messages = msgspec.json.Decoder(tuple[PostedMessage, ...]).decode
_decode_expected = msgspec.json.Decoder(tuple[ExpectedAnswer, ...]).decode


class PreparedAnswer(NamedTuple):
    """The record of a source's messages as a change has saved it, for the interaction that is to show the change."""

    messages: MessageSet
    saved_at: float
    has_edit_ahead: bool  # the answer is recorded already. Only the repaint timer knows that it may not have landed


def unpack_messages(source_id: int, text: str | None) -> tuple[PostedMessage, ...]:
    """Decode the JSON of the `messages` column. Return no messages if it is missing or damaged."""
    return _decode_or_empty(_decode_messages, source_id, text or "[]")


def repaint_timer(messages: MessageSet) -> Timer:
    """Return the timer whose job brings the live message up to date. It takes turns with its channel's other jobs."""
    return Timer(REPAINT, messages.subject_id, messages.guild_id, lane=messages.channel_id)


def tidy_timer(messages: MessageSet) -> Timer:
    """Return the timer whose job retires outdated messages. It has a lane of its own, so that no move waits for it."""
    return Timer(TIDY, messages.subject_id, messages.guild_id, lane=messages.subject_id)


async def find(db: Reader, source_id: int) -> MessageSet | None:
    """Return the record of a source's messages, or None if there is none."""
    row = await db.fetch_one(f"{_SELECT} WHERE subject_id = ?", source_id)
    return from_row(row) if row else None


async def find_many(db: Reader, source_ids: Sequence[int]) -> dict[int, MessageSet]:
    """Return the records of these sources' messages, by source id. A source that has no record is left out."""
    rows = await db.fetch(f"{_SELECT} WHERE subject_id IN ({placeholders(len(source_ids))})", *source_ids)
    return {messages.subject_id: messages for messages in map(from_row, rows)}


async def live_id(db: Reader, source_id: int) -> int | None:
    """Return the id of the message that is kept in step with a source, or None if it has none."""
    messages = await find(db, source_id)
    return messages.live_id if messages else None


async def is_work_owed_in(db: Reader, channel_id: int) -> bool:
    """Return whether any source in this channel has a message still to be repainted or retired."""
    with_timer = timers.subjects_of_kind(REPAINT, TIDY)
    sql = f"SELECT 1 FROM live_messages WHERE subject_id IN ({with_timer}) AND channel_id = ?"
    return bool(await db.fetch(sql, channel_id))


async def mark_changed(
    tx: Transaction, kind: str, source_id: int, version: int, place: Place, repaint_in: float = LEASE_SECONDS
) -> None:
    """Record that a source has a new version, and set its repaint timer.

    The caller has `repaint_in` seconds to show the version, and after that the scheduler does.
    """
    await tx.write(_SET_WANTED_VERSION, source_id, kind, place.guild_id, place.channel_id, version)
    await timers.set_to(tx, Timer(REPAINT, source_id, place.guild_id, place.channel_id), tx.now + repaint_in)


async def expect_answer(tx: Transaction, action: Action, source_id: int, message: PostedMessage) -> None:
    """Store the token of an answer that is about to be sent.

    Should the bot stop before it records the answer, the next repaint finds the message by that token.
    """
    messages = await find(tx, source_id)
    if action.token and messages:
        async with tx.one_trip():
            await save(tx, messages.with_expected_answer(_expected_answer_to(action, message, tx.now)))
            await timers.bring_forward(tx, repaint_timer(messages), tx.now + LEASE_SECONDS)


async def prepare_answer(
    tx: Transaction, action: Action, messages: MessageSet, step: PostedMessage, *, expects_answer: bool
) -> PreparedAnswer:
    """Record a source's next step and the answer that will show it, and set the repaint timer.

    With `expects_answer`, this does the work of `mark_changed` and `expect_answer` without a read. Otherwise a click's
    edit is recorded as if it had been made, where that is safe, so that the press needs no second commit.
    """
    assert step.version is not None
    has_edit_ahead = False
    if action.token and expects_answer:
        messages = messages.with_expected_answer(_expected_answer_to(action, step, tx.now))
    elif action.token and messages.can_record_edit_ahead(action.clicked_id, tx.now):
        messages = messages.with_edit_ahead(step, Token.issued(action.token, tx.now, guild_id=action.guild_id))
        has_edit_ahead = True
    messages = messages._replace(wanted=step.version)
    await save(tx, messages)
    await timers.set_to(tx, repaint_timer(messages), tx.now + LEASE_SECONDS)
    return PreparedAnswer(messages, tx.now, has_edit_ahead)


async def mark_shown(
    tx: Transaction, source: LiveMessageSource, message: PostedMessage, before: MessageSet, answer_to: int | None = None
) -> None:
    """Record a message that was just sent or edited, and set the timers for whatever is left to repaint or retire.

    `before` is the record as it was when the request began. `answer_to` is the id of the interaction that the message
    answers, if any.
    """
    stored = await find(tx, source.id)
    if not stored:
        return  # its server has been forgotten

    # Tidying waits for any interlude to end, since an earlier message may give the result away.
    tidy_at = max(tx.now, message.rests_until)
    if source.seconds_between_edits:
        message = message.replace(rests_until=tx.now + source.seconds_between_edits)
    messages = stored.with_message(message, before, private=source.place.is_private).without_answer_to(answer_to)
    # If the source has changed since it was shown, only loading it again can tell which notices are still true.
    has_notices_in_doubt = source.version < messages.wanted and any(posted.is_notice for posted in messages.messages)
    if messages.is_current and source.is_over:  # its last message will need no more edits
        messages = messages.without_tokens_of(message.message_id)

    async with tx.one_trip():
        if has_notices_in_doubt or source.messages_to_retire(messages):
            await timers.set_to(tx, tidy_timer(messages), tidy_at)
        if not messages.is_current:
            delay = REPAINT_AFTER_NOTICE_SECONDS if message.is_notice else REPAINT_SECONDS
            await timers.bring_forward(tx, repaint_timer(messages), max(tx.now + delay, message.rests_until))
        elif message.message_id == messages.live_id:
            # Only the live message clears the timer. Any other proves nothing of an edit that was recorded ahead.
            await timers.set_to(tx, repaint_timer(messages), messages.next_answer_at)
        await save(tx, messages._replace(forbidden=False, unseen_since=None))

    if stored.unseen_since is not None and message.token:
        await source.on_shown_after_failure(tx)


async def mark_failed(tx: Transaction, source_id: int, retry_in: float = 0, *, forbidden: bool = False) -> None:
    """Record a failed try to show a source, and have it repainted in `retry_in` seconds.

    The source counts as unseen from its first failure until it has been shown.
    """
    messages = await find(tx, source_id)
    if not messages:
        return
    unseen_since = min(messages.unseen_since or tx.now, tx.now)  # the system clock may have gone back
    forbidden = forbidden or messages.forbidden
    await save(tx, messages.with_versions_unknown()._replace(unseen_since=unseen_since, forbidden=forbidden))
    await timers.set_to(tx, repaint_timer(messages), tx.now + retry_in)


async def give_up(tx: Transaction, tried: MessageSet, *, forbidden: bool) -> None:
    """Stop trying to repaint a source, unless it has a newer version than the one that was tried.

    Its other messages are still tidied. If `forbidden`, the bot posts nothing for it until somebody uses it again.
    """
    messages = await find(tx, tried.subject_id)
    if not messages or messages.wanted != tried.wanted:
        return
    await save(tx, messages._replace(forbidden=forbidden))
    await timers.set_to(tx, repaint_timer(messages), messages.next_answer_at)
    if any(message is not messages.live for message in messages.messages):
        await timers.set_to(tx, tidy_timer(messages), tx.now)


async def clear_forbidden(tx: Transaction, source_id: int) -> None:
    """Let the bot try to post for a source again, after Discord has refused it."""
    await tx.execute("UPDATE live_messages SET forbidden = FALSE WHERE subject_id = ?", source_id)


async def resolve_expected_answer(
    tx: Transaction, source_id: int, answer: ExpectedAnswer, message: PostedMessage | None
) -> None:
    """Stop expecting an answer, and record the message that Discord has for it. `message` is None if it has none."""
    messages = await find(tx, source_id)
    if not messages:
        return
    if message:
        already_recorded = messages.find(message.message_id)
        if already_recorded:
            message = already_recorded.replace(token=message.token, version=None)
        messages = messages.with_message(message, before=messages)
        await timers.set_to(tx, tidy_timer(messages), tx.now)
    await save(tx, messages.without_answer_to(answer.interaction_id))


async def postpone_expected_answer(tx: Transaction, source_id: int, answer: ExpectedAnswer) -> None:
    """Put off the search for an answer's message, because Discord could not be asked about it."""
    if messages := await find(tx, source_id):
        postponed = answer._replace(due_at=tx.now + LEASE_SECONDS)
        await save(tx, messages.without_answer_to(answer.interaction_id).with_expected_answer(postponed))


async def save(tx: Transaction, messages: MessageSet) -> None:
    """Update the stored record of a source's messages. Its row must exist, and its channel is left as it is."""
    await tx.write(_UPDATE, *_state_values(messages), messages.subject_id)


async def restore(tx: Transaction, messages: MessageSet, *, repaint: bool) -> None:
    """Insert a record of messages that was read from an export. With `repaint`, have it repainted at once."""
    await tx.execute(
        _INSERT, messages.subject_id, messages.kind, messages.guild_id, messages.channel_id, *_state_values(messages)
    )
    if repaint:
        await timers.set_to(tx, repaint_timer(messages), tx.now)


async def forget(tx: Transaction, source_id: int) -> None:
    """Delete the record of a source's messages. The messages themselves stay on Discord."""
    await tx.execute("DELETE FROM live_messages WHERE subject_id = ?", source_id)


async def forget_selected(tx: Transaction, source_ids: str, *args: object) -> None:
    """Delete the records of many sources' messages. `source_ids` is SQL, a list or a query, which takes `args`."""
    await tx.execute(f"DELETE FROM live_messages WHERE subject_id IN ({source_ids})", *args)


def join_on(id_column: str) -> str:
    """Return SQL that joins the record of a source's messages, for `COLUMNS`. `id_column` holds the source's id."""
    return f"LEFT JOIN live_messages ON subject_id = {id_column}"


def is_refused(id_column: str) -> str:
    """Return an SQL condition that holds if Discord refuses to show the source whose id is in `id_column`."""
    return f"EXISTS (SELECT 1 FROM live_messages l WHERE l.subject_id = {id_column} AND l.forbidden)"


async def forget_dead_tokens(db: Database) -> None:
    """Remove the messages' expired interaction tokens from the database, in batches that keep transactions short."""
    while True:
        async with db.transaction() as tx:
            rows = await tx.fetch(f"{_SELECT} WHERE token_expires_at <= ? LIMIT ?", tx.now, _SETS_AT_ONCE)
            updates = []
            for row in rows:
                messages = from_row(row).without_tokens_dead_by(tx.now)
                updates.append((*_state_values(messages), messages.subject_id))
            await tx.execute_many(_UPDATE, updates)
        if len(rows) < _SETS_AT_ONCE:
            return


def _expected_answer_to(action: Action, message: PostedMessage, now: float) -> ExpectedAnswer:
    """Return the record of an answer to come, with the interaction's token by which its message can be found."""
    assert action.token
    return ExpectedAnswer(action.id, now + LEASE_SECONDS, message.replace(token=Token.issued(action.token, now)))


def _state_values(messages: MessageSet) -> Row:
    """Return the values to store in `_STATE_COLUMNS`, in that order."""
    return (
        messages.wanted,
        msgspec.json.encode(messages.messages).decode(),
        msgspec.json.encode(messages.expected).decode(),
        messages.forbidden,
        messages.unseen_since,
        messages.token_expires_at,
    )


def from_row(row: Row) -> MessageSet:
    """Return the record of messages in a row that was selected with `COLUMNS`."""
    source_id, kind, guild_id, channel_id, wanted, messages_json, expected_json, forbidden, unseen_since = row
    messages = unpack_messages(source_id, messages_json)
    expected = _decode_or_empty(_decode_expected, source_id, expected_json)
    return MessageSet(source_id, kind, guild_id, channel_id, wanted, messages, expected, bool(forbidden), unseen_since)


def _decode_or_empty(decode: Callable[[str], tuple[T, ...]], source_id: int, text: str) -> tuple[T, ...]:
    """Decode a JSON column. If it is damaged, log that and return nothing, so that the source gets a new message."""
    try:
        return decode(text)
    except DAMAGE as error:
        set_aside("the notes on the messages of", source_id, error)
        return ()

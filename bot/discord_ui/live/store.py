"""Notes of what Discord is showing, and the timers by which it always ends up showing what is stored."""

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

REPAINT, TIDY = "repaint", "tidy"
# Long enough for an edit that is still on its way to land first.
REPAINT_SECONDS = 0.5
# A notice has said it already, and a quick next step spares the edit.
REPAINT_AFTER_NOTICE_SECONDS = 3
_SETS_AT_ONCE = 200
MESSAGES_COLUMN = "live_messages.messages"
REFUSED_IN_CHANNEL = "SELECT subject_id FROM live_messages WHERE channel_id = ? AND forbidden"
COLUMNS = ", ".join(f"live_messages.{column}" for column in MessageSet._fields)

_SELECT = f"SELECT {COLUMNS} FROM live_messages"
_CHANGED = """
    INSERT INTO live_messages (subject_id, kind, guild_id, channel_id, wanted) VALUES (?, ?, ?, ?, ?)
    ON CONFLICT (subject_id) DO UPDATE SET channel_id = excluded.channel_id, wanted = excluded.wanted
"""
_NOTES = "wanted", "messages", "expected", "forbidden", "unseen_since", "token_expires_at"
_UPDATE = f"UPDATE live_messages SET {assignments(_NOTES)} WHERE subject_id = ?"
_INSERT = f"""
    INSERT INTO live_messages (subject_id, kind, guild_id, channel_id, {", ".join(_NOTES)})
    VALUES ({placeholders(4 + len(_NOTES))})
"""
_unpack_messages = msgspec.json.Decoder(tuple[PostedMessage, ...]).decode
_unpack_expected = msgspec.json.Decoder(tuple[ExpectedAnswer, ...]).decode


class PreparedAnswer(NamedTuple):
    """The notes as a change has saved them, for the interaction that is to show it."""

    messages: MessageSet
    saved_at: float
    has_edit_ahead: bool  # its answer is noted already. Only the repaint timer knows that it may not have landed


def unpack_messages(subject_id: int, text: str | None) -> tuple[PostedMessage, ...]:
    return _unpacked(_unpack_messages, subject_id, text or "[]")


def repaint_timer(messages: MessageSet) -> Timer:
    return Timer(REPAINT, messages.subject_id, messages.guild_id, lane=messages.channel_id)


def tidy_timer(messages: MessageSet) -> Timer:
    """In a lane of its own, so that no move waits for it."""
    return Timer(TIDY, messages.subject_id, messages.guild_id, lane=messages.subject_id)


async def find(db: Reader, subject_id: int) -> MessageSet | None:
    row = await db.fetch_one(f"{_SELECT} WHERE subject_id = ?", subject_id)
    return from_row(row) if row else None


async def find_many(db: Reader, subject_ids: Sequence[int]) -> dict[int, MessageSet]:
    found = await db.fetch(f"{_SELECT} WHERE subject_id IN ({placeholders(len(subject_ids))})", *subject_ids)
    return {messages.subject_id: messages for messages in map(from_row, found)}


async def live_id(db: Reader, subject_id: int) -> int | None:
    messages = await find(db, subject_id)
    return messages.live_id if messages else None


async def is_work_owed_in(db: Reader, channel_id: int) -> bool:
    owed = timers.subjects_of_kind(REPAINT, TIDY)
    return bool(
        await db.fetch(f"SELECT 1 FROM live_messages WHERE subject_id IN ({owed}) AND channel_id = ?", channel_id)
    )


async def mark_changed(
    tx: Transaction, kind: str, subject_id: int, version: int, place: Place, repaint_in: float = LEASE_SECONDS
) -> None:
    """The subject has a new version. The caller has `repaint_in` seconds to show it, and then the scheduler does."""
    await tx.write(_CHANGED, subject_id, kind, place.guild_id, place.channel_id, version)
    await timers.set_to(tx, Timer(REPAINT, subject_id, place.guild_id, place.channel_id), tx.now + repaint_in)


async def expect_answer(tx: Transaction, action: Action, subject_id: int, message: PostedMessage) -> None:
    """Store the token of an answer to come. Should the bot stop before it notes the answer, this finds it again."""
    messages = await find(tx, subject_id)
    if action.token and messages:
        async with tx.one_trip():
            await save(tx, messages.expecting(_answer_to(action, message, tx.now)))
            await timers.bring_forward(tx, repaint_timer(messages), tx.now + LEASE_SECONDS)


async def prepare_answer(
    tx: Transaction, action: Action, messages: MessageSet, step: PostedMessage, *, expects_answer: bool
) -> PreparedAnswer:
    """Note a subject's next step and the answer that will show it, as `mark_changed` and `expect_answer` would."""
    assert step.version is not None
    has_edit_ahead = False
    if action.token and expects_answer:
        messages = messages.expecting(_answer_to(action, step, tx.now))
    elif action.token and messages.can_note_ahead(action.clicked_id, tx.now):
        messages = messages.with_edit_ahead(step, Token.issued(action.token, tx.now, guild_id=action.guild_id))
        has_edit_ahead = True
    messages = messages._replace(wanted=step.version)
    await save(tx, messages)
    await timers.set_to(tx, repaint_timer(messages), tx.now + LEASE_SECONDS)
    return PreparedAnswer(messages, tx.now, has_edit_ahead)


async def mark_shown(
    tx: Transaction, source: LiveMessageSource, message: PostedMessage, before: MessageSet, answer_to: int | None = None
) -> None:
    """`before` is the set as it was when the request began. `answer_to` is the interaction that it answers."""
    if not (stored := await find(tx, source.id)):
        return  # its server has been forgotten
    tidy_at = max(tx.now, message.rests_until)  # after any interlude, since an earlier message may give the result
    if source.seconds_between_edits:
        message = message.replace(rests_until=tx.now + source.seconds_between_edits)
    messages = stored.with_message(message, before, private=source.place.is_private).without_answer_to(answer_to)
    # If the subject has moved on since it was shown, only a look at it can tell which notices are spent.
    cannot_tell = source.version < messages.wanted and any(each.is_notice for each in messages.messages)
    if messages.is_current and source.is_over:  # its last message will need no more edits
        messages = messages.without_tokens_of(message.message_id)
    async with tx.one_trip():
        if cannot_tell or source.messages_to_retire(messages):
            await timers.set_to(tx, tidy_timer(messages), tidy_at)
        if not messages.is_current:
            delay = REPAINT_AFTER_NOTICE_SECONDS if message.is_notice else REPAINT_SECONDS
            await timers.bring_forward(tx, repaint_timer(messages), max(tx.now + delay, message.rests_until))
        elif message.message_id == messages.live_id:  # any other proves nothing of an edit that was noted ahead
            await timers.set_to(tx, repaint_timer(messages), messages.next_answer_at)
        await save(tx, messages._replace(forbidden=False, unseen_since=None))
    if stored.unseen_since is not None and message.token:
        await source.on_shown_after_failure(tx)


async def mark_failed(tx: Transaction, subject_id: int, retry_in: float = 0, *, forbidden: bool = False) -> None:
    """It counts as unseen from now until it has been shown."""
    if messages := await find(tx, subject_id):
        unseen_since = min(messages.unseen_since or tx.now, tx.now)  # the system clock may have gone back
        forbidden = forbidden or messages.forbidden
        await save(tx, messages.with_doubt()._replace(unseen_since=unseen_since, forbidden=forbidden))
        await timers.set_to(tx, repaint_timer(messages), tx.now + retry_in)


async def give_up(tx: Transaction, tried: MessageSet, *, forbidden: bool) -> None:
    """Unless it has changed since. If `forbidden`, the bot posts nothing for it until somebody uses it again."""
    messages = await find(tx, tried.subject_id)
    if messages and messages.wanted == tried.wanted:
        await save(tx, messages._replace(forbidden=forbidden))
        await timers.set_to(tx, repaint_timer(messages), messages.next_answer_at)
        if any(each is not messages.live for each in messages.messages):
            await timers.set_to(tx, tidy_timer(messages), tx.now)


async def clear_forbidden(tx: Transaction, subject_id: int) -> None:
    await tx.execute("UPDATE live_messages SET forbidden = FALSE WHERE subject_id = ?", subject_id)


async def resolve_expected_answer(
    tx: Transaction, subject_id: int, answer: ExpectedAnswer, message: PostedMessage | None
) -> None:
    """With no message, there turned out to be none."""
    if messages := await find(tx, subject_id):
        if message:
            if known := messages.find(message.message_id):
                message = known.replace(token=message.token, version=None)
            messages = messages.with_message(message, before=messages)
            await timers.set_to(tx, tidy_timer(messages), tx.now)
        await save(tx, messages.without_answer_to(answer.interaction_id))


async def postpone_expected_answer(tx: Transaction, subject_id: int, answer: ExpectedAnswer) -> None:
    if messages := await find(tx, subject_id):
        later = answer._replace(due_at=tx.now + LEASE_SECONDS)
        await save(tx, messages.without_answer_to(answer.interaction_id).expecting(later))


async def save(tx: Transaction, messages: MessageSet) -> None:
    await tx.write(_UPDATE, *_notes(messages), messages.subject_id)


async def restore(tx: Transaction, messages: MessageSet, *, repaint: bool) -> None:
    """From an export."""
    await tx.execute(_INSERT, *messages[:4], *_notes(messages))
    if repaint:
        await timers.set_to(tx, repaint_timer(messages), tx.now)


async def forget(tx: Transaction, subject_id: int) -> None:
    await tx.execute("DELETE FROM live_messages WHERE subject_id = ?", subject_id)


async def forget_selected(tx: Transaction, subject_ids: str, *args: object) -> None:
    """Delete what is stored of the messages of many sources. `subject_ids` is SQL: a list, or a query."""
    await tx.execute(f"DELETE FROM live_messages WHERE subject_id IN ({subject_ids})", *args)


def join_on(subject_id: str) -> str:
    """Return SQL that joins a source's row, for `COLUMNS`. The id is SQL too."""
    return f"LEFT JOIN live_messages ON subject_id = {subject_id}"


def is_refused(subject_id: str) -> str:
    """Return a condition in SQL: Discord refuses to show the source with this id, which is SQL too."""
    return f"EXISTS (SELECT 1 FROM live_messages l WHERE l.subject_id = {subject_id} AND l.forbidden)"


async def forget_dead_tokens(db: Database) -> None:
    while True:
        async with db.transaction() as tx:
            found = await tx.fetch(f"{_SELECT} WHERE token_expires_at <= ? LIMIT ?", tx.now, _SETS_AT_ONCE)
            kept = [each.without_tokens_dead_by(tx.now) for each in map(from_row, found)]
            await tx.execute_many(_UPDATE, [(*_notes(each), each.subject_id) for each in kept])
        if len(found) < _SETS_AT_ONCE:
            return


def _answer_to(action: Action, message: PostedMessage, now: float) -> ExpectedAnswer:
    assert action.token
    return ExpectedAnswer(action.id, now + LEASE_SECONDS, message.replace(token=Token.issued(action.token, now)))


def _notes(messages: MessageSet) -> Row:
    packed = (msgspec.json.encode(each).decode() for each in (messages.messages, messages.expected))
    return messages.wanted, *packed, messages.forbidden, messages.unseen_since, messages.token_expires_at


def from_row(row: Row) -> MessageSet:
    """Read a selection of `COLUMNS`."""
    *source, messages, expected, forbidden, unseen_since = row
    notes = unpack_messages(row[0], messages), _unpacked(_unpack_expected, row[0], expected)
    return MessageSet._make((*source, *notes, bool(forbidden), unseen_since))


def _unpacked(unpack: Callable[[str], tuple[T, ...]], subject_id: int, text: str) -> tuple[T, ...]:
    """Read a column of notes. If it is damaged there are none, so the subject gets a new message."""
    try:
        return unpack(text)
    except DAMAGE as error:
        set_aside("the notes on the messages of", subject_id, error)
        return ()

"""Which date each server had its last post, and the message that it was."""

from collections.abc import Mapping
from datetime import date
from typing import Any, NamedTuple

from bot.features.daily.lines import DatedRecord
from bot.games.model.day import Day
from bot.storage import timers
from bot.storage.database import Reader, Transaction
from bot.storage.export import Id, Text, Time
from bot.storage.timers import Timer

POST_TIMER_KIND = "daily_post"
_SAVE_POSTING = """
    INSERT INTO daily_posts VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (guild_id) DO UPDATE
    SET locale = excluded.locale, first_day = excluded.first_day, last_day = excluded.last_day,
        posted_at = excluded.posted_at, refused = excluded.refused
"""
_SAVE_MESSAGE = """
    INSERT INTO daily_post_messages VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (guild_id) DO UPDATE
    SET day = excluded.day, channel_id = excluded.channel_id, message_id = excluded.message_id,
        is_first = excluded.is_first, text_hash = excluded.text_hash, checked_at = excluded.checked_at
"""


class Posting(NamedTuple):
    guild_id: int
    locale: str
    first_day: int  # on which it was asked for
    last_day: int  # that has had its post, or gets none
    posted_at: float = 0  # the last time
    refused: bool = False  # Discord did not allow the last try


class PostMessage(NamedTuple):
    guild_id: int
    day: int
    channel_id: int
    message_id: int | None = None  # None before it is sent, and once Discord has refused an edit
    is_first: bool = False  # of this server's
    text_hash: str = ""  # of what it says
    checked_at: float = 0  # when it was last compared with the results, or edited


async def find_posting(db: Reader, guild_id: int) -> Posting | None:
    found = await db.fetch_one(f"SELECT {', '.join(Posting._fields)} FROM daily_posts WHERE guild_id = ?", guild_id)
    return Posting._make(found) if found else None


async def save_posting(tx: Transaction, posting: Posting) -> None:
    await tx.execute(_SAVE_POSTING, *posting)


async def find_message(db: Reader, guild_id: int) -> PostMessage | None:
    sql = f"SELECT {', '.join(PostMessage._fields)} FROM daily_post_messages WHERE guild_id = ?"
    found = await db.fetch_one(sql, guild_id)
    return PostMessage._make(found) if found else None


async def save_message(tx: Transaction, message: PostMessage) -> None:
    await tx.execute(_SAVE_MESSAGE, *message)


async def request_post_update(tx: Transaction, guild_id: int) -> None:
    """Have the job look at this server's post, if it has asked for one."""
    if await find_posting(tx, guild_id):
        await timers.set_to(tx, Timer(POST_TIMER_KIND, guild_id, guild_id, lane=guild_id), tx.now)


class ExportedPosting(DatedRecord, tag="daily_post"):
    table = "daily_posts"
    guild_id: Id
    locale: Text
    first_day: date
    last_day: date
    posted_at: Time = 0
    refused: bool = False

    async def restore(self, tx: Transaction, as_written: Mapping[str, Any]) -> None:
        await super().restore(tx, as_written)
        await request_post_update(tx, self.guild_id)


class ExportedPostMessage(DatedRecord, tag="daily_post_message"):
    table = "daily_post_messages"
    guild_id: Id
    day: date
    channel_id: Id
    message_id: Id | None = None
    is_first: bool = False
    text_hash: Text = ""

    async def restore(self, tx: Transaction, as_written: Mapping[str, Any]) -> None:
        day = Day.of(self.day).since_epoch
        message = PostMessage(self.guild_id, day, self.channel_id, self.message_id, self.is_first, self.text_hash)
        await save_message(tx, message)

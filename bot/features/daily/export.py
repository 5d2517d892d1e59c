"""The daily deal's records in an export."""

from collections.abc import Mapping
from datetime import date
from typing import Annotated, Any

from msgspec import Meta

from bot.core.people import LARGEST_ID
from bot.features.daily.store import TIMER, PostMessage, deal, request_post_update, save_message
from bot.games.model.day import Day
from bot.storage import timers
from bot.storage.backend import Row
from bot.storage.database import Transaction
from bot.storage.export import ExportRecord, Id, Secret, Text, Time
from engine.record import RecordError


class DatedRecord(ExportRecord):
    """A line whose fields that end in `day` are dates in the file, and numbers in the table."""

    @classmethod
    def from_row(cls, row: Row) -> ExportRecord:
        fields = zip(cls.__struct_fields__, row, strict=True)
        return cls(*(Day(value).as_date if name.endswith("day") else value for name, value in fields))

    async def insert(self, tx: Transaction, *row: object) -> None:
        await super().insert(tx, *(Day.of(value).since_epoch if isinstance(value, date) else value for value in row))


class _OfADay(DatedRecord):
    day: date

    async def restore(self, tx: Transaction, as_written: Mapping[str, Any]) -> None:
        day = Day.of(self.day)
        if not isinstance(self, ExportedDeal) and not await deal(tx, day):
            raise RecordError(f'no earlier "daily_deal" line is for {day.salt}')
        await super().restore(tx, as_written)


class ExportedDeal(_OfADay, tag="daily_deal"):
    table = "daily_deals"

    secret: Secret
    par: Annotated[int, Meta(ge=-1000, le=1000)] | None = None
    every_zone: bool = False

    async def restore(self, tx: Transaction, as_written: Mapping[str, Any]) -> None:
        await super().restore(tx, as_written)
        await timers.set_to(tx, TIMER, tx.now)


class ExportedTicket(_OfADay, tag="daily_ticket"):
    table = "daily_tickets"

    ticket: Annotated[int, Meta(ge=0, le=LARGEST_ID)]


class ExportedVisit(_OfADay, tag="daily_visit"):
    table = "daily_visits"

    guild_id: Id
    user_id: Id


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

"""The daily deal's records in an export."""

from collections.abc import Mapping
from datetime import date
from typing import Annotated, Any

from msgspec import Meta

from bot.core.people import LARGEST_ID
from bot.features.daily import store
from bot.games.model.day import Day
from bot.storage import timers
from bot.storage.backend import Row
from bot.storage.database import Transaction
from bot.storage.export import ExportRecord, Id, Secret, Text, Time
from engine.record import RecordError


class _DatedRecord(ExportRecord):
    """A record whose fields that end in `day` are dates in the file, and days since 1970 in the table."""

    @classmethod
    def from_row(cls, row: Row) -> ExportRecord:
        """Build the record from a row of its table, turning each number of a day into a date."""
        values = []
        for name, value in zip(cls.__struct_fields__, row, strict=True):
            if name.endswith("day"):
                values.append(Day(value).as_date)
            else:
                values.append(value)
        return cls(*values)

    async def insert(self, tx: Transaction, *row: object) -> None:
        """Insert a row into the record's table, turning each date into its number of days since 1970."""
        values: list[object] = []
        for value in row:
            if isinstance(value, date):
                values.append(Day.of(value).since_epoch)
            else:
                values.append(value)
        await super().insert(tx, *values)


class ExportedDeal(_DatedRecord, tag="daily_deal"):
    """One date's deal."""

    table = "daily_deals"

    day: date
    secret: Secret
    par: Annotated[int, Meta(ge=-1000, le=1000)] | None = None
    every_zone: bool = False

    async def restore(self, tx: Transaction, as_written: Mapping[str, Any]) -> None:
        """Insert the deal, and start the timer that keeps the next one ready."""
        await super().restore(tx, as_written)
        await timers.set_to(tx, store.DEAL_TIMER, tx.now)


class _RecordOfADeal(_DatedRecord):
    """A record about one date's deal, which must come earlier in the file."""

    day: date

    async def restore(self, tx: Transaction, as_written: Mapping[str, Any]) -> None:
        """Insert the record, or raise RecordError if its date has no deal."""
        day = Day.of(self.day)
        if not await store.find_deal(tx, day):
            raise RecordError(f'no earlier "daily_deal" line is for {day.salt}')
        await super().restore(tx, as_written)


class ExportedTicket(_RecordOfADeal, tag="daily_ticket"):
    """A hash which says that a person has begun a date's deal, without naming them."""

    table = "daily_tickets"

    ticket: Annotated[int, Meta(ge=0, le=LARGEST_ID)]


class ExportedVisit(_RecordOfADeal, tag="daily_visit"):
    """A server on which a person opened a date's deal."""

    table = "daily_visits"

    guild_id: Id
    user_id: Id


class ExportedPostSchedule(_DatedRecord, tag="daily_post"):
    """The state of a server's daily posts."""

    table = "daily_posts"

    guild_id: Id
    locale: Text
    first_day: date
    last_day: date
    posted_at: Time = 0
    refused: bool = False

    async def restore(self, tx: Transaction, as_written: Mapping[str, Any]) -> None:
        """Insert the record, and start the timer of the server's daily post."""
        await super().restore(tx, as_written)
        await store.request_post_update(tx, self.guild_id)


class ExportedPostMessage(_DatedRecord, tag="daily_post_message"):
    """The message of a server's latest daily post, without the time of its last check."""

    table = "daily_post_messages"

    guild_id: Id
    day: date
    channel_id: Id
    message_id: Id | None = None
    is_first: bool = False
    text_hash: Text = ""

    async def restore(self, tx: Transaction, as_written: Mapping[str, Any]) -> None:
        """Save the message as one that has never been checked against the results."""
        day = Day.of(self.day).since_epoch
        message = store.PostMessage(self.guild_id, day, self.channel_id, self.message_id, self.is_first, self.text_hash)
        await store.save_message(tx, message)

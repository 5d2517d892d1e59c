"""What the daily deal's lines of an export have in common."""

from datetime import date

from bot.games.model.day import Day
from bot.storage.backend import Row
from bot.storage.database import Transaction
from bot.storage.export import ExportRecord


class DatedRecord(ExportRecord):
    """A line whose fields that end in `day` are dates in the file, and numbers in the table."""

    @classmethod
    def from_row(cls, row: Row) -> ExportRecord:
        fields = zip(cls.__struct_fields__, row, strict=True)
        return cls(*(Day(value).as_date if name.endswith("day") else value for name, value in fields))

    async def insert(self, tx: Transaction, *row: object) -> None:
        await super().insert(tx, *(Day.of(value).since_epoch if isinstance(value, date) else value for value in row))

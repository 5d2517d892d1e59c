"""The records of an export, each declared once for writing and for reading. docs/data.md describes each kind."""

import re
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Self

import msgspec
from msgspec import Meta

from bot.core.people import LARGEST_ID
from bot.storage.backend import Row, placeholders
from bot.storage.database import Reader, Transaction
from engine.record import RecordError

_YEAR_9000 = 221_845_392_000

_IN_WORDS = {"int": "a whole number", "float": "a number", "str": "text", "bool": "true or false", "array": "a list"}
_TYPE_NAME = re.compile(rf'"({"|".join(_IN_WORDS)})(?: \| null)?"')
Id = Annotated[int, Meta(ge=1, le=LARGEST_ID)]
UserId = Annotated[int, Meta(ge=-LARGEST_ID, le=LARGEST_ID)]  # an erased person's is negative
Count = Annotated[int, Meta(ge=0, le=10**9)]
Time = Annotated[float, Meta(ge=0, lt=_YEAR_9000)]
Text = Annotated[str, Meta(max_length=200, pattern="^[^\0\ud800-\udfff]*$")]  # without what a database refuses
Secret = Annotated[str, Meta(max_length=200, pattern="^[^\0\ud800-\udfff]*[^\0\\s\ud800-\udfff]\\s*$")]


class ExportRecord(msgspec.Struct, tag_field="kind"):
    """One line of an export.

    A subclass names its kind as `tag`. If its fields are not simply the columns of its `table`, it overrides the
    methods.
    """

    table: ClassVar[str]
    lists_of_ids: ClassVar[tuple[str, ...]] = ()  # the names of the fields that hold several ids

    @classmethod
    async def export(cls, db: Reader, stream: Callable[[str], AsyncIterator[Row]]) -> AsyncIterator["ExportRecord"]:
        """Yield a record for each row of this kind's table, in a fixed order.

        `stream` runs a query and yields its rows.
        """
        columns = ", ".join(cls.__struct_fields__)
        fields = msgspec.structs.fields(cls)
        flag_indexes = [index for index, field in enumerate(fields) if field.type is bool]
        async for row in stream(f"SELECT {columns} FROM {cls.table} ORDER BY {columns}"):
            values = list(row)
            for index in flag_indexes:
                values[index] = bool(values[index])  # SQLite gives a flag as 0 or 1
            yield cls.from_row(values)

    @classmethod
    def from_row(cls, row: Row) -> "ExportRecord":
        return cls(*row)

    def checked(self) -> "ExportRecord":
        """Return this record, to be written to a backup.

        A subclass whose record a restore might refuse, and with it the whole backup, overrides this. It then returns a
        record which says that this one is left out.
        """
        return self

    async def restore(self, tx: Transaction, as_written: Mapping[str, Any]) -> None:
        """Store this record in the database. An override may read the line `as_written`, and may raise RecordError."""
        await self.insert(tx, *msgspec.structs.astuple(self))

    async def insert(self, tx: Transaction, *row: object) -> None:
        """Insert a row into this kind's table, with a value for each of the record's fields."""
        columns = ", ".join(self.__struct_fields__)
        await tx.execute(f"INSERT INTO {self.table} ({columns}) VALUES ({placeholders(len(row))})", *row)

    def to_json(self) -> dict[str, Any]:
        """Return the record as a JSON object.

        Ids become strings, since many readers of JSON round so large a number.
        """
        data: dict[str, Any] = msgspec.to_builtins(self)
        for key, value in data.items():
            if key in self.lists_of_ids:
                data[key] = [_id_as_text(listed_id) for listed_id in value]
            elif isinstance(value, tuple):
                data[key] = _as_lists(value)
            elif key.rpartition("_")[2] in ("id", "ticket"):  # by the last word of its name
                data[key] = _id_as_text(value)
        return data

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        """Build a record from a line's JSON object, or raise RecordError.

        A null stands for the field's default, except that as a `guild_id` it means outside servers.
        """
        given = {key: value for key, value in data.items() if value is not None or key == "guild_id"}
        try:
            return msgspec.convert(given, cls, strict=False)
        except (msgspec.ValidationError, UnicodeError) as error:
            raise RecordError(_in_plain_words(error)) from None


@dataclass(frozen=True, kw_only=True)
class ExportHooks:
    """What a feature adds to an export."""

    export_records: Sequence[type[ExportRecord]] = ()


def _id_as_text(value: object) -> str | None:
    return None if value is None else str(value)


def _as_lists(value: Any) -> Any:
    """Return a value with its tuples, however deeply nested, turned into lists."""
    if isinstance(value, tuple):
        return [_as_lists(item) for item in value]
    return value


def _in_plain_words(error: Exception) -> str:
    """Reword an error of msgspec's for the person who runs the bot.

    "Expected `int`, got `str` - at `$.user_id`" becomes '"user_id": expected a whole number, got text'.
    """
    fault, _, path = str(error).replace("`", '"').partition(' - at "$.')
    if "matching regex" in fault and path.startswith("avatar"):
        fault = "Expected a hash of letters and digits"
    elif "matching regex" in fault:
        fault = "Expected text that is not blank and has no broken character"
    fault = fault[0].lower() + fault[1:100]
    fault = _TYPE_NAME.sub(lambda type_name: _IN_WORDS[type_name[1]], fault)
    if not path:
        return fault
    return f'"{path}: {fault}'  # the path still has its closing quote

"""A line of an export is declared once, for writing and for reading. docs/data.md describes each kind."""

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
    """A subclass names its kind as `tag`. If its fields are not simply a table's columns, it overrides the methods."""

    table: ClassVar[str]
    lists_of_ids: ClassVar[tuple[str, ...]] = ()

    @classmethod
    async def export(cls, db: Reader, stream: Callable[[str], AsyncIterator[Row]]) -> AsyncIterator["ExportRecord"]:
        columns = ", ".join(cls.__struct_fields__)
        flags = {index for index, field in enumerate(msgspec.structs.fields(cls)) if field.type is bool}
        async for row in stream(f"SELECT {columns} FROM {cls.table} ORDER BY {columns}"):
            # SQLite gives a flag as 0 or 1.
            yield cls.from_row([bool(value) if index in flags else value for index, value in enumerate(row)])

    @classmethod
    def from_row(cls, row: Row) -> "ExportRecord":
        return cls(*row)

    def checked(self) -> "ExportRecord":
        """Return it, or if a restore would refuse it and so the whole backup, a line that says it is left out."""
        return self

    async def restore(self, tx: Transaction, as_written: Mapping[str, Any]) -> None:
        """It may raise RecordError."""
        await self.insert(tx, *msgspec.structs.astuple(self))

    async def insert(self, tx: Transaction, *row: object) -> None:
        columns = ", ".join(self.__struct_fields__)
        await tx.execute(f"INSERT INTO {self.table} ({columns}) VALUES ({placeholders(len(row))})", *row)

    def to_json(self) -> dict[str, Any]:
        """Ids are strings, since many readers of JSON round a number of that size."""
        data: dict[str, Any] = msgspec.to_builtins(self)
        for key, value in data.items():
            if key in self.lists_of_ids:
                data[key] = [None if each is None else str(each) for each in value]
            elif isinstance(value, tuple):
                data[key] = _as_lists(value)
            elif value is not None and key.rpartition("_")[2] in ("id", "ticket"):
                data[key] = str(value)
        return data

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        """A null stands for the default, except that as a `guild_id` it means outside servers."""
        given = {key: value for key, value in data.items() if value is not None or key == "guild_id"}
        try:
            return msgspec.convert(given, cls, strict=False)
        except (msgspec.ValidationError, UnicodeError) as error:
            raise RecordError(_in_plain_words(error)) from None


@dataclass(frozen=True, kw_only=True)
class ExportHooks:
    """What a feature adds to an export."""

    export_records: Sequence[type[ExportRecord]] = ()


def _as_lists(value: Any) -> Any:
    return [_as_lists(each) for each in value] if isinstance(value, tuple) else value


def _in_plain_words(error: Exception) -> str:
    """From msgspec's "Expected `int`, got `str` - at `$.user_id`"."""
    fault, _, path = str(error).replace("`", '"').partition(' - at "$.')
    if "matching regex" in fault and path.startswith("avatar"):
        fault = "Expected a hash of letters and digits"
    elif "matching regex" in fault:
        fault = "Expected text that is not blank and has no broken character"
    fault = _TYPE_NAME.sub(lambda found: _IN_WORDS[found[1]], fault[0].lower() + fault[1:100])
    return f'"{path}: {fault}' if path else fault

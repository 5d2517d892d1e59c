"""A row that cannot be read is set aside: it is logged, and whatever came across it goes on without it."""

import logging
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from bot.storage.backend import Row
from bot.storage.database import Transaction
from bot.storage.export import ExportRecord, Id, Text

log = logging.getLogger(__name__)

T = TypeVar("T")
R = TypeVar("R", bound=Row)
# What unpacking a damaged value can raise. A failure of the database itself is none of these.
DAMAGE = (ValueError, TypeError, LookupError, AssertionError, ArithmeticError)


def readable(rows: Iterable[R], read: Callable[[R], T], what: str) -> list[T]:
    """Return what `read` makes of each row, logging and leaving out any that is damaged.

    A row must begin with its id. `what` names the kind of row in the log.
    """
    values = []
    for row in rows:
        try:
            values.append(read(row))
        except DAMAGE as error:
            set_aside(what, row[0], error)
    return values


def set_aside(what: str, row_id: object, error: Exception) -> None:
    """Log that a stored row cannot be read. The error's own text is left out, since it may quote a secret."""
    log.error("Set aside %s %s, which cannot be read (%s)", what, row_id, type(error).__name__)


class UnreadableRecord(ExportRecord, tag="unreadable"):
    """A record that stands in an export for something damaged, which had to be left out."""

    what: Text
    id: Id

    async def restore(self, tx: Transaction, as_written: Mapping[str, Any]) -> None:
        """Do nothing, since the record holds no data."""

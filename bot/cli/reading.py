"""A reader of the JSON values in a file, one a line or indented, that never holds the whole file."""

import io
import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO

from bot.cli.mistakes import Mistake

LONGEST_VALUE = 1_000_000  # characters
_BETWEEN_VALUES = re.compile(r"[\s,\ufeff]*")


class EndsWithinRecord(Mistake):
    """A file that ends in the middle of a value."""

    def __init__(self, line: int) -> None:
        super().__init__(
            f"line {line}: broken JSON (the file ends within the record). Mend it, or take the record out."
        )
        self.line = line


@contextmanager
def open_text(name: str) -> Iterator[io.TextIOWrapper]:
    """Open a file of JSON, or standard input for `-`, in whichever Unicode encoding it has.

    Raise a Mistake if it cannot be opened or is a database, or if the block finds it undecodable or nested too deep.
    """
    is_stdin = name == "-"
    try:
        source = sys.stdin.fileno() if is_stdin else name
        raw = open(source, "rb", closefd=not is_stdin)  # noqa: SIM115
    except OSError as error:
        raise Mistake(f"cannot read {name}: {error.strerror}. Give the path of a file of JSON records.") from None
    start = raw.peek()
    with io.TextIOWrapper(raw, json.detect_encoding(start)) as file:
        if start.startswith(b"SQLite format"):
            raise Mistake(
                f"{name} is a database. Point DATABASE_URL at it, and `casualty-war export` gives its records."
            )
        try:
            yield file
        except UnicodeError:
            raise Mistake(
                f"{name} is not UTF-8 or UTF-16 text. Unpack it if it is packed, or save it as UTF-8."
            ) from None
        except RecursionError:
            raise Mistake(f"{name} has a value that is nested too deep. A record needs only 3 levels.") from None


def values(file: TextIO) -> Iterator[tuple[int, Any]]:
    """Yield each JSON value in the file, after the number of the line that it starts on.

    A list at the top level yields its items. Raise a Mistake at broken JSON.
    """
    text = ""  # what is read but not yet decoded
    line = 1  # the line on which that starts
    # While a value is unfinished the text doubles, so that a long one is decoded only a few times.
    while more := file.read(len(text)) + file.readline(LONGEST_VALUE + 1):
        text += more
        end = 0  # of the last value that was decoded
        while True:
            gap = _BETWEEN_VALUES.match(text, end)
            assert gap  # the pattern also matches an empty string
            start = gap.end()
            line += text.count("\n", end, start)
            decoded = _decode(text, start, line)
            if decoded is None:
                break
            value, end = decoded
            items = value if isinstance(value, list) else [value]
            for item in items:
                yield line, item
            line += text.count("\n", start, end)
        text = text[start:]
    if text:
        raise EndsWithinRecord(line)


def _decode(text: str, start: int, line: int) -> tuple[Any, int] | None:
    """Return the JSON value at `start` and the index of its end, or None if the text ends first.

    Raise a Mistake if it is broken or too long. `line` is the file's line at `start`, for that message.
    """
    try:
        return _DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        is_unfinished = error.pos >= len(text) or not text.endswith("\n")
        if is_unfinished and len(text) - start > LONGEST_VALUE:
            cause = f"the record is over {LONGEST_VALUE:,} characters. Put one record on each line."
            raise Mistake(f"line {line}: {cause}") from None
        rest = text[start:]
        is_cut_in_its_line = rest.startswith("{") and not rest.endswith("}") and "\n" not in rest
        if error.pos >= len(text) or is_cut_in_its_line:
            return None
        lines_further = text.count("\n", start, error.pos)
        where = f"column {error.colno}"
        if lines_further:
            where = f"line {line + lines_further}, {where}"
        excerpt = text[error.pos : error.pos + 3]
        cause = f"broken JSON ({error.msg.removesuffix(' at')} at {where}: {excerpt!r})"
    except ValueError as error:
        cause = str(error).partition(":")[0]
    raise Mistake(f"line {line}: {cause}. Mend it, or take the record out.")


def _dict_without_conflicts(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Build a JSON object's dict. Raise ValueError if a key comes twice with different values."""
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields and fields[key] != value:
            raise ValueError(f"the key {key[:30]!r} has two different values")
        fields.setdefault(key, value)
    return fields


_DECODER = json.JSONDecoder(object_pairs_hook=_dict_without_conflicts)

"""A person's data as a file that Discord will take, written a few games at a time."""

import gzip
import json
from io import BytesIO
from typing import Any

from bot.core.post import Download

LARGEST_FILE = 8 * 2**20  # even where Discord allows more, since the file is made in memory
_END = b"]}"  # closes the list of games, and the object
_GZIP_OVERHEAD = 256  # bytes: more than its trailer, and the headers of the blocks still to come


class DataFile:
    """A file of one JSON object: the summary's keys, then `games`. It is compressed if it is too large otherwise.

    If even that is too large it becomes full, and the games after `last_id` are for the next part.
    """

    def __init__(self, summary: dict[str, Any], part: int, size_limit: int) -> None:
        """Begin the file with the summary, and leave its list of games open. `size_limit` is in bytes."""
        self.part = part
        self.is_full = False
        self.last_id = 0  # of the last game written
        self._size_limit = min(size_limit, LARGEST_FILE)
        self._plain: BytesIO | None = BytesIO()  # until it outgrows the limit
        self._compressed = BytesIO()
        self._gzip = gzip.GzipFile(fileobj=self._compressed, mode="wb", compresslevel=6, mtime=0)
        self._unflushed = 0  # bytes given to gzip since its last flush
        self._write(_to_json(summary | {"games": []}).removesuffix(_END))

    def add(self, games: list[dict[str, Any]]) -> None:
        """Append as many of these games as fit, and set `is_full` if one does not.

        A file's first game is always taken, so that the parts come to an end.
        """
        for game in games:
            text = _to_json(game)
            if self.last_id:
                text = b", " + text
                if not self._has_room_for(text):
                    self.is_full = True
                    return
            self._write(text)
            self.last_id = int(game["id"])

    def finish(self) -> Download:
        """Close the JSON and return the file: plain if that is within the limit, and otherwise gzipped."""
        self._write(_END)
        self._gzip.close()
        name = "casualty-war-data.json" if self.part == 1 else f"casualty-war-data-{self.part}.json"
        if self._plain is not None:
            return Download(name, self._plain.getvalue())
        return Download(f"{name}.gz", self._compressed.getvalue())

    def _has_room_for(self, text: bytes) -> bool:
        """Return whether the compressed file would stay within the limit with this text added.

        What gzip has not yet written out is counted at full size, and flushed only if it might not fit.
        """
        room = self._size_limit - len(text) - _GZIP_OVERHEAD
        if self._compressed.tell() + self._unflushed > room:
            self._gzip.flush()
            self._unflushed = 0
        return self._compressed.tell() <= room

    def _write(self, text: bytes) -> None:
        """Append text to both the compressed copy and the plain one, and drop the plain one if it is too large."""
        self._gzip.write(text)
        self._unflushed += len(text)
        if self._plain is not None:
            self._plain.write(text)
            if self._plain.tell() > self._size_limit:
                self._plain = None


def _to_json(value: dict[str, Any]) -> bytes:
    return json.dumps(value, ensure_ascii=False).encode()

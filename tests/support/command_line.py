"""Helpers for tests that run the command line."""

import io
from typing import NamedTuple


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    def complains_of(self, *words):
        """One line, no traceback, and a non-zero exit."""
        return self.status != 0 and self.err.count("\n") == 1 and all(each in self.err for each in words)


class Terminal(io.StringIO):
    def isatty(self):
        return True

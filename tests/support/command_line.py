"""Helpers for tests that run the command line."""

import io
from typing import NamedTuple


class Ran(NamedTuple):
    """The exit status and the output of one run of the command line."""

    status: int
    out: str
    err: str

    def complains_of(self, *words):
        """Return whether the run failed with one line of error, so no traceback, that holds all these words."""
        return self.status != 0 and self.err.count("\n") == 1 and all(each in self.err for each in words)


class Terminal(io.StringIO):
    """A text stream that passes for a terminal."""

    def isatty(self):
        return True

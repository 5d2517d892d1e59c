"""Two settings of Python's that suit a process which serves for months."""

import gc
from asyncio import selector_events

READ_BYTES = 16 * 1024


def collect_garbage_less_often() -> None:
    """Look for cycles seldom. By default Python does it every few flips, through every answer that is under way."""
    gc.freeze()
    # The last figure brings a full collection about every 4,000 flips. With its default, 8 MB of garbage piles up.
    gc.set_threshold(10_000, 10, 1)


def read_sockets_in_small_pieces() -> None:
    """Make asyncio read 16 kB at a time from a socket without TLS, such as a local PostgreSQL's.

    It takes 256 kB for each read and shrinks that to fit. With glibc the gaps that this leaves grew to 75 MB.
    There is no public setting for it.
    """
    selector_events._SelectorTransport.max_size = READ_BYTES  # type: ignore[attr-defined]

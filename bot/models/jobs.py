"""The scheduler's work."""

from enum import Enum, auto
from typing import NamedTuple


class Job(Enum):
    MATCH = auto()  # the clock's move, and the live board
    TOURNAMENT = auto()
    TIDY = auto()  # the messages that are no longer live
    CHAMPIONS = auto()


class Lane(NamedTuple):
    """A lane runs one job at a time, so that a channel at its rate limit holds up no other."""

    job: Job
    channel_id: int  # for CHAMPIONS, the server's id


class Due(NamedTuple):
    """A match, a tournament or a server that the scheduler must look at."""

    at: float
    id: int
    guild_id: int
    lane: Lane

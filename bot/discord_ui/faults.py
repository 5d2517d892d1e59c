"""What Discord's errors mean for us. docs/reliability.md has the table."""

from enum import Enum, auto

import aiohttp
import discord

# Anything that a request can raise. A time-out is an OSError.
FAILURES = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError)


class Fault(Enum):
    CHANNEL_GONE = auto()
    NEEDS_NEW_MESSAGE = auto()
    TOKEN_DEAD = auto()
    ALREADY_ANSWERED = auto()
    THREAD_EXISTS = auto()
    AUTOMOD = auto()
    OUR_BUG = auto()
    REFUSED = auto()  # asking again would get the same answer
    PASSING = auto()  # worth another try later


_BY_CODE = {
    **dict.fromkeys((10003, 10004), Fault.CHANNEL_GONE),
    **dict.fromkeys((10008, 30046, 50083), Fault.NEEDS_NEW_MESSAGE),
    **dict.fromkeys((10015, 10062, 40094, 50027), Fault.TOKEN_DEAD),
    **dict.fromkeys((40005, 50006, 50035), Fault.OUR_BUG),
    40060: Fault.ALREADY_ANSWERED,
    160004: Fault.THREAD_EXISTS,
    200000: Fault.AUTOMOD,
}


def fault_of(error: Exception) -> Fault:
    if not isinstance(error, discord.HTTPException) or error.status >= 500:
        return Fault.PASSING
    return _BY_CODE.get(error.code, Fault.PASSING if error.status == 429 else Fault.REFUSED)


def describe(error: Exception) -> str:
    """For the log. A network error's own text may hold the URL, and so an interaction's token."""
    return repr(str(error)) if isinstance(error, discord.HTTPException) else type(error).__name__

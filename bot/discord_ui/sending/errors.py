"""What Discord's errors mean for us. docs/reliability.md has the table."""

from collections.abc import Awaitable, Mapping
from enum import Enum, auto

import aiohttp
import discord

# Anything that a request can raise. A time-out is an OSError.
REQUEST_ERRORS = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError)
_COOL_OFF_SECONDS = 60  # after a 429 that does not say for how long, or that came five times running


class ErrorKind(Enum):
    """Why a request failed, in the terms that decide what the bot does next."""

    CHANNEL_GONE = auto()
    NEEDS_NEW_MESSAGE = auto()
    TOKEN_DEAD = auto()
    ALREADY_ANSWERED = auto()
    THREAD_EXISTS = auto()
    MEMBER_OR_ROLE_GONE = auto()
    NEEDS_2FA = auto()  # of the bot's owner, on a server that requires it of moderators
    AUTOMOD = auto()
    NO_UPLOADS = auto()
    OUR_BUG = auto()
    REFUSED = auto()  # asking again would get the same answer
    PASSING = auto()  # worth another try later


_CODES = {
    ErrorKind.CHANNEL_GONE: (10003, 10004),
    ErrorKind.NEEDS_NEW_MESSAGE: (10008, 50083),
    ErrorKind.TOKEN_DEAD: (10015, 10062, 40094, 50027),
    ErrorKind.ALREADY_ANSWERED: (40060,),
    ErrorKind.THREAD_EXISTS: (160004,),
    ErrorKind.MEMBER_OR_ROLE_GONE: (10007, 10011, 10013),
    ErrorKind.NEEDS_2FA: (60003,),
    ErrorKind.AUTOMOD: (20031, 200000, 200001),
    ErrorKind.NO_UPLOADS: (400001,),
    ErrorKind.OUR_BUG: (40005, 50006, 50035),
}


class SendFailed(Exception):
    """A request that failed, or was not worth making. Any error from Discord has been logged already.

    After a rate limit, `retry_after` is the seconds that it has left.
    """

    def __init__(self, kind: ErrorKind, retry_after: float = 0) -> None:
        super().__init__(kind.name)
        self.kind = kind
        self.retry_after = retry_after


async def refusal_of(request: Awaitable[object]) -> ErrorKind | None:
    """Await a request, and return why Discord refused it, or None if it worked.

    A fault that is worth another try is still raised, as SendFailed.
    """
    try:
        await request
    except SendFailed as failure:
        if failure.kind is ErrorKind.PASSING:
            raise
        return failure.kind
    return None


def kind_of(error: Exception) -> ErrorKind:
    """Classify a request's error by its Discord code. Network faults, 5xx and rate limits are worth another try."""
    if not isinstance(error, discord.HTTPException) or error.status >= 500:
        return ErrorKind.PASSING
    for kind, codes in _CODES.items():
        if error.code in codes:
            return kind
    return ErrorKind.PASSING if error.status == 429 else ErrorKind.REFUSED


def retry_after_of(error: Exception) -> float:
    """Return for how many seconds a rate limit holds, or 0 if the error is not a rate limit."""
    if isinstance(error, discord.RateLimited):
        return error.retry_after
    if isinstance(error, discord.HTTPException) and error.status == 429:
        return max(retry_after_in(error.response.headers), _COOL_OFF_SECONDS)
    return 0


def retry_after_in(headers: Mapping[str, str]) -> float:
    """Return the seconds for which the headers of a 429 say to wait, or a default if they do not say."""
    try:
        return float(headers["Retry-After"])
    except (KeyError, ValueError):
        return _COOL_OFF_SECONDS


def may_be_about_files(error: Exception) -> bool:
    """Return whether an error is the server's limit on uploads, or a missing permission that may be Attach Files."""
    return isinstance(error, discord.HTTPException) and error.code in (400001, 50013)


def describe(error: Exception) -> str:
    """Return a description of an error that is safe to log.

    A network error gives only its type, since its own text may hold the URL, and so an interaction's token.
    """
    if isinstance(error, discord.HTTPException):
        return repr(str(error))
    return type(error).__name__

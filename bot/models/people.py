"""Who is playing, and where they asked."""

from dataclasses import dataclass, field
from typing import NamedTuple

from bot.languages import ENGLISH

LARGEST_ID = 2**63 - 1
# The server of DMs, groups and servers that lack the bot. It falls to shard 0, so its deadlines have one owner.
NO_SERVER = 0
TOKEN_SECONDS = 14 * 60  # Discord gives 15 minutes


class Person(NamedTuple):
    id: int
    name: str  # as last seen on this server

    @property
    def erased(self) -> bool:
        """Erasure swaps an id for a random negative one, so that opponents' games stay whole."""
        return self.id < 0


@dataclass(frozen=True)
class Token:
    """An interaction's token, which can change the message that answered it."""

    value: str = field(repr=False)
    expires_at: float
    for_original: bool = True  # or else for a follow-up

    @classmethod
    def issued(cls, value: str, at: float, *, for_original: bool = True) -> "Token":
        return cls(value, at + TOKEN_SECONDS, for_original)


@dataclass(frozen=True)
class Action:
    """One command or click."""

    id: int  # the interaction's
    guild_id: int
    channel_id: int
    person: Person
    guild_locale: str  # of public messages, unless the server's settings choose another
    own_locale: str = ENGLISH
    token: str | None = field(default=None, repr=False)
    host_id: int | None = None  # the server that it came from, if that lacks the bot

    @property
    def outside_servers(self) -> bool:
        return self.guild_id == NO_SERVER


def server_in_json(guild_id: int) -> str | None:
    return None if guild_id == NO_SERVER else str(guild_id)


def storable(text: str) -> str:
    """Without what a database refuses: NUL, and half of a surrogate pair."""
    return text.encode(errors="ignore").decode().replace("\0", "")

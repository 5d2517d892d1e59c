"""Who is playing, and where they asked."""

from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from bot.core.languages import ENGLISH

LARGEST_ID = 2**63 - 1
_DISCORD_EPOCH = 1_420_070_400
# The `guild_id` of DMs, groups and servers that lack the bot. It falls to shard 0, so its deadlines have one owner.
NO_SERVER = 0


class Avatar(NamedTuple):
    """The values from which the address of somebody's picture at Discord is built."""

    user_id: int
    hash: str
    guild_id: int | None = None  # the server, if they have this one only there


class Person(NamedTuple):
    """A Discord user as the bot knows them, or the bot itself as a player."""

    id: int
    name: str  # as last seen on this server
    username: str = ""
    avatar: Avatar | None = None
    plays_as: str | None = None  # the bot's level, which is translated and stands in for its name

    @property
    def erased(self) -> bool:
        """Return whether this person's data was erased.

        Erasure swaps an id for a random negative one, so that opponents' games stay whole.
        """
        return self.id < 0

    @property
    def joined_discord_at(self) -> float:
        """Return the Unix time at which the account was made, which is held in the high bits of its id."""
        return _DISCORD_EPOCH + (self.id >> 22) / 1000


Players: TypeAlias = tuple[Person, Person]  # the challenger first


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
    can_use_threads: bool = True  # whether the person may type in the channel's threads
    clicked_id: int | None = None  # the message whose button it is

    @property
    def outside_servers(self) -> bool:
        return self.guild_id == NO_SERVER

    @property
    def scope(self) -> int:
        """Return the scope that a transaction must hold to change things where this action was taken."""
        return scope_at(self.guild_id, self.host_id, self.channel_id)


def scope_at(guild_id: int, host_id: int | None, channel_id: int) -> int:
    """Return the id that a transaction must hold to change things in a place.

    That is the id of its server, with or without the bot, or else of the chat.
    """
    return guild_id or host_id or channel_id


def storable(text: str) -> str:
    """Return the text without what a database refuses: NUL, and half of a surrogate pair."""
    return text.encode(errors="ignore").decode().replace("\0", "")


class Erasure(NamedTuple):
    """The erasure of one person's data.

    What is only theirs is deleted. What others' records rest on stays, under an alias that is nobody's id.
    """

    user_id: int
    alias: int
    hashed_id: int  # for bans and blocks of them, which must know them again

"""Where a game or a tournament is: in a server's channel, in a thread, in private, or outside the bot's servers."""

from dataclasses import dataclass, field
from typing import ClassVar

from bot.core.people import NO_SERVER, scope_at
from bot.core.settings import Settings
from bot.core.wording import Wording


def link(guild_id: int, channel_id: int, message_id: int | None = None) -> str:
    """Return the URL of a Discord channel, or of a message in it."""
    server = "@me" if guild_id == NO_SERVER else guild_id
    channel = f"https://discord.com/channels/{server}/{channel_id}"
    return f"{channel}/{message_id}" if message_id else channel


@dataclass(frozen=True)
class Place:
    """Where a game or a tournament is. This class itself is a channel of a server that has the bot."""

    guild_id: int
    channel_id: int
    locale: str  # of its messages, unless the server's settings choose another
    settings: Settings
    parent_id: int | None = field(default=None, init=False)
    host_id: int | None = field(default=None, init=False)
    is_private: ClassVar[bool] = False

    @property
    def is_outside_servers(self) -> bool:
        return self.guild_id == NO_SERVER

    @property
    def scope(self) -> int:
        """Return the scope that a transaction must hold to change things here."""
        return scope_at(self.guild_id, self.host_id, self.channel_id)

    @property
    def has_only_tokens(self) -> bool:
        """Return whether the bot can reach its messages here only through the tokens of interactions.

        Each is then edited through the interaction that it answered, and not by its channel.
        """
        return self.is_private or self.is_outside_servers

    @property
    def words(self) -> Wording:
        """Return how messages here are worded."""
        locale = self.locale if self.is_private else self.settings.locale(self.locale)
        return Wording(locale, pictures=self.settings.pictures)

    @property
    def ping_role(self) -> int | None:
        """Return the id of the role to call for games, if any. It is never @everyone, which has the server's own id."""
        if self.settings.ping_role == self.guild_id:
            return None
        return self.settings.ping_role

    def link(self, message_id: int | None = None) -> str:
        """Return the URL of this channel, or of a message in it."""
        return link(self.host_id or self.guild_id, self.channel_id, message_id)

    def thread(self, thread_id: int) -> "Thread":
        """Return the place of a thread in this channel."""
        return Thread(self.guild_id, thread_id, self.locale, self.settings, parent_id=self.channel_id)


@dataclass(frozen=True)
class Thread(Place):
    """A thread that the bot made for a challenge."""

    parent_id: int = field()


@dataclass(frozen=True)
class Outside(Place):
    """A DM, a group, or a server that lacks the bot."""

    host_id: int | None = None  # the id of the server, if it is one


@dataclass(frozen=True)
class Private(Place):
    """A place that only one person sees, in their own language, so that it is in no channel's way."""

    host_id: int | None = None
    is_private = True


def place_of(
    guild_id: int,
    channel_id: int,
    locale: str,
    settings: Settings,
    *,
    parent_id: int | None = None,
    host_id: int | None = None,
    private: bool = False,
) -> Place:
    """Build the kind of `Place` that these values describe."""
    if private:
        return Private(guild_id, channel_id, locale, settings, host_id=host_id)
    if guild_id == NO_SERVER:
        return Outside(guild_id, channel_id, locale, settings, host_id=host_id)
    if parent_id:
        return Thread(guild_id, channel_id, locale, settings, parent_id=parent_id)
    return Place(guild_id, channel_id, locale, settings)

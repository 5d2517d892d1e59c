"""Where a game or a tournament is: in a server's channel, in a thread, in private, or outside the bot's servers."""

from dataclasses import dataclass, field
from typing import ClassVar

from bot.core.people import NO_SERVER, scope_at
from bot.core.settings import Settings
from bot.core.wording import Wording


def link(guild_id: int, channel_id: int, message_id: int | None = None) -> str:
    server = "@me" if guild_id == NO_SERVER else guild_id
    channel = f"https://discord.com/channels/{server}/{channel_id}"
    return f"{channel}/{message_id}" if message_id else channel


@dataclass(frozen=True)
class Place:
    """A channel of a server that has the bot."""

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
        return scope_at(self.guild_id, self.host_id, self.channel_id)

    @property
    def has_only_tokens(self) -> bool:
        """The bot cannot reach its messages by channel, but only through the interactions that they answered."""
        return self.is_private or self.is_outside_servers

    @property
    def words(self) -> Wording:
        locale = self.locale if self.is_private else self.settings.locale(self.locale)
        return Wording(locale, pictures=self.settings.pictures)

    @property
    def ping_role(self) -> int | None:
        """Never @everyone, which has the server's own id."""
        return self.settings.ping_role if self.settings.ping_role != self.guild_id else None

    def link(self, message_id: int | None = None) -> str:
        return link(self.host_id or self.guild_id, self.channel_id, message_id)

    def thread(self, thread_id: int) -> "Thread":
        return Thread(self.guild_id, thread_id, self.locale, self.settings, parent_id=self.channel_id)


@dataclass(frozen=True)
class Thread(Place):
    """One that the bot made for a challenge."""

    parent_id: int = field()


@dataclass(frozen=True)
class Outside(Place):
    """A DM, a group, or a server that lacks the bot."""

    host_id: int | None = None  # that server


@dataclass(frozen=True)
class Private(Place):
    """Only one person sees it, in their own language, and it is in no channel's way."""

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
    if private:
        return Private(guild_id, channel_id, locale, settings, host_id=host_id)
    if guild_id == NO_SERVER:
        return Outside(guild_id, channel_id, locale, settings, host_id=host_id)
    if parent_id:
        return Thread(guild_id, channel_id, locale, settings, parent_id=parent_id)
    return Place(guild_id, channel_id, locale, settings)

"""What the commands of a game need to know of a tournament, or of anything else that deals games in a channel."""

from abc import abstractmethod

from bot.core.people import Action
from bot.core.post import Post
from bot.core.questions import Question
from bot.core.wording import LazyText, Wording
from bot.discord_ui.live.source import LiveMessageSource
from bot.games.model.match import Match
from bot.storage.database import Reader, Transaction


class ChannelTournament(LiveMessageSource):
    """A feature subclasses this, and gives a channel's from its `tournaments_in`."""

    @abstractmethod
    def has_game(self, match: Match) -> bool: ...

    @abstractmethod
    def has_signed_up(self, user_id: int) -> bool:
        """Return whether they have entered it, and it has not started."""

    @abstractmethod
    def own_copy(self, words: Wording, user_id: int) -> Post:
        """Return its message as `/status` shows it to this person."""

    @abstractmethod
    def resign_option(self) -> Question:
        """Return the question for somebody who is between games, and wants to leave."""

    @abstractmethod
    def cost_of_calling_off(self, words: Wording) -> str:
        """Say what would be lost, for the question."""

    @abstractmethod
    async def call_off(self, tx: Transaction) -> None: ...

    @abstractmethod
    def summary(self, words: Wording, link: str) -> str:
        """In a line, for `/play`."""

    @abstractmethod
    def summary_row(self, user_id: int, link: str) -> LazyText | None:
        """What stands in for the summary, for somebody who is in it."""

    @abstractmethod
    async def try_again(self, tx: Transaction) -> None:
        """Discord has refused its posts, but somebody has just asked after it."""


async def tournaments_to_show_in(db: Reader, channel_id: int) -> list[ChannelTournament]:
    """Those that are on, or else one whose end the bot could not post."""
    return [tournament for feature in db.features for tournament in await feature.tournaments_in(db, channel_id) or ()]


async def tournaments_awaited_by(db: Reader, action: Action) -> list[ChannelTournament]:
    """Return those under way on this server in which the caller waits for their next game."""
    return [tournament for feature in db.features for tournament in await feature.tournaments_awaited(db, action) or ()]


async def tournaments_on_in(db: Reader, channel_id: int) -> list[ChannelTournament]:
    return [tournament for tournament in await tournaments_to_show_in(db, channel_id) if not tournament.is_over]

"""The hooks by which features hear of games, and answer the questions that the commands of a game ask."""

from abc import abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from bot.core.context import nothing
from bot.core.people import Action
from bot.core.post import Post
from bot.core.questions import Question
from bot.core.wording import LazyText, Wording
from bot.discord_ui.live.source import LiveMessageSource
from bot.games.model.challenge import Challenge
from bot.games.model.match import Match
from bot.games.model.visible import MatchView
from bot.storage.database import Reader, Transaction


class ChannelTournament(LiveMessageSource):
    """A tournament, as far as the commands of a game need to know it. Its feature subclasses this."""

    @abstractmethod
    def has_game(self, match: Match) -> bool:
        """Return whether the match is one of this tournament's games."""

    @abstractmethod
    def has_signed_up(self, user_id: int) -> bool:
        """Return whether this person has entered the tournament, and it has not started."""

    @abstractmethod
    def own_copy(self, words: Wording, user_id: int) -> Post:
        """Return the tournament's message as `/status` shows it to this person."""

    @abstractmethod
    def resign_option(self) -> Question:
        """Return the question that `/resign` asks of somebody who is between games, before they leave."""

    @abstractmethod
    def cost_of_calling_off(self, words: Wording) -> str:
        """Say what calling the tournament off would lose, for the question that `/end` asks."""

    @abstractmethod
    async def call_off(self, tx: Transaction) -> None:
        """Call the tournament off, once a moderator has confirmed `/end`."""

    @abstractmethod
    def summary(self, words: Wording, link: str) -> str:
        """Describe the tournament in one line, for `/play`."""

    @abstractmethod
    def summary_row(self, user_id: int, link: str) -> LazyText | None:
        """Return this person's own line in place of the summary, or None if they have no part in the tournament."""

    @abstractmethod
    async def try_again(self, tx: Transaction) -> None:
        """Try the tournament's posts again after Discord has refused them, since somebody has just asked about it."""


@dataclass(frozen=True, kw_only=True)
class GameHooks:
    """The hooks that games call. One that takes a `Transaction` runs inside the one that caused it."""

    # A challenge to anyone has been saved, and has to wait for an opponent.
    on_challenge_to_anyone: Callable[[Transaction, Challenge], Awaitable[None]] = nothing
    # A game has ended, or been called off or imported, and is about to be saved. Return it if you add to its result.
    on_game_finished: Callable[[Transaction, Match], Awaitable[Match | None]] = nothing
    # A game is being imported. Raise RecordError to refuse it.
    on_game_imported: Callable[[Transaction, Match], Awaitable[None]] = nothing

    # Given a server's id and two people's, return whether their games are unranked just now. They are not told why.
    keeps_unranked: Callable[[Reader, int, tuple[int, int]], Awaitable[bool | None]] = nothing
    # Return a line to put above this board.
    board_heading: Callable[[Reader, MatchView], Awaitable[LazyText | None]] = nothing
    # Return lines to add to the caller's own games, in `/games` and `/play`.
    summary_rows: Callable[[Reader, Action], Awaitable[Sequence[LazyText] | None]] = nothing

    # Given a channel's id, return its tournaments that are on, or else one whose end the bot could not post.
    tournaments_in: Callable[[Reader, int], Awaitable[Sequence[ChannelTournament] | None]] = nothing
    # Return the tournaments on this server in which the caller waits for their next game.
    tournaments_awaited: Callable[[Reader, Action], Awaitable[Sequence[ChannelTournament] | None]] = nothing

    # Given a server's id and a channel's, return the ids of what is open there and cannot be read.
    unreadable_in: Callable[[Reader, int, int], Awaitable[Sequence[int] | None]] = nothing
    # Delete what has this id, if it is the feature's. `/end` calls it for something that cannot be read.
    remove_unreadable: Callable[[Transaction, int], Awaitable[None]] = nothing


async def tournaments_to_show_in(db: Reader, channel_id: int) -> list[ChannelTournament]:
    """Return the channel's tournaments that are on, or else one whose end the bot could not post."""
    tournaments: list[ChannelTournament] = []
    for feature in db.features_with(GameHooks):
        tournaments += await feature.tournaments_in(db, channel_id) or ()
    return tournaments


async def tournaments_on_in(db: Reader, channel_id: int) -> list[ChannelTournament]:
    """Return the channel's tournaments that are not over."""
    return [tournament for tournament in await tournaments_to_show_in(db, channel_id) if not tournament.is_over]


async def tournaments_awaited_by(db: Reader, action: Action) -> list[ChannelTournament]:
    """Return the tournaments on this server in which the caller waits for their next game."""
    tournaments: list[ChannelTournament] = []
    for feature in db.features_with(GameHooks):
        tournaments += await feature.tournaments_awaited(db, action) or ()
    return tournaments

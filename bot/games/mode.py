"""A way to play. Each is a class in `modes/`, and mypy finds whatever one leaves out."""

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeAlias

from bot.core.post import Button, Picture, Post
from bot.core.wording import Wording
from bot.games.play import Choices, Play
from engine.cards import Deck, Decks, Seat
from engine.game import Game
from engine.opponents import Level
from engine.record import Record, TacticsRecord
from engine.tactics import Reserve

if TYPE_CHECKING:
    from bot.games.visible import MatchView

GameRecord: TypeAlias = Record | TacticsRecord


class Ranking(Enum):
    """A ranked game counts for one thing only."""

    STANDINGS = auto()
    RATING = auto()


class Table(NamedTuple):
    """What a mode puts on the board of a game in play."""

    headline: str | None  # None until something has happened
    picture: Picture
    cards: str | None = None  # as text, for a board without its picture
    shows_last_round: bool = False  # or else the round to come
    warning: str | None = None


class Mode(Protocol):
    key: str  # stored, and typed as an option
    name: str
    label: str | None  # its name in titles and lists, unless it goes without saying
    ranking: Ranking
    usual_round_limit: int | None
    record_format: int
    has_levels: bool  # at which the bot plays it
    has_review: bool
    leads_to: str | None  # the key of the mode to suggest after a few games
    has_choices: bool  # so a result says something of the players only if they made them
    shows_hands: bool  # from the deal on, so leaving before the first round could dodge a bad one

    def __hash__(self) -> int:
        return hash(self.key)

    # The moves.

    def must_choose(self, game: Game, seat: Seat) -> bool:
        """Whether this seat's move is a card to keep, and not a plain flip."""

    def choices(self, play: Play, by_hand: Mapping[Seat, Reserve], level: Level | None) -> Choices | None:
        """Both seats' for the next round. The bot makes those that are missing."""

    def record(self, common: Record, choices: Sequence[Choices]) -> GameRecord: ...

    # What may be seen.

    def chance(self, game: Game) -> float:
        """Seat 0's, judged by what everybody has seen."""

    def open_hands(self, game: Game) -> Decks:
        """The cards that everybody sees before a round."""

    def flipped_cards(self, game: Game, seat: Seat) -> Deck:
        """The cards that everybody sees once this seat has moved, and the other has not."""

    # The words.

    on_auto: str  # for a player whose time ran out
    how_to_take_over: str  # from Auto
    introduction: str | None  # in a challenge
    in_short: str | None  # in Details

    # The board.

    has_own_rows: bool  # of buttons. If not, Auto and Details stand beside its own

    def table(self, words: Wording, match: "MatchView") -> Table: ...

    def prompt(self, words: Wording, match: "MatchView", awaited: str | None) -> str:
        """Say what the awaited player is to press, or with None, both."""

    def buttons(self, words: Wording, match: "MatchView") -> list[Button]: ...

    def interlude_seconds(self, game: Game) -> float:
        """Return for how long the board gives way after a war that has led to this game. It may be 0."""

    def interlude(self, words: Wording, match: "MatchView", buttons: Sequence[Button]) -> Post:
        """Return what is shown meanwhile. `buttons` are those of a board in play."""


def titled(words: Wording, title: str, mode: Mode) -> str:
    return f"{title} · {words.say(mode.label)}" if mode.label else title

"""The ways to play: each one's rules and names. `boards/modes.py` has how each looks.

A new mode is a class here and a place in `MODES`, and the same there. mypy names whatever it leaves out.
"""

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from typing import Protocol, TypeAlias

from bot.core.languages import translatable
from bot.core.refusals import BAD_OPTION, Refusal
from bot.core.settings import Settings
from bot.core.wording import Wording
from bot.games.model.play import Choice, Choices, Play, reserves_of
from engine import tactics
from engine.cards import Deck, Decks, Seat
from engine.game import Game
from engine.odds import chance
from engine.opponents import Level, auto_choice, choose
from engine.record import CLASSIC_FORMAT, TACTICS_FORMAT, Record, TacticsRecord
from engine.tactics import TACTICS_ROUNDS, Reserve
from engine.tactics_odds import tactics_chance

GameRecord: TypeAlias = Record | TacticsRecord


class Ranking(Enum):
    """What a mode's ranked games count for. Each counts for one thing only."""

    STANDINGS = auto()
    RATING = auto()


class Mode(Protocol):
    """The rules and names that differ from one way of playing to another."""

    key: str  # stored, and typed as an option
    name: str
    label: str | None  # its name in titles and lists, unless it goes without saying
    ranking: Ranking
    usual_round_limit: int | None
    record_format: int
    has_levels: bool  # whether the bot plays it at several levels
    has_review: bool
    leads_to: str | None  # the key of the mode to suggest after a few games
    has_choices: bool  # if so, a result says something of the players only if they made the choices
    shows_hands: bool  # if so, leaving before the first round could dodge a bad hand

    def __hash__(self) -> int:
        return hash(self.key)

    # The moves.

    def must_choose(self, game: Game, seat: Seat) -> bool:
        """Return whether this seat's move is a card to keep back, and not a plain flip."""

    def choices(self, play: Play, by_hand: Mapping[Seat, Reserve], level: Level | None) -> Choices | None:
        """Return both seats' choices for the next round, or None in a mode that has none.

        `by_hand` has those that players made. The bot makes the rest.
        """

    def record(self, common: Record, choices: Sequence[Choices]) -> GameRecord:
        """Return a game's record in this mode's format, given the part that all modes share."""

    # What may be seen.

    def chance(self, game: Game) -> float:
        """Return seat 0's chance of winning, judged by what everybody has seen."""

    def open_hands(self, game: Game) -> Decks:
        """Return the cards of each seat that everybody sees before a round."""

    def flipped_cards(self, game: Game, seat: Seat) -> Deck:
        """Return the cards that everybody sees once this seat has moved, and the other has not."""


class Classic(Mode):
    """The published rules, in which the deal alone decides."""

    key = "classic"
    name = translatable("Classic")
    label = None
    ranking = Ranking.STANDINGS
    usual_round_limit = None
    record_format = CLASSIC_FORMAT
    has_levels = False
    has_review = False
    leads_to = "tactics"
    has_choices = False
    shows_hands = False

    def must_choose(self, game: Game, seat: Seat) -> bool:
        """Return False, since a move in Classic is always a plain flip."""
        return False

    def choices(self, play: Play, by_hand: Mapping[Seat, Reserve], level: Level | None) -> None:
        """Return None, since nobody chooses anything in Classic."""
        return

    def record(self, common: Record, choices: Sequence[Choices]) -> Record:
        """Return the game's record, to which Classic adds nothing."""
        return common

    def chance(self, game: Game) -> float:
        """Return seat 0's chance of winning from here, judged by the cards that have been shown."""
        return chance(game)

    def open_hands(self, game: Game) -> Decks:
        """Return no cards, since both decks stay face down until a flip."""
        return (), ()

    def flipped_cards(self, game: Game, seat: Seat) -> Deck:
        """Return the three cards that this seat flips, which everybody sees at once."""
        return game.opening(seat)


class Tactics(Mode):
    """The mode in which both hands are open, and each round both players keep one card back in secret."""

    key = "tactics"
    name = translatable("Tactics")
    label = name
    ranking = Ranking.RATING
    usual_round_limit = TACTICS_ROUNDS
    record_format = TACTICS_FORMAT
    has_levels = True
    has_review = True
    leads_to = None
    has_choices = True
    shows_hands = True

    def must_choose(self, game: Game, seat: Seat) -> bool:
        """Return whether this seat has to pick a card to keep back, which takes four cards."""
        return tactics.has_choice(game, seat)

    def choices(self, play: Play, by_hand: Mapping[Seat, Reserve], level: Level | None) -> Choices:
        """Return both seats' choices. The bot makes those not in `by_hand`: its own at `level`, others as Auto does."""
        seed = play.secret or str(play.dealt)  # either is as secret as the decks, so nobody can work a choice out

        def choice_of(seat: Seat) -> Choice:
            if seat in by_hand:
                return Choice(by_hand[seat])
            if level and seat == 1:
                return Choice(choose(level, play.game, seat, seed), by_hand=False)
            return Choice(auto_choice(play.game, seat, seed), by_hand=False)

        return choice_of(0), choice_of(1)

    def record(self, common: Record, choices: Sequence[Choices]) -> TacticsRecord:
        """Return the game's record, with the cards that both seats kept back in each round."""
        return TacticsRecord(**common._asdict(), reserves=tuple(map(reserves_of, choices)))

    def chance(self, game: Game) -> float:
        """Return seat 0's chance of winning from here, judged by the open hands and the cards that have been shown."""
        return tactics_chance(game)

    def open_hands(self, game: Game) -> Decks:
        """Return both seats' top four cards, which everybody sees."""
        return tactics.hand(game, 0), tactics.hand(game, 1)

    def flipped_cards(self, game: Game, seat: Seat) -> Deck:
        """Return no cards, since those flipped would give away which one the seat kept."""
        return ()


CLASSIC: Mode = Classic()
TACTICS: Mode = Tactics()
MODES: dict[str, Mode] = {mode.key: mode for mode in (CLASSIC, TACTICS)}
MODE_NAMES = {key: mode.name for key, mode in MODES.items()}


def mode_named(key: str) -> Mode:
    """Return the mode with the key that an option or a button gave, or raise Refusal if there is none."""
    if key not in MODES:
        raise Refusal(BAD_OPTION)
    return MODES[key]


def usual_mode(settings: Settings) -> Mode:
    """Return the mode that a server plays unless another is asked for."""
    return MODES.get(settings.mode, CLASSIC)


def mode_of(record: GameRecord) -> Mode:
    """Return the mode of a recorded game. A record that names none is of Classic."""
    return MODES[record.to_json().get("mode", CLASSIC.key)]


def title_with_mode(words: Wording, title: str, mode: Mode) -> str:
    """Return the title with the mode's label after it, if the mode has one."""
    if not mode.label:
        return title
    return f"{title} · {words.say(mode.label)}"

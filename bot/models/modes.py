"""The two ways to play, and all that sets them apart."""

from enum import StrEnum

from engine import Game, Record, TacticsRecord, chance, hand, tactics_chance
from engine.cards import Decks, Seat
from engine.record import FORMAT
from engine.tactics import TACTICS_ROUNDS, has_choice
from engine.tactics_record import FORMAT as TACTICS_FORMAT


class Mode(StrEnum):
    CLASSIC = "classic"
    TACTICS = "tactics"

    @classmethod
    def of(cls, record: Record | TacticsRecord) -> "Mode":
        return cls.TACTICS if isinstance(record, TacticsRecord) else cls.CLASSIC

    @property
    def has_choices(self) -> bool:
        """Without choices the deal alone decides, so there is no skill to rate or to review."""
        return self is Mode.TACTICS

    @property
    def record_format(self) -> int:
        return TACTICS_FORMAT if self.has_choices else FORMAT

    def round_limit(self, agreed: int | None) -> int | None:
        return agreed or (TACTICS_ROUNDS if self.has_choices else None)

    def chance(self, game: Game) -> float:
        return tactics_chance(game) if self.has_choices else chance(game)

    def open_hands(self, game: Game) -> Decks:
        """The cards that everybody sees before a round."""
        return (hand(game, 0), hand(game, 1)) if self.has_choices and not game.outcome else ((), ())

    def asks_for_choice(self, game: Game, seat: Seat) -> bool:
        return self.has_choices and has_choice(game, seat)

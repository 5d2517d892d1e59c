"""A game looked back on. It holds only what its rounds have shown."""

from functools import lru_cache
from typing import NamedTuple

from bot.models.modes import Mode
from bot.models.play import NOTHING_KEPT, Kept, kept_cards
from engine import Ending, Outcome, Record, Round, TacticsRecord
from engine.cards import Seat
from engine.record import Replay

_WELL_BEHIND = 0.45


class Story(NamedTuple):
    rounds: tuple[Round, ...]
    chances: tuple[float, ...]  # seat 0's: as dealt, then after each round
    outcome: Outcome | None
    kept: tuple[Kept, ...]  # in each round

    @classmethod
    def of(cls, replay: Replay, mode: Mode = Mode.CLASSIC) -> "Story":
        chances = tuple(map(mode.chance, replay.games))
        return cls(replay.rounds, chances, replay.outcome, kept=(NOTHING_KEPT,) * len(replay.rounds))

    @property
    def victor(self) -> Seat | None:
        """Who won by the cards. A resignation is a win, but no feat."""
        return self.outcome.winner if self.outcome and self.outcome.ending is not Ending.RESIGNED else None

    @property
    def casualties(self) -> int:
        return sum(len(played.casualties) for played in self.rounds)

    @property
    def bloodiest(self) -> Round | None:
        return max((each for each in self.rounds if each.casualties), key=_fallen, default=None)

    @property
    def turning_point(self) -> int | None:
        """The round that raised the winner's chance the most."""
        if self.victor is None or not self.rounds:
            return None
        chances = self.chances_of(self.victor)
        return max(range(1, len(chances)), key=lambda number: chances[number] - chances[number - 1])

    def chances_of(self, seat: Seat) -> tuple[float, ...]:
        return tuple(1 - each for each in self.chances) if seat else self.chances

    def comeback(self, seat: Seat) -> float | None:
        """The lowest chance from which this seat won, if it won after being well behind."""
        lowest = min(self.chances_of(seat))
        return lowest if self.victor == seat and lowest < _WELL_BEHIND else None

    def wars_won(self, seat: Seat) -> int:
        return sum(played.wars_won(seat) for played in self.rounds)


@lru_cache(maxsize=64)  # a result is booked, then shown a moment later
def story_of(record: Record | TacticsRecord) -> Story:
    replay = record.play()
    if isinstance(record, Record):
        return Story.of(replay)
    kept = (kept_cards(game.decks, reserves) for game, reserves in zip(replay.games, record.reserves, strict=False))
    return Story.of(replay, Mode.TACTICS)._replace(kept=tuple(kept))


def _fallen(played: Round) -> int:
    return len(played.casualties)

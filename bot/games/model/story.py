"""A game looked back on: the story that its rounds tell, and the review of a player's choices."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from bot.games.model.match import Match
from bot.games.model.modes import GameRecord, Mode
from bot.games.model.play import NOTHING_KEPT, Choices, Kept, kept_cards, reserves_of
from engine.cards import Seat
from engine.game import Ending, Outcome
from engine.measures import CHANCE, LEAD
from engine.opponents import Level
from engine.record import Replay, TacticsRecord
from engine.review import GameReview, review_game
from engine.round import Round


class Story(NamedTuple):
    rounds: tuple[Round, ...]
    chances: tuple[float, ...]  # seat 0's: as dealt, then after each round
    outcome: Outcome | None
    kept: tuple[Kept, ...]  # in each round

    @classmethod
    def of(cls, replay: Replay, mode: Mode, choices: Sequence[Choices] = ()) -> "Story":
        kept = [kept_cards(game.decks, reserves_of(each)) for game, each in zip(replay.games, choices, strict=False)]
        chances = tuple(map(mode.chance, replay.games))
        return cls(replay.rounds, chances, replay.outcome, tuple(kept or [NOTHING_KEPT] * len(replay.rounds)))

    @property
    def victor(self) -> Seat | None:
        """Who won by the cards, and not by a resignation."""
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

    def wars_won(self, seat: Seat) -> int:
        return sum(played.wars_won(seat) for played in self.rounds)


def story_of(match: Match) -> Story:
    return _story_of(match.record, match.terms.mode, match.play.choices)


@lru_cache(maxsize=64)  # a result is booked, then shown a moment later
def _story_of(record: GameRecord, mode: Mode, choices: tuple[Choices, ...]) -> Story:
    return Story.of(record.play(), mode, choices)


def _fallen(played: Round) -> int:
    return len(played.casualties)


class Review(NamedTuple):
    match_id: int
    seat: Seat
    against: Level | None
    in_cards: bool  # as the daily deal is scored; any other game is counted in points of winning chance
    game: GameReview


def review(match: Match, seat: Seat) -> Review:
    """Raises ValueError for a mode that has no choices."""
    record = match.record
    if not isinstance(record, TacticsRecord):
        raise ValueError("only a game of Tactics has a review")
    in_cards = match.origin.day is not None
    on_auto = match.play.rounds_on_auto(seat)
    game = review_game(record, seat, match.terms.level, LEAD if in_cards else CHANCE, on_auto)
    return Review(match.id, seat, match.terms.level, in_cards, game)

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
    """The course of a game. It holds only what the rounds have shown."""

    rounds: tuple[Round, ...]
    chances: tuple[float, ...]  # seat 0's: as dealt, then after each round
    outcome: Outcome | None
    kept: tuple[Kept, ...]  # in each round

    @classmethod
    def of(cls, replay: Replay, mode: Mode, choices: Sequence[Choices] = ()) -> "Story":
        """Return the story of a replayed game, with the chance of winning worked out at every step."""
        kept = [
            kept_cards(game.decks, reserves_of(round_choices))
            for game, round_choices in zip(replay.games, choices, strict=False)
        ]
        if not kept:
            kept = [NOTHING_KEPT] * len(replay.rounds)
        chances = tuple(map(mode.chance, replay.games))
        return cls(replay.rounds, chances, replay.outcome, tuple(kept))

    @property
    def victor(self) -> Seat | None:
        """Return the seat that won by the cards, or None if nobody won or the loser resigned."""
        if not self.outcome or self.outcome.ending is Ending.RESIGNED:
            return None
        return self.outcome.winner

    @property
    def casualties(self) -> int:
        """Return how many cards fell in the whole game."""
        return sum(len(played.casualties) for played in self.rounds)

    @property
    def bloodiest(self) -> Round | None:
        """Return the round with the most casualties, or None if there were none."""
        with_casualties = (played for played in self.rounds if played.casualties)
        return max(with_casualties, key=lambda played: len(played.casualties), default=None)

    @property
    def turning_point(self) -> int | None:
        """Return the number of the round that raised the victor's chance the most, or None if there is no victor."""
        if self.victor is None or not self.rounds:
            return None
        chances = self.chances_of(self.victor)
        return max(range(1, len(chances)), key=lambda number: chances[number] - chances[number - 1])

    def chances_of(self, seat: Seat) -> tuple[float, ...]:
        """Return this seat's chance of winning as dealt, and then after each round."""
        if seat == 0:
            return self.chances
        return tuple(1 - chance for chance in self.chances)

    def wars_won(self, seat: Seat) -> int:
        return sum(played.wars_won(seat) for played in self.rounds)


def story_of(match: Match) -> Story:
    """Return a match's story, by replaying it from the deal."""
    return _story_of(match.record, match.terms.mode, match.play.choices)


@lru_cache(maxsize=64)  # the finish hooks ask for a game's story, and it is shown a moment later
def _story_of(record: GameRecord, mode: Mode, choices: tuple[Choices, ...]) -> Story:
    return Story.of(record.play(), mode, choices)


class Review(NamedTuple):
    """How well one player chose in a finished game of Tactics."""

    match_id: int
    seat: Seat
    against: Level | None
    in_cards: bool  # as the daily deal is scored; any other game is counted in points of winning chance
    game: GameReview


def review(match: Match, seat: Seat) -> Review:
    """Judge this seat's own choices in a finished match. Raise ValueError for a mode that has no choices."""
    record = match.record
    if not isinstance(record, TacticsRecord):
        raise ValueError("only a game of Tactics has a review")
    in_cards = match.origin.day is not None
    on_auto = match.play.rounds_on_auto(seat)
    measure = LEAD if in_cards else CHANCE
    game = review_game(record, seat, match.terms.level, measure, on_auto)
    return Review(match.id, seat, match.terms.level, in_cards, game)

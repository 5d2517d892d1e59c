"""How well one player chose in a finished game of Tactics."""

from typing import NamedTuple

from bot.games.model.match import Match
from engine.cards import Seat
from engine.measures import CHANCE, LEAD
from engine.opponents import Level
from engine.record import TacticsRecord
from engine.review import GameReview, review_game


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

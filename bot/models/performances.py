"""A finished match as one of its players' careers takes it."""

from bot.models.achievements import Arena, Performance
from bot.models.match import Match
from bot.models.ranking import RANKED_FROM_ROUNDS
from bot.models.story import story_of
from engine.cards import Seat


def performance(match: Match, seat: Seat) -> Performance | None:
    """None if the game adds nothing to that player's career."""
    if match.players[seat].erased or not match.score_for(seat).games:
        return None
    if match.practice and not (seat == 0 and _is_a_real_test(match)):
        return None
    arena = Arena.BOT if match.practice else Arena.PEOPLE
    return Performance(story_of(match.record), seat, arena=arena, mode=match.mode, level=match.level)


def _is_a_real_test(match: Match) -> bool:
    all_by_hand = all(own.by_hand for own, _ in match.play.choices)
    return match.level is not None and all_by_hand and (match.round_limit or 0) >= RANKED_FROM_ROUNDS

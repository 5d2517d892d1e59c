"""A player's record on one server."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.core.people import Person
from bot.features.rankings.ratings import Rated
from bot.games.model.achievements import CATALOGUE, Achievement, AchievementScope, Performance, StatsNote, newly_earned
from bot.games.model.match import Match
from bot.games.model.origin import RANKED_FROM_ROUNDS
from bot.games.model.result import EDITION, Credit, Score
from bot.games.model.story import story_of
from engine.cards import Seat


class Career(NamedTuple):
    """Every finished game against a person, ranked or not. One against the bot adds only what it earns."""

    score: Score = Score()
    streak: int = 0
    best_streak: int = 0
    wars_won: int = 0
    casualties: int = 0
    comeback: float | None = None
    last_game_at: float = 0.0
    achievements: tuple[str, ...] = ()  # in the order earned
    catalogue: str = CATALOGUE

    def after(self, me: Performance, credit: Credit, at: float) -> "Career":
        """With one more game that counts for this player."""
        story, seat = me.story, me.seat
        assert story.outcome
        result = Score.of_game(story.outcome.winner, seat)
        streak = self.streak if result.wins else 0
        earned: tuple[str, ...] = ()
        if credit is Credit.FULL:
            streak += result.wins
            earned = newly_earned(me._replace(streak=streak), self.achievements)
        career = self._replace(achievements=self.achievements + earned, last_game_at=at)
        if me.scope is not AchievementScope.PEOPLE:
            return career
        comebacks = (each for each in (self.comeback, me.comeback) if each is not None)
        return career._replace(
            score=self.score.plus(result),
            streak=streak,
            best_streak=max(self.best_streak, streak),
            wars_won=self.wars_won + story.wars_won(seat),
            casualties=self.casualties + story.casualties,
            comeback=min(comebacks, default=None),
        )

    def earned_since(self, before: "Career") -> tuple[str, ...]:
        return self.achievements[len(before.achievements) :]


def performance(match: Match, seat: Seat) -> Performance | None:
    """None if the game adds nothing to that player's career."""
    if match.players[seat].erased or not match.score_for(seat).games:
        return None
    if match.origin.is_against_bot and not (seat == 0 and _is_a_real_test(match)):
        return None
    scope = AchievementScope.BOT if match.origin.is_against_bot else AchievementScope.PEOPLE
    me = Performance(
        story_of(match),
        seat,
        scope=scope,
        mode=match.terms.mode.key,
        level=match.terms.level,
        moved=match.seats[seat].moved,
    )
    if match.result and match.result.edition < EDITION:  # it keeps what it earned at the time
        return me._replace(resignation_is_a_win=False)
    return me._replace(rounds_on_auto=match.play.rounds_on_auto(seat))


def _is_a_real_test(match: Match) -> bool:
    all_by_hand = not match.play.rounds_on_auto(0)
    return match.terms.level is not None and all_by_hand and (match.terms.round_limit or 0) >= RANKED_FROM_ROUNDS


class Stats(NamedTuple):
    """All that `/stats` tells of one player."""

    player: Person
    career: Career
    ranked: Score
    caller: Person
    against_caller: Score
    rated: Rated | None = None
    notes: Sequence[StatsNote] = ()  # from other features

    def streaks_in(self, scope: AchievementScope) -> tuple[int, int]:
        """The current one and the best."""
        for note in self.notes:
            if note.scope is scope:
                return note.streaks
        return (self.career.streak, self.career.best_streak) if scope is AchievementScope.PEOPLE else (0, 0)

    def has_earned(self, achievement: Achievement) -> bool:
        """The daily deal is the same everywhere, so what it earns is in no server's career."""
        if achievement.scope is AchievementScope.DAILY:
            return self.streaks_in(AchievementScope.DAILY)[1] >= achievement.streak
        return achievement.key in self.career.achievements

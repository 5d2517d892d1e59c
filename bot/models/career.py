"""A player's record on one server."""

from typing import NamedTuple

from bot.models.achievements import CATALOGUE, Arena, Performance, newly_earned
from bot.models.credit import Credit
from engine.cards import Seat


class Score(NamedTuple):
    wins: int = 0
    losses: int = 0
    draws: int = 0

    @classmethod
    def of_game(cls, winner: Seat | None, seat: Seat) -> "Score":
        if winner is None:
            return cls(draws=1)
        return cls(wins=1) if winner == seat else cls(losses=1)

    @property
    def games(self) -> int:
        return self.wins + self.losses + self.draws

    @property
    def for_ranking(self) -> tuple[int, int]:
        """Players who are level in these share a place."""
        return self.wins, self.losses

    def plus(self, more: "Score") -> "Score":
        return Score(self.wins + more.wins, self.losses + more.losses, self.draws + more.draws)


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
        if me.arena is not Arena.PEOPLE:
            return career
        comebacks = (each for each in (self.comeback, story.comeback(seat)) if each is not None)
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

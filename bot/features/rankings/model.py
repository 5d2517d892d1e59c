"""The values of the rankings: what the leaderboards hold, and a player's career on one server."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.core.paging import Page
from bot.core.people import Person
from bot.core.periods import Period
from bot.features.rankings.ratings import Rated
from bot.games.model.achievements import CATALOGUE, Achievement, AchievementScope, Performance, StatsNote, newly_earned
from bot.games.model.match import Match
from bot.games.model.modes import Mode
from bot.games.model.origin import RANKED_FROM_ROUNDS
from bot.games.model.result import EDITION, Credit, Score
from bot.games.model.story import story_of
from engine.cards import Seat


class Standing(NamedTuple):
    """One player's row of a table of wins."""

    place: int  # those who are level share one
    player: Person
    score: Score
    beaten: int  # different opponents


class Table(NamedTuple):
    """The name of one table of wins, by its server, period and mode, and the rule that it is ranked by."""

    guild_id: int
    period: int  # from `Period.key`
    mode: str  # its key
    by_people: bool = True  # different people beaten come before wins, except in months that ended before that rule

    @classmethod
    def current(cls, guild_id: int, period: Period, mode: Mode, now: float) -> "Table":
        """Return a server's table for this mode and for the present week, the present month or all time."""
        return cls(guild_id, period.key(now), mode.key)

    def rank(self, standing: Standing) -> tuple[int, int, int]:
        """Return the key that orders this table's standings. The higher is the better, and equals share a place."""
        beaten = standing.beaten if self.by_people else 0
        return beaten, standing.score.wins, -standing.score.losses

    def wins_to_reach(self, own: Standing, ahead: Standing) -> int:
        """Return how many wins, each over a new opponent, would bring `own` level with `ahead` or past it."""
        wins = 0
        while self.rank(own) < self.rank(ahead):
            own = own._replace(score=own.score.plus(Score(wins=1)), beaten=own.beaten + 1)
            wins += 1
        return wins


class Season(NamedTuple):
    """A month that has ended, and who led its table."""

    table: Table
    champions: list[Standing]  # the first few, if many are level
    more_champions: int = 0


class Leaderboard(NamedTuple):
    """All that `/leaderboard` shows of a table of wins."""

    mode: Mode
    period: Period
    ends_at: float
    page: Page[Standing]
    caller: Person
    own: Standing | None = None  # the caller's
    wins_to_move_up: int | None = None
    seasons: Sequence[Season] = ()  # the latest first
    caller_is_banned: bool = False


class RatingBoard(NamedTuple):
    """All that `/leaderboard` shows of a server's ratings."""

    mode: Mode
    page: Page[Rated]
    caller: Person
    own: Rated | None = None  # the caller's
    points_to_move_up: int | None = None


class Career(NamedTuple):
    """A player's totals over their finished games against people, ranked or not.

    A game against the bot adds only the achievements that it earns.
    """

    score: Score = Score()
    streak: int = 0
    best_streak: int = 0
    wars_won: int = 0
    casualties: int = 0
    comeback: float | None = None  # the lowest chance from which they went on to win
    last_game_at: float = 0.0
    achievements: tuple[str, ...] = ()  # their keys, in the order earned
    catalogue: str = CATALOGUE  # a hash of the list of achievements that it was counted with

    def with_game(self, performance: Performance, credit: Credit, at: float) -> "Career":
        """Return this career with one more game added, which is recorded at the time `at`."""
        story = performance.story
        assert story.outcome
        result = Score.of_game(story.outcome.winner, performance.seat)
        streak = self.streak if result.wins else 0
        earned: tuple[str, ...] = ()
        if credit is Credit.FULL:  # no other game lengthens a streak or earns an achievement
            streak += result.wins
            earned = newly_earned(performance._replace(streak=streak), self.achievements)
        career = self._replace(achievements=self.achievements + earned, last_game_at=at)
        if performance.scope is not AchievementScope.PEOPLE:
            return career

        comebacks = [chance for chance in (self.comeback, performance.comeback) if chance is not None]
        return career._replace(
            score=self.score.plus(result),
            streak=streak,
            best_streak=max(self.best_streak, streak),
            wars_won=self.wars_won + story.wars_won(performance.seat),
            casualties=self.casualties + story.casualties,
            comeback=min(comebacks, default=None),
        )

    def earned_since(self, before: "Career") -> tuple[str, ...]:
        """Return the keys of the achievements that were added after an earlier state of this career."""
        return self.achievements[len(before.achievements) :]


def performance_of(match: Match, seat: Seat) -> Performance | None:
    """Return one player's part in a finished game, or None if the game adds nothing to their career."""
    if match.players[seat].erased or not match.score_for(seat).games:
        return None
    scope = AchievementScope.PEOPLE
    if match.origin.is_against_bot:
        if seat != 0 or not _can_earn_against_bot(match):  # the person always has seat 0
            return None
        scope = AchievementScope.BOT
    performance = Performance(
        story_of(match),
        seat,
        scope=scope,
        mode=match.terms.mode.key,
        level=match.terms.level,
        moved=match.seats[seat].moved,
    )
    if match.result and match.result.edition < EDITION:  # an old game is judged by the rules of its time
        return performance._replace(resignation_is_a_win=False)
    return performance._replace(rounds_on_auto=match.play.rounds_on_auto(seat))


def _can_earn_against_bot(match: Match) -> bool:
    """Return whether a game against the bot can earn achievements.

    The bot must have a level, the round limit must be high enough, and the person must have made every choice.
    """
    used_auto = bool(match.play.rounds_on_auto(0))
    round_limit = match.terms.round_limit or 0
    return match.terms.level is not None and not used_auto and round_limit >= RANKED_FROM_ROUNDS


class Stats(NamedTuple):
    """All that `/stats` tells of one player."""

    player: Person
    career: Career
    ranked: Score  # in Classic, for all time
    caller: Person
    against_caller: Score
    rated: Rated | None = None
    notes: Sequence[StatsNote] = ()  # from other features

    def streaks_in(self, scope: AchievementScope) -> tuple[int, int]:
        """Return the player's current streak and their best, in the kind of game that `scope` stands for."""
        for note in self.notes:
            if note.scope is scope:
                return note.streaks
        if scope is AchievementScope.PEOPLE:
            return self.career.streak, self.career.best_streak
        return 0, 0

    def has_earned(self, achievement: Achievement) -> bool:
        # The daily deal is the same everywhere, so what it earns is in no server's career.
        if achievement.scope is AchievementScope.DAILY:
            _, best_streak = self.streaks_in(AchievementScope.DAILY)
            return best_streak >= achievement.streak
        return achievement.key in self.career.achievements

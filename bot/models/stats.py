"""All that `/stats` tells of one player."""

from typing import NamedTuple

from bot.models.achievements import Achievement, Arena
from bot.models.career import Career, Score
from bot.models.daily import Streaks
from bot.models.people import Person
from bot.models.rating import Rated


class Stats(NamedTuple):
    player: Person
    career: Career
    ranked: Score
    titles: int | None  # None outside servers, which have no tournaments
    caller: Person
    against_caller: Score
    rated: Rated | None = None
    daily: Streaks = Streaks()

    def has_earned(self, achievement: Achievement) -> bool:
        """The daily deal is the same everywhere, so what it earns is in no server's career."""
        if achievement.arena is Arena.DAILY:
            return self.daily.best >= achievement.streak
        return achievement.key in self.career.achievements

    def progress_to(self, achievement: Achievement) -> int:
        return self.daily.current if achievement.arena is Arena.DAILY else self.career.streak

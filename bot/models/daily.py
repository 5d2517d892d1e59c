"""The daily deal: one deal for everybody on each UTC day, and one attempt at it for each person."""

from datetime import date, timedelta
from typing import NamedTuple

from bot.models.people import Person
from engine import Ending, Game

DAY = 86_400
DAILY_ROUNDS = 12
_EXTRA_SECONDS = 60 * 60  # for an attempt begun before midnight
_EPOCH, _FIRST_DEAL = date(1970, 1, 1), date(2026, 1, 1)
_KNOCKOUT = 1000  # more than any lead


class Day(NamedTuple):
    since_epoch: int

    @classmethod
    def at(cls, time: float) -> "Day":
        return cls(int(time // DAY))

    @classmethod
    def last_closed(cls, time: float) -> "Day":
        return cls.at(time - _EXTRA_SECONDS).before

    @classmethod
    def of(cls, when: date) -> "Day":
        return cls((when - _EPOCH).days)

    @property
    def salt(self) -> str:
        """Its date, like 2026-12-25."""
        return (_EPOCH + timedelta(days=self.since_epoch)).isoformat()

    @property
    def number(self) -> int:
        return self.since_epoch - Day.of(_FIRST_DEAL).since_epoch + 1

    @property
    def ends_at(self) -> float:
        return (self.since_epoch + 1) * DAY

    @property
    def closes_at(self) -> float:
        """From then on no attempt is open, and the deal is no secret."""
        return self.ends_at + _EXTRA_SECONDS

    @property
    def before(self) -> "Day":
        return Day(self.since_epoch - 1)


class DailyScore(NamedTuple):
    """One number that sorts: a knockout above any lead, the sooner the better, and being knocked out below."""

    points: int

    @classmethod
    def of(cls, game: Game) -> "DailyScore | None":
        """None unless it was played to its end."""
        if not game.outcome or game.outcome.ending is Ending.RESIGNED:
            return None
        if game.outcome.ending is Ending.ROUND_LIMIT or game.outcome.winner is None:
            return cls(game.cards[0] - game.cards[1])
        points = _KNOCKOUT - game.rounds_played
        return cls(points if game.outcome.winner == 0 else -points)

    @property
    def knockout_round(self) -> int | None:
        number = _KNOCKOUT - abs(self.points)
        return number if number <= DAILY_ROUNDS else None


class Streaks(NamedTuple):
    """Of days on which a person finished the deal."""

    current: int = 0
    best: int = 0


class DailyResult(NamedTuple):
    place: int  # equal scores share one
    player: Person
    score: DailyScore


class Deal(NamedTuple):
    day: Day
    secret: str

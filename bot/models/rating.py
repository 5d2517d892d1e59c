"""A player's skill at Tactics on one server, as openskill estimates it."""

from typing import NamedTuple

from openskill.models import PlackettLuce

from bot.models.career import Score
from bot.models.credit import Credit
from bot.models.people import Person
from engine.cards import SEATS, Seat, other

RIVALS_FOR_A_PLACE = 3
# Beta is how much one game's result owes to luck. In the trials of docs/rating.md the order improves up to 12.
_MODEL = PlackettLuce(beta=12.0, limit_sigma=True)
_START, _POINTS_A_UNIT = 1000, 40


class Rating(NamedTuple):
    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma
    score: Score = Score()
    rivals: int = 0  # different people played, counted only as far as a place needs

    @property
    def points(self) -> int:
        """A cautious estimate: three standard deviations below the likeliest skill."""
        return round(_START + _POINTS_A_UNIT * (self.mu - 3 * self.sigma))

    @property
    def has_place(self) -> bool:
        return self.rivals >= RIVALS_FOR_A_PLACE

    def with_new_rival(self) -> "Rating":
        return self._replace(rivals=min(self.rivals + 1, RIVALS_FOR_A_PLACE))


class Change(NamedTuple):
    """In points."""

    before: int
    after: int


class RatedGame(NamedTuple):
    """All that a rating needs to know of a game."""

    player_ids: tuple[int, int]
    winner: Seat | None
    credit: Credit

    def rate(self, before: tuple[Rating, Rating], *, first_meeting: bool) -> tuple[Rating, Rating]:
        if self.credit is Credit.LOSS_ONLY:
            first, second = (before[seat] if seat == self.winner else _thrown(before[seat]) for seat in SEATS)
            return first, second
        first, second = _after_game(before, self.winner)
        return (first.with_new_rival(), second.with_new_rival()) if first_meeting else (first, second)


class Rated(NamedTuple):
    """A line of the ranking."""

    place: int | None  # equal points share one; None until they have played enough people
    player: Person
    rating: Rating


def _after_game(before: tuple[Rating, Rating], winner: Seat | None) -> tuple[Rating, Rating]:
    teams = [[_MODEL.rating(each.mu, each.sigma)] for each in before]
    ranks: list[float] = [1 if winner == other(seat) else 0 for seat in SEATS]
    first, second = (
        Rating(new.mu, new.sigma, before[seat].score.plus(Score.of_game(winner, seat)), before[seat].rivals)
        for seat, [new] in enumerate(_MODEL.rate(teams, ranks=ranks))
    )
    return first, second


def _thrown(loser: Rating) -> Rating:
    """It costs what a loss to an equal does. The doubt stays as it was, since less doubt would mean more points."""
    _, beaten = _after_game((loser, loser), winner=0)
    return beaten._replace(sigma=loser.sigma)

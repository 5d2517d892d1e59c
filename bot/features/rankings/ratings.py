"""Each player's skill at a rated mode on one server, as openskill estimates it."""

from collections.abc import Iterable
from typing import NamedTuple

from openskill.models import PlackettLuce

from bot.core.clock import DAY
from bot.core.people import Person
from bot.games.model.result import NO_WEIGHT, Credit, Score
from engine.cards import SEATS, Seat, other

RIVALS_FOR_A_PLACE = 3
# Beta is how much one game's result owes to luck. In the trials of docs/models.md the order improves up to 12.
_MODEL = PlackettLuce(beta=12.0, limit_sigma=True)
_FULL_GAMES_A_MONTH = 5  # for each pair
_NEW_ACCOUNT_SECONDS, _LARGEST_DISCOUNT = 60 * DAY, 0.9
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


class RatedGame(NamedTuple):
    """All that a rating needs to know of a game."""

    player_ids: tuple[int, int]
    winner: Seat | None
    credit: Credit
    discount: float = 0.0
    month: int = 0

    @property
    def is_a_meeting(self) -> bool:
        return self.credit is not Credit.LOSS_ONLY and self.discount < NO_WEIGHT

    def rate(self, before: tuple[Rating, Rating], *, first_meeting: bool, earlier: int = 0) -> tuple[Rating, Rating]:
        """`earlier` counts the pair's games so far this month. The more, the less this one tells."""
        if self.credit is Credit.LOSS_ONLY:
            first, second = (before[seat] if seat == self.winner else _thrown(before[seat]) for seat in SEATS)
            return first, second
        weight = min(_FULL_GAMES_A_MONTH / (earlier + 1), 1) ** 2 * (1 - self.discount)
        first, second = (
            _part_way(*each, weight) for each in zip(before, _after_game(before, self.winner), strict=True)
        )
        if first_meeting and self.is_a_meeting:
            return first.with_new_rival(), second.with_new_rival()
        return first, second


class Rated(NamedTuple):
    """A line of the ranking."""

    place: int | None  # equal points share one; None while it is provisional
    player: Person
    rating: Rating


def discount_for(players: Iterable[Person], at: float) -> float:
    """By the youngest account. It shrinks to nothing as that grows older."""
    ages = (at - each.joined_discord_at for each in players)
    youngest = min((age for age in ages if 0 <= age < _NEW_ACCOUNT_SECONDS), default=_NEW_ACCOUNT_SECONDS)
    return round(_LARGEST_DISCOUNT * (1 - youngest / _NEW_ACCOUNT_SECONDS), 3)


def _part_way(before: Rating, after: Rating, weight: float) -> Rating:
    mu, sigma = before.mu + weight * (after.mu - before.mu), before.sigma + weight * (after.sigma - before.sigma)
    return after._replace(mu=mu, sigma=sigma)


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

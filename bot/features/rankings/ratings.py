"""Each player's skill at a rated mode on one server, as openskill estimates it."""

from collections.abc import Iterable
from typing import NamedTuple

from openskill.models import PlackettLuce

from bot.core.clock import DAY
from bot.core.people import Person
from bot.games.model.result import NO_WEIGHT, Credit, Score
from engine.cards import Seat, other

RIVALS_FOR_A_PLACE = 3
# Beta is how much one game's result owes to luck. In the trials of docs/models.md the order improves up to 12.
_MODEL = PlackettLuce(beta=12.0, limit_sigma=True)
_FULL_GAMES_A_MONTH = 5  # for each pair
_NEW_ACCOUNT_SECONDS = 60 * DAY
_LARGEST_DISCOUNT = 0.9
_STARTING_POINTS = 1000
_POINTS_PER_MU = 40


class Rating(NamedTuple):
    """A player's estimated skill, and the results that it rests on."""

    mu: float = _MODEL.mu  # the likeliest skill
    sigma: float = _MODEL.sigma  # the doubt about it, as a standard deviation
    score: Score = Score()
    rivals: int = 0  # different people played, counted only as far as a place needs

    @property
    def points(self) -> int:
        """Return the number that players see: a cautious estimate, three standard deviations below `mu`."""
        return round(_STARTING_POINTS + _POINTS_PER_MU * (self.mu - 3 * self.sigma))

    @property
    def has_place(self) -> bool:
        """Return whether the player has met enough people for a place on the leaderboard, or is still provisional."""
        return self.rivals >= RIVALS_FOR_A_PLACE

    def with_new_rival(self) -> "Rating":
        """Return this rating with one more opponent counted, up to the number that a place needs."""
        return self._replace(rivals=min(self.rivals + 1, RIVALS_FOR_A_PLACE))


class RatedGame(NamedTuple):
    """All that a rating needs to know of a game."""

    player_ids: tuple[int, int]
    winner: Seat | None
    credit: Credit
    discount: float = 0.0  # the share of its weight that a new account takes off
    month: int = 0

    @property
    def is_a_meeting(self) -> bool:
        """Return whether the pair count as having played each other: it counts for both, and has some weight."""
        return self.credit is not Credit.LOSS_ONLY and self.discount < NO_WEIGHT

    def rate(self, before: tuple[Rating, Rating], *, first_meeting: bool, earlier: int = 0) -> tuple[Rating, Rating]:
        """Return both players' ratings after this game.

        `earlier` counts the pair's games so far this month. Beyond the first few, each tells less and so weighs less.
        """
        first, second = before
        if self.credit is Credit.LOSS_ONLY:  # the winner gains nothing
            if self.winner != 0:
                first = _after_loss_only(first)
            if self.winner != 1:
                second = _after_loss_only(second)
            return first, second

        weight = min(_FULL_GAMES_A_MONTH / (earlier + 1), 1) ** 2 * (1 - self.discount)
        at_full_weight = _after_game(before, self.winner)
        first = _weighted(first, at_full_weight[0], weight)
        second = _weighted(second, at_full_weight[1], weight)
        if first_meeting and self.is_a_meeting:
            return first.with_new_rival(), second.with_new_rival()
        return first, second


class Rated(NamedTuple):
    """A row of the leaderboard of ratings."""

    place: int | None  # equal points share one; None while the rating is provisional
    player: Person
    rating: Rating


def discount_for(players: Iterable[Person], at: float) -> float:
    """Return the share of its weight that a game at this time loses because a player's Discord account is new.

    The youngest account decides, and the discount shrinks to nothing as it grows older. This holds back second
    accounts.
    """
    ages = [at - player.joined_discord_at for player in players]
    new_ages = [age for age in ages if 0 <= age < _NEW_ACCOUNT_SECONDS]
    youngest = min(new_ages, default=_NEW_ACCOUNT_SECONDS)
    return round(_LARGEST_DISCOUNT * (1 - youngest / _NEW_ACCOUNT_SECONDS), 3)


def _weighted(before: Rating, after: Rating, weight: float) -> Rating:
    """Return `after`, but with mu and sigma moved only this share of the way from `before`."""
    mu = before.mu + weight * (after.mu - before.mu)
    sigma = before.sigma + weight * (after.sigma - before.sigma)
    return after._replace(mu=mu, sigma=sigma)


def _after_game(before: tuple[Rating, Rating], winner: Seat | None) -> tuple[Rating, Rating]:
    """Return both ratings after a game of full weight. No winner means a draw."""
    teams = [[_MODEL.rating(rating.mu, rating.sigma)] for rating in before]  # openskill rates teams, here of one each
    ranks = [0.0, 0.0]  # the lower the better
    if winner is not None:
        ranks[other(winner)] = 1.0
    after = []
    for seat, [estimate] in enumerate(_MODEL.rate(teams, ranks=ranks)):
        score = before[seat].score.plus(Score.of_game(winner, seat))
        after.append(Rating(estimate.mu, estimate.sigma, score, before[seat].rivals))
    return after[0], after[1]


def _after_loss_only(loser: Rating) -> Rating:
    """Return a rating after a game that counts only as this player's loss, such as an early resignation.

    It costs the mu of a loss to an equal. Sigma stays as it was, since less doubt would mean more points.
    """
    _, beaten = _after_game((loser, loser), winner=0)
    return beaten._replace(sigma=loser.sigma)

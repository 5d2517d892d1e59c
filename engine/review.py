"""How good a choice in Tactics was, judged on what could be known when it was made."""

from collections.abc import Collection
from enum import StrEnum
from operator import mul
from typing import NamedTuple

from engine.cards import Decks, Seat, higher, other
from engine.equilibrium import Mix, solve
from engine.forecast import Forecast, forecasts
from engine.game import Game
from engine.measures import CHANCE, PARTS, Measure, expected
from engine.opponents import Level, mix_of
from engine.record import TacticsRecord
from engine.round import Round
from engine.tactics import Reserve, Reserves, check_reserve, hand, has_choice, view_from

# How far a choice may fall short of the best for each mark, in points of chance or in cards.
BEST_WITHIN = 0.1
FAIR_WITHIN = 2.0


class Mark(StrEnum):
    BEST = "best"
    FAIR = "fair"
    POOR = "poor"


class Verdict(NamedTuple):
    kept: int
    best: int  # the same as `kept`, if that was as good as any
    after_kept: float  # where the seat could expect to stand after the round, in the measure's unit
    after_best: float
    mark: Mark

    @property
    def shortfall(self) -> float:
        return self.after_best - self.after_kept


class Fate(StrEnum):
    WIN = "win"
    LOSS = "loss"
    DRAW = "draw"


class Consequence(NamedTuple):
    """What is certain to follow from a pair of choices, whatever the hidden cards are."""

    wars: tuple[int, ...]  # their ranks, in the order fought
    totals: tuple[int, int]  # mine and theirs, which decide a round with no war
    fate: Fate | None  # if the game ends on those totals, or because a deck is too short for the wars


class Prize(NamedTuple):
    """What the wars after a pair of choices are fought for."""

    cards: int  # that each seat lays, if no war is tied
    chance: float  # that I take the whole table
    risk: float  # that they do. Two wars may be split


class Reason(NamedTuple):
    """Where the card kept and the best card lead, against one choice of the other's."""

    theirs: Reserve
    kept: Consequence
    best: Consequence
    kept_prize: Prize | None  # None if no war is fought to its end
    best_prize: Prize | None


class Position:
    """A round before `hold`, as one seat saw it.

    The other follows the Recruit's or the Captain's rule if it is one of those, and otherwise is a careful player.
    """

    def __init__(self, game: Game, seat: Seat, against: Level | None = None, measure: Measure = CHANCE) -> None:
        if game.outcome:
            raise ValueError("the game is over")
        self._game, self._seat = game, seat
        self._view = view = view_from(game, seat)
        self._forecasts = forecasts(view)
        self._gains = [[expected(measure, view, each) for each in row] for row in self._forecasts]
        if against in (Level.RECRUIT, Level.CAPTAIN) and has_choice(game, other(seat)):
            self._their_mix = mix_of(against, view.swapped())
        else:
            _, self._their_mix = solve(self._gains)
        self._worths = _worths(self._gains, self._their_mix)

    @property
    def best(self) -> int:
        """The place that is worth the most, and the first of equals."""
        return self._worths.index(max(self._worths))

    def judge(self, kept: int) -> Verdict:
        """Raises ValueError if this seat could not have kept that card."""
        if not has_choice(self._game, self._seat):
            raise ValueError(f"seat {self._seat} has no choice to judge")
        check_reserve(self._game, self._seat, kept)
        scale = sum(self._their_mix) * PARTS
        after_kept = self._worths[kept] / scale
        shortfall = (self._worths[self.best] - self._worths[kept]) / scale
        if shortfall <= BEST_WITHIN:
            return Verdict(kept, kept, after_kept, after_kept, Mark.BEST)
        mark = Mark.FAIR if shortfall <= FAIR_WITHIN else Mark.POOR
        return Verdict(kept, self.best, after_kept, self._worths[self.best] / scale, mark)

    def reason(self, verdict: Verdict, they_kept: Reserve) -> Reason:
        """Set the two cards against a choice of the other's that shows at least half of the difference.

        That is their real choice if it will do, and otherwise the likeliest.
        """
        kept, best = self._gains[verdict.kept], self._gains[verdict.best]
        telling = [place for place in range(len(kept)) if best[place] - kept[place] >= verdict.shortfall * PARTS / 2]
        column = they_kept or 0
        if column not in telling:
            column = max(telling, key=lambda place: self._their_mix[place])
        after_kept = self._forecasts[verdict.kept][column]
        after_best = self._forecasts[verdict.best][column]
        return Reason(
            None if they_kept is None else column,
            self._consequence(after_kept),
            self._consequence(after_best),
            _prize(after_kept),
            _prize(after_best),
        )

    def _consequence(self, forecast: Forecast) -> Consequence:
        branch, *others = forecast.branches
        fate = None
        if not others and branch.ends_game(self._view):
            fate = {0: Fate.WIN, 1: Fate.LOSS, None: Fate.DRAW}[higher(branch.cards_after(self._view))]
        return Consequence(tuple(forecast.wars), forecast.totals, fate)


def _prize(forecast: Forecast) -> Prize | None:
    if not forecast.wars or forecast.branches[0].unfinished:
        return None
    taking_all, losing_all, *_ = forecast.branches
    return Prize(forecast.laid, taking_all.chance, losing_all.chance)


def _worths(gains: list[list[int]], their_mix: Mix) -> list[int]:
    """Of each of my choices, times the sum of the mix."""
    return [sum(map(mul, their_mix, row)) for row in gains]


class JudgedChoice(NamedTuple):
    """A choice, with only what both players saw of its round. Pairs are in seat order."""

    hands: Decks
    cards: tuple[int, int]
    reserves: Reserves
    played: Round
    verdict: Verdict
    reason: Reason | None  # None for the best choice


class GameReview(NamedTuple):
    choices: tuple[JudgedChoice, ...]  # those made by hand

    def count_marked(self, mark: Mark) -> int:
        return sum(each.verdict.mark is mark for each in self.choices)

    @property
    def mistakes(self) -> list[JudgedChoice]:
        """The costliest first."""
        flawed = [each for each in self.choices if each.verdict.mark is not Mark.BEST]
        return sorted(flawed, key=lambda each: -each.verdict.shortfall)


def review_game(
    record: TacticsRecord, seat: Seat, against: Level | None, measure: Measure, on_auto: Collection[int] = ()
) -> GameReview:
    """Judge a seat's choices. `on_auto` has the numbers of the rounds in which it did not choose for itself."""
    games, rounds, _ = record.play()
    choices = []
    for game, reserves, played in zip(games, record.reserves, rounds, strict=False):
        kept = reserves[seat]
        if kept is None or played.number in on_auto:
            continue
        position = Position(game, seat, against, measure)
        verdict = position.judge(kept)
        reason = None if verdict.mark is Mark.BEST else position.reason(verdict, reserves[other(seat)])
        choices.append(JudgedChoice((hand(game, 0), hand(game, 1)), game.cards, reserves, played, verdict, reason))
    return GameReview(tuple(choices))

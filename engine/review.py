"""Review: how good each choice in Tactics was, judged on what could be known when it was made.

"I" and "my" mean the seat that is judged, and "they" and "their" the other.
"""

from collections.abc import Collection
from enum import StrEnum
from operator import mul
from typing import NamedTuple

from engine.cards import Decks, Seat, other
from engine.equilibrium import Mix, solve
from engine.forecast import Forecast, forecasts
from engine.game import Game
from engine.measures import CHANCE, PARTS, Measure, expected_parts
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
    """How the card kept compares with the best one. Both are given by their place in the hand."""

    kept: int
    best: int  # the same as `kept`, if that was as good as any
    after_kept: float  # where the seat could expect to stand after the round, in the measure's unit
    after_best: float
    mark: Mark

    @property
    def shortfall(self) -> float:
        """Return what the choice cost, in the measure's unit."""
        return self.after_best - self.after_kept


class Fate(StrEnum):
    """How the game ends for me."""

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
    """A round before `hold`, as one seat saw it, with what each of that seat's choices is worth.

    If `against` is the Recruit or the Captain, the opponent is taken to follow that level's rule. Any other opponent
    is taken to be careful: to play the mix that cannot be exploited.
    """

    def __init__(self, game: Game, seat: Seat, against: Level | None = None, measure: Measure = CHANCE) -> None:
        if game.outcome:
            raise ValueError("the game is over")
        view = view_from(game, seat)
        self._game = game
        self._seat = seat
        self._view = view
        # Both tables have a row for each of my choices, and a column for each of theirs.
        self._forecasts = forecasts(view)
        self._gains = [[expected_parts(measure, view, forecast) for forecast in row] for row in self._forecasts]
        if against in (Level.RECRUIT, Level.CAPTAIN) and has_choice(game, other(seat)):
            self._their_mix = mix_of(against, view.swapped())
        else:
            _, self._their_mix = solve(self._gains)
        self._worths = _worths(self._gains, self._their_mix)

    @property
    def best(self) -> int:
        """Return the place that is worth the most, and the first of equals."""
        return self._worths.index(max(self._worths))

    def judge(self, kept: int) -> Verdict:
        """Return the verdict on keeping the card at this place. Raise ValueError if the seat could not keep it."""
        if not has_choice(self._game, self._seat):
            raise ValueError(f"seat {self._seat} has no choice to judge")
        check_reserve(self._game, self._seat, kept)
        best = self.best
        scale = sum(self._their_mix) * PARTS  # divides a worth down to the measure's unit
        after_kept = self._worths[kept] / scale
        shortfall = (self._worths[best] - self._worths[kept]) / scale
        if shortfall <= BEST_WITHIN:
            return Verdict(kept, kept, after_kept, after_kept, Mark.BEST)
        mark = Mark.FAIR if shortfall <= FAIR_WITHIN else Mark.POOR
        return Verdict(kept, best, after_kept, self._worths[best] / scale, mark)

    def reason(self, verdict: Verdict, they_kept: Reserve) -> Reason:
        """Compare the card kept and the best card against a choice of theirs that shows at least half the shortfall.

        That is their real choice if it shows so much, and otherwise the likeliest that does.
        """
        kept_gains = self._gains[verdict.kept]
        best_gains = self._gains[verdict.best]
        least_gap = verdict.shortfall * PARTS / 2
        candidates = [place for place in range(len(kept_gains)) if best_gains[place] - kept_gains[place] >= least_gap]
        their_place = they_kept or 0  # with no choice, they have one column
        if their_place not in candidates:
            their_place = max(candidates, key=lambda place: self._their_mix[place])
        after_kept = self._forecasts[verdict.kept][their_place]
        after_best = self._forecasts[verdict.best][their_place]
        theirs = None if they_kept is None else their_place
        return Reason(
            theirs, self._consequence(after_kept), self._consequence(after_best), _prize(after_kept), _prize(after_best)
        )

    def _consequence(self, forecast: Forecast) -> Consequence:
        """Return what a pair of choices leads to, with the game's result if it is certain to end there."""
        branch = forecast.branches[0]
        is_certain = len(forecast.branches) == 1
        fate = None
        if is_certain and branch.ends_game(self._view):
            fate = _fate(*branch.cards_after(self._view))
        return Consequence(tuple(forecast.wars), forecast.totals, fate)


def _fate(my_cards: int, their_cards: int) -> Fate:
    if my_cards == their_cards:
        return Fate.DRAW
    return Fate.WIN if my_cards > their_cards else Fate.LOSS


def _prize(forecast: Forecast) -> Prize | None:
    """Return what a forecast's wars are fought for, or None if no war is fought to its end."""
    if not forecast.wars or forecast.branches[0].unfinished:
        return None
    taking_all, losing_all, *_ = forecast.branches
    return Prize(forecast.laid, taking_all.chance, losing_all.chance)


def _worths(gains: list[list[int]], their_mix: Mix) -> list[int]:
    """Return the mean gain of each of my choices against their mix, times the sum of that mix to keep it whole."""
    return [sum(map(mul, their_mix, row)) for row in gains]


class JudgedChoice(NamedTuple):
    """A choice and its verdict, with only what both players saw of its round. Pairs are in seat order."""

    hands: Decks
    cards: tuple[int, int]
    reserves: Reserves
    played: Round
    verdict: Verdict
    reason: Reason | None  # None for the best choice


class GameReview(NamedTuple):
    """The verdicts on one seat's choices in a whole game."""

    choices: tuple[JudgedChoice, ...]  # those made by hand

    def count_marked(self, mark: Mark) -> int:
        return sum(choice.verdict.mark is mark for choice in self.choices)

    @property
    def mistakes(self) -> list[JudgedChoice]:
        """Return the choices that were not the best, the costliest first."""
        mistakes = [choice for choice in self.choices if choice.verdict.mark is not Mark.BEST]
        return sorted(mistakes, key=lambda choice: -choice.verdict.shortfall)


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
        reason = None
        if verdict.mark is not Mark.BEST:
            reason = position.reason(verdict, reserves[other(seat)])
        hands = hand(game, 0), hand(game, 1)
        choices.append(JudgedChoice(hands, game.cards, reserves, played, verdict, reason))
    return GameReview(tuple(choices))

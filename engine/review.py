"""How good a choice in Tactics was, judged on what could be known when it was made."""

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

from engine.cards import Seat
from engine.equilibrium import Mix, solve
from engine.game import Game
from engine.opponents import Level, mix_of
from engine.prospects import PARTS_OF_A_CARD, Prospect, prospects
from engine.tactics import PLACES, check_reserve, has_choice
from engine.tactics_view import view_from

# The most that a choice may cost, in cards, for each mark.
BEST_WITHIN = 0.05
FAIR_WITHIN = 1.0


class Mark(StrEnum):
    BEST = "best"
    FAIR = "fair"
    POOR = "poor"


class Why(StrEnum):
    """Why the best card was better than the one kept."""

    # "Keeping {best} made a war less likely, and a war did not suit you."
    DODGES_WAR = "dodges_war"
    # "Keeping {best} made a war more likely, and a war suited you."
    SEEKS_WAR = "seeks_war"
    # "Keeping {best} gave your other three a better chance on the totals."
    WINS_TOTALS = "wins_totals"
    # "In a war, {best} would have fought for you face up, and it is higher than {kept}."
    STRONGER_IN_WAR = "stronger_in_war"
    # "With no war, {best} would have been safe and come back in your next hand, and it is higher than {kept}."
    SAVES_HIGH_CARD = "saves_high_card"


class Verdict(NamedTuple):
    kept: int
    best: int  # the same as `kept`, if that was as good as any
    cost: float  # the cards that `kept` could be expected to lose, against `best`
    mark: Mark
    why: Why | None  # None for the best choice


def judge(game: Game, seat: Seat, kept: int, against: Level | None = None) -> Verdict:
    """Mark a choice made in this position, against the known rule of a level, or else against a careful player."""
    if game.outcome or not has_choice(game, seat):
        raise ValueError(f"seat {seat} has no choice to judge")
    check_reserve(game, seat, kept)
    view = view_from(game, seat)
    table = prospects(view)
    my_mix, their_mix = solve([[each.worth for each in row] for row in table])
    if against in (Level.RECRUIT, Level.CAPTAIN) and has_choice(game, 1 - seat):
        their_mix = mix_of(against, view.swapped())
    worths = [_expected(row, their_mix, lambda each: each.worth) for row in table]
    best = max(PLACES, key=lambda place: (worths[place], my_mix[place]))
    cost = (worths[best] - worths[kept]) / PARTS_OF_A_CARD
    if cost <= BEST_WITHIN:
        return Verdict(kept, kept, 0.0, Mark.BEST, None)
    return Verdict(kept, best, cost, Mark.FAIR if cost <= FAIR_WITHIN else Mark.POOR, None)


def _expected(row: list[Prospect], mix: Mix, measure: Callable[[Prospect], int]) -> float:
    return sum([weight * measure(each) for weight, each in zip(mix, row, strict=True)]) / sum(mix)

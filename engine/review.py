"""How good a choice in Tactics was, judged on what could be known when it was made."""

from enum import StrEnum
from operator import mul
from typing import NamedTuple

from engine.cards import Seat, other
from engine.equilibrium import solve
from engine.game import Game
from engine.opponents import Level, mix_of
from engine.prospects import PARTS_OF_A_CARD, Prospect, prospects, worths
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
    """What the best card had over the one kept. Each holds against the choices that the other was likely to make."""

    # "Keeping {best} steers away from a war that was bad for you."
    DODGES_WAR = "dodges_war"
    # "Keeping {best} steers towards a war that was worth fighting."
    SEEKS_WAR = "seeks_war"
    # "Keeping {best} and flipping {kept} gives you a better chance on the totals."
    WINS_TOTALS = "wins_totals"
    # "In a war your reserve fights face up, and {best} is higher than {kept}."
    STRONGER_IN_WAR = "stronger_in_war"
    # "With no war your reserve is safe and returns in your next hand, and {best} is higher than {kept}."
    SAVES_HIGH_CARD = "saves_high_card"


class Verdict(NamedTuple):
    kept: int
    best: int  # the same as `kept`, if that was as good as any
    cost: float  # the cards that `kept` could be expected to lose against `best`; a lost game counts as all of them
    mark: Mark
    why: Why | None  # None for the best choice, and in the rare case that no one reason explains the cost


class _Case(NamedTuple):
    """One choice that the other might make, and how the two cards of mine would fare against it."""

    weight: int
    best: Prospect
    kept: Prospect


def judge(game: Game, seat: Seat, kept: int, against: Level | None = None) -> Verdict:
    """Mark a choice made in this position: against the Recruit's or the Captain's rule, or else a careful player.

    The game is as it stood before `hold`. Raises ValueError if this seat could not have kept that card.
    """
    if game.outcome or not has_choice(game, seat):
        raise ValueError(f"seat {seat} has no choice to judge")
    check_reserve(game, seat, kept)
    view = view_from(game, seat)
    table = prospects(view)
    gains = worths(table)
    my_mix, their_mix = solve(gains)
    if against in (Level.RECRUIT, Level.CAPTAIN) and has_choice(game, other(seat)):
        their_mix = mix_of(against, view.swapped())

    expected = [sum(map(mul, their_mix, row)) for row in gains]
    best = max(PLACES, key=lambda place: (expected[place], my_mix[place]))
    cost = (expected[best] - expected[kept]) / (sum(their_mix) * PARTS_OF_A_CARD)
    if cost <= BEST_WITHIN:
        return Verdict(kept, kept, 0.0, Mark.BEST, None)
    cases = [_Case(*each) for each in zip(their_mix, table[best], table[kept], strict=True)]
    return Verdict(kept, best, cost, Mark.FAIR if cost <= FAIR_WITHIN else Mark.POOR, _main_reason(cases))


def _main_reason(cases: list[_Case]) -> Why | None:
    """The difference that gains the most, among those that also hold over all the cases together."""
    gained = dict.fromkeys(Why, 0)
    for case in cases:
        gained[_difference(case)] += case.weight * (case.best.worth - case.kept.worth)
    more_wars = sum(weight * (best.wars - kept.wars) for weight, best, kept in cases)
    better_totals = sum(weight * (_on_totals(best) - _on_totals(kept)) for weight, best, kept in cases)
    higher_card = cases[0].best.margin < cases[0].kept.margin  # to keep more is to flip less
    holds = {
        Why.DODGES_WAR: more_wars < 0,
        Why.SEEKS_WAR: more_wars > 0,
        Why.WINS_TOTALS: better_totals > 0 and not higher_card,
        Why.STRONGER_IN_WAR: higher_card,
        Why.SAVES_HIGH_CARD: higher_card,
    }
    reasons = [why for why in Why if holds[why] and gained[why] > 0]
    return max(reasons, key=lambda why: gained[why], default=None)


def _difference(case: _Case) -> Why:
    _, best, kept = case
    if best.wars != kept.wars:
        return Why.DODGES_WAR if best.wars < kept.wars else Why.SEEKS_WAR
    if best.wars:
        return Why.STRONGER_IN_WAR
    return Why.WINS_TOTALS if _on_totals(best) > _on_totals(kept) else Why.SAVES_HIGH_CARD


def _on_totals(prospect: Prospect) -> int:
    """1 for a round won on the totals, -1 for one lost on them, and otherwise 0."""
    if prospect.wars or not prospect.margin:
        return 0
    return 1 if prospect.margin > 0 else -1

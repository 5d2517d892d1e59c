"""One seat's whole game of Tactics: a verdict on each of its choices."""

from collections.abc import Collection
from typing import NamedTuple

from engine.cards import Decks, Seat, other
from engine.measures import Measure
from engine.opponents import Level
from engine.review import Mark, Position, Reason, Verdict
from engine.round import Round
from engine.tactics import Reserves, hand
from engine.tactics_record import TacticsRecord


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

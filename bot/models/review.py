"""How well one player chose in a finished game of Tactics."""

from typing import NamedTuple

from bot.models.match import Match
from engine import Card, hand
from engine.cards import Deck, Seat, other
from engine.review import Mark, Verdict, judge


class Judged(NamedTuple):
    number: int  # the round's
    hand: Deck
    rival_hand: Deck
    verdict: Verdict

    @property
    def kept(self) -> Card:
        return self.hand[self.verdict.kept]

    @property
    def better(self) -> Card:
        return self.hand[self.verdict.best]


class Review(NamedTuple):
    choices: tuple[Judged, ...]  # those that they made themselves
    rounds_played: int

    def marked(self, mark: Mark) -> int:
        return sum(each.verdict.mark is mark for each in self.choices)

    @property
    def costliest(self) -> Judged | None:
        flawed = [each for each in self.choices if each.verdict.mark is not Mark.BEST]
        return max(flawed, key=lambda each: each.verdict.cost, default=None)


def review(match: Match, seat: Seat) -> Review:
    """Against the Recruit and the Captain, whose rules are no secret, the best choice is the best answer to those."""
    judged = []
    for game, choices in zip(match.record.play().games, match.play.choices, strict=False):
        place, by_hand = choices[seat]
        if place is not None and by_hand:
            # The daily deal is scored by the lead, so its last round is not a matter of winning or losing.
            judged_as = game._replace(round_limit=None) if match.day else game
            verdict = judge(judged_as, seat, place, against=match.level)
            judged.append(Judged(game.rounds_played + 1, hand(game, seat), hand(game, other(seat)), verdict))
    return Review(tuple(judged), match.game.rounds_played)

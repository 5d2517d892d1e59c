"""The record of one round. Everything outside the rules only retells it."""

from enum import StrEnum
from typing import NamedTuple, TypeAlias

from engine.cards import Card, Seat, higher

HAND = 3  # cards in the opening, and in each half of a battle
BATTLE = 2 * HAND


class Result(StrEnum):
    WON = "won"
    SPLIT = "split"
    STALEMATE = "stalemate"
    UNFINISHED = "unfinished"


class Laid(NamedTuple):
    """A card on the table. Two packs hold every card twice, so it also says where it came from."""

    card: Card
    seat: Seat
    depth: int  # 0 was the top of that seat's deck


Hand: TypeAlias = tuple[Laid, ...]


def totals(hands: tuple[Hand, Hand]) -> tuple[int, int]:
    return sum([laid.card.rank for laid in hands[0]]), sum([laid.card.rank for laid in hands[1]])


class Battle(NamedTuple):
    """Three cards down and three up from each seat. A war has one, and another after each tie."""

    down: tuple[Hand, Hand]
    up: tuple[Hand, Hand]
    totals: tuple[int, int]

    @property
    def winner(self) -> Seat | None:
        return higher(self.totals)


class War(NamedTuple):
    """A match and what was laid for it. In an unfinished round it may have no battle, or only ties."""

    pair: tuple[Laid, Laid]
    battles: tuple[Battle, ...]

    @property
    def rank(self) -> int:
        return self.pair[0].card.rank

    @property
    def winner(self) -> Seat | None:
        return self.battles[-1].winner if self.battles else None

    def laid_by(self, seat: Seat) -> Hand:
        hand: Hand = (self.pair[seat],)
        for battle in self.battles:
            hand += battle.down[seat] + battle.up[seat]
        return hand


class Round(NamedTuple):
    """All that happened in a round."""

    number: int
    opening: tuple[Hand, Hand]
    wars: tuple[War, ...]  # one for each match, in the order fought
    result: Result
    winner: Seat | None  # who took the whole table
    casualties: Hand
    taken: tuple[Hand, Hand]  # what went under each deck
    cards: tuple[int, int]  # the deck sizes afterwards

    @property
    def totals(self) -> tuple[int, int]:
        """The opening's totals, which decide a round with no match."""
        return totals(self.opening)

    @property
    def depth(self) -> int:
        """How many cards each seat put on the table."""
        return HAND + BATTLE * sum([len(war.battles) for war in self.wars])

    @property
    def cards_before(self) -> tuple[int, int]:
        if self.result is Result.UNFINISHED:
            return self.cards
        first, second = (cards + self.depth - len(taken) for cards, taken in zip(self.cards, self.taken, strict=True))
        return first, second

    @property
    def cards_needed(self) -> int:
        """How many cards a deck needed for this round to go on, if it is unfinished."""
        return self.depth + BATTLE

    def wars_won(self, seat: Seat) -> int:
        return sum(war.winner == seat for war in self.wars)

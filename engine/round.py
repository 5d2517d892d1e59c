"""The record of one round: the rules write it, and all other code only reads it."""

from enum import StrEnum
from typing import NamedTuple, TypeAlias

from engine.cards import Card, Seat, higher

HAND = 3  # cards in the opening, and in each half of a battle
BATTLE = 2 * HAND  # cards that each seat lays in a battle


class Result(StrEnum):
    """How a round ended."""

    WON = "won"  # one seat took the whole table
    SPLIT = "split"  # each seat won one of two wars
    STALEMATE = "stalemate"  # no match, and equal totals
    UNFINISHED = "unfinished"  # a deck was too short for a war, which ends the game


class Laid(NamedTuple):
    """A card on the table. Two packs hold every card twice, so it also says where it came from."""

    card: Card
    seat: Seat
    depth: int  # 0 was the top of that seat's deck


Hand: TypeAlias = tuple[Laid, ...]


def totals(hands: tuple[Hand, Hand]) -> tuple[int, int]:
    """Return the sum of the ranks in each seat's hand."""
    first = sum([laid.card.rank for laid in hands[0]])
    second = sum([laid.card.rank for laid in hands[1]])
    return first, second


class Battle(NamedTuple):
    """Three cards down and three up from each seat. A war has one, and another after each tie."""

    down: tuple[Hand, Hand]
    up: tuple[Hand, Hand]
    totals: tuple[int, int]  # of the face-up cards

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
        """Return this seat's cards in the war, as laid: the matched card, then each battle's."""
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
        """Return the opening's totals, which decide a round with no match."""
        return totals(self.opening)

    @property
    def depth(self) -> int:
        """Return how many cards each seat put on the table."""
        return HAND + BATTLE * sum([len(war.battles) for war in self.wars])

    @property
    def cards_before(self) -> tuple[int, int]:
        """Return the deck sizes before the round."""
        if self.result is Result.UNFINISHED:
            return self.cards
        depth = self.depth
        first = self.cards[0] + depth - len(self.taken[0])
        second = self.cards[1] + depth - len(self.taken[1])
        return first, second

    @property
    def cards_needed(self) -> int:
        """Return how many cards a deck needed for this round to go on, if it is unfinished."""
        return self.depth + BATTLE

    def wars_won(self, seat: Seat) -> int:
        return sum(war.winner == seat for war in self.wars)

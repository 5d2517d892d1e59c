"""What everybody knows of a Tactics game while both hands are open.

The bot's choices, the chance and the review are worked out from this alone, so none of them can depend on a
hidden card or on the order of a deck.
"""

from typing import NamedTuple

from engine.cards import Deck, Seat, other
from engine.game import Game
from engine.odds import MIDDLE_RANK
from engine.tactics import OPEN_CARDS


class Side(NamedTuple):
    """One deck, from the top: the hand, then the hidden cards, then those that have been on the table."""

    hand: tuple[int, ...]  # its ranks, in order
    hidden: int
    seen: int
    seen_strength: int  # their ranks, each counted from the middle: a 2 is -6 and an ace +6

    @property
    def cards(self) -> int:
        return len(self.hand) + self.hidden + self.seen


class View(NamedTuple):
    mine: Side
    theirs: Side
    rounds_left: int

    def swapped(self) -> "View":
        return View(self.theirs, self.mine, self.rounds_left)


def view_from(game: Game, seat: Seat) -> View:
    mine, theirs = (_side(game.decks[each], game.unseen[each]) for each in (seat, other(seat)))
    return View(mine, theirs, game.rounds_left)


def strength(ranks: tuple[int, ...]) -> int:
    return sum(ranks) - MIDDLE_RANK * len(ranks)


def _side(deck: Deck, unseen: int) -> Side:
    hand = _ranks(deck[:OPEN_CARDS])
    seen = _ranks(deck[max(unseen, OPEN_CARDS) :])
    return Side(hand, len(deck) - len(hand) - len(seen), len(seen), strength(seen))


def _ranks(cards: Deck) -> tuple[int, ...]:
    return tuple([card.rank for card in cards])

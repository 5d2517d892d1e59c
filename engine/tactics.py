"""Tactics: before an ordinary round, each seat keeps one card of an open hand in reserve.

A `View` is what everybody knows while both hands are open. The bot's choices, the chance and the review are worked
out from it alone, so none of them can depend on a hidden card or on the order of a deck.
"""

from typing import NamedTuple, TypeAlias

from engine.cards import MIDDLE_RANK, Deck, Seat, other
from engine.game import Game
from engine.round import HAND

# A card's place in the hand, 0 to 3. A deck of three has none to spare.
Reserve: TypeAlias = int | None
Reserves: TypeAlias = tuple[Reserve, Reserve]

TACTICS_ROUNDS = 40  # the bot's limit when none is agreed, since careful players can dodge wars for ever
OPEN_CARDS = HAND + 1  # a full hand: the opening and the reserve
PLACES = range(OPEN_CARDS)
RESERVE_DEPTH = 2 * HAND  # beneath the opening and the face-down cards of a first battle


def hand(game: Game, seat: Seat) -> Deck:
    """Return the cards that this seat chooses from, which everybody sees: four, or three from a deck of three."""
    return game.decks[seat][:OPEN_CARDS]


def has_choice(game: Game, seat: Seat) -> bool:
    """Return whether this seat has the four cards that it takes to keep one back."""
    return len(game.decks[seat]) >= OPEN_CARDS


def hold(game: Game, reserves: Reserves) -> Game:
    """Return the game with both reserves put back, ready to `play`.

    Raise ValueError if the game is over or a reserve is impossible.
    """
    if game.outcome:
        raise ValueError("the game is over")
    first, second = reserves
    check_reserve(game, 0, first)
    check_reserve(game, 1, second)
    # `unseen` needs no change: all the cards that move are on the table in this round, or open in the next hand.
    return game._replace(decks=(_put_back(game.decks[0], first), _put_back(game.decks[1], second)))


def check_reserve(game: Game, seat: Seat, reserve: Reserve) -> None:
    """Raise ValueError unless this seat may keep this reserve.

    A reserve is the place, from 0 to 3, of the card that a seat keeps back from its top four. A seat with only three
    cards left must flip them all, and so has None.
    """
    if not has_choice(game, seat):
        if reserve is not None:
            raise ValueError(f"seat {seat}'s reserve {reserve!r} is impossible: a deck of three has none")
    elif reserve is None:
        raise ValueError(f"seat {seat}'s reserve is missing: a hand of four needs one, from 0 to 3")
    elif type(reserve) is not int or reserve not in PLACES:
        raise ValueError(f"seat {seat}'s reserve {reserve!r} is impossible: a hand's places are 0 to 3")


def _put_back(deck: Deck, reserve: Reserve) -> Deck:
    """Return the deck with its reserve moved down to RESERVE_DEPTH, or to the bottom of a shorter deck."""
    if reserve is None:
        return deck
    others = deck[:reserve] + deck[reserve + 1 :]
    return (*others[:RESERVE_DEPTH], deck[reserve], *others[RESERVE_DEPTH:])


class Side(NamedTuple):
    """One deck, from the top: the hand, then the hidden cards, then those that have been on the table."""

    hand: tuple[int, ...]  # its ranks, in order
    hidden: int
    seen: int
    seen_strength: int  # the `strength` of the seen cards

    @property
    def cards(self) -> int:
        return len(self.hand) + self.hidden + self.seen


class View(NamedTuple):
    """What everybody knows of a game while both hands are open, from one seat's side."""

    mine: Side
    theirs: Side
    rounds_left: int

    def swapped(self) -> "View":
        """Return the other seat's view."""
        return View(self.theirs, self.mine, self.rounds_left)


def view_from(game: Game, seat: Seat) -> View:
    """Return what a seat knows of the game: both open hands, and what has been seen of the rest of each deck."""
    opponent = other(seat)
    mine = _side(game.decks[seat], game.unseen[seat])
    theirs = _side(game.decks[opponent], game.unseen[opponent])
    return View(mine, theirs, game.rounds_left)


def strength(ranks: tuple[int, ...]) -> int:
    """Return the sum of the ranks, each counted from the middle: a 2 is -6 and an ace +6."""
    return sum(ranks) - MIDDLE_RANK * len(ranks)


def _side(deck: Deck, unseen: int) -> Side:
    """Return what is known of a deck whose top `unseen` cards no round has shown, though its hand is open."""
    hand_ranks = _ranks(deck[:OPEN_CARDS])
    seen_ranks = _ranks(deck[max(unseen, OPEN_CARDS) :])
    hidden = len(deck) - len(hand_ranks) - len(seen_ranks)
    return Side(hand_ranks, hidden, len(seen_ranks), strength(seen_ranks))


def _ranks(cards: Deck) -> tuple[int, ...]:
    return tuple([card.rank for card in cards])

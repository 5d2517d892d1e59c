"""Cards, the two seats that hold them, and a deal that players can check."""

from collections.abc import Iterable
from hashlib import sha256
from typing import NamedTuple, TypeAlias, TypeVar

T = TypeVar("T")

SUITS = "CDHS"
RANKS = range(2, 15)
MIDDLE_RANK = 8  # the strength of a card is its rank less this: -6 for a 2, and +6 for an ace
_FACES = {11: "J", 12: "Q", 13: "K", 14: "A"}

# Seat 0 is the challenger. Whatever comes in twos is a tuple in seat order.
Seat: TypeAlias = int
SEATS = (0, 1)


class Card(NamedTuple):
    """A card. Its rank is also what it counts: 2 to 10, then J 11, Q 12, K 13 and A 14."""

    rank: int
    suit: str

    def __str__(self) -> str:
        return rank_name(self.rank) + self.suit

    @classmethod
    def parse(cls, text: str) -> "Card":
        """Read a card as people type it: `10H`, `10h`, `TH` or `10♥`."""
        name = "".join(text.upper().translate(_SPELLINGS).split())
        try:
            return _BY_NAME[name]
        except KeyError:
            raise ValueError(f"unknown card {text[:12]!r}: write rank then suit, like 10H or AS") from None


Deck: TypeAlias = tuple[Card, ...]
Decks: TypeAlias = tuple[Deck, Deck]

PACK: Deck = tuple(Card(rank, suit) for suit in SUITS for rank in RANKS)
DOUBLE_PACK = PACK * 2


def rank_name(rank: int) -> str:
    return _FACES.get(rank) or str(rank)


_BY_NAME = {str(card): card for card in PACK}
_SUIT_SYMBOLS = dict(zip("♣♦♥♠♧♢♡♤", SUITS * 2, strict=True))
# U+FE0E and U+FE0F follow a suit that was typed as an emoji.
_SPELLINGS = str.maketrans({"T": "10", "\ufe0e": "", "\ufe0f": "", **_SUIT_SYMBOLS})


def other(seat: Seat) -> Seat:
    return 1 - seat


def with_seat(pair: tuple[T, T], seat: Seat, value: T) -> tuple[T, T]:
    """Return the pair with this seat's half replaced."""
    return (value, pair[1]) if seat == 0 else (pair[0], value)


def higher(scores: Iterable[int]) -> Seat | None:
    """Return the seat with the higher of two scores, or None if they are level."""
    first, second = scores
    if first == second:
        return None
    return 0 if first > second else 1


def digest(text: str) -> str:
    """Return the SHA-256 of the text, in hex."""
    return sha256(text.encode()).hexdigest()


def commitment(secret: str) -> str:
    """Return the hash that is shown before a game. It fixes the secret without giving it away."""
    return digest(secret)


def deal(secret: str, salt: str) -> Decks:
    """Return the two decks, challenger's first, top card first.

    The shuffle is a sort by SHA-256, so that players can repeat it with ordinary tools.
    """
    numbers = sorted(range(len(DOUBLE_PACK)), key=lambda number: digest(f"{secret}:{salt}:{number}"))
    cards = tuple(DOUBLE_PACK[number] for number in numbers)
    return cards[: len(PACK)], cards[len(PACK) :]

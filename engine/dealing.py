"""A deal that players can check: the shuffle is a sort by SHA-256."""

from hashlib import sha256

from engine.cards import PACK, Decks

DOUBLE_PACK = PACK * 2


def digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()


def commitment(secret: str) -> str:
    """What is shown before the game: it fixes the secret without giving it away."""
    return digest(secret)


def deal(secret: str, salt: str) -> Decks:
    """The two decks, challenger's first, top card first."""
    numbers = sorted(range(len(DOUBLE_PACK)), key=lambda number: digest(f"{secret}:{salt}:{number}"))
    cards = tuple(DOUBLE_PACK[number] for number in numbers)
    return cards[: len(PACK)], cards[len(PACK) :]

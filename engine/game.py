"""A game as a value: playing a round returns the next game."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from engine.cards import Deck, Decks, Seat, higher
from engine.round import HAND, Hand, Result, Round
from engine.rules import play_round

# A few tiny endgames repeat for ever, so a game with no agreed limit still has one.
MAX_ROUNDS = 500


class Ending(StrEnum):
    """Why a game ended."""

    OUT_OF_CARDS = "out_of_cards"
    TOO_FEW_CARDS = "too_few_cards"
    ROUND_LIMIT = "round_limit"
    RESIGNED = "resigned"


class Outcome(NamedTuple):
    winner: Seat | None  # None is a draw
    ending: Ending


class Game(NamedTuple):
    """A position. Make one with `Game.start`."""

    decks: Decks
    round_limit: int | None
    rounds_played: int
    unseen: tuple[int, int]  # how many cards at the top of each deck have never been on the table
    outcome: Outcome | None

    @classmethod
    def start(cls, decks: Decks, round_limit: int | None = None) -> "Game":
        """Return the position before the first round. With a deck of under three cards, the game is already over."""
        sizes = len(decks[0]), len(decks[1])
        return cls(decks, round_limit, 0, sizes, _outcome_if_short(sizes))

    @property
    def cards(self) -> tuple[int, int]:
        """Return the size of each deck."""
        return len(self.decks[0]), len(self.decks[1])

    @property
    def rounds_left(self) -> int:
        return (self.round_limit or MAX_ROUNDS) - self.rounds_played

    def opening(self, seat: Seat) -> Deck:
        """Return the three cards that this seat flips next."""
        return self.decks[seat][:HAND]

    def play(self) -> tuple["Game", Round]:
        """Play one round, and return the game after it with the record of what happened."""
        if self.outcome:
            raise ValueError("the game is over")
        played = play_round(self.decks, self.rounds_played + 1)
        if played.result is Result.UNFINISHED:
            # Both lay the same number of cards, so whoever holds fewer is the first to run short.
            knockout = Outcome(higher(played.cards), Ending.TOO_FEW_CARDS)
            return self._replace(rounds_played=played.number, outcome=knockout), played

        depth = played.depth
        first = self.decks[0][depth:] + _cards_of(played.taken[0])
        second = self.decks[1][depth:] + _cards_of(played.taken[1])
        unseen = max(self.unseen[0] - depth, 0), max(self.unseen[1] - depth, 0)
        outcome = _outcome_if_short(played.cards)
        if not outcome and self.rounds_left == 1:
            outcome = Outcome(higher(played.cards), Ending.ROUND_LIMIT)
        return Game((first, second), self.round_limit, played.number, unseen, outcome), played

    def play_out(self) -> Iterator[tuple["Game", Round]]:
        """Play every remaining round, and yield what `play` returns for each."""
        game = self
        while not game.outcome:
            game, played = game.play()
            yield game, played


def _cards_of(hand: Hand) -> Deck:
    return tuple([laid.card for laid in hand])


def _outcome_if_short(cards: tuple[int, int]) -> Outcome | None:
    """Return the outcome if a deck is too short for an opening, or else None."""
    fewest = min(cards)
    if fewest >= HAND:
        return None
    ending = Ending.OUT_OF_CARDS if fewest == 0 else Ending.TOO_FEW_CARDS
    return Outcome(higher(cards), ending)

"""A game as a value: playing a round returns the next game."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from engine.cards import SEATS, Deck, Decks, Seat, higher
from engine.round import HAND, Result, Round
from engine.rules import play_round

# A few tiny endgames repeat for ever, so a game with no agreed limit still has one.
MAX_ROUNDS = 500


class Ending(StrEnum):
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
        sizes = len(decks[0]), len(decks[1])
        return cls(decks, round_limit, 0, sizes, _ran_out(sizes))

    @property
    def cards(self) -> tuple[int, int]:
        return len(self.decks[0]), len(self.decks[1])

    @property
    def rounds_left(self) -> int:
        return (self.round_limit or MAX_ROUNDS) - self.rounds_played

    def opening(self, seat: Seat) -> Deck:
        """The three cards that this seat flips next."""
        return self.decks[seat][:HAND]

    def play(self) -> tuple["Game", Round]:
        """Play one round. Returns the game after it, and the record of what happened."""
        if self.outcome:
            raise ValueError("the game is over")
        played = play_round(self.decks, self.rounds_played + 1)
        if played.result is Result.UNFINISHED:
            # Both lay the same number of cards, so whoever holds fewer is the first to run short.
            short = Outcome(higher(played.cards), Ending.TOO_FEW_CARDS)
            return self._replace(rounds_played=played.number, outcome=short), played

        depth = played.depth
        first, second = (self.decks[seat][depth:] + tuple([laid.card for laid in played.taken[seat]]) for seat in SEATS)
        unseen = max(self.unseen[0] - depth, 0), max(self.unseen[1] - depth, 0)
        outcome = _ran_out(played.cards)
        if not outcome and self.rounds_left == 1:
            outcome = Outcome(higher(played.cards), Ending.ROUND_LIMIT)
        return Game((first, second), self.round_limit, played.number, unseen, outcome), played

    def play_out(self) -> Iterator[tuple["Game", Round]]:
        """Every remaining round, each with the game after it."""
        game = self
        while not game.outcome:
            game, played = game.play()
            yield game, played


def _ran_out(cards: tuple[int, int]) -> Outcome | None:
    if min(cards) >= HAND:
        return None
    return Outcome(higher(cards), Ending.TOO_FEW_CARDS if min(cards) else Ending.OUT_OF_CARDS)

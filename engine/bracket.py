"""A knockout tournament's bracket as a value, and the hashes that make its draw checkable."""

from collections.abc import Iterable
from typing import NamedTuple

from engine.cards import Seat, digest

NOBODY = 0  # the winner of a pairing in which both players are out


class Pairing(NamedTuple):
    """Two places in a bracket, of which one goes through."""

    number: int  # from 1, stage by stage and top to bottom; a bye has none
    field: int  # the places in its stage: 2 in the final, 4 in the semi-finals
    players: tuple[int | None, int | None]  # None until an earlier pairing is decided
    winner: int | None

    @property
    def ready(self) -> bool:
        """Return whether both players are known and their game is still to be decided."""
        return self.winner is None and None not in self.players


class Bracket(NamedTuple):
    """The players of a knockout and its results so far, from which every pairing follows."""

    seeds: tuple[int, ...]  # at least two players, first seed first
    results: frozenset[tuple[int, Seat | None]] = frozenset()  # pairing number and winning seat, if either

    def pairings(self) -> list[Pairing]:
        """Return every pairing, whether or not its players are known. The first seeds get the byes."""
        winning_seats = dict(self.results)
        pairings: list[Pairing] = []
        # A place holds a player, or None for a winner to come, or nothing: a bye for its neighbour.
        stage: list[tuple[int | None, ...]] = [self.seeds[seed : seed + 1] for seed in draw_order(len(self.seeds))]
        while len(stage) > 1:
            next_stage = []
            for upper, lower in zip(stage[::2], stage[1::2], strict=True):
                if not lower:
                    next_stage.append(upper)
                    continue
                number = len(pairings) + 1
                players = upper[0], lower[0]
                winner = None
                if number in winning_seats:
                    seat = winning_seats[number]
                    winner = NOBODY if seat is None else players[seat]
                elif players[0] == NOBODY:
                    winner = players[1]
                elif players[1] == NOBODY:
                    winner = players[0]
                pairings.append(Pairing(number, len(stage), players, winner))
                next_stage.append((winner,))
            stage = next_stage
        return pairings

    @property
    def last_standing(self) -> int | None:
        """Return the winner of the final, which may be NOBODY, or None until it is decided."""
        return self.pairings()[-1].winner


def draw_order(players: int) -> list[int]:
    """Return the seeds from top to bottom, so that the first meets the last: 0 7 3 4 1 6 2 5.

    The list is filled up to a power of two. A seed that no player has is a bye.
    """
    order = [0]
    while len(order) < players:
        last_seed = 2 * len(order) - 1
        doubled = []
        for seed in order:
            doubled += [seed, last_seed - seed]
        order = doubled
    return order


def seeding(secret: str, salt: str, players: Iterable[int]) -> tuple[int, ...]:
    """Return the players in order of seed. Like a deal, it is a sort by SHA-256."""
    return tuple(sorted(players, key=lambda player: digest(f"{secret}:{salt}:seed:{player}")))


def pairing_secret(secret: str, salt: str, number: int, attempt: int) -> str:
    """Return the secret of a pairing's game. Attempts count from 1: a draw is played again with the next."""
    return digest(f"{secret}:{salt}:pairing:{number}:{attempt}")

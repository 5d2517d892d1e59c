"""A knockout as a value, and the hashes that make its draw checkable."""

from collections.abc import Iterable
from typing import NamedTuple

from engine.cards import Seat, digest

NOBODY = 0  # goes through from a pairing in which both are out


class Pairing(NamedTuple):
    number: int  # from 1, stage by stage and top to bottom; a bye has none
    field: int  # the places in its stage: 2 in the final, 4 in the semi-finals
    players: tuple[int | None, int | None]  # None until an earlier pairing is decided
    winner: int | None

    @property
    def ready(self) -> bool:
        return self.winner is None and None not in self.players


class Bracket(NamedTuple):
    seeds: tuple[int, ...]  # at least two players, first seed first
    results: frozenset[tuple[int, Seat | None]] = frozenset()  # pairing number and winning seat, if either

    def pairings(self) -> list[Pairing]:
        """Every pairing, known or not. The first seeds get the byes."""
        winning_seats = dict(self.results)
        pairings: list[Pairing] = []
        # A place holds a player, or None for a winner to come, or nothing: a bye for its neighbour.
        stage: list[tuple[int | None, ...]] = [self.seeds[seed : seed + 1] for seed in draw_order(len(self.seeds))]
        while len(stage) > 1:
            field, through = len(stage), []
            for upper, lower in zip(stage[::2], stage[1::2], strict=True):
                if not lower:
                    through.append(upper)
                    continue
                number, players = len(pairings) + 1, (upper[0], lower[0])
                winner = None
                if number in winning_seats:
                    seat = winning_seats[number]
                    winner = NOBODY if seat is None else players[seat]
                elif NOBODY in players:
                    winner = players[1] if players[0] == NOBODY else players[0]
                pairings.append(Pairing(number, field, players, winner))
                through.append((winner,))
            stage = through
        return pairings

    @property
    def last_standing(self) -> int | None:
        return self.pairings()[-1].winner


def draw_order(players: int) -> list[int]:
    """Seeds from top to bottom, so that the first meets the last: 0 7 3 4 1 6 2 5."""
    order = [0]
    while len(order) < players:
        order = [seed for upper in order for seed in (upper, 2 * len(order) - 1 - upper)]
    return order


def seeding(secret: str, salt: str, players: Iterable[int]) -> tuple[int, ...]:
    return tuple(sorted(players, key=lambda player: digest(f"{secret}:{salt}:seed:{player}")))


def pairing_secret(secret: str, salt: str, number: int, attempt: int) -> str:
    """Attempts count from 1: a draw is played again with the next."""
    return digest(f"{secret}:{salt}:pairing:{number}:{attempt}")

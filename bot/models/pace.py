"""How fast a game goes, and what a slow one has to remember of its turns."""

from enum import StrEnum
from typing import NamedTuple

from engine.cards import Seat, with_seat

SLOW_TURN_SECONDS = 24 * 60 * 60
SLOW_OFFER_SECONDS = 3 * SLOW_TURN_SECONDS
JUST_ACTED_SECONDS = 60  # somebody who moved this recently is probably still looking


class Pace(StrEnum):
    LIVE = "live"
    SLOW = "slow"


class SlowSeat(NamedTuple):
    acted_at: float = 0.0
    pinged_in: int = 0  # the last round in which they were told that it is their move
    missed: bool = False  # the clock played their last turn


class SlowTurns(NamedTuple):
    seats: tuple[SlowSeat, SlowSeat] = (SlowSeat(), SlowSeat())
    last_to_act: Seat | None = None  # None if it was the clock

    def acted(self, seat: Seat, at: float) -> "SlowTurns":
        return self._with(seat, self.seats[seat]._replace(acted_at=at, missed=False))._replace(last_to_act=seat)

    def missed(self, seat: Seat) -> "SlowTurns":
        return self._with(seat, self.seats[seat]._replace(missed=True))._replace(last_to_act=None)

    def pinged(self, seat: Seat, round_number: int) -> "SlowTurns":
        return self._with(seat, self.seats[seat]._replace(pinged_in=round_number))

    def _with(self, seat: Seat, changed: SlowSeat) -> "SlowTurns":
        return self._replace(seats=with_seat(self.seats, seat, changed))

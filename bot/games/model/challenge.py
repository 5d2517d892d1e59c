"""A challenge, until it is closed or becomes a match. Each step returns the next one."""

from dataclasses import dataclass, replace
from enum import StrEnum

from bot.core.clock import DAY
from bot.core.people import Person
from bot.core.places import Place
from bot.games.model.origin import Origin
from bot.games.model.terms import GameClock, Terms
from engine.cards import Seat

CHALLENGE_SECONDS = 15 * 60
SLOW_CHALLENGE_SECONDS = 3 * DAY
PRIVATE_SECONDS = 7 * DAY
LONGEST_RESTART_SECONDS = 2 * 60  # the most that is added to a wait that ran out during an outage


class ChallengeStatus(StrEnum):
    OPEN = "offered"
    DECLINED = "declined"
    WITHDRAWN = "withdrawn"
    SUPERSEDED = "superseded"  # by a moderator's /end or ban, its player's next practice game, or its deletion
    LAPSED = "lapsed"
    PAIRED = "paired"  # its challenger has begun another game
    HIDDEN = "hidden"  # Discord showed it to nobody but its challenger


@dataclass(frozen=True)
class Challenge:
    """An offer of a game, to one person, to anybody or to the bot. Its secret fixes the shuffle in advance."""

    id: int  # the match that it becomes keeps this id
    place: Place
    terms: Terms
    origin: Origin
    challenger: Person
    opponent: Person | None  # None if anybody may accept
    secret: str
    clock: GameClock
    can_use_threads: bool = True  # whether its challenger may type in the channel's threads
    status: ChallengeStatus = ChallengeStatus.OPEN
    version: int = 0  # moves on with each change that its message must show

    @property
    def is_open(self) -> bool:
        return self.status is ChallengeStatus.OPEN

    @property
    def lapses_at(self) -> float:
        """Return when the challenge lapses if nobody answers it."""
        if self.place.is_private:
            return self.clock.wait_ends(PRIVATE_SECONDS)
        if self.terms.is_slow:
            return self.clock.wait_ends(SLOW_CHALLENGE_SECONDS)
        return self.clock.wait_ends(CHALLENGE_SECONDS)

    def has_lapsed(self, now: float) -> bool:
        """Return whether the challenge's time is up, even if the scheduler has not closed it yet."""
        return self.status is ChallengeStatus.LAPSED or (self.is_open and self.lapses_at <= now)

    def find_seat(self, user_id: int) -> Seat | None:
        if self.challenger.id == user_id:
            return 0
        if self.opponent and self.opponent.id == user_id:
            return 1
        return None

    def closed(self, status: ChallengeStatus, at: float) -> "Challenge":
        """Return the challenge closed without a game. Its clock then holds only the time at which it closed."""
        return replace(self, status=status, clock=self.clock.restarted(at))

    def closed_by(self, seat: Seat, at: float) -> "Challenge":
        """Return the challenge as withdrawn by its challenger, in seat 0, or as declined by its opponent."""
        status = ChallengeStatus.WITHDRAWN if seat == 0 else ChallengeStatus.DECLINED
        return self.closed(status, at)

    def after_deadline(self, now: float, connected_since: float) -> "Challenge":
        # Nobody could have accepted it meanwhile. But whoever asked for anybody has probably stopped waiting.
        """Return the challenge as lapsed, or with more time if it ran out while the bot could not hear an answer.

        A challenge to anybody gets no more time, since its challenger has probably stopped waiting.
        """
        if self.opponent and self.lapses_at <= connected_since:
            return replace(self, clock=self.clock._replace(not_before=now + LONGEST_RESTART_SECONDS))
        return self.closed(ChallengeStatus.LAPSED, now)

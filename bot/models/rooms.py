"""Where an accepted challenge is played: in its channel, or in a thread of its own."""

from typing import NamedTuple

from bot.models.match import Match
from bot.models.settings import Threads


class Room(NamedTuple):
    """What Discord allows where a challenge is being accepted."""

    can_make_thread: bool = False
    offer_id: int | None = None  # the offer for which a thread has just been made
    thread_id: int | None = None


class NeedsThread(Exception):
    """Nothing was changed. Make this offer a thread, and accept again with that."""

    def __init__(self, offer: Match) -> None:
        super().__init__(offer.id)
        self.offer = offer


def wants_thread(offer: Match, *, channel_is_busy: bool) -> bool:
    if offer.slow:  # it would hold a channel for weeks
        return True
    threads = offer.settings.threads
    return not offer.practice and (threads == Threads.ALWAYS or (threads == Threads.BUSY and channel_is_busy))

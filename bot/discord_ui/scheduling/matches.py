"""A match whose deadline has come: make the clock's move, and show it."""

from bot.discord_ui.sending.boards.repainting import Repainter
from bot.discord_ui.sending.channels import ChannelSender
from bot.discord_ui.sending.errors import ErrorKind, SendFailed
from bot.models.boards import Subject
from bot.models.jobs import Due
from bot.models.match import Match, Status
from bot.services import Services
from engine.cards import Seat

_PING_AGAIN_SECONDS = 30


class MatchJob:
    def __init__(self, services: Services, repainter: Repainter, channels: ChannelSender) -> None:
        self._deadlines = services.deadlines
        self._repainter = repainter
        self._channels = channels

    async def run(self, due: Due, hearing_since: float) -> None:
        stored, coming = await self._deadlines.look_at(due, hearing_since)
        if coming and await self._would_end_unseen(coming.match):
            await self._repainter.channel_lost(Subject.of(coming.match))
            return
        tick = await self._deadlines.tick(due, hearing_since) if coming else None
        await self._repainter.repaint(due.id)
        if tick and tick.reminds:
            await self._repainter.remind(tick.match)
        if tick and tick.put_on_auto:
            await self._repainter.tell_of_auto(tick.match, tick.put_on_auto)
        if stored and stored.slow and (owed := await self._deadlines.to_ping(due)):
            await self._ping(due, *owed)

    async def _ping(self, due: Due, match: Match, seats: tuple[Seat, ...]) -> None:
        """A slow game's players rely on it, so it is noted only once Discord has taken it, or refused it for good."""
        if await self._repainter.call_to_move(match, seats):
            await self._deadlines.pinged(match, seats)
        else:
            await self._deadlines.postpone(due, _PING_AGAIN_SECONDS)

    async def _would_end_unseen(self, match: Match) -> bool:
        """A game in a deleted channel is void. Once its result was booked, it would be too late to find that out."""
        if match.status is not Status.FINISHED or match.fixture or match.practice or match.outside_servers:
            return False
        try:
            await self._channels.fetch_channel(match.channel_id)
        except SendFailed as failure:
            return failure.kind is ErrorKind.CHANNEL_GONE
        return False

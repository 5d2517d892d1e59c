"""Notes of what Discord is showing, by which a board always ends up showing the stored game."""

from bot.models.match import Match
from bot.services.base import Service

# Long enough for an edit that is still on its way to land first.
_REPAINT_SECONDS = 0.5


class Boards(Service):
    async def shown(self, match: Match, message_id: int) -> None:
        async with self._db.writing() as tx:
            tx.boards.shown(match, message_id, otherwise_at=self._clock.now() + _REPAINT_SECONDS)

    async def first_flip_told(self, match: Match) -> None:
        async with self._db.writing() as tx:
            tx.boards.first_flip_told(match, otherwise_at=self._clock.now())

    async def repaint(self, match: Match, after: float = 0) -> None:
        async with self._db.writing() as tx:
            tx.boards.repaint(match.id, self._clock.now() + after)

    async def give_up(self, match: Match, *, muted: bool) -> None:
        """A muted match gets no post of the bot's own until somebody uses it again."""
        async with self._db.writing() as tx:
            tx.boards.give_up(match, muted=muted)

    async def reload(self, match: Match) -> Match:
        """The match again, once any note of a newer board that is on its way has been stored."""
        await self._db.caught_up()
        return await self._db.read().matches.by_id(match.id) or match

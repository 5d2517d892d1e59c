"""A person's own data: a copy of it, and its erasure."""

import asyncio
import logging
from collections.abc import AsyncIterator
from typing import Any

from bot.models.boards import Subject
from bot.models.daily import Day
from bot.models.match import Match
from bot.models.people import Person, server_in_json
from bot.models.refusal import Reason, Refusal
from bot.models.views import match_view
from bot.services import steps
from bot.services.base import Service
from bot.storage.backend import StorageError
from bot.storage.export_format import view_line
from bot.storage.transaction import Transaction

log = logging.getLogger(__name__)

_IDS_AT_ONCE = 10_000
_GAMES_AT_ONCE = 32  # nobody else is served while these are unpacked


class Privacy(Service):
    async def has_data(self, user_id: int) -> bool:
        """A name is stored with a person's first game or challenge. A block or a ban needs none."""
        tx = self._db.read()
        return bool(
            await tx.people.names(user_id)
            or await tx.manners.blocked_by(user_id)
            or await tx.moderation.servers_banning(user_id)
        )

    async def own_summary(self, user_id: int) -> dict[str, Any]:
        """All of a person's data but their games."""
        tx = self._db.read()
        servers = []
        for guild_id, name in (await tx.people.names(user_id)).items():
            career = await tx.records.career(guild_id, user_id)
            server = {
                "guild_id": server_in_json(guild_id),
                "name": name,
                **career._asdict(),
                "score": career.score._asdict(),
            }
            rating, _ = await tx.ratings.of(guild_id, user_id)
            if rating.score.games:
                server["rating"] = {**rating._asdict(), "score": rating.score._asdict(), "points": rating.points}
            servers.append(server)
        tournaments = [
            {
                "id": str(each.id),
                "guild_id": str(each.guild_id),
                "phase": each.phase,
                "name": each.name,
                "opened": each.opener_id == user_id,
                "entered": each.has_entrant(user_id),
                "withdrew": user_id in each.withdrawn_ids,
                "won": each.champion_id == user_id,
            }
            for each in await tx.tournaments.opened_or_entered_by(user_id)
        ]
        blocks = [str(blocked_id) for blocked_id in await tx.manners.blocked_by(user_id)]
        banned_on = [str(guild_id) for guild_id in await tx.moderation.servers_banning(user_id)]
        visits = [{"guild_id": str(guild_id), "day": day.salt} for guild_id, day in await tx.daily.visits_of(user_id)]
        roles = [
            {"guild_id": str(guild_id), "role_id": str(role_id)}
            for guild_id, role_id in await tx.champions.roles_of(user_id)
        ]
        return {
            "user_id": str(user_id),
            "blocks": blocks,
            "banned_on": banned_on,
            "champion_roles": roles,
            "servers": servers,
            "daily_streak": (await tx.daily.streaks(user_id, Day.at(self._clock.now())))._asdict(),
            "daily_visits": visits,
            "tournaments": tournaments,
        }

    async def own_games(self, user_id: int, after_id: int) -> AsyncIterator[list[dict[str, Any]]]:
        """A person's games and challenges as they may see them, a few at a time, in the order of their ids."""
        tx = self._db.read()
        while ids := await tx.matches.ids_of_person(user_id, after_id, _IDS_AT_ONCE):
            for start in range(0, len(ids), _GAMES_AT_ONCE):
                yield await _lines_of(tx, user_id, ids[start : start + _GAMES_AT_ONCE], self._clock.now())
            after_id = ids[-1]

    async def erase(self, user_id: int) -> None:
        """Leave each open game in turn, then go. If it is cut short, asking again finishes it."""
        alias = -1 - int(self._new_secret()[:15], 16)
        left: list[Match] = []

        async def next_step(tx: Transaction) -> bool:
            now = self._clock.now()
            if match := await tx.matches.any_open_for(user_id):
                left.append(await steps.save(tx, match.left_by(match.seat_of(Person(user_id, "")), now), now))
                return True
            for tournament in await tx.tournaments.opened_or_entered_by(user_id):
                steps.drop_entrant(tx, tournament, user_id, now)
            tx.champions.wake_servers_of(user_id, now)  # to take back any role, which is the last use of their id
            tx.people.erase(user_id, alias)
            for match in left:  # only now, so that their boards are drawn without the name
                tx.boards.changed(Subject.of(match), match.version, now)
            return False

        has_begun = False
        try:
            while await self._db.transact(next_step, queue=user_id):
                has_begun = True
        except StorageError as error:
            if not has_begun:
                raise
            log.warning("The database failed halfway through an erasure: %s", error)
            raise Refusal(Reason.HALF_ERASED) from None
        try:
            await self._db.backend.scrub()
        except StorageError as error:
            log.warning("Erased data stays in the database's log until its next checkpoint: %s", error)


async def _lines_of(tx: Transaction, user_id: int, match_ids: list[int], now: float) -> list[dict[str, Any]]:
    """Reads that wait together share one query."""
    found = await asyncio.gather(*(tx.matches.by_id(each) for each in match_ids))
    # Since the ids were read, a challenge may have been deleted, or the person erased.
    matches = [match for match in found if match and match.find_seat(user_id) is not None]
    board_sets = await asyncio.gather(*(tx.boards.of(Subject.of(match)) for match in matches))
    return [
        view_line(match_view(match, user_id, now), boards) for match, boards in zip(matches, board_sets, strict=True)
    ]

"""Finding and saving offers and games."""

from bot.models.daily import DAY, Day
from bot.models.match import Match
from bot.models.people import NO_SERVER, Action
from bot.models.ranking import PAGE_SIZE, Page, page_within
from bot.storage import match_rows as rows
from bot.storage.backend import Queries, Reader, Write, placeholders
from bot.storage.lookups import Lookups

_COLUMNS = rows.MatchRow._fields
_INSERT = f"INSERT INTO matches ({', '.join(_COLUMNS)}) VALUES ({placeholders(len(_COLUMNS))})"
# An UPDATE of a row that is gone, because its server was forgotten, would break no constraint, and the writes that
# go with it would land. Here the version is NULL, and so refused, both if the row is gone and if it has changed.
_REPLACE = f"""
    INSERT INTO matches ({", ".join(_COLUMNS)}, version)
    VALUES ({placeholders(len(_COLUMNS))}, (SELECT version + 1 FROM matches WHERE id = ? AND version = ?))
    ON CONFLICT (id) DO UPDATE SET {", ".join(f"{column} = excluded.{column}" for column in _COLUMNS[1:])},
        version = CASE WHEN matches.version + 1 = excluded.version THEN excluded.version END
"""
_BY_ID = rows.SELECT + " WHERE m.id IN ({keys})"
_PLAYING_IN = f"""
    SELECT m.channel_id, {rows.COLUMNS} FROM {rows.TABLES}
    WHERE m.channel_id IN ({{keys}}) AND m.status = 'playing' AND NOT m.private
"""
_DEALT_BETWEEN = """
    SELECT COUNT(*) FROM matches
    WHERE challenger_id = ? AND opponent_id = ? AND guild_id = ? AND started_at >= ? AND started_at < ?
"""
_OFFER_FROM_TO = f"""
    m.challenger_id = ? AND m.opponent_id = ? AND m.guild_id = ? AND m.ended_at IS NULL AND m.dealt IS NULL
    AND (m.guild_id <> {NO_SERVER} OR m.channel_id = ?)
"""
_COUNT_OFFERS = f"(SELECT COUNT(*) FROM matches m WHERE {_OFFER_FROM_TO})"
_ONLY_OFFER = f"""
    UPDATE matches SET version = CASE WHEN {_COUNT_OFFERS} + {_COUNT_OFFERS} = 1 THEN version END WHERE id = ?
"""
_SEATED = "(m.challenger_id = ? OR m.opponent_id = ?)"


class MatchQueries(Queries):
    def __init__(self, reader: Reader, writes: list[Write], lookups: Lookups) -> None:
        super().__init__(reader, writes)
        self._lookups = lookups

    async def by_id(self, match_id: int) -> Match | None:
        row = await self._lookups.find(_BY_ID, match_id)
        return rows.to_match(row) if row else None

    async def playing_in(self, channel_id: int) -> Match | None:
        row = await self._lookups.find(_PLAYING_IN, channel_id)
        return rows.to_match(row[1:]) if row else None

    async def any_playing_under(self, channel_id: int) -> bool:
        """In a thread that the bot made for it. No index has the parent, so this goes through all games in play."""
        sql = "SELECT 1 FROM matches WHERE status = 'playing' AND NOT private AND parent_id = ? LIMIT 1"
        return bool(await self._fetch(sql, channel_id))

    async def private_game(self, guild_id: int, user_id: int) -> Match | None:
        """A person's game against the bot, begun or not."""
        where = "m.challenger_id = ? AND m.guild_id = ? AND m.private AND m.ended_at IS NULL AND m.day IS NULL"
        return await self._one(where, user_id, guild_id)

    async def attempt(self, user_id: int, day: Day) -> Match | None:
        return await self._one("m.challenger_id = ? AND m.day = ?", user_id, day.since_epoch)

    async def open_attempt(self, user_id: int, now: float) -> Match | None:
        where = "m.challenger_id = ? AND m.day > ? AND m.ended_at IS NULL"
        return await self._one(where, user_id, Day.last_closed(now).since_epoch)

    async def open_for(self, user_id: int) -> list[Match]:
        """A person's games and challenges, newest first."""
        made = await self._all("m.challenger_id = ? AND m.ended_at IS NULL", user_id)
        received = await self._all("m.opponent_id = ? AND m.ended_at IS NULL", user_id)
        return sorted(made + received, key=lambda match: match.since, reverse=True)

    async def offers_between(self, action: Action, other_id: int) -> list[Match]:
        """Either way round: on this server, or outside servers in this chat."""
        me, place = action.person.id, (action.guild_id, action.channel_id)
        mine = await self._all(_OFFER_FROM_TO, me, other_id, *place)
        return mine + await self._all(_OFFER_FROM_TO, other_id, me, *place)

    def claim_only_offer(self, offer: Match) -> None:
        """Lose the race if the pair made another offer at the same moment."""
        first, second = offer.players
        place = offer.guild_id, offer.channel_id
        self._write(_ONLY_OFFER, first.id, second.id, *place, second.id, first.id, *place, offer.id)

    async def unseen_result_in(self, channel_id: int) -> Match | None:
        """A game that ended while the bot could not post there."""
        unseen = "SELECT subject_id FROM boards WHERE channel_id = ? AND forbidden"
        return await self._one(
            f"m.id IN ({unseen}) AND m.ending IS NOT NULL ORDER BY m.ended_at DESC LIMIT 1", channel_id
        )

    async def offers_in(self, channel_id: int) -> list[Match]:
        """Newest first."""
        where = "m.channel_id = ? AND m.dealt IS NULL AND m.status = 'offered' AND NOT m.private ORDER BY m.id DESC"
        return await self._all(where, channel_id)

    async def open_offers_by(self, user_id: int) -> int:
        return await self._number(
            "SELECT COUNT(*) FROM matches WHERE challenger_id = ? AND started_at IS NULL AND status = 'offered'",
            user_id,
        )

    async def dealt_between(self, guild_id: int, pair: list[int], day: int) -> int:
        count = 0
        for challenger_id, opponent_id in (pair, reversed(pair)):
            count += await self._number(
                _DEALT_BETWEEN, challenger_id, opponent_id, guild_id, day * DAY, (day + 1) * DAY
            )
        return count

    def claim_meeting(self, guild_id: int, pair: list[int], day: int, number: int) -> None:
        self._write("INSERT INTO meetings VALUES (?, ?, ?, ?, ?)", *sorted(pair), guild_id, day, number)

    async def latest_finished(self, guild_id: int, viewer_id: int, limit: int) -> list[Match]:
        listed, args = _listed(guild_id, viewer_id)
        where = f"{listed} AND m.status = 'finished' ORDER BY m.ended_at DESC, m.id DESC LIMIT ?"
        return await self._all(where, *args, limit)

    async def history(self, guild_id: int, user_id: int, viewer_id: int, page: int) -> Page[Match]:
        listed, args = _listed(guild_id, viewer_id)
        where, args = f"{_SEATED} AND {listed} AND m.ending IS NOT NULL", (user_id, user_id, *args)
        page, last = page_within(page, await self._number(f"SELECT COUNT(*) FROM matches m WHERE {where}", *args))
        order = "ORDER BY m.ended_at DESC, m.id DESC LIMIT ? OFFSET ?"
        return Page(await self._all(f"{where} {order}", *args, PAGE_SIZE, page * PAGE_SIZE), page, last)

    async def ids_of_person(self, user_id: int, after_id: int, limit: int) -> list[int]:
        """Each call goes through all the person's matches, so ask for many at once."""
        # "+ 0" keeps the planner on the players' indexes, and off a walk through every id.
        sql = f"SELECT m.id FROM matches m WHERE {_SEATED} AND m.id + 0 > ? ORDER BY m.id + 0 LIMIT ?"
        return [row[0] for row in await self._fetch(sql, user_id, user_id, after_id, limit)]

    async def any_open_for(self, user_id: int) -> Match | None:
        return await self._one(f"{_SEATED} AND m.ended_at IS NULL LIMIT 1", user_id, user_id)

    def save(self, match: Match) -> Match:
        row = rows.to_row(match)
        if match.version:
            self._write(_REPLACE, *row, match.id, match.version)
        else:
            self._write(_INSERT, *row)
        return match._replace(version=match.version + 1)

    async def _all(self, where: str, *args: object) -> list[Match]:
        return [rows.to_match(row) for row in await self._fetch(f"{rows.SELECT} WHERE {where}", *args)]

    async def _one(self, where: str, *args: object) -> Match | None:
        return next(iter(await self._all(where, *args)), None)


def _listed(guild_id: int, viewer_id: int) -> tuple[str, tuple[int, ...]]:
    """A condition and its arguments. A private game, and any outside servers, is listed only for its own players."""
    if guild_id == NO_SERVER:  # "+ 0" keeps the planner on the players' indexes
        return f"{_SEATED} AND m.guild_id + 0 = ?", (viewer_id, viewer_id, guild_id)
    return "m.guild_id = ? AND (NOT m.private OR ? = m.challenger_id)", (guild_id, viewer_id)

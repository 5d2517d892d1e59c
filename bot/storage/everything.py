"""Reading the whole database, for a backup."""

from collections.abc import AsyncIterator

from bot.models.boards import BoardSet, Subject
from bot.models.champions import Crowning, Holder
from bot.models.daily import Day, Deal
from bot.models.people import Person
from bot.storage import export_format, match_rows
from bot.storage.backend import Reader, Snapshot
from bot.storage.boards import unpack_boards
from bot.storage.packing import unpack_settings
from bot.storage.transaction import Transaction

# Past games go in the order in which they were booked, because streaks are counted again on the way back in.
_MATCHES = f"""
    SELECT {match_rows.COLUMNS}, b.messages FROM {match_rows.TABLES} LEFT JOIN boards b ON b.subject_id = m.id
    WHERE m.dealt IS NOT NULL OR m.status = 'offered'
    ORDER BY m.ended_at IS NULL, COALESCE(m.booked_at, m.ended_at), m.id
"""
_EXPORTED = (
    "guilds",
    "members",
    "blocks",
    "bans",
    "eras",
    "daily_deals",
    "crownings",
    "role_holders",
    "matches",
    "tournaments",
)


async def all_lines(snapshot: Snapshot) -> AsyncIterator[export_format.Line]:
    async for guild_id, settings in snapshot.stream("SELECT guild_id, settings FROM guilds ORDER BY guild_id"):
        yield export_format.settings_line(guild_id, unpack_settings(settings))
    async for user_id, guild_id, name in snapshot.stream("SELECT * FROM members ORDER BY user_id, guild_id"):
        yield export_format.member_line(guild_id, Person(user_id, name))
    async for user_id, blocked_id in snapshot.stream("SELECT * FROM blocks ORDER BY user_id, blocked_id"):
        yield export_format.block_line(user_id, blocked_id)
    async for user_id, guild_id, _ in snapshot.stream("SELECT * FROM bans ORDER BY user_id, guild_id"):
        yield export_format.ban_line(guild_id, user_id)
    async for guild_id, era in snapshot.stream("SELECT * FROM eras ORDER BY guild_id"):  # before the games
        yield export_format.era_line(guild_id, era)
    async for day, secret in snapshot.stream("SELECT * FROM daily_deals ORDER BY day"):
        yield export_format.deal_line(Deal(Day(day), secret))
    async for day, ticket in snapshot.stream("SELECT * FROM daily_tickets ORDER BY day, ticket"):
        yield export_format.ticket_line(Day(day), ticket)
    async for guild_id, day, user_id in snapshot.stream("SELECT * FROM daily_visits ORDER BY guild_id, day, user_id"):
        yield export_format.visit_line(guild_id, Day(day), user_id)
    async for crowning in snapshot.stream("SELECT * FROM crownings ORDER BY guild_id"):
        yield export_format.crowning_line(Crowning._make(crowning))
    async for guild_id, role_id, user_id, given in snapshot.stream("SELECT * FROM role_holders ORDER BY 1, 2, 3"):
        yield export_format.role_holder_line(guild_id, Holder(role_id, user_id), given=bool(given))
    tx, last_id = Transaction(snapshot), 0
    while tournaments := await tx.tournaments.after(last_id, limit=100):
        for tournament in tournaments:
            yield export_format.tournament_line(tournament, await tx.boards.of(Subject.of(tournament)))
        last_id = tournaments[-1].id
    async for *row, messages in snapshot.stream(_MATCHES):
        match = match_rows.to_match(row)
        yield export_format.match_line(match, BoardSet(Subject.of(match), unpack_boards(messages)))


async def is_empty(reader: Reader) -> bool:
    for table in _EXPORTED:
        if await reader.fetch(f"SELECT 1 FROM {table} LIMIT 1"):
            return False
    return True

"""A tournament as a row, and back."""

import json
from datetime import datetime
from typing import NamedTuple

from bot.models.modes import Mode
from bot.models.people import Person
from bot.models.schedule import Schedule
from bot.models.settings import Settings
from bot.models.tournament import Phase, Tournament


class TournamentRow(NamedTuple):
    """The columns of `tournaments`, without the version."""

    id: int
    guild_id: int
    channel_id: int
    secret: str
    guild_locale: str
    opened_at: float
    opener_id: int
    threads: bool
    phase: str
    salt: str | None
    champion_id: int | None
    announced: bool
    starters: str
    archived: str
    not_before: float | None
    due_at: float | None
    name: str
    mode: str
    schedule: str | None
    reminded: bool
    withdrawn: str


def _unpack_schedule(text: str) -> Schedule:
    fields = json.loads(text)
    return Schedule(**fields | {"local": datetime.fromisoformat(fields["local"])})


def to_row(tournament: Tournament) -> TournamentRow:
    return TournamentRow(
        id=tournament.id,
        guild_id=tournament.guild_id,
        channel_id=tournament.channel_id,
        secret=tournament.secret,
        guild_locale=tournament.guild_locale,
        opened_at=tournament.opened_at,
        opener_id=tournament.opener_id,
        threads=tournament.threads,
        phase=tournament.phase,
        salt=tournament.salt,
        champion_id=tournament.champion_id,
        announced=tournament.announced,
        starters=json.dumps(tournament.starters),
        archived=json.dumps(sorted(tournament.archived)),
        not_before=tournament.not_before,
        due_at=tournament.due_at,
        name=tournament.name,
        mode=tournament.mode,
        schedule=json.dumps(tournament.schedule.to_json()) if tournament.schedule else None,
        reminded=tournament.reminded,
        withdrawn=json.dumps(sorted(tournament.withdrawn)),
    )


def to_tournament(row: TournamentRow, entrants: tuple[Person, ...], settings: Settings, version: int) -> Tournament:
    return Tournament(
        id=row.id,
        guild_id=row.guild_id,
        channel_id=row.channel_id,
        opener_id=row.opener_id,
        secret=row.secret,
        guild_locale=row.guild_locale,
        settings=settings,
        opened_at=row.opened_at,
        entrants=entrants,
        threads=bool(row.threads),
        phase=Phase(row.phase),
        salt=row.salt,
        champion_id=row.champion_id,
        announced=bool(row.announced),
        starters=tuple((pairing, message_id) for pairing, message_id in json.loads(row.starters)),
        archived=frozenset(json.loads(row.archived)),
        not_before=row.not_before,
        due_at=row.due_at,
        name=row.name,
        mode=Mode(row.mode),
        schedule=_unpack_schedule(row.schedule) if row.schedule else None,
        reminded=bool(row.reminded),
        withdrawn=frozenset(json.loads(row.withdrawn)),
        version=version,
    )

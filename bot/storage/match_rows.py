"""A match as a row, and back."""

import json
from typing import NamedTuple

from bot.models.credit import Credit
from bot.models.daily import Day
from bot.models.deadlines import next_attention
from bot.models.match import Fixture, Match, Status
from bot.models.modes import Mode
from bot.models.people import Person
from bot.models.play import Play
from bot.models.terms import Unranked
from bot.storage.backend import Row
from bot.storage.packing import (
    pack,
    pack_choices,
    unpack,
    unpack_changes,
    unpack_choices,
    unpack_settings,
    unpack_slow_turns,
)
from engine import Ending, Game, Level, Outcome


class MatchRow(NamedTuple):
    """The columns of `matches`, without the version."""

    id: int
    guild_id: int
    channel_id: int
    round_limit: int | None
    mode: str
    level: str | None
    day: int | None
    slow_turns: str | None
    host_id: int | None
    secret: str | None
    guild_locale: str
    tournament_id: int | None
    pairing: int | None
    attempt: int | None
    private: bool
    parent_id: int | None
    pings: bool
    took_part: bool
    challenger_id: int
    opponent_id: int | None
    status: str
    unranked: str | None
    turn_seconds: int
    abandoned: bool
    earned: str
    credit: str
    era: int
    ended_at: float | None
    rating_changes: str | None
    flipped: int | None
    reserve: int | None
    challenger_auto: bool
    opponent_auto: bool
    challenger_timed_out: bool
    opponent_timed_out: bool
    reminded: bool
    not_before: float | None
    booked_at: float | None
    since: float
    move_at: float | None
    # Once it is dealt:
    salt: str | None = None
    dealt: str | None = None
    started_at: float | None = None
    winner: int | None = None
    ending: str | None = None
    decks: str | None = None
    decks_before: str | None = None
    choices: str = ""
    daily_score: int | None = None
    daily_streak: int = 0
    rounds_played: int = 0
    challenger_unseen: int = 0
    opponent_unseen: int = 0


COLUMNS = ", ".join(f"m.{column}" for column in MatchRow._fields) + ", m.version, c.name, o.name, g.settings"
TABLES = """
    matches m
    LEFT JOIN members c ON c.user_id = m.challenger_id AND c.guild_id = m.guild_id
    LEFT JOIN members o ON o.user_id = m.opponent_id AND o.guild_id = m.guild_id
    LEFT JOIN guilds g ON g.guild_id = m.guild_id
"""
SELECT = f"SELECT {COLUMNS} FROM {TABLES}"


def to_row(match: Match) -> MatchRow:
    tournament_id, pairing, attempt = match.fixture or (None, None, None)
    row = MatchRow(
        id=match.id,
        guild_id=match.guild_id,
        channel_id=match.channel_id,
        round_limit=match.round_limit,
        mode=match.mode,
        level=match.level,
        day=match.day.since_epoch if match.day else None,
        slow_turns=json.dumps(match.slow) if match.slow else None,
        host_id=match.host_id,
        secret=match.secret,
        guild_locale=match.guild_locale,
        tournament_id=tournament_id,
        pairing=pairing,
        attempt=attempt,
        private=match.private,
        parent_id=match.parent_id,
        pings=match.pings,
        took_part=match.took_part,
        challenger_id=match.challenger.id,
        opponent_id=match.opponent.id if match.opponent else None,
        status=match.status,
        unranked=match.unranked,
        turn_seconds=match.turn_seconds,
        abandoned=match.abandoned,
        earned="/".join(" ".join(keys) for keys in match.earned),
        credit=match.credit,
        era=match.era,
        ended_at=None if match.is_open else match.since,
        rating_changes=json.dumps(match.rating_changes) if match.rating_changes else None,
        flipped=match.flipped,
        reserve=match.reserve,
        challenger_auto=match.auto[0],
        opponent_auto=match.auto[1],
        challenger_timed_out=match.timed_out[0],
        opponent_timed_out=match.timed_out[1],
        reminded=match.reminded,
        not_before=match.not_before,
        booked_at=match.booked_at,
        since=match.since,
        move_at=next_attention(match),
    )
    if not match.is_dealt:
        return row
    play, game = match.play, match.game
    winner, ending = game.outcome or (None, None)
    return row._replace(
        salt=play.salt,
        dealt=pack(play.dealt),
        started_at=play.started_at,
        winner=winner,
        ending=ending,
        decks=pack(game.decks),
        decks_before=pack(play.before) if play.before else None,
        choices=pack_choices(play.choices),
        daily_score=match.daily_score.points if match.daily_score else None,
        daily_streak=match.daily_streak,
        rounds_played=game.rounds_played,
        challenger_unseen=game.unseen[0],
        opponent_unseen=game.unseen[1],
    )


def to_match(selected: Row) -> Match:
    """From a row of `SELECT`."""
    *columns, version, challenger_name, opponent_name, settings = selected
    row = MatchRow._make(columns)
    first_earned, second_earned = row.earned.split("/")
    fixture = None
    if row.tournament_id and row.pairing and row.attempt:
        fixture = Fixture(row.tournament_id, row.pairing, row.attempt)
    return Match(
        id=row.id,
        guild_id=row.guild_id,
        channel_id=row.channel_id,
        challenger=Person(row.challenger_id, challenger_name or ""),
        opponent=Person(row.opponent_id, opponent_name or "") if row.opponent_id else None,
        round_limit=row.round_limit,
        unranked=Unranked(row.unranked) if row.unranked else None,
        secret=row.secret,
        guild_locale=row.guild_locale,
        settings=unpack_settings(settings),
        turn_seconds=row.turn_seconds,
        since=row.since,
        mode=Mode(row.mode),
        level=Level(row.level) if row.level else None,
        day=None if row.day is None else Day(row.day),
        daily_streak=row.daily_streak,
        slow=unpack_slow_turns(row.slow_turns) if row.slow_turns else None,
        host_id=row.host_id,
        status=Status(row.status),
        fixture=fixture,
        private=bool(row.private),
        parent_id=row.parent_id,
        pings=bool(row.pings),
        took_part=bool(row.took_part),
        play_if_dealt=_to_play(row),
        flipped=row.flipped,
        reserve=row.reserve,
        auto=(bool(row.challenger_auto), bool(row.opponent_auto)),
        timed_out=(bool(row.challenger_timed_out), bool(row.opponent_timed_out)),
        reminded=bool(row.reminded),
        not_before=row.not_before,
        booked_at=row.booked_at,
        abandoned=bool(row.abandoned),
        earned=(tuple(first_earned.split()), tuple(second_earned.split())),
        rating_changes=unpack_changes(row.rating_changes) if row.rating_changes else None,
        credit=Credit(row.credit),
        era=row.era,
        version=version,
    )


def _to_play(row: MatchRow) -> Play | None:
    if row.dealt is None or row.decks is None or row.started_at is None:
        return None
    outcome = Outcome(row.winner, Ending(row.ending)) if row.ending else None
    unseen = row.challenger_unseen, row.opponent_unseen
    game = Game(unpack(row.decks), row.round_limit, row.rounds_played, unseen, outcome)
    before = unpack(row.decks_before) if row.decks_before else None
    return Play(row.salt, unpack(row.dealt), game, before, row.started_at, unpack_choices(row.choices))

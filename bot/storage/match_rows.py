"""A match as a row, and back."""

from collections import namedtuple
from typing import Any

from bot.models.deadlines import deadline
from bot.models.match import Fixture, Match, Play, Status, Unranked
from bot.models.people import Person
from bot.storage.backend import Row
from bot.storage.packing import pack, unpack, unpack_settings
from engine import Ending, Game, Outcome

# Grouped by how often they change, so that a flip rewrites few columns and few indexes.
FIXED = [
    *("id", "guild_id", "channel_id", "round_limit", "secret", "guild_locale"),
    *("tournament_id", "pairing", "attempt"),
]
AT_START_AND_END = [
    *("challenger_id", "opponent_id", "status", "unranked", "turn_seconds", "salt", "dealt", "started_at"),
    *("winner", "ending", "abandoned", "earned", "ended_at"),
]
AT_EACH_MOVE = [
    *("decks", "decks_before", "rounds_played", "challenger_unseen", "opponent_unseen", "flipped"),
    *("challenger_auto", "opponent_auto", "reminded", "since", "move_at"),
]
_STORED = [*FIXED, *AT_START_AND_END, *AT_EACH_MOVE, "message_id", "repaint_at", "muted", "version"]
_Row = namedtuple("_Row", [*_STORED, "challenger", "opponent", "settings"])  # type: ignore[misc]

SELECT = f"""
    SELECT {", ".join(f"m.{column}" for column in _STORED)}, c.name, o.name, g.settings
    FROM matches m
    LEFT JOIN members c ON c.user_id = m.challenger_id AND c.guild_id = m.guild_id
    LEFT JOIN members o ON o.user_id = m.opponent_id AND o.guild_id = m.guild_id
    LEFT JOIN guilds g ON g.guild_id = m.guild_id
"""


def fixed(match: Match) -> Row:
    fixture = match.fixture or (None, None, None)
    return (match.id, match.guild_id, match.channel_id, match.round_limit, match.secret, match.guild_locale, *fixture)


def at_start_and_end(match: Match) -> Row:
    play = match.play_if_dealt
    return (
        match.challenger.id,
        match.opponent.id if match.opponent else None,
        match.status,
        match.unranked,
        match.turn_seconds,
        *((play.salt, pack(play.dealt), play.started_at) if play else (None, None, None)),
        *((play and play.game.outcome) or (None, None)),
        match.abandoned,
        "/".join(map(" ".join, match.earned)),
        None if match.status in (Status.OFFERED, Status.PLAYING) else match.since,
    )


def at_each_move(match: Match) -> Row:
    position: Row = None, None, 0, 0, 0
    if play := match.play_if_dealt:
        position = pack(play.game.decks), play.before and pack(play.before), play.game.rounds_played
        position += play.game.unseen
    return *position, match.flipped, *match.auto, match.reminded, match.since, deadline(match)


def to_match(values: Row) -> Match:
    row: Any = _Row._make(values)
    play = None
    if row.dealt:
        outcome = Outcome(row.winner, Ending(row.ending)) if row.ending else None
        unseen = row.challenger_unseen, row.opponent_unseen
        game = Game(unpack(row.decks), row.round_limit, row.rounds_played, unseen, outcome)
        before = unpack(row.decks_before) if row.decks_before else None
        play = Play(row.salt, unpack(row.dealt), game, before, row.started_at)
    first_earned, second_earned = row.earned.split("/")
    return Match(
        id=row.id,
        guild_id=row.guild_id,
        channel_id=row.channel_id,
        challenger=Person(row.challenger_id, row.challenger or ""),
        opponent=Person(row.opponent_id, row.opponent or "") if row.opponent_id else None,
        round_limit=row.round_limit,
        unranked=Unranked(row.unranked) if row.unranked else None,
        secret=row.secret,
        guild_locale=row.guild_locale,
        settings=unpack_settings(row.settings),
        turn_seconds=row.turn_seconds,
        since=row.since,
        status=Status(row.status),
        fixture=Fixture(row.tournament_id, row.pairing, row.attempt) if row.tournament_id else None,
        play_if_dealt=play,
        flipped=row.flipped,
        auto=(bool(row.challenger_auto), bool(row.opponent_auto)),
        reminded=bool(row.reminded),
        abandoned=bool(row.abandoned),
        earned=(tuple(first_earned.split()), tuple(second_earned.split())),
        message_id=row.message_id,
        repaint_at=row.repaint_at,
        muted=bool(row.muted),
        version=row.version,
    )

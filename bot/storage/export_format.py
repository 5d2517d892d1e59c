"""Stored values as the lines of an export, and back. docs/data.md describes each kind."""

from collections.abc import Mapping
from dataclasses import asdict
from datetime import date, datetime
from enum import StrEnum
from typing import Any, TypeVar

from bot.languages import ENGLISH
from bot.models.boards import Board, BoardSet, Role, Subject
from bot.models.champions import Crowning, Holder
from bot.models.credit import Credit
from bot.models.daily import Day, Deal
from bot.models.match import Fixture, Match, Status, Unranked
from bot.models.modes import Mode
from bot.models.pace import Pace, SlowSeat, SlowTurns
from bot.models.people import LARGEST_ID, NO_SERVER, Person, server_in_json, storable
from bot.models.play import Choice, Choices, Play
from bot.models.schedule import MOST_EMPTY_WEEKS, Schedule
from bot.models.settings import ID_OPTIONS, OPTIONS, Settings
from bot.models.timezones import is_zone
from bot.models.tournament import LONGEST_TOURNAMENT_NAME, MOST_ENTRANTS, Phase, Tournament
from bot.models.views import MatchView, match_view
from engine import Level, RecordError, TacticsRecord
from engine.record import LONGEST, whole_number
from engine.round import HAND
from engine.tactics_record import record_from_json

Line = dict[str, Any]
E = TypeVar("E", bound=StrEnum)

_YEAR_9000 = 221_845_392_000
_LAST_ERA = 10**9


def settings_line(guild_id: int, settings: Settings) -> Line:
    values = asdict(settings)
    ids = {name: str(values[name]) for name in ID_OPTIONS if values[name]}
    return {"kind": "settings", "guild_id": str(guild_id), **values, **ids}


def member_line(guild_id: int, person: Person) -> Line:
    return {"kind": "member", "guild_id": server_in_json(guild_id), "user_id": str(person.id), "name": person.name}


def block_line(user_id: int, blocked_id: int) -> Line:
    return {"kind": "block", "user_id": str(user_id), "blocked_id": str(blocked_id)}


def ban_line(guild_id: int, user_id: int) -> Line:
    return {"kind": "ban", "guild_id": str(guild_id), "user_id": str(user_id)}


def era_line(guild_id: int, era: int) -> Line:
    return {"kind": "era", "guild_id": str(guild_id), "era": era}


def deal_line(deal: Deal) -> Line:
    return {"kind": "daily_deal", "day": deal.day.salt, "secret": deal.secret}


def ticket_line(day: Day, ticket: int) -> Line:
    return {"kind": "daily_ticket", "day": day.salt, "ticket": str(ticket)}


def visit_line(guild_id: int, day: Day, user_id: int) -> Line:
    return {"kind": "daily_visit", "day": day.salt, "guild_id": str(guild_id), "user_id": str(user_id)}


def crowning_line(crowning: Crowning) -> Line:
    guild_id, locale, month, *_ = crowning
    return {"kind": "crowning", "guild_id": str(guild_id), "locale": locale, "month": month}


def role_holder_line(guild_id: int, holder: Holder, *, given: bool) -> Line:
    ids = {"guild_id": str(guild_id), "role_id": str(holder.role_id), "user_id": str(holder.user_id)}
    return {"kind": "role_holder", **ids, "given": given}


def match_line(match: Match, boards: BoardSet) -> Line:
    """Secret and all, so it is for operators only."""
    line = view_line(match_view(match), boards)
    if not match.is_dealt:
        return line | {"secret": match.secret}
    if match.slow:
        line["turns"] = [seat._asdict() for seat in match.slow.seats]
        line["last_to_act"] = match.slow.last_to_act
    if match.mode.has_choices:
        line["reserve"] = match.reserve
        line["by_hand"] = [[choice.by_hand for choice in choices] for choices in match.play.choices]
    return line | match.record.to_json()


def view_line(match: MatchView, boards: BoardSet) -> Line:
    line: Line = {
        "kind": "game" if match.is_dealt else "offer",
        **match.to_json(),
        "unranked_because": match.unranked,
        "locale": match.guild_locale,
        "turn_seconds": match.turn_seconds,
        "message_id": str(boards.live_id or 0),
        "updated_at": match.since,
        "private": match.private,
        "pings": match.pings,
    }
    if match.pace is Pace.SLOW:
        line["pace"] = match.pace
    if match.host_id:
        line["host_id"] = str(match.host_id)
    if match.parent_id:
        line |= {"parent_id": str(match.parent_id), "signpost": boards.find(match.channel_id) is not None}
    if match.is_dealt:
        line |= {
            "started_at": match.started_at,
            "took_part": match.took_part,
            "flipped": match.flipped,
            "auto": list(match.auto),
        }
        line |= {"reminded": match.reminded, "abandoned": match.abandoned, "timed_out": list(match.timed_out)}
    if match.era:
        line["era"] = match.era
    if match.fixture:
        tournament_id, pairing, attempt = match.fixture
        line |= {"tournament_id": str(tournament_id), "pairing": pairing, "attempt": attempt}
    return line


def tournament_line(tournament: Tournament, boards: BoardSet) -> Line:
    return {
        "kind": "tournament",
        "id": str(tournament.id),
        "guild_id": str(tournament.guild_id),
        "channel_id": str(tournament.channel_id),
        "opener_id": str(tournament.opener_id),
        "entrants": [str(each.id) for each in tournament.entrants],
        "phase": tournament.phase,
        "secret": tournament.secret,
        "salt": tournament.salt,
        "champion_id": str(tournament.champion_id) if tournament.champion_id else None,
        "announced": tournament.announced,
        "threads": tournament.threads,
        "muted": boards.forbidden,
        "starters": {str(pairing): str(message_id) for pairing, message_id in tournament.starters},
        "archived": [str(each) for each in sorted(tournament.archived)],
        "locale": tournament.guild_locale,
        "message_id": str(boards.live_id or 0),
        "opened_at": tournament.opened_at,
        "name": tournament.name,
        "mode": tournament.mode,
        "schedule": tournament.schedule.to_json() if tournament.schedule else None,
        "reminded": tournament.reminded,
        "withdrawn": [str(each) for each in sorted(tournament.withdrawn_ids)],
    }


class Fields:
    """A line being read. Every complaint names the key and what it must hold."""

    def __init__(self, line: Mapping[str, Any]) -> None:
        self.line = line

    def has(self, key: str) -> bool:
        return self.line.get(key) is not None

    def number(self, key: str, lowest: int = 1, highest: int = LARGEST_ID, default: int | None = None) -> int:
        return whole_number(self.line[key] if self.has(key) else default, key, lowest, highest)

    def server(self) -> int:
        """Only an outright null means outside servers. A missing key is a mistake."""
        return NO_SERVER if self.line.get("guild_id", "") is None else self.number("guild_id")

    def user_id(self, key: str) -> int:
        return self.number(key, -LARGEST_ID)

    def ids(self, key: str, most: int) -> list[int]:
        values = self.line.get(key)
        if not isinstance(values, list) or len(values) > most:
            raise RecordError(f'"{key}" must be a list of at most {most} ids')
        ids = [whole_number(each, key, -LARGEST_ID, LARGEST_ID) for each in values if each is not None]
        if len(set(ids)) < len(ids) or 0 in ids:
            raise RecordError(f'"{key}" must hold different ids, none of them 0')
        return ids

    def id_pairs(self, key: str) -> tuple[tuple[int, int], ...]:
        pairs = self.line.get(key) or {}
        if not isinstance(pairs, dict):
            raise RecordError(f'"{key}" must be an object of ids')
        return tuple((whole_number(each, key, 1, LARGEST_ID), Fields(pairs).number(each)) for each in pairs)

    def time(self, key: str, default: float) -> float:
        value = self.line[key] if self.has(key) else default
        if type(value) not in (int, float) or not 0 <= value < _YEAR_9000:
            raise RecordError(f'"{key}" must be a time in Unix seconds')
        return float(value)

    def day(self, key: str) -> Day:
        try:
            return Day.of(date.fromisoformat(self.text(key)))
        except ValueError:
            raise RecordError(f'"{key}" must be a date, like 2026-12-25') from None

    def text(self, key: str, default: str | None = None) -> str:
        value = self.line[key] if self.has(key) else default
        if not isinstance(value, str) or len(value) > 200 or value != storable(value):
            raise RecordError(f'"{key}" must be text of at most 200 characters')
        return value

    def flag(self, key: str, default: bool = False) -> bool:
        value = self.line[key] if self.has(key) else default
        if not isinstance(value, bool):
            raise RecordError(f'"{key}" must be true or false')
        return value

    def flags(self, key: str) -> tuple[bool, bool]:
        """One for each seat."""
        values = self.line.get(key) or [False, False]
        if values not in ([False, False], [False, True], [True, False], [True, True]):
            raise RecordError(f'"{key}" must be two values, each true or false')
        return bool(values[0]), bool(values[1])

    def choice(self, key: str, kind: type[E], default: E | None = None) -> E:
        try:
            return kind(self.text(key, default))
        except ValueError:
            raise RecordError(f'"{key}" must be one of {", ".join(kind)}') from None


def read_settings(fields: Fields) -> Settings:
    values = {**fields.line, **{name: fields.number(name) for name in ID_OPTIONS if fields.has(name)}}
    for name, option in OPTIONS.items():
        if fields.has(name) and not option.accepts(values[name]):
            raise RecordError(f'"{name}" holds a value that /settings does not offer')
    return Settings.from_json(values)


def read_deal(fields: Fields) -> Deal:
    if not fields.text("secret").strip():
        raise RecordError('"secret" must not be empty')
    return Deal(fields.day("day"), fields.text("secret"))


def read_era(fields: Fields) -> int:
    return fields.number("era", 0, _LAST_ERA, default=0)


def read_crowning(fields: Fields, now: float) -> Crowning:
    month = fields.number("month", 200001, 899912)
    if not 1 <= month % 100 <= 12:
        raise RecordError('"month" must be a year and a month, such as 202703')
    return Crowning(fields.number("guild_id"), fields.text("locale", ENGLISH), month, due_at=now)


def read_offer(fields: Fields, now: float) -> Match:
    players = [Person(each, "") for each in fields.ids("players", 2)]
    if not players:
        raise RecordError('"players" must hold the challenger\'s id first')
    ranked, mode = fields.flag("ranked", True), fields.choice("mode", Mode, Mode.CLASSIC)
    return Match(
        id=fields.number("id"),
        guild_id=fields.server(),
        channel_id=fields.number("channel_id"),
        challenger=players[0],
        opponent=players[1] if len(players) == 2 else None,
        round_limit=fields.number("round_limit", 1, LONGEST) if fields.has("round_limit") else None,
        unranked=None if ranked else fields.choice("unranked_because", Unranked, Unranked.SHORT),
        secret=fields.text("secret") if fields.line.get("kind") == "offer" else None,
        guild_locale=fields.text("locale", ENGLISH),
        settings=Settings(),
        turn_seconds=fields.number("turn_seconds", 1, 86_400, Settings().turn_seconds),
        since=fields.time("updated_at", now),
        mode=mode,
        level=fields.choice("level", Level) if mode.has_choices and fields.has("level") else None,
        day=fields.day("day") if fields.has("day") and fields.line.get("kind") == "game" else None,
        slow=_read_slow_turns(fields) if fields.choice("pace", Pace, Pace.LIVE) is Pace.SLOW else None,
        host_id=fields.number("host_id") if fields.has("host_id") else None,
        private=fields.flag("private"),
        parent_id=fields.number("parent_id") if fields.has("parent_id") else None,
        pings=fields.flag("pings", True),
    )


def read_game(fields: Fields, now: float) -> Match:
    """The position is not in the line: it is played again from the deal, which also checks the line."""
    match, record = read_offer(fields, now), record_from_json(fields.line)
    if not match.opponent:
        raise RecordError('"players" must hold two user ids')
    if match.mode.has_choices != isinstance(record, TacticsRecord):
        raise RecordError(f'a game of {match.mode} has "format": {match.mode.record_format}')
    games, _, outcome = record.replay()
    before = games[-2].decks if len(games) > 1 else None
    choices = _read_choices(fields, record) if isinstance(record, TacticsRecord) else ()
    started_at = fields.time("started_at", match.since)
    play = Play(record.salt, record.decks, games[-1]._replace(outcome=outcome), before, started_at, choices)
    flipped = fields.number("flipped", 0, 1) if fields.has("flipped") else None
    has_chosen = flipped is not None and match.mode.asks_for_choice(play.game, flipped)
    fixture = None
    if fields.has("tournament_id"):
        pairing, attempt = fields.number("pairing", 1, MOST_ENTRANTS), fields.number("attempt", 1, LONGEST)
        fixture = Fixture(fields.number("tournament_id"), pairing, attempt)
    return match._replace(
        status=Status(record.status or Status.FINISHED),
        secret=record.secret,
        play_if_dealt=play,
        fixture=fixture,
        flipped=flipped,
        reserve=fields.number("reserve", 0, HAND) if has_chosen else None,
        auto=fields.flags("auto"),
        timed_out=fields.flags("timed_out"),
        took_part=fields.flag("took_part", True),
        reminded=fields.flag("reminded"),
        abandoned=fields.flag("abandoned"),
        credit=fields.choice("credit", Credit, Credit.FULL),
        era=read_era(fields),
    )


def _read_slow_turns(fields: Fields) -> SlowTurns:
    turns = fields.line.get("turns") or [{}, {}]
    if not isinstance(turns, list) or [type(each) for each in turns] != [dict, dict]:
        raise RecordError('"turns" must be two objects, one for each seat')
    first, second = (
        SlowSeat(seat.time("acted_at", 0), seat.number("pinged_in", 0, LONGEST, default=0), seat.flag("missed"))
        for seat in map(Fields, turns)
    )
    return SlowTurns((first, second), fields.number("last_to_act", 0, 1) if fields.has("last_to_act") else None)


def _read_choices(fields: Fields, record: TacticsRecord) -> tuple[Choices, ...]:
    by_hand = fields.line.get("by_hand") or [[True, True]] * len(record.reserves)
    if not isinstance(by_hand, list) or len(by_hand) != len(record.reserves):
        raise RecordError('"by_hand" must hold a pair for each pair of "reserves"')
    choices = []
    for reserves, pair in zip(record.reserves, by_hand, strict=True):
        flags = Fields({"by_hand": pair}).flags("by_hand")
        choices.append((Choice(reserves[0], flags[0]), Choice(reserves[1], flags[1])))
    return tuple(choices)


def read_tournament(fields: Fields, now: float) -> Tournament:
    phase, entrants = fields.choice("phase", Phase), fields.ids("entrants", MOST_ENTRANTS)
    if phase in (Phase.RUNNING, Phase.FINISHED) and not (fields.has("salt") and len(entrants) >= 2):
        raise RecordError('a tournament that has started needs a "salt" and two "entrants" or more')
    withdrawn = fields.ids("withdrawn", MOST_ENTRANTS) if fields.has("withdrawn") else []
    if not set(withdrawn) <= set(entrants):
        raise RecordError('"withdrawn" must hold only ids of "entrants"')
    return Tournament(
        id=fields.number("id"),
        guild_id=fields.number("guild_id"),
        channel_id=fields.number("channel_id"),
        opener_id=fields.user_id("opener_id"),
        secret=fields.text("secret"),
        guild_locale=fields.text("locale", ENGLISH),
        settings=Settings(),
        opened_at=fields.time("opened_at", now),
        entrants=tuple(Person(each, "") for each in entrants),
        threads=fields.flag("threads"),
        phase=phase,
        salt=str(fields.number("salt")) if fields.has("salt") else None,
        champion_id=fields.user_id("champion_id") if fields.has("champion_id") else None,
        announced=fields.flag("announced"),
        starters=fields.id_pairs("starters"),
        archived=frozenset(fields.ids("archived", MOST_ENTRANTS)),
        name=fields.text("name", "")[:LONGEST_TOURNAMENT_NAME],
        mode=fields.choice("mode", Mode, Mode.CLASSIC),
        schedule=_read_schedule(fields.line["schedule"]) if fields.has("schedule") else None,
        reminded=fields.flag("reminded"),
        withdrawn=frozenset(map(entrants.index, withdrawn)),
    )


def _read_schedule(value: object) -> Schedule:
    if not isinstance(value, dict) or "starts_at" not in value:
        raise RecordError('"schedule" must be null, or an object with "starts_at", "local" and "timezone"')
    fields = Fields(value)
    timezone, local = fields.text("timezone"), fields.text("local")
    if not is_zone(timezone):
        raise RecordError('"timezone" must name a time zone, such as Europe/Berlin')
    try:
        local_time = datetime.fromisoformat(local).replace(tzinfo=None)
    except ValueError:
        raise RecordError('"local" must be a date and a time, such as 2027-03-12T20:00') from None
    empty_weeks = fields.number("empty_weeks", 0, MOST_EMPTY_WEEKS, default=0)
    return Schedule(fields.time("starts_at", 0), local_time, timezone, fields.flag("weekly"), empty_weeks)


def read_boards(fields: Fields, shown: Match | Tournament) -> BoardSet:
    message_id = fields.number("message_id", 0, default=0)
    boards: tuple[Board, ...] = (Board.showing(shown, message_id),) if message_id else ()
    if fields.flag("signpost"):
        boards = (Board(shown.channel_id, Role.SIGNPOST), *boards)  # a thread has the id of its message
    return BoardSet(Subject.of(shown), boards, wanted=shown.version, forbidden=fields.flag("muted"))

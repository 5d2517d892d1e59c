"""The lines of an export as stored values again."""

from datetime import datetime

from bot.languages import ENGLISH
from bot.models.boards import Board, BoardSet, Role, Subject
from bot.models.champions import Crowning
from bot.models.credit import Credit
from bot.models.daily import Deal
from bot.models.match import Fixture, Match, Status
from bot.models.modes import Mode
from bot.models.pace import Pace, SlowSeat, SlowTurns
from bot.models.people import Person
from bot.models.play import Choice, Choices, Play
from bot.models.schedule import MOST_EMPTY_WEEKS, Schedule
from bot.models.settings import ID_OPTIONS, OPTIONS, Settings
from bot.models.terms import Unranked
from bot.models.timezones import is_zone
from bot.models.tournament import LONGEST_TOURNAMENT_NAME, MOST_ENTRANTS, Phase, Tournament
from bot.storage.export_fields import Fields
from engine import Level, RecordError, TacticsRecord
from engine.record import LONGEST
from engine.round import HAND
from engine.tactics_record import record_from_json

_LAST_ERA = 10**9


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
    if match.mode is not Mode.of(record):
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

"""Stored values as the lines of an export. docs/data.md describes each kind."""

from dataclasses import asdict
from typing import Any

from bot.models.boards import BoardSet
from bot.models.champions import Crowning, Holder
from bot.models.daily import Day, Deal
from bot.models.match import Match
from bot.models.pace import Pace
from bot.models.people import Person, server_in_json
from bot.models.settings import ID_OPTIONS, Settings
from bot.models.tournament import Tournament
from bot.models.views import MatchView, match_view

Line = dict[str, Any]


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

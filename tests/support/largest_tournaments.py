"""Tournaments with the most players and the longest names, at every stage."""

from datetime import datetime

from bot.core.people import Person
from bot.core.places import Place
from bot.core.settings import Settings
from bot.features.tournaments.arena import Arena
from bot.features.tournaments.knockout import Knockout
from bot.features.tournaments.model import LONGEST_TOURNAMENT_NAME, Entrant, Phase, Schedule, Tournament
from bot.features.tournaments.progress import Attempt, Forfeit
from bot.games.model.result import Score

BIG = 2**63 - 100


def event(name, size=64, **changes):
    entrants = tuple(Entrant(Person(BIG - number, name), regular=True) for number in range(size))
    place = Place(BIG, BIG, "en-US", Settings(ping_role=BIG - 1))
    schedule = Schedule(4e9, datetime.fromisoformat("2096-10-02T20:00"), "America/Argentina/ComodRivadavia", True)
    name = (name * 2)[:LONGEST_TOURNAMENT_NAME]
    return Tournament(BIG, place, BIG, "f" * 64, 4e9, entrants, True, name=name, schedule=schedule, **changes)


def knockouts(name):
    yield from (Knockout(event(name, phase=phase)) for phase in (Phase.OPEN, Phase.LAPSED))
    running = event(name).started(BIG, 4e9)
    games = {}
    running = running.with_withdrawn([each.id for each in running.entrants])
    while ready := [each for each in Knockout(running, list(games.values())).pairings if each.ready]:
        yield Knockout(running, list(games.values()))
        games |= {each.number: Attempt(BIG, each.number, 1, BIG, each.players) for each in ready}
        yield Knockout(running, list(games.values()))
        games[ready[0].number] = games[ready[0].number]._replace(ended_at=4e9, winner=0, forfeit=Forfeit.WALKOVER)
    yield Knockout(event(name, salt="1").with_champions([BIG]), list(games.values()))


def arenas(name):
    yield Arena(event(name, minutes=180))
    running = event(name, size=200, minutes=180, phase=Phase.RUNNING, salt="1", started_at=4e9)
    ids = [each.id for each in running.entrants]
    games = [Attempt(BIG, at, 1, BIG, (ids[at], ids[at + 100]), scores=(Score(1), Score(0, 1))) for at in range(100)]
    running = running.with_withdrawn(ids[64:])
    yield Arena(running, games)
    yield Arena(running, [each._replace(scores=(Score(), Score()), forfeited=(1,)) for each in games])
    yield Arena(running.with_champions(ids[:100]), games)

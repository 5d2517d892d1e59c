"""What anybody may see of a tournament. Its secret gives away every deal, so that waits for the end."""

from typing import NamedTuple

from bot.core.places import Place
from bot.features.tournaments.arena import Arena, Standing
from bot.features.tournaments.knockout import Knockout
from bot.features.tournaments.model import Entrant, Phase
from bot.features.tournaments.progress import Attempt
from bot.features.tournaments.schedule import Schedule
from bot.games.model.modes import Mode
from engine.bracket import Pairing
from engine.cards import commitment


class TournamentView(NamedTuple):
    id: int
    place: Place
    phase: Phase
    name: str
    mode: Mode
    schedule: Schedule | None
    entrants: dict[int, Entrant]  # by id, in their order
    capacity: int
    threads: bool
    has_too_few: bool
    closes_at: float
    commitment: str
    salt: str | None
    secret: str | None
    games: dict[int, Attempt]  # the latest of each pairing
    # Of a knockout.
    pairings: list[Pairing]
    # Of an arena.
    minutes: int | None
    ends_at: float | None
    time_is_up: bool
    table: list[Standing]
    edition: int

    @property
    def is_arena(self) -> bool:
        return self.minutes is not None

    @property
    def takes_entrants(self) -> bool:
        return self.phase is Phase.OPEN or (self.phase is Phase.RUNNING and self.is_arena and not self.time_is_up)


def tournament_view(progress: Knockout | Arena) -> TournamentView:
    tournament = progress.tournament
    return TournamentView(
        id=tournament.id,
        place=tournament.place,
        phase=tournament.phase,
        name=tournament.name,
        mode=tournament.mode,
        schedule=tournament.schedule,
        entrants={each.id: each for each in tournament.entrants},
        capacity=tournament.capacity,
        threads=tournament.threads,
        has_too_few=tournament.has_too_few,
        closes_at=tournament.closes_at,
        commitment=commitment(tournament.secret),
        salt=tournament.salt,
        secret=tournament.secret if tournament.is_over else None,
        games={each.pairing: each for each in progress.games},
        pairings=progress.pairings if isinstance(progress, Knockout) else [],
        minutes=tournament.minutes,
        ends_at=tournament.ends_at,
        time_is_up=isinstance(progress, Arena) and progress.time_is_up,
        table=progress.table if isinstance(progress, Arena) else [],
        edition=tournament.edition,
    )

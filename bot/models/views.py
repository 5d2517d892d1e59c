"""What a person may see. Every message and file for players is built from these, and from nothing else.

A field is here only because somebody put it here, so a new secret stays hidden until it is meant to be shown.
"""

from typing import Any, NamedTuple

from bot.models.credit import Credit
from bot.models.deadlines import wait_ends
from bot.models.match import Fixture, Match, Status, Unranked
from bot.models.people import Person
from bot.models.schedule import Schedule
from bot.models.tournament import Attempt, Phase, Progress, Stage
from engine import Outcome, Record, Round, chance, commitment
from engine.bracket import Pairing
from engine.cards import Deck, Seat
from engine.record import FORMAT


class MatchView(NamedTuple):
    id: int
    guild_id: int
    channel_id: int
    challenger: Person
    opponent: Person | None
    own_seat: Seat | None  # the viewer's, if they play in it
    status: Status
    round_limit: int | None
    unranked: Unranked | None
    fixture: Fixture | None
    private: bool
    parent_id: int | None
    pings: bool
    guild_locale: str
    turn_seconds: int
    since: float
    wait_ends: float | None  # None if it waits for nobody
    commitment: str | None
    stage: Stage | None = None  # in a tournament; whoever shows a board looks it up
    # Once it is dealt:
    started_at: float | None = None
    salt: str | None = None
    cards: tuple[int, int] = (0, 0)
    chance: float = 0.5  # seat 0's
    rounds_played: int = 0
    last_round: Round | None = None
    flipped: Seat | None = None
    flipped_cards: Deck = ()
    awaited: Seat | None = None
    auto: tuple[bool, bool] = (False, False)
    timed_out: tuple[bool, bool] = (False, False)
    on_turn_clock: bool = False  # when the wait ends the bot flips for the absent, or else it plays the game out
    took_part: bool = False
    reminded: bool = False
    # Once it is over:
    outcome: Outcome | None = None
    credit: Credit | None = None
    era: int = 0
    abandoned: bool = False
    earned: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())
    record: Record | None = None  # the decks and the secret

    @property
    def is_dealt(self) -> bool:
        return self.started_at is not None

    @property
    def players(self) -> tuple[Person, Person]:
        assert self.opponent, "nobody has accepted"
        return self.challenger, self.opponent

    @property
    def practice(self) -> bool:
        return self.unranked is Unranked.PRACTICE

    @property
    def next_round(self) -> int:
        return self.rounds_played + 1

    def to_json(self) -> dict[str, Any]:
        """The game record, or as much of it as may be seen."""
        data = {
            "id": str(self.id),
            "guild_id": str(self.guild_id),
            "channel_id": str(self.channel_id),
            "players": [str(self.challenger.id), str(self.opponent.id) if self.opponent else None],
            "ranked": not self.unranked,
            "status": self.status,
            "round_limit": self.round_limit,
        }
        if self.credit:
            data["credit"] = self.credit
        if self.record:
            return data | self.record.to_json()
        if self.is_dealt:
            data |= {"format": FORMAT, "salt": self.salt, "commitment": self.commitment}
            data |= {"rounds_played": self.rounds_played, "winner": None, "ending": None}
        return data


def match_view(match: Match, viewer_id: int | None = None) -> MatchView:
    """What this person may see of a match. With no viewer, what a whole channel may."""
    view = MatchView(
        id=match.id,
        guild_id=match.guild_id,
        channel_id=match.channel_id,
        challenger=match.challenger,
        opponent=match.opponent,
        own_seat=None if viewer_id is None else match.find_seat(viewer_id),
        status=match.status,
        round_limit=match.round_limit,
        unranked=match.unranked,
        fixture=match.fixture,
        private=match.private,
        parent_id=match.parent_id,
        pings=match.pings,
        guild_locale=match.guild_locale,
        turn_seconds=match.turn_seconds,
        since=match.since,
        wait_ends=wait_ends(match),
        commitment=commitment(match.secret) if match.secret else None,
    )
    if not match.is_dealt:
        return view
    game = match.game
    return view._replace(
        started_at=match.play.started_at,
        salt=match.play.salt,
        cards=game.cards,
        chance=chance(game),
        rounds_played=game.rounds_played,
        last_round=match.play.last_round,
        flipped=match.flipped,
        flipped_cards=() if match.flipped is None else game.opening(match.flipped),
        awaited=match.awaited,
        auto=match.auto,
        timed_out=match.timed_out,
        on_turn_clock=match.on_turn_clock,
        took_part=match.took_part,
        reminded=match.reminded,
        outcome=game.outcome,
        credit=match.credit if game.outcome else None,
        era=match.era,
        abandoned=match.abandoned,
        earned=match.earned,
        record=None if match.status is Status.PLAYING else match.record,
    )


def settled_round(match: Match, number: int) -> Round:
    """A round that has been played, and so was shown. There is no such thing as a later one."""
    return match.record.play().rounds[number - 1]


class TournamentView(NamedTuple):
    id: int
    guild_id: int
    channel_id: int
    phase: Phase
    entrants: tuple[Person, ...]
    capacity: int
    threads: bool
    closes_at: float
    pairings: list[Pairing]  # none until it has started
    games: dict[int, Attempt]  # the latest of each pairing
    champion: Person | None
    commitment: str
    salt: str | None
    secret: str | None  # once it is over
    name: str
    schedule: Schedule | None
    withdrawn_ids: frozenset[int]

    def entrant(self, user_id: int) -> Person:
        return next(each for each in self.entrants if each.id == user_id)


def tournament_view(progress: Progress) -> TournamentView:
    """What anybody may see of a tournament. Its secret gives away every deal, so that waits for the end."""
    tournament = progress.tournament
    return TournamentView(
        id=tournament.id,
        guild_id=tournament.guild_id,
        channel_id=tournament.channel_id,
        phase=tournament.phase,
        entrants=tournament.entrants,
        capacity=tournament.capacity,
        threads=tournament.threads,
        closes_at=tournament.closes_at,
        pairings=progress.bracket.pairings() if tournament.salt else [],
        games=progress.latest,
        champion=tournament.entrant(tournament.champion_id) if tournament.champion_id else None,
        commitment=commitment(tournament.secret),
        salt=tournament.salt,
        secret=tournament.secret if tournament.is_over else None,
        name=tournament.name,
        schedule=tournament.schedule,
        withdrawn_ids=tournament.withdrawn_ids,
    )

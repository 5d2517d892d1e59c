"""What a person may see. Every message and file for players is built from these, and from nothing else.

A field is here only because somebody put it here, so a new secret stays hidden until it is meant to be shown.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from bot.models.credit import Credit
from bot.models.daily import DailyScore, Day
from bot.models.deadlines import wait_ends
from bot.models.links import link
from bot.models.match import Fixture, Match, Status
from bot.models.modes import Mode
from bot.models.pace import Pace
from bot.models.people import NO_SERVER, Person, server_in_json
from bot.models.play import NOTHING_KEPT, Kept
from bot.models.progress import Attempt, Progress, Stage
from bot.models.rating import Change
from bot.models.schedule import Schedule
from bot.models.story import Story, story_of
from bot.models.terms import Unranked
from bot.models.tournament import Phase
from engine import Level, Outcome, Record, Round, TacticsRecord, commitment
from engine.bracket import Pairing
from engine.cards import Deck, Decks, Seat


class MatchView(NamedTuple):
    id: int
    guild_id: int
    channel_id: int
    challenger: Person
    opponent: Person | None
    own_seat: Seat | None  # the viewer's, if they play in it
    status: Status
    round_limit: int | None
    mode: Mode
    level: Level | None
    day: Day | None
    pace: Pace
    host_id: int | None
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
    last_kept: Kept = NOTHING_KEPT
    tell_story: Callable[[], Story] | None = None  # it plays the game again, so it waits until it is wanted
    hands: Decks = ((), ())
    flipped: Seat | None = None  # in Tactics: who has chosen, and never what
    flipped_cards: Deck = ()
    to_move: tuple[Seat, ...] = ()
    awaited: Seat | None = None
    auto: tuple[bool, bool] = (False, False)
    timed_out: tuple[bool, bool] = (False, False)
    missed: tuple[bool, bool] = (False, False)  # in a slow game, the clock played their last turn
    on_turn_clock: bool = False  # when the wait ends the bot flips for the absent, or else it plays the game out
    took_part: bool = False
    reminded: bool = False
    # Once it is over:
    outcome: Outcome | None = None
    credit: Credit | None = None
    era: int = 0
    abandoned: bool = False
    earned: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())
    daily_score: DailyScore | None = None
    daily_streak: int = 0
    rating_changes: tuple[Change, Change] | None = None
    record: Record | TacticsRecord | None = None  # the decks and the secret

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
    def only_the_loss_counts(self) -> bool:
        return self.credit is Credit.LOSS_ONLY and self.unranked not in (Unranked.PRACTICE, Unranked.WALKOVER)

    @property
    def has_hollow_win(self) -> bool:
        """A win in name only, by a resignation. In a tournament it does take its winner through."""
        return self.only_the_loss_counts and not self.fixture

    @property
    def outside_servers(self) -> bool:
        return self.guild_id == NO_SERVER

    @property
    def next_round(self) -> int:
        return self.rounds_played + 1

    @property
    def story(self) -> Story:
        assert self.tell_story, "the match has not been dealt"
        return self.tell_story()

    def link_to(self, message_id: int | None = None) -> str:
        return link(self.host_id or self.guild_id, self.channel_id, message_id)

    def to_json(self) -> dict[str, Any]:
        """The game record, or as much of it as may be seen."""
        data = {
            "id": str(self.id),
            "guild_id": server_in_json(self.guild_id),
            "channel_id": str(self.channel_id),
            "players": [str(self.challenger.id), str(self.opponent.id) if self.opponent else None],
            "ranked": not self.unranked,
            "status": self.status,
            "round_limit": self.round_limit,
        }
        if self.mode.has_choices:
            data |= {"mode": self.mode, "level": self.level}
        if self.day:
            data["day"] = self.day.salt
        if self.credit:
            data["credit"] = self.credit
        if self.record:
            return data | self.record.to_json()
        if self.is_dealt:
            data |= {"format": self.mode.record_format, "salt": self.salt, "commitment": self.commitment}
            winner, ending = self.outcome or (None, None)
            data |= {"rounds_played": self.rounds_played, "winner": winner, "ending": ending}
        return data


def match_view(match: Match, viewer_id: int | None = None, now: float = 0) -> MatchView:
    """What this person may see of a match. With no viewer, what a whole channel may.

    The daily deal is secret until it closes, so its record is there only if `now` is given, and is late enough.
    """
    view = MatchView(
        id=match.id,
        guild_id=match.guild_id,
        channel_id=match.channel_id,
        challenger=match.challenger,
        opponent=match.opponent,
        own_seat=None if viewer_id is None else match.find_seat(viewer_id),
        status=match.status,
        round_limit=match.round_limit,
        mode=match.mode,
        level=match.level,
        day=match.day,
        pace=match.terms.pace,
        host_id=match.host_id,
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
    is_secret = match.status is Status.PLAYING or (match.day is not None and now < match.day.closes_at)
    return view._replace(
        started_at=match.play.started_at,
        salt=match.play.salt,
        cards=game.cards,
        chance=match.mode.chance(game),
        rounds_played=game.rounds_played,
        last_round=match.play.last_round,
        last_kept=match.play.last_kept,
        tell_story=lambda: story_of(match.record),
        hands=match.mode.open_hands(game) if match.is_open else ((), ()),
        flipped=match.flipped,
        flipped_cards=() if match.flipped is None or match.mode.has_choices else game.opening(match.flipped),
        to_move=match.to_move,
        awaited=match.awaited,
        auto=match.auto,
        timed_out=match.timed_out,
        missed=(match.slow.seats[0].missed, match.slow.seats[1].missed) if match.slow else (False, False),
        on_turn_clock=match.on_turn_clock,
        took_part=match.took_part,
        reminded=match.reminded,
        outcome=game.outcome,
        credit=match.credit if game.outcome else None,
        era=match.era,
        abandoned=match.abandoned,
        earned=match.earned,
        daily_score=match.daily_score,
        daily_streak=match.daily_streak,
        rating_changes=match.rating_changes,
        record=None if is_secret else match.record,
    )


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
    mode: Mode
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
        mode=tournament.mode,
        schedule=tournament.schedule,
        withdrawn_ids=tournament.withdrawn_ids,
    )

"""A challenge or a match as a row of `matches`, and back."""

from string import ascii_letters
from typing import Annotated, NamedTuple

import msgspec

from bot.core.people import Person
from bot.core.places import place_of
from bot.games.model.challenge import Challenge, ChallengeStatus
from bot.games.model.day import Day
from bot.games.model.match import AnyGame, Match, Player, Status
from bot.games.model.modes import MODES
from bot.games.model.origin import DailyDeal, Fixture, Friendly, Origin, Practice, Unranked
from bot.games.model.play import Choice, Choices, Move, Play
from bot.games.model.result import EDITION, Cause, Change, Credit, GameResult
from bot.games.model.terms import GameClock, Pace, Terms
from bot.storage.backend import Row
from bot.storage.members import PROFILE, join_profile, join_settings, person_from, profile_columns, unpack_settings
from engine.cards import PACK, Decks, Seat
from engine.game import Ending, Game, Outcome
from engine.opponents import Level
from engine.round import HAND

_Seat = Annotated[int, msgspec.Meta(ge=0, le=1)]


class GameRow(NamedTuple):
    id: int
    guild_id: int
    channel_id: int
    guild_locale: str
    private: bool
    parent_id: int | None
    host_id: int | None
    mode: str
    round_limit: int | None
    level: str | None
    pings: bool
    day: int | None
    closes_at: float | None
    tournament_id: int | None
    pairing: int | None
    attempt: int | None
    challenger_id: int
    opponent_id: int | None
    secret: str | None
    status: str
    ended_at: float | None
    # From here to `opponent_unseen` is all that a move changes. No index holds any of it.
    version: int
    unranked: str | None
    turn_seconds: int
    since: float
    not_before: float | None
    reminded: bool
    slow_turns: str | None
    challenger_moved: bool = False
    opponent_moved: bool = False
    challenger_auto: bool = False
    opponent_auto: bool = False
    challenger_timed_out: bool = False
    opponent_timed_out: bool = False
    flipped: _Seat | None = None
    reserve: int | None = None
    decks: str | None = None
    decks_before: str | None = None
    choices: str = ""
    rounds_played: int = 0
    challenger_unseen: int = 0
    opponent_unseen: int = 0
    # Of a challenge.
    can_use_threads: bool = True
    # Of the deal.
    salt: str | None = None
    dealt: str | None = None
    started_at: float | None = None
    # Of the result.
    winner: _Seat | None = None
    ending: str | None = None
    credit: str = Credit.FULL
    cause: str | None = None
    edition: int = EDITION
    abandoned: bool = False
    shared: bool = False
    earned: str = "/"
    booked_at: float | None = None
    daily_score: int | None = None
    daily_stars: int = 0
    daily_streak: int = 0
    rating_changes: str | None = None
    era: int = 0
    discount: float = 0.0


class TournamentRow(NamedTuple):
    """The columns that a tournament needs of each of its games."""

    id: int
    pairing: int
    attempt: int
    channel_id: int
    challenger_id: int
    opponent_id: int
    ended_at: float | None
    winner: Seat | None
    ending: str | None
    unranked: str | None
    cause: str | None
    credit: str
    challenger_moved: bool
    opponent_moved: bool


OF_A_MOVE = slice(GameRow._fields.index("version"), GameRow._fields.index("opponent_unseen") + 1)
COLUMNS = ", ".join(f"m.{column}" for column in GameRow._fields)
COLUMNS += f", {profile_columns('c')}, {profile_columns('o')}, g.settings"
_CHALLENGER = slice(len(GameRow._fields), len(GameRow._fields) + len(PROFILE))
_OPPONENT = slice(_CHALLENGER.stop, _CHALLENGER.stop + len(PROFILE))

TABLES = f"""
    matches m {join_profile("c", "m.challenger_id", "m.guild_id")} {join_profile("o", "m.opponent_id", "m.guild_id")}
    {join_settings("g", "m.guild_id")}
"""


def to_row(game: AnyGame) -> GameRow:
    if isinstance(game, Challenge):
        slow_turns = pack_json(SlowTurns()) if game.terms.is_slow else None
        row = _in_common(game, game.challenger, game.opponent, game.secret, slow_turns)
        return row._replace(can_use_threads=game.can_use_threads)
    play, (first, second) = game.play, game.seats
    slow_turns = None
    if game.terms.is_slow:
        first_turns, second_turns = (SlowSeat(each.acted_at, each.pinged_in, each.missed) for each in game.seats)
        slow_turns = pack_json(SlowTurns((first_turns, second_turns), game.clock.last_to_act))
    row = _in_common(game, first.person, second.person, play.secret, slow_turns)._replace(
        challenger_moved=first.moved,
        opponent_moved=second.moved,
        challenger_auto=first.auto,
        opponent_auto=second.auto,
        challenger_timed_out=first.timed_out,
        opponent_timed_out=second.timed_out,
        flipped=game.flipped,
        reserve=play.waiting.reserve if play.waiting else None,
        decks=pack(play.game.decks),
        decks_before=pack(play.before) if play.before else None,
        choices=pack_choices(play.choices),
        rounds_played=play.game.rounds_played,
        challenger_unseen=play.game.unseen[0],
        opponent_unseen=play.game.unseen[1],
        salt=play.salt,
        dealt=pack(play.dealt),
        started_at=play.started_at,
    )
    if not (result := game.result):
        return row
    winner, ending = play.game.outcome or (None, None)
    return row._replace(
        winner=winner,
        ending=ending,
        credit=result.credit,
        cause=result.cause,
        edition=result.edition,
        abandoned=result.abandoned,
        shared=result.shared,
        earned="/".join(" ".join(keys) for keys in result.earned),
        booked_at=result.booked_at,
        daily_score=game.daily_score.points if game.daily_score else None,
        daily_stars=result.daily_stars,
        daily_streak=result.daily_streak,
        rating_changes=pack_json(result.rating_changes) if result.rating_changes else None,
        era=result.reset_count or 0,
        discount=result.discount,
    )


def from_row(selected: Row) -> AnyGame:
    """Read a selection of `COLUMNS`. It raises one of `unreadable.DAMAGE` if the row is damaged."""
    columns = selected[: _CHALLENGER.start]
    row = msgspec.convert(columns, GameRow, strict=False)  # SQLite lets any value into any column
    place = place_of(
        row.guild_id,
        row.channel_id,
        row.guild_locale,
        unpack_settings(selected[-1]),
        parent_id=row.parent_id,
        host_id=row.host_id,
        private=row.private,
    )
    level, pace = Level(row.level) if row.level else None, Pace.SLOW if row.slow_turns else Pace.LIVE
    terms, origin = Terms(MODES[row.mode], row.round_limit, level, pace), _origin(row)
    slow = unpack_slow_turns(row.slow_turns) if row.slow_turns else SlowTurns()
    clock = GameClock(row.turn_seconds, row.since, row.not_before, row.reminded, slow.last_to_act)
    challenger = person_from(row.challenger_id, selected[_CHALLENGER])
    opponent = person_from(row.opponent_id, selected[_OPPONENT]) if row.opponent_id else None
    if row.dealt is None:
        assert row.secret
        status, can_use_threads = ChallengeStatus(row.status), row.can_use_threads
        return Challenge(
            row.id, place, terms, origin, challenger, opponent, row.secret, clock, can_use_threads, status, row.version
        )
    assert opponent
    first = row.challenger_moved, row.challenger_auto, row.challenger_timed_out
    second = row.opponent_moved, row.opponent_auto, row.opponent_timed_out
    seats = Player(challenger, *first, *slow.seats[0]), Player(opponent, *second, *slow.seats[1])
    return Match(row.id, place, terms, origin, seats, _play(row), clock, _result(row), row.version)


def _in_common(
    game: AnyGame, challenger: Person, opponent: Person | None, secret: str | None, slow_turns: str | None
) -> GameRow:
    place, terms, origin, clock = game.place, game.terms, game.origin, game.clock
    fixture = origin if isinstance(origin, Fixture) else None
    return GameRow(
        id=game.id,
        guild_id=place.guild_id,
        channel_id=place.channel_id,
        guild_locale=place.locale,
        private=place.is_private,
        parent_id=place.parent_id,
        host_id=place.host_id,
        mode=terms.mode.key,
        round_limit=terms.round_limit,
        level=terms.level,
        unranked=origin.unranked,
        pings=not isinstance(origin, Friendly) or origin.pings,
        day=origin.day.since_epoch if origin.day else None,
        closes_at=origin.closes_at if origin.day else None,
        tournament_id=fixture.tournament_id if fixture else None,
        pairing=fixture.pairing if fixture else None,
        attempt=fixture.attempt if fixture else None,
        challenger_id=challenger.id,
        opponent_id=opponent.id if opponent else None,
        secret=secret,
        status=game.status,
        ended_at=None if game.is_open else clock.since,
        version=game.version,
        turn_seconds=clock.turn_seconds,
        since=clock.since,
        not_before=clock.not_before,
        reminded=clock.reminded,
        slow_turns=slow_turns,
    )


def _origin(row: GameRow) -> Origin:
    unranked = Unranked(row.unranked) if row.unranked else None
    if row.day is not None:
        assert row.closes_at is not None
        return DailyDeal(Day(row.day), row.closes_at)
    if row.tournament_id and row.pairing and row.attempt:
        return Fixture(tournament_id=row.tournament_id, pairing=row.pairing, attempt=row.attempt, unranked=unranked)
    return Practice() if unranked is Unranked.PRACTICE else Friendly(unranked, row.pings)


def _play(row: GameRow) -> Play:
    assert row.dealt and row.decks and row.started_at is not None
    outcome = Outcome(row.winner, Ending(row.ending)) if row.ending else None
    decks = unpack(row.decks)
    assert row.status != Status.PLAYING or min(map(len, decks)) >= HAND
    unseen = row.challenger_unseen, row.opponent_unseen
    return Play(
        secret=row.secret,
        salt=row.salt,
        dealt=unpack(row.dealt),
        game=Game(decks, row.round_limit, row.rounds_played, unseen, outcome),
        before=unpack(row.decks_before) if row.decks_before else None,
        started_at=row.started_at,
        choices=unpack_choices(row.choices),
        waiting=None if row.flipped is None else Move(row.flipped, row.reserve),
    )


def _result(row: GameRow) -> GameResult | None:
    if row.status == Status.PLAYING:
        return None
    first_earned, second_earned = row.earned.split("/")
    return GameResult(
        credit=Credit(row.credit),
        cause=Cause(row.cause) if row.cause else None,
        edition=row.edition,
        abandoned=row.abandoned,
        shared=row.shared,
        earned=(tuple(first_earned.split()), tuple(second_earned.split())),
        booked_at=row.booked_at,
        daily_stars=row.daily_stars,
        daily_streak=row.daily_streak,
        rating_changes=unpack_changes(row.rating_changes) if row.rating_changes else None,
        reset_count=row.era,
        discount=row.discount,
    )


# One letter a card, in the order of a fresh pack: "a" is 2C and "Z" is AS.
_LETTER = dict(zip(PACK, ascii_letters, strict=True)).__getitem__
_CARD = dict(zip(ascii_letters, PACK, strict=True)).__getitem__
# One character a choice: its place as a digit if made by hand, or else as a letter. A deck of three has no place.
_CHOICES = {
    character: Choice(place, by_hand)
    for by_hand, characters in ((True, "0123-"), (False, "abcd_"))
    for character, place in zip(characters, (0, 1, 2, 3, None), strict=True)
}
_CHARACTERS = {choice: character for character, choice in _CHOICES.items()}


def pack(decks: Decks) -> str:
    return "".join(map(_LETTER, decks[0])) + "/" + "".join(map(_LETTER, decks[1]))


def unpack(text: str) -> Decks:
    first, second = text.split("/")
    return tuple(map(_CARD, first)), tuple(map(_CARD, second))


def pack_choices(rounds: tuple[Choices, ...]) -> str:
    return " ".join([_CHARACTERS[first] + _CHARACTERS[second] for first, second in rounds])


def unpack_choices(text: str) -> tuple[Choices, ...]:
    return tuple([(_CHOICES[pair[0]], _CHOICES[pair[1]]) for pair in text.split()])


class SlowSeat(NamedTuple):
    acted_at: float = 0.0
    pinged_in: int = 0
    missed: bool = False


class SlowTurns(NamedTuple):
    seats: tuple[SlowSeat, SlowSeat] = (SlowSeat(), SlowSeat())
    last_to_act: Seat | None = None


def pack_json(value: SlowTurns | tuple[Change, Change]) -> str:
    return msgspec.json.encode(value).decode()


unpack_changes = msgspec.json.Decoder(tuple[Change, Change]).decode
unpack_slow_turns = msgspec.json.Decoder(SlowTurns).decode

"""A challenge or a match as a row of the `matches` table, and back."""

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
    """A row of `matches`, which holds a challenge and then the match that it becomes. The fields are the columns."""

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
    day: int | None  # of the daily deal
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
    # The challenge.
    can_use_threads: bool = True
    # The deal.
    salt: str | None = None
    dealt: str | None = None  # the decks as dealt, or None while it is a challenge
    started_at: float | None = None
    # The result.
    winner: _Seat | None = None
    ending: str | None = None
    credit: str = Credit.FULL
    cause: str | None = None
    edition: int = EDITION
    abandoned: bool = False
    shared: bool = False
    earned: str = "/"  # the keys of each seat's new achievements, with a slash between the seats
    booked_at: float | None = None
    daily_score: int | None = None
    daily_stars: int = 0
    daily_streak: int = 0
    rating_changes: str | None = None
    era: int = 0  # the server's reset count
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


# The columns that a move changes, as a slice of a row.
MOVE_COLUMNS = slice(GameRow._fields.index("version"), GameRow._fields.index("opponent_unseen") + 1)

# `SELECT {COLUMNS} FROM {TABLES}` gives a GameRow, the two players' profiles, and the server's settings.
COLUMNS = ", ".join(f"m.{column}" for column in GameRow._fields)
COLUMNS += f", {profile_columns('c')}, {profile_columns('o')}, g.settings"
_CHALLENGER = slice(len(GameRow._fields), len(GameRow._fields) + len(PROFILE))
_OPPONENT = slice(_CHALLENGER.stop, _CHALLENGER.stop + len(PROFILE))

TABLES = f"""
    matches m {join_profile("c", "m.challenger_id", "m.guild_id")} {join_profile("o", "m.opponent_id", "m.guild_id")}
    {join_settings("g", "m.guild_id")}
"""


def to_row(game: AnyGame) -> GameRow:
    """Return the row that stores a challenge or a match."""
    if isinstance(game, Challenge):
        slow_turns = _pack_json(SlowTurns()) if game.terms.is_slow else None
        row = _common_columns(game, game.challenger, game.opponent, game.secret, slow_turns)
        return row._replace(can_use_threads=game.can_use_threads)

    play = game.play
    challenger, opponent = game.seats
    slow_turns = _pack_slow_turns(game) if game.terms.is_slow else None
    row = _common_columns(game, challenger.person, opponent.person, play.secret, slow_turns)
    row = row._replace(
        challenger_moved=challenger.moved,
        opponent_moved=opponent.moved,
        challenger_auto=challenger.auto,
        opponent_auto=opponent.auto,
        challenger_timed_out=challenger.timed_out,
        opponent_timed_out=opponent.timed_out,
        flipped=game.flipped,
        reserve=play.waiting.reserve if play.waiting else None,
        decks=_pack_decks(play.game.decks),
        decks_before=_pack_decks(play.before) if play.before else None,
        choices=_pack_choices(play.choices),
        rounds_played=play.game.rounds_played,
        challenger_unseen=play.game.unseen[0],
        opponent_unseen=play.game.unseen[1],
        salt=play.salt,
        dealt=_pack_decks(play.dealt),
        started_at=play.started_at,
    )
    if game.result:
        return _with_result(row, game, game.result)
    return row


def _with_result(row: GameRow, match: Match, result: GameResult) -> GameRow:
    """Return the row of a match that has ended, with the columns of its result filled in."""
    outcome = match.play.game.outcome  # None if it was called off
    return row._replace(
        winner=outcome.winner if outcome else None,
        ending=outcome.ending if outcome else None,
        credit=result.credit,
        cause=result.cause,
        edition=result.edition,
        abandoned=result.abandoned,
        shared=result.shared,
        earned="/".join(" ".join(keys) for keys in result.earned),
        booked_at=result.booked_at,
        daily_score=match.daily_score.points if match.daily_score else None,
        daily_stars=result.daily_stars,
        daily_streak=result.daily_streak,
        rating_changes=_pack_json(result.rating_changes) if result.rating_changes else None,
        era=result.reset_count or 0,
        discount=result.discount,
    )


def from_row(selected: Row) -> AnyGame:
    """Return the challenge or match in a selection of `COLUMNS`. Raise one of `unreadable.DAMAGE` if it is damaged."""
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
    level = Level(row.level) if row.level else None
    pace = Pace.SLOW if row.slow_turns else Pace.LIVE
    terms = Terms(MODES[row.mode], row.round_limit, level, pace)
    origin = _origin(row)
    slow = _unpack_slow_turns(row.slow_turns) if row.slow_turns else SlowTurns()
    clock = GameClock(row.turn_seconds, row.since, row.not_before, row.reminded, slow.last_to_act)
    challenger = person_from(row.challenger_id, selected[_CHALLENGER])
    opponent = person_from(row.opponent_id, selected[_OPPONENT]) if row.opponent_id else None

    if row.dealt is None:
        assert row.secret
        return Challenge(
            id=row.id,
            place=place,
            terms=terms,
            origin=origin,
            challenger=challenger,
            opponent=opponent,
            secret=row.secret,
            clock=clock,
            can_use_threads=row.can_use_threads,
            status=ChallengeStatus(row.status),
            version=row.version,
        )
    assert opponent
    seats = (
        Player(challenger, row.challenger_moved, row.challenger_auto, row.challenger_timed_out, *slow.seats[0]),
        Player(opponent, row.opponent_moved, row.opponent_auto, row.opponent_timed_out, *slow.seats[1]),
    )
    return Match(row.id, place, terms, origin, seats, _play(row), clock, _result(row), row.version)


def _common_columns(
    game: AnyGame, challenger: Person, opponent: Person | None, secret: str | None, slow_turns: str | None
) -> GameRow:
    """Return a row with the columns that a challenge and a match both have. The rest keep their defaults."""
    place = game.place
    terms = game.terms
    origin = game.origin
    clock = game.clock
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
        pings=origin.pings if isinstance(origin, Friendly) else True,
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
    """Return what the row's game is for: the daily deal, a tournament, practice or a friendly."""
    unranked = Unranked(row.unranked) if row.unranked else None
    if row.day is not None:
        assert row.closes_at is not None
        return DailyDeal(Day(row.day), row.closes_at)
    if row.tournament_id and row.pairing and row.attempt:
        return Fixture(tournament_id=row.tournament_id, pairing=row.pairing, attempt=row.attempt, unranked=unranked)
    if unranked is Unranked.PRACTICE:
        return Practice()
    return Friendly(unranked, row.pings)


def _play(row: GameRow) -> Play:
    """Return the deal, the position and the choices of a row whose game has been dealt."""
    assert row.dealt and row.decks and row.started_at is not None
    outcome = Outcome(row.winner, Ending(row.ending)) if row.ending else None
    decks = _unpack_decks(row.decks)
    assert row.status != Status.PLAYING or min(map(len, decks)) >= HAND  # or the next round could not be played
    unseen = row.challenger_unseen, row.opponent_unseen
    return Play(
        secret=row.secret,
        salt=row.salt,
        dealt=_unpack_decks(row.dealt),
        game=Game(decks, row.round_limit, row.rounds_played, unseen, outcome),
        before=_unpack_decks(row.decks_before) if row.decks_before else None,
        started_at=row.started_at,
        choices=_unpack_choices(row.choices),
        waiting=None if row.flipped is None else Move(row.flipped, row.reserve),
    )


def _result(row: GameRow) -> GameResult | None:
    """Return the result in a dealt game's row, or None while it is in play."""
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
        rating_changes=_unpack_changes(row.rating_changes) if row.rating_changes else None,
        reset_count=row.era,
        discount=row.discount,
    )


# One letter a card, in the order of a fresh pack: "a" is 2C and "Z" is AS.
_letter_of = dict(zip(PACK, ascii_letters, strict=True)).__getitem__
_card_of = dict(zip(ascii_letters, PACK, strict=True)).__getitem__
# One character a choice: its place as a digit if made by hand, or else as a letter. A deck of three has no place.
_PLACES = (0, 1, 2, 3, None)
_CHOICES = {character: Choice(place, by_hand=True) for character, place in zip("0123-", _PLACES, strict=True)}
_CHOICES |= {character: Choice(place, by_hand=False) for character, place in zip("abcd_", _PLACES, strict=True)}
_CHARACTERS = {choice: character for character, choice in _CHOICES.items()}


def _pack_decks(decks: Decks) -> str:
    """Return two decks as text: a letter for each card, and a slash between the decks."""
    return "".join(map(_letter_of, decks[0])) + "/" + "".join(map(_letter_of, decks[1]))


def _unpack_decks(text: str) -> Decks:
    """Return the two decks in a text that `_pack_decks` made."""
    first, second = text.split("/")
    return tuple(map(_card_of, first)), tuple(map(_card_of, second))


def _pack_choices(rounds: tuple[Choices, ...]) -> str:
    """Return the choices of each round as text: a character for each seat, and a space between the rounds."""
    return " ".join([_CHARACTERS[first] + _CHARACTERS[second] for first, second in rounds])


def _unpack_choices(text: str) -> tuple[Choices, ...]:
    """Return the choices of each round, from a text that `_pack_choices` made."""
    return tuple([(_CHOICES[pair[0]], _CHOICES[pair[1]]) for pair in text.split()])


class SlowSeat(NamedTuple):
    """What a slow game remembers of one player. The fields are those of `Player`."""

    acted_at: float = 0.0
    pinged_in: int = 0
    missed: bool = False


class SlowTurns(NamedTuple):
    """The JSON in the `slow_turns` column, which is NULL unless the game is slow."""

    seats: tuple[SlowSeat, SlowSeat] = (SlowSeat(), SlowSeat())
    last_to_act: Seat | None = None


def _pack_slow_turns(match: Match) -> str:
    """Return a slow game's `slow_turns` column."""
    first, second = (SlowSeat(player.acted_at, player.pinged_in, player.missed) for player in match.seats)
    return _pack_json(SlowTurns((first, second), match.clock.last_to_act))


def _pack_json(value: SlowTurns | tuple[Change, Change]) -> str:
    """Return the JSON text for the `slow_turns` or the `rating_changes` column."""
    return msgspec.json.encode(value).decode()


_unpack_changes = msgspec.json.Decoder(tuple[Change, Change]).decode
_unpack_slow_turns = msgspec.json.Decoder(SlowTurns).decode

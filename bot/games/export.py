"""Challenges and games as lines of an export, and of a person's own download. docs/data.md describes the keys."""

from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from datetime import date
from typing import Annotated, Any, Literal, Self, cast

import msgspec
from msgspec import UNSET, Meta, UnsetType

from bot.core.languages import ENGLISH
from bot.core.people import LARGEST_ID, NO_SERVER, Person
from bot.core.places import Place, place_of
from bot.core.settings import LONGEST_TURN, Settings
from bot.core.times import UTC
from bot.discord_ui.live import store as live_store
from bot.discord_ui.posted import MessageSet, PostedMessage, Role
from bot.games.hooks import GameHooks
from bot.games.model.challenge import Challenge
from bot.games.model.day import Day
from bot.games.model.deadlines import next_attention
from bot.games.model.match import AnyGame, Match, Player, Status
from bot.games.model.modes import CLASSIC, MODES, GameRecord, Mode
from bot.games.model.origin import DailyDeal, Fixture, Friendly, Origin, Practice, Unranked
from bot.games.model.play import Choice, Choices, Move, Play
from bot.games.model.result import Cause, Credit, GameResult
from bot.games.model.terms import GameClock, Pace, Terms
from bot.games.model.visible import ChallengeView, MatchView, challenge_view, match_view
from bot.games.service import lifecycle, pairing
from bot.games.store import bulk, matches
from bot.games.store.rows import from_row
from bot.storage import timers
from bot.storage.backend import Row
from bot.storage.database import Reader, Transaction
from bot.storage.export import Count, ExportRecord, Id, Secret, Text, Time, UserId
from bot.storage.unreadable import DAMAGE, UnreadableRecord
from engine.cards import SEATS, Seat
from engine.daily import DailyScore
from engine.game import Game
from engine.opponents import Level
from engine.record import MAX_RECORD_ROUNDS, RecordError, TacticsRecord, record_from_json
from engine.round import HAND

_SeatNumber = Literal[0, 1]
_Flags = tuple[bool, bool]
_Rounds = Annotated[int, Meta(ge=1, le=MAX_RECORD_ROUNDS)]
# The keys of a game's line that Download adds to the engine's record.
_DOWNLOAD_KEYS = ("id", "guild_id", "channel_id", "players", "ranked", "level", "day", "credit", "cause")


class _SlowTurns(msgspec.Struct):
    """What a slow game keeps about one player's turns."""

    acted_at: Time = 0
    pinged_in: Count = 0
    missed: bool = False


class _ExportedBase(ExportRecord, kw_only=True):
    """The keys that a challenge's line and a match's have in common. A key that is UNSET is left out."""

    table = "matches"
    lists_of_ids = ("players",)

    id: Id
    guild_id: Id | None
    channel_id: Id
    players: Annotated[list[UserId | None], Meta(min_length=1, max_length=2)]
    ranked: bool = True
    unranked_because: Unranked | None = None
    status: Text = ""
    round_limit: _Rounds | None = None
    mode: Text | UnsetType = UNSET
    level: Level | UnsetType | None = UNSET
    pace: Pace | UnsetType = UNSET
    locale: Text = ENGLISH
    turn_seconds: Annotated[int, Meta(ge=1, le=LONGEST_TURN)] = Settings().turn_seconds
    updated_at: Time | None = None
    private: bool = False
    pings: bool = True
    host_id: Id | UnsetType = UNSET
    parent_id: Id | UnsetType = UNSET
    message_id: Annotated[int, Meta(ge=0, le=LARGEST_ID)] = 0
    signpost: bool | UnsetType = UNSET  # the message on which its thread hangs has still to give the result

    @classmethod
    def _from_view(
        cls, game: ChallengeView | MatchView, players: Sequence[Person | None], messages: MessageSet, **more: Any
    ) -> Self:
        """Return a line with the common keys filled in from a game's view, and the subclass's own from `more`."""
        place = game.place
        terms = game.terms
        origin = game.origin
        signpost: bool | UnsetType = UNSET
        if place.parent_id:  # a thread has the id of the message that it was started from
            signpost = messages.find(place.channel_id) is not None
        return cls(
            id=game.id,
            guild_id=place.guild_id or None,
            channel_id=place.channel_id,
            players=[player.id if player else None for player in players],
            ranked=not origin.unranked,
            unranked_because=origin.unranked,
            status=game.status,
            round_limit=terms.round_limit,
            mode=UNSET if terms.mode is CLASSIC else terms.mode.key,
            level=terms.level if terms.mode.has_levels else UNSET,
            pace=terms.pace if terms.is_slow else UNSET,
            locale=place.locale,
            turn_seconds=game.clock.turn_seconds,
            updated_at=game.clock.since,
            private=place.is_private,
            pings=not isinstance(origin, Friendly) or origin.pings,
            host_id=place.host_id or UNSET,
            parent_id=place.parent_id or UNSET,
            message_id=messages.live_id or 0,
            signpost=signpost,
            **more,
        )

    def _people(self) -> list[Person]:
        """Return the line's players, without names, or raise RecordError if their ids are not valid."""
        ids = [user_id for user_id in self.players if user_id is not None]
        has_repeat = len(set(ids)) < len(ids)
        if not ids or has_repeat or 0 in ids:
            raise RecordError('"players" must hold different ids, none of them 0, and the challenger\'s first')
        return [Person(user_id, "") for user_id in ids]

    def _place(self) -> Place:
        return place_of(
            self.guild_id or NO_SERVER,
            self.channel_id,
            self.locale,
            Settings(),
            parent_id=self.parent_id or None,
            host_id=self.host_id or None,
            private=self.private,
        )

    def _terms(self) -> Terms:
        """Return the line's terms, or raise RecordError if its mode is unknown."""
        mode = MODES.get(self.mode or CLASSIC.key)
        if not mode:
            raise RecordError(f'"mode" must be one of {", ".join(MODES)}')
        level = None
        if mode.has_levels and self.level:
            level = self.level
        return Terms(mode, self.round_limit, level, self.pace or Pace.LIVE)

    def _origin(self) -> Origin:
        """Return whether the game is practice or a friendly, and if it is unranked, why."""
        if self.ranked:
            return Friendly(None, self.pings)
        if self.unranked_because is Unranked.PRACTICE:
            return Practice()
        return Friendly(self.unranked_because or Unranked.SHORT, self.pings)

    def _clock(self, now: float) -> GameClock:
        since = now if self.updated_at is None else self.updated_at
        return GameClock(self.turn_seconds, since)

    async def _save(self, tx: Transaction, game: AnyGame) -> None:
        """Insert a restored game, with its clock's timer and the ids of its messages."""
        await matches.insert(tx, game)
        if next_attention(game) is not None:  # at once, in case its wait began by a clock that was ahead
            await timers.set_to(tx, lifecycle.clock_timer(game), tx.now)

        posted = []
        if self.signpost:  # a thread has the id of the message that it was started from
            posted.append(PostedMessage(Role.THREAD_LINK, self.channel_id))
        if self.message_id:
            posted.append(lifecycle.as_posted(game).replace(message_id=self.message_id, version=None))
        messages = _message_set(game, tuple(posted))
        has_lapsed = isinstance(game, Challenge) and game.has_lapsed(tx.now)
        needs_a_message = game.is_open and not has_lapsed and not messages.live
        await live_store.restore(tx, messages, repaint=needs_a_message)


class ExportedChallenge(_ExportedBase, tag="offer", kw_only=True):
    """An open challenge as a line of an export."""

    secret: Secret | UnsetType = UNSET
    can_use_threads: bool | UnsetType = UNSET

    @classmethod
    async def export(cls, db: Reader, stream: Callable[[str], AsyncIterator[Row]]) -> AsyncIterator[ExportRecord]:
        """Yield a line for each open challenge."""
        async for row in stream(bulk.OPEN_CHALLENGES_FOR_EXPORT):
            yield _line_of_row(cls._with_secrets, row)

    @classmethod
    def _with_secrets(cls, challenge: AnyGame, messages: MessageSet) -> ExportRecord:
        """Return a challenge's line for an operator's export, with all that a restore needs."""
        assert isinstance(challenge, Challenge)
        line = cls.of(challenge_view(challenge), messages)
        return msgspec.structs.replace(line, secret=challenge.secret, can_use_threads=challenge.can_use_threads)

    @classmethod
    def of(cls, challenge: ChallengeView, messages: MessageSet) -> Self:
        """Return a challenge's line, with only what its players may see."""
        return cls._from_view(challenge, [challenge.challenger, challenge.opponent], messages)

    async def restore(self, tx: Transaction, as_written: Mapping[str, Any]) -> None:
        """Store the challenge of this line. If it is to anyone, have its channel look for pairs."""
        if not self.secret:
            raise RecordError('an "offer" needs its "secret"')
        challenger, *others = self._people()
        opponent = others[0] if others else None
        challenge = Challenge(
            id=self.id,
            place=self._place(),
            terms=self._terms(),
            origin=self._origin(),
            challenger=challenger,
            opponent=opponent,
            secret=self.secret,
            clock=self._clock(tx.now),
            can_use_threads=self.can_use_threads is not False,
        )
        await self._save(tx, challenge)
        if not challenge.opponent:
            await pairing.look_for_pairs(tx, challenge.place)


class ExportedGame(_ExportedBase, tag="game", kw_only=True):
    """A match as a line of an export. Its other keys are the game record's, which the engine reads and writes."""

    day: date | UnsetType = UNSET
    closes_at: Time | UnsetType = UNSET
    stars: Annotated[int, Meta(ge=1, le=3)] | UnsetType = UNSET
    tournament_id: Id | UnsetType = UNSET
    pairing: _Rounds | UnsetType = UNSET
    attempt: _Rounds | UnsetType = UNSET
    started_at: Time | None = None
    took_part: bool = True
    moved: _Flags | None = None
    auto: _Flags = (False, False)
    timed_out: _Flags = (False, False)
    flipped: _SeatNumber | None = None
    reminded: bool = False
    credit: Credit | UnsetType = UNSET
    cause: Cause | UnsetType = UNSET
    edition: Count | UnsetType = UNSET
    abandoned: bool = False
    shared: bool | None = None
    era: Count | UnsetType = UNSET
    discount: Annotated[float, Meta(ge=0, le=1)] | UnsetType = UNSET
    record: Any = None
    # For operators only:
    reserve: Annotated[int, Meta(ge=0, le=HAND)] | UnsetType | None = UNSET
    by_hand: tuple[_Flags, ...] | UnsetType = UNSET
    turns: tuple[_SlowTurns, _SlowTurns] | UnsetType = UNSET
    last_to_act: _SeatNumber | UnsetType | None = UNSET

    @classmethod
    async def export(cls, db: Reader, stream: Callable[[str], AsyncIterator[Row]]) -> AsyncIterator[ExportRecord]:
        """Yield a line for each match, whether it is over or in play."""
        async for row in stream(bulk.MATCHES_FOR_EXPORT):
            yield _line_of_row(cls._with_secrets, row)

    @classmethod
    def _with_secrets(cls, match: AnyGame, messages: MessageSet) -> ExportRecord:
        """Return a match's line for an operator's export, with the cards and choices that players may not see."""
        assert isinstance(match, Match)
        view = match_view(match)._replace(record=match.record)
        secrets: dict[str, Any] = {}
        if match.terms.is_slow:
            secrets["turns"] = tuple(_SlowTurns(seat.acted_at, seat.pinged_in, seat.missed) for seat in match.seats)
            secrets["last_to_act"] = match.clock.last_to_act
        if isinstance(view.record, TacticsRecord):
            secrets["reserve"] = match.play.waiting.reserve if match.play.waiting else None
            secrets["by_hand"] = tuple((first.by_hand, second.by_hand) for first, second in match.play.choices)
        return cls.of(view, messages, **secrets)

    @classmethod
    def of(cls, match: MatchView, messages: MessageSet, **more: Any) -> Self:
        """Return a match's line, with what its view shows and any `more` fields."""
        origin = match.origin
        result = match.result
        first, second = match.seats
        if isinstance(origin, Fixture):
            more |= {"tournament_id": origin.tournament_id, "pairing": origin.pairing, "attempt": origin.attempt}
        if origin.day:
            more |= {"day": origin.day.as_date, "closes_at": origin.closes_at}
        if match.outcome:
            more["credit"] = result.credit
            if result.edition > 1:
                more["edition"] = result.edition
        record = match.record.to_json() if match.record else _record_without_secrets(match)
        return cls._from_view(
            match,
            match.players,
            messages,
            stars=result.daily_stars or UNSET,
            started_at=match.started_at,
            took_part=match.took_part,
            moved=(first.moved, second.moved),
            auto=(first.auto, second.auto),
            timed_out=(first.timed_out, second.timed_out),
            flipped=match.flipped,
            reminded=match.clock.reminded,
            cause=result.cause or UNSET,
            abandoned=result.abandoned,
            shared=result.shared,
            era=result.reset_count or UNSET,
            discount=result.discount or UNSET,
            record=record,
            **more,
        )

    def to_json(self) -> dict[str, Any]:
        """Return the line as JSON, with the keys of the game record at its top level."""
        own_keys = ExportRecord.to_json(msgspec.structs.replace(self, record=UNSET))
        return own_keys | cast(dict[str, Any], self.record)

    def checked(self) -> ExportRecord:
        """Return this line, or if a restore would refuse it, a line that says that the game is left out."""
        as_written = self.to_json()
        try:
            self.from_json(as_written)._match(record_from_json(as_written), now=0)
        except DAMAGE:
            return UnreadableRecord("game", self.id)
        return self

    async def restore(self, tx: Transaction, as_written: Mapping[str, Any]) -> None:
        """Store the match of this line. An export holds no standings, so the finish hooks count its result again."""
        match = self._match(record_from_json(as_written), tx.now)
        for feature in tx.features_with(GameHooks):
            await feature.on_game_imported(tx, match)
        if match.result:
            match = await lifecycle.run_finish_hooks(tx, match)
        await self._save(tx, match)

    def _match(self, record: GameRecord, now: float) -> Match:
        """Return the match of this line, or raise RecordError if the line is not valid.

        The position is not in the line. It is played again from the deal, which also checks the record.
        """
        people = self._people()
        terms = self._terms()
        clock = self._clock(now)
        if len(people) < len(SEATS):
            raise RecordError('"players" must hold two user ids')
        if terms.mode.record_format != record.to_json()["format"]:
            raise RecordError(f'a game of {terms.mode.key} has "format": {terms.mode.record_format}')

        positions, _, outcome = record.replay()
        game = positions[-1]._replace(outcome=outcome)
        decks_before = positions[-2].decks if len(positions) > 1 else None
        started_at = clock.since if self.started_at is None else self.started_at
        play = Play(
            secret=record.secret,
            salt=record.salt,
            dealt=record.decks,
            game=game,
            before=decks_before,
            started_at=started_at,
            choices=self._choices(record),
            waiting=self._waiting(terms.mode, game),
        )
        seats = (self._player(people[0], seat=0), self._player(people[1], seat=1))
        last_to_act = None if self.last_to_act is UNSET else self.last_to_act
        clock = clock._replace(reminded=self.reminded, last_to_act=last_to_act)
        result = None if record.status == Status.PLAYING else self._result(game)
        return Match(self.id, self._place(), terms, self._origin(), seats, play, clock, result)

    def _player(self, person: Person, seat: Seat) -> Player:
        """Return the player in this seat. In a line without `moved`, `took_part` stands for both seats."""
        moved = self.moved[seat] if self.moved else self.took_part
        turns = self.turns[seat] if self.turns else _SlowTurns()
        return Player(
            person,
            moved=moved,
            auto=self.auto[seat],
            timed_out=self.timed_out[seat],
            acted_at=turns.acted_at,
            pinged_in=turns.pinged_in,
            missed=turns.missed,
        )

    def _origin(self) -> Origin:
        """Return what the game is for: a daily deal, a tournament, or else a friendly or practice."""
        usual = super()._origin()
        if self.day:
            day = Day.of(self.day)
            return DailyDeal(day, self.closes_at or day.closes_at(UTC))
        if not self.tournament_id:
            return usual
        if not self.pairing or not self.attempt:
            raise RecordError('a game with a "tournament_id" needs its "pairing" and its "attempt"')
        return Fixture(
            tournament_id=self.tournament_id, pairing=self.pairing, attempt=self.attempt, unranked=usual.unranked
        )

    def _choices(self, record: GameRecord) -> tuple[Choices, ...]:
        """Return both players' choices in each round of Tactics. Without `by_hand`, all count as their own."""
        reserves = record.reserves if isinstance(record, TacticsRecord) else ()
        by_hand = self.by_hand or ((True, True),) * len(reserves)
        if len(by_hand) != len(reserves):
            raise RecordError('"by_hand" must hold a pair for each pair of "reserves"')
        return tuple(
            (Choice(kept[0], flags[0]), Choice(kept[1], flags[1]))
            for kept, flags in zip(reserves, by_hand, strict=True)
        )

    def _waiting(self, mode: Mode, game: Game) -> Move | None:
        """Return the move that one player has made in the unfinished round, or None if neither has moved."""
        if self.flipped is None:
            return None
        if not mode.must_choose(game, self.flipped):
            return Move(self.flipped)
        if self.reserve is UNSET:
            raise RecordError('"reserve" must be the place, from 0 to 3, of the card that the seat in "flipped" keeps')
        return Move(self.flipped, self.reserve)

    def _result(self, game: Game) -> GameResult:
        """Return the result of a game that is over, with defaults for the keys that its line lacks."""
        shared = self.shared
        if shared is None:  # an older export does not say, so any daily deal with a score may have been shared
            shared = bool(self.day and DailyScore.of(game))
        return GameResult(
            credit=self.credit or Credit.FULL,
            cause=self.cause or None,
            edition=self.edition or 1,
            abandoned=self.abandoned,
            shared=shared,
            daily_stars=self.stars or 0,
            reset_count=self.era or 0,
            discount=self.discount or 0.0,
        )


def line_for_player(game: ChallengeView | MatchView, messages: MessageSet | None) -> dict[str, Any]:
    """Return a game's line for a person's download of their own data, with only what its view shows."""
    messages = messages or _message_set(game, ())
    if isinstance(game, ChallengeView):
        return ExportedChallenge.of(game, messages).to_json()
    return ExportedGame.of(game, messages).to_json()


def game_record(match: MatchView) -> dict[str, Any]:
    """Return a finished game as its Download button gives it: the engine's record, and who played it and where."""
    assert match.record
    line = line_for_player(match, None)
    about_the_game = {key: line[key] for key in _DOWNLOAD_KEYS if key in line}
    return about_the_game | match.record.to_json()


def _line_of_row(line_of: Callable[[AnyGame, MessageSet], ExportRecord], row: Row) -> ExportRecord:
    """Return the line that `line_of` makes of a stored game, or if the row is damaged, a line that says so."""
    *columns, posted = row
    try:
        game = from_row(columns)
        messages = _message_set(game, live_store.unpack_messages(game.id, posted))
        return line_of(game, messages)
    except DAMAGE:
        return UnreadableRecord("game", row[0])


def _record_without_secrets(match: MatchView) -> dict[str, Any]:
    """Return the keys of a game record that give no card away, for a view that may not show the whole record."""
    winner, ending = match.outcome or (None, None)
    return {
        "format": match.terms.mode.record_format,
        "salt": match.salt,
        "commitment": match.commitment,
        "rounds_played": match.rounds_played,
        "winner": winner,
        "ending": ending,
    }


def _message_set(game: AnyGame | ChallengeView | MatchView, posted: tuple[PostedMessage, ...]) -> MessageSet:
    return MessageSet(game.id, lifecycle.KIND, game.place.guild_id, game.place.channel_id, messages=posted)

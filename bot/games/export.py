"""Challenges and games as lines of an export, and of a person's own download. docs/data.md describes the keys."""

from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from datetime import date
from typing import Annotated, Any, Literal, Self, cast

import msgspec
from msgspec import UNSET, Meta, UnsetType
from msgspec.structs import astuple

from bot.core.languages import ENGLISH
from bot.core.people import LARGEST_ID, NO_SERVER, Person
from bot.core.places import Place, place_of
from bot.core.settings import LONGEST_TURN, Settings
from bot.core.timezones import UTC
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
from engine.cards import SEATS
from engine.daily import DailyScore
from engine.game import Game
from engine.opponents import Level
from engine.record import MAX_RECORD_ROUNDS, RecordError, TacticsRecord, record_from_json
from engine.round import HAND

_SeatNumber = Literal[0, 1]
_Flags = tuple[bool, bool]
_Rounds = Annotated[int, Meta(ge=1, le=MAX_RECORD_ROUNDS)]
_OF_A_RECORD = ("id", "guild_id", "channel_id", "players", "ranked", "level", "day", "credit", "cause")
# Past games go in the order in which they were booked, because streaks are counted again on the way back in.


class _Turns(msgspec.Struct):
    acted_at: Time = 0
    pinged_in: Count = 0
    missed: bool = False


class _Common(ExportRecord, kw_only=True):
    """A key that is UNSET is left out."""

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
    def showing(
        cls, game: ChallengeView | MatchView, players: Sequence[Person | None], messages: MessageSet, **more: Any
    ) -> Self:
        place, terms, origin = game.place, game.terms, game.origin
        return cls(
            id=game.id,
            guild_id=place.guild_id or None,
            channel_id=place.channel_id,
            players=[each.id if each else None for each in players],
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
            signpost=messages.find(place.channel_id) is not None if place.parent_id else UNSET,
            **more,
        )

    def _people(self) -> list[Person]:
        ids = [each for each in self.players if each is not None]
        if not ids or len(set(ids)) < len(ids) or 0 in ids:
            raise RecordError('"players" must hold different ids, none of them 0, and the challenger\'s first')
        return [Person(each, "") for each in ids]

    def _place(self) -> Place:
        ids = {"parent_id": self.parent_id or None, "host_id": self.host_id or None}
        return place_of(
            self.guild_id or NO_SERVER, self.channel_id, self.locale, Settings(), private=self.private, **ids
        )

    def _terms(self) -> Terms:
        if not (mode := MODES.get(self.mode or CLASSIC.key)):
            raise RecordError(f'"mode" must be one of {", ".join(MODES)}')
        return Terms(mode, self.round_limit, (self.level or None) if mode.has_levels else None, self.pace or Pace.LIVE)

    def _origin(self) -> Origin:
        unranked = None if self.ranked else self.unranked_because or Unranked.SHORT
        return Practice() if unranked is Unranked.PRACTICE else Friendly(unranked, self.pings)

    def _clock(self, now: float) -> GameClock:
        return GameClock(self.turn_seconds, now if self.updated_at is None else self.updated_at)

    async def _save(self, tx: Transaction, game: AnyGame) -> None:
        await matches.insert(tx, game)
        if next_attention(game) is not None:  # at once, in case its wait began by a clock that was ahead
            await timers.set_to(tx, lifecycle.clock_timer(game), tx.now)
        posted = (
            [lifecycle.as_posted(game).replace(message_id=self.message_id, version=None)] if self.message_id else []
        )
        if self.signpost:  # a thread has the id of its message
            posted.insert(0, PostedMessage(Role.THREAD_LINK, self.channel_id))
        messages = _messages_of(game, tuple(posted))
        has_lapsed = isinstance(game, Challenge) and game.has_lapsed(tx.now)
        await live_store.restore(tx, messages, repaint=game.is_open and not has_lapsed and not messages.live)


class ExportedChallenge(_Common, tag="offer", kw_only=True):
    secret: Secret | UnsetType = UNSET
    can_use_threads: bool | UnsetType = UNSET

    @classmethod
    async def export(cls, db: Reader, stream: Callable[[str], AsyncIterator[Row]]) -> AsyncIterator[ExportRecord]:
        async for row in stream(bulk.OPEN_CHALLENGES_FOR_EXPORT):
            yield _line_unless_damaged(cls._in_full, row)

    @classmethod
    def _in_full(cls, challenge: AnyGame, messages: MessageSet) -> ExportRecord:
        assert isinstance(challenge, Challenge)
        line = cls.of(challenge_view(challenge), messages)
        return msgspec.structs.replace(line, secret=challenge.secret, can_use_threads=challenge.can_use_threads)

    @classmethod
    def of(cls, challenge: ChallengeView, messages: MessageSet) -> Self:
        return cls.showing(challenge, [challenge.challenger, challenge.opponent], messages)

    async def restore(self, tx: Transaction, as_written: Mapping[str, Any]) -> None:
        if not self.secret:
            raise RecordError('an "offer" needs its "secret"')
        challenger, *others = self._people()
        challenge = Challenge(
            id=self.id,
            place=self._place(),
            terms=self._terms(),
            origin=self._origin(),
            challenger=challenger,
            opponent=others[0] if others else None,
            secret=self.secret,
            clock=self._clock(tx.now),
            can_use_threads=self.can_use_threads is not False,
        )
        await self._save(tx, challenge)
        if not challenge.opponent:
            await pairing.look_for_pairs(tx, challenge.place)


class ExportedGame(_Common, tag="game", kw_only=True):
    """Its other keys are those of the game record, which the engine reads and writes."""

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
    turns: tuple[_Turns, _Turns] | UnsetType = UNSET
    last_to_act: _SeatNumber | UnsetType | None = UNSET

    @classmethod
    async def export(cls, db: Reader, stream: Callable[[str], AsyncIterator[Row]]) -> AsyncIterator[ExportRecord]:
        async for row in stream(bulk.MATCHES_FOR_EXPORT):
            yield _line_unless_damaged(cls._in_full, row)

    @classmethod
    def _in_full(cls, match: AnyGame, messages: MessageSet) -> ExportRecord:
        assert isinstance(match, Match)
        view = match_view(match)._replace(record=match.record)
        secrets: dict[str, Any] = {}
        if match.terms.is_slow:
            secrets["turns"] = tuple(_Turns(each.acted_at, each.pinged_in, each.missed) for each in match.seats)
            secrets["last_to_act"] = match.clock.last_to_act
        if isinstance(view.record, TacticsRecord):
            secrets["reserve"] = match.play.waiting.reserve if match.play.waiting else None
            secrets["by_hand"] = tuple((first.by_hand, second.by_hand) for first, second in match.play.choices)
        return cls.of(view, messages, **secrets)

    @classmethod
    def of(cls, match: MatchView, messages: MessageSet, **more: Any) -> Self:
        origin, result, (first, second) = match.origin, match.result, match.seats
        if isinstance(origin, Fixture):
            more |= {"tournament_id": origin.tournament_id, "pairing": origin.pairing, "attempt": origin.attempt}
        return cls.showing(
            match,
            match.players,
            messages,
            day=origin.day.as_date if origin.day else UNSET,
            closes_at=origin.closes_at if origin.day else UNSET,
            stars=result.daily_stars or UNSET,
            started_at=match.started_at,
            took_part=match.took_part,
            moved=(first.moved, second.moved),
            auto=(first.auto, second.auto),
            timed_out=(first.timed_out, second.timed_out),
            flipped=match.flipped,
            reminded=match.clock.reminded,
            credit=result.credit if match.outcome else UNSET,
            cause=result.cause or UNSET,
            edition=result.edition if match.outcome and result.edition > 1 else UNSET,
            abandoned=result.abandoned,
            shared=result.shared,
            era=result.reset_count or UNSET,
            discount=result.discount or UNSET,
            record=match.record.to_json() if match.record else _record_without_secrets(match),
            **more,
        )

    def to_json(self) -> dict[str, Any]:
        return ExportRecord.to_json(msgspec.structs.replace(self, record=UNSET)) | cast(dict[str, Any], self.record)

    def checked(self) -> ExportRecord:
        as_written = self.to_json()
        try:
            self.from_json(as_written)._match(record_from_json(as_written), now=0)
        except DAMAGE:
            return UnreadableRecord("game", self.id)
        return self

    async def restore(self, tx: Transaction, as_written: Mapping[str, Any]) -> None:
        """The sums are not in an export, so each result is booked again."""
        match = self._match(record_from_json(as_written), tx.now)
        for feature in tx.features_with(GameHooks):
            await feature.on_game_imported(tx, match)
        await self._save(tx, await lifecycle.run_finish_hooks(tx, match) if match.result else match)

    def _match(self, record: GameRecord, now: float) -> Match:
        """The position is not in the line: it is played again from the deal, which also checks the line."""
        people, terms, clock = self._people(), self._terms(), self._clock(now)
        if len(people) < len(SEATS):
            raise RecordError('"players" must hold two user ids')
        if terms.mode.record_format != record.to_json()["format"]:
            raise RecordError(f'a game of {terms.mode.key} has "format": {terms.mode.record_format}')
        games, _, outcome = record.replay()
        game = games[-1]._replace(outcome=outcome)
        play = Play(
            secret=record.secret,
            salt=record.salt,
            dealt=record.decks,
            game=game,
            before=games[-2].decks if len(games) > 1 else None,
            started_at=clock.since if self.started_at is None else self.started_at,
            choices=self._choices(record),
            waiting=self._waiting(terms.mode, game),
        )
        moved, turns = self.moved or (self.took_part, self.took_part), self.turns or (_Turns(), _Turns())
        first, second = (
            Player(people[seat], moved[seat], self.auto[seat], self.timed_out[seat], *astuple(turns[seat]))
            for seat in SEATS
        )
        last_to_act = None if self.last_to_act is UNSET else self.last_to_act
        clock = clock._replace(reminded=self.reminded, last_to_act=last_to_act)
        result = None if record.status == Status.PLAYING else self._result(game)
        return Match(self.id, self._place(), terms, self._origin(), (first, second), play, clock, result)

    def _origin(self) -> Origin:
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
        reserves = record.reserves if isinstance(record, TacticsRecord) else ()
        by_hand = self.by_hand or ((True, True),) * len(reserves)
        if len(by_hand) != len(reserves):
            raise RecordError('"by_hand" must hold a pair for each pair of "reserves"')
        return tuple(
            (Choice(kept[0], flags[0]), Choice(kept[1], flags[1]))
            for kept, flags in zip(reserves, by_hand, strict=True)
        )

    def _waiting(self, mode: Mode, game: Game) -> Move | None:
        if self.flipped is None:
            return None
        if not mode.must_choose(game, self.flipped):
            return Move(self.flipped)
        if self.reserve is UNSET:
            raise RecordError('"reserve" must be the place, from 0 to 3, of the card that the seat in "flipped" keeps')
        return Move(self.flipped, self.reserve)

    def _result(self, game: Game) -> GameResult:
        was_on_a_table = bool(self.day and DailyScore.of(game))  # and so may have been shared, before that was noted
        return GameResult(
            credit=self.credit or Credit.FULL,
            cause=self.cause or None,
            edition=self.edition or 1,
            abandoned=self.abandoned,
            shared=was_on_a_table if self.shared is None else self.shared,
            daily_stars=self.stars or 0,
            reset_count=self.era or 0,
            discount=self.discount or 0.0,
        )


def line_for_player(game: ChallengeView | MatchView, messages: MessageSet | None) -> dict[str, Any]:
    messages = messages or _messages_of(game, ())
    line = ExportedChallenge.of(game, messages) if isinstance(game, ChallengeView) else ExportedGame.of(game, messages)
    return line.to_json()


def game_record(match: MatchView) -> dict[str, Any]:
    """As Download gives it."""
    assert match.record
    line = line_for_player(match, None)
    return {key: line[key] for key in _OF_A_RECORD if key in line} | match.record.to_json()


def _line_unless_damaged(line_of: Callable[[AnyGame, MessageSet], ExportRecord], row: Row) -> ExportRecord:
    *columns, posted = row
    try:
        game = from_row(columns)
        return line_of(game, _messages_of(game, live_store.unpack_messages(game.id, posted)))
    except DAMAGE:
        return UnreadableRecord("game", row[0])


def _record_without_secrets(match: MatchView) -> dict[str, Any]:
    winner, ending = match.outcome or (None, None)
    deal = {"format": match.terms.mode.record_format, "salt": match.salt, "commitment": match.commitment}
    return deal | {"rounds_played": match.rounds_played, "winner": winner, "ending": ending}


def _messages_of(game: AnyGame | ChallengeView | MatchView, posted: tuple[PostedMessage, ...]) -> MessageSet:
    return MessageSet(game.id, lifecycle.KIND, game.place.guild_id, game.place.channel_id, messages=posted)

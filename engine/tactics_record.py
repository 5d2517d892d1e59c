"""The record of a Tactics game: a Classic record's fields, and what each seat kept back."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from engine.cards import SEATS, Decks, Seat
from engine.game import Ending, Game
from engine.record import (
    CLASSIC_FORMAT,
    Record,
    RecordError,
    Replay,
    check_deal,
    check_result,
    cut_short,
    json_object,
    read_fields,
    replay_of,
    whole_number,
)
from engine.round import Round
from engine.tactics import PLACES, Reserve, Reserves, hold

TACTICS_FORMAT = 2  # so that a reader that knows only Classic refuses it, rather than playing another game
TACTICS_MODE = "tactics"


class TacticsRecord(NamedTuple):
    decks: Decks
    round_limit: int | None = None  # None is 500, as in Classic; the bot writes down the 40 that it sets
    secret: str | None = None
    salt: str | None = None
    commitment: str | None = None
    status: str | None = None
    rounds_played: int | None = None
    winner: Seat | None = None
    ending: Ending | None = None
    reserves: tuple[Reserves, ...] = ()  # a pair for each round played

    @classmethod
    def from_json(cls, data: object) -> "TacticsRecord":
        """Read a record from parsed JSON, ignoring unknown keys."""
        fields = json_object(data)
        if fields.get("format") not in (None, TACTICS_FORMAT, str(TACTICS_FORMAT)):
            raise RecordError(f'"format" must be {TACTICS_FORMAT} in a Tactics record')
        if _mode(fields) not in (None, TACTICS_MODE):
            raise RecordError(f'"mode" must be "{TACTICS_MODE}" in a record of format {TACTICS_FORMAT}')
        return cls(*read_fields(fields), reserves=_reserves(fields.get("reserves")))

    def to_json(self) -> dict[str, Any]:
        reserves = [list(pair) for pair in self.reserves]
        return self._common.to_json() | {"format": TACTICS_FORMAT, "mode": TACTICS_MODE, "reserves": reserves}

    def replay(self) -> Replay:
        """Play the record by the rules. Raises RecordError if its deal, a reserve or its result does not follow."""
        check_deal(self._common)
        replayed = self.play()
        self._check_number_of_reserves(replayed)
        check_result(self._common, replayed)
        return replayed

    def play(self) -> Replay:
        """Like `replay`, for a record that is already trusted. Its games stand as they did before each `hold`."""
        start = game = Game.start(self.decks, self.round_limit)
        stop = self.rounds_played if cut_short(self._common) else None
        steps: list[tuple[Game, Round]] = []
        for number, reserves in enumerate(self.reserves[:stop], 1):
            if game.outcome:
                break
            try:
                held = hold(game, reserves)
            except ValueError as error:
                raise RecordError(f"round {number}: {error}") from None
            game, played = held.play()
            steps.append((game, played))
        return replay_of(self._common, start, steps)

    @property
    def _common(self) -> Record:
        """The fields that both modes have, for their checks. Played, it would be a different game."""
        return Record(*self[:-1])

    def _check_number_of_reserves(self, replayed: Replay) -> None:
        played = len(replayed.rounds)
        if len(self.reserves) > played:
            raise RecordError(f"round {played + 1}: surplus reserves for seats 0 and 1, as that round is not played")
        stops_here = cut_short(self._common) and self.rounds_played in (None, played)
        if not stops_here and not replayed.games[-1].outcome:
            raise RecordError(f"round {played + 1}: the reserves of seats 0 and 1 are missing")


def record_from_json(data: object) -> Record | TacticsRecord:
    """Read a record of either mode."""
    fields = json_object(data)
    stated = fields.get("format")
    if stated not in (None, CLASSIC_FORMAT, str(CLASSIC_FORMAT), TACTICS_FORMAT, str(TACTICS_FORMAT)):
        raise RecordError(
            f'"format" must be {CLASSIC_FORMAT} or {TACTICS_FORMAT}; a later format needs a later casualty-war'
        )
    # With a wrong format or none, a Tactics record must still not be played as Classic.
    if (
        stated in (TACTICS_FORMAT, str(TACTICS_FORMAT))
        or _mode(fields) == TACTICS_MODE
        or (stated is None and fields.get("reserves"))
    ):
        return TacticsRecord.from_json(fields)
    return Record.from_json(fields)


def _mode(fields: Mapping[str, object]) -> str | None:
    return None if fields.get("mode") is None else str(fields["mode"]).strip().lower()


def _reserves(value: object) -> tuple[Reserves, ...]:
    if value is None:
        return ()
    if not isinstance(value, list):
        raise RecordError('"reserves" must be a list with a pair for each round, like [[0, 3], [2, null]]')
    return tuple([_pair(pair, number) for number, pair in enumerate(value, 1)])


def _pair(pair: object, number: int) -> Reserves:
    if not isinstance(pair, list) or len(pair) > len(SEATS):
        raise RecordError(f"round {number}: the reserves must be a pair, one for each seat, like [0, 3]")
    if len(pair) < len(SEATS):
        raise RecordError(f"round {number}: seat {len(pair)}'s reserve is missing from its pair")
    return _reserve(pair[0], number, 0), _reserve(pair[1], number, 1)


def _reserve(value: object, number: int, seat: Seat) -> Reserve:
    if value is None:
        return None
    try:
        return whole_number(value, "reserves", PLACES[0], PLACES[-1])
    except RecordError:
        cause = f"seat {seat}'s reserve {value!r:.20} is impossible: a hand's places are 0 to 3"
        raise RecordError(f"round {number}: {cause}") from None

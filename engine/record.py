"""The game record: a game of Classic or Tactics as plain data that anybody can replay and check."""

from collections import Counter
from collections.abc import Mapping
from itertools import islice
from typing import Any, NamedTuple

from engine.cards import SEATS, Card, Deck, Decks, Seat, commitment, deal
from engine.game import Ending, Game, Outcome
from engine.round import Round
from engine.tactics import PLACES, Reserve, Reserves, hold

CLASSIC_FORMAT = 1
TACTICS_FORMAT = 2  # so that a reader that knows only Classic refuses it, rather than playing another game
TACTICS_MODE = "tactics"
MAX_RECORD_ROUNDS = 10_000  # or an endless endgame would keep a reader busy for as long as its record says
STATUSES = ("playing", "finished", "void")


class RecordError(ValueError):
    """A record that cannot be read, or that does not follow from its own deal."""


class Replay(NamedTuple):
    """A game played through, with every position and every round."""

    games: tuple[Game, ...]  # as dealt, then after each round
    rounds: tuple[Round, ...]
    outcome: Outcome | None  # None if the game is void or still in play


class Record(NamedTuple):
    """The record of a Classic game. Only the decks are needed; `replay` checks the rest against them."""

    decks: Decks
    round_limit: int | None = None
    secret: str | None = None
    salt: str | None = None
    commitment: str | None = None
    status: str | None = None
    rounds_played: int | None = None
    winner: Seat | None = None
    ending: Ending | None = None

    @classmethod
    def from_json(cls, data: object) -> "Record":
        """Read a record from parsed JSON, ignoring unknown keys."""
        fields = _json_object(data)
        if fields.get("format") not in (None, CLASSIC_FORMAT, str(CLASSIC_FORMAT)):
            raise RecordError(f'"format" must be {CLASSIC_FORMAT}; a later format needs a later casualty-war')
        return cls(*_read_shared_fields(fields))

    def to_json(self) -> dict[str, Any]:
        decks = [[str(card) for card in deck] for deck in self.decks]
        return {"format": CLASSIC_FORMAT, **self._asdict(), "decks": decks}

    def replay(self) -> Replay:
        """Play the record by the rules. Raise RecordError if its deal or its result does not follow."""
        _check_deal(self)
        replayed = self.play()
        _check_result(self, replayed)
        return replayed

    def play(self) -> Replay:
        """Play a record that is already trusted, without the checks of `replay`."""
        start = Game.start(self.decks, self.round_limit)
        stop = None
        if _is_cut_short(self):
            stop = self.rounds_played or 0
        steps = list(islice(start.play_out(), stop))
        return _replay_of(self, start, steps)


class TacticsRecord(NamedTuple):
    """The record of a Tactics game: a Classic record's fields, and what each seat kept back."""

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
        fields = _json_object(data)
        if fields.get("format") not in (None, TACTICS_FORMAT, str(TACTICS_FORMAT)):
            raise RecordError(f'"format" must be {TACTICS_FORMAT} in a Tactics record')
        if _read_mode(fields) not in (None, TACTICS_MODE):
            raise RecordError(f'"mode" must be "{TACTICS_MODE}" in a record of format {TACTICS_FORMAT}')
        return cls(*_read_shared_fields(fields), reserves=_read_reserves(fields.get("reserves")))

    def to_json(self) -> dict[str, Any]:
        reserves = [list(pair) for pair in self.reserves]
        return self._shared_fields.to_json() | {"format": TACTICS_FORMAT, "mode": TACTICS_MODE, "reserves": reserves}

    def replay(self) -> Replay:
        """Play the record by the rules. Raise RecordError if its deal, a reserve or its result does not follow."""
        _check_deal(self._shared_fields)
        replayed = self.play()
        self._check_number_of_reserves(replayed)
        _check_result(self._shared_fields, replayed)
        return replayed

    def play(self) -> Replay:
        """Play a record that is already trusted. The replay's games stand as they did before each `hold`."""
        start = Game.start(self.decks, self.round_limit)
        stop = self.rounds_played if _is_cut_short(self._shared_fields) else None
        steps: list[tuple[Game, Round]] = []
        game = start
        for number, reserves in enumerate(self.reserves[:stop], 1):
            if game.outcome:
                break
            try:
                held = hold(game, reserves)
            except ValueError as error:
                raise RecordError(f"round {number}: {error}") from None
            game, played = held.play()
            steps.append((game, played))
        return _replay_of(self._shared_fields, start, steps)

    @property
    def _shared_fields(self) -> Record:
        """Return the fields that both modes have, for their checks. Played, this would be a different game."""
        return Record(*self[:-1])

    def _check_number_of_reserves(self, replayed: Replay) -> None:
        """Raise RecordError unless there is one pair of reserves for each round of the game."""
        played = len(replayed.rounds)
        if len(self.reserves) > played:
            raise RecordError(f"round {played + 1}: surplus reserves for seats 0 and 1, as that round is not played")
        stops_here = _is_cut_short(self._shared_fields) and self.rounds_played in (None, played)
        if not stops_here and not replayed.games[-1].outcome:
            raise RecordError(f"round {played + 1}: the reserves of seats 0 and 1 are missing")


def record_from_json(data: object) -> Record | TacticsRecord:
    """Read a record of either mode."""
    fields = _json_object(data)
    stated_format = fields.get("format")
    if stated_format not in (None, CLASSIC_FORMAT, str(CLASSIC_FORMAT), TACTICS_FORMAT, str(TACTICS_FORMAT)):
        raise RecordError(
            f'"format" must be {CLASSIC_FORMAT} or {TACTICS_FORMAT}; a later format needs a later casualty-war'
        )
    # With a wrong format or none, a Tactics record must still not be played as Classic.
    says_tactics = stated_format in (TACTICS_FORMAT, str(TACTICS_FORMAT)) or _read_mode(fields) == TACTICS_MODE
    looks_like_tactics = stated_format is None and bool(fields.get("reserves"))
    if says_tactics or looks_like_tactics:
        return TacticsRecord.from_json(fields)
    return Record.from_json(fields)


def _json_object(data: object) -> Mapping[str, object]:
    if not isinstance(data, Mapping):
        raise RecordError('a record is a JSON object, like {"format": 1, "decks": [[...], [...]]}')
    return data


def _read_shared_fields(data: Mapping[str, object]) -> Record:
    """Read the fields that the records of both modes have."""
    ending = _read_choice(data, "ending", tuple(Ending))
    if ending and "winner" not in data:
        raise RecordError('a record with an "ending" needs a "winner": 0, 1 or null')
    return Record(
        decks=_read_decks(data.get("decks")),
        round_limit=_read_number(data, "round_limit", 1, MAX_RECORD_ROUNDS),
        secret=_read_text(data, "secret"),
        salt=_read_text(data, "salt"),
        commitment=_read_text(data, "commitment"),
        status=_read_choice(data, "status", STATUSES),
        rounds_played=_read_number(data, "rounds_played", 0, MAX_RECORD_ROUNDS),
        winner=_read_number(data, "winner", 0, 1),
        ending=Ending(ending) if ending else None,
    )


def _replay_of(record: Record, start: Game, steps: list[tuple[Game, Round]]) -> Replay:
    """Return the replay of these steps. A resignation is in no position, so it is taken from the record."""
    games = (start, *(game for game, _ in steps))
    rounds = tuple(played for _, played in steps)
    outcome = games[-1].outcome
    if outcome is None and record.ending is Ending.RESIGNED:
        outcome = Outcome(record.winner, Ending.RESIGNED)
    return Replay(games, rounds, outcome)


def _is_cut_short(record: Record) -> bool:
    """Return whether the record stops before the cards have ended the game."""
    return record.ending is Ending.RESIGNED or record.status in ("playing", "void")


def _check_deal(record: Record) -> None:
    """Raise RecordError if the record's secret does not give its commitment or its decks."""
    if record.secret is None:
        return
    if record.commitment is not None and commitment(record.secret) != record.commitment.lower():
        raise RecordError("the commitment is not the SHA-256 of the secret")
    if record.salt is not None and deal(record.secret, record.salt) != record.decks:
        raise RecordError("the secret and the salt do not deal these decks")


def _check_result(record: Record, replayed: Replay) -> None:
    """Raise RecordError if the result that the record states is not the one that the rules give."""
    played = len(replayed.rounds)
    if _is_cut_short(record) and replayed.games[-1].outcome:
        raise RecordError(f"the record stops the game early, but the rules end it after round {played}")
    if record.rounds_played not in (None, played):
        raise RecordError(f"the record says {record.rounds_played} rounds, but the rules give {played}")
    states_a_result = record.ending is not None or record.winner is not None
    if record.status in ("playing", "void") and states_a_result:
        raise RecordError(f"a game that is {record.status} has no winner and no ending")
    if record.ending is Ending.RESIGNED and record.winner is None:
        raise RecordError("a resigned game needs a winner")
    if replayed.outcome is None:
        return
    winner, ending = replayed.outcome
    if record.ending not in (None, ending):
        raise RecordError(f"the record's ending is {record.ending}, but the rules give {ending}")
    if states_a_result and record.winner != winner:
        stated = _winner_name(record.winner)
        raise RecordError(f"the record's winner is {stated}, but the rules give {_winner_name(winner)}")


def _winner_name(winner: Seat | None) -> str:
    return "nobody" if winner is None else f"seat {winner}"


def _read_decks(value: object) -> Decks:
    if not isinstance(value, list) or len(value) != len(SEATS):
        raise RecordError('"decks" must be two lists of cards, like [["10H", "AS"], ["2C", "KD"]]')
    first = _read_deck(value[0], 0)
    second = _read_deck(value[1], 1)
    for card, copies in Counter(first + second).items():
        if copies > 2:
            raise RecordError(f"a third copy of {card}: two packs hold only two")
    return first, second


def _read_deck(cards: object, seat: Seat) -> Deck:
    if isinstance(cards, str):
        cards = cards.replace(",", " ").split()
    if not isinstance(cards, list):
        raise RecordError(f'deck {seat + 1} must be a list of cards, like ["10H", "AS"]')
    try:
        return tuple([Card.parse(str(card)) for card in cards])
    except ValueError as error:
        raise RecordError(f"deck {seat + 1}: {error}") from None


def whole_number(value: object, key: str, lowest: int, highest: int) -> int:
    """Read a whole number in a range, given as a number or as text. Raise RecordError, naming the key, if not."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:  # a larger float may have lost a digit
        value = int(value)
    digits = str(value).strip()
    if len(digits) <= 20 and digits.removeprefix("-").isdecimal() and lowest <= int(digits) <= highest:
        return int(digits)
    raise RecordError(f'"{key}" must be a whole number from {lowest} to {highest}')


def _read_number(data: Mapping[str, object], key: str, lowest: int, highest: int) -> int | None:
    value = data.get(key)
    return None if value is None else whole_number(value, key, lowest, highest)


def _read_text(data: Mapping[str, object], key: str) -> str | None:
    value = data.get(key)
    if value is None:
        return None
    if (isinstance(value, str) or type(value) is int) and str(value).isprintable():
        return str(value).strip() or None
    raise RecordError(f'"{key}" must be plain text')


def _read_choice(data: Mapping[str, object], key: str, choices: tuple[str, ...]) -> str | None:
    value = (_read_text(data, key) or "").lower()
    if value and value not in choices:
        raise RecordError(f'"{key}" must be null or one of {", ".join(choices)}')
    return value or None


def _read_mode(fields: Mapping[str, object]) -> str | None:
    mode = fields.get("mode")
    return None if mode is None else str(mode).strip().lower()


def _read_reserves(value: object) -> tuple[Reserves, ...]:
    if value is None:
        return ()
    if not isinstance(value, list):
        raise RecordError('"reserves" must be a list with a pair for each round, like [[0, 3], [2, null]]')
    return tuple([_read_pair(pair, number) for number, pair in enumerate(value, 1)])


def _read_pair(pair: object, number: int) -> Reserves:
    if not isinstance(pair, list) or len(pair) > len(SEATS):
        raise RecordError(f"round {number}: the reserves must be a pair, one for each seat, like [0, 3]")
    if len(pair) < len(SEATS):
        raise RecordError(f"round {number}: seat {len(pair)}'s reserve is missing from its pair")
    return _read_reserve(pair[0], number, 0), _read_reserve(pair[1], number, 1)


def _read_reserve(value: object, number: int, seat: Seat) -> Reserve:
    if value is None:
        return None
    try:
        return whole_number(value, "reserves", PLACES[0], PLACES[-1])
    except RecordError:
        cause = f"seat {seat}'s reserve {value!r:.20} is impossible: a hand's places are 0 to 3"
        raise RecordError(f"round {number}: {cause}") from None

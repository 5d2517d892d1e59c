"""Values as the short texts that columns hold."""

from string import ascii_letters
from typing import NamedTuple

import msgspec

from bot.games.model.play import Choice, Choices
from bot.games.model.result import Change
from engine.cards import PACK, Decks, Seat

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

"""Values as the short texts that columns hold."""

import json
from functools import lru_cache
from string import ascii_letters

from bot.models.pace import SlowSeat, SlowTurns
from bot.models.play import Choice, Choices
from bot.models.rating import Change
from bot.models.settings import Settings
from engine.cards import PACK, Decks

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


def unpack_changes(text: str) -> tuple[Change, Change]:
    first, second = json.loads(text)
    return Change(*first), Change(*second)


def unpack_slow_turns(text: str) -> SlowTurns:
    (first, second), last_to_act = json.loads(text)
    return SlowTurns((SlowSeat(*first), SlowSeat(*second)), last_to_act)


@lru_cache(maxsize=256)
def unpack_settings(text: str | None) -> Settings:
    return Settings.from_json(json.loads(text or "{}"))

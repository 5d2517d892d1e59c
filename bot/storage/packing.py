"""Values as the short texts that columns hold."""

import json
from functools import lru_cache
from string import ascii_letters

from bot.models.settings import Settings
from engine.cards import PACK, Decks

# One letter a card, in the order of a fresh pack: "a" is 2C and "Z" is AS.
_LETTER = dict(zip(PACK, ascii_letters, strict=True)).__getitem__
_CARD = dict(zip(ascii_letters, PACK, strict=True)).__getitem__


def pack(decks: Decks) -> str:
    return "".join(map(_LETTER, decks[0])) + "/" + "".join(map(_LETTER, decks[1]))


def unpack(text: str) -> Decks:
    first, second = text.split("/")
    return tuple(map(_CARD, first)), tuple(map(_CARD, second))


@lru_cache(maxsize=256)
def unpack_settings(text: str | None) -> Settings:
    return Settings.from_json(json.loads(text or "{}"))

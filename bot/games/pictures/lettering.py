"""Words in a picture: those that the font can set, made to fit."""

import re
import unicodedata
from enum import IntEnum
from functools import lru_cache
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from bot.core.languages import ENGLISH
from bot.core.people import Person
from bot.core.wording import LONGEST_NAME, Wording

# All that the font for words has: Latin with Vietnamese, Greek, Cyrillic and some punctuation.
GLYPHS = re.compile(
    "[\u0020-\u007e\u00a0-\u017f\u018f\u0192\u01a0\u01a1\u01af\u01b0\u0218-\u021b\u0259\u1e9e\u1ea0-\u1ef9"
    "\u0384-\u038a\u038c\u038e-\u03a1\u03a3-\u03ce"
    "\u0400-\u045f\u0490-\u0493\u0496-\u049b\u04a2\u04a3\u04ae-\u04b3\u04ba\u04bb\u04d8\u04d9\u04e8\u04e9"
    "\u2013\u2014\u2018-\u201a\u201c-\u201e\u2022\u2026\u20ac\u2116\u2122\u2212]*"
)
_FOLDER = Path(__file__).parent / "fonts"
_CAPITAL = 0.711  # of the size, in both fonts
_TIGHTEST = 0.75  # text that must be narrower than this is also made lower
_SLANT = 0.2


class Font(IntEnum):
    WORDS = 0
    SLANTED = 1
    NUMBERS = 2  # it has only the digits, J, Q, K and A


class Captions(Wording):
    """A wording that keeps to the letters which the font has. A translation that needs others gives way to English."""

    def say(self, text: str, **blanks: object) -> str:
        """Translate a text, or give it in English if the font cannot set the translation."""
        return _settable(super().say(text, **blanks)) or Wording(ENGLISH).say(text, **blanks)

    def plural(self, one: str, many: str, n: int, **blanks: object) -> str:
        """Translate a text with a count, or give it in English if the font cannot set the translation."""
        return _settable(super().plural(one, many, n, **blanks)) or Wording(ENGLISH).plural(one, many, n, **blanks)

    def drawable(self, person: Person) -> Person:
        """Return the person under their name if the font can set it, and otherwise under their username."""
        name = _settable(self.short_name(person, LONGEST_NAME))
        username = _settable(person.username) or ""
        return person._replace(name=name or username, username=username)


def lettering(text: str, height: int, widest: int, font: Font) -> Image.Image:
    """Return the text as a greyscale stencil, centred on its capitals, and squeezed if it is wider than `widest`."""
    face = _face(font is Font.NUMBERS, height)
    left, top, right, bottom = map(round, face.getbbox(text, anchor="ls"))
    margin = max(-top - height, bottom, 0)  # for accents and tails
    stencil = Image.new("L", (max(right - left, 1), height + 2 * margin))
    ImageDraw.Draw(stencil).text((-left, margin + height), text, 255, face, anchor="ls")
    if font is Font.SLANTED:
        lean = round(stencil.height * _SLANT)
        size = stencil.width + lean, stencil.height
        stencil = stencil.transform(size, Image.Transform.AFFINE, (1, _SLANT, -lean, 0, 1, 0), Image.Resampling.BICUBIC)
    if stencil.width <= widest:
        return stencil
    lowered = min(1, widest / stencil.width / _TIGHTEST)
    return stencil.resize((widest, max(round(stencil.height * lowered), 1)), Image.Resampling.HAMMING)


@lru_cache(maxsize=64)
def _face(for_numbers: bool, height: int) -> ImageFont.FreeTypeFont:
    """Load the font for numbers or for words, at the size whose capitals are that high."""
    file = "RobotoSlab-Bold-subset.otf" if for_numbers else "RobotoCondensed-Bold-subset.ttf"
    return ImageFont.truetype(_FOLDER / file, height / _CAPITAL, layout_engine=ImageFont.Layout.BASIC)


def _settable(text: str) -> str | None:
    """Return the text as the font will set it, or None if the font lacks any of its characters."""
    text = unicodedata.normalize("NFC", text).replace("\N{NARROW NO-BREAK SPACE}", " ")
    return text if GLYPHS.fullmatch(text) else None

"""Somebody's avatar, kept small and ready to be drawn."""

from collections.abc import Callable
from io import BytesIO
from typing import NamedTuple, TypeAlias

from isal import isal_zlib
from PIL import Image, ImageOps

from bot.core.people import Avatar

FETCHED_SIZE = 128  # Discord offers the powers of two
MOST_COLOURS = 44  # so that the three on a podium fit one palette as they are
_SIZES = 32, 54, 96  # any other is made from the next one up
_MOST_PIXELS = 1024 * 1024
_BEHIND_TRANSPARENCY = "#151A30"


class Face(NamedTuple):
    """A portrait at one size, for some places in a palette."""

    indexes: Image.Image
    colours: bytes  # for those places


class _Reduced(NamedTuple):
    """All the sizes of a portrait, one after another, in a few colours."""

    deflated: bytes  # to under half, so that a busy process can keep all its players'
    colours: bytes

    @property
    def indexes(self) -> bytes:
        return isal_zlib.decompress(self.deflated)

    @classmethod
    def of(cls, pixels: Image.Image, count: int) -> "_Reduced":
        reduced = pixels.quantize(count, Image.Quantize.FASTOCTREE)
        return cls(isal_zlib.compress(reduced.tobytes()), bytes(reduced.getpalette() or ()).ljust(3 * count, b"\0"))


class Portrait:
    """A picture in a few sizes that share a small palette. Making one is slow, and drawing it quick."""

    def __init__(self, content: bytes) -> None:
        """Read a picture, or raise OSError or ValueError."""
        with Image.open(BytesIO(content), formats=["PNG", "JPEG", "WEBP", "GIF"]) as image:
            if image.width * image.height > _MOST_PIXELS:
                raise ValueError(f"it is {image.width} by {image.height} pixels")
            transparent = image.convert("RGBA")
        opaque = Image.new("RGB", transparent.size, _BEHIND_TRANSPARENCY)
        opaque.paste(transparent, mask=transparent)
        pixels = b"".join(ImageOps.fit(opaque, (size, size)).tobytes() for size in _SIZES)
        all_sizes = Image.frombytes("RGB", (len(pixels) // 3, 1), pixels)
        self._by_colours = {MOST_COLOURS: _Reduced.of(all_sizes, MOST_COLOURS)}

    def face(self, size: int, places: range) -> Face:
        """Return it at that size, in as many colours as it has places."""
        all_sizes = self._in_colours(len(places))
        kept = next((each for each in _SIZES if each >= size), _SIZES[-1])
        start = sum(each * each for each in _SIZES if each < kept)
        indexes = all_sizes.indexes[start : start + kept * kept].translate(bytes(places).ljust(256, b"\0"))
        image = Image.frombytes("L", (kept, kept), indexes).resize((size, size), Image.Resampling.NEAREST)
        return Face(image, all_sizes.colours)

    def _in_colours(self, count: int) -> _Reduced:
        """Return all its sizes in so many colours. Beside the fullest, only the last that was asked for is kept."""
        if count not in self._by_colours:
            fullest = self._by_colours[MOST_COLOURS]
            pixels = Image.frombytes("P", (len(fullest.indexes), 1), fullest.indexes)
            pixels.putpalette(fullest.colours)
            self._by_colours = {MOST_COLOURS: fullest, count: _Reduced.of(pixels.convert("RGB"), count)}
        return self._by_colours[count]


# Gives the portrait of an avatar if it is at hand. It never waits.
Portraits: TypeAlias = Callable[[Avatar], Portrait | None]


def no_portraits(avatar: Avatar) -> None:
    return None

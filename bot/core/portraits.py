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
_EVERY_INDEX = bytes(range(MOST_COLOURS))
_MOST_PIXELS = 1024 * 1024
_BEHIND_TRANSPARENCY = "#151A30"


class Face(NamedTuple):
    """A portrait at one size, for some places in a palette."""

    indexes: Image.Image
    colours: bytes  # for those places


class _Palette(NamedTuple):
    """A portrait's colours, or fewer that stand for them."""

    colours: bytes
    index_for: bytes  # each of the portrait's own colours


def _quantised(pixels: Image.Image, count: int) -> tuple[bytes, bytes]:
    """Return the pixels as indexes into so many colours, and those colours."""
    reduced = pixels.quantize(count, Image.Quantize.FASTOCTREE)
    return reduced.tobytes(), bytes(reduced.getpalette() or ()).ljust(3 * count, b"\0")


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
        indexes, colours = _quantised(all_sizes, MOST_COLOURS)
        self._palettes = {MOST_COLOURS: _Palette(colours, _EVERY_INDEX)}
        # Deflated to under half, so that a busy process can keep all its players'.
        unread = BytesIO(indexes)
        self._deflated = {size: isal_zlib.compress(unread.read(size * size)) for size in _SIZES}

    def face(self, size: int, places: range) -> Face:
        """Return it at that size, in as many colours as it has places."""
        palette = self._palette_of(len(places))
        place_for = palette.index_for.translate(bytes(places).ljust(256, b"\0"))
        kept = next((each for each in _SIZES if each >= size), _SIZES[-1])
        indexes = isal_zlib.decompress(self._deflated[kept]).translate(place_for.ljust(256, b"\0"))
        image = Image.frombytes("L", (kept, kept), indexes).resize((size, size), Image.Resampling.NEAREST)
        return Face(image, palette.colours)

    def _palette_of(self, count: int) -> _Palette:
        """Return a palette of so many colours. Beside the fullest, only the last that was asked for is kept."""
        if count not in self._palettes:
            fullest = self._palettes[MOST_COLOURS]
            # The smallest size decides the colours. One pixel of each old colour then shows what became of it.
            sample = isal_zlib.decompress(self._deflated[_SIZES[0]]) + _EVERY_INDEX
            pixels = Image.frombytes("P", (len(sample), 1), sample)
            pixels.putpalette(fullest.colours)
            indexes, colours = _quantised(pixels.convert("RGB"), count)
            self._palettes = {MOST_COLOURS: fullest, count: _Palette(colours, indexes[-MOST_COLOURS:])}
        return self._palettes[count]


# Gives the portrait of an avatar if it is at hand. It never waits.
Portraits: TypeAlias = Callable[[Avatar], Portrait | None]


def no_portraits(avatar: Avatar) -> None:
    return None

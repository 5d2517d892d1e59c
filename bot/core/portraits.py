"""Somebody's avatar, kept small and ready to be drawn."""

from collections.abc import Callable
from io import BytesIO
from typing import NamedTuple, TypeAlias

from isal import isal_zlib
from PIL import Image, ImageOps

from bot.core.people import Avatar

FETCHED_SIZE = 128  # Discord offers the powers of two
MOST_COLOURS = 44  # so that the three on a podium fit one palette as they are
_SIZES = 32, 54, 96  # the sizes that are kept. Any other is scaled from the next one up
_EVERY_INDEX = bytes(range(MOST_COLOURS))
_MOST_PIXELS = 1024 * 1024
_BEHIND_TRANSPARENCY = "#151A30"


class Face(NamedTuple):
    """A portrait at one size, ready to paste into a picture that has set aside some places of its palette for it."""

    indexes: Image.Image
    colours: bytes  # the RGB values to put in those places


class _Palette(NamedTuple):
    """A portrait's colours, or fewer that stand for them."""

    colours: bytes
    index_for: bytes  # for each of the portrait's own colours, the index of the one here that stands for it


def _quantised(pixels: Image.Image, count: int) -> tuple[bytes, bytes]:
    """Reduce an image to `count` colours. Return its pixels as indexes, and the RGB values of those colours."""
    reduced = pixels.quantize(count, Image.Quantize.FASTOCTREE)
    colours = bytes(reduced.getpalette() or ())
    return reduced.tobytes(), colours.ljust(3 * count, b"\0")


class Portrait:
    """A picture in a few sizes that share a small palette. Making one is slow, and drawing it quick."""

    def __init__(self, content: bytes) -> None:
        """Read the bytes of an image file and keep it in a few sizes.

        Raise OSError or ValueError if it cannot be used.
        """
        with Image.open(BytesIO(content), formats=["PNG", "JPEG", "WEBP", "GIF"]) as image:
            if image.width * image.height > _MOST_PIXELS:
                raise ValueError(f"it is {image.width} by {image.height} pixels")
            transparent = image.convert("RGBA")
        opaque = Image.new("RGB", transparent.size, _BEHIND_TRANSPARENCY)
        opaque.paste(transparent, mask=transparent)
        # The sizes are reduced together, as one long row of pixels, so that they share a palette.
        pixels = b"".join(ImageOps.fit(opaque, (size, size)).tobytes() for size in _SIZES)
        all_sizes = Image.frombytes("RGB", (len(pixels) // 3, 1), pixels)
        indexes, colours = _quantised(all_sizes, MOST_COLOURS)
        self._palettes = {MOST_COLOURS: _Palette(colours, _EVERY_INDEX)}
        # Deflated to under half, so that a busy process can keep the portraits of all its players.
        unread = BytesIO(indexes)
        self._deflated = {size: isal_zlib.compress(unread.read(size * size)) for size in _SIZES}

    def face(self, size: int, places: range) -> Face:
        """Return the portrait at this size, drawn with only these places of a picture's palette."""
        palette = self._palette_of(len(places))
        # This maps each of the portrait's own colours to its place. `translate` takes a table of 256 bytes.
        place_for = palette.index_for.translate(bytes(places).ljust(256, b"\0"))
        kept_size = next((kept for kept in _SIZES if kept >= size), _SIZES[-1])
        own_indexes = isal_zlib.decompress(self._deflated[kept_size])
        indexes = own_indexes.translate(place_for.ljust(256, b"\0"))
        image = Image.frombytes("L", (kept_size, kept_size), indexes)
        return Face(image.resize((size, size), Image.Resampling.NEAREST), palette.colours)

    def _palette_of(self, count: int) -> _Palette:
        """Return the portrait's palette reduced to `count` colours. Only the fullest and the latest are cached."""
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
    """Find no portrait for any avatar. This is the `Portraits` of a picture that is drawn without them."""

"""The pictures' colours. A picture has 256: these, the shades between them, and the rest for faces."""

from enum import IntEnum
from functools import cache
from typing import NamedTuple

from PIL import Image


class Colour(IntEnum):
    INK = 0x0A0C18
    PANEL = 0x151A30
    LINE = 0x39425F
    QUIET = 0xAEB8D4
    PAPER = 0xFFFAEF
    GREY = 0xCDD1DE
    RED = 0xD0182E
    GOLD = 0xFFD84A
    CROSS = 0xFF3B4E
    WINE = 0x5A1220
    WINE_RAY = 0x74182A
    BLUE = 0x5CBBFF
    DEEP_BLUE = 0x1F66CC
    LIT_BLUE = 0x19408C
    BLUE_RAY = 0x2350A8
    DIM_BLUE = 0x15203F
    ORANGE = 0xFF9A30
    DEEP_ORANGE = 0xC4540C
    LIT_ORANGE = 0x86380F
    ORANGE_RAY = 0x9E4612
    DIM_ORANGE = 0x2A1C22


class SeatColours(NamedTuple):
    """The shades in which one seat is drawn."""

    bright: Colour
    deep: Colour
    lit: Colour  # the winner's half of the table
    ray: Colour
    dim: Colour


SEAT_COLOURS = (
    SeatColours(Colour.BLUE, Colour.DEEP_BLUE, Colour.LIT_BLUE, Colour.BLUE_RAY, Colour.DIM_BLUE),
    SeatColours(Colour.ORANGE, Colour.DEEP_ORANGE, Colour.LIT_ORANGE, Colour.ORANGE_RAY, Colour.DIM_ORANGE),
)

_STEPS = 5  # from one colour to another at a smooth edge
_ALIKE = 10  # Pillow may take one colour for another that is nearer than this in every channel
# The colours that meet most often. Any other edge gets the nearest of their shades.
_NEIGHBOURS = {
    Colour.INK: (Colour.PAPER, Colour.GREY, Colour.QUIET, Colour.GOLD, Colour.CROSS, Colour.BLUE, Colour.ORANGE),
    Colour.RED: (Colour.PAPER, Colour.GREY, Colour.GOLD),
    Colour.PAPER: (Colour.DEEP_BLUE, Colour.DEEP_ORANGE, Colour.WINE, Colour.GOLD),
    Colour.LIT_BLUE: (Colour.BLUE, Colour.GOLD, Colour.QUIET, Colour.INK),
    Colour.LIT_ORANGE: (Colour.ORANGE, Colour.GOLD, Colour.QUIET, Colour.INK),
    Colour.DEEP_BLUE: (Colour.BLUE,),
    Colour.DEEP_ORANGE: (Colour.ORANGE,),
    Colour.DIM_BLUE: (Colour.GOLD, Colour.BLUE, Colour.CROSS),
    Colour.DIM_ORANGE: (Colour.GOLD, Colour.ORANGE, Colour.QUIET),
}


def _blend(start: Colour, end: Colour, step: int) -> bytes:
    """Return the RGB bytes of the colour that is so many steps of the way from `start` to `end`."""
    channels = zip(start.to_bytes(3), end.to_bytes(3), strict=True)
    return bytes((one * (_STEPS - step) + another * step) // _STEPS for one, another in channels)


def _are_alike(first: bytes, second: bytes) -> bool:
    """Return whether two RGB colours are so near in every channel that Pillow may take one for the other."""
    return all(abs(one - another) < _ALIKE for one, another in zip(first, second, strict=True))


def _shades() -> list[bytes]:
    """Return the palette's fixed colours: the named ones, then each blend of neighbours that is unlike all so far."""
    shades = [colour.to_bytes(3) for colour in Colour]
    for start, ends in _NEIGHBOURS.items():
        for end in ends:
            for step in range(_STEPS):
                blend = _blend(start, end, step)
                if not any(_are_alike(blend, shade) for shade in shades):
                    shades.append(blend)
    return shades


PALETTE = b"".join(_shades())
FACE_PLACES = range(len(PALETTE) // 3, 256)
INDEX = {colour: index for index, colour in enumerate(Colour)}
_AS_IMAGE = Image.new("P", (1, 1))
_AS_IMAGE.putpalette(PALETTE)


def nearest(image: Image.Image) -> Image.Image:
    """Return an RGB image as indexes into the palette."""
    return Image.frombytes("L", image.size, image.quantize(palette=_AS_IMAGE, dither=Image.Dither.NONE).tobytes())


@cache
def ramp(ink: Colour, ground: Colour) -> bytes:
    """Return the palette index for each of the 256 levels at which an ink can cover a ground."""
    between = b"".join(_blend(ground, ink, step) for step in range(1, _STEPS))
    indexes = [INDEX[ground], *nearest(Image.frombytes("RGB", (_STEPS - 1, 1), between)).tobytes(), INDEX[ink]]
    return bytes(indexes[round(level * _STEPS / 255)] for level in range(256))

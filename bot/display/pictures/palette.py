"""The colours, and the one palette that lets a picture be pasted together a byte a pixel."""

from functools import cache
from threading import Lock
from typing import TypeAlias

from PIL import Image

Colour: TypeAlias = tuple[int, int, int]

FELT = (22, 78, 62)
LANE = (12, 52, 42)
MIST = (160, 196, 182)
INK = (16, 22, 26)
PAPER = (255, 253, 246)
SHADED_PAPER = (218, 214, 200)
RED = (208, 24, 40)
GOLD = (255, 214, 82)
BLUE = (85, 172, 238)
ORANGE = (244, 144, 12)
DEEP_BLUE = (30, 98, 164)
DEEP_ORANGE = (186, 92, 10)

SEAT_COLOURS = (BLUE, ORANGE)
DEEP_SEAT_COLOURS = (DEEP_BLUE, DEEP_ORANGE)

# A smooth edge needs the shades between the two colours that meet there.
_NEIGHBOURS = {
    FELT: (LANE, MIST, PAPER, GOLD, BLUE, ORANGE),
    LANE: (MIST, PAPER, GOLD, BLUE, ORANGE),
    INK: (PAPER, SHADED_PAPER, GOLD, BLUE, ORANGE),
    PAPER: (RED, BLUE, ORANGE, DEEP_BLUE, DEEP_ORANGE),
    RED: (SHADED_PAPER, GOLD),
}
_STEPS = 5  # more shades look no smoother, and compress more slowly


def _shades(start: Colour, end: Colour) -> list[bytes]:
    return [
        bytes(round(a + (b - a) * step / _STEPS) for a, b in zip(start, end, strict=True)) for step in range(_STEPS + 1)
    ]


PALETTE = b"".join(
    sorted({shade for start, ends in _NEIGHBOURS.items() for end in ends for shade in _shades(start, end)})
)

_REFERENCE = Image.new("P", (1, 1))
_REFERENCE.putpalette(PALETTE)
_REFERENCE_LOCK = Lock()  # Pillow fills a look-up table inside the reference as it goes


def to_palette(image: Image.Image) -> Image.Image:
    with _REFERENCE_LOCK:
        return image.quantize(palette=_REFERENCE, dither=Image.Dither.NONE)


@cache
def index(colour: Colour) -> int:
    """Found the way a sprite's pixels are, so that a sprite's ground never shows against a fill."""
    return to_palette(Image.new("RGB", (1, 1), colour)).tobytes()[0]

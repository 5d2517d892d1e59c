"""Fast drawing, a byte a pixel: smooth tiles are made once, kept, and pasted."""

import struct
from enum import Enum
from functools import lru_cache
from math import cos, pi, sin
from typing import NamedTuple, TypeAlias

from isal import isal_zlib
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from bot.games.pictures import shapes
from bot.games.pictures.lettering import Font, lettering
from bot.games.pictures.palette import INDEX, PALETTE, Colour, ramp

WIDTH = 540
HEIGHT = 405
MIDDLE = WIDTH // 2

Size: TypeAlias = tuple[int, int]

_COLOURS: dict[object, Colour] = {index: colour for colour, index in INDEX.items()}
_FAINTEST = 26  # less coverage than this leaves the ground as it is
_IS_INKED = bytes(_FAINTEST) + b"\xff" * (256 - _FAINTEST)  # for each level of coverage, 0 or 255
_OUTLINE = 3
_RAYS = 14


class Box(NamedTuple):
    """A rectangle in pixels. `x` and `y` are its centre."""

    left: int
    top: int
    width: int
    height: int

    @classmethod
    def around(cls, x: int, y: int, width: int, height: int) -> "Box":
        """Return the box of this size whose centre is at this point."""
        return cls(x - width // 2, y - height // 2, width, height)

    @property
    def x(self) -> int:
        """Return the x of the box's centre."""
        return self.left + self.width // 2

    @property
    def y(self) -> int:
        """Return the y of the box's centre."""
        return self.top + self.height // 2


class Align(Enum):
    """Which part of a text stands at the given x, in halves of its width."""

    LEFT = 0
    CENTRE = 1
    RIGHT = 2


class Tile(NamedTuple):
    """A small image of palette indexes, ready to be pasted through its mask, or whole if it has none."""

    image: Image.Image
    mask: Image.Image | None = None


class Canvas:
    """An image of palette indexes, on which things are placed by their centres.

    Their edges fade into the colour that is found at that centre, or with `outlined`, get a dark outline.
    """

    def __init__(self, size: Size = (WIDTH, HEIGHT), ground: Colour = Colour.INK) -> None:
        self.image = Image.new("L", size, INDEX[ground])
        self.palette = bytearray(PALETTE.ljust(3 * 256, b"\0"))
        self._pixels = self.image.load()

    def put(self, tile: Tile, x: int, y: int) -> None:
        """Paste a tile with its centre at this point."""
        width, height = tile.image.size
        self.image.paste(tile.image, (x - width // 2, y - height // 2), tile.mask)

    def fill(self, box: Box, colour: Colour) -> None:
        self.image.paste(INDEX[colour], (box.left, box.top, box.left + box.width, box.top + box.height))

    def panel(self, box: Box, colour: Colour, radius: int, *, outlined: bool = False) -> None:
        """Draw a rectangle with round corners of this radius."""
        ground = None if outlined else self._ground(box.x, box.y)
        self.put(_panel(box.width, box.height, radius, colour, ground), box.x, box.y)

    def rays(self, box: Box, source: tuple[int, int], ground: Colour, ray: Colour) -> None:
        """Fill a box with rays that spread from a point."""
        centre = source[0] - box.left, source[1] - box.top
        self.put(_rays((box.width, box.height), centre, ground, ray), box.x, box.y)

    def symbol(self, shape: shapes.Shape, x: int, y: int, size: int, ink: Colour, *, outlined: bool = False) -> None:
        """Draw a shape, `size` pixels across, with its centre at this point."""
        ground = None if outlined else self._ground(x, y)
        self.put(_symbol(shape, size, ink, ground), x, y)

    def write(
        self,
        text: str,
        x: int,
        y: int,
        height: int,
        ink: Colour,
        *,
        widest: int = WIDTH,
        font: Font = Font.WORDS,
        align: Align = Align.CENTRE,
        outlined: bool = False,
    ) -> int:
        """Write a line whose capitals are that high, made to fit `widest`, and return its width."""
        ground = None if outlined else self._ground(x, y)
        tile = _text(text, height, widest, font, ink, ground)
        width = tile.image.width
        self.put(tile, x + (1 - align.value) * width // 2, y)
        return width

    def number(self, number: int, x: int, y: int, height: int, ink: Colour, align: Align = Align.CENTRE) -> int:
        """Write a number in the font for numbers, and return its width."""
        return self.write(str(number), x, y, height, ink, font=Font.NUMBERS, align=align)

    def png(self) -> bytes:
        """Return the canvas as a PNG file. It is put together here, since Pillow's writer takes four times as long."""
        width, height = self.image.size
        rows = b"\0" + self.image.tobytes("raw", "L", width + 1)[:-1]  # a zero before each row says "not filtered"
        return b"".join(
            [
                b"\x89PNG\r\n\x1a\n",
                _chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 3, 0, 0, 0)),  # 8 bits, with a palette
                _chunk(b"PLTE", bytes(self.palette)),
                _chunk(b"IDAT", isal_zlib.compress(rows, 1)),
                _chunk(b"IEND", b""),
            ]
        )

    def _ground(self, x: int, y: int) -> Colour:
        """Return the named colour of this pixel, or the ink colour if it has a shade in between."""
        assert self._pixels is not None
        return _COLOURS.get(self._pixels[x, y], Colour.INK)


def tinted(stencil: Image.Image, ink: Colour, ground: Colour | None) -> Tile:
    """Return a stencil in one colour, with edges that fade into the ground. With no ground it gets a dark outline."""
    if ground is not None:
        return Tile(_translated(stencil, ramp(ink, ground)), mask_of(stencil))
    padded = ImageOps.expand(stencil, _OUTLINE)
    spread = padded.filter(ImageFilter.GaussianBlur(_OUTLINE * 0.7))
    return Tile(_translated(padded, ramp(ink, Colour.INK)), mask_of(spread))


def mask_of(stencil: Image.Image) -> Image.Image:
    """Return where a stencil has any ink. One bit is much quicker to paste through than eight."""
    return Image.frombytes("1", stencil.size, stencil.tobytes().translate(_IS_INKED), "raw", "1;8")


@lru_cache(maxsize=64)
def rounded_mask(width: int, height: int, radius: int) -> Image.Image:
    """Return the mask of a rectangle with round corners."""
    return mask_of(shapes.rounded(width, height, radius))


def _translated(stencil: Image.Image, table: bytes) -> Image.Image:
    """Return a stencil with each grey level replaced by its entry in the table."""
    return Image.frombytes("L", stencil.size, stencil.tobytes().translate(table))


@lru_cache(maxsize=192)
def _panel(width: int, height: int, radius: int, colour: Colour, ground: Colour | None) -> Tile:
    return tinted(shapes.rounded(width, height, radius), colour, ground)


@lru_cache(maxsize=384)
def _symbol(shape: shapes.Shape, size: int, ink: Colour, ground: Colour | None) -> Tile:
    return tinted(shapes.stencil(shape, size), ink, ground)


@lru_cache(maxsize=1280)
def _text(text: str, height: int, widest: int, font: Font, ink: Colour, ground: Colour | None) -> Tile:
    return tinted(lettering(text, height, widest, font), ink, ground)


@lru_cache(maxsize=16)
def _rays(size: Size, centre: tuple[int, int], ground: Colour, ray: Colour) -> Tile:
    """Return a tile of rays that spread from `centre` across a ground."""
    image = Image.new("L", size, INDEX[ground])
    for number in range(_RAYS):
        angles = [(2 * number + edge) * pi / _RAYS for edge in (0, 1)]
        far_ends = [(centre[0] + 2 * WIDTH * cos(angle), centre[1] + 2 * WIDTH * sin(angle)) for angle in angles]
        ImageDraw.Draw(image).polygon([centre, *far_ends], INDEX[ray])
    return Tile(image)


def _chunk(kind: bytes, content: bytes) -> bytes:
    """Return one chunk of a PNG file: its length, its kind, its content and a checksum."""
    return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", isal_zlib.crc32(kind + content))

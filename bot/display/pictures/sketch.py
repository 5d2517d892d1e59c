"""Slow, smooth drawing: a part is sketched large, then shrunk into a sprite that is kept."""

from collections.abc import Iterable
from functools import cache
from math import inf
from pathlib import Path
from typing import NamedTuple, TypeAlias

from PIL import Image, ImageDraw, ImageFont

from bot.display.pictures.palette import Colour, to_palette

Point: TypeAlias = tuple[float, float]
Box: TypeAlias = tuple[float, float, float, float]  # left, top, right, bottom

_FONT = Path(__file__).parent / "fonts" / "RobotoSlab-Bold-subset.otf"
_MASTER_SIZE = 200  # lettering is set once at this size and scaled from there


class Sprite(NamedTuple):
    image: Image.Image
    mask: Image.Image | None = None  # without one the sprite carries its own ground


class Sketch:
    """A drawing surface. Pillow's shapes have hard edges, so it works at a multiple of the final size."""

    def __init__(self, width: int, height: int, ground: Colour, zoom: int = 3) -> None:
        self._zoom = zoom
        self._image = Image.new("RGB", (width * zoom, height * zoom), ground)
        self._draw = ImageDraw.Draw(self._image)

    def polygon(self, points: Iterable[Point], colour: Colour) -> None:
        self._draw.polygon(self._points(points), colour)

    def line(self, points: Iterable[Point], colour: Colour, width: float) -> None:
        self._draw.line(self._points(points), colour, round(width * self._zoom))

    def disc(self, centre: Point, radius: float, colour: Colour) -> None:
        x, y = centre
        self._draw.ellipse(self._box((x - radius, y - radius, x + radius, y + radius)), colour)

    def rounded(self, box: Box, radius: float, colour: Colour) -> None:
        self._draw.rounded_rectangle(self._box(box), round(radius * self._zoom), colour)

    def write(self, text: str, centre: Point, height: float, colour: Colour, widest: float = inf) -> None:
        """Write with capitals `height` tall, squeezed if need be to `widest`."""
        width = min(text_width(text, height), widest)
        master, capital = _lettering(text)
        size = round(width * self._zoom), round(master.height * height / capital * self._zoom)
        corner = round(centre[0] * self._zoom - size[0] / 2), round(centre[1] * self._zoom - size[1] / 2)
        self._image.paste(colour, corner, master.resize(size, Image.Resampling.BILINEAR))

    def sprite(self, mask: Image.Image | None = None) -> Sprite:
        return Sprite(to_palette(self._image.reduce(self._zoom)), mask)

    def _points(self, points: Iterable[Point]) -> list[Point]:
        return [(x * self._zoom, y * self._zoom) for x, y in points]

    def _box(self, box: Box) -> tuple[int, int, int, int]:
        left, top, right, bottom = (round(edge * self._zoom) for edge in box)
        return left, top, right - 1, bottom - 1


def text_width(text: str, height: float) -> float:
    master, capital = _lettering(text)
    return master.width * height / capital


@cache
def _lettering(text: str) -> tuple[Image.Image, float]:
    """The text as a mask centred on its capitals, and the height of those."""
    font = ImageFont.truetype(_FONT, _MASTER_SIZE, layout_engine=ImageFont.Layout.BASIC)
    capital = -font.getbbox("K", anchor="ls")[1]
    master = Image.new("L", (round(font.getlength(text)), _MASTER_SIZE))
    ImageDraw.Draw(master).text((0, (_MASTER_SIZE + capital) / 2), text, 255, font, anchor="ls")
    return master, capital

"""Suits and symbols. Each is described in a square from -1 to 1, with y downward."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from math import cos, pi, sin
from typing import TypeAlias

from PIL import Image, ImageDraw

Point: TypeAlias = tuple[float, float]

_ZOOM = 4  # Pillow's shapes have hard edges, so they are drawn large and shrunk
_SOLID = 255
_HOLE = 0


class Pen:
    """A tool that draws on a square greyscale image, in coordinates from -1 to 1."""

    def __init__(self, image: Image.Image) -> None:
        self._draw = ImageDraw.Draw(image)
        self._radius = image.width / 2

    def polygon(self, points: Iterable[Point], ink: int = _SOLID) -> None:
        self._draw.polygon([((x + 1) * self._radius, (y + 1) * self._radius) for x, y in points], ink)

    def symmetric(self, right_half: list[Point], ink: int = _SOLID) -> None:
        """Draw the polygon made of these points and their mirror image in the vertical axis."""
        self.polygon(right_half + [(-x, y) for x, y in reversed(right_half)], ink)

    def line(self, points: Iterable[Point], width: float) -> None:
        """Draw a line with round ends and joints."""
        path = list(points)
        scaled = [((x + 1) * self._radius, (y + 1) * self._radius) for x, y in path]
        self._draw.line(scaled, _SOLID, round(width * self._radius))
        for x, y in path:
            self.disc(x, y, width / 2)

    def disc(self, x: float, y: float, radius: float, ink: int = _SOLID) -> None:
        self._draw.circle(((x + 1) * self._radius, (y + 1) * self._radius), radius * self._radius, ink)


Shape: TypeAlias = Callable[[Pen], None]


@lru_cache(maxsize=128)
def stencil(shape: Shape, size: int) -> Image.Image:
    """Return a shape as a smooth greyscale image, `size` pixels square."""
    large = Image.new("L", (size * _ZOOM, size * _ZOOM))
    shape(Pen(large))
    return large.reduce(_ZOOM)


def rounded(width: int, height: int, radius: int) -> Image.Image:
    """Return the stencil of a rectangle with round corners."""
    disc = stencil(circle, 2 * radius)
    rectangle = Image.new("L", (width, height), _SOLID)
    for left, x in (0, 0), (radius, width - radius):
        for top, y in (0, 0), (radius, height - radius):
            rectangle.paste(disc.crop((left, top, left + radius, top + radius)), (x, y))
    return rectangle


_STEM: list[Point] = [(0.07, 0.1), (0.12, 0.6), (0.22, 0.85), (0.38, 1)]
# A lobe from the cleft round to the flank, then a slightly hollow run to the tip.
_LOBE: list[Point] = [(0.47 - 0.48 * cos(step * pi / 12), -0.42 - 0.48 * sin(step * pi / 12)) for step in range(15)]
_HALF_HEART: list[Point] = [*_LOBE, (0.68, 0.12), (0.3, 0.55), (0, 0.98)]


def heart(pen: Pen) -> None:
    pen.symmetric(_HALF_HEART)


def spade(pen: Pen) -> None:
    pen.symmetric([(x * 0.92, -y * 0.86 - 0.16) for x, y in _HALF_HEART])
    pen.symmetric(_STEM)


def diamond(pen: Pen) -> None:
    pen.symmetric([(0, -1), (0.36, -0.46), (0.8, 0), (0.36, 0.46), (0, 1)])


def club(pen: Pen) -> None:
    for x, y in (0, -0.55), (-0.52, 0.2), (0.52, 0.2):
        pen.disc(x, y, 0.44)
    pen.disc(0, 0, 0.25)
    pen.symmetric(_STEM)


def circle(pen: Pen) -> None:
    pen.disc(0, 0, 1)


def lozenge(pen: Pen) -> None:
    """Draw a square on its corner, which is the mark of seat 1."""
    pen.symmetric([(0, -1), (1, 0), (0, 1)])


def crown(pen: Pen) -> None:
    pen.symmetric([(0, -0.7), (0.36, 0), (0.86, -0.42), (0.68, 0.44)])
    pen.symmetric([(0.68, 0.55), (0.68, 0.78)])
    for x, y in (-0.84, -0.44), (0, -0.7), (0.84, -0.44):
        pen.disc(x, y, 0.15)


def star(pen: Pen) -> None:
    reaches = [1, 0.42] * 5
    pen.polygon([(reach * sin(step * pi / 5), 0.08 - reach * cos(step * pi / 5)) for step, reach in enumerate(reaches)])


def skull(pen: Pen) -> None:
    pen.disc(0, -0.15, 0.82)
    pen.symmetric([(0.5, 0.3), (0.46, 0.95)])
    pen.symmetric([(0.22, 0.68), (0.22, 1)], _HOLE)
    pen.symmetric([(0.11, 0.66), (0.11, 0.95)])
    pen.symmetric([(0, 0.18), (0.13, 0.45)], _HOLE)
    for x in -0.35, 0.35:
        pen.disc(x, -0.05, 0.24, _HOLE)


def cross(pen: Pen) -> None:
    for side in -1, 1:
        pen.line([(-0.78 * side, -0.78), (0.78 * side, 0.78)], 0.42)


def swords(pen: Pen) -> None:
    for side in -1, 1:
        blade = [(0.95, -0.95), (0.88, -0.62), (-0.36, 0.58), (-0.58, 0.36), (0.62, -0.88)]
        pen.polygon([(x * side, y) for x, y in blade])
        pen.line([(-0.74 * side, 0.24), (-0.24 * side, 0.74)], 0.18)
        pen.line([(-0.5 * side, 0.5), (-0.84 * side, 0.84)], 0.22)


def arrow(pen: Pen) -> None:
    pen.line([(-0.8, 0), (0.8, 0)], 0.3)
    pen.line([(0.2, -0.6), (0.8, 0), (0.2, 0.6)], 0.3)


def tick(pen: Pen) -> None:
    pen.line([(-0.78, 0.05), (-0.25, 0.58), (0.78, -0.55)], 0.38)


def hourglass(pen: Pen) -> None:
    pen.symmetric([(0.7, -1), (0.7, -0.8), (0.55, -0.8), (0.5, -0.5), (0.12, 0)])
    pen.symmetric([(0.12, 0), (0.5, 0.5), (0.55, 0.8), (0.7, 0.8), (0.7, 1)])


def deck(pen: Pen) -> None:
    """Draw two cards, one over the other, as the symbol for a deck."""
    pen.polygon([(-0.35, -0.95), (0.8, -0.95), (0.8, 0.55), (-0.35, 0.55)])
    pen.polygon([(-0.95, -0.7), (0.48, -0.7), (0.48, 1), (-0.95, 1)], _HOLE)
    pen.polygon([(-0.8, -0.55), (0.33, -0.55), (0.33, 0.95), (-0.8, 0.95)])


def flag(pen: Pen) -> None:
    pen.line([(-0.7, -0.9), (-0.7, 0.92)], 0.13)
    wave = [(-0.58 + step * 0.125, 0.09 * sin(step * pi / 6)) for step in range(13)]
    pen.polygon([(x, y - 0.82) for x, y in wave] + [(x, y + 0.12) for x, y in reversed(wave)])


SUIT_SHAPES = {"C": club, "D": diamond, "H": heart, "S": spade}
SEAT_SHAPES = circle, lozenge

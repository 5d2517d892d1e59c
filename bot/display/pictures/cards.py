"""Playing cards, each drawn once in each size."""

from functools import cache
from typing import NamedTuple

from PIL import Image, ImageDraw

from bot.display.pictures import palette
from bot.display.pictures.palette import ASH, BLOOD, INK, LANE, MIST, PAPER, RED, SHADED_PAPER, STRIKE, Colour
from bot.display.pictures.shapes import SEAT_MARKS, SUIT_SHAPES, Pen
from bot.display.pictures.sketch import Point, Sketch, Sprite
from engine.cards import Card, Seat, rank_name


class Cut(NamedTuple):
    """A size of card, and where its rank and suit go."""

    width: int
    height: int
    rank_at: Point
    rank_height: int
    rank_width: int  # a 10 is squeezed to this
    suit_at: Point
    suit_radius: int
    paper: Colour = PAPER


LARGE = Cut(80, 116, (40, 35), 48, 66, (40, 88), 19)
MEDIUM = Cut(72, 94, (36, 29), 41, 58, (36, 72), 15)
SMALL = Cut(60, 78, (30, 25), 35, 49, (30, 60), 12)
TINY = Cut(54, 40, (20, 20), 26, 31, (43, 20), 8)
# Only the top of a face-down card shows, from under the face-up card that was laid on it.
TUCKED = Cut(60, 40, (21, 17), 22, 30, (46, 17), 9, SHADED_PAPER)
TOKEN = Cut(28, 40, (0, 0), 0, 0, (0, 0), 0)  # only ever a back or a gap

_CORNER = 7
_LATTICE = 12


@cache
def face(card: Card, cut: Cut, struck: bool) -> Sprite:
    paper = ASH if struck else cut.paper
    red = BLOOD if struck else RED
    ink = red if card.suit in "DH" else INK
    sketch = _blank(cut, paper)
    SUIT_SHAPES[card.suit](Pen(sketch, cut.suit_at, cut.suit_radius, ink, paper))
    if struck:
        _strike(sketch, cut)
    sketch.write(rank_name(card.rank), cut.rank_at, cut.rank_height, INK if struck else ink, cut.rank_width)
    return sketch.sprite(_outline(cut))


@cache
def back(seat: Seat, cut: Cut) -> Sprite:
    width, height, border = cut.width, cut.height, 3 + cut.width // 26
    colour = palette.DEEP_SEAT_COLOURS[seat]
    sketch = _blank(cut, PAPER)
    sketch.rounded((border, border, width - border, height - border), _CORNER / 2, colour)
    if cut is not TOKEN:
        across, down = (width - 2 * border) // _LATTICE, (height - 2 * border) // _LATTICE
        for column in range(across):
            for row in range(down):
                x = width / 2 + (column - (across - 1) / 2) * _LATTICE
                y = height / 2 + (row - (down - 1) / 2) * _LATTICE
                sketch.disc((x, y), 2, palette.SEAT_COLOURS[seat])
    if cut is LARGE:
        middle = width / 2, height / 2
        sketch.disc(middle, width / 3, colour)
        SEAT_MARKS[seat](Pen(sketch, middle, width / 4, PAPER, colour))
    return sketch.sprite(_outline(cut))


@cache
def missing() -> Sprite:
    """The dashed outline of a card that a seat could not lay."""
    width, height = TOKEN.width, TOKEN.height
    sketch = Sketch(width, height, LANE)
    sketch.rounded((1, 1, width - 1, height - 1), _CORNER - 1, MIST)
    sketch.rounded((3, 3, width - 3, height - 3), _CORNER - 3, LANE)
    sketch.line([(width / 2, 0), (width / 2, height)], LANE, 7)
    for y in height / 3, height * 2 / 3:
        sketch.line([(0, y), (width, y)], LANE, 5)
    return sketch.sprite()


def _strike(sketch: Sketch, cut: Cut) -> None:
    """A stroke from corner to corner. It passes under the rank, which has to stay legible."""
    inset = _CORNER / 2
    ends = (inset, cut.height - inset), (cut.width - inset, inset)
    sketch.line(ends, STRIKE, 2 + cut.height / 20)


def _blank(cut: Cut, paper: Colour) -> Sketch:
    """A dark edge hides the mask's hard corners on any ground, and parts cards that overlap."""
    sketch = Sketch(cut.width, cut.height, INK)
    sketch.rounded((1, 1, cut.width - 1, cut.height - 1), _CORNER, paper)
    return sketch


@cache
def _outline(cut: Cut) -> Image.Image:
    mask = Image.new("1", (cut.width, cut.height))
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, cut.width - 1, cut.height - 1), _CORNER + 1, 1)
    return mask

"""The small parts that are not cards. Each is drawn once for each ground that it stands on."""

from functools import cache

from bot.display.pictures import shapes
from bot.display.pictures.palette import GOLD, INK, LANE, Colour
from bot.display.pictures.shapes import Pen, Shape
from bot.display.pictures.sketch import Sketch, Sprite, text_width
from engine.cards import Seat, rank_name

BADGE_WIDTH, BADGE_HEIGHT = 76, 36


@cache
def glyph(character: str, height: int, ink: Colour, ground: Colour) -> Sprite:
    width, room = round(text_width(character, height)), height + 4  # round digits overshoot a little
    sketch = Sketch(width, room, ground)
    sketch.write(character, (width / 2, room / 2), height, ink)
    return sketch.sprite()


@cache
def symbol(shape: Shape, size: int, ink: Colour, ground: Colour) -> Sprite:
    sketch = Sketch(size, size, ground)
    shape(Pen(sketch, (size / 2, size / 2), size / 2, ink, ground))
    return sketch.sprite()


@cache
def pointer(seat: Seat, width: int, height: int, colour: Colour, ground: Colour) -> Sprite:
    """A label that points to a seat's side of the table."""
    tip = height / 4
    outline = (0, height / 2), (tip, 0), (width, 0), (width, height), (tip, height)
    sketch = Sketch(width, height, ground)
    sketch.polygon([(width - x if seat else x, y) for x, y in outline], colour)
    return sketch.sprite()


@cache
def plate(width: int, height: int, colour: Colour, ground: Colour) -> Sprite:
    sketch = Sketch(width, height, ground)
    sketch.rounded((0, 0, width, height), 10, colour)
    return sketch.sprite()


@cache
def war_badge(rank: int) -> Sprite:
    """Crossed swords and the rank that matched, in the gold that ties the pair together."""
    middle = BADGE_HEIGHT / 2
    sketch = Sketch(BADGE_WIDTH, BADGE_HEIGHT, LANE)
    sketch.rounded((0, 0, BADGE_WIDTH, BADGE_HEIGHT), 10, GOLD)
    shapes.swords(Pen(sketch, (BADGE_WIDTH * 0.27, middle), 13, INK, GOLD))
    sketch.write(rank_name(rank), (BADGE_WIDTH * 0.71, middle), 24, INK, widest=32)
    return sketch.sprite()

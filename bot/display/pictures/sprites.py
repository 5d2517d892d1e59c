"""The small parts that are not cards. Each is drawn once for each ground that it stands on."""

from functools import cache

from bot.display.pictures import shapes
from bot.display.pictures.palette import GOLD, INK, LANE, Colour
from bot.display.pictures.shapes import Pen, Shape
from bot.display.pictures.sketch import Sketch, Sprite, text_width
from engine.cards import Seat, rank_name

BADGE_HEIGHT = 36
_CORNER, _RIM = 10, 3
_RANK_ROOM, _SWORDS_ROOM = 44, 32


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
    sketch.rounded((0, 0, width, height), _CORNER, colour)
    return sketch.sprite()


@cache
def war_badge(rank: int, *, swords: bool) -> Sprite:
    """The rank that matched, in the gold that ties its pair together."""
    width, y = _RANK_ROOM + (_SWORDS_ROOM if swords else 0), BADGE_HEIGHT / 2
    sketch = Sketch(width, BADGE_HEIGHT, LANE)
    sketch.rounded((0, 0, width, BADGE_HEIGHT), _CORNER, GOLD)
    if swords:
        shapes.swords(Pen(sketch, (_RANK_ROOM / 2 - 1, y), radius=13, ink=INK, ground=GOLD))
    else:
        # Hollow, or between two totals it would pass for the winning one.
        sketch.rounded((_RIM, _RIM, width - _RIM, BADGE_HEIGHT - _RIM), _CORNER - _RIM, LANE)
    ink = INK if swords else GOLD
    sketch.write(rank_name(rank), (width - _RANK_ROOM / 2, y), height=22, colour=ink, widest=30)
    return sketch.sprite()

"""Cards: face up, face down, fallen, missing, and fanned out."""

from collections.abc import Sequence
from functools import lru_cache

from PIL import Image

from bot.games.pictures import shapes
from bot.games.pictures.canvas import Align, Box, Canvas, Size, Tile, mask_of, rounded_mask
from bot.games.pictures.lettering import Font, lettering
from bot.games.pictures.palette import PALETTE, SEAT_COLOURS, Colour, nearest
from engine.cards import PACK, Card, Deck, Seat, rank_name
from engine.round import HAND

_FANNED = 86, 120
_FAN = (-76, 4, 7), (0, 0, 0), (76, 4, -7)  # each card's x, y and turn in degrees


@lru_cache(maxsize=1280)
def face(card: Card, size: Size, paper: Colour = Colour.PAPER) -> Tile:
    """Return a card face up, with its rank above its suit."""
    ink = _ink(card)
    return _marked(_blank(size, paper), card.rank, ink, shapes.SUIT_SHAPES[card.suit], ink)


@lru_cache(maxsize=256)
def casualty(rank: int, size: Size) -> Tile:
    """Return a card that has fallen: black, with its rank above a red cross."""
    canvas = _blank(size, Colour.LINE)
    canvas.panel(Box(3, 3, size[0] - 6, size[1] - 6), Colour.INK, _corner(size) - 2)
    return _marked(canvas, rank, Colour.GREY, shapes.cross, Colour.CROSS)


@lru_cache(maxsize=64)
def back(seat: Seat, size: Size) -> Tile:
    """Return a card face down, in this seat's colours and with its shape."""
    width, height = size
    colours = SEAT_COLOURS[seat]
    border = 3 + width // 40
    canvas = _blank(size, Colour.PAPER)
    canvas.panel(Box(border, border, width - 2 * border, height - 2 * border), colours.deep, _corner(size) - 2)
    for tenths, colour in (7, colours.bright), (6, colours.deep), (3, Colour.PAPER):
        canvas.symbol(shapes.SEAT_SHAPES[seat], width // 2, height // 2, width * tenths // 20 * 2, colour)
    return _cut_out(canvas)


@lru_cache(maxsize=16)
def gap(size: Size) -> Tile:
    """Return the dashed outline of a card that a player lacks."""
    width, height = size
    canvas = _blank(size, Colour.CROSS)
    canvas.panel(Box(3, 3, width - 6, height - 6), Colour.INK, _corner(size) - 2)
    canvas.fill(Box.around(width // 2, height // 2, 8, height), Colour.INK)
    for y in height // 3, height * 2 // 3:
        canvas.fill(Box.around(width // 2, y, width, 6), Colour.INK)
    canvas.write("!", width // 2, height // 2, height * 2 // 5, Colour.CROSS)
    return _cut_out(canvas)


def draw_fan(canvas: Canvas, seat: Seat, cards: Deck, x: int, y: int) -> None:
    """Draw an opening as a hand holds it. With no cards, draw three of this seat's backs."""
    cards_or_backs: Sequence[Card | Seat] = cards or (seat,) * HAND
    for card_or_seat, (across, down, turn) in zip(cards_or_backs, _FAN, strict=True):
        canvas.put(_fanned(card_or_seat, turn), x + across, y + down)


def draw_tag(canvas: Canvas, text: str, x: int, y: int, widest: int, colour: Colour = Colour.GOLD) -> None:
    """Draw a short label on a coloured pill, at most `widest` pixels wide."""
    canvas.put(_tag(text, widest, colour), x, y)


@lru_cache(maxsize=128)
def _tag(text: str, widest: int, colour: Colour) -> Tile:
    """Return a label on a pill that is just wide enough for it."""
    width = lettering(text, 13, widest - 14, Font.WORDS).width + 14
    canvas = Canvas((width, 23))
    canvas.panel(Box(1, 1, width - 2, 21), colour, 10)
    canvas.write(text, width // 2, 11, 13, Colour.INK, widest=widest - 14)
    return Tile(canvas.image, rounded_mask(width, 23, 11))


@lru_cache(maxsize=HAND * (len(PACK) + 2))
def _fanned(card_or_seat: Card | Seat, turn: int) -> Tile:
    """Return a large card, or a seat's back, turned by so many degrees."""
    upright = _large(card_or_seat) if isinstance(card_or_seat, Card) else back(card_or_seat, _FANNED)
    if not turn:
        return upright
    coloured = upright.image.copy()
    coloured.putpalette(PALETTE)
    turned = coloured.convert("RGB").rotate(turn, Image.Resampling.BICUBIC, expand=True)
    return Tile(nearest(turned), _turned_mask(turn))


@lru_cache(maxsize=2)
def _turned_mask(turn: int) -> Image.Image:
    """Return the mask of a fanned card that is turned by so many degrees."""
    return mask_of(shapes.rounded(*_FANNED, _corner(_FANNED)).rotate(turn, Image.Resampling.BICUBIC, expand=True))


def _large(card: Card) -> Tile:
    """Return a card with its rank in the corner, which the next one in a fan leaves in view."""
    canvas = _blank(_FANNED, Colour.PAPER)
    canvas.write(rank_name(card.rank), 10, 28, 32, _ink(card), font=Font.NUMBERS, align=Align.LEFT)
    canvas.symbol(shapes.SUIT_SHAPES[card.suit], 41, 82, 52, _ink(card))
    return _cut_out(canvas)


def _blank(size: Size, paper: Colour) -> Canvas:
    """Return a card with nothing on it. Its dark edge parts cards that touch."""
    width, height = size
    edge = 1 + width // 60
    canvas = Canvas(size)
    canvas.panel(Box(edge, edge, width - 2 * edge, height - 2 * edge), paper, _corner(size) - edge)
    return canvas


def _marked(canvas: Canvas, rank: int, rank_ink: Colour, shape: shapes.Shape, shape_ink: Colour) -> Tile:
    """Draw a rank above a shape on a blank card, and return the card as a tile."""
    width, height = canvas.image.size
    rank_height = min(height * 3 // 8, width * 3 // 5)
    canvas.write(
        rank_name(rank), width // 2, height * 3 // 10, rank_height, rank_ink, widest=width - 8, font=Font.NUMBERS
    )
    canvas.symbol(shape, width // 2, height * 18 // 25, min(height * 3 // 8, width * 3 // 5), shape_ink)
    return _cut_out(canvas)


def _cut_out(canvas: Canvas) -> Tile:
    """Return a drawn card as a tile with round corners."""
    return Tile(canvas.image, rounded_mask(*canvas.image.size, _corner(canvas.image.size)))


def _corner(size: Size) -> int:
    """Return the radius of the corners of a card of this size."""
    return 2 + size[0] // 10


def _ink(card: Card) -> Colour:
    return Colour.RED if card.suit in "DH" else Colour.INK

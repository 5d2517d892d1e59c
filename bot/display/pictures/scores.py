"""Above the cards, who took them; below, where all the cards of the game now are."""

from functools import cache
from math import ceil

from bot.display.pictures import shapes
from bot.display.pictures.canvas import MARGIN, MIDDLE, WIDTH, Canvas, from_edge
from bot.display.pictures.palette import ASH, FELT, GOLD, INK, LANE, MIST, PAPER, SEAT_COLOURS, Colour
from bot.display.pictures.sketch import Sketch, Sprite
from bot.display.pictures.sprites import pointer, symbol
from engine.cards import SEATS, Seat
from engine.round import Result, Round

HEADER_HEIGHT = 72
FOOTER_HEIGHT = 80

_BANNER_WIDTH, _BANNER_HEIGHT = 196, 54
_HEADER_Y = MARGIN + _BANNER_HEIGHT // 2
_SYMBOL = 46
_PILE, _HAUL_DIGITS = 38, 32
# How far in from a seat's edge the middle of each thing in the header stands.
_MARK_AT, _BANNER_AT, _VERDICT_AT, _WINNERS_HAUL_AT, _SHARED_HAUL_AT = 35, 162, 108, 200, 126

_COUNT_SYMBOL, _COUNT_DIGITS = 30, 28
_COUNT_AT, _COUNTS_Y = 74, 24
_BAR_GAP = 4
_BAR_HEIGHT = 20
_BAR_WIDTH = WIDTH - 2 * MARGIN
_HATCH = 12


def short_seats(played: Round) -> list[Seat]:
    """Who ran short in an unfinished round."""
    return [seat for seat in SEATS if played.cards[seat] == min(played.cards)]


def draw_marks(canvas: Canvas) -> None:
    for seat in SEATS:
        canvas.put(symbol(shapes.SEAT_MARKS[seat], _SYMBOL, PAPER, FELT), from_edge(seat, _MARK_AT), _HEADER_Y)


def draw_header(canvas: Canvas, played: Round) -> None:
    draw_marks(canvas)
    if played.winner is not None:
        seat, colour = played.winner, SEAT_COLOURS[played.winner]
        banner = pointer(seat, _BANNER_WIDTH, _BANNER_HEIGHT, colour, FELT)
        canvas.put(banner, from_edge(seat, _BANNER_AT), _HEADER_Y)
        canvas.put(symbol(shapes.crown, _SYMBOL, INK, colour), from_edge(seat, _VERDICT_AT), _HEADER_Y)
        _draw_haul(canvas, from_edge(seat, _WINNERS_HAUL_AT), len(played.taken[seat]), INK, colour)
    elif played.result is Result.UNFINISHED:
        for seat in short_seats(played):
            canvas.put(symbol(shapes.warning, _SYMBOL, GOLD, FELT), from_edge(seat, _VERDICT_AT), _HEADER_Y)
    else:
        canvas.put(symbol(shapes.parting, _BANNER_HEIGHT, PAPER, FELT), MIDDLE, _HEADER_Y)
        for seat in SEATS:
            _draw_haul(canvas, from_edge(seat, _SHARED_HAUL_AT), len(played.taken[seat]), PAPER, FELT)


def draw_footer(canvas: Canvas, top: int, cards: tuple[int, int], total: int) -> None:
    total = max(total, sum(cards))
    y, bar_top = top + _COUNTS_Y, top + FOOTER_HEIGHT - MARGIN - _BAR_HEIGHT
    skull = symbol(shapes.skull, _COUNT_SYMBOL, MIST, FELT)
    canvas.caption(skull, str(total - sum(cards)), MIDDLE, y, _COUNT_DIGITS, MIST, FELT)
    canvas.put(_hatching(), MIDDLE, bar_top + _BAR_HEIGHT // 2)
    for seat in SEATS:
        mark = symbol(shapes.SEAT_MARKS[seat], _COUNT_SYMBOL, PAPER, FELT)
        canvas.put(mark, from_edge(seat, MARGIN + _COUNT_SYMBOL // 2), y)
        canvas.write(str(cards[seat]), from_edge(seat, _COUNT_AT), y, _COUNT_DIGITS, PAPER, FELT)
        if cards[seat]:
            end = MARGIN + ceil(_BAR_WIDTH * cards[seat] / total)
            share = from_edge(seat, MARGIN), from_edge(seat, end)
            canvas.fill(share, bar_top, _BAR_HEIGHT, SEAT_COLOURS[seat])
            # A gap parts the shares for those who cannot tell the colours apart.
            canvas.fill((share[1], from_edge(seat, end + _BAR_GAP)), bar_top, _BAR_HEIGHT, FELT)


def _draw_haul(canvas: Canvas, x: int, count: int, ink: Colour, ground: Colour) -> None:
    canvas.caption(symbol(shapes.pile, _PILE, ink, ground), str(count), x, _HEADER_Y, _HAUL_DIGITS, ink, ground)


@cache
def _hatching() -> Sprite:
    """The whole bar as if every card had fallen. The players' shares are painted over it."""
    sketch = Sketch(_BAR_WIDTH, _BAR_HEIGHT, LANE)
    for x in range(-_BAR_HEIGHT, _BAR_WIDTH + _HATCH, _HATCH):
        sketch.line([(x, _BAR_HEIGHT + 2), (x + _BAR_HEIGHT, -2)], ASH, 2.5)
    return sketch.sprite()

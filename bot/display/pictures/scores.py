"""Above the cards, who took them; below, where all the cards of the game now are."""

from functools import cache

from bot.display.pictures import shapes
from bot.display.pictures.canvas import MARGIN, MIDDLE, WIDTH, Canvas, from_edge
from bot.display.pictures.palette import ASH, FELT, GOLD, INK, LANE, MIST, PAPER, SEAT_COLOURS, Colour
from bot.display.pictures.sketch import Sketch, Sprite
from bot.display.pictures.sprites import plate, symbol
from engine.cards import SEATS, Seat
from engine.round import Result, Round

HEADER_HEIGHT = 72
FOOTER_HEIGHT = 80

_BANNER_WIDTH, _BANNER_HEIGHT = 250, 54
_HEADER_Y = MARGIN + _BANNER_HEIGHT // 2
_SYMBOL = 46
_HAUL_DIGITS = 32
# How far in from a seat's edge each thing in the header stands.
_MARK_AT, _VERDICT_AT, _HAUL_AT = 42, 102, 200

_COUNT_DIGITS = 28
_COUNT_AT = 76
_BAR_HEIGHT = 20
_BAR_WIDTH = WIDTH - 2 * MARGIN
_HATCH = 12


def short_seats(played: Round) -> list[Seat]:
    """Who ran short in an unfinished round."""
    return [seat for seat in SEATS if played.cards[seat] == min(played.cards)]


def draw_header(canvas: Canvas, played: Round) -> None:
    for seat in SEATS:
        if seat == played.winner:
            colour = SEAT_COLOURS[seat]
            banner = plate(_BANNER_WIDTH, _BANNER_HEIGHT, colour, FELT)
            canvas.put(banner, from_edge(seat, MARGIN + _BANNER_WIDTH // 2), _HEADER_Y)
            canvas.put(symbol(shapes.crown, _SYMBOL, INK, colour), from_edge(seat, _VERDICT_AT), _HEADER_Y)
            _draw_haul(canvas, seat, len(played.taken[seat]), INK, colour)
        elif played.result in (Result.SPLIT, Result.STALEMATE):
            _draw_haul(canvas, seat, len(played.taken[seat]), PAPER, FELT, _MARK_AT + 90)
        elif played.result is Result.UNFINISHED and seat in short_seats(played):
            canvas.put(symbol(shapes.warning, _SYMBOL, GOLD, FELT), from_edge(seat, _VERDICT_AT), _HEADER_Y)
        draw_mark(canvas, seat, SEAT_COLOURS[seat] if seat == played.winner else FELT)
    if played.result in (Result.SPLIT, Result.STALEMATE):
        shape = shapes.parting if played.result is Result.SPLIT else shapes.equals
        canvas.put(symbol(shape, _BANNER_HEIGHT, PAPER, FELT), MIDDLE, _HEADER_Y)


def draw_mark(canvas: Canvas, seat: Seat, ground: Colour = FELT) -> None:
    canvas.put(symbol(shapes.SEAT_MARKS[seat], _SYMBOL, PAPER, ground), from_edge(seat, _MARK_AT), _HEADER_Y)


def draw_footer(canvas: Canvas, top: int, cards: tuple[int, int], total: int) -> None:
    total = max(total, sum(cards))
    fallen = total - sum(cards)
    counts_y, bar_top = top + 26, top + FOOTER_HEIGHT - MARGIN - _BAR_HEIGHT
    canvas.put(_hatching(), MIDDLE, bar_top + _BAR_HEIGHT // 2)
    for seat in SEATS:
        mark = symbol(shapes.SEAT_MARKS[seat], _COUNT_DIGITS + 2, PAPER, FELT)
        canvas.put(mark, from_edge(seat, MARGIN + _COUNT_DIGITS // 2 + 2), counts_y)
        canvas.write(str(cards[seat]), from_edge(seat, _COUNT_AT), counts_y, _COUNT_DIGITS, PAPER, FELT)
        if cards[seat]:
            end = MARGIN + round(_BAR_WIDTH * cards[seat] / total)
            share = from_edge(seat, MARGIN), from_edge(seat, end)
            canvas.fill(share, bar_top, _BAR_HEIGHT, SEAT_COLOURS[seat])
            # A gap parts the shares for those who cannot tell the colours apart.
            canvas.fill((share[1] - 2, share[1] + 2), bar_top, _BAR_HEIGHT, FELT)
    canvas.put(symbol(shapes.skull, _COUNT_DIGITS + 2, MIST, FELT), MIDDLE - 24, counts_y)
    canvas.write(str(fallen), MIDDLE + 20, counts_y, _COUNT_DIGITS, MIST, FELT)


def _draw_haul(
    canvas: Canvas, seat: Seat, count: int, ink: Colour, ground: Colour, at: int = _HAUL_AT
) -> None:
    x = from_edge(seat, at)
    canvas.put(symbol(shapes.pile, _HAUL_DIGITS + 6, ink, ground), x - 26, _HEADER_Y)
    canvas.write(str(count), x + 22, _HEADER_Y, _HAUL_DIGITS, ink, ground)


@cache
def _hatching() -> Sprite:
    """The whole bar as if every card had fallen. The players' shares are painted over it."""
    sketch = Sketch(_BAR_WIDTH, _BAR_HEIGHT, LANE)
    for x in range(-_BAR_HEIGHT, _BAR_WIDTH + _HATCH, _HATCH):
        sketch.line([(x, _BAR_HEIGHT + 2), (x + _BAR_HEIGHT, -2)], ASH, 2.5)
    return sketch.sprite()
